//! Cases where other tools keep them.

use serde_json::json;

use crate::sandbox::*;

const SUITE: &str = "---
type: Batch
timelimit: 3s 500ms
match:
  Float: {relative_error: ~, absolute_error: 0.1}
cases:
  - name: sample1
    in: |
      1.05
    out: |
      1.0
extend:
  - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}
";

fn compete(metadata: &str) -> Sandbox {
    let sandbox = Sandbox::empty().unoptimised();
    let manifest = format!(
        "[package]\nname = 'abc1'\nversion = '0.1.0'\n[package.metadata.cargo-compete.bin]\n{metadata}\n\
         [[bin]]\nname = 'abc1-a'\npath = 'src/bin/a.rs'\n"
    );
    sandbox
        .write("Cargo.toml", manifest)
        .write("src/bin/a.rs", ECHO_RS)
        .write("testcases/a.yml", SUITE);
    sandbox
}

#[test]
fn a_suite_of_cargo_compete_is_read_in_both_forms_and_never_written() {
    for metadata in [
        "abc1-a = { alias = 'a', problem = 'https://example.org/a' }",
        "a = { name = 'abc1-a', problem = { platform = 'atcoder', url = 'https://example.org/a' } }",
    ] {
        let sandbox = compete(metadata);
        sandbox.write("testcases/a/in/x.txt", "2").write("testcases/a/out/x.txt", "2");
        sandbox.feed("3\n", "add a --from-solution").exits(0).says(&["testcases/a/case-1.in"]);
        sandbox.judge("").exits(0).says(&["sample1", "3 AC"]);
        sandbox.write("judge.toml", "abs-tolerance = 0.01").judge("abc1-a").exits(1);
        sandbox.judge("bless a/sample1 --overwrite --from-solution").exits(2);
        sandbox.judge("run a/sample1 -o testcases/a.yml").exits(2);
        assert_eq!(sandbox.read("testcases/a.yml"), SUITE);
        sandbox.write("judge.toml", "submit-command = \"actor -c 'echo sent to $1' {url}\"");
        sandbox.judge("submit a").exits(0).says(&["sent to https://example.org/a"]);
    }
}

#[test]
fn a_broken_suite_is_named_and_so_is_what_is_not_supported() {
    let sandbox = compete("");
    let judge = |suite: String| sandbox.write("testcases/a.yml", suite).judge("a");
    judge(SUITE.replace("cases:", "cases: [")).exits(2).says(&["JE", "a.yml"]);
    judge(SUITE.replace("3s 500ms", "soon")).exits(2).says(&["a.yml", "a time such as"]);
    for (from, to, feature) in [
        ("Float", "Checker", "`match: Checker`"),
        ("Text", "SystemTestCases", "SystemTestCases"),
        ("name: sample1", "timelimit: 1ms", "`timelimit`"),
        ("/in/*.txt", "/in/?.txt", "a glob"),
        ("type: Text", "type: Text, match: Exact", "`match`"),
    ] {
        sandbox.write("testcases/a/in/x.txt", "2").write("testcases/a/out/x.txt", "2");
        judge(SUITE.replace(from, to)).exits(2).says(&["JE", feature, "is not supported"]);
    }
}

#[test]
fn a_suites_case_may_be_large_or_have_no_answer() {
    let sandbox = compete("");
    let line = "1000000000 ".repeat(200_000);
    let cases = format!("- in: |\n    {line}\n  out: |\n    {line}\n- {{in: '0'}}");
    sandbox.write("testcases/a.yml", format!("type: Batch\ncases:\n{cases}"));
    let report = sandbox.report("a");
    assert_eq!(report.has("1", "AC", &[]).has("2", "OK", &[]).json["problems"][0]["verdict"], "OK");
    sandbox.judge("a --command 'actor -c \"exit 3\"'").exits(1).says(&["2 RE"]);
}

