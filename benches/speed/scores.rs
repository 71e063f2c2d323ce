//! A heuristic contest, beside pahcer if that is installed, and the cost of a long history.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::JUDGE;
use crate::data::Bench;
use crate::timing::{Race, command, run};

const CASES: usize = 1000;

const SOLUTION: &str = r#"fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    print!("{line}");
}"#;

const FILES: &str = r#"stdin = "tools/in/{SEED04}.txt"
stdout = "tools/out/{SEED04}.txt"
stderr = "tools/err/{SEED04}.txt""#;

pub fn contests(bench: &Bench) {
    let vis = ("vis", include_str!("../../tests/judge/fixtures/contest/vis.rs"));
    let tester = ("tester", include_str!("../../tests/judge/fixtures/contest/tester.rs"));
    for (title, tools) in [
        ("1,000 cases through vis: judge", &[vis][..]),
        ("1,000 cases through tester: judge", &[vis, tester]),
    ] {
        let folder = contest(bench, tools);
        let (tool, _) = tools[tools.len() - 1];
        let mut judge = command(JUDGE, &["main.rs", "--objective=max", "-j2"], &folder);
        Race::against(title, || run(&mut judge))
            .peer(
                "pahcer as it sets itself up (target: over 1)",
                pahcer(&folder, tool, Call::CargoRun),
            )
            .peer("pahcer, told to start the built tool", pahcer(&folder, tool, Call::Direct))
            .report(5);
    }

    let folder = contest(bench, &[vis]);
    let (file, words) = (folder.join("main.scores.jsonl"), ["main.rs/0000", "--objective=max"]);
    run(&mut command(JUDGE, &["main.rs", "--objective=max"], &folder));
    let line = fs::read_to_string(&file).unwrap().lines().next().unwrap().to_owned() + "\n";
    let long = folder.join("long");
    fs::write(&long, line.repeat(1000)).unwrap();
    fs::remove_file(&file).unwrap();
    let with_history = || {
        fs::rename(&long, &file).unwrap();
        run(&mut command(JUDGE, &words, &folder));
        fs::rename(&file, &long).unwrap();
    };
    Race::against("one scored case, with no history", || run(&mut command(JUDGE, &words, &folder)))
        .add("with 1,000 runs of 1,000 (target: 500 ms more)", None, with_history)
        .report(7);
}

fn contest(bench: &Bench, tools: &[(&str, &str)]) -> PathBuf {
    let folder = bench.root().join(format!("contest-{}", tools.len()));
    let write = |path: &str, text: &str| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("main.rs", SOLUTION);
    write("tools/Cargo.toml", "[package]\nname = 'tools'\nedition = '2021'\n[workspace]");
    tools.iter().for_each(|(name, code)| write(&format!("tools/src/bin/{name}.rs"), code));
    (0..CASES).for_each(|case| {
        write(&format!("tools/in/{case:04}.txt"), &format!("{}\n", 1_000_000 + case))
    });
    folder
}

/// How pahcer starts a tool for each case. `pahcer init` writes `cargo run`.
#[derive(Clone, Copy, Debug)]
enum Call {
    CargoRun,
    Direct,
}

fn pahcer(folder: &Path, tool: &str, call: Call) -> Option<Command> {
    command("pahcer", &["--version"], folder).status().ok()?;
    let start = match call {
        Call::CargoRun => format!(
            "program = 'cargo'\nargs = ['run', '-r', '--manifest-path=tools/Cargo.toml', '--bin={tool}', "
        ),
        Call::Direct => format!("program = 'tools/target/release/{tool}'\nargs = ["),
    };
    let step = "[[test.test_steps]]\nmeasure_time = true\n";
    let steps = match tool {
        "tester" => format!("{step}{start}'./solution']\n{FILES}"),
        _ => format!(
            "{step}program = './solution'\nargs = []\n{FILES}\n\
             {step}{start}'tools/in/{{SEED04}}.txt', 'tools/out/{{SEED04}}.txt']"
        ),
    };
    let settings = format!(
        "[general]\nversion = '0'\n[problem]\nproblem_name = 'p'\nobjective = 'Max'\n\
         score_regex = '(?m)^Score = (?P<score>\\d+)$'\n[test]\nstart_seed = 0\nend_seed = {CASES}\n\
         threads = 2\nout_dir = 'pahcer'\ncompile_steps = []\n{steps}"
    );
    let file = format!("{call:?}.toml");
    fs::write(folder.join(&file), settings).unwrap();
    run(&mut command("rustc", &["-Copt-level=3", "main.rs", "-o", "solution"], folder));
    run(&mut command("cargo", &["build", "-rq"], &folder.join("tools")));
    let mut pahcer = command("pahcer", &["run", "--setting-file", &file], folder);
    pahcer.stderr(Stdio::null());
    Some(pahcer)
}
