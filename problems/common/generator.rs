//! The command line that generators share: `gen SEED SIZE`.

use crate::random::Random;
use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

/// Prints one input: `SIZE` queries, a line each, drawn by `query(random, SIZE)`.
pub fn run<const N: usize>(query: impl Fn(&mut Random, i64) -> [i64; N]) -> ExitCode {
    let Some(Arguments { seed, size }) = parse_arguments() else {
        eprintln!(
            "error: usage: gen SEED SIZE, with SEED from 0 to 2^64 - 1 and SIZE from 1 to 100"
        );
        return ExitCode::from(2);
    };
    let mut random = Random::new(seed);
    let mut input = String::new();
    for _ in 0..size {
        let numbers = query(&mut random, size).map(|number| number.to_string());
        input += &numbers.join(" ");
        input.push('\n');
    }
    match io::stdout().write_all(input.as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::from(2),
    }
}

struct Arguments {
    seed: u64,
    size: i64,
}

fn parse_arguments() -> Option<Arguments> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [seed, size] = arguments.as_slice() else { return None };
    let seed = seed.to_str()?.parse().ok()?;
    let size = size.to_str()?.parse().ok()?;
    (1..=100).contains(&size).then_some(Arguments { seed, size })
}
