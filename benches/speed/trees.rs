//! Folders of many problems. They lie outside the benchmark's project, which a bare `judge` would
//! otherwise find, and their language costs next to nothing.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::data::Bench;
use crate::timing::{Race, command, run};
use crate::{JUDGE, report_memory};

pub fn scale(bench: &Bench) {
    let judge = |folder: &TempDir, args: &[&str]| {
        let mut judge = command(JUDGE, args, folder.path());
        judge.env("XDG_CACHE_HOME", bench.root().join("cache"));
        judge
    };
    let [small, large] = [100, 1000].map(|count| tree(count, |number| format!("p{number}")));
    Race::against("a bare judge among 100 sources", || run(&mut judge(&small, &[])))
        .command("among 1,000", Some(12.0), judge(&large, &[]))
        .report(7);

    let [few, small, large] = [5, 200, 2000].map(|count| tree(count, in_archive));
    Race::against("a tree of 200 problems", || run(&mut judge(&small, &[])))
        .command("of 2,000", Some(12.0), judge(&large, &[]))
        .report(7);
    Race::against("a second", || std::thread::sleep(std::time::Duration::from_secs(1)))
        .add("the first verdict of 2,000", Some(1.0), || await_verdict(judge(&large, &[])))
        .report(5);
    report_memory("judge, 2,000 problems", &judge(&large, &[]), None, Some(100));
    Race::against("one problem of a contest alone", || run(&mut judge(&few, &["0/0/a"])))
        .command("in the tree of 2,000", Some(1.1), judge(&large, &["0/0/a"]))
        .report(31);
}

/// Contests of five problems, of which every other one has a folder for each task.
fn in_archive(number: usize) -> String {
    let (contest, letter) = (number / 5, char::from(b'A' + (number % 5) as u8));
    let task = if contest % 2 == 0 { "" } else { "/main" };
    format!("{}/{contest}/{letter}{task}", contest / 40)
}

/// Sources with one case each, at the paths that `stem` gives.
fn tree(count: usize, stem: fn(usize) -> String) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let language = "[languages.text]\nextensions = ['text']\nrun = 'cat {source}'";
    fs::write(folder.path().join("judge.toml"), language).unwrap();
    for path in (0..count).map(|number| folder.path().join(stem(number))) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        for extension in ["text", "in", "out"] {
            fs::write(path.with_extension(extension), "1\n").unwrap();
        }
    }
    folder
}

/// The judge ends by itself once nobody reads its output.
fn await_verdict(mut judge: Command) {
    let mut child = judge.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("AC")));
    drop(lines);
    child.wait().unwrap();
}
