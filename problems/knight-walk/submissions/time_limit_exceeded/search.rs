//! Too slow: the textbook search. It keeps only two layers, so time runs out before memory does.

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

fn steps([rows, cols, sx, sy, dx, dy]: [i64; 6]) -> i64 {
    let board = Board { rows, cols };
    let from = Square { row: sx - 1, col: sy - 1 };
    let to = Square { row: dx - 1, col: dy - 1 };
    let mut previous_layer = HashSet::new();
    let mut layer = HashSet::from([from]);
    let mut steps = 0;
    while !layer.is_empty() {
        if layer.contains(&to) {
            return steps;
        }
        // A move changes colour, so it leads to the previous layer or to the next.
        let next_layer = layer
            .iter()
            .flat_map(|&square| moves::neighbours(board, square))
            .filter(|square| !previous_layer.contains(square))
            .collect();
        previous_layer = layer;
        layer = next_layer;
        steps += 1;
    }
    -1
}

fn main() {
    query::FORM.run(|query, out| Ok(writeln!(out, "Steps :{}", steps(query))?));
}
