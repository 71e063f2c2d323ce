//! Each built-in language, with its real toolchain.

use crate::sandbox::*;

/// `judge new` gives a solution that builds, runs and bundles at once.
fn template_works(language: &str, file: &str) {
    template_works_in(&Sandbox::empty(), language, file);
}

fn template_works_in(sandbox: &Sandbox, language: &str, file: &str) {
    sandbox
        .judge(&format!("new p --lang {language}"))
        .exits(0)
        .says(&[&format!("problems/p/{file}")]);
    sandbox.case("numbers", "1 2\n-4\n", "").case("empty", "", "");
    // The bundle is judged, and is the same text, so the source needs no build of its own.
    let bundled = sandbox.judge("bundle p").exits(0).says(&["passed 2 cases"]);
    assert_eq!(bundled.stdout, sandbox.read(&format!("problems/p/{file}")));
}

#[test]
fn rust() {
    template_works("rust", "main.rs");
    let main = "#![allow(unexpected_cfgs)]\nfn main() {\n    let big = std::hint::black_box(65535_u16);\n    println!(\"{} {}\", cfg!(ONLINE_JUDGE), big + 1);\n}";
    let sandbox = Sandbox::with_solution("main.rs", main);
    sandbox.case("a", "", "true 65536").judge("").exits(1).says(&["+ true 0", "add --debug"]);
    let debugged = sandbox.judge("--debug").exits(1).says(&[
        "RE",
        "add with overflow",
        "problems/p/main.rs:4",
        "big + 1",
    ]);
    assert!(!debugged.stdout.contains("add --debug"));
}

#[test]
fn c() {
    if !have("gcc") {
        return;
    }
    template_works("c", "main.c");
    // MinGW has no address sanitizer.
    if cfg!(windows) {
        return;
    }
    let main = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) {\n  int *a = calloc(n, 4);\n  printf(\"%g\", cbrt(8.0 * n) * ONLINE_JUDGE + a[n]);\n}";
    let sandbox = Sandbox::with_solution("main.c", main);
    sandbox
        .case("a", "", "2")
        .judge("--debug")
        .exits(1)
        .says(&["heap-buffer-overflow", "source  problems/p/main.c:6"]);
}

#[test]
fn cpp() {
    if !have("g++") {
        return;
    }
    template_works("cpp", "main.cpp");
    let sandbox = Sandbox::with_solution("main.cc", include_str!("fixtures/misbehave.cpp"));
    for name in ["deep", "array", "huge", "null", "index"] {
        sandbox.case(name, name, "ok");
    }
    sandbox
        .report("")
        .has("deep", "AC", &[])
        .has("array", "AC", &[])
        .has("huge", "MLE", &["bad_alloc"])
        .has("null", "RE", &[INVALID_ACCESS]);
    sandbox.judge("p/deep --debug").exits(0);
    let checked = sandbox.judge("p/index --debug").exits(1).says(&["out-of-bounds index 3"]);
    if cfg!(unix) {
        checked.says(&["source  problems/p/main.cc:", "small[small.size()]"]);
    }
}

#[test]
fn python() {
    if !have(PYTHON) {
        return;
    }
    template_works("python", "main.py");
    let sandbox = Sandbox::with_solution(
        "main.py",
        "import os, helper\nprint(os.environ['ONLINE_JUDGE'])\nhelper.run(input())\n",
    );
    sandbox
        .write("problems/p/helper.py", "run = eval")
        .case("ok", "1", "1")
        .case("raise", "1 // 0", "1")
        .case("huge", "[0] * 10**14", "1");
    sandbox.report("").has("ok", "AC", &[]).has("raise", "RE", &["ZeroDivisionError"]).has(
        "huge",
        "MLE",
        &[],
    );
    assert!(!sandbox.has("problems/p/__pycache__"));
    sandbox.judge("bundle p --no-verify").exits(0).says(&["run = eval"]);
    sandbox.write("problems/p/main.py", "print(").judge("").exits(1).says(&["CE", "SyntaxError"]);
}

#[test]
fn java() {
    if !have("javac") {
        return;
    }
    template_works("java", "Main.java");
    // The file is not named after its class, which online judges allow.
    let sandbox = Sandbox::with_solution("main.java", include_str!("fixtures/Misbehave.java"));
    for name in ["deep", "garbage", "hoard", "throw"] {
        sandbox.case(name, name, "ok");
    }
    sandbox
        .report("--time-limit 20s")
        .has("deep", "AC", &[])
        .has("garbage", "AC", &[])
        .has("hoard", "MLE", &[])
        .has("throw", "RE", &["IllegalStateException: lost"]);
}

#[test]
fn javascript() {
    if !have("node") {
        return;
    }
    template_works("javascript", "main.js");
    let main = "const depth = (n) => (n ? depth(n - 1) + 1 : 0);\nconsole.log(eval(require('fs').readFileSync(0, 'utf8')));";
    let sandbox = Sandbox::with_solution("main.js", main);
    // Only on Linux can Node.js be given the whole stack.
    let depth = if cfg!(target_os = "linux") { "1000000" } else { "1000" };
    sandbox.case("deep", format!("depth({depth})"), depth).case("throw", "null.x", "");
    sandbox.report("--time-limit 20").has("deep", "AC", &[]).has("throw", "RE", &["TypeError"]);
    sandbox.write("problems/p/main.js", "let let").judge("").exits(1).says(&["CE"]);
}

#[test]
fn go() {
    if !have("go") {
        return;
    }
    template_works("go", "main.go");
    let main = "package main\nfunc main() {\n\tvar none []int\n\tprintln(none[3])\n}";
    let sandbox = Sandbox::with_solution("main.go", main);
    sandbox.case("a", "", "").judge("").exits(1).says(&["RE", "index out of range", "main.go:4"]);
}

#[test]
fn kotlin() {
    if !have("kotlinc") {
        return;
    }
    let sandbox = Sandbox::empty();
    // These halve the compiler's time and change nothing in what it builds. The batch file that
    // starts it on Windows would split the first at its `=`.
    if cfg!(unix) {
        let flags = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-Xms256m";
        sandbox.write("judge.toml", format!("languages.kotlin.flags = '{flags}'"));
    }
    template_works_in(&sandbox, "kotlin", "main.kt");
}

#[test]
fn two_programs_for_one_role_are_not_judged_whatever_their_languages() {
    for second in ["main.go", "main.js", "main.kt", "main.C", "main.c++", "main.py", "checker.js"] {
        let sandbox = Sandbox::echoing();
        sandbox.case("a", "1", "1").write("problems/p/checker.act", "exit 0");
        let ran = sandbox.write(&format!("problems/p/{second}"), "").judge("");
        ran.exits(2).says(&["both", second, ".act"]);
    }
}

#[test]
fn a_whole_table_replaces_a_built_in_language_and_rare_extensions_are_known() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "1");
    // Built in, Go would have a compile step, and this file would not pass it.
    let own = "[languages.go]\nextensions = ['go']\nrun = 'actor {source}'";
    sandbox
        .write("judge.toml", own)
        .write("problems/p/main.go", "cat")
        .remove("problems/p/main.act")
        .judge("")
        .exits(0);
    if have("g++") {
        // Only a C++ compiler knows `new`, and only its library defines it.
        for file in ["a.c++", "a.C"] {
            sandbox
                .write(file, "#include <cstdio>\nint *one = new int(1);\nint main() { std::printf(\"%d\", *one); }")
                .judge(&format!("p --solution {file}"))
                .exits(0);
        }
    }
}

