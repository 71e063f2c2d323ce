//! Every setting has its effect, from each of the three files and as a flag.

use super::*;

const INPUT: &str = "testdata/p/a.in";
const EXPECTED: &str = "testdata/p/a.out";
const CHECKER: &str = "problems/p/checker.sh";

/// Ends by itself, but on no machine within a millisecond of CPU time.
const COUNTING: &str = "n=0; while [ $n -lt 10000 ]; do n=$((n + 1)); done; echo 1";

/// In a project with these files, `command` exits with `without`. It exits with `with` once the
/// setting is given, be that as this line in any settings file or as this flag.
#[track_caller]
fn changes_status(files: Files, command: &str, [line, flag]: [&str; 2], [without, with]: [i32; 2]) {
    let sandbox = project(files);
    assert_statuses(&sandbox, &[(command, without), (&format!("{command} {flag}"), with)]);
    for file in [USER_SETTINGS, "judge.toml", PROBLEM_SETTINGS] {
        let before = if sandbox.has(file) { sandbox.read(file) } else { String::new() };
        let ran = sandbox.write(file, format!("{line}\n{before}")).judge(command);
        assert_eq!(ran.code, Some(with), "{line} in {file}: {ran:?}");
        sandbox.write(file, before);
    }
}

#[test]
fn limits() {
    changes_status(&[(MAIN, COUNTING)], "p", ["time-limit = '1ms'", "--time-limit 1ms"], [0, 1]);
    changes_status(&[], "p", ["memory-limit = '200KiB'", "--memory-limit 200KiB"], [0, 1]);
    changes_status(&[], "p", ["output-limit = '1B'", "--output-limit 1B"], [0, 1]);
    let helper = ["helper-time-limit = 0.001", "--helper-time-limit 0.001"];
    changes_status(&[(CHECKER, COUNTING)], "p", helper, [0, 2]);
    let slow_compiler = [("judge.toml", "languages.sh.compile = 'sh cc'"), ("cc", COUNTING)];
    let compiler = ["compile-time-limit = '1ms'", "--compile-time-limit 1ms"];
    changes_status(&slow_compiler, "p", compiler, [0, 1]);
}

#[test]
fn comparing() {
    for (output, expected, setting, statuses) in [
        ("1\n2\n", "1 2\n", ["compare = 'tokens'", "--compare tokens"], [1, 0]),
        ("1  2\n", "1 2\n", ["compare = 'exact'", "--compare exact"], [0, 1]),
        ("yes", "YES", ["ignore-case = true", "--ignore-case"], [1, 0]),
        // Each of these two would fail under the other kind of tolerance.
        ("0.05", "0.0", ["abs-tolerance = 0.1", "--abs-tolerance 0.1"], [1, 0]),
        ("105.0", "100.0", ["rel-tolerance = 1e-1", "--rel-tolerance 1e-1"], [1, 0]),
    ] {
        changes_status(&[(INPUT, output), (EXPECTED, expected)], "p", setting, statuses);
    }
}

#[test]
fn the_surroundings_of_the_solution() {
    for (main, setting) in [
        ("echo $LOCAL$ONLINE_JUDGE$ONLINE_JUDGE", ["local = true", "--local"]),
        ("cat cow.in", ["input-file = 'cow.in'", "--input-file cow.in"]),
        ("cat > cow.out", ["output-file = 'cow.out'", "--output-file cow.out"]),
    ] {
        changes_status(&[(MAIN, main)], "p", setting, [1, 0]);
    }
}

#[test]
fn the_calling_of_helpers() {
    let kattis = ["protocol = 'kattis'", "--protocol kattis"];
    changes_status(
        &[(CHECKER, "cmp - \"$2\" && test -d \"$3\" && exit 42; exit 43")],
        "p",
        kattis,
        [2, 0],
    );
    let wants_words = "echo; test \"$4/$5\" = '-x/y z'";
    let checker = ["checker-args = ['-x', 'y z']", "--checker-args '-x \"y z\"'"];
    changes_status(&[(CHECKER, wants_words)], "p", checker, [1, 0]);
    let talk = [(MAIN, "read line"), ("problems/p/interactor.sh", wants_words)];
    let interactor = ["interactor-args = '-x \"y z\"'", "--interactor-args '-x \"y z\"'"];
    changes_status(&talk, "p", interactor, [1, 0]);
    let generator = [("problems/p/gen.sh", "echo 1; test \"$*\" = '-n 3 7'")];
    let arguments = ["gen-args = '-n {size} {seed}'", "--gen-args '-n {size} {seed}'"];
    changes_status(&generator, "gen --seed 7 --size 3", arguments, [2, 0]);
    changes_status(&[], "gen", ["shape = 'n:1..9'", "--shape n:1..9"], [2, 0]);
}

#[test]
fn submitting() {
    let sandbox = project(&[
        ("send", "echo \"$1 $2 $(cat \"$3\")\" > \"$BOX/sent\""),
        (PROBLEM_SETTINGS, "title = 'A. Echo'\nurl = 'https://example.org/1'"),
        ("judge.toml", "submit-command = 'sh send {url} {problem} {file}'"),
    ]);
    sandbox.judge("submit").exits(0);
    assert_eq!(sandbox.read("sent"), "https://example.org/1 p cat\n");
    sandbox.judge("submit --submit-command 'sh send {problem} {url} {file}'").exits(0);
    assert_eq!(sandbox.read("sent"), "p https://example.org/1 cat\n");
}

