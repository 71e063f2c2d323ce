//! The command line that generators share: `gen SEED SIZE`.

use crate::error::{self, Error};
use crate::random::Random;
use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

/// Prints one input: `SIZE` queries, a line each, drawn by `query(random, SIZE)`.
pub fn run<const N: usize>(query: impl Fn(&mut Random, i64) -> [i64; N]) -> ExitCode {
    error::report(arguments().and_then(|(seed, size)| {
        let mut random = Random::new(seed);
        let mut output = io::stdout().lock();
        for _ in 0..size {
            let values = query(&mut random, size).map(|value| value.to_string());
            writeln!(output, "{}", values.join(" "))?;
        }
        Ok(())
    }))
}

fn arguments() -> Result<(u64, i64), Error> {
    let numbers: Vec<Option<u64>> =
        env::args_os().skip(1).map(|argument| argument.to_str()?.parse().ok()).collect();
    match numbers[..] {
        [Some(seed), Some(size @ 1..=100)] => Ok((seed, size as i64)),
        _ => Err(Error::Input(
            "usage: gen SEED SIZE, with SEED from 0 to 2^64 - 1 and SIZE from 1 to 100".into(),
        )),
    }
}
