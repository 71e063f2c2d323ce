//! What users keep on disk: projects, flat folders, and the names of their cases and helpers.

use super::*;

/// Writes a case that a solution passes by printing its input.
fn write_pair(sandbox: &Sandbox, folder: &str, input: &str, expected: &str) {
    sandbox.write(&format!("{folder}{input}"), input).write(&format!("{folder}{expected}"), input);
}

/// The cases that these arguments find, which must all pass.
#[track_caller]
fn passed_cases(sandbox: &Sandbox, args: &str) -> String {
    let report = sandbox.report(args);
    let names = report.names().join(" ");
    report.ran.exits(0);
    names
}

#[test]
fn every_naming_of_cases() {
    for (input, expected, name) in [
        ("sample-1.in", "sample-1.out", "sample-1"),
        ("secret/x.in", "secret/x.ans", "secret/x"),
        ("1.IN", "1.OUT", "1"),
        ("in/x.txt", "out/x.txt", "x"),
        ("in/x.in", "out/x.out", "x"),
        ("inputs/x", "outputs/x", "x"),
        ("01", "01.a", "01"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("in_3.txt", "out_3.txt", "3"),
        ("1.in.txt", "1.out.txt", "1"),
        ("in1.txt", "ans1.txt", "1"),
        ("A.in1", "A.ans1", "A-1"),
        ("A_input0.txt", "A_output0.txt", "A-0"),
        ("I.1", "O.1", "1"),
        ("task.in.1a", "task.out.1a", "task-1a"),
        ("x_input.txt", "x_output.txt", "x"),
    ] {
        let sandbox = folder(&[(MAIN, "cat")]);
        write_pair(&sandbox, "testdata/p/", input, expected);
        assert_eq!(passed_cases(&sandbox, "p"), name, "{input}");
    }
}

#[test]
fn encodings_clutter_and_an_answer_beside_an_output() {
    let sandbox = project(&[
        ("testdata/p/a.ans", "1\n"),
        ("testdata/p/a.out", "only for display"),
        ("testdata/p/.hidden.in", ""),
        ("testdata/p/a.in~", ""),
        ("testdata/p/README.md", ""),
    ]);
    sandbox.case("bom", "\u{feff}1\r\n2\r\n", "1\r2\r").case("utf-16", b"\xff\xfe1\0\n\0", "1");
    assert_eq!(passed_cases(&sandbox, "p"), "a bom utf-16");
}

#[test]
fn the_ways_to_name_a_problem_or_a_case() {
    let sandbox =
        project(&[("problems/common/shared.sh", ""), ("problems/Quince/main.sh", "cat -u\n")]);
    sandbox.case("big/2", "", "").case("big/10", "", "");
    write_pair(&sandbox, "testdata/Quince/", "q.in", "q.out");
    for (args, cases) in [
        ("qu", "q"),
        ("p/a", "a"),
        ("p/big", "big/2 big/10"),
        ("'p/big/1*'", "big/10"),
        ("problems/Quince/", "q"),
        ("testdata/p/a.in", "a"),
    ] {
        assert_eq!(passed_cases(&sandbox, args), cases, "{args}");
    }
    assert_eq!(sandbox.report("").json["problems"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.judge_in("problems/Quince", "bundle").exits(0).stdout, "cat -u\n");
    // A stored problem may be named like a later command.
    for name in ["run", "submit", "gen", "shrink", "verify"] {
        assert_eq!(passed_cases(project(&[]).rename_problem(name), &format!("test {name}")), "a");
    }
}

#[test]
fn the_cases_of_a_flat_folder() {
    for (input, expected, name) in [
        ("A1.in", "A1.out", "A1"),
        ("a_input0.txt", "a_output0.txt", "a-0"),
        ("A.in1", "A.ans1", "A-1"),
        ("A/1.in", "A/1.out", "1"),
        ("test/sample-1.in", "test/sample-1.out", "sample-1"),
        ("tests/1.in", "tests/1.ans", "1"),
        ("in1.txt", "out1.txt", "1"),
    ] {
        let sandbox =
            folder(&[("A.sh", "cat"), ("B.sh", "echo 2"), ("B1.in", ""), ("B1.out", "2")]);
        write_pair(&sandbox, "", input, expected);
        assert_eq!(passed_cases(&sandbox, "A.sh"), name, "{input}");
    }
}

#[test]
fn a_flat_folder_has_settings_and_takes_new_cases() {
    let sandbox =
        folder(&[("A.sh", "cat"), ("B.sh", "echo YES"), ("B1.in", ""), ("B1.out", "yes")]);
    sandbox.judge("b").exits(1);
    sandbox
        .write("judge.toml", "ignore-case = true")
        .feed("1\n", "add A.sh --from-solution")
        .exits(0);
    assert_eq!(sandbox.read("A-case-1.out"), "1\n");
    assert_eq!(passed_cases(&sandbox, ""), "A-case-1 B1");
}

#[test]
fn helpers_are_found_by_their_names() {
    for (main, case, helper_prefix) in [
        (MAIN, "testdata/p/1", "problems/p/"),
        ("p.sh", "p1", "p_"),
        ("p.sh", "p1", "p-"),
        ("p.sh", "p1", "p."),
        ("p.sh", "p1", ""),
    ] {
        let (input, expected) = (format!("{case}.in"), format!("{case}.out"));
        let sandbox = folder(&[(main, "echo 1"), (&input, "1\n")]);
        let add =
            |role: &str, script: &str| sandbox.write(&format!("{helper_prefix}{role}.sh"), script);
        assert_eq!(add("gen", "echo made").judge("gen p").exits(0).stdout, "made\n");
        add("brute", "echo 2").judge("bless p").exits(0);
        assert_eq!(sandbox.read(&expected), "2\n");
        add("validator", "grep -q 1").feed("3\n", "add p").exits(2);
        sandbox.judge("p").exits(1);
        // The arguments are the input, the output and the answer.
        add("checker", "test \"$(cat \"$1\" \"$2\" \"$3\" | xargs)\" = '1 1 2'")
            .judge("p")
            .exits(0);
        add("interactor", "read answer; exit 1").judge("p").exits(1);
    }
}

#[test]
fn each_folder_of_submissions_expects_its_verdict() {
    for (name, script) in [
        ("accepted", "cat"),
        ("wrong_answer", "echo 2"),
        ("time_limit_exceeded", "while :; do :; done"),
        ("run_time_error", "exit 1"),
        ("brute_force", "exit 1"),
        ("rejected", "echo 2"),
    ] {
        let file = format!("problems/p/submissions/{name}/a.sh");
        let sandbox = project(&[(&file, script), (PROBLEM_SETTINGS, "time-limit = '100ms'")]);
        sandbox.judge("verify p").exits(0);
        sandbox
            .write(&file, if script == "cat" { "echo 2" } else { "cat" })
            .judge("verify p")
            .exits(1);
    }
}

#[test]
fn the_exit_statuses_of_a_checker() {
    let sandbox = project(&[("problems/p/checker.sh", "exit $(cat \"$1\")")]);
    sandbox.remove("testdata/p/a.in").remove("testdata/p/a.out");
    for status in [0, 1, 2, 3, 4, 7, 8, 42, 43] {
        sandbox.case(&status.to_string(), status.to_string(), "");
    }
    for (protocol, verdicts) in
        [("testlib", "AC WA WA JE WA WA WA JE JE"), ("kattis", "JE JE JE JE JE JE JE AC WA")]
    {
        let report = sandbox.report(&format!("p --protocol {protocol}"));
        let found: Vec<_> =
            report.cases().iter().flat_map(|case| case["verdict"].as_str()).collect();
        assert_eq!(found.join(" "), verdicts, "{protocol}");
    }
}
