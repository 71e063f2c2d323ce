//! knight-reach: how many squares a knight can stand on after exactly k moves.

#[path = "../common/console.rs"]
mod console;
mod count;
#[path = "../common/error.rs"]
mod error;
#[path = "../common/form.rs"]
mod form;
#[path = "../common/geometry.rs"]
mod geometry;
mod query;

use geometry::Square;
use query::FORM;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    if io::stdin().is_terminal() {
        eprintln!("Type i j k n on a line, such as 5 5 1 10. Ctrl-D ends.");
    }
    console::run(|console| {
        FORM.for_each(console, |[row, col, moves, side], output| {
            let squares = count::reachable(side, Square { row, col }, moves);
            Ok(writeln!(output, "{squares}")?)
        })
    })
}
