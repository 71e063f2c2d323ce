//! From a saved file to a verdict, against compiling it by hand and running it on the one case.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::JUDGE;
use crate::data::Bench;
use crate::timing::{Race, command, run};

const CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> a;
    for (long long x; cin >> x;) a.push_back(x);
    sort(a.begin(), a.end());
    cout << accumulate(a.begin(), a.end(), 0LL) << '\n';
}
"#;

const SUMS_CRATE: &str = "pub fn of_stdin<T: std::str::FromStr + std::iter::Sum>() -> T {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    text.split_whitespace().flat_map(str::parse::<T>).sum()
}";

fn judge(bench: &Bench, args: &[&str]) -> Command {
    let mut judge = command(JUDGE, args, bench.root());
    judge.env("XDG_CACHE_HOME", bench.root().join("cache"));
    judge.env("XDG_CONFIG_HOME", bench.root().join("config"));
    judge
}

pub fn save_to_verdict(bench: &Bench) {
    let in_cpp = "g++ -O2 $0 -o plain && ./plain";
    let checked = "g++ -std=gnu++20 -Og -g -fsanitize=address,undefined -D_GLIBCXX_DEBUG $0 -o plain && ./plain";
    for (language, file, flag, by_hand, target) in [
        ("cpp", "main.cpp", None, in_cpp, Some(0.4)),
        ("cpp", "main.cpp", Some("--local"), in_cpp, Some(0.4)),
        ("cpp", "main.cpp", Some("--debug"), checked, None),
        ("rust", "main.rs", None, "rustc -O $0 -o plain && ./plain", None),
        ("java", "Main.java", None, "javac -d classes $0 && java -cp classes Main", None),
        ("python", "main.py", None, "python3 $0", None),
    ] {
        let problem = format!("save-{language}");
        let source = bench.root().join("problems").join(&problem).join(file);
        if language == "cpp" {
            bench.program(&problem, file, CPP);
        } else {
            run(&mut judge(bench, &["new", &problem, "--lang", language]));
        }
        // A template prints nothing.
        bench.case(&problem, "1 2\n", if language == "cpp" { "3\n" } else { "" });
        let args: Vec<&str> = [problem.as_str()].into_iter().chain(flag).collect();
        if language == "cpp" {
            precompile(bench, &args);
        }
        let by_hand = || {
            let input = File::open(bench.testdata(&problem).join("a.in")).unwrap();
            run(command("sh", &["-c", by_hand], bench.root()).arg(&source).stdin(input));
        };
        let saved = || {
            File::options().append(true).open(&source).unwrap().write_all(b"\n").unwrap();
            run(&mut judge(bench, &args));
        };
        Race::against(&format!("a saved {file} {}: by hand", flag.unwrap_or_default()), by_hand)
            .add("judge", target, saved)
            .command("judge, nothing changed", None, judge(bench, &args))
            .report(7);
    }
    in_cargo_package(bench);
    with_checks(bench);
}

/// Each of these four parts is quadratic in GCC's checked library, unless the judge bounds its checks.
const CONTAINERS: &str = r#"#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
using namespace std;
int main() {
    int n; cin >> n;
    vector<int> v(n); iota(v.begin(), v.end(), 0);
    priority_queue<int> heap;
    __gnu_pbds::gp_hash_table<int, int> table;
    list<int> nodes;
    vector<list<int>::iterator> kept;
    for (int x : v) {
        heap.push(*lower_bound(v.begin(), v.end(), x));
        table[x]++;
        kept.push_back(nodes.insert(nodes.end(), x));
    }
    for (auto& node : kept) nodes.erase(node);
}
"#;

fn with_checks(bench: &Bench) {
    let [mut small, large] = ["10000", "100000"].map(|size| {
        let problem = format!("checked-{size}");
        bench.program(&problem, "main.cpp", CONTAINERS);
        bench.case(&problem, size, "");
        judge(bench, &[&problem, "--debug"])
    });
    Race::against("--debug on 10,000 elements of four containers", || run(&mut small))
        .command("on 100,000", Some(14.0), large)
        .report(5);
}

/// A binary that uses one of its package's crates.
fn in_cargo_package(bench: &Bench) {
    let package = bench.root().join("round");
    let manifest =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    for (file, text) in [
        ("Cargo.toml", manifest("round") + "[dependencies]\nsums = { path = 'sums' }\n[workspace]"),
        ("sums/Cargo.toml", manifest("sums")),
        ("sums/src/lib.rs", SUMS_CRATE.to_owned()),
        ("src/bin/a.rs", "fn main() { println!(\"{}\", sums::of_stdin::<i64>()); }".to_owned()),
        ("tests/a/1.in", "1 2\n".to_owned()),
        ("tests/a/1.out", "3\n".to_owned()),
    ] {
        fs::create_dir_all(package.join(file).parent().unwrap()).unwrap();
        fs::write(package.join(file), text).unwrap();
    }
    let saved = |mut command: Command| {
        let source = package.join("src/bin/a.rs");
        move || {
            File::options().append(true).open(&source).unwrap().write_all(b"\n").unwrap();
            run(&mut command);
        }
    };
    let by_hand =
        "cargo build -q --release --bin a --target-dir target && target/release/a < tests/a/1.in";
    let in_package = || {
        let mut judge = judge(bench, &["src/bin/a.rs"]);
        judge.current_dir(&package);
        judge
    };
    Race::against(
        "a saved binary: cargo build --release, and a run",
        saved(command("sh", &["-c", by_hand], &package)),
    )
    .add("judge", Some(1.15), saved(in_package()))
    .report(21);
    Race::against("60 ms", || std::thread::sleep(Duration::from_millis(60)))
        .command("judge, that binary with nothing changed", Some(1.0), in_package())
        .report(11);
}

/// Judges once, and waits for the header that this begins to make.
fn precompile(bench: &Bench, args: &[&str]) {
    let ready = || {
        let headers =
            fs::read_dir(bench.root().join("cache/knight-judge/headers")).into_iter().flatten();
        headers.flatten().filter(|header| header.path().join("checksum").exists()).count()
    };
    let (before, started) = (ready(), Instant::now());
    run(&mut judge(bench, args));
    while ready() == before {
        assert!(started.elapsed() < Duration::from_secs(120), "no header was precompiled");
        std::thread::sleep(Duration::from_millis(100));
    }
}
