//! Random knight-reach queries, mostly on small boards and close to walls.

#[path = "../common/generator.rs"]
mod generator;
#[path = "../common/random.rs"]
mod random;

use random::Random;
use std::process::ExitCode;

fn query(random: &mut Random, size: i64) -> [i64; 4] {
    let max_n = if random.one_in(3) { 5 } else { 5 + size / 2 };
    let n = random.pick(1..=max_n);
    // After about 2n / 3 moves the knight covers the board, so a larger k shows nothing new.
    let max_k = if random.one_in(3) { 7 } else { 2 + 2 * n / 3 };
    let k = random.pick(0..=max_k);
    [random.coordinate(n), random.coordinate(n), k, n]
}

fn main() -> ExitCode {
    generator::run(query)
}
