//! Kattis packages: cases, limits, validators, and what is refused.

use super::*;

const SPACED: &str = "replace ' ' '   '";

#[test]
fn cases_go_in_the_order_of_their_bytes_until_the_first_failure() {
    let cases = [
        ("sample/1", "a", "A"),
        ("secret/10", "b", "b"),
        ("secret/2", "c", "x"),
        ("secret/3", "d", "d"),
        ("invalid/1", "e", "f"),
    ];
    let sandbox = kattis("", &cases);
    sandbox.write("k/data/sample/1.out", "for display");
    let before = Vec::from_iter(sandbox.find("k", "").iter().map(|file| sandbox.read(file)));
    let report = sandbox.report("--package k --solution cat.act");
    assert_eq!(report.names(), ["sample/1", "secret/10", "secret/2"]);
    assert_eq!(report.json["problems"][0].get("score"), Some(&Value::Null));
    let run = sandbox.judge("--package k --solution cat.act").exits(1).says(&[
        "verdict: WA",
        "1 not run",
        "1 - x",
    ]);
    let rerun = run.rerun();
    sandbox.shell(rerun).exits(1).says(&["failed: 1 WA"]);
    sandbox.judge("--package k --solution cat.act secret").exits(1).says(&["2 AC, 1 WA"]);
    assert_eq!(Vec::from_iter(sandbox.find("k", "").iter().map(|file| sandbox.read(file))), before);
    sandbox.judge("--tests k/data/sample --solution cat.act").says(&["--package k"]);
}

#[test]
fn a_package_that_is_taken_for_a_problem_gets_the_right_command() {
    let sandbox = Sandbox::empty();
    sandbox.write("k/problem.yaml", "").write("k.zip", "");
    for mistake in ["k", "--tests k"] {
        sandbox.judge(mistake).exits(2).says(&["--package k --solution", "judge verify k"]);
    }
    sandbox.judge_in("k", "").exits(2).says(&["--package . --solution"]);
    sandbox.judge("k.zip").exits(2).says(&["--package k.zip", "--tests k.zip"]);
    sandbox.write("k.kpp", "").judge("k.kpp").exits(2).says(&["--package k.kpp for a package\n"]);
}

#[test]
fn each_group_has_its_own_flags_for_the_default_validator() {
    let sandbox = kattis(
        "validator_flags: case_sensitive",
        &[("secret/a/1", "1.04 x", "1 x"), ("secret/b/1", "1.04  y", "1.04  y")],
    );
    sandbox.gives("cat", "WA", None);
    sandbox.write("k/data/secret/a/testdata.yaml", "output_validator_flags: float_tolerance 0.1");
    sandbox.gives("cat", "AC", None).gives("replace x X", "WA", None).gives(SPACED, "AC", None);
    sandbox
        .write("k/data/secret/b/testdata.yaml", "output_validator_flags: space_change_sensitive");
    sandbox
        .write("k/data/secret/b/1.ans", "1.04  y\r\n")
        .gives("cat", "AC", None)
        .gives(SPACED, "WA", None);

    let sandbox = kattis(CURRENT, &[("secret/1", "1.04", "1"), ("secret/2", "2.04", "2")]);
    sandbox
        .write("k/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 0.1]")
        .gives("cat", "AC", None);
    sandbox.write("k/data/secret/2.yaml", "output_validator_args: []").gives("cat", "WA", None);
    sandbox.write("k/data/secret/2.yaml", "args: ['2']").gives(
        "if $1 = '' { cat }; echo $1",
        "AC",
        None,
    );
}

