//! problem.toml, judge.toml and the flags that win over them.

use crate::files::as_saved;
use crate::sandbox::*;

#[test]
fn a_flag_wins_over_the_problem_which_wins_over_the_project() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "yes", "YES").judge("").exits(1);
    sandbox
        .write("judge.toml", format!("ignore-case = true\n{}", sandbox.read("judge.toml")))
        .judge("")
        .exits(0);
    sandbox.judge("--ignore-case=false").exits(1);
    sandbox.write("problems/p/problem.toml", "ignore-case = false").judge("").exits(1);
    sandbox.judge("--ignore-case p").exits(0);
}

/// Each key changes the verdict of its own case, or the test would pass with the key ignored.
#[test]
fn every_setting_is_read_in_every_saved_form() {
    let settings = "time-limit = 0.3\nmemory-limit = 32\noutput-limit = \"1KB\"\ncompare = \"tokens\"\n\
                    ignore-case = true\nabs-tolerance = 1e-3\nrel-tolerance = 0.1\n";
    let sandbox = Sandbox::scripted();
    sandbox
        .case("time", "spin", "")
        .case("memory", "hold 64; sleep 0.1", "")
        .case("output", "repeat 2000 ' '; echo x", "x")
        .case("compare", "echo 1; echo 2", "1 2")
        .case("case", "echo x", "X")
        .case("absolute", "echo 0.0001", "0")
        .case("relative", "echo 105", "100");
    let by_default = sandbox.report("p/memory p/output p/compare p/case p/absolute p/relative");
    let verdicts: Vec<_> = by_default.cases().iter().map(|case| &case["verdict"]).collect();
    assert_eq!(verdicts, ["WA", "WA", "WA", "AC", "AC", "WA"]);
    for saved in as_saved(settings) {
        let report = sandbox.write("problems/p/problem.toml", saved).report("");
        report
            .has("time", "TLE", &["limit of 300 ms"])
            .has("memory", "MLE", &["limit of 32 MiB"])
            .has("output", "OLE", &["limit of 1 KiB"]);
        for case in ["compare", "case", "absolute", "relative"] {
            report.has(case, "AC", &[]);
        }
    }
    sandbox.write("problems/p/checker.act", "exit 42").judge("p/case").exits(2);
    for saved in as_saved("protocol = \"kattis\"\n") {
        sandbox.write("problems/p/problem.toml", saved).judge("p/case").exits(0);
    }
}

#[test]
fn a_setting_may_be_typed_as_a_statement_has_it() {
    let sandbox = Sandbox::scripted();
    sandbox
        .case("time", "spin", "")
        .case("memory", "hold 64; sleep 0.1", "")
        .case("compare", "echo 1; echo 2", "1 2")
        .case("near", "echo 0.0009", "0")
        .case("far", "echo 0.0011", "0");
    let typed = [
        ("time-limit", "0,3 Seconds"),
        ("memory-limit", "32 megabytes"),
        ("compare", "Tokens"),
        ("abs-tolerance", "10^-3"),
    ];
    let flags = typed.map(|(key, value)| format!("--{key} '{value}' ")).concat();
    let lines = typed.map(|(key, value)| format!("{key} = '{value}'\n")).concat();
    for report in
        [sandbox.report(&flags), sandbox.write("problems/p/problem.toml", lines).report("")]
    {
        report.has("time", "TLE", &["limit of 300 ms"]).has("memory", "MLE", &["limit of 32 MiB"]);
        report.has("compare", "AC", &[]).has("near", "AC", &[]).has("far", "WA", &[]);
    }
}

#[test]
fn a_power_of_ten_may_be_pasted_from_a_page() {
    let sandbox = Sandbox::echoing();
    sandbox.case("near", "0.0009", "0").case("far", "0.0011", "0");
    for power in ["10⁻³", "10 − 3", "10–3", "$10^{-3}$", "1E-3"] {
        sandbox.report(&format!("-e '{power}'")).has("near", "AC", &[]).has("far", "WA", &[]);
    }
    for without_minus in ["10 3", "10³", "10{3}"] {
        sandbox.judge(&format!("--abs-tolerance '{without_minus}'")).exits(2);
    }
}

#[test]
fn a_language_may_be_named_as_people_write_it() {
    for (language, source) in [("C++", "A.cpp"), ("C", "A.c"), ("Python", "A.py"), ("RS", "A.rs")] {
        let sandbox = Sandbox::empty();
        sandbox.judge(&format!("new A --flat --lang {language}")).exits(0);
        assert!(sandbox.has(source), "{language} gave {:?}", sandbox.names("."));
    }
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_remedy() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "1");
    for (mistake, remedy) in [
        ("time_limit = 1", "did you mean `time-limit`?"),
        ("time-limit = \"fast\"", "\"500ms\""),
        ("time-limit = 2s", "in quotes"),
        ("memory-limit = \"65,536 KB\"", "no thousands separator"),
        ("time-limit =\u{a0}2", "U+00A0"),
        ("compare = “exact”", "U+201C"),
        ("memory-limit = -1", "\"256MiB\""),
        ("compare = \"fuzzy\"", "\"tokens\", \"exact\" or \"none\""),
        ("ignore-case = [1]", "true or false"),
        ("abs-tolerance = nan", "such as 1e-6"),
        ("languages.zig.run = \"{binary}\"", "`extensions`"),
        ("languages.cpp.compile = \"g++ {sorce}\"", "did you mean `source`?"),
        ("dependencies.time-limit = \"1s\"", "move it above"),
    ] {
        sandbox.write("problems/p/problem.toml", format!("# a comment\r\n{mistake}\r\n"));
        sandbox.judge("").exits(2).says(&["problems/p/problem.toml, line 2", remedy]);
    }
    sandbox
        .rename("problems/p/problem.toml", "problems/p/problem.toml.txt")
        .judge("")
        .exits(2)
        .says(&["rename it"]);
    sandbox
        .write("judge.toml", "colour = 1")
        .judge("")
        .exits(2)
        .says(&["judge.toml, line 1", "time-limit"]);
    sandbox.judge("--time-limit soon").exits(2).says(&["--time-limit", "\"500ms\""]);
    sandbox.judge("-j 0").exits(2).says(&["--jobs"]);
}
