//! Finding projects and cases, whatever they are named and however they were saved.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::sandbox::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// `text` in each form that Windows tools save.
pub fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}").into_bytes();
    [
        marked,
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into_bytes(),
    ]
}

#[test]
fn every_naming_scheme_is_understood() {
    let schemes = [
        ("sample-1.in", "sample-1.out", "sample-1"),
        ("data/secret/g/x.in", "data/secret/g/x.ans", "data/secret/g/x"),
        ("in/atcoder.txt", "out/atcoder.txt", "atcoder"),
        ("in/library.in", "out/library.out", "library"),
        ("01", "01.a", "01"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("2.IN", "2.OUT", "2"),
        ("10.in.txt", "10.out.txt", "10"),
    ];
    let sandbox = Sandbox::echoing();
    for (input, expected, name) in schemes {
        sandbox
            .write(&format!("testdata/p/{input}"), name)
            .write(&format!("testdata/p/{expected}"), name);
    }
    sandbox.write("testdata/p/data/secret/g/x.out", "only for display");
    for clutter in [
        ".a.in",
        "a.in~",
        "#a.in#",
        ".git/a.in",
        "a.in.swp",
        "README.md",
        "LICENSE",
        "__MACOSX/a.in",
    ] {
        sandbox.write(&format!("testdata/p/{clutter}"), "clutter");
    }
    #[cfg(unix)]
    symlink("an editor's lock", sandbox.path("testdata/p/.#a.in")).unwrap();
    for args in ["", "--command 'actor -c cat' --tests testdata/p"] {
        let report = sandbox.report(args);
        assert_eq!(
            report.names(),
            ["00", "01", "2", "10", "atcoder", "data/secret/g/x", "library", "sample-1"]
        );
        assert_eq!(report.ran.exits(0).stderr, "");
    }
}

#[test]
fn saved_forms_give_the_result_of_a_clean_file_and_stay_untouched() {
    let text = "1 é\n2\n";
    let sandbox = Sandbox::with_solution(
        "main.act",
        "load got; load clean < $BOX/clean; if $got != $clean { exit 1 }; cat $BOX/clean",
    );
    sandbox.write("clean", text);
    for (at, saved) in as_saved(text).iter().enumerate() {
        sandbox.case(&at.to_string(), saved, saved);
    }
    sandbox.judge("").exits(0).says(&["4 AC"]);
    for (at, saved) in as_saved(text).iter().enumerate() {
        assert_eq!(&std::fs::read(sandbox.path(&format!("testdata/p/{at}.in"))).unwrap(), saved);
    }
    sandbox.report("--compare exact").has("3", if cfg!(windows) { "AC" } else { "RE" }, &[]);
}

#[test]
fn what_cannot_be_checked_never_passes() {
    let sandbox = Sandbox::echoing();
    sandbox.judge("").exits(2).says(&["no cases in testdata/p"]);
    sandbox.case("good", "1", "1").write("testdata/p/stray.out", "1");
    sandbox
        .judge("")
        .exits(0)
        .says(&["not judged (an expected file that has no input", "p/stray.out"]);
    sandbox.write("testdata/p/a.in.2", "").write("testdata/p/4_in.txt", "").write("other.act", "");
    sandbox.judge("").exits(0).says(&["not judged (half of a case", "p/4_in.txt", "p/a.in.2"]);
    sandbox.judge("other.act").exits(2).says(&["--solution other.act"]);
    sandbox.write("problems/p/brute.act", "").judge("problems/p/brute.act").exits(2);
    sandbox.judge("p/goood").exits(2).says(&["no case `goood`", "did you mean `good`?"]);
    sandbox.judge("p/good 'p/x*'").exits(2).says(&["no case `x*`"]);
    sandbox.judge("pp").exits(2).says(&["did you mean `p`?"]);

    sandbox.case("twice", "1", "1").write("testdata/p/twice.in.txt", "1");
    sandbox.write("testdata/p/lonely.in", "1").write("testdata/p/07", "1");
    let report = sandbox.report("");
    report
        .has("good", "AC", &[])
        .has("lonely", "JE", &["no expected file", "create testdata/p/lonely.out"])
        .has("07", "JE", &["create testdata/p/07.a"])
        .has("twice", "JE", &["testdata/p/twice.in and testdata/p/twice.in.txt"]);
    report.ran.exits(2);
}

#[test]
#[cfg(unix)]
fn what_is_no_regular_file_never_passes() {
    let sandbox = Sandbox::echoing();
    symlink("nowhere", sandbox.write("testdata/p/gone.out", "1").path("testdata/p/gone.in"))
        .unwrap();
    symlink(".", sandbox.path("testdata/p/loop")).unwrap();
    sandbox.write("testdata/p/pipe.out", "1").run("mkfifo testdata/p/pipe.in").exits(0);
    let report = sandbox.report("");
    report
        .has("gone", "JE", &["cannot read testdata/p/gone.in"])
        .has("pipe", "JE", &["not a regular file"])
        .has("loop", "JE", &["testdata/p/loop is a symlink loop"]);
    report.ran.exits(2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_fails_to_read_is_named() {
    let sandbox = Sandbox::echoing();
    // Unlike one without permissions, this file is unreadable for root too.
    for (name, readable, unreadable) in [("a", "out", "in"), ("b", "in", "out")] {
        sandbox.write(&format!("testdata/p/{name}.{readable}"), "1");
        symlink("/proc/self/mem", sandbox.path(&format!("testdata/p/{name}.{unreadable}")))
            .unwrap();
    }
    sandbox.report("").has("a", "JE", &["cannot read testdata/p/a.in"]).has(
        "b",
        "JE",
        &["cannot read testdata/p/b.out"],
    );
}

#[test]
fn one_broken_problem_does_not_stop_the_others() {
    let sandbox = Sandbox::echoing();
    sandbox
        .case("a", "1", "2")
        .write("problems/common/lib.rs", "")
        .write("testdata/no-solution/a.in", "");
    sandbox
        .write("problems/two/main.c", "")
        .write("problems/two/main.py", "")
        .write("problems/odd/main.zig", "");
    let report = sandbox.report("");
    let problems = report.json["problems"].as_array().unwrap();
    let verdicts: Vec<String> = problems
        .iter()
        .map(|problem| format!("{} {}", problem["name"], problem["verdict"]))
        .collect();
    assert_eq!(verdicts.join(" ").replace('"', ""), "no-solution JE odd JE p WA two JE");
    report.ran.exits(2).says(&[
        "create problems/no-solution/main.rs",
        "no language is set up",
        "both problems/two/main.c and",
    ]);
}

#[test]
fn cases_are_selected_by_name_folder_pattern_or_path() {
    let sandbox = Sandbox::echoing();
    for name in ["a-1", "a-10", "b", "big/1", "big/2"] {
        sandbox.case(name, "1", "1");
    }
    assert_eq!(sandbox.report("p/a-1").names(), ["a-1"]);
    assert_eq!(sandbox.report("test p/big p/b p/b").names(), ["b", "big/1", "big/2"]);
    assert_eq!(sandbox.report("'p/a-*'").names(), ["a-1", "a-10"]);
    assert_eq!(sandbox.report("testdata/p/big/2.in").names(), ["big/2"]);
    assert_eq!(sandbox.report("problems/p/").names().len(), 5);
}

#[test]
fn the_project_is_found_from_below_or_by_root() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "1");
    sandbox.judge_in("problems/p", "").exits(0);
    let elsewhere = Sandbox::empty();
    elsewhere.judge("").exits(2).says(&["no project here", "judge new"]);
    Ran::of(elsewhere.command("--root").arg(&sandbox.root).args(["-j", "1", "test", "p"])).exits(0);
    elsewhere.judge("--root .").exits(2).says(&["has no problems/ folder"]);
}

#[test]
fn no_project_is_needed_and_none_is_made() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("A. Two Sum.rs", ECHO_RS)
        .write("downloads/1.in", "1")
        .write("downloads/1.out", "2");
    let ran = sandbox.judge("--solution 'A. Two Sum.rs' --tests downloads/").exits(1);
    let rerun = ran.rerun();
    sandbox.write("downloads/1.out", "1").shell(rerun).exits(0);
    assert_eq!(sandbox.names("."), ["A. Two Sum.rs", "downloads"]);
    sandbox.judge("--command 'actor -c cat' --tests nowhere").exits(2).says(&["nowhere"]);
    sandbox.judge("--solution b.rs --tests downloads").exits(2).says(&["cannot read b.rs"]);
    sandbox
        .judge("--command ./absent --tests downloads")
        .exits(2)
        .says(&["`./absent` was not found"]);
    sandbox.judge("--command 'actor -c cat | actor -c cat' --tests downloads").exits(0);
}

#[test]
fn a_stray_file_is_no_program_and_no_case() {
    let sandbox = Sandbox::echoing();
    sandbox.case("2", "1", "1").case("good", "1", "1");
    for stray in
        ["problems/p/checker.log", "problems/p/interactor.old", "testdata/p/1", "testdata/p/2"]
    {
        sandbox.write(stray, "stray");
    }
    sandbox.judge("").exits(0).says(&[
        "2 AC",
        "ignored problems/p/interactor.old",
        "add .in to its name): testdata/p/1",
    ]);
    sandbox.write("problems/p/checker.hs", "").judge("").exits(2).says(&["no language is set up"]);
}

#[test]
#[cfg(unix)]
fn a_name_cannot_send_control_codes_to_the_terminal() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "", "").rename_problem("\x1b[2J");
    for args in ["nothing", "bundle \x1b[2J -o out"] {
        assert!(!sandbox.judge(args).says(&[r"\x1b[2J"]).stderr.contains('\x1b'));
    }
}
