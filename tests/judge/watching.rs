//! `--watch`.

use crate::sandbox::{Sandbox, assert_contains, eventually, have};

const WAITING: &str = "watching for changes";

#[test]
fn each_kind_of_save_reruns_once() {
    let main = "#[path = \"../common/answer.rs\"] mod answer;\nfn main() { println!(\"{}\", answer::IT); }";
    let sandbox = Sandbox::with_solution("main.rs", main);
    sandbox.write("problems/common/answer.rs", "pub const IT: &str = \"a\";").case("1", "", "a");
    let _judge = sandbox.start("--watch");
    sandbox.wait_for("log", WAITING, 1);
    let saves = [
        // By rename, as many editors do.
        ("cd problems/common; sed s/a/b/ answer.rs > .new; mv .new answer.rs", "failed: 1 WA"),
        ("echo B > testdata/p/1.out", "failed: 1 WA"),
        ("echo 'ignore-case = tru' > problems/p/problem.toml", "not fully judged"),
        ("echo 'ignore-case = true' > problems/p/problem.toml", "passed: 1 AC"),
        ("echo '{' >> problems/common/answer.rs", "failed: 1 CE"),
        (
            "echo '}' > problems/common/answer.rs; echo 'pub const IT: char = 0x62 as char;' > problems/common/answer.rs",
            "passed: 1 AC",
        ),
        ("echo 'mod extra;' >> problems/common/answer.rs", "failed: 1 CE"),
        ("touch problems/common/extra.rs", "passed: 1 AC"),
        ("echo > testdata/p/2.in", "1 AC, 1 JE"),
    ];
    for (done, (save, result)) in saves.iter().enumerate() {
        sandbox.shell(save).exits(0);
        let log = sandbox.wait_for("log", WAITING, done + 2);
        assert_contains(log.split(WAITING).nth(done + 1).unwrap(), &[result]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_that_does_not_matter_reruns_nothing() {
    let sandbox = Sandbox::with_solution("main.sh", "tee -a \"$BOX/runs\"");
    sandbox.case("1", "a", "a");
    let judge = sandbox.start("--watch");
    sandbox.wait_for("log", WAITING, 1);
    for file in [
        "problems/p/.main.sh.swp",
        "problems/p/brute.sh",
        "problems/common/other.sh",
        "testdata/p/1.in~",
    ] {
        sandbox.write(file, "");
    }
    // Between runs the judge reads nothing but its settings, once for each look at the files.
    let reads = || judge.figure("io", "syscr:");
    let before = reads();
    eventually(|| reads() > before + 20, || "several looks at the files".to_owned());
    sandbox.write("testdata/p/1.out", "b").wait_for("log", "failed: 1 WA", 1);
    assert_eq!(sandbox.read("runs"), "aa");
}

#[test]
fn a_module_saved_during_its_first_build_is_noticed() {
    let sandbox =
        Sandbox::with_solution("main.rs", "mod it; fn main() { print!(\"{}\", it::IT); }");
    sandbox.write("problems/p/it.rs", "pub const IT: u8 = 1;").case("1", "", "2");
    let edit_once = "grep -q 2 problems/p/it.rs || sed -i.old s/1/2/ problems/p/it.rs";
    crate::building::wrap_rustc(&sandbox, edit_once);
    let _judge = sandbox.start("--watch");
    sandbox.wait_for("log", "passed: 1 AC", 1);
    assert_eq!(sandbox.read("calls"), "call\ncall\n");
}

#[test]
fn last_failures_run_first() {
    let sandbox = Sandbox::with_solution("main.sh", "tee -a \"$BOX/order\"");
    sandbox.case("1", "a", "a").case("2", "b", "b").case("3", "c", "wrong");
    let _judge = sandbox.start("--watch -j 1");
    sandbox.wait_for("log", WAITING, 1);
    sandbox.write("testdata/p/3.out", "c").wait_for("log", WAITING, 2);
    assert_eq!(sandbox.read("order"), "abccab");
}

#[test]
fn a_newer_save_cancels_the_run_in_progress() {
    let sandbox = Sandbox::with_solution("main.sh", "echo started > \"$BOX/state\"; sleep 600");
    sandbox.case("1", "", "ok");
    let _judge = sandbox.start("--watch --time-limit 600");
    sandbox.wait_for("state", "started", 1);
    let log = sandbox.write("problems/p/main.sh", "echo ok").wait_for("log", WAITING, 1);
    assert_contains(&log, &["cancelled by a newer save", "passed: 1 AC"]);
}

#[test]
fn a_python_module_and_a_header_that_was_missing_are_watched() {
    let c = "#include \"../../lib/v.h\"\nint main() { return V; }";
    for (tool, file, main, saved, text) in [
        ("python3", "main.py", "import lib", "problems/p/lib.py", ""),
        ("gcc", "main.c", c, "lib/v.h", "#define V 0"),
    ] {
        if have(tool) {
            let sandbox = Sandbox::with_solution(file, main);
            let _judge = sandbox.case("1", "", "").start("--watch");
            sandbox.wait_for("log", WAITING, 1);
            sandbox.write(saved, text).wait_for("log", "passed: 1 AC", 1);
        }
    }
}
