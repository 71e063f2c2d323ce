//! Kattis, Grasshopper: each query is a board's size and two of its squares.

#[path = "../problems/knight-walk/distance.rs"]
mod distance;
#[path = "../problems/common/geometry.rs"]
mod geometry;

use geometry::{Board, Square};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for query in numbers.chunks(6) {
        let board = Board { rows: query[0], cols: query[1] };
        let [from, to] = [2, 4].map(|at| Square { row: query[at] - 1, col: query[at + 1] - 1 });
        match distance::distance(board, from, to) {
            Some(steps) => println!("{steps}"),
            None => println!("impossible"),
        }
    }
}
