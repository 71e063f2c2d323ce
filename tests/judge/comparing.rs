//! The comparison modes, and the hints on a near miss.

use std::fmt::Write;

use crate::sandbox::*;

/// The expected file, the output, the verdict, and what the message must say.
type Row<'a> = (&'a [u8], &'a [u8], &'a str, &'a [&'a str]);

#[track_caller]
fn check(flags: &str, rows: &[Row]) {
    let sandbox = Sandbox::scripted();
    for (at, (expected, output, ..)) in rows.iter().enumerate() {
        // Not through the input, which would be cleaned on the way.
        sandbox.write(&format!("output-{at}"), output).case(
            &at.to_string(),
            format!("cat $BOX/output-{at}"),
            expected,
        );
    }
    let report = sandbox.report(flags);
    for (at, (.., verdict, parts)) in rows.iter().enumerate() {
        report.has(&at.to_string(), verdict, parts);
    }
}

#[test]
fn lines_forgives_spacing_but_not_line_breaks() {
    check(
        "",
        &[
            (b"3\r\n", b"3\n", "AC", &[]),
            (b"3\n", b"3\r\n", "AC", &[]),
            (b"1 2\n", b"1 2 \n", "AC", &[]),
            (b"1 2\n", b"1 2", "AC", &[]),
            (b"1 2\n", b" 1\x0b\t2\n\n \n", "AC", &[]),
            (b"", b"\n", "AC", &[]),
            (b"1\n2\n", b"1\n\n2\n", "WA", &["line 2, token 1"]),
            (b"1 2\n", b"12\n", "WA", &["expected \"1\", got \"12\""]),
            (b"1\n2\n", b"1\n", "WA", &["line 2, token 1", "got the end of the output"]),
            (b"1\n", b"1\n2\n", "WA", &["expected the end of the output"]),
            (b"1\n", b"", "WA", &[]),
            (b"1\n", b"\xef\xbb\xbf1\n", "WA", &["\\u{feff}"]),
        ],
    );
}

