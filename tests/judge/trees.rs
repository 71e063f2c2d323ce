//! A whole tree of solutions, and the account of all that is in it.

use serde_json::{Value, json};

use crate::sandbox::*;

fn tree() -> Sandbox {
    let sandbox = Sandbox::empty().unoptimised();
    sandbox.write("judge.toml", ACTOR_LANGUAGE);
    sandbox
}

/// A source that prints its input, and a case whose input is `1`.
fn problem(sandbox: &Sandbox, source: &str, case: &str, expected: &str) {
    sandbox.write(source, "cat");
    sandbox.write(&format!("{case}.in"), "1").write(&format!("{case}.out"), expected);
}

fn verdicts(report: &Report) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let problems = report.json["problems"].as_array().unwrap().iter();
    problems.map(|it| format!("{} {}", text(&it["name"]), text(&it["verdict"]))).collect()
}

#[test]
fn every_kind_of_folder_is_judged_under_its_path() {
    let sandbox = tree();
    problem(&sandbox, "cf/1900/A.act", "cf/1900/A1", "1");
    problem(&sandbox, "cf/1901/A.act", "cf/1901/A1", "2");
    problem(&sandbox, "ac/x/y/main.act", "ac/x/y/test/1", "1");
    problem(&sandbox, "ladder/ladder.act", "ladder/1", "1");
    problem(&sandbox, "own/problems/p/main.act", "own/testdata/p/1", "1");
    problem(&sandbox, "rs/src/bin/a.rs", "rs/testcases/a/1", "1");
    sandbox.write("rs/Cargo.toml", "[package]\nname = 'rs'\nversion = '0.1.0'\nedition = '2021'");
    sandbox
        .write("rs/src/bin/a.rs", ECHO_RS)
        .write("ladder/test.act", "")
        .write("cph/B.act", "cat");
    sandbox.write(
        "cph/.cph/.B.act_0.prob",
        json!({"tests": [{"input": "1", "output": "1"}]}).to_string(),
    );
    sandbox.write("old/1.in", "").write("old/1.out", "");
    for tools in [".hidden", "node_modules", "venv", "build"] {
        problem(&sandbox, &format!("{tools}/main.act"), &format!("{tools}/1"), "2");
    }
    sandbox.write("venv/pyvenv.cfg", "").write("build/CACHEDIR.TAG", "");

    let report = sandbox.report("");
    let all = [
        "ac/x/y AC",
        "cf/1900/A AC",
        "cf/1901/A WA",
        "cph/B AC",
        "ladder AC",
        "own/p AC",
        "rs/a AC",
    ];
    assert_eq!(verdicts(&report), all);
    let not_judged = report.json["not_judged"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(not_judged.map(|it| &it["path"])), ["ladder/test.act", "old"]);
    assert_eq!(verdicts(&sandbox.report("cf")), ["1900/A AC", "1901/A WA"]);
    for name in ["ladder", "cf/1900/a", "ac/x/y", "rs/a", "own/p"] {
        sandbox.judge(name).exits(0).says(&["1 AC"]);
    }
    sandbox.judge("--format junit").says(&[
        "name=\"cf/1901/A\"",
        "(not judged)",
        "ladder/test.act",
    ]);

    let ran = sandbox.judge("").exits(1);
    let ran =
        ran.says(&["1 of 7 problems did not pass: cf/1901/A WA", "6 AC, 1 WA", "on 7 problems"]);
    assert_eq!(ran.stdout.lines().filter(|line| line.contains("cf/1900/A")).count(), 1);
    assert!(!ran.stdout.lines().any(|line| line == "cf/1900/A"), "{}", ran.stdout);
    sandbox.shell(ran.rerun()).exits(1).says(&["failed: 1 WA"]);
}

#[test]
fn two_sources_of_one_name_keep_their_outputs_apart() {
    let sandbox = tree();
    sandbox.write("judge.toml", ACTOR_LANGUAGE.replace("[\"act\"]", "['act', 'old']"));
    problem(&sandbox, "sol.act", "1", "1");
    sandbox.write("sol.act", "echo first").write("sol.old", "echo second");
    assert_eq!(verdicts(&sandbox.report("")), ["sol.act WA", "sol.old WA"]);
    let stdout = sandbox.judge("").stdout;
    let saved = stdout.lines().filter_map(|line| line.split_once("saved in "));
    let saved = saved.map(|(_, path)| sandbox.read(path).trim().to_owned());
    assert_eq!(Vec::from_iter(saved), ["first", "second"]);
}

