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
    let [from, to] = [(sx - 1, sy - 1), (dx - 1, dy - 1)].map(|(row, col)| Square { row, col });
    distance::distance(Board { rows, cols }, from, to)
}

fn main() {
    query::FORM.run(|query, out| Ok(writeln!(out, "Steps :{}", steps(query).unwrap_or(-1))?));
}
