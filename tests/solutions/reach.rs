//! The counting formula: equal to search on small boards, and lawful on huge ones.

use crate::boards::{MAX, magnitude, mirrored, random_square, squares, transposed};
use crate::count::reachable;
use crate::geometry::{Board, Square};
use crate::graph::Graph;
use crate::random::Random;

fn board(side: i64) -> Board {
    Board { rows: side, cols: side }
}

/// Goes past the move that covers the board; from there two counts alternate for ever.
fn assert_every_k_matches_search(graph: &Graph, start: Square) {
    let side = graph.board.rows;
    let last = 2 * side / 3 + 6;
    let counts = graph.counts(start, last);
    for (moves, &expected) in (0..).zip(&counts) {
        assert_eq!(reachable(side, start, moves), expected, "n={side} {start:?} k={moves}");
    }
    for moves in [last - 1, last] {
        let settled = counts[moves as usize];
        assert_eq!(settled, counts[moves as usize - 2], "the search stopped too early");
        for later in [moves + 2, moves + 1000, MAX - moves % 2] {
            assert_eq!(reachable(side, start, later), settled, "n={side} {start:?} k={later}");
        }
    }
}

fn random_queries(seed: u64) -> impl Iterator<Item = (i64, Square, i64)> {
    let mut random = Random::new(seed);
    (0..100_000).map(move |_| {
        let side = magnitude(&mut random);
        let moves = if random.one_in(2) { random.pick(0..=side) } else { magnitude(&mut random) };
        (side, random_square(&mut random, board(side)), moves)
    })
}

#[test]
fn matches_search_for_every_start_and_k_on_boards_to_16() {
    for side in 1..=16 {
        let graph = Graph::new(board(side));
        for start in squares(board(side)) {
            assert_every_k_matches_search(&graph, start);
        }
    }
}

/// On these boards the walls cross the octagon's straight and slanted sides alike.
#[test]
fn matches_search_where_walls_clip_a_large_octagon() {
    for side in [17, 18, 23, 24, 29, 40] {
        let graph = Graph::new(board(side));
        let eighth =
            squares(board(side)).filter(|start| start.row <= start.col && 2 * start.col < side);
        for start in eighth {
            assert_every_k_matches_search(&graph, start);
        }
    }
}

/// OEIS A118312.
#[test]
fn is_7k2_plus_4k_plus_1_far_from_every_edge() {
    let mut random = Random::new(1);
    for _ in 0..100_000 {
        let moves = (magnitude(&mut random) / 4 - 1).max(3);
        let mut inside = || random.pick(2 * moves..=MAX - 1 - 2 * moves);
        let start = Square { row: inside(), col: inside() };
        let k = i128::from(moves);
        assert_eq!(reachable(MAX, start, moves), 7 * k * k + 4 * k + 1, "{start:?} k={k}");
    }
}

#[test]
fn is_unchanged_by_mirroring_and_transposing() {
    for query @ (side, start, moves) in random_queries(2) {
        let images = [mirrored(board(side), start), transposed(start)];
        assert_eq!(
            images.map(|image| reachable(side, image, moves)),
            [reachable(side, start, moves); 2],
            "{query:?}"
        );
    }
}

#[test]
fn never_shrinks_with_two_more_moves_or_a_larger_board() {
    for query @ (side, start, moves) in random_queries(3) {
        let count = reachable(side, start, moves);
        assert!(count <= reachable((side + 1).min(MAX), start, moves), "{query:?}");
        if moves > 2 {
            assert!(reachable(side, start, moves - 2) <= count, "{query:?}");
        }
    }
}

#[test]
fn odd_and_even_k_share_out_the_whole_board() {
    for query @ (side, start, _) in random_queries(4).filter(|&(side, ..)| side >= 5) {
        let total = reachable(side, start, side - 1) + reachable(side, start, side);
        assert_eq!(total, i128::from(side).pow(2), "{query:?}");
    }
}
