//! The streaming comparer against a plain one that holds both texts in memory.

use super::*;
use crate::support::text::tokens;

/// The rules as the manual states them, with no regard for speed.
fn plainly_equal(expected: &[u8], output: &[u8], rules: &CompareRules) -> bool {
    let rows = |text: &[u8]| -> Vec<Vec<Vec<u8>>> {
        let split = |line: &[u8]| tokens(line).map(<[u8]>::to_vec).collect::<Vec<_>>();
        match rules.mode {
            CompareMode::None => Vec::new(),
            CompareMode::Tokens => vec![split(text)],
            CompareMode::Exact => vec![
                text.chunk_by(|a, b| is_space(*a) == is_space(*b)).map(<[u8]>::to_vec).collect(),
            ],
            CompareMode::Lines => {
                let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').map(split).collect();
                while lines.pop_if(|line| line.is_empty()).is_some() {}
                lines
            }
        }
    };
    let (expected, output) = (rows(expected), rows(output));
    let same_row = |(a, b): (&Vec<Vec<u8>>, &Vec<Vec<u8>>)| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| tokens_match(a, b, rules))
    };
    expected.len() == output.len() && expected.iter().zip(&output).all(same_row)
}

/// Hands out a few bytes at a time, so that every position is the edge of a buffer.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..self.1])
    }
}

#[test]
fn agrees_with_a_plain_comparer_on_random_edits() {
    const PIECES: [&[u8]; 16] = [
        b" ", b" ", b"\n", b"\n", b"\r\n", b"\x0b", b"1", b"1.", b"0", b".1", b"e", b"E", b"-",
        b"a", b"A", b"\xff",
    ];
    let mut state = 2026_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut accepted = 0;
    for _ in 0..30_000 {
        let expected: Vec<&[u8]> = (0..below(14)).map(|_| PIECES[below(16)]).collect();
        let mut output = expected.clone();
        for _ in 0..=below(2) {
            let at = below(output.len() + 1);
            let removed = below(2).min(output.len() - at);
            output.splice(
                at..at + removed,
                (0..below(2)).map(|_| PIECES[below(16)]).collect::<Vec<_>>(),
            );
        }
        let (expected, output) = (expected.concat(), output.concat());
        let rules = CompareRules {
            mode: [CompareMode::Lines, CompareMode::Tokens, CompareMode::Exact][below(3)],
            ignore_case: below(2) == 0,
            tolerance: Tolerance { absolute: [None, Some(0.5)][below(2)], relative: None },
        };
        let streams = (Trickle(&expected, 1 + below(20)), Trickle(&output, 1 + below(20)));
        let equal = first_difference(streams.0, streams.1, &rules).unwrap().is_none();
        let shown = (expected.escape_ascii(), output.escape_ascii());
        assert_eq!(
            equal,
            plainly_equal(&expected, &output, &rules),
            "\"{}\" \"{}\" {rules:?}",
            shown.0,
            shown.1
        );
        accepted += usize::from(equal && expected != output);
    }
    assert!(accepted > 1000, "too few of the edits were harmless to test acceptance: {accepted}");
}

#[test]
fn the_end_of_a_huge_token_is_not_mistaken_for_a_number() {
    let rules = CompareRules {
        tolerance: Tolerance { absolute: Some(0.5), relative: None },
        ..CompareRules::default()
    };
    let token = |end: &str| format!("x{}{end}", "0".repeat(300_000));
    assert!(
        first_difference(token("1.1").as_bytes(), token("1.2").as_bytes(), &rules)
            .unwrap()
            .is_some()
    );
}

#[test]
fn a_failed_read_is_an_error_rather_than_an_early_end() {
    let folder = tempfile::tempdir().unwrap();
    let unreadable = std::fs::File::create(folder.path().join("only for writing")).unwrap();
    assert!(first_difference(unreadable, io::empty(), &CompareRules::default()).is_err());
}
