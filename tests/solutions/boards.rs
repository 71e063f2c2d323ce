//! Squares to test the formulas on.

use crate::geometry::{Board, Square};
use crate::random::Random;

/// The largest side and the largest number of moves.
pub const MAX: i64 = 1_000_000_000_000_000_000;

/// Every square, row by row.
pub fn squares(board: Board) -> impl Iterator<Item = Square> {
    (0..board.rows).flat_map(move |row| (0..board.cols).map(move |col| Square { row, col }))
}

/// The place of `square` in [`squares`].
pub fn index(board: Board, square: Square) -> usize {
    (square.row * board.cols + square.col) as usize
}

/// A number from 1 to [`MAX`]: tiny, at the limit, or of any length between.
pub fn magnitude(random: &mut Random) -> i64 {
    match random.pick(0..=3) {
        0 => random.pick(1..=5),
        1 => random.pick(MAX - 5..=MAX),
        _ => {
            let digits = random.pick(1..=18) as u32;
            random.pick(1..=10_i64.pow(digits))
        }
    }
}

pub fn random_square(random: &mut Random, board: Board) -> Square {
    Square { row: random.coordinate(board.rows), col: random.coordinate(board.cols) }
}

pub fn transposed(square: Square) -> Square {
    Square { row: square.col, col: square.row }
}

pub fn mirrored(board: Board, square: Square) -> Square {
    Square { row: board.rows - 1 - square.row, ..square }
}
