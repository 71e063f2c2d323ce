//! The command line that generators share: `gen SEED SIZE`.

use crate::random::Random;
use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

/// Prints one input: `SIZE` queries, a line each, drawn by `query(random, SIZE)`.
pub fn run<const N: usize>(query: impl Fn(&mut Random, i64) -> [i64; N]) -> ExitCode {
    let Some((seed, size)) = arguments() else {
        eprintln!(
            "error: usage: gen SEED SIZE, with SEED from 0 to 2^64 - 1 and SIZE from 1 to 100"
        );
        return ExitCode::from(2);
    };
    let mut random = Random::new(seed);
    let mut line = |_| query(&mut random, size).map(|value| value.to_string()).join(" ") + "\n";
    let input: String = (0..size).map(&mut line).collect();
    io::stdout().write_all(input.as_bytes()).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}

fn arguments() -> Option<(u64, i64)> {
    let numbers: Vec<Option<u64>> =
        env::args_os().skip(1).map(|argument| argument.to_str()?.parse().ok()).collect();
    match numbers[..] {
        [Some(seed), Some(size @ 1..=100)] => Some((seed, size as i64)),
        _ => None,
    }
}
