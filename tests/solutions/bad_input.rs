//! Bad input gives one line that names the value and the rule, and status 2.

use crate::program::{REACH, WALK, complaint, run};

#[track_caller]
fn assert_rejected(program: &str, input: impl AsRef<[u8]>, message: &str) {
    // With room after it, a number takes the reader's fast path.
    let padded = [input.as_ref(), &[b'\n'; 30]].concat();
    for input in [input.as_ref(), &padded] {
        let output = run(program, input);
        assert_eq!(complaint(&output), message);
        assert_eq!(output.stdout, b"");
    }
}

#[test]
fn empty_input() {
    for input in ["", " \r\n", "\u{feff}", "(,)"] {
        assert_rejected(WALK, input, "empty input: a query is 6 numbers");
        assert_rejected(REACH, input, "empty input: a query is 4 numbers");
    }
}

#[test]
fn unfinished_query() {
    for (program, input, missing) in [
        (WALK, "5 5 5 5 3", "dy"),
        (WALK, "Row: 5\nCol:", "cols"),
        (REACH, "5 5 1", "n"),
        (REACH, "Input:", "i"),
        (REACH, "n = 10, i = 5, k = 1", "j"),
    ] {
        assert_rejected(program, input, &format!("query 1: the input ends before {missing}"));
    }
}

#[test]
fn square_off_the_board() {
    for (program, input, name, rule) in [
        (WALK, "5 7 0 1 1 1", "sx", "from 1 to 5, not 0"),
        (WALK, "5 7 1 8 1 1", "sy", "from 1 to 7, not 8"),
        (WALK, "5 7 1 1 6 1", "dx", "from 1 to 5, not 6"),
        (WALK, "5 7 1 1 1 -2", "dy", "from 1 to 7, not -2"),
        (REACH, "10 0 1 10", "i", "from 0 to 9, not 10"),
        (REACH, "0 -1 1 10", "j", "from 0 to 9, not -1"),
    ] {
        assert_rejected(program, input, &format!("query 1: {name} must be on the board, {rule}"));
    }
}

#[test]
fn value_out_of_range() {
    for (program, template, name, min) in [
        (WALK, "_ 5 1 1 1 1", "rows", 1),
        (WALK, "5 _ 1 1 1 1", "cols", 1),
        (REACH, "0 0 _ 5", "k", 0),
        (REACH, "0 0 1 _", "n", 1),
    ] {
        for value in [i64::MIN, min - 1, 10_i64.pow(18) + 1, i64::MAX] {
            let message = format!("query 1: {name} must be from {min} to 10^18, not {value}");
            assert_rejected(program, template.replace('_', &value.to_string()), &message);
        }
    }
}

#[test]
fn not_a_whole_number() {
    for word in [
        "2.5",
        "1e3",
        "10^18",
        "0x10",
        "five",
        "-",
        "5;",
        "５",
        "\x1b[31m",
        // A stray byte among digits, from either side of '0'..='9'.
        "1234567/9",
        "123456789012?456",
        // 2^63, and 2^64 + 5, which would wrap to a valid size.
        "9223372036854775808",
        "18446744073709551621",
    ] {
        let rule = format!("must be a whole number up to 10^18, not {word:?}");
        assert_rejected(WALK, format!("5 {word} 1 1 1 1"), &format!("query 1: cols {rule}"));
        assert_rejected(REACH, format!("0 0 {word} 5"), &format!("query 1: k {rule}"));
    }
}

#[test]
fn bytes_that_are_not_text() {
    let message = "query 1: j must be a whole number up to 10^18, not \"5\u{fffd}\\0\"";
    assert_rejected(REACH, b"5 5\xff\0 1 10", message);
}

#[test]
fn misplaced_words() {
    for (program, input, name, word) in [
        (WALK, "Row: Col: 5 5 1 1 2 2", "rows", "Col"),
        (REACH, "i j k n\n5 5 1 10", "i", "j"),
        (REACH, "Input: 5 5 1\nInput: 9 0 2 10", "n", "Input"),
        (REACH, "x = 5, y = 5, k = 1, n = 10", "i", "x"),
    ] {
        let message = format!("query 1: {name} must be a whole number up to 10^18, not {word:?}");
        assert_rejected(program, input, &message);
    }
}

#[test]
fn value_given_twice() {
    assert_rejected(REACH, "i = 1, i = 2, k = 1, n = 10", "query 1: i is given twice");
    assert_rejected(WALK, "5 5 Row: 5 1 1 1", "query 1: rows is given twice");
}

#[test]
fn earlier_answers_stay_printed() {
    let output = run(WALK, "5 5 5 5 3 2\n8 8 1 1 2 2\n8 8 1\n");
    assert_eq!(output.stdout, b"Steps :3\nSteps :4\n");
    assert_eq!(complaint(&output), "query 3: the input ends before sy");
}
