//! `judge run`.

use std::io::Write;

use crate::sandbox::*;

#[test]
fn it_runs_on_stdin_or_a_case_and_compares_nothing() {
    let sandbox = Sandbox::with_solution(
        "main.act",
        "read a; echo note >&2; echo got $a; if $a = bad { exit 1 }",
    );
    sandbox.case("a", "\u{feff}case\r\n", "other").case("b", "", "");
    let ran = sandbox.feed("piped\n", "run").exits(0);
    assert_eq!(ran.stdout, "got piped\n");
    assert_contains(&ran.stderr, &["note\n", "of CPU time", "of memory"]);
    assert_eq!(sandbox.judge("run p/a").exits(0).stdout, "got case\n");
    sandbox.feed("bad\n", "run p").exits(1).says(&["got bad", "RE", "status 1"]);
    assert_eq!(sandbox.judge("run --input testdata/p/a.in").exits(0).stdout, "got case\n");
    sandbox.judge("run --input nowhere").exits(2).says(&["cannot read nowhere"]);
    sandbox.judge("run p/b --input testdata/p/a.in").exits(2);
    sandbox.judge("run 'p/*'").exits(2).says(&["names 2 cases"]);
    sandbox.judge("run --command 'actor -c spin' --time-limit 100ms").exits(1).says(&["TLE"]);
    sandbox.write("bad.rs", "fn main(").judge("run bad.rs").exits(1).says(&["CE"]);
}

#[test]
fn an_output_file_is_written_only_by_a_run_that_succeeds() {
    let sandbox = Sandbox::with_solution("main.act", "read a; echo got $a; if $a = bad { exit 1 }");
    sandbox.case("a", "1\n", "2");
    assert_eq!(sandbox.judge("run p/a -o up/load.txt").exits(0).stdout, "");
    sandbox.feed("bad\n", "run -o up/load.txt").exits(1).says(&["was not written"]);
    assert_eq!(sandbox.read("up/load.txt"), "got 1\n");
    sandbox.judge("run p/a -o testdata/p/a.in").exits(2);
}

#[test]
fn an_output_file_never_replaces_the_input() {
    let sandbox = Sandbox::with_solution("main.act", "echo 2");
    sandbox.write("big.txt", "precious");
    sandbox.judge("run p --input big.txt -o ./big.txt").exits(2).says(&["big.txt"]);
    sandbox.judge("run p --input big.txt -o missing/../big.txt").exits(2);
    sandbox.shell("judge run p -o big.txt < big.txt").exits(2).says(&["big.txt"]);
    assert_eq!(sandbox.read("big.txt"), "precious");
}

#[test]
fn an_earlier_output_is_not_replaced_while_it_is_the_program() {
    let sandbox = Sandbox::with_solution("main.act", "echo 2");
    sandbox.case("a", "", "2").judge("bundle p -o copy.act").exits(0);
    sandbox.judge("run p/a --solution copy.act -o copy.act").exits(2);
    assert_eq!(sandbox.read("copy.act"), "echo 2\n");
}

#[test]
fn waiting_for_the_input_is_no_time_limit() {
    let sandbox = Sandbox::with_solution("main.act", "echo ready; read a; echo $a");
    let (stdin, mut keyboard) = std::io::pipe().unwrap();
    let mut waiting = sandbox.start_on(stdin, "run --time-limit 100ms");
    sandbox.wait_for("log", "ready\n", 1);
    // A run that has its input is the clock: it starts later and has a longer limit, so by the
    // time that it is stopped, the first has waited for longer than its own limit allows.
    sandbox.write("asleep.act", "sleep 600").case("a", "", "");
    sandbox.judge("run p/a --solution asleep.act --time-limit 300ms").exits(1).says(&["blocked"]);
    keyboard.write_all(b"late\n").unwrap();
    assert!(waiting.0.wait().unwrap().success(), "{}", sandbox.read("log"));
    assert_contains(&sandbox.read("log"), &["ready\nlate\n"]);
}

#[test]
fn a_command_wins_over_a_problem_of_its_name() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "2").rename_problem("run");
    for args in ["test run", "-j 1 test run --fail-fast", "run/a"] {
        sandbox.judge(args).exits(1).says(&["failed: 1 WA"]);
    }
    for args in ["run", "-j 1 run", "-dj 1 run", "-dj1 run", "run run"] {
        assert_eq!(sandbox.feed("typed", args).exits(0).stdout, "typed");
    }
    sandbox.copy("problems/run", "problems/verify").copy("testdata/run", "testdata/verify");
    sandbox.judge("verify run").exits(1).says(&["main.act got WA on a"]);
    for name in ["gen", "help", "test"] {
        sandbox.judge(&format!("new {name}")).exits(2).says(&["means something else"]);
    }
}

#[test]
fn output_that_went_to_a_file_is_mentioned() {
    let sandbox = Sandbox::with_solution("main.act", "echo 1 > output.txt");
    sandbox.feed("\n", "run").exits(0).says(&["wrote to the file output.txt"]);
}
