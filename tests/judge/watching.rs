//! `--watch`.

use crate::sandbox::*;

const WAITING: &str = "watching for changes";

#[test]
fn each_kind_of_save_reruns_once() {
    let main = "#[path = \"../common/answer.rs\"] mod answer;\nfn main() { println!(\"{}\", answer::IT); }";
    let sandbox = Sandbox::with_solution("main.rs", main);
    sandbox.write("problems/common/answer.rs", "pub const IT: &str = \"a\";").case("1", "", "a");
    let _judge = sandbox.start("--watch");
    sandbox.wait_for("log", WAITING, 1);
    let module = "problems/common/answer.rs";
    let saves = [
        (module, "pub const IT: &str = \"b\";", "failed: 1 WA"),
        ("testdata/p/1.out", "B", "failed: 1 WA"),
        ("problems/p/problem.toml", "ignore-case = tru", "not fully judged"),
        ("problems/p/problem.toml", "ignore-case = true", "passed: 1 AC"),
        (module, "{", "failed: 1 CE"),
        (module, "pub const IT: char = 'b';", "passed: 1 AC"),
        (module, "pub const IT: char = 'b'; mod extra;", "failed: 1 CE"),
        ("problems/common/extra.rs", "", "passed: 1 AC"),
        ("testdata/p/2.in", "\n", "1 AC, 1 JE"),
    ];
    for (done, (file, content, result)) in saves.into_iter().enumerate() {
        // Editors save by a rename, or in place and in several steps.
        match done % 2 {
            0 => sandbox.write(".new", content).rename(".new", file),
            _ => sandbox.write(file, "}").write(file, content),
        };
        let log = sandbox.wait_for("log", WAITING, done + 2);
        assert_contains(log.split(WAITING).nth(done + 1).unwrap(), &[result]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_that_does_not_matter_reruns_nothing() {
    let sandbox = Sandbox::with_solution("main.act", "load a; print $a; print $a >> $BOX/runs");
    sandbox.case("1", "a", "a");
    let judge = sandbox.start("--watch");
    sandbox.wait_for("log", WAITING, 1);
    for file in [
        "problems/p/.main.act.swp",
        "problems/p/brute.act",
        "problems/common/other.act",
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
    let edit_once = "load it < problems/p/it.rs; if $it has 1 { echo 'pub const IT: u8 = 2;' > problems/p/it.rs }";
    crate::building::wrap_rustc(&sandbox, edit_once);
    let _judge = sandbox.start("--watch");
    sandbox.wait_for("log", "passed: 1 AC", 1);
    assert_eq!(sandbox.read("calls"), "call\ncall\n");
}

#[test]
fn last_failures_run_first() {
    let sandbox = Sandbox::with_solution("main.act", "load a; print $a; print $a >> $BOX/order");
    sandbox.case("1", "a", "a").case("2", "b", "b").case("3", "c", "wrong");
    let _judge = sandbox.start("--watch -j 1");
    sandbox.wait_for("log", WAITING, 1);
    sandbox.write("testdata/p/3.out", "c").wait_for("log", WAITING, 2);
    assert_eq!(sandbox.read("order"), "abccab");
}

#[test]
fn a_newer_save_cancels_the_run_in_progress() {
    let sandbox = Sandbox::with_solution("main.act", "echo started > $BOX/state; sleep 600");
    sandbox.case("1", "", "ok");
    let _judge = sandbox.start("--watch --time-limit 600");
    sandbox.wait_for("state", "started", 1);
    let log = sandbox.write("problems/p/main.act", "echo ok").wait_for("log", WAITING, 1);
    assert_contains(&log, &["cancelled by a newer save", "passed: 1 AC"]);
}

#[test]
fn a_python_module_and_a_header_that_was_missing_are_watched() {
    let c = "#include \"../../lib/v.h\"\nint main() { return V; }";
    for (tool, file, main, saved, text) in [
        (PYTHON, "main.py", "import lib", "problems/p/lib.py", ""),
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

#[test]
fn only_the_problem_that_changed_is_judged_again() {
    let sandbox = Sandbox::empty();
    sandbox.write("judge.toml", ACTOR_LANGUAGE);
    let solution = |name: &str| format!("cat; print {name} >> $BOX/../runs");
    for name in ["A", "B", "C"] {
        sandbox.write(&format!("{name}.act"), solution(name));
        sandbox.write(&format!("{name}1.in"), name).write(&format!("{name}1.out"), "A");
    }
    let _judge = sandbox.start("-w -j 1");
    sandbox.wait_for("log", WAITING, 1);
    let log = sandbox.write("B1.out", "B").wait_for("log", WAITING, 2);
    assert_contains(&log, &["A  AC", "C  WA", "unchanged: 1 WA", "failed: 2 AC, 1 WA"]);
    sandbox.write("judge.toml", format!("{ACTOR_LANGUAGE}# saved")).wait_for("log", WAITING, 3);
    assert_eq!(sandbox.read("../runs"), "ABCBCAB");
}

#[test]
fn a_python_solution_is_no_module_of_its_neighbour() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::empty();
    for file in ["A.py", "A1.in", "A1.out", "B.py", "B1.in", "B1.out"] {
        sandbox.write(file, "");
    }
    let _judge = sandbox.start("-w");
    sandbox.wait_for("log", WAITING, 1);
    let log = sandbox.write("B.py", "print(1)").wait_for("log", WAITING, 2);
    assert_contains(&log, &["unchanged: 1 AC", "failed: 1 AC, 1 WA"]);
}
