//! The judge under a real pseudo-terminal.

use crate::pty::Terminal;
use crate::sandbox::*;

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1 5", "1 2");
    let screen = |args: &str| Terminal::start(sandbox.command(args)).finish().0;
    // The changed word is bold and inverted.
    assert_contains(&screen("NO_COLOR="), &["\x1b[1m\x1b[7m\x1b[32m5\x1b[0m"]);
    assert!(
        !screen("NO_COLOR=1").contains("\x1b[0m") && !screen("--color never").contains("\x1b[0m")
    );
}

#[test]
fn progress_shows_only_on_a_terminal_and_is_erased() {
    let sandbox = Sandbox::scripted();
    sandbox.case("slow", "echo began > $BOX/state; await $BOX/seen", "");
    // The redirected judge starts first, so its progress is due once the terminal shows any.
    let mut redirected = sandbox.start("--time-limit 60");
    sandbox.wait_for("state", "began", 1);
    let mut terminal = Terminal::start(sandbox.command("--time-limit 60 --color never"));
    terminal.reply("judging: 0 of 1 cases done", "");
    sandbox.write("seen", "");
    let (screen, status) = terminal.finish();
    assert_eq!(status, Some(0));
    assert_contains(&screen, &["\x1b[K\x1b[K  AC  slow"]);

    assert!(redirected.0.wait().unwrap().success());
    let log = sandbox.read("log");
    assert!(!log.contains("judging") && !log.contains(['\r', '\x1b']), "{log:?}");
}

#[test]
fn the_output_is_live_but_an_interactive_solution_must_flush() {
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
fn a_solution_that_reads_the_terminal_is_never_left_behind_by_a_stopped_judge() {
    let sandbox =
        Sandbox::with_solution("main.act", "echo ready; read a; hidden kill -TSTP $a; echo on");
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
fn add_asks_for_the_expected_output_only_after_a_typed_input() {
    let sandbox = Sandbox::echoing();
    let add = |typed: &str, reply: Option<&str>| {
        let mut terminal = Terminal::start(sandbox.command("add p"));
        terminal.reply("empty line\n", "1 2\n\x04");
        terminal.reply("asks the solution\n", typed);
        reply.inspect(|keys| terminal.reply("is it right? [y/N]\n", keys));
        terminal.finish().1
    };
    assert_eq!(
        [add("3\n\x04", None), add("\x04", Some("y\n")), add("\x04", Some("\n"))],
        [Some(0); 3]
    );
    let expected = sandbox.find("testdata", ".out").into_iter().map(|file| sandbox.read(&file));
    assert_eq!(Vec::from_iter(expected), ["3\n", "1 2\n"]);
    assert!(sandbox.has("testdata/p/case-3.in"));
    let given = Terminal::start(sandbox.command("add p --input testdata/p/case-1.in"));
    assert_eq!(given.finish().1, Some(0));
}