#[test]
fn limits_come_from_the_package_and_never_from_the_users_settings() {
    let sandbox = kattis("limits:\r\n  output: 0.001\r\n", &[("secret/1", "1.04", "1")]);
    sandbox
        .write("../config/knight-judge/judge.toml", format!("abs-tolerance = 1\n{ACTOR_LANGUAGE}"));
    sandbox.gives("cat", "WA", None).gives("repeat 4000 x", "OLE", None).gives(SPIN, "TLE", None);
    sandbox
        .judge("--package k --solution cat.act --abs-tolerance 1 --time-limit 3")
        .exits(0)
        .says(&["time limit 3 s"]);
    sandbox
        .gives("repeat 4000 x >&2; echo 1", "AC", None)
        .write("k/problem.yaml", format!("{CURRENT}limits: {{output: 0.001}}"));
    sandbox.gives("repeat 4000 x >&2; echo 1", "OLE", None);
    sandbox.write("k/domjudge-problem.ini", "name = x\ntimelimit = '4'\n");
    sandbox
        .remove("k/.timelimit")
        .judge("--package k --solution cat.act")
        .says(&["time limit 4 s"]);
}

#[test]
fn a_missing_time_limit_is_derived_once() {
    let sandbox =
        kattis("limits: {time_multiplier: 1, time_resolution: 7}", &[("secret/1", "1", "1")]);
    sandbox
        .remove("k/.timelimit")
        .judge("--package k --solution cat.act")
        .exits(2)
        .says(&["--time-limit"]);
    sandbox.write("k/submissions/accepted/a.act", "echo run >> $BOX/runs; cat");
    for _ in 0..2 {
        sandbox.judge("--package k --solution cat.act").exits(0).says(&["time limit 7 s, derived"]);
    }
    assert_eq!(sandbox.read("runs"), "run\n");
    sandbox.judge("--package k").exits(0).says(&["judging accepted/a.act"]);
    // Any time at all, times a million, is above a second. The loop outlasts a tick of Windows' clock.
    sandbox
        .write("k/submissions/accepted/a.act", "let n 200000; while $n > 0 { let n $n - 1 }; cat")
        .write("k/problem.yaml", "limits: {time_multiplier: 1000000}");
    assert!(
        sandbox.report("verify k").json["problems"][0]["time_limit_ms"].as_u64().unwrap() > 1000
    );
}

#[test]
fn a_custom_validator_gets_its_flags_and_may_talk() {
    let sandbox = kattis("validation: custom\nvalidator_flags: one", &[("secret/1", "5", "")]);
    sandbox.gives("cat", "JE", None);
    sandbox
        .write("k/data/testdata.yaml", "output_validator_flags: two")
        .write("k/output_validators/old.act.template", "");
    sandbox.write(
        "k/output_validators/v/check.act",
        "read x; if $x/$4/$5 = 5/one/two { exit 42 }; exit 43",
    );
    sandbox.gives("cat", "AC", None).gives("echo 6", "WA", None);
    sandbox.write("k/problem.yaml", "validation: custom interactive");
    sandbox
        .write("k/output_validators/v/check.act", "cat $1; read x; if $x = 6 { exit 42 }; exit 43");
    sandbox.gives("read x; let x $x + 1; echo $x", "AC", None).gives("read x; echo $x", "WA", None);
}

#[test]
fn each_pass_has_the_input_that_the_validator_wrote() {
    let sandbox = kattis(
        &format!("{CURRENT}type: multi-pass\nlimits: {{validation_passes: 3}}"),
        &[("secret/1", "3", "")],
    );
    let validator = "read x; read n < $1; if $x != $n { exit 43 }
        echo . >> $3/notes; count-lines passes < $3/notes; let n $n - 1
        if $n > 0 { echo $n > $3/nextpass.in; exit 42 }
        if $passes = 3 { exit 42 }";
    sandbox
        .write("k/output_validator/v.act", validator)
        .gives("cat", "AC", None)
        .gives("echo 3", "WA", None);
    sandbox.judge("--package k --solution try.act").says(&["pass 2: ", "input   │ 2\n"]);
    sandbox
        .write("k/data/secret/1.in", "4\n")
        .judge("--package k --solution cat.act")
        .exits(2)
        .says(&["more than the 3 passes"]);

    sandbox.write(
        "k/problem.yaml",
        format!("{CURRENT}type: [interactive, multi-pass]\nlimits: {{validation_passes: 3}}"),
    );
    sandbox
        .write("k/data/secret/1.in", "3\n")
        .write("k/output_validator/v.act", format!("cat $1; {validator}"));
    sandbox.gives("read x; echo $x", "AC", None).gives("echo 3", "WA", None);
}

