//! The commands and their flags, by effect and by exit status. `gen`, `stress` and `shrink` are in
//! `searching`.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use super::*;

const COMMON: &str = "--root . -j 1 --jobs 2 --color auto --color always --color never";

const SETTINGS: &str = "--time-limit 5s --memory-limit 64MiB --output-limit 1MiB --compare lines \
    --ignore-case --ignore-case=true --abs-tolerance 1e-3 --rel-tolerance none --local --local=true \
    --input-file '' --output-file '' --protocol testlib --checker-args -x --interactor-args -x \
    --gen-args {seed} --shape n:1..9 --provided x --submit-command true --helper-time-limit 5 \
    --compile-time-limit 5";

#[test]
fn every_command_takes_the_shared_flags() {
    let sandbox = project(&[("problems/p/brute.sh", "cat"), ("in", "2\n")]);
    for command in [
        "",
        "test",
        "run p/a",
        "bundle",
        "submit",
        "add --input in",
        "bless",
        "stress --runs 2",
        "shrink p/a",
        "gen",
        "verify",
    ] {
        assert_statuses(&sandbox, &[(&format!("{command} {COMMON} {SETTINGS}"), 0)]);
        assert_statuses(&sandbox, &[(&format!("{command} --no-such-flag"), 2)]);
    }
    // Flags may come before the command.
    sandbox.judge(&format!("{COMMON} new q")).exits(0);
    assert!(sandbox.has("problems/q/main.rs"));
}

#[test]
fn help_version_and_completions() {
    let sandbox = folder(&[]);
    for args in ["-h", "--help", "help", "help run", "run -h"] {
        sandbox.judge(args).exits(0).says(&["--root"]);
    }
    for args in ["-V", "--version"] {
        sandbox.judge(args).exits(0).says(&[env!("CARGO_PKG_VERSION")]);
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        sandbox.judge(&format!("completions {shell}")).exits(0).says(&["verify"]);
    }
}

#[test]
fn test_takes_its_programs_and_cases_from_flags() {
    let sandbox = project(&[
        ("two.sh", "echo 2"),
        ("no.sh", "echo; exit 1"),
        ("other/b.in", ""),
        ("other/b.out", "2"),
    ]);
    assert_statuses(
        &sandbox,
        &[
            ("p", 0),
            ("p --solution two.sh", 1),
            ("p --command 'echo 2'", 1),
            ("p --checker no.sh", 1),
            ("p --interactor no.sh", 1),
            ("p --tests other", 1),
            ("--solution two.sh --tests other", 0),
            ("--command 'echo 2' --tests other", 0),
            ("nothing", 2),
        ],
    );
    sandbox.judge_in("..", "p --root 'my contest'").exits(0);
    if have(PYTHON) {
        sandbox.run(&format!("{PYTHON} -m zipfile -c other.zip other")).exits(0);
        assert_statuses(&sandbox, &[("two.sh --tests other.zip", 0), ("p --tests other.zip", 1)]);
    }
}

#[test]
fn test_reports_as_its_flags_ask() {
    let sandbox = project(&[]);
    sandbox.case("b", "2", "3").case("c", "quince", "quince");
    assert_eq!(sandbox.report("p").names(), ["a", "b", "c"]);
    assert_eq!(sandbox.report("p --fail-fast").names(), ["a", "b"]);
    let prints = |args: &str, text: &str| sandbox.judge(args).stdout.contains(text);
    assert!(prints("p/c --show", "quince") && !prints("p/c --format human", "quince"));
    assert!(prints("p --color always", "\x1b[") && !prints("p --color never", "\x1b["));
    for command in ["test", "verify"] {
        sandbox.judge(&format!("{command} p --format human")).exits(1);
        let junit = sandbox.judge(&format!("{command} p --format junit")).exits(1);
        assert_contains(&junit.stdout, &["<testsuites", "<testsuite ", "<testcase ", "<failure"]);
    }
}

#[test]
fn jobs_run_side_by_side() {
    // Neither case can end before the other has begun.
    let sandbox = project(&[(MAIN, "exec actor -c obey")]);
    sandbox.case("a", "echo > $BOX/a; await $BOX/b", "").case(
        "b",
        "echo > $BOX/b; await $BOX/a",
        "",
    );
    for flag in ["-j 2", "--jobs 2"] {
        sandbox.judge(&format!("{flag} --time-limit 60")).exits(0);
        sandbox.remove("a").remove("b");
    }
}

#[test]
fn watch_judges_again_after_a_save() {
    let sandbox = project(&[(MAIN, "echo first >> \"$BOX/runs\"")]);
    let mut judge = sandbox.start("test --watch");
    sandbox.wait_for("runs", "first", 1);
    sandbox.write(MAIN, "echo second >> \"$BOX/runs\"").wait_for("runs", "second", 1);
    judge.end_by(Signal::INT);
}

