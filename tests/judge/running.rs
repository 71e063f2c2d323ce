//! `judge run`.

use crate::pty::Terminal;
use crate::sandbox::{Sandbox, assert_contains, have};

#[test]
fn it_runs_on_stdin_or_a_case_and_compares_nothing() {
    let sandbox =
        Sandbox::with_solution("main.sh", "read a; echo note >&2; echo got $a; [ $a != bad ]");
    sandbox.case("a", "\u{feff}case\r\n", "other").case("b", "", "");
    let ran = sandbox.shell("echo piped | judge run").exits(0);
    assert_eq!(ran.stdout, "got piped\n");
    assert_contains(&ran.stderr, &["note\n", "of CPU time", "of memory"]);
    assert_eq!(sandbox.judge("run p/a").exits(0).stdout, "got case\n");
    sandbox.shell("echo bad | judge run p").exits(1).says(&["got bad", "RE", "status 1"]);
    sandbox.judge("run 'p/*'").exits(2).says(&["names 2 cases"]);
    sandbox.judge("run --command 'while :; do :; done' --time-limit 100ms").exits(1).says(&["TLE"]);
    sandbox.write("bad.rs", "fn main(").judge("run bad.rs").exits(1).says(&["CE"]);
}

#[test]
fn an_output_file_is_written_only_by_a_run_that_succeeds() {
    let sandbox = Sandbox::with_solution("main.sh", "read a; echo got $a; [ $a != bad ]");
    sandbox.case("a", "1\n", "2");
    assert_eq!(sandbox.judge("run p/a -o up/load.txt").exits(0).stdout, "");
    sandbox.shell("echo bad | judge run -o up/load.txt").exits(1).says(&["was not written"]);
    assert_eq!(sandbox.read("up/load.txt"), "got 1\n");
    sandbox.judge("run p/a -o testdata/p/a.in").exits(2);
}

#[test]
fn waiting_for_the_input_is_no_time_limit() {
    let sandbox = Sandbox::echoing();
    let ran = sandbox.shell("(echo early; sleep 1.6; echo late) | judge run --time-limit 50ms");
    assert_eq!(ran.exits(0).stdout, "early\nlate\n");
}

#[test]
fn at_a_terminal_the_output_is_live_but_an_interactive_solution_must_flush() {
    if !have("gcc") {
        return;
    }
    let main = "#include <stdio.h>\nint main() { int n; puts(\"first?\"); fputs(\"waiting\\n\", stderr);\n\
                if (scanf(\"%d\", &n) == 1) printf(\"twice %d\\n\", 2 * n); }";
    let sandbox = Sandbox::with_solution("main.c", main);
    let play = || {
        let mut terminal = Terminal::start(sandbox.command("run --color never"));
        terminal.reply("waiting\n", "21\n");
        let (screen, status) = terminal.finish();
        assert_eq!(status, Some(0), "{screen}");
        screen
    };
    assert_contains(&play(), &["Ctrl-D", "first?\nwaiting\n21\ntwice 42\n"]);
    sandbox.write("problems/p/problem.toml", "interactive = true");
    assert_contains(&play(), &["you are the interactor", "waiting\n21\nfirst?\ntwice 42\n"]);
}

#[test]
fn a_problem_called_run_is_still_judged() {
    let sandbox = Sandbox::echoing();
    sandbox
        .case("a", "1", "2")
        .shell("for in in problems testdata; do mv $in/p $in/run; done")
        .exits(0);
    for args in ["run", "-j 1 run --fail-fast", "run --root ."] {
        sandbox.judge(args).exits(1).says(&["failed: 1 WA"]);
    }
}

#[test]
fn a_solution_that_reads_the_terminal_is_never_left_behind_by_a_stopped_judge() {
    let sandbox = Sandbox::with_solution("main.sh", "echo ready; read a; kill -TSTP $a; echo on");
    let mut shell = sandbox.program("sh");
    shell.args(["-c", "echo $$ > pid; exec judge run"]);
    // A group of its own, since a signal cannot stop one that has no parent to resume it.
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    let mut terminal = Terminal::start(shell);
    terminal.reply("ready\n", &sandbox.wait_for("pid", "\n", 1));
    assert_eq!(terminal.finish().1, Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_line_that_the_terminal_cut_is_not_saved() {
    let sandbox = Sandbox::echoing();
    let mut terminal = Terminal::start(sandbox.command("add p"));
    terminal.reply("empty line\n", &("12345 ".repeat(700) + "\n\x04"));
    let (screen, status) = terminal.finish();
    assert_contains(&screen, &["cut a line off"]);
    assert!(status == Some(2) && !sandbox.has("testdata/p/case-1.in"));
}

#[test]
fn output_that_went_to_a_file_is_mentioned() {
    let sandbox = Sandbox::with_solution("main.sh", "echo 1 > output.txt");
    sandbox.shell("echo | judge run").exits(0).says(&["wrote to the file output.txt"]);
}
