//! The knight's moves, one at a time, for searches.

use crate::geometry::{Board, Square};

const MOVES: [(i64, i64); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// The squares of `board` that are one move from `square`.
pub fn neighbours(board: Board, square: Square) -> impl Iterator<Item = Square> {
    MOVES
        .into_iter()
        .map(move |(rows, cols)| Square { row: square.row + rows, col: square.col + cols })
        .filter(move |&next| board.margins(next).iter().all(|&margin| margin >= 0))
}
