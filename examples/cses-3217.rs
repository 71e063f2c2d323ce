//! CSES 3217, Knight Moves Grid: the distance from each square of an n × n board to its corner.

#[path = "../problems/knight-walk/distance.rs"]
mod distance;
#[path = "../problems/common/geometry.rs"]
mod geometry;

use geometry::{Board, Square};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: i64 = input.trim().parse().unwrap();
    let (board, corner) = (Board { rows: n, cols: n }, Square { row: 0, col: 0 });
    for row in 0..n {
        // From 4 × 4 on, a knight reaches every square.
        let steps = |col| distance::distance(board, Square { row, col }, corner).unwrap();
        let line: Vec<String> = (0..n).map(|col| steps(col).to_string()).collect();
        println!("{}", line.join(" "));
    }
}