#[test]
fn the_table_can_be_extended_and_overridden() {
    let sandbox = Sandbox::empty();
    let shout = "lang = \"shout\"\n[languages.shout]\nextensions = [\".up\"]\ntemplate = \"start.up\"\n\
                 compile = ['actor', '-c', 'cat $1 > $3; cat $2/part.up >> $3', '{source}', '{folder}', '{binary}']\n\
                 run = \"actor {binary}\"\n";
    sandbox.write("judge.toml", shout).write("start.up", "echo A ").judge("new p").exits(0);
    sandbox.write("problems/p/part.up", "B").case("a", "", "A B").judge("").exits(0);
    // This compiler lists no dependencies, so the files beside the source count as such.
    sandbox.write("problems/p/part.up", "c").judge("").exits(1);
    sandbox
        .write("problems/p/problem.toml", "languages.shout.run = \"actor -c 'echo A B'\"")
        .judge("")
        .exits(0);
}

#[test]
fn the_exception_that_ended_the_work_decides_on_memory() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::with_solution("main.py", "import sys, threading\nexec(input())");
    sandbox.case("thread", "threading.Thread(target=lambda: [0] * 10**14).start()", "1").case(
        "words",
        "print('MemoryError', file=sys.stderr); 1 // 0",
        "1",
    );
    sandbox.report("").has("thread", "MLE", &["MemoryError"]).has("words", "RE", &[]);
}

#[test]
fn a_checker_that_misses_a_file_or_a_module_is_broken_in_any_language() {
    let java = "class checker { public static void main(String[] a) throws Exception { \
                new java.io.FileReader(\"nope\"); } }";
    for (tool, file, code) in
        [("javac", "checker.java", java), ("node", "checker.js", "require('nope')")]
    {
        if have(tool) {
            let sandbox = Sandbox::echoing();
            sandbox.write(&format!("problems/p/{file}"), code).case("a", "1", "1");
            sandbox.report("").has("a", "JE", &["nope"]);
        }
    }
}
