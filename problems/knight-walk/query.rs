//! The input: `rows cols sx sy dx dy`, with squares counted from 1.

use crate::input::Kind::{Coordinate, Count};
use crate::input::{Field, Form};

// The indices of the fields that hold the board's size.
const ROWS: usize = 0;
const COLS: usize = 1;

pub const FORM: Form<6> = Form {
    fields: [
        Field { name: "rows", labels: &["Row"], kind: Count { min: 1 } },
        Field { name: "cols", labels: &["Col"], kind: Count { min: 1 } },
        // "Staring" is the statement's spelling.
        Field { name: "sx", labels: &["Staring", "Starting"], kind: Coordinate { side: ROWS } },
        Field { name: "sy", labels: &[], kind: Coordinate { side: COLS } },
        Field { name: "dx", labels: &["Destination"], kind: Coordinate { side: ROWS } },
        Field { name: "dy", labels: &[], kind: Coordinate { side: COLS } },
    ],
    first_coordinate: 1,
    filler: "position",
    prompts: Some(["Row: ", "Col: ", "Staring position : ", "", "Destination position : ", ""]),
};
