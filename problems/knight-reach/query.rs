//! The input: `i j k n`, with squares counted from 0.

use crate::form::{Form, Rule};

const COORDINATE: Rule = Rule::OnBoard { first: 0, side: 3 };

pub const FORM: Form<4> = Form {
    fields: [
        ("i", COORDINATE),
        ("j", COORDINATE),
        ("k", Rule::AtLeast(0)),
        ("n", Rule::AtLeast(1)),
    ],
    labels: &[("i", 0), ("j", 1), ("k", 2), ("n", 3)],
    filler: "Input",
    prompts: &[],
};
