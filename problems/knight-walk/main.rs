//! knight-walk: the fewest knight moves between two squares, in O(1) time and memory.

mod distance;
#[path = "../common/geometry.rs"]
mod geometry;
#[path = "../common/input.rs"]
mod input;
mod query;

use geometry::{Board, Square};
use std::io::Write;

fn steps([rows, cols, sx, sy, dx, dy]: [i64; 6]) -> Option<i64> {
    let from = Square { row: sx - 1, col: sy - 1 };
    let to = Square { row: dx - 1, col: dy - 1 };
    distance::distance(Board { rows, cols }, from, to)
}

fn main() {
    query::FORM.run(|query, out| {
        let answer = steps(query).unwrap_or(-1);
        Ok(writeln!(out, "Steps :{answer}")?)
    });
}
