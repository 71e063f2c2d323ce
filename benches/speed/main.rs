//! What the judge and the solutions cost, as ratios to the plainest way of doing the same work.
//! `cargo bench -- WORD` runs only the groups whose name contains WORD.

mod data;
mod dialogue;
mod packages;
mod saving;
mod scores;
mod shapes;
mod timing;
mod trees;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use data::Bench;
use timing::{Race, command, run, seconds};

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

type Group = (&'static str, fn(&Bench));

fn main() {
    // Cargo sets this, and it slows the start of every program, which would flatter each ratio.
    if std::env::var_os("LD_LIBRARY_PATH").is_some() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        return run(again.args(std::env::args_os().skip(1)).env_remove("LD_LIBRARY_PATH"));
    }
    let groups: [Group; 11] = [
        ("cases", tiny_cases),
        ("scale", scale),
        ("trees", trees::scale),
        ("packages", packages::scale),
        ("output", big_output),
        ("dialogue", dialogue::rounds),
        ("save", saving::save_to_verdict),
        ("shapes", shapes::stress),
        ("scores", scores::contests),
        ("knights", knights),
        ("dev", dev_build),
    ];
    let filters: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = Bench::new();
    println!("{:<52}{:>10}{:>8}{:>8}", "", "median", "ratio", "target");
    for (name, group) in groups {
        if filters.is_empty() || filters.iter().any(|word| name.contains(word)) {
            group(&bench);
        }
    }
}

/// The floor: spawn the solution on each input, drain its output and reap it.
fn bare_loop(solution: &Path, inputs: &[std::path::PathBuf]) {
    let mut output = Vec::new();
    for input in inputs {
        let stdin = File::open(input).unwrap();
        let mut child = Command::new(solution).stdin(stdin).stdout(Stdio::piped()).spawn().unwrap();
        output.clear();
        child.stdout.take().unwrap().read_to_end(&mut output).unwrap();
        assert!(child.wait().unwrap().success());
    }
}

/// online-judge-tools, if it is installed, without the network that it would ask for updates.
fn oj(bench: &Bench, solution: &Path, problem: &str, flags: &[&str]) -> Option<Command> {
    let offline = || command("unshare", &["-rn", "oj"], bench.root());
    offline()
        .arg("--version")
        .stderr(Stdio::null())
        .status()
        .ok()
        .filter(|status| status.success())?;
    let mut oj = offline();
    oj.arg("test")
        .arg("-c")
        .arg(solution)
        .arg("-d")
        .arg(bench.testdata(problem))
        .args(flags)
        .stderr(Stdio::null());
    Some(oj)
}

fn tiny_cases(bench: &Bench) {
    let (solution, inputs) = (bench.tiny_solution(), bench.tiny_problem("thousand", 1000));
    Race::against("1,000 tiny cases: bare serial loop", || bare_loop(&solution, &inputs))
        .command("judge -j 1", Some(1.15), command(JUDGE, &["thousand", "-j", "1"], bench.root()))
        .command("judge -j 2", Some(0.7), command(JUDGE, &["thousand", "-j", "2"], bench.root()))
        .peer("oj", oj(bench, &solution, "thousand", &[]))
        .peer("oj -j 2", oj(bench, &solution, "thousand", &["-j", "2"]))
        .report(11);
}

fn scale(bench: &Bench) {
    bench.tiny_problem("thousand", 1000);
    bench.tiny_problem("ten-thousand", 10_000);
    let mut small = command(JUDGE, &["thousand"], bench.root());
    Race::against("10,000 cases: ten runs of 1,000", || (0..10).for_each(|_| run(&mut small)))
        .command("one run of 10,000", Some(1.1), command(JUDGE, &["ten-thousand"], bench.root()))
        .report(5);
}

