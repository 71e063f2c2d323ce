//! Whose a case is, in seeded random folders.

use crate::flat::{flat, pair};
use crate::random::Random;
use crate::sandbox::*;

const SOURCES: [&[&str]; 5] = [
    &["A.act"],
    &["A.act", "B.act"],
    &["A.act", "A_v2.act", "B.act"],
    &["A.act", "A2.act"],
    &["sol.act", "test.act"],
];
const FOLDERS: [&str; 8] = ["", "", "test/", "tests/", "samples/", "data/", "testcases/", "more/"];
const NAMES: [&str; 12] =
    ["1", "sample-2", "test1", "xy", "sol", "A1", "A2", "a-case-1", "A/3", "B1", "B/2", "B_9"];
const ENDINGS: [(&str, &str); 3] =
    [(".in", ".out"), (".in", ".ans"), ("_input0.txt", "_output0.txt")];

/// A folder of right cases and one failing case. Also that case's name, and its expected file.
fn with_failing_case(seed: u64) -> (Sandbox, &'static [&'static str], &'static str, String) {
    let mut random = Random::new(seed);
    let mut pick = |count: usize| random.pick(0..=count as i64 - 1) as usize;
    let sources = SOURCES[pick(SOURCES.len())];
    let sandbox = flat(sources);
    let (mut name, mut planted) = ("", String::new());
    for _ in 0..=pick(4) {
        name = NAMES[pick(NAMES.len())];
        let case = format!("{}{name}", FOLDERS[pick(FOLDERS.len())]);
        let (input, expected) = ENDINGS[pick(ENDINGS.len())];
        planted = format!("{case}{expected}");
        pair(&sandbox, &format!("{case}{input}"), &planted);
    }
    sandbox.write(&planted, "wrong");
    (sandbox, sources, name, planted)
}

#[test]
fn a_source_passes_only_if_the_failing_case_is_plainly_another_problems() {
    let mut passes = 0;
    for seed in 0..100 {
        let (sandbox, sources, name, planted) = with_failing_case(seed);
        let files = sandbox.find(".", "");
        if sandbox.judge(sources[0]).code == Some(0) {
            let is_anothers =
                name.starts_with('B') || (name == "A2" && sources.contains(&"A2.act"));
            assert!(is_anothers, "seed {seed} hides {planted} among {files:?}");
            passes += 1;
            sandbox.write(&sources[0].replace(".act", "_brute.act"), "cat");
            sandbox.judge(&format!("bless {} --overwrite", sources[0]));
            assert_eq!(sandbox.read(&planted), "wrong", "seed {seed}: {files:?}");
        }
    }
    assert!(passes > 0);
}

#[test]
fn a_folder_passes_only_if_it_lists_the_failing_case_and_no_unrelated_file_changes_that() {
    for seed in 0..60 {
        let (sandbox, _, name, planted) = with_failing_case(seed);
        let ran = sandbox.judge("");
        if ran.code == Some(0) {
            assert!(name.starts_with('B'), "seed {seed} hides {planted}");
            ran.says(&["no source yet"]);
            continue;
        }
        sandbox.write("scratch.act", "cat").write("notes/todo.txt", "");
        assert_ne!(sandbox.judge("").code, Some(0), "seed {seed}: {planted}");
        sandbox.rename("scratch.act", "sample.act");
        assert_ne!(sandbox.judge("").code, Some(0), "seed {seed}: {planted}");
    }
}

#[test]
fn the_rename_that_a_je_gives_settles_it() {
    let mut renames = 0;
    for seed in 0..100 {
        let (sandbox, sources, ..) = with_failing_case(seed);
        let advice = |report: &Report| {
            let mut messages = report.cases().into_iter().filter_map(|it| it["message"].as_str());
            let (_, advice) = messages.find_map(|it| it.split_once("'s, rename "))?;
            advice.split(';').next().map(str::to_owned)
        };
        let mut report = sandbox.report(sources[0]);
        let count = report.cases().len();
        for _ in 0..count {
            let Some(advice) = advice(&report) else { break };
            for (from, to) in advice.split(" and ").filter_map(|it| it.split_once(" to ")) {
                assert!(!sandbox.has(to), "seed {seed}: {advice}");
                sandbox.rename(from, to);
            }
            (report, renames) = (sandbox.report(sources[0]), renames + 1);
        }
        assert_eq!((advice(&report), report.cases().len()), (None, count), "seed {seed}");
    }
    assert!(renames > 5);
}