#[test]
fn what_is_broken_or_unsupported_is_named() {
    for (file, text, words) in [
        ("problem.yaml", "name: x\nlimits:\n  memory: [1\nuuid: 3", "k/problem.yaml, line 4"),
        ("problem.yaml", "name: x\nlimits:\n  memory: lots", "k/problem.yaml, line 3: `lots`"),
        ("problem.yaml", "limits: 5", "line 1: `5`"),
        ("problem.yaml", "type: submit-answer", "`submit-answer` is not supported"),
        ("problem.yaml", "problem_format_version: 2031-01", "`2031-01` is not supported"),
        ("problem.yaml", "validator_flags: roughly", "`roughly` of the default validator"),
        ("problem.yaml", "validator_flags: float_tolerance", "and then a number"),
        (
            "data/secret/testdata.yaml",
            "\ngrader_flags: median",
            "testdata.yaml, line 2: the grader flag `median`",
        ),
        ("data/secret/testdata.yaml", "grading: custom", "no program in graders/"),
        ("problem.yaml", "languages: [cpp, c]", "which the package does not allow"),
        ("problem.yaml", "limits: {code: 0.001}", "cat.act has 3 B of code"),
        ("static_validator/x.act", "", "a static validator"),
        ("data/secret/2.in", "", "2.in has no expected file"),
        (".timelimit", "soon", ".timelimit, line 1"),
    ] {
        let sandbox = kattis("", &[("secret/1", "1", "1")]);
        sandbox
            .write(&format!("k/{file}"), text)
            .judge("--package k --solution cat.act")
            .exits(2)
            .says(&["JE", words]);
    }
    kattis("", &[]).judge("--package k/data --solution cat.act").exits(2).says(&["k/data"]);
    kattis("", &[]).judge("--package k --solution cat.act").exits(2).says(&["no test cases"]);
}

#[test]
fn a_zip_is_judged_as_its_folder() {
    if have(PYTHON) {
        let sandbox = kattis("validation: custom", &[("secret/1", "1", "1")]);
        sandbox
            .write("k/output_validators/v/v.act", "exit 42")
            .write("k/submissions/accepted/a.act", "");
        sandbox.run(&format!("{PYTHON} -m zipfile -c one.kpp k")).exits(0);
        let mut zip = sandbox.program(PYTHON);
        Ran::of(
            zip.current_dir(sandbox.path("k"))
                .args(["-m", "zipfile", "-c", "../two.zip"])
                .args(sandbox.names("k")),
        )
        .exits(0);
        let link = "import zipfile as z; a = z.ZipFile('two.zip', 'a'); i = z.ZipInfo('data/sample'); i.external_attr = 0o120777 << 16; a.writestr(i, 'secret'); a.close()";
        Ran::of(sandbox.program(PYTHON).args(["-c", link])).exits(0);
        sandbox.judge("--package two.zip").exits(0).says(&["sample/1", "2 AC"]);
        sandbox.judge("verify one.kpp two.zip").exits(0).says(&["2 submissions as expected"]);
        sandbox.judge("--tests two.zip --solution cat.act").says(&["--package two.zip"]);
    }
}

#[test]
fn an_unknown_key_that_may_be_a_rule_is_named() {
    kattis("limits: {memory_limit: 5}", &[("secret/1", "1", "1")])
        .write("k/data/secret/1.yaml", "hint: none\noutput_validator_arg: [x]")
        .judge("--package k --solution cat.act")
        .exits(0)
        .says(&["`memory_limit`", "1.yaml, line 2: left out the unknown key"]);
}

