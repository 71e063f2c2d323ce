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
    let [from, to] = [(sx - 1, sy - 1), (dx - 1, dy - 1)].map(|(row, col)| Square { row, col });
    let (mut before, mut layer, mut steps) = (HashSet::new(), HashSet::from([from]), 0);
    while !layer.is_empty() && !layer.contains(&to) {
        let next = layer.iter().flat_map(|&square| moves::neighbours(Board { rows, cols }, square));
        let next = next.filter(|square| !before.contains(square)).collect();
        (before, layer, steps) = (layer, next, steps + 1);
    }
    if layer.is_empty() { -1 } else { steps }
}

fn main() {
    query::FORM.run(|query, out| Ok(writeln!(out, "Steps :{}", steps(query))?));
}
