//! The searches that the formulas are compared with.

use crate::boards::{index, squares};
use crate::geometry::{Board, Square};
use crate::moves::neighbours;
use std::collections::VecDeque;

/// A board's moves, listed once: finding them anew in each search is slow in an unoptimised build.
pub struct Graph {
    pub board: Board,
    /// For each square, the squares one move away, all by [`index`].
    moves: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(board: Board) -> Self {
        let moves_from = |from| neighbours(board, from).map(|to| index(board, to)).collect();
        Graph { board, moves: squares(board).map(moves_from).collect() }
    }

    /// The distance to every square, row by row, by breadth-first search.
    pub fn distances(&self, from: Square) -> Vec<Option<i64>> {
        let from = index(self.board, from);
        let mut distances = vec![None; self.moves.len()];
        distances[from] = Some(0);
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((square, steps)) = queue.pop_front() {
            for &next in &self.moves[square] {
                if distances[next].is_none() {
                    distances[next] = Some(steps + 1);
                    queue.push_back((next, steps + 1));
                }
            }
        }
        distances
    }

    /// The number of squares after each of 0 to `last` moves, found by playing them all.
    pub fn counts(&self, start: Square, last: i64) -> Vec<i128> {
        let mut occupied = vec![false; self.moves.len()];
        occupied[index(self.board, start)] = true;
        let mut counts = Vec::new();
        for _ in 0..=last {
            let mut count = 0;
            let mut after_move = vec![false; self.moves.len()];
            for (moves, is_occupied) in self.moves.iter().zip(occupied) {
                if is_occupied {
                    count += 1;
                    for &next in moves {
                        after_move[next] = true;
                    }
                }
            }
            counts.push(count);
            occupied = after_move;
        }
        counts
    }
}
