//! The input: `i j k n`, with squares counted from 0.

use crate::input::Kind::{Coordinate, Count};
use crate::input::{Field, Form};

/// The index of the field that holds the board's size.
const N: usize = 3;

pub const FORM: Form<4> = Form {
    fields: [
        Field { name: "i", labels: &["i"], kind: Coordinate { side: N } },
        Field { name: "j", labels: &["j"], kind: Coordinate { side: N } },
        Field { name: "k", labels: &["k"], kind: Count { min: 0 } },
        Field { name: "n", labels: &["n"], kind: Count { min: 1 } },
    ],
    first_coordinate: 0,
    filler: "Input",
    prompts: None,
};
