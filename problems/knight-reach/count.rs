//! The squares after exactly k knight moves, counted in constant time.

use crate::geometry::{Board, Square};

/// How many squares of a `side` x `side` board the knight can end on.
pub fn reachable(side: i64, start: Square, moves: i64) -> i128 {
    let margins = Board { rows: side, cols: side }.margins(start);
    if moves <= 2 || side <= 4 {
        // No route on these boards needs over 5 moves, so from 4 on two sets alternate.
        play_out(margins, moves.min(4 + moves % 2)).into()
    } else {
        octagon(margins, moves)
    }
}

/// Counts the squares of the right colour that are at most `2 * moves` away
/// on each axis and `3 * moves` on both together.
fn octagon(margins: [i64; 4], moves: i64) -> i128 {
    let [up, down, left, right] = margins.map(|margin| margin.min(2 * moves));
    // In a rectangle of odd area, the corners' colour has the extra square.
    let area = i128::from(up + down + 1) * i128::from(left + right + 1);
    let corners_have_right_colour = (up + left + moves) % 2 == 0;
    let rectangle = (area + i128::from(corners_have_right_colour)) / 2;
    // Every other diagonal of a cut corner counts: (d - 1) + (d - 3) + ... squares.
    let cut = |corner: i64| i128::from((corner - 3 * moves).max(0)).pow(2) / 4;
    rectangle - cut(up + left) - cut(up + right) - cut(down + left) - cut(down + right)
}

/// Plays every move on a bitboard. The knight must stay within 4 of its start.
fn play_out(margins: [i64; 4], moves: i64) -> u32 {
    const RADIUS: i64 = 4;
    // Two spare columns keep a move from wrapping into the next row.
    const ROW: i64 = 2 * RADIUS + 1 + 2;
    // The four downward moves, as shifts. The opposite shifts are the upward moves.
    const JUMPS: [i64; 4] = [ROW - 2, ROW + 2, 2 * ROW - 1, 2 * ROW + 1];
    let bit = |row: i64, col: i64| 1_u128 << ((RADIUS + row) * ROW + RADIUS + col);

    let [up, down, left, right] = margins.map(|margin| margin.min(RADIUS));
    let whole_row = |row: i64| bit(row, right + 1) - bit(row, -left);
    let board: u128 = (-up..=down).map(whole_row).sum();
    let mut squares = bit(0, 0);
    for _ in 0..moves {
        let mut next = 0;
        for jump in JUMPS {
            next |= (squares << jump) | (squares >> jump);
        }
        squares = next & board;
    }
    squares.count_ones()
}
