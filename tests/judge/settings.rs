//! problem.toml, judge.toml and the flags that win over them.

use crate::files::as_saved;
use crate::sandbox::Sandbox;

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

#[test]
fn every_setting_is_read_in_every_saved_form() {
    let settings = "time-limit = 1.5\nmemory-limit = 512\noutput-limit = \"1MB\"\ncompare = \"tokens\"\n\
                    ignore-case = true\nabs-tolerance = 1e-3\nrel-tolerance = 0\nprotocol = \"kattis\"\n";
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "x\n0.5001", "X 0.5");
    for saved in as_saved(settings) {
        sandbox.write("problems/p/problem.toml", saved).judge("").exits(0);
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
        ("time-limit =\u{a0}2", "U+00A0"),
        ("compare = “exact”", "U+201C"),
        ("memory-limit = -1", "\"256MiB\""),
        ("compare = \"fuzzy\"", "\"lines\", \"tokens\" or \"exact\""),
        ("ignore-case = [1]", "true or false"),
        ("abs-tolerance = nan", "such as 1e-6"),
        ("languages.go.run = \"{binary}\"", "`extensions`"),
        ("languages.cpp.compile = \"g++ {sorce}\"", "did you mean `source`?"),
        ("dependencies.time-limit = \"1s\"", "move it above"),
    ] {
        sandbox.write("problems/p/problem.toml", format!("# a comment\r\n{mistake}\r\n"));
        sandbox.judge("").exits(2).says(&["problems/p/problem.toml, line 2", remedy]);
    }
    sandbox
        .shell("cd problems/p; mv problem.toml problem.toml.txt; judge")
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
