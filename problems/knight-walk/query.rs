//! The input: `rows cols sx sy dx dy`, counted from 1.

const X: Option<usize> = Some(0);
const Y: Option<usize> = Some(1);

pub const FORM: crate::input::Form<6> = crate::input::Form {
    fields: [
        ("rows", 1, None),
        ("cols", 1, None),
        ("sx", 1, X),
        ("sy", 1, Y),
        ("dx", 1, X),
        ("dy", 1, Y),
    ],
    // "Staring" is the statement's spelling.
    labels: &[("Row", 0), ("Col", 1), ("Staring", 2), ("Starting", 2), ("Destination", 4)],
    filler: "position",
    prompts: &["Row: ", "Col: ", "Staring position : ", "", "Destination position : ", ""],
};
