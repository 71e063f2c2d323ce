//! knight-walk: the fewest knight moves between two squares of a board.

#[path = "../common/console.rs"]
mod console;
mod distance;
#[path = "../common/error.rs"]
mod error;
#[path = "../common/form.rs"]
mod form;
#[path = "../common/geometry.rs"]
mod geometry;
mod query;

use geometry::{Board, Square};
use query::FORM;
use std::io::Write;
use std::process::ExitCode;

fn steps([rows, cols, sx, sy, dx, dy]: [i64; 6]) -> Option<i64> {
    let [from, to] = [(sx - 1, sy - 1), (dx - 1, dy - 1)].map(|(row, col)| Square { row, col });
    distance::distance(Board { rows, cols }, from, to)
}

fn main() -> ExitCode {
    console::run(|console| {
        FORM.for_each(console, |query, output| {
            Ok(writeln!(output, "Steps :{}", steps(query).unwrap_or(-1))?)
        })
    })
}
