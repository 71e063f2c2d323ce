//! Stress runs and large inputs from a shape.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::data::Bench;
use crate::timing::{Race, command, run};
use crate::{JUDGE, bare_loop};

pub fn stress(bench: &Bench) {
    const SHAPE: &str = "n:1..2e5; a[n]:1..1e9";
    let solution = bench.tiny_solution();
    for file in ["main.rs", "brute.rs"] {
        bench.program("shaped", file, &fs::read_to_string(bench.root().join("tiny.rs")).unwrap());
    }
    let inputs: Vec<PathBuf> =
        (1..=100).map(|size| generate(bench, SHAPE, &format!("--size={size}"))).collect();
    // Each of two workers has 500 inputs, and two programs to run on each.
    let spawning = || {
        let worker = || (0..2 * 5).for_each(|_| bare_loop(&solution, &inputs));
        std::thread::scope(|scope| (0..2).for_each(|_| drop(scope.spawn(worker))));
    };
    Race::against("1,000 stress runs: two programs, two workers", spawning)
        .command(
            "judge stress -j 2 --size 100",
            Some(1.2),
            // With `--size`, no large inputs follow the small ones.
            command(
                JUDGE,
                &["stress", "shaped", "-j", "2", "--size", "100", "--shape", SHAPE],
                bench.root(),
            ),
        )
        .report(11);
    exponential_brute_force(bench);

    let [million, ten_million] = ["n:1..1e6; a[n]:1..1e9", "n:1..1e7; a[n]:1..1e9"];
    let input = generate(bench, million, "--max");
    let count_words = || {
        run(command("wc", &["-w"], bench.root())
            .env("LC_ALL", "C")
            .stdin(File::open(&input).unwrap()))
    };
    let largest = |shape: &str| {
        command(JUDGE, &["gen", "shaped", "--seed=0", "--max", "--shape", shape], bench.root())
    };
    Race::against("10^6 numbers: wc -w", count_words)
        .command("judge gen --max", Some(3.0), largest(million))
        .report(11);
    let mut smaller = largest(million);
    Race::against("10^7 numbers: ten runs of 10^6", || (0..10).for_each(|_| run(&mut smaller)))
        .command("one run of 10^7", Some(1.2), largest(ten_million))
        .report(5);

    let rows = "n:1..1e6; repeat n { x:0..1e9 y:0..1e9 } distinct";
    let columns =
        |count| format!("n:1..{count}; repeat n {{ x:0..1e9 y:0..1e9 }} distinct(x) distinct(y)");
    let [fewer_columns, columns] = ["1e5", "1e6"].map(columns);
    let mut distinct_rows = largest(rows);
    Race::against("10^6 distinct rows", || run(&mut distinct_rows))
        .command("with distinct columns", Some(3.0), largest(&columns))
        .report(5);
    let mut smaller = largest(&fewer_columns);
    Race::against("distinct columns: ten runs of 10^5", || (0..10).for_each(|_| run(&mut smaller)))
        .command("one run of 10^6", Some(1.2), largest(&columns))
        .report(5);
}

/// A whole search, in which the brute force tries every subset and so soon runs out of time.
fn exponential_brute_force(bench: &Bench) {
    let program = |answer: &str| {
        format!(
            "fn main() {{
                let text = std::io::read_to_string(std::io::stdin()).unwrap();
                let a: Vec<i64> = text.split_whitespace().skip(1).flat_map(str::parse).collect();
                println!(\"{{}}\", {answer});
            }}
            #[allow(dead_code)]
            fn best(a: &[i64], sum: i64) -> i64 {{
                let Some((first, rest)) = std::hint::black_box(a).split_first() else {{ return sum }};
                best(rest, sum).max(best(rest, sum + first))
            }}"
        )
    };
    bench.program("subsets", "main.rs", &program("a.iter().filter(|x| **x > 0).sum::<i64>()"));
    bench.program("subsets", "brute.rs", &program("best(&a, 0)"));
    let words = ["stress", "subsets", "-j", "2", "--shape", "n:1..2e5; a[n]:-1e9..1e9"];
    let mut search = command(JUDGE, &words, bench.root());
    search.stderr(std::process::Stdio::null());
    Race::against("an exponential brute force (target: 15 s)", || run(&mut search)).report(3);
}

fn generate(bench: &Bench, shape: &str, flag: &str) -> PathBuf {
    let path = bench.root().join(format!("input{flag}"));
    let words = ["gen", "shaped", "--seed=0", flag, "--shape", shape];
    run(command(JUDGE, &words, bench.root()).stdout(File::create(&path).unwrap()));
    path
}