#[test]
fn the_judge_dies_of_the_signal_that_stops_it() {
    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = project(&[(MAIN, "echo began > \"$BOX/state\"; exec sleep 600")]);
        let mut judge = sandbox.start("--time-limit 600");
        sandbox.wait_for("state", "began", 1);
        judge.end_by(signal);
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // The second case keeps the judge at work until it has tried to report the first.
    let sandbox = project(&[(MAIN, "read n; sleep $n")]);
    sandbox.case("a", "0\n", "").case("b", "600\n", "");
    let status = sandbox.command("--time-limit 600").stdout(writer).status().unwrap();
    assert_eq!(status.signal(), Some(Signal::PIPE.as_raw()));
}

#[test]
fn run_prints_the_output_or_saves_it() {
    let sandbox = project(&[("in", "2\n"), ("three.sh", "echo 3")]);
    for (args, output) in [
        ("", "0\n"),
        ("p/a", "1\n"),
        ("p --input in", "2\n"),
        ("p --solution three.sh", "3\n"),
        ("p --command 'echo 4' --debug", "4\n"),
        ("p/a -o short", ""),
        ("p/a --output long", ""),
    ] {
        assert_eq!(sandbox.feed("0\n", &format!("run {args}")).exits(0).stdout, output, "{args}");
    }
    assert_eq!([sandbox.read("short"), sandbox.read("long")], ["1\n", "1\n"]);
    assert_statuses(&sandbox, &[("run --command false", 1), ("run --input nowhere", 2)]);
}

#[test]
fn bundle_and_submit_hand_over_only_what_passes() {
    let sandbox = project(&[]);
    sandbox.tool(CLIPBOARD, "cat > $BOX/copied");
    assert_eq!(sandbox.judge("bundle p").exits(0).stdout, "cat\n");
    for (args, file) in [
        ("bundle -o short", "short"),
        ("bundle --output long", "long"),
        ("bundle --copy", "copied"),
        ("submit p", "copied"),
    ] {
        sandbox.judge(args).exits(0);
        assert_eq!(sandbox.read(file), "cat\n", "{args}");
        sandbox.remove(file);
    }
    sandbox.judge("submit --submit-command false").exits(2);
    sandbox.write(MAIN, "echo 2");
    assert_statuses(&sandbox, &[("bundle", 1), ("submit", 1), ("bundle --no-verify", 0)]);
    assert!(!sandbox.has("copied"));
}

#[test]
fn minify_drops_comments() {
    if !have("gcc") {
        return;
    }
    let main = "// a remark\nint main() { return 0; }\n";
    let sandbox = folder(&[("a.c", main), ("a1.in", ""), ("a1.out", "")]);
    assert_eq!(sandbox.judge("bundle a.c --no-verify").exits(0).stdout, main);
    for command in ["bundle a.c --no-verify", "submit a.c --submit-command 'cat {file}'"] {
        let code = sandbox.judge(&format!("{command} --minify")).exits(0).stdout;
        assert!(code.contains("main") && !code.contains("remark"), "{code}");
    }
}

#[test]
fn add_and_bless_write_cases() {
    let sandbox = project(&[("in", "3\n"), ("out", "4\n")]);
    let case =
        |name: &str| ["in", "out"].map(|end| sandbox.read(&format!("testdata/p/{name}.{end}")));
    sandbox.feed("2\n", "add --from-solution").exits(0);
    assert_eq!(case("case-1"), ["2\n", "2\n"]);
    sandbox.judge("add p own --input in --expected out").exits(0);
    assert_eq!(case("own"), ["3\n", "4\n"]);

    sandbox.write("testdata/p/new.in", "5\n").judge("bless --from-solution").exits(0);
    assert_eq!([case("new"), case("own")], [["5\n", "5\n"], ["3\n", "4\n"]]);
    assert_statuses(
        &sandbox,
        &[("bless p/own", 2), ("bless p/own --overwrite --from-solution", 0)],
    );
    assert_eq!(case("own"), ["3\n", "3\n"]);
}

#[test]
fn listen_stores_a_task_as_a_problem() {
    let sandbox = folder(&[]);
    sandbox.judge("listen --help").exits(0).says(&["10043"]);
    let _judge = sandbox.start(&format!("listen --port 0 --lang python {COMMON}"));
    let port = || -> Option<u16> {
        let log = sandbox.read("log");
        let rest = log.split_once("127.0.0.1:")?.1;
        rest[..rest.find(|c: char| !c.is_ascii_digit())?].parse().ok()
    };
    eventually(|| port().is_some(), || "the port to be printed".into());
    let task = r#"{"name": "A. Echo", "url": "https://example.org/1", "timeLimit": 1500,
        "memoryLimit": 512, "tests": [{"input": "1\n", "output": "1\n"}]}"#;
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port().unwrap())).unwrap();
    let request = format!("POST / HTTP/1.1\r\nContent-Length: {}\r\n\r\n{task}", task.len());
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    assert_contains(&response, &["200 OK"]);
    sandbox.wait_for("log", "a-echo", 1);
    assert!(sandbox.has("problems/a-echo/main.py"));
    sandbox.report("a-echo --command cat").has("sample-1", "AC", &[]);
    let verified = sandbox.report("verify a-echo");
    assert_eq!(verified.json["problems"][0]["time_limit_ms"], 1500);
}
