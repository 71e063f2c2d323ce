//! Random knight-walk queries, mostly on narrow boards and close to walls.

#[path = "../common/generator.rs"]
mod generator;
#[path = "../common/random.rs"]
mod random;

use random::Random;
use std::process::ExitCode;

fn side(random: &mut Random, size: i64) -> i64 {
    // Most wall patterns need a side of at most 4, so even size 1 reaches that.
    let longest = if random.one_in(2) { 4 } else { 4 + size };
    let side = random.pick(1..=longest);
    // Sides of 1 and 2 leave the knight few moves, so a second draw makes them rarer.
    side.max(random.pick(1..=3))
}

fn nearby(random: &mut Random, coordinate: i64, length: i64) -> i64 {
    random.pick((coordinate - 3).max(0)..=(coordinate + 3).min(length - 1))
}

fn query(random: &mut Random, size: i64) -> [i64; 6] {
    let (rows, cols) = (side(random, size), side(random, size));
    let (sx, sy) = (random.coordinate(rows), random.coordinate(cols));
    let (dx, dy) = if random.one_in(2) {
        (nearby(random, sx, rows), nearby(random, sy, cols))
    } else {
        (random.coordinate(rows), random.coordinate(cols))
    };
    [rows, cols, sx + 1, sy + 1, dx + 1, dy + 1]
}

fn main() -> ExitCode {
    generator::run(query)
}
