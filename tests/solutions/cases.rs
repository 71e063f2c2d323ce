//! Known answers, and the strength of the cases under testdata/.

use crate::boards::squares;
use crate::distance::{Wall, open_distance, wall};
use crate::geometry::{Board, Square};
use crate::program::{REACH, WALK, run, success};
use std::collections::HashSet;
use std::fs;
use std::path::Path;

pub struct Case {
    pub input: String,
    pub expected: String,
}

pub fn cases(problem: &str) -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(problem);
    let cases: Vec<Case> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("out".as_ref()))
        .map(|path| Case {
            input: fs::read_to_string(path.with_extension("in")).unwrap(),
            expected: fs::read_to_string(path).unwrap(),
        })
        .collect();
    assert!(!cases.is_empty(), "{problem} has no cases");
    cases
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '-')
        .filter_map(|word| word.parse().ok())
        .collect()
}

#[test]
fn knight_walk_gives_the_known_values() {
    let huge = 10_u64.pow(18);
    for (query, steps) in [
        ("5 5 5 5 3 2", 3_i64),
        ("1 1 1 1 1 1", 0),
        ("3 3 1 1 2 2", -1),
        ("8 8 1 1 2 2", 4),
        ("4 4 1 1 1 4", 5),
        ("3 4 2 2 2 3", 5),
        ("2 9 1 1 2 9", -1),
        (&format!("{huge} {huge} 1 1 {huge} {huge}"), 666_666_666_666_666_666),
    ] {
        assert_eq!(success(run(WALK, query)), format!("Steps :{steps}\n"), "{query}");
    }
}

#[test]
fn knight_reach_gives_the_known_values() {
    let huge = 10_u64.pow(18);
    for (query, count) in [
        ("5 5 1 10", 8),
        ("0 0 2 10", 10),
        ("1 1 0 3", 1),
        ("1 1 2 3", 0),
        (&format!("0 0 {huge} 3"), 4),
        (&format!("0 0 {huge} {huge}"), 5 * 10_u128.pow(35)),
    ] {
        assert_eq!(success(run(REACH, query)), format!("{count}\n"), "{query}");
    }
}

#[test]
fn both_solutions_pass_their_cases() {
    for (problem, program) in [("knight-walk", WALK), ("knight-reach", REACH)] {
        for Case { input, expected } in cases(problem) {
            let output = success(run(program, &input));
            assert_eq!(words(&output), words(&expected), "{input}");
        }
    }
}

/// Without its pattern a query would get the open board's distance, so each
/// pattern needs a case that expects something else.
#[test]
fn leaving_out_any_wall_pattern_fails_a_case() {
    let mut untested: HashSet<Wall> = HashSet::new();
    for board in (1..=8).flat_map(|rows| (1..=8).map(move |cols| Board { rows, cols })) {
        for from in squares(board) {
            untested.extend(squares(board).filter_map(|to| wall(board, from, to)));
        }
    }
    assert!(!untested.is_empty());

    for case in cases("knight-walk") {
        for (query, expected) in numbers(&case.input).chunks(6).zip(numbers(&case.expected)) {
            let board = Board { rows: query[0], cols: query[1] };
            let [from, to] = [2, 4].map(|at| Square { row: query[at] - 1, col: query[at + 1] - 1 });
            if expected != open_distance(from, to) {
                untested.remove(&wall(board, from, to).expect("only a wall changes a distance"));
            }
        }
    }
    assert_eq!(untested, HashSet::new());
}
