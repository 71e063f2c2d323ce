//! Tasks in the style of the IOI, whose grader has `main`.

use crate::sandbox::*;

const GRADER: &str = "#include <cstdio>\n#include \"task.h\"\n\
                      int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";

fn twice(value: &str) -> String {
    format!("#include \"task.h\"\nint twice(int n) {{ return {value}; }}\n")
}

fn with_case() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("1.in", "5").write("1.out", "10");
    sandbox
}

#[test]
fn a_grader_serves_every_command_and_is_in_no_bundle() {
    if !have("g++") {
        return;
    }
    let sandbox = with_case();
    sandbox.write("given/grader.cpp", GRADER).write("given/task.h", "int twice(int);\n");
    sandbox
        .write("task.cpp", twice("n + n"))
        .judge("task --grader given/grader.cpp --save")
        .exits(0);
    assert_eq!(sandbox.read("task.problem.toml").trim(), "grader = \"given/grader.cpp\"");
    let code = sandbox.judge("bundle task").exits(0).says(&["passed 1 case"]).stdout;
    assert!(!code.contains("main"), "{code}");
    sandbox.judge("bundle task -o given/grader.cpp").exits(2);

    let whole =
        "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n * 2); }";
    sandbox.write("task.cpp", twice("n < 9 ? n + n : 0"));
    for brute in [twice("2 * n"), whole.to_owned()] {
        sandbox
            .write("task_brute.cpp", brute)
            .judge("stress task --shape n:1..20")
            .exits(1)
            .says(&["│ 9"]);
    }
    sandbox.write("given/grader.cpp", GRADER.replace("twice(n)", "0")).judge("task/1").exits(1);
}

#[test]
fn a_grader_is_no_source_of_its_folder() {
    for (tool, extension, grader, solution) in [
        ("g++", "cpp", GRADER, twice("n + n")),
        (
            "javac",
            "java",
            "public class grader { public static void main(String[] a) { \
             System.out.println(new task().twice(new java.util.Scanner(System.in).nextInt())); } }",
            "public class task { int twice(int n) { return n + n; } }".to_owned(),
        ),
    ] {
        for settings in ["judge.toml", "problem.toml"].iter().filter(|_| have(tool)) {
            let sandbox = with_case();
            sandbox
                .write(&format!("grader.{extension}"), grader)
                .write(&format!("task.{extension}"), &solution)
                .write("task.h", "int twice(int);\n")
                .write(settings, format!("grader = 'grader.{extension}'"));
            sandbox.judge("").exits(0).says(&["passed: 1 AC"]);
            sandbox.judge("bundle task").exits(0);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_grader_that_is_missing_or_not_wanted_gets_advice_that_works() {
    if have("g++") {
        let sandbox = with_case();
        sandbox
            .write("grader.cpp", GRADER)
            .write("task.h", "int twice(int);\n")
            .write("task.cpp", twice("n + n"));
        sandbox.judge("task").exits(1).says(&["--grader FILE"]);
        sandbox
            .write("judge.toml", "grader = 'grader.cpp'")
            .write("B.cpp", GRADER.replace("twice(n)", "2 * n"));
        sandbox.judge("b").exits(1).says(&["--grader '' --save"]);
        sandbox.judge("b --grader '' --save").exits(0);
        sandbox.judge("b").exits(0);
    }
}

#[test]
fn a_grader_that_cannot_be_used_is_a_je() {
    let sandbox = with_case();
    sandbox.write("task.rs", "").write("grader.cpp", GRADER).write("other.cpp", "");
    sandbox.judge("task.rs --grader grader.cpp").exits(2).says(&["cannot be built with task.rs"]);
    sandbox.judge("other.cpp --grader lost.cpp").exits(2).says(&["the grader", "lost.cpp"]);
}
