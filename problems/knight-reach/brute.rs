//! knight-reach by playing every move from every square, k times over.

#[path = "../common/geometry.rs"]
mod geometry;
#[path = "../common/input.rs"]
mod input;
#[path = "../common/moves.rs"]
mod moves;
mod query;

use geometry::{Board, Square};
use std::collections::HashSet;
use std::io::Write;

/// The limit on the search's work: k times the number of squares within range.
const MAX_WORK: i64 = 10_000_000;

fn reachable([row, col, k, n]: [i64; 4]) -> Result<usize, String> {
    let span = n.min(4 * k + 1);
    if k.saturating_mul(span).saturating_mul(span) > MAX_WORK {
        return Err(format!(
            "k = {k} with n = {n} is too large to search: \
             k * min(n, 4k + 1)^2 must be at most {MAX_WORK}"
        ));
    }
    let board = Board { rows: n, cols: n };
    let mut squares = HashSet::from([Square { row, col }]);
    for _ in 0..k {
        squares = squares.into_iter().flat_map(|square| moves::neighbours(board, square)).collect();
    }
    Ok(squares.len())
}

fn main() {
    query::FORM.run(|query, out| {
        let answer = reachable(query)?;
        Ok(writeln!(out, "{answer}")?)
    });
}
