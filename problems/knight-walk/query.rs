//! The input: `rows cols sx sy dx dy`, with squares counted from 1.

use crate::form::{Form, Rule};

const ROW: Rule = Rule::OnBoard { first: 1, side: 0 };
const COL: Rule = Rule::OnBoard { first: 1, side: 1 };

pub const FORM: Form<6> = Form {
    fields: [
        ("rows", Rule::AtLeast(1)),
        ("cols", Rule::AtLeast(1)),
        ("sx", ROW),
        ("sy", COL),
        ("dx", ROW),
        ("dy", COL),
    ],
    // "Staring" is the statement's spelling.
    labels: &[("Row", 0), ("Col", 1), ("Staring", 2), ("Starting", 2), ("Destination", 4)],
    filler: "position",
    prompts: &["Row: ", "Col: ", "Staring position : ", "", "Destination position : "],
};