#[test]
fn exact_shows_the_invisible_difference() {
    check(
        "--compare exact",
        &[
            (b"3\r\n", b"3\r\n", "AC", &[]),
            (b"1 2\n", b"1 2 \n", "WA", &[r#"got " \n""#]),
            (b"1 2\n", b"1 2", "WA", &[r#"expected "\n", got the end"#]),
        ],
    );
    // On Windows a program has little say in how its lines end, so files are always made plain.
    #[cfg(unix)]
    check(
        "--compare exact",
        &[
            (b"\xef\xbb\xbf1\n", b"1\n", "WA", &["\\u{feff}"]),
            (b"3\r\n", b"3\n", "WA", &[r#"expected "\r\n", got "\n""#, "compare = \"lines\""]),
            (b"3\n", b"3\r\n", "WA", &[r#"expected "\n", got "\r\n""#]),
        ],
    );
    check(
        "--compare exact --ignore-case --abs-tolerance 0.5",
        &[(b"Pi  3.14\n", b"PI  3\n", "AC", &[]), (b"Pi  3.14\n", b"Pi 3.14\n", "WA", &[])],
    );
}

#[test]
fn a_near_miss_names_the_setting_that_would_pass_it() {
    check(
        "",
        &[
            (b"1 2\n", b"1\n2\n", "WA", &["with compare = \"tokens\" in"]),
            (b"YES\n", b"yes\n", "WA", &["with ignore-case = true in"]),
            (b"0.3\n", b"0.30000001\n", "WA", &["with abs-tolerance = 1e-6 in"]),
            (b"1000000000.0\n", b"1000000000.5\n", "WA", &["with rel-tolerance = 1e-9 in"]),
            (b"YES 1\n", b"yes\n1\n", "WA", &["compare = \"tokens\" and ignore-case = true"]),
        ],
    );
    check(
        "--compare tokens --ignore-case",
        &[(b"YES 1\n", b"yes\n1\n", "AC", &[]), (b"1\n", b"1.0\n", "WA", &[])],
    );
}

#[test]
fn a_plain_mistake_gets_no_such_hint() {
    let sandbox = Sandbox::echoing();
    sandbox
        .case("integers", "1000000008", "1000000007")
        .case("later", "yes 1", "YES 2")
        .case("far", "0.5", "0.3");
    assert!(!sandbox.report("").ran.exits(1).stdout.contains("would pass"));
}

#[test]
fn no_hint_loosens_a_tolerance_that_the_user_chose() {
    let sandbox = Sandbox::echoing();
    sandbox.case("rounded", "1e+06", "1000001.0000000000").case("off", "0.5000010000", "0.5");
    for flag in ["-e", "--abs-tolerance", "--rel-tolerance"] {
        let report = sandbox.report(&format!("{flag} 1e-9"));
        report.has("rounded", "WA", &["more digits"]).has("off", "WA", &[]);
        assert!(!report.ran.stdout.contains("would pass"), "{}", report.ran.stdout);
    }
}

#[test]
fn no_hint_loosens_exact_for_a_solutions_own_spacing() {
    let sandbox = Sandbox::echoing();
    let ran = sandbox.case("a", "1  2\n", "1 2\n").judge("--compare exact").exits(1);
    assert!(!ran.stdout.contains("would pass"), "{}", ran.stdout);
}

#[test]
fn an_error_of_exactly_the_tolerance_passes() {
    check(
        "--abs-tolerance 1e-6",
        &[
            (b"0.333333", b"0.333334", "AC", &[]),
            (b"0.333333", b"0.333332", "AC", &[]),
            (b"0.333333", b"0.33333400000000000001", "WA", &[]),
        ],
    );
    check("--rel-tolerance 0.1", &[(b"0.7", b"0.77", "AC", &[]), (b"0.7", b"0.7701", "WA", &[])]);
}

#[test]
fn a_tolerance_that_would_pass_anything_is_refused() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "0", "0.5");
    for flags in ["-e 1e6", "-e 1", "--rel-tolerance 1.0", "--abs-tolerance inf"] {
        sandbox.judge(flags).exits(2).says(&["1e-6"]);
    }
    sandbox.judge("--abs-tolerance 1").exits(0);
    sandbox.write("problems/p/problem.toml", "rel-tolerance = 1e6");
    sandbox.judge("").exits(2).says(&["problem.toml, line 1", "1e-6"]);
}

#[test]
fn tolerances_apply_to_decimal_numbers_only() {
    check(
        "--abs-tolerance 0.5 --rel-tolerance 0.5",
        &[
            (b"inf", b"0", "WA", &[]),
            (b"inf", b"inf", "AC", &[]),
            (b"1", b"nan", "WA", &[]),
            (b"16", b"0x10", "WA", &[]),
            (b"1", b"1.5", "AC", &[]),
            (b"1", b"+.1e1", "AC", &[]),
            (b"1", b"1.50001", "WA", &["absolute error 5.00e-1 > abs-tolerance 5e-1"]),
            (b"1", b"1.1x", "WA", &[]),
        ],
    );
    check(
        "--abs-tolerance 1e-6 --rel-tolerance 1e-6",
        &[(b"1000000000.0", b"1000000000.5", "AC", &[])],
    );
    check(
        "--rel-tolerance 0.1",
        &[
            (b"-100", b"-109", "AC", &[]),
            (b"100", b"111", "WA", &["relative error 1.10e-1 > rel-tolerance 1e-1"]),
            (b"0", b"0.001", "WA", &[]),
        ],
    );
}

#[test]
fn bytes_are_compared_as_bytes_and_escaped_on_screen() {
    check(
        "",
        &[(b"\xff\n", b"\xff\n", "AC", &[]), (b"\xfe\n", b"\xff\n", "WA", &[r"\xfe", r"\xff"])],
    );
    let sandbox = Sandbox::scripted();
    sandbox.case("a", "print '\\xff\\x1b[2J'; print '\\x1b]0;x\\x07' >&2 # \x1b[1m", "x");
    let ran = sandbox.judge("").exits(1).says(&[r"\xff\x1b[2J", r"\x1b]0;x\x07", r"\x1b[1m"]);
    assert!(!ran.stdout.contains(['\x1b', '\x07']));
}

#[test]
fn huge_outputs_fail_on_one_screen() {
    let sandbox = Sandbox::echoing();
    for (name, count, wrong, gap) in
        [("tall", 1_000_000, 765_432, '\n'), ("wide", 2_700_000, 2_345_678, ' ')]
    {
        let mut right = String::new();
        (1..=count).for_each(|number| write!(right, "{number}{gap}").unwrap());
        let printed = right.replacen(&format!("{gap}{wrong}{gap}"), &format!("{gap}0{gap}"), 1);
        sandbox.case(name, printed, right);
    }
    for (name, place, neighbour) in [
        ("tall", "line 765432, token 1:", "765431"),
        ("wide", "line 1, token 2345678:", "2345677 0 2345679"),
    ] {
        let screen = sandbox.judge(&format!("p/{name}")).exits(1).says(&[place, neighbour]).stdout;
        assert!(
            screen.lines().count() <= 24 && screen.lines().all(|line| line.chars().count() <= 100),
            "{screen}"
        );
        let saved = sandbox.read(&format!("target/judge/failed/p/{name}.out"));
        assert!(
            saved == sandbox.read(&format!("testdata/p/{name}.in")),
            "the saved output is not whole"
        );
    }
}