#[test]
fn a_relative_suite_starts_at_the_workspace_and_not_at_compete_toml() {
    let sandbox = compete("");
    sandbox.write("../compete.toml", "test-suite = './suites/{{ bin_alias }}.yml'");
    sandbox.rename("testcases", "suites").judge("a").exits(0).says(&["sample1"]);
}

#[test]
fn a_problem_of_cph_is_found_by_its_sources_name() {
    let sandbox = Sandbox::empty();
    sandbox.write("judge.toml", ACTOR_LANGUAGE).write("A_Sum.act", "cat").write("B.act", "cat");
    let file = ".cph/.A_Sum.act_0123456789abcdef0123456789abcdef.prob";
    let mut problem = json!({
        "srcPath": "c:\\old\\A_Sum.act", "timeLimit": 50, "memoryLimit": 256,
        "tests": [{"id": 1, "input": "1\r\n2", "output": "1\n2\n"}, {"id": 2, "input": "", "output": ""}],
    });
    sandbox.write(file, problem.to_string()).feed("5\n", "add a --from-solution").exits(0);
    assert_eq!(sandbox.report("").names(), ["A_Sum-case-1", "cph-1"]);
    sandbox.write("A_Sum.act", "spin").judge("a").exits(1).says(&["TLE", "50 ms"]);
    problem["customCheckerPath"] = json!("check.py");
    sandbox
        .write(file, problem.to_string())
        .judge("a")
        .exits(2)
        .says(&["`customCheckerPath` is not supported"]);
    sandbox.write(file, "{").judge("").exits(2).says(&["JE", ".prob"]);
}

#[test]
fn of_two_cph_problems_only_the_one_for_this_folder_counts() {
    let sandbox = Sandbox::empty();
    let source = "B_Password_Checker.act";
    sandbox.write("judge.toml", ACTOR_LANGUAGE).write(source, "cat");
    let save = |hash: &str, path: &std::path::Path, output: &str| {
        let problem = json!({"srcPath": path, "tests": [{"input": "1", "output": output}]});
        sandbox.write(&format!(".cph/.{source}_{hash}.prob"), problem.to_string());
    };
    save("1", "/round1/B.act".as_ref(), "stale");
    save("2", "/round2/B.act".as_ref(), "1");
    sandbox.judge("").exits(2).says(&["_1.prob", "_2.prob", "delete the one that is stale"]);
    save("2", &sandbox.path(source), "1");
    sandbox.judge("").exits(0).says(&["passed: 1 AC"]);
}

#[test]
fn each_task_may_have_a_folder() {
    let sandbox = Sandbox::empty();
    sandbox.write("../config/knight-judge/judge.toml", ACTOR_LANGUAGE);
    for (task, cases) in [("a", "tests"), ("b", "samples"), ("c", "data")] {
        let case = format!("{task}/{cases}/1");
        sandbox.write(&format!("{task}/main.act"), "cat");
        sandbox.write(&format!("{case}.in"), task).write(&format!("{case}.out"), "a");
    }
    sandbox.write("d/main.act", "not begun");
    sandbox.judge("a/").exits(0);
    sandbox.write("b/old.act", "").judge("").exits(1).says(&["1 AC, 2 WA"]);
}

#[test]
fn numbered_text_files_are_inputs_in_a_folder_that_is_named() {
    let sandbox = Sandbox::echoing();
    sandbox.write("tools/in/0000.txt", "x").write("tools/out/0000.txt", "x");
    sandbox.judge("p --tests tools/in").exits(2).says(&["0000.out"]);
    sandbox
        .write("problems/p/checker.act", "exit 0")
        .judge("p --tests tools/in")
        .exits(0)
        .says(&["1 AC"]);
    assert_eq!(sandbox.judge("run p/0000 --tests tools/in").exits(0).stdout, "x");
}

#[test]
fn a_suite_whose_tolerance_would_pass_anything_is_refused() {
    let sandbox = compete("abc1-a = { alias = 'a' }");
    sandbox.write("testcases/a.yml", SUITE.replace("relative_error: ~", "relative_error: 1e6"));
    sandbox.judge("a").exits(2).says(&["a.yml, line 5", "1e-6"]);
}