#[test]
fn provided_libraries_stay_out_of_a_bundle() {
    if !have("gcc") {
        return;
    }
    let sandbox = folder(&[
        ("a.c", "#include <theirs/x.h>\nint main() { return 0; }\n"),
        ("lib/theirs/x.h", "int inlined;\n"),
        (USER_SETTINGS, "languages.c.flags = '-I lib'"),
    ]);
    let inlines = |flags: &str| {
        sandbox
            .judge(&format!("bundle a.c --no-verify {flags}"))
            .exits(0)
            .stdout
            .contains("inlined;")
    };
    assert!(inlines("") && !inlines("--provided other,theirs"));
    sandbox.write("judge.toml", "provided = ['other', 'theirs']");
    assert!(!inlines(""));
}

#[test]
fn keys_that_are_no_flags() {
    let sandbox = project(&[(PROBLEM_SETTINGS, "interactive = true")]);
    sandbox.judge("p").exits(2);
    sandbox.write(PROBLEM_SETTINGS, "interactive = false").judge("p").exits(0);

    sandbox.judge("new first").exits(0);
    sandbox.write(USER_SETTINGS, "lang = 'python'").judge("new second").exits(0);
    sandbox.write("judge.toml", "lang = 'javascript'").judge("new third").exits(0);
    for file in ["first/main.rs", "second/main.py", "third/main.js"] {
        assert!(sandbox.has(&format!("problems/{file}")), "{file}");
    }
    // Version 1 has the test of `[dependencies]`, which takes a run of Cargo.
}

#[test]
fn a_flag_switches_off_what_a_file_set() {
    for (line, main, flag) in [
        ("compare = 'tokens'", "echo; echo 1.0 x", "--compare lines"),
        ("ignore-case = true", "echo 1.0 X", "--ignore-case=false"),
        ("abs-tolerance = 0.5", "echo 1.1 x", "--abs-tolerance none"),
        ("rel-tolerance = 0.5", "echo 1.1 x", "--rel-tolerance none"),
        ("local = true", "echo $LOCAL.0 x", "--local=false"),
        ("input-file = 'cow.in'", "echo $(cat cow.in).0 x", "--input-file ''"),
        ("output-file = 'cow.out'", "echo 1.0 x > cow.out", "--output-file ''"),
    ] {
        let sandbox = project(&[(PROBLEM_SETTINGS, line), (MAIN, main), (EXPECTED, "1.0 x\n")]);
        assert_statuses(&sandbox, &[("p", 0), (&format!("p {flag}"), 1)]);
    }
    let settings = "shape = 'n:1..9'\nprotocol = 'kattis'";
    let sandbox = project(&[(PROBLEM_SETTINGS, settings), (CHECKER, "exit 0")]);
    assert_statuses(
        &sandbox,
        &[("gen", 0), ("gen --shape ''", 2), ("p", 2), ("p --protocol testlib", 0)],
    );
}

#[test]
fn each_layer_wins_over_those_before_it_and_units_keep_their_meaning() {
    let sandbox = project(&[]);
    let time_limit_ms = |flags: &str| {
        sandbox.report(&format!("verify p {flags}")).json["problems"][0]["time_limit_ms"].clone()
    };
    assert_eq!(time_limit_ms(""), 2000);
    // Without XDG_CONFIG_HOME, the user's file is below the home folder.
    sandbox
        .write("home/.config/knight-judge/judge.toml", format!("time-limit = 9\n{SHELL_LANGUAGE}"));
    let mut at_home = sandbox.command("verify p --format json");
    let ran = Ran::of(at_home.env_remove("XDG_CONFIG_HOME").env("HOME", sandbox.path("home")));
    let json: serde_json::Value = serde_json::from_str(&ran.exits(0).stdout).unwrap();
    assert_eq!(json["problems"][0]["time_limit_ms"], 9000);
    for (file, value, ms) in [
        (USER_SETTINGS, "3", 3000),
        ("judge.toml", "1.5", 1500),
        (PROBLEM_SETTINGS, "'2.5s'", 2500),
    ] {
        sandbox.write(file, format!("time-limit = {value}\n{SHELL_LANGUAGE}"));
        assert_eq!(time_limit_ms(""), ms, "{file}");
    }
    for value in ["4000ms", "'4000 MS'", "4sec", "4second", "'4 seconds'"] {
        assert_eq!(time_limit_ms(&format!("--time-limit {value}")), 4000, "{value}");
    }

    sandbox.write(PROBLEM_SETTINGS, "languages.sh.run = 'echo {memory} {stack}'");
    assert_eq!(sandbox.judge("run").exits(0).stdout, "256 256\n");
    let sizes = "512 512m 512MB 512MiB 0.5g 0.5GB 0.5GiB 524288k 524288KB 524288KiB 536870912B";
    for size in sizes.split(' ') {
        let ran = sandbox.judge(&format!("run --memory-limit {size}")).exits(0);
        assert_eq!(ran.stdout, "512 512\n", "{size}");
    }
}
