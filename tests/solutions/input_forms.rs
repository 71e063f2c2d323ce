//! The ways to write one query all give one answer.

use crate::boards::{MAX, magnitude};
use crate::program::{REACH, WALK, run, success};
use crate::random::Random;

/// Tries each form alone, and many times over: numbers far from the end of the
/// input take the reader's fast path, and the buffer ends in mid-token.
#[track_caller]
fn assert_all_give(program: &str, answer: &str, forms: &[&str]) {
    for form in forms {
        assert_eq!(success(run(program, form)), answer, "{form:?}");
    }
    let output = success(run(program, format!("{}\n", forms.join("\n")).repeat(1000)));
    assert!(output == answer.repeat(1000 * forms.len()));
}

#[test]
fn knight_walk_takes_any_separators() {
    assert_all_give(
        WALK,
        "Steps :3\n",
        &[
            "5 5 5 5 3 2",
            "\n\n  5\t5\n5\x0b5\x0c3   2\n\n",
            "\u{feff}5 5\r\n5 5\r\n3 2\r\n",
            "5,5,(5,5),(3, 2)",
            "5\u{a0}5\u{2003}5\u{3000}5 3 2",
            "05 +5 5 5 3 000000000000000000000002",
        ],
    );
}

#[test]
fn knight_walk_takes_the_transcript() {
    assert_all_give(
        WALK,
        "Steps :3\n",
        &[
            "Row: 5\nCol: 5\nStaring position : 5 5\nDestination position : 3 2\n",
            "\u{feff}Row: 5\r\nCol: 5\r\nStaring position : 5 5\r\nDestination position : 3 2\r\n",
            "ROW:5 col:5 Starting position: (5, 5) destination: (3, 2)",
        ],
    );
}

#[test]
fn knight_walk_labels_go_by_name() {
    assert_all_give(
        WALK,
        "Steps :4\n",
        &["2 9 1 1 1 9", "Col: 9\nRow: 2\nDestination position : 1 9\nStaring position : 1 1"],
    );
}

#[test]
fn knight_reach_takes_bare_and_named_values() {
    assert_all_give(
        REACH,
        "10\n",
        &[
            "0 0 2 10",
            "\u{feff}(0, 0), 2, 10\r\n",
            "i = 0, j = 0, k = 2, n = 10",
            "Input: i = 0, j = 0, k = 2, n = 10",
            "Input: 0 0 2 10",
            "n=10,k=2,j=0,i=0",
            "INPUT:\r\nK = 2\r\nI = 0\r\nN = 10\r\nJ = 0\r\n",
            "0 0 n=10 k=2",
        ],
    );
}

/// On a board 2 wide the answer is half the gap, so every digit read shows in it.
#[test]
fn numbers_of_every_length_are_read_exactly() {
    let mut random = Random::new(1);
    let (mut input, mut expected) = (String::new(), String::new());
    for _ in 0..20_000 {
        let laps = (magnitude(&mut random) - 1) / 4;
        input += &format!("2 {MAX} 1 1 1 {}\n", 4 * laps + 1);
        expected += &format!("Steps :{}\n", 2 * laps);
    }
    assert!(success(run(WALK, input)) == expected);
}
