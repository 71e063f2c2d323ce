//! A verdict depends on neither the source's name nor its neighbours, and real imports still work.

use crate::sandbox::*;

/// A folder whose one case has the answer 6.
fn folder(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    sandbox.write("tests/1.in", "").write("tests/1.out", "6");
    sandbox
}

#[test]
fn in_python_the_standard_library_comes_before_any_neighbour() {
    if !have(PYTHON) {
        return;
    }
    let main = "import heapq, queue, mine\nassert queue.Queue and heapq.heappush\nprint(mine.SIX)";
    let sandbox = folder(&[("queue.py", main), ("heapq.py", "exit(1)"), ("mine.py", "SIX = 6")]);
    sandbox.judge("queue.py").exits(0);
    let bundle = sandbox.judge("bundle queue.py").exits(0).stdout;
    assert!(bundle.contains("SIX = 6") && !bundle.contains("exit(1)"));
    sandbox.write("mine.py", "").judge("queue.py").exits(1).says(&["source  queue.py:3"]);
}

#[test]
fn pythons_own_sitecustomize_still_runs_and_numpy_is_told_to_use_one_thread() {
    if have(PYTHON) {
        let main = "import os, sys\nprint(sys.five + int(os.environ['OMP_NUM_THREADS']))";
        let sandbox =
            folder(&[("A.py", main), ("site/sitecustomize.py", "import sys; sys.five = 5")]);
        Ran::of(sandbox.command("OMP_NUM_THREADS=8 a").env("PYTHONPATH", sandbox.path("site")))
            .exits(0);
    }
}

fn java(class: &str, body: &str) -> String {
    format!(
        "import java.util.*;\npublic class {class} {{ public static void main(String[] a) {{\n{body}\n}} }}"
    )
}

#[test]
fn in_java_a_neighbour_supplies_only_a_class_that_is_otherwise_missing() {
    if !have("javac") {
        return;
    }
    let body = "Stack<Queue<Integer>> s = new Stack<>(); System.out.println(Six.IT + s.size());";
    let sandbox = folder(&[
        ("A.java", &java("Main", body)),
        ("Stack.java", &java("Main", "")),
        ("Queue.java", &java("Queue", "")),
        ("Six.java", "class Six { static int IT = Two.IT * 3; }"),
        ("Two.java", "class Two { static int IT = 2; public static void main(String[] a) {} }"),
    ]);
    sandbox.judge("A.java").exits(0);
    sandbox.write("Six.java", "class Six { static int IT = 5; }").judge("A.java").exits(1);
}

#[test]
fn a_java_crash_in_a_thread_names_its_cause_and_the_users_own_line() {
    if have("javac") {
        let body =
            "new Thread(null, () -> System.out.println(6 / a.length), \"deep\", 1 << 26).start();";
        let sandbox = folder(&[("A.java", &java("Main", body))]);
        let said = ["RE", "crashed in a thread", "ArithmeticException", "source  A.java:3"];
        assert!(!sandbox.judge("a").exits(1).says(&said).stdout.contains("Main.java"));
    }
}

#[test]
fn a_crash_in_a_thread_is_an_re_unless_the_answer_is_right() {
    let rust =
        "fn main() { let _ = std::thread::spawn(|| {\nprint!(\"N\"); panic!(\"lost\") }).join(); }";
    let python = "import threading\ndef f(): print('N'); raise ValueError('lost')\nthreading.Thread(target=f).start()";
    for (file, code) in [("A.rs", rust), ("A.py", python)] {
        if file == "A.rs" || have(PYTHON) {
            let sandbox = folder(&[(file, &code.replace('N', "5"))]).unoptimised();
            sandbox.judge("a").exits(1).says(&[
                "1 RE",
                "in a thread",
                "lost",
                &format!("source  {file}:2"),
            ]);
            sandbox.write(file, code.replace('N', "6")).judge("a").exits(0);
        }
    }
}

#[test]
fn in_go_neither_the_name_nor_a_go_mod_counts_unless_the_module_is_imported() {
    if !have("go") {
        return;
    }
    let main = |import: &str, body: &str| {
        format!("package main\nimport (\"fmt\"; {import})\nfunc main() {{ {body} }}\n")
    };
    let sandbox = folder(&[
        ("go.mod", "module round\ngo 1.12\n"),
        ("lib/lib.go", "package lib\nconst Six = 6\n"),
    ]);
    let judge =
        |import, body| sandbox.write("blood_test.go", main(import, body)).judge("blood_test.go");
    // Binary literals came with Go 1.13.
    judge("", "fmt.Println(0b110)").exits(0);
    judge("\"round/lib\"", "fmt.Println(lib.Six)").exits(0);
    judge("", "fmt.Println(seven)").exits(1).says(&["CE", "\nblood_test.go:3:"]);
    judge("", "panic(fmt.Sprint(1))").exits(1).says(&["RE", "source  blood_test.go:3"]);
}

#[test]
fn in_javascript_no_package_json_counts_and_a_saved_module_is_noticed() {
    if !have("node") {
        return;
    }
    let main = "with (console) if (require.main === module) log(require('./six'))";
    let sandbox = folder(&[
        ("A.js", main),
        ("six.js", "module.exports = 6"),
        ("package.json", "{\"type\": \"module\"}"),
    ]);
    let judge = sandbox.start("A.js --watch");
    sandbox.wait_for("log", "passed: 1 AC", 1);
    sandbox.write("six.js", "module.exports = 5").wait_for("log", "failed: 1 WA", 1);
    drop(judge);
    sandbox.write("A.js", "\nnull.x").judge("A.js").exits(1).says(&["RE", "source  A.js:2"]);
    sandbox.write("A.js", "\n)").judge("A.js").exits(1).says(&["CE", "\nA.js:2"]);
}

#[test]
#[cfg(unix)]
fn a_bundle_is_made_and_checked_by_an_interpreter_at_a_relative_path() {
    if have(PYTHON) {
        let sandbox = folder(&[
            ("A.py", "print(6)"),
            ("judge.toml", "languages.python.run = '.venv/bin/python {source}'"),
        ]);
        sandbox.run("python3 -m venv --without-pip .venv").exits(0);
        sandbox.judge("bundle a").exits(0).says(&["passed 1 case"]);
    }
}
