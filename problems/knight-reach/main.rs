//! knight-reach: how many squares a knight can be on after exactly k moves, for n, k up to 10^18.
//! Each query takes O(1) time and memory.

mod count;
#[path = "../common/geometry.rs"]
mod geometry;
#[path = "../common/input.rs"]
mod input;
mod query;

use geometry::Square;
use std::io::{self, IsTerminal, Write};

fn main() {
    if io::stdin().is_terminal() {
        eprintln!("Type i j k n on a line, such as 5 5 1 10. Ctrl-D ends.");
    }
    query::FORM.run(|[row, col, moves, side], out| {
        let answer = count::reachable(side, Square { row, col }, moves);
        Ok(writeln!(out, "{answer}")?)
    });
}
