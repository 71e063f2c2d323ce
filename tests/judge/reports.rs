//! What is printed, where, and in which format.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn a_failure_explains_itself() {
    let sandbox = Sandbox::scripted();
    sandbox
        .case(
            "it's wrong",
            "echo same; echo 1 5 3; let n 0; while $n < 100 { let n $n + 1; echo $n >&2 }\n",
            "same\n1 2 3\n",
        )
        .case("other", "exit 1", "");
    let ran = sandbox.judge("\"p/it's wrong\" --compare tokens").exits(1).says(&[
        "line 2, token 2: expected \"2\", got \"5\"",
        "1   same\n      2 - 1 2 3\n      2 + 1 5 3\n            ^\n",
        "│ echo same;",
        "│ 99\n        │ 100\n",
        "saved in target/judge/failed/p/it's wrong.out",
    ]);
    assert_eq!(sandbox.read("target/judge/failed/p/it's wrong.out"), "same\n1 5 3\n");
    let rerun = ran.rerun();
    assert_contains(rerun, &["--compare tokens"]);
    sandbox.shell(rerun).exits(1).says(&["failed: 1 WA in"]);
}

#[test]
fn the_diff_pairs_wrong_lines_and_spots_missing_ones() {
    let sandbox = Sandbox::echoing();
    sandbox.case("repeats", "2\n2\n2\n2\n2\n", "4\n4\n4\n4\n2\n").case(
        "missing",
        "1\n3\n4\n",
        "1\n2\n3\n4\n",
    );
    sandbox.case("accents", "e\u{301}e\u{301} 5", "e\u{301}e\u{301} 4");
    sandbox.judge("p/accents").says(&["5\n             ^\n"]);
    sandbox.judge("p/repeats").says(&["1 - 4\n      1 + 2\n"]);
    sandbox.judge("p/missing").says(&["2 - 2\n      2   3\n      3   4\n"]);
}

#[test]
fn only_the_first_failures_get_a_screen() {
    let sandbox = Sandbox::echoing();
    (1..=20).for_each(|name| _ = sandbox.case(&name.to_string(), "1", "2"));
    let report = sandbox.judge("").exits(1).says(&["17 more failures", "failed: 20 WA"]).stdout;
    assert_eq!((report.matches("\nrerun").count(), report.matches("\n  WA ").count()), (3, 20));
}

#[test]
fn json_has_the_documented_shape_and_natural_order() {
    let sandbox = Sandbox::scripted();
    // The first case cannot finish before the last has.
    sandbox.case("2", "await $BOX/done", "").case("9", "exit 1", "").case(
        "10",
        "echo > $BOX/done",
        "x",
    );
    let mut report = sandbox.report("-j 3 --color always");
    assert_eq!(report.names(), ["2", "9", "10"]);
    let cases = report.json["problems"][0]["cases"].take();
    assert_eq!(
        report.json,
        json!({"version": 1, "problems": [{"name": "p", "verdict": "RE", "message": null, "cases": null}]})
    );
    assert!(
        cases[0]["cpu_ms"].is_f64()
            && cases[0]["wall_ms"].is_f64()
            && cases[0]["memory_kib"].as_u64() > Some(0)
    );
    assert_eq!((cases[0].get("message"), &cases[0]["verdict"]), (Some(&json!(null)), &json!("AC")));
    assert_eq!(report.ran.exits(1).stderr, "");
}

#[test]
fn fail_fast_stops_at_the_first_failure() {
    let sandbox = Sandbox::scripted();
    sandbox.case("1", "", "").case("2", "exit 1", "").case("3", "echo > $BOX/ran", "");
    sandbox.judge("--fail-fast -j 1").exits(1).says(&["1 AC, 1 RE, 1 not run"]);
    assert!(!sandbox.has("ran"));
    sandbox.case("3", "sleep 600", "");
    assert_eq!(sandbox.report("--fail-fast -j 3 --time-limit 600").names(), ["1", "2"]);
}

#[test]
fn junit_is_well_formed_whatever_is_printed() {
    if !have(PYTHON) {
        return;
    }
    let (sandbox, name) =
        (Sandbox::scripted(), if cfg!(windows) { "a & b" } else { "<a & \"b\">" });
    sandbox.case(
        name,
        r"let x ']]></failure>\x00\x1b\xff\xef\xbf\xbf'; print $x; print $x >&2",
        "x",
    );
    sandbox.case("ok", "", "").write("testdata/p/lonely.in", "").write("testdata/q/a.in", "");
    let xml = sandbox.judge("--format junit --color always").exits(2).stdout;
    let read = "import xml.etree.ElementTree as T; r = T.parse('r.xml').getroot(); f = r.find('.//failure')\n\
                print(*map(r.get, ['tests', 'failures', 'errors']), len(f), r[0][0].get('name'), f.text)";
    Ran::of(sandbox.write("r.xml", xml).program(PYTHON).args(["-Xutf8", "-c", read]))
        .exits(0)
        .says(&[&format!("4 1 2 0 {name}"), r"]]></failure>\x00\x1b\xff\u{ffff}"]);
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let sandbox = Sandbox::scripted();
    let plain = sandbox.case("a", "", "").judge("").exits(0);
    assert!(plain.stderr.is_empty() && !plain.stdout.contains('\x1b'));
    sandbox.judge("--color always").says(&["\x1b[0m"]);
}

#[test]
fn a_closed_stdout_ends_the_judge_quietly() {
    let sandbox = Sandbox::scripted();
    sandbox.case("1", "", "").case("2", "sleep 600", "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(sandbox.command("--time-limit 600").stdout(writer));
    assert_eq!((ran.code, ran.stderr.as_str()), (cfg!(windows).then_some(2), ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_no_pass() {
    Sandbox::echoing()
        .case("a", "", "")
        .shell("judge > /dev/full")
        .exits(2)
        .says(&["cannot write to stdout"]);
}

#[test]
fn every_command_has_an_example_and_completions() {
    let sandbox = Sandbox::empty();
    // The list comes from the judge itself, so that a new command cannot be left out.
    let overview = sandbox.judge("--help").exits(0).stdout;
    let listed = overview.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|&name| !["", "help"].contains(&name)).collect();
    assert!(commands.len() >= 13, "{commands:?}");
    for command in &commands {
        let help = sandbox.judge(&format!("{command} --help")).exits(0).stdout;
        assert_contains(help.split_once("Example").unwrap().1, &[&format!("judge {command}")]);
    }
    for shell in ["bash", "zsh", "fish"] {
        sandbox
            .judge(&format!("completions {shell}"))
            .exits(0)
            .says(&commands)
            .says(&["time-limit"]);
    }
}

#[test]
fn a_commands_help_offers_only_the_flags_that_affect_it() {
    let sandbox = Sandbox::empty();
    for (command, offered, idle) in [
        ("gen", "--shape --gen-args", "--browser --compare --time-limit --provided"),
        ("run", "--time-limit --local", "--compare --ignore-case --browser --shape --jobs"),
        ("stress", "--ignore-case --compare --gen-args", "--browser --submit-command"),
        ("bundle", "--provided --compare", "--browser --gen-args"),
        ("submit", "--browser --submit-command", "--gen-args"),
    ] {
        for flag in ["-h", "--help"] {
            let help = sandbox.judge(&format!("{command} {flag}")).exits(0).stdout;
            let has = |name: &&str| {
                help.split_whitespace().any(|word| word.split('[').next() == Some(name))
            };
            assert!(offered.split(' ').all(|name| has(&name)), "{help}");
            assert_eq!(idle.split(' ').find(has), None, "{help}");
        }
    }
}
