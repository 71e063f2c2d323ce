//! What happens to the machine or to the files during a run is never the solution's verdict.

use crate::sandbox::*;

const ONE_IN_C: &str = "#include <stdio.h>\nint main() { puts(\"1\"); }";

#[test]
fn a_damaged_or_missing_build_is_made_again() {
    if !have("gcc") {
        return;
    }
    let sandbox = Sandbox::with_solution("main.c", ONE_IN_C);
    sandbox.case("1", "", "1").judge("").exits(0);
    let binary =
        || sandbox.find("target", &format!("/main{}", std::env::consts::EXE_SUFFIX)).remove(0);
    sandbox.write(&binary(), "damaged").judge("").exits(0);
    sandbox.remove(&binary()).judge("").exits(0);
}

#[test]
fn a_compiler_that_fails_for_the_machines_sake_gives_no_compile_error() {
    let sandbox = Sandbox::with_solution("main.rs", "fn main() {}");
    sandbox.case("1", "", "");
    for message in [
        "error: could not write output: No space left on device (os error 28)",
        "error: toolchain '1.61.0-x86_64-unknown-linux-gnu' is not installed",
    ] {
        sandbox.write("message", message).tool("rustc", "cat $BOX/message >&2; exit 1");
        sandbox.judge("").exits(2).says(&["JE"]);
    }
}

#[test]
fn every_case_is_judged_on_the_script_as_it_was_at_the_start() {
    let sandbox =
        Sandbox::with_solution("main.act", "cat; echo 'echo saved' > $BOX/problems/p/main.act");
    sandbox.case("1", "1", "1").case("2", "2", "2").case("3", "3", "3");
    sandbox.judge("-j 1").exits(0).says(&["3 AC"]);
}

/// Through `/proc`, a program could open the file behind its stdin anew, for writing.
#[test]
#[cfg(target_os = "linux")]
fn stdin_is_not_the_cases_own_file() {
    let sandbox = Sandbox::echoing();
    sandbox.case("1", "1", "1").write("same.sh", "[ /proc/self/fd/0 -ef testdata/p/1.in ] || cat");
    sandbox.judge("--command 'sh same.sh'").exits(0);
    assert_eq!(sandbox.judge("run p/1 --command 'sh same.sh'").stdout, "1");
    assert_eq!(sandbox.shell("judge run --command 'sh same.sh' < testdata/p/1.in").stdout, "1");
}

#[test]
fn a_python_module_that_is_saved_during_a_run_gives_no_verdict() {
    if !have(PYTHON) {
        return;
    }
    let main = "import answer\nprint(answer.it)\nopen(answer.__file__, 'w').write('it = 22')";
    let sandbox = Sandbox::with_solution("main.py", main);
    sandbox.write("problems/p/answer.py", "it = 1").case("1", "", "1").case("2", "", "22");
    sandbox.judge("-j 1").exits(2).says(&["answer.py was saved during the run"]);
}

#[test]
#[cfg(unix)]
fn a_case_with_a_control_character_in_its_name_can_be_rerun() {
    let sandbox = Sandbox::echoing();
    let failed = sandbox.case("c\x01", "1", "2").judge("").exits(1);
    Ran::of(sandbox.program("bash").args(["-c", failed.rerun()])).exits(1).says(&["1 WA"]);
}

#[test]
fn a_run_of_an_interactive_case_never_reads_the_secret() {
    let sandbox = Sandbox::with_solution("main.act", "read word; echo heard $word");
    sandbox.write("problems/p/interactor.act", "echo hello; read reply").case("1", "secret", "");
    sandbox.judge("run p/1").exits(0).says(&["heard hello"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_input_cannot_be_written_while_it_is_stdin() {
    let sandbox = Sandbox::with_solution("main.act", "echo changed > $BOX/testdata/p/1.in");
    let input = "1\n".repeat(1 << 20);
    sandbox.case("1", &input, "").judge("--time-limit 100ms").exits(1).says(&["was blocked"]);
    assert!(sandbox.read("testdata/p/1.in") == input);
}

/// The disk is a small tmpfs in a namespace of its own, which not every system allows.
#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_gives_no_verdict_on_a_solution_that_writes_a_file() {
    let sandbox = Sandbox::with_solution("main.act", "repeat 400000 x > answer");
    sandbox.case("1", "", "x".repeat(400_000)).write("target/.keep", "");
    let on_small_disk = |line: &str| {
        sandbox
            .shell(&format!("unshare -rm sh -c 'mount -t tmpfs -o size=200k t target && {line}'"))
    };
    if on_small_disk("true").code != Some(0) {
        return skip("a tmpfs cannot be mounted");
    }
    on_small_disk("judge --output-file answer").exits(2).says(&["free some disk space"]);
}