#[test]
fn a_broken_file_is_a_je_for_its_own_problems_alone() {
    let sandbox = tree();
    for folder in ["good", "settings", "cph"] {
        problem(&sandbox, &format!("{folder}/A.act"), &format!("{folder}/A1"), "1");
    }
    sandbox.write("settings/judge.toml", "time-limit = ").write("cph/.cph/.A.act_0.prob", "{");
    let report = sandbox.report("");
    assert_eq!(verdicts(&report), ["cph/A JE", "good/A AC", "settings/A JE"]);
    report.ran.exits(2).says(&["settings/judge.toml", ".A.act_0.prob"]);
}

#[test]
#[cfg(unix)]
fn a_loop_of_links_ends_and_no_problem_is_judged_twice() {
    let sandbox = tree();
    problem(&sandbox, "a/b/A.act", "a/b/A1", "1");
    for (target, link) in [("..", "a/up"), ("../a", "a/again"), ("a/b", "latest")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(verdicts(&sandbox.report("")), ["a/b/A AC"]);
}

#[test]
#[cfg(unix)]
fn an_unreadable_folder_is_a_je_and_the_rest_is_judged() {
    let sandbox = tree();
    problem(&sandbox, "good/A.act", "good/A1", "1");
    problem(&sandbox, "shut/A.act", "shut/A1", "1");
    // Without these two capabilities, root is held to a folder's permissions as others are.
    let as_user = match rustix::process::geteuid().is_root() {
        true if !have("setpriv") => return,
        true => "setpriv --bounding-set -dac_override,-dac_read_search",
        false => "",
    };
    let ran =
        sandbox.shell(&format!("chmod 0 shut; {as_user} judge; s=$?; chmod 700 shut; exit $s"));
    ran.exits(2).says(&["1 AC, 1 JE", "shut", "ermission denied"]);
}

#[test]
#[cfg(unix)]
fn the_home_folder_is_not_judged_as_a_whole() {
    let sandbox = tree();
    problem(&sandbox, "round/A.act", "round/A1", "1");
    for (folder, args) in [(".", ""), ("..", ""), ("round", "..")] {
        let mut judge = sandbox.command(args);
        let ran = Ran::of(judge.current_dir(sandbox.path(folder)).env("HOME", &sandbox.root));
        ran.exits(2).says(&["home folder", "name a folder of problems"]);
    }
    Ran::of(sandbox.command("round").env("HOME", &sandbox.root)).exits(0);
}

#[test]
fn judge_toml_applies_below_it_key_by_key_and_up_to_a_repositorys_root() {
    let sandbox = tree();
    sandbox.write("../config/knight-judge/judge.toml", ACTOR_LANGUAGE);
    sandbox.write("a/b/A.act", "cat").write("a/b/A1.in", "yes 1.05").write("a/b/A1.out", "YES 1");
    sandbox.write("judge.toml", "ignore-case = true\nabs-tolerance = 0.01");
    sandbox.judge_in("a/b", "").exits(1);
    sandbox.write("a/judge.toml", "abs-tolerance = 0.1").judge_in("a/b", "").exits(0);
    sandbox.judge("").exits(0);
    sandbox.write("a/.git/HEAD", "").judge_in("a/b", "").exits(1);
}

#[test]
#[cfg(unix)]
fn another_users_judge_toml_above_the_working_folder_is_refused() {
    let sandbox = tree();
    problem(&sandbox, "round/A.act", "round/A1", "1");
    // Only root can give a file away, and for anyone else root's own files will do.
    if std::os::unix::fs::chown(sandbox.path("judge.toml"), Some(4321), None).is_ok() {
        sandbox.judge("").exits(0);
    } else {
        let link = sandbox.remove("judge.toml").path("judge.toml");
        std::os::unix::fs::symlink("/bin/sh", link).unwrap();
    }
    sandbox.judge_in("round", "").exits(2).says(&["judge.toml belongs to another user"]);
}

#[test]
fn the_tests_setting_declares_a_layout_and_no_cases_suggests_it() {
    let sandbox = tree();
    problem(&sandbox, "src/Sum.act", "io/sum/1", "1");
    problem(&sandbox, "src/Max.act", "io/MAX/1", "2");
    let advice = "`tests = \"../io/sum\"` in src/Sum.problem.toml";
    sandbox.judge("src/sum").exits(2).says(&["io/sum looks like cases", advice]);
    sandbox.write("src/Sum1.in", "1").write("src/Sum1.out", "not searched");
    for tests in ["io/{problem}", "io"] {
        let report =
            sandbox.write("judge.toml", format!("tests = '{tests}'\n{ACTOR_LANGUAGE}")).report("");
        assert_eq!(verdicts(&report), ["src/Max WA", "src/Sum AC"]);
        assert_eq!(report.cases().len(), 2);
        report.ran.says(&["src/Sum1.in"]);
    }
    sandbox
        .write("src/judge.toml", "tests = 'io'")
        .judge("src/sum")
        .exits(2)
        .says(&["relative to"]);
}