#[test]
fn constants_are_replaced_once_in_the_text_of_group_files() {
    let constants = "constants: {a: '{{b}}', b: 0.1, all: {value: 70, word: seventy}}";
    let cases = [("secret/1", "", "1 {{b}} seventy {{c}}")];
    kattis(&format!("{CURRENT}type: scoring\n{constants}"), &cases)
        .write(
            "k/data/secret/test_group.yaml",
            "max_score: {{all}}\noutput_validator_args: [float_tolerance, {{b}}]",
        )
        .write("k/submissions/accepted/a.act", "echo '1.05 {{a}} {{all.word}} {{c}}'")
        .judge("--package k")
        .exits(0)
        .says(&["score 70 of 70"]);
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let chain = |count, link: &str| {
        let line =
            |at: u32| format!("a{at}: &a{at} {}\n", link.replace('#', &(at - 1).to_string()));
        "a0: &a0 {x: y}\n".to_owned() + &(1..count).map(line).collect::<String>()
    };
    for (metadata, words) in [
        (chain(100, "[*a#]"), "over 64 levels deep"),
        (chain(100, "{<<: *a#}"), "over 64 levels deep"),
        (chain(40, "[*a#, *a#]"), "over 4 MiB"),
        (format!("constants: {{c: {}}}", "x".repeat(5000)), "constants add more than 4 MiB"),
        (String::new(), "over 4096 choices"),
    ] {
        kattis(&metadata, &[("secret/1", "1", "1")])
            .write("k/data/secret/test_group.yaml", format!("# {}", "{{c}}".repeat(1000)))
            .write("k/submissions/submissions.yaml", format!("x{}: {{}}", "{a,b}".repeat(40)))
            .judge("verify k")
            .exits(2)
            .says(&[words]);
    }
}

#[test]
fn the_current_format_ignores_a_file_with_an_invalid_name() {
    let cases = [("secret/1", "1", "1"), ("secret/1 copy", "5", "stale")];
    let sandbox = kattis(CURRENT, &cases);
    sandbox.judge("--package k --solution cat.act").exits(0).says(&["1 AC", "ignored", "1 copy"]);
    kattis("", &cases).gives("cat", "WA", None);
    let sandbox = kattis(CURRENT, &[("sample/1", "1", "1"), ("secret/group 1/1", "1", "2")]);
    sandbox.judge("--package k --solution cat.act").exits(2).says(&["no secret case", "group 1"]);
}

#[test]
fn a_program_is_never_ignored_for_its_name() {
    let sandbox = kattis(CURRENT, &[("secret/1", "1", "1")]);
    sandbox
        .write("k/submissions/accepted/a.act", "cat")
        .write("k/input_validators/v+.act", "exit 43");
    sandbox.judge("verify k").exits(2).says(&["is not valid"]);
}

#[test]
fn a_tolerance_that_would_pass_anything_is_refused() {
    for (flags, status) in [
        ("float_relative_tolerance 1e6", 2),
        ("float_tolerance 1", 2),
        ("float_absolute_tolerance inf", 2),
        ("float_absolute_tolerance 3", 0),
    ] {
        let sandbox = kattis(&format!("validator_flags: {flags}"), &[("secret/1", "0", "3")]);
        sandbox.judge("--package k --solution cat.act").exits(status);
    }
}

#[test]
fn the_failing_test_of_a_file_is_named() {
    let sandbox = kattis("", &[("secret/1", "3\n1\n2\n3", "1\n2\n3")]);
    let solution = "read t; while $t > 0 { let t $t - 1; read n; if $n = 2 { let n 0 }; echo $n }";
    sandbox.write("k/submissions/accepted/a.act", solution);
    for command in ["--package k", "--package k --fail-fast", "verify k"] {
        let args = format!("{command} --shape 't:1..9; tests t {{ n:1..9 }}'");
        sandbox.judge(&args).exits(1).says(&["test 2 of 3"]);
    }
}

#[test]
fn a_duplicate_shows_the_files_of_its_original_whichever_runs_first() {
    let cases = [("secret/a/1", "1", "x"), ("secret/a/2", "2", "x"), ("secret/b/1", "2", "x")];
    let sandbox = kattis("type: scoring", &cases);
    sandbox.write("k/data/secret/testdata.yaml", "on_reject: continue");
    for group in ["a", "b"] {
        sandbox.write(&format!("k/data/secret/{group}/testdata.yaml"), "on_reject: break");
    }
    for workers in [1, 4] {
        let ran = sandbox.judge(&format!("--package k --solution cat.act -j {workers}")).exits(1);
        ran.says(&["WA k/secret/b/1", "k/data/secret/a/2.in"]);
    }
}
