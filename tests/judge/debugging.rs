//! Print debugging: `--local`, `--show`, stderr and the compiler's warnings.

use crate::sandbox::*;

#[test]
fn local_swaps_the_two_names_for_the_solution_but_not_for_a_bundle() {
    let rust = "fn main() { print!(\"{} {}\", cfg!(LOCAL) as u8, cfg!(ONLINE_JUDGE) as u8); }";
    let c = "#include <stdio.h>\nint main() {\n#ifdef LOCAL\nputs(\"1\");\n#else\nputs(\"0\");\n#endif\n\
             #ifdef ONLINE_JUDGE\nputs(\"1\");\n#else\nputs(\"0\");\n#endif\n}";
    let script =
        "if $LOCAL/$ONLINE_JUDGE = 1/ { echo 1 0 }; if $LOCAL/$ONLINE_JUDGE = /1 { echo 0 1 }";
    for (file, code) in [("main.rs", rust), ("main.act", script), ("main.c", c)] {
        if file == "main.c" && !have("gcc") {
            continue;
        }
        let sandbox = Sandbox::with_solution(file, code);
        sandbox.case("local", "", "1 0").case("online", "", "0 1");
        sandbox.report("--compare tokens --local").has("local", "AC", &[]).has("online", "WA", &[]);
        sandbox.write("problems/p/problem.toml", "local = true\ncompare = 'tokens'");
        sandbox.judge("p/local").exits(0);
        sandbox.judge("p/online --local=false").exits(0);
        sandbox
            .remove("testdata/p/local.in")
            .remove("testdata/p/local.out")
            .judge("bundle p")
            .exits(0);
    }
}

#[test]
fn show_gives_every_case_a_screen() {
    let sandbox =
        Sandbox::with_solution("main.act", "read a; echo thinking of $a >&2; echo answer $a");
    (1..=4).for_each(|n| {
        _ = sandbox.case(&n.to_string(), format!("in{n}\n"), format!("answer in{n}"))
    });
    assert!(!sandbox.judge("").exits(0).stdout.contains("thinking"));
    sandbox.judge("--show").exits(0).says(&[
        "── AC p/4",
        "│ in4\n",
        "│ thinking of in4",
        "│ answer in4",
    ]);
    assert!(sandbox.report("--show").case("1")["message"].is_null());
    sandbox
        .write("problems/p/checker.act", "echo well done >&2")
        .judge("p/1 --show")
        .exits(0)
        .says(&["the checker says: well done"]);
    sandbox.write("problems/p/interactor.act", "echo hello; read reply");
    sandbox.judge("p/1 --show").exits(0).says(&["interactor  hello", "solution    answer hello"]);
}

#[test]
fn small_things_are_shown_whole_and_every_cut_is_marked() {
    let lines = |count: u32| (1..=count).map(|n| format!("{n}\n")).collect::<String>();
    let sandbox = Sandbox::with_solution("main.act", "cat >&2");
    sandbox
        .case("small", lines(15) + &"x".repeat(120) + "end", "x")
        .case("long", lines(100), lines(100))
        .case("huge", lines(200_000), "x");
    let small = sandbox.judge("p/small").exits(1).says(&["│ 8\n", "xend\n"]).stdout;
    assert!(!small.contains('…'), "{small}");
    assert_eq!(small.matches("│ 8\n").count(), 2, "in the input and on stderr: {small}");
    sandbox.judge("p/long").says(&[
        "│ 3\n        … 97 more lines",
        "│ 5\n        … 90 more lines\n        │ 96",
        "- 6\n          …\n",
    ]);
    sandbox.judge("p/huge").says(&[
        "… and more",
        "… 199990 more lines",
        "saved in target/judge/failed/p/huge.err",
    ]);
    for (name, count) in [("long", 100), ("huge", 200_000)] {
        assert!(sandbox.read(&format!("target/judge/failed/p/{name}.err")) == lines(count));
    }
}

#[test]
fn warnings_show_when_a_build_is_made_and_with_a_failure() {
    let rust = ("main.rs", "fn main() {\n    let forgotten = 1;\n}");
    let cpp = ("main.cpp", "int main() {\n    int forgotten;\n}");
    for (file, code) in [rust, cpp].into_iter().take(1 + usize::from(have("g++"))) {
        let sandbox = Sandbox::with_solution(file, code);
        let warning = format!("problems/p/{file}:2:9: unused variable");
        let first = sandbox.case("a", "", "").judge("").exits(0).says(&[&warning]);
        assert_eq!(
            (first.stderr.lines().count(), sandbox.judge("").exits(0).stderr.as_str()),
            (1, "")
        );
        sandbox.case("a", "", "x").judge("").exits(1).says(&[&format!("warning {warning}")]);
    }
}

#[test]
fn the_judges_warnings_never_become_a_users_errors() {
    if have("gcc") {
        let sandbox = Sandbox::with_solution("main.c", "int main() { int forgotten; }");
        sandbox.write("problems/p/problem.toml", "languages.c.flags = '-Werror'");
        sandbox.case("a", "", "").judge("").exits(0);
    }
}

#[test]
fn the_hint_appears_only_where_checks_could_help_and_a_debugger_opens_the_case() {
    if !have("gcc") {
        return;
    }
    let code = "#include <stdio.h>\nint main() {\n  int n;\n  if (scanf(\"%d\", &n) < 1) return 3;\n  printf(\"%d\", n * n);\n}";
    let sandbox = Sandbox::with_solution("main.c", code);
    sandbox.case("small", "3", "8").case("exit", "", "0").case("large", "100000", "10000000000");
    for (case, is_hinted) in [("small", false), ("exit", false), ("large", true)] {
        let screen = sandbox.judge(&format!("p/{case}")).exits(1).stdout;
        assert_eq!(screen.contains("add --debug"), is_hinted, "{screen}");
    }
    let screen = sandbox.judge("p/large -d").exits(1).stdout;
    let command = screen.lines().find_map(|line| line.strip_prefix("debug ")).unwrap();
    if cfg!(target_os = "linux") && have("gdb") {
        sandbox.shell(&format!("{command} -batch -ex continue -ex backtrace")).says(&["main.c:5"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_busy_solution_is_stopped_at_a_line_with_its_callers() {
    let c =
        "void spin(void) {\n  for (volatile int x = 0;; x ^= 1);\n}\nint main() {\n  spin();\n}";
    let rust = "fn spin() {\n  loop { std::hint::black_box(vec![0; 9]); }\n}\n\
                fn main() { std::thread::spawn(|| {\n  spin();\n}).join().unwrap() }";
    let python = "def spin():\n  sum(iter(int, 1))\n\n\nspin()";
    for (tool, file, code) in
        [("gcc", "main.c", c), ("rustc", "main.rs", rust), ("python3", "main.py", python)]
    {
        if !have(tool) {
            continue;
        }
        let sandbox = Sandbox::with_solution(file, code);
        sandbox.case("a", "", "").judge("--debug --time-limit 30ms").exits(1).says(&[
            "TLE",
            "was stopped at line 2",
            &format!("source  problems/p/{file}:2"),
            "callers │ line 5: spin()",
        ]);
        if tool == "python3" {
            sandbox.judge("--time-limit 30ms").exits(1).says(&["add --debug to see the line"]);
        }
    }
}
