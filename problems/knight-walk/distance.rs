//! A closed form for the open board, corrected near walls.

use crate::geometry::{Board, Square};

/// Every way in which walls change the open board's distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wall {
    OneWide,
    TwoWide,
    Centre,
    CornerDiagonal,
    ShortSide,
    MiddleLane,
    InnerPair,
}

pub fn distance(board: Board, from: Square, to: Square) -> Option<i64> {
    let (long, short) = gaps(from, to);
    match wall(board, from, to) {
        None => Some(open_distance(from, to)),
        Some(Wall::OneWide | Wall::Centre) => None,
        // Each move goes two along the board and changes lane.
        Some(Wall::TwoWide) => (long % 4 == 2 * short).then_some(long / 2),
        Some(_) => Some(open_distance(from, to) + 2),
    }
}

pub fn open_distance(from: Square, to: Square) -> i64 {
    match gaps(from, to) {
        (1, 0) => 3,
        (2, 2) => 4,
        (long, short) => {
            // A move gains at most 2 on one axis and 3 on both, and changes colour.
            let bound = ((long + 1) / 2).max((long + short + 2) / 3);
            bound + (bound + long + short) % 2
        }
    }
}

pub fn wall(board: Board, from: Square, to: Square) -> Option<Wall> {
    let margins = [board.margins(from), board.margins(to)];
    let corners = margins.map(|[up, down, left, right]| up.min(down) + left.min(right) == 0);
    let [up, down, left, right] = margins[0];
    let beside = if from.row == to.row { [up, down] } else { [left, right] };
    let inner = !margins.iter().any(|sides| sides.contains(&0));
    Some(match (board.rows.min(board.cols), gaps(from, to)) {
        (_, (0, 0)) => return None,
        (1, _) => Wall::OneWide,
        (2, _) => Wall::TwoWide,
        (3, _) if margins.contains(&[1; 4]) => Wall::Centre,
        (_, (1, 1)) if corners.contains(&true) => Wall::CornerDiagonal,
        (_, (3, 0)) if corners == [true; 2] => Wall::ShortSide,
        (3, (2, 0)) if beside == [1, 1] => Wall::MiddleLane,
        (3, (1, 0)) if inner && board.rows.max(board.cols) == 4 => Wall::InnerPair,
        _ => return None,
    })
}

/// The larger gap comes first.
fn gaps(from: Square, to: Square) -> (i64, i64) {
    let (rows, cols) = ((from.row - to.row).abs(), (from.col - to.col).abs());
    (rows.max(cols), rows.min(cols))
}
