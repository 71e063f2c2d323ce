//! Too slow: plays every move from every square, k times over.

#[path = "../../../common/geometry.rs"]
mod geometry;
#[path = "../../../common/input.rs"]
mod input;
#[path = "../../../common/moves.rs"]
mod moves;
#[path = "../../query.rs"]
mod query;

use geometry::{Board, Square};
use std::collections::HashSet;
use std::io::Write;

fn reachable([row, col, k, n]: [i64; 4]) -> usize {
    let board = Board { rows: n, cols: n };
    let mut squares = HashSet::from([Square { row, col }]);
    for _ in 0..k {
        squares = squares.into_iter().flat_map(|square| moves::neighbours(board, square)).collect();
    }
    squares.len()
}

fn main() {
    query::FORM.run(|query, out| Ok(writeln!(out, "{}", reachable(query))?));
}