fn big_output(bench: &Bench) {
    let judge = |problem| {
        command(
            JUDGE,
            &["--command", "cat", "--tests", problem, "--output-limit", "1GiB"],
            &bench.testdata(""),
        )
    };
    bench.echo_problem("same", 50, ["\n", "\n"]);
    bench.echo_problem("spaces", 50, [" \n", "\n"]);
    bench.echo_problem("indented", 50, ["\n ", "\n"]);
    bench.echo_problem("windows", 50, ["\n", " \r\n"]);
    let mut pipeline =
        command("sh", &["-c", "cat same/big.in | cmp - same/big.out"], &bench.testdata(""));
    Race::against("one 50 MB output: cat | cmp", || run(&mut pipeline))
        .command("judge", Some(1.5), judge("same"))
        .command("judge, a space after each of 7 million lines", Some(4.0), judge("spaces"))
        .command("judge, a space before each", Some(4.0), judge("indented"))
        .command("judge, a space and CRLF in the expected file", Some(3.0), judge("windows"))
        .peer("oj", oj(bench, Path::new("cat"), "same", &[]))
        .report(15);

    bench.echo_problem("huge", 500, ["\n", "\n"]);
    bench.echo_problem("huge-spaces", 500, [" \n", "\n"]);
    for (title, problem) in [
        ("50 MB", "same"),
        ("50 MB with spaces", "spaces"),
        ("500 MB", "huge"),
        ("500 MB with spaces", "huge-spaces"),
    ] {
        report_memory(&format!("judge, {title}"), &judge(problem), None, Some(32));
    }
    if let Some(oj) = oj(bench, Path::new("cat"), "same", &[]) {
        report_memory("oj, 50 MB", &oj, None, None);
    }
    for problem in ["huge", "huge-spaces"] {
        fs::remove_dir_all(bench.testdata(problem)).unwrap();
    }
}

fn knights(bench: &Bench) {
    for (name, solution, numbers) in [
        ("knight-walk", env!("CARGO_BIN_EXE_knight-walk"), data::walk_query as data::Query),
        ("knight-reach", env!("CARGO_BIN_EXE_knight-reach"), data::reach_query),
    ] {
        let queries = bench.queries(name, numbers);
        let on_queries = |program: &str, args: &[&str]| {
            run(command(program, args, bench.root())
                .env("LC_ALL", "C")
                .stdin(File::open(&queries).unwrap()));
        };
        Race::against("10^6 queries at 10^18: wc -w", || on_queries("wc", &["-w"]))
            .add(name, Some(1.0), || on_queries(solution, &[]))
            .report(7);
        report_memory(name, &command(solution, &[], bench.root()), Some(&queries), None);
    }
}

fn dev_build(bench: &Bench) {
    let cargo_run = |args: &[&str]| {
        let mut cargo = command(
            env!("CARGO"),
            &["run", "--quiet", "--bin", "judge", "--"],
            Path::new(env!("CARGO_MANIFEST_DIR")),
        );
        cargo
            .env("CARGO_TARGET_DIR", bench.root().join("cold"))
            .arg("--root")
            .arg(bench.root())
            .args(args);
        cargo
    };
    let shipped = bench.shipped_problems();
    println!(
        "\n{:<52}{:>8.1} s",
        "cold cargo run --bin judge, on both knight problems",
        seconds(|| run(&mut cargo_run(&shipped)))
    );
    let mut unchanged = command(JUDGE, &shipped, bench.root());
    Race::against("both knight problems, nothing changed: judge", || run(&mut unchanged))
        .command("cargo run --bin judge", None, cargo_run(&shipped))
        .report(11);

    bench.tiny_problem("thousand", 1000);
    let mut release = command(JUDGE, &["thousand", "-j", "1"], bench.root());
    Race::against("1,000 tiny cases: release build, -j 1", || run(&mut release))
        .command("cargo run --bin judge", None, cargo_run(&["thousand", "-j", "1"]))
        .report(11);

    for (problem, endings) in [("same", ["\n", "\n"]), ("windows", ["\n", " \r\n"])] {
        bench.echo_problem(problem, 50, endings);
        let mut judge = cargo_run(&[problem, "--command", "cat"]);
        let title = format!("cargo run --bin judge, the 50 MB output `{problem}`");
        println!("{title:<52}{:>8.2} s", seconds(|| run(&mut judge)));
    }
}

/// By GNU time, which is small enough not to inflate the figure of its child.
fn report_memory(title: &str, measured: &Command, stdin: Option<&Path>, target_mib: Option<u32>) {
    let mut time = command("/usr/bin/time", &["-f", "%M"], measured.get_current_dir().unwrap());
    time.arg(measured.get_program()).args(measured.get_args());
    time.stdin(File::open(stdin.unwrap_or(Path::new("/dev/null"))).unwrap());
    let kib = time.output().ok().filter(|output| output.status.success()).and_then(|output| {
        String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok()
    });
    let title = format!("peak memory of {title}");
    let target = target_mib.map_or_else(String::new, |mib| format!("{mib} MiB"));
    match kib {
        Some(kib) => println!("  {title:<50}{:>6.1} MiB{target:>16}", kib / 1024.0),
        None => println!("  {title}: not measured; it needs GNU time at /usr/bin/time"),
    }
}
