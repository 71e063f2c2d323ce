//! What was released keeps working: projects of format version 1, and the flags, exit statuses and
//! JSON fields that came with it. These tests may gain lines, and must never lose or change one.

use serde_json::Value;

use super::assert_has_fields;
use crate::sandbox::{Sandbox, assert_contains};

fn version_1() -> Sandbox {
    let sandbox = Sandbox::empty();
    let project = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/judge/fixtures/version-1/.");
    assert!(sandbox.program("cp").args(["-R", project, "."]).status().unwrap().success());
    // `cargo package` would leave out a fixture that held a manifest.
    sandbox
        .write("seven/Cargo.toml", "[package]\nname = \"seven\"\nedition = \"2021\"\n")
        .write("seven/src/lib.rs", "pub const IT: u8 = 7;");
    sandbox
}

#[test]
fn a_project_of_version_1_gives_the_same_verdicts_and_json() {
    let report = version_1().report("");
    assert_eq!(report.json["version"], 1);
    let is_message = |value: &Value| value.is_null() || value.is_string();
    let mut verdicts = Vec::new();
    for problem in report.json["problems"].as_array().unwrap() {
        assert_has_fields(problem, &[("verdict", Value::is_string), ("message", is_message)]);
        for case in problem["cases"].as_array().unwrap() {
            assert_has_fields(
                case,
                &[
                    ("cpu_ms", Value::is_f64),
                    ("wall_ms", Value::is_f64),
                    ("memory_kib", Value::is_u64),
                    ("message", is_message),
                ],
            );
            verdicts.push(format!("{}/{}={}", problem["name"], case["name"], case["verdict"]));
        }
    }
    assert_eq!(
        verdicts.join(" ").replace('"', ""),
        "compare/AC=AC crates/AC=AC kattis/AC=AC kattis/JE=JE limits/AC=AC limits/JE=JE \
         limits/MLE=MLE limits/OLE=OLE limits/RE=RE limits/TLE=TLE limits/WA=WA shout/a=AC \
         talk/AC=AC"
    );
    report.ran.exits(2).says(&["limit of 300 ms", "limit of 400 ms"]);
}

#[test]
fn the_keys_that_no_verdict_shows_still_work() {
    let sandbox = version_1();
    sandbox.judge("new fresh").exits(0);
    assert_eq!(sandbox.read("problems/fresh/main.up"), "hello\n");
    sandbox.judge("shout --debug").exits(1).says(&["got \"debug\""]);
    sandbox
        .write("a.absent", "")
        .judge("shout --solution a.absent")
        .exits(2)
        .says(&["ask the knight"]);
    sandbox.shell("rm problems/talk/interactor.sh; judge talk").exits(2);
    let hungry = "[languages.shout]\nrun = ['sh', '-c', 'dd if=/dev/zero bs=300M count=1 | wc -c']";
    sandbox.write("problems/shout/problem.toml", hungry).report("shout --time-limit 30").has(
        "a",
        "WA",
        &[],
    );
    let slow =
        "compile-time-limit = 0.1\n[languages.shout]\ncompile = \"sh -c 'while :; do :; done'\"";
    sandbox
        .write("problems/shout/problem.toml", slow)
        .judge("shout")
        .exits(1)
        .says(&["limit of 100 ms"]);
}

#[test]
fn the_released_commands_take_their_flags_and_keep_their_exit_statuses() {
    const COMMON: &str = "--root . -j 1 --jobs 2 --color never";
    const SETTINGS: &str = "--time-limit 5s --memory-limit 64MiB --output-limit 1MiB --compare tokens \
        --ignore-case --ignore-case=true --abs-tolerance 1e-3 --rel-tolerance 0.1 --protocol testlib \
        --helper-time-limit 5 --compile-time-limit 5";
    let sandbox = version_1();
    sandbox
        .write("problems/compare/brute.sh", "exec sh")
        .write("problems/compare/gen.sh", "echo echo $1 $2")
        .write("problems/compare/validator.sh", "grep -q echo")
        .write("yes.sh", "exit 0")
        .write("in", "echo 5")
        .write("out", "5");
    for (command, status) in [
        ("compare", 0),
        ("test compare/AC 'limits/A*' --fail-fast --debug --format human", 0),
        ("test limits/WA --format junit", 1),
        ("test limits/JE --format json", 2),
        ("test limits/WA --checker yes.sh", 0),
        ("test limits/WA --solution yes.sh --interactor yes.sh", 0),
        ("test --command sh --tests testdata/compare", 0),
        ("test nothing", 2),
        ("test --no-such-flag", 2),
        ("add compare five --input in --expected out", 0),
        ("add compare --input out", 2),
        ("bless compare", 0),
        ("bless compare/five", 2),
        ("bless compare/five --overwrite", 0),
        ("stress compare --runs 3 --seed 1 --debug --checker yes.sh", 0),
        ("bundle compare -o a.sh --output b.sh", 0),
        ("bundle limits --no-verify", 0),
        ("stress compare --runs 3 --command true", 1),
    ] {
        let ran = sandbox.judge(&format!("{command} {COMMON} {SETTINGS}"));
        assert_eq!(ran.code, Some(status), "{command}: {ran:?}");
    }
    sandbox.judge(&format!("new other --lang python {COMMON}")).exits(0);
    for (command, flags) in [
        ("test", &["--watch"][..]),
        ("bundle", &["--copy"]),
        ("listen", &["--port", "--lang", "--root", "--color"]),
        ("completions", &["bash", "elvish", "fish", "powershell", "zsh"]),
    ] {
        assert_contains(&sandbox.judge(&format!("{command} --help")).exits(0).stdout, flags);
    }
}
