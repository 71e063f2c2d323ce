//! The input: `i j k n`, with squares counted from 0.

pub const FORM: crate::input::Form<4> = crate::input::Form {
    fields: [("i", 0, Some(3)), ("j", 0, Some(3)), ("k", 0, None), ("n", 1, None)],
    labels: &[("i", 0), ("j", 1), ("k", 2), ("n", 3)],
    filler: "Input",
    prompts: &[],
};
