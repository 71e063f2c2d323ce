//! The test to blame for a difference from the expected file.
//!
//! The culprit is the earlier of two tests: the one that printed the first wrong byte, and the one
//! whose expected answer contains the difference. They differ if an answer has the wrong length.

use super::{Answers, Bisection, FailingTest};
use crate::judge::compare::{Difference, first_difference};
use crate::problem::settings::CompareMode;
use crate::support::error::{FileContext, Result};
use crate::support::text::{is_space, tokens};
use crate::support::verdict::Verdict;

impl Bisection<'_> {
    pub(super) fn by_outputs(&mut self) -> Result<Option<FailingTest>> {
        let expected = self.expected.unwrap_or_default();
        let whole = self.output(0..self.count)?.unwrap_or_default();
        let rules = &self.referee.rules;
        let Some(difference) = first_difference(expected, whole.as_slice(), rules)? else {
            return Ok(None);
        };
        let stops_early = difference.output_at == whole.len() as u64;
        let through_first_error = &whole[..whole.len().min(difference.output_at as usize + 1)];
        let printer = self.first_failing(|bisection, tests| {
            Ok(bisection.output(tests)?.map(|output| output.starts_with(through_first_error)))
        })?;
        if let Some(owner) = self.owner_of(difference)? {
            let index =
                printer.filter(|_| !stops_early).map_or(owner, |printer| printer.min(owner));
            let alone = self.verdict_on(index..index + 1, Answers::BruteForce)?;
            return Ok(Some(FailingTest {
                index,
                passes_alone: alone.is_some_and(Verdict::is_pass),
            }));
        }

        let Some(index) = printer else { return Ok(None) };
        let before =
            if index > 0 { self.output(0..index)?.unwrap_or_default() } else { Vec::new() };
        let certain = |index| Ok(Some(FailingTest { index, passes_alone: false }));
        if stops_early {
            // `printer` is the last test that printed anything, so the next one fell silent.
            return certain((index + usize::from(!whole.is_empty())).min(self.count - 1));
        } else if index > 0 && lacks_lines_after(&before, &whole, expected) {
            return certain(index - 1);
        }
        let alone = self.output(index..index + 1)?.unwrap_or_default();
        let passes_alone =
            tokens(&alone).next().is_some() && self.starts_expected(&[before, alone].concat());
        Ok(Some(FailingTest { index, passes_alone }))
    }

    /// The test whose expected answer contains `difference`, if a brute force can tell.
    fn owner_of(&mut self, difference: Difference) -> Result<Option<usize>> {
        let (before, after) =
            self.expected.unwrap_or_default().split_at(difference.expected_at as usize);
        let starts_token =
            !difference.within_token && after.first().is_some_and(|&byte| !is_space(byte));
        let ordinal = tokens(before).count() + usize::from(starts_token);
        self.first_failing(|bisection, tests| {
            let input = bisection.write(tests)?;
            let Some(answer) = bisection.brute_answer(&input)? else { return Ok(None) };
            Ok(Some(tokens(&std::fs::read(&answer).on_file("read", &answer)?).count() >= ordinal))
        })
    }

    /// Whether the expected file starts with these whole lines.
    pub(super) fn starts_expected(&self, output: &[u8]) -> bool {
        let mut rules = self.referee.rules;
        if rules.mode == CompareMode::Exact {
            rules.mode = CompareMode::Lines;
        }
        match first_difference(self.expected.unwrap_or_default(), output, &rules) {
            Ok(Some(at)) => !at.within_token && at.output_at == output.len() as u64,
            other => other.is_ok(),
        }
    }
}

/// Whether the output after `before` matches again once some expected lines are skipped. If so, the
/// previous test's answer was cut short, and the next test is not at fault.
fn lacks_lines_after(before: &[u8], whole: &[u8], expected: &[u8]) -> bool {
    const LINES_COMPARED: usize = 30;
    const MAX_MISSING_LINES: usize = 1000;
    let lines = |text| -> Vec<Vec<&[u8]>> {
        <[u8]>::trim_ascii_end(text)
            .split(|&byte| byte == b'\n')
            .map(|line| tokens(line).collect())
            .collect()
    };
    let (expected, output) = (lines(expected), lines(whole));
    let at = before.iter().filter(|&&byte| byte == b'\n').count();
    let later = || output.iter().skip(at).take(LINES_COMPARED);
    (1..=expected.len().saturating_sub(output.len()).min(MAX_MISSING_LINES))
        .any(|missing| later().eq(expected.iter().skip(at + missing).take(later().len())))
}
