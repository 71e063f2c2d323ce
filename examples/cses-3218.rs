//! CSES 3218, Knight Moves Queries: the distance from a square of an endless board to its corner.

#[path = "../problems/knight-walk/distance.rs"]
mod distance;
#[path = "../problems/common/geometry.rs"]
mod geometry;

use geometry::{Board, Square};

/// Its far walls are too far from any query to matter.
const BOARD: Board = Board { rows: 1 << 40, cols: 1 << 40 };

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut output = String::new();
    for query in numbers[1..].chunks(2) {
        let from = Square { row: query[0] - 1, col: query[1] - 1 };
        let steps = distance::distance(BOARD, from, Square { row: 0, col: 0 }).unwrap();
        output += &format!("{steps}\n");
    }
    print!("{output}");
}
