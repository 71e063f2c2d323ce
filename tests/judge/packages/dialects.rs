//! The standard and the runtime options that each source of a package gets.

use super::*;

const ONE: [(&str, &str, &str); 1] = [("secret/1", "1", "1")];
const RECORDING: &str = "echo $* >> $BOX/commands; exit 1";

#[test]
fn kattis_chooses_the_standard_unless_the_user_does_for_their_own_solution() {
    let sandbox = kattis("", &ONE);
    sandbox
        .tool("g++", RECORDING)
        .tool("rustc", RECORDING)
        .write("mine.cpp", "")
        .write("mine.rs", "");
    sandbox.write("k/submissions/accepted/a.cpp", "");
    sandbox.write("../config/knight-judge/judge.toml", "languages.cpp.standard = 'c++17'");
    for (solution, words) in [
        ("", "-std=gnu++2b"),
        (" --solution mine.cpp", "-std=c++17"),
        (" --solution mine.rs", "--edition 2021"),
    ] {
        sandbox.write("commands", "").judge(&format!("--package k{solution}"));
        assert_contains(&sandbox.read("commands"), &[words]);
    }
}

#[test]
fn polygon_names_the_standard_in_each_sources_type() {
    for (file, source_type, words) in [
        ("a.cpp", "cpp.gcc14-64-msys2-g++23", "-std=gnu++2b"),
        ("a.cpp", "cpp.msys2-mingw64-9-g++17", "-std=gnu++17"),
        ("a.rs", "rust.2021", "--edition 2021"),
    ] {
        let xml = format!(
            "<problem><judging><testset name='tests'><time-limit>200</time-limit><memory-limit>268435456</memory-limit>
            <test-count>1</test-count><input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d</answer-path-pattern>
            </testset></judging><assets><solutions><solution tag='main'><source path='{file}' type='{source_type}'/>
            </solution></solutions></assets></problem>"
        );
        let sandbox = Sandbox::empty();
        sandbox.tool("g++", RECORDING).tool("rustc", RECORDING);
        sandbox
            .write("k/problem.xml", xml)
            .write("k/1", "")
            .write(&format!("k/{file}"), "")
            .judge("verify k");
        assert_contains(&sandbox.read("commands"), &[words]);
    }
}

#[test]
fn the_jvm_gets_the_contests_stack_and_the_declared_class() {
    let sandbox = kattis(CURRENT, &ONE);
    sandbox.tool("kotlinc", "exit 0").tool("java", "echo $* >> $BOX/commands; cat");
    sandbox
        .write("k/submissions/accepted/k/main.kt", "")
        .write("k/submissions/submissions.yaml", "accepted/k: {entrypoint: MainKt}");
    sandbox.judge("verify k").exits(0);
    assert_contains(&sandbox.read("commands"), &["-Xss64m", ".jar MainKt"]);
    sandbox.write("k/submissions/submissions.yaml", "accepted/k: {entrypoint: OtherKt}");
    sandbox.judge("verify k").exits(2).says(&["has no OtherKt", "1 not judged"]);
}

#[test]
fn a_variant_of_a_language_gets_its_own_included_files() {
    if have(PYTHON) {
        let sandbox = kattis(CURRENT, &ONE);
        sandbox
            .write("k/.timelimit", "5")
            .write("k/include/python3numpy/given.py", "print(1)")
            .write("k/submissions/accepted/a.py", "import given")
            .write("k/submissions/submissions.yaml", "accepted: {language: python3numpy}");
        sandbox.judge("verify k").exits(0).says(&["1 submission as expected"]);
    }
}

#[test]
fn node_keeps_its_default_stack_as_on_kattis() {
    let sandbox = kattis(CURRENT, &ONE);
    sandbox.tool("node", "echo $* >> $BOX/commands; cat");
    sandbox.write("k/submissions/accepted/a.js", "").judge("verify k").exits(0);
    let commands = sandbox.read("commands");
    assert_contains(&commands, &["--max-old-space-size"]);
    assert!(!commands.contains("--stack-size"), "{commands}");
}
