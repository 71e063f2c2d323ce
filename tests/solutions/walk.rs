//! The distance formula: equal to search on small boards, and lawful on huge ones.

use crate::boards::{magnitude, mirrored, random_square, squares, transposed};
use crate::distance::distance;
use crate::geometry::{Board, Square};
use crate::graph::Graph;
use crate::moves::neighbours;
use crate::random::Random;

fn assert_every_pair_matches_search(board: Board) {
    let graph = Graph::new(board);
    for from in squares(board) {
        for (to, expected) in squares(board).zip(graph.distances(from)) {
            assert_eq!(distance(board, from, to), expected, "{board:?} {from:?} {to:?}");
        }
    }
}

fn random_trips(seed: u64) -> impl Iterator<Item = (Board, Square, Square)> {
    let mut random = Random::new(seed);
    (0..200_000).map(move |_| {
        let board = Board { rows: magnitude(&mut random), cols: magnitude(&mut random) };
        let from = random_square(&mut random, board);
        let mut to = random_square(&mut random, board);
        if random.one_in(3) {
            to.row = (from.row + random.pick(-4..=4)).clamp(0, board.rows - 1);
            to.col = (from.col + random.pick(-4..=4)).clamp(0, board.cols - 1);
        }
        (board, from, to)
    })
}

/// The base case of the proof in the problem's README.
#[test]
fn matches_search_on_every_board_to_16_by_16() {
    for rows in 1..=16 {
        for cols in 1..=16 {
            assert_every_pair_matches_search(Board { rows, cols });
        }
    }
}

#[test]
fn matches_search_on_long_narrow_boards() {
    for width in 1..=6 {
        for length in (17..=28).chain([101, 150]) {
            assert_every_pair_matches_search(Board { rows: width, cols: length });
            assert_every_pair_matches_search(Board { rows: length, cols: width });
        }
    }
}

#[test]
fn is_unchanged_by_reversing_mirroring_and_transposing() {
    for trip @ (board, from, to) in random_trips(1) {
        let turned = Board { rows: board.cols, cols: board.rows };
        let images = [
            distance(board, to, from),
            distance(board, mirrored(board, from), mirrored(board, to)),
            distance(turned, transposed(from), transposed(to)),
        ];
        assert_eq!(images, [distance(board, from, to); 3], "{trip:?}");
    }
}

#[test]
fn is_even_exactly_between_squares_of_one_colour() {
    for trip @ (board, from, to) in random_trips(2) {
        match distance(board, from, to) {
            Some(steps) => {
                assert_eq!(steps % 2, (from.row + from.col + to.row + to.col) % 2, "{trip:?}")
            }
            None => assert!(
                board.rows.min(board.cols) <= 2 || (board.rows, board.cols) == (3, 3),
                "{trip:?}"
            ),
        }
    }
}

#[test]
fn is_one_more_than_the_least_of_its_neighbours() {
    for trip @ (board, from, to) in random_trips(3) {
        let least = neighbours(board, from).filter_map(|next| distance(board, next, to)).min();
        let expected = if from == to { Some(0) } else { least.map(|steps| steps + 1) };
        assert_eq!(distance(board, from, to), expected, "{trip:?}");
    }
}
