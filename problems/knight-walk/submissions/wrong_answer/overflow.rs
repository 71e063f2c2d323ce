//! Wrong: the right formula, with its answer kept in 32 bits.

#[path = "../../distance.rs"]
mod distance;
#[path = "../../../common/geometry.rs"]
mod geometry;
#[path = "../../../common/input.rs"]
mod input;
#[path = "../../query.rs"]
mod query;

use geometry::{Board, Square};
use std::io::Write;

fn steps([rows, cols, sx, sy, dx, dy]: [i64; 6]) -> i32 {
    let from = Square { row: sx - 1, col: sy - 1 };
    let to = Square { row: dx - 1, col: dy - 1 };
    distance::distance(Board { rows, cols }, from, to).map_or(-1, |steps| steps as i32)
}

fn main() {
    query::FORM.run(|query, out| Ok(writeln!(out, "Steps :{}", steps(query))?));
}
