//! knight-walk by breadth-first search: time and memory grow with the board.

#[path = "../common/geometry.rs"]
mod geometry;
#[path = "../common/input.rs"]
mod input;
#[path = "../common/moves.rs"]
mod moves;
mod query;

use geometry::{Board, Square};
use std::collections::VecDeque;
use std::io::Write;

const MAX_SQUARES: i64 = 4_000_000;

fn search(board: Board, from: Square, to: Square) -> Option<i64> {
    let index = |square: Square| (square.row * board.cols + square.col) as usize;
    let mut seen = vec![false; (board.rows * board.cols) as usize];
    seen[index(from)] = true;
    let mut queue = VecDeque::from([(from, 0)]);
    while let Some((square, steps)) = queue.pop_front() {
        if square == to {
            return Some(steps);
        }
        for next in moves::neighbours(board, square) {
            if !seen[index(next)] {
                seen[index(next)] = true;
                queue.push_back((next, steps + 1));
            }
        }
    }
    None
}

fn steps([rows, cols, sx, sy, dx, dy]: [i64; 6]) -> Result<Option<i64>, String> {
    if rows.saturating_mul(cols) > MAX_SQUARES {
        return Err(format!(
            "{rows} x {cols} is too large to search: the limit is {MAX_SQUARES} squares"
        ));
    }
    let from = Square { row: sx - 1, col: sy - 1 };
    let to = Square { row: dx - 1, col: dy - 1 };
    Ok(search(Board { rows, cols }, from, to))
}

fn main() {
    query::FORM.run(|query, out| {
        let answer = steps(query)?.unwrap_or(-1);
        Ok(writeln!(out, "Steps :{answer}")?)
    });
}
