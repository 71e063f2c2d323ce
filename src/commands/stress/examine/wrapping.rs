//! Overflow that no check shows: in Java, Go and their like, and in any conversion to a narrower type.

use crate::commands::stress::reach::Workload;
use crate::commands::stress::trial::Counterexample;
use crate::judge::Checked;
use crate::problem::settings::Family;
use crate::problem::{Problem, Role, Source};
use crate::support::files::TextFile;
use crate::support::text::matches_any;

/// The least number whose square does not fit in an `int`.
const LARGE: u128 = 46_341;

/// The least number whose factorial does not fit in an `int`.
const BEYOND_TINY: u128 = 13;

/// The inputs on which a program's arithmetic is exact, unless a check has failed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exact {
    /// On others, a factorial or `1 << n` may wrap although every number in sight is small.
    OnTinyInputs,
    /// No check sees a conversion to a narrower type, or an infinity that is too small.
    OnSmallNumbers,
    Always,
}

/// `smallest` is the smallest input that is known to fail, and `checked` has the brute force's run
/// with checks and the solution's.
pub fn is_suspected(
    problem: &Problem,
    example: &Counterexample,
    smallest: &[u8],
    [brute, solution]: [&Checked; 2],
) -> bool {
    // Python's integers do not wrap.
    let may_wrap = |role: Role, checked: &Checked| {
        let family = problem.source(role).ok().flatten().map(|it| it.language.family);
        matches!(checked, Checked::Unknown) && family != Some(Family::Python)
    };
    let is_solution_at_fault = matches!(solution, Checked::Failed(_));
    // A crash or a TLE is no disagreement, and so says nothing against the brute force.
    let least =
        if example.signature.needs_answer() { Exact::OnTinyInputs } else { Exact::OnSmallNumbers };
    let exact =
        problem.source(Role::Brute).ok().flatten().map(|it| Exact::of(it, brute).max(least));
    // Shrinking drives numbers toward zero, so a large one that is left is needed for the failure.
    let is_beyond_brute = exact.is_some_and(|exact| !exact.covers(Workload::of(smallest)));
    let is_in_doubt = if may_wrap(Role::Brute, brute) {
        let is_large = |answer: &[u8]| Workload::of(answer).largest_number >= LARGE;
        is_beyond_brute || example.answer.as_deref().is_some_and(is_large)
    } else {
        let allows_rounding = problem.settings.compare_rules().tolerance.is_set();
        is_beyond_brute && !is_solution_at_fault && !allows_rounding
    };
    let mismatch = example.result.evidence.as_ref().and_then(|it| it.mismatch.as_ref());
    is_in_doubt
        || mismatch.and_then(|it| it.integers()).is_some_and(|[expected, output]| {
            (looks_wrapped(expected, output) && !is_solution_at_fault)
                || (looks_wrapped(output, expected) && may_wrap(Role::Main, solution))
        })
}

impl Exact {
    fn of(source: &Source, checked: &Checked) -> Self {
        /// These wrap or round without failing any check.
        const UNCHECKED: &str = "unsigned uint* short bitset wrapping_* double float f64 pow";
        let code = TextFile::clean(&source.path).read_to_string().unwrap_or_default();
        let mentions = |names: &str| {
            let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| matches_any(names, word))
        };
        match source.language.family {
            Family::Python if mentions("numpy") || has_float_division(&code) => Self::OnTinyInputs,
            Family::Python if mentions("float* sqrt") => Self::OnSmallNumbers,
            Family::Python => Self::Always,
            // A language of the user's own may have integers of any size.
            Family::Other if source.language.name != "kotlin" => Self::OnSmallNumbers,
            _ if matches!(checked, Checked::Unknown) || mentions(UNCHECKED) => Self::OnTinyInputs,
            _ => Self::OnSmallNumbers,
        }
    }

    fn covers(self, Workload { length, largest_number }: Workload) -> bool {
        match self {
            Self::OnTinyInputs => largest_number.max(length as u128) < BEYOND_TINY,
            Self::OnSmallNumbers => largest_number < LARGE,
            Self::Always => true,
        }
    }
}

/// Only whole lines are taken for comments, since a `#` further on may be a wall in a grid.
fn has_float_division(python: &str) -> bool {
    let mut statements = python.lines().filter(|line| !line.trim_start().starts_with('#'));
    statements.any(|statement| statement.replace("//", "").contains('/'))
}

/// Whether `got` is what a narrow type could make of the true number `wanted`.
fn looks_wrapped(got: i128, wanted: i128) -> bool {
    let (small, large) = (got.unsigned_abs(), wanted.unsigned_abs());
    // A solution that prints its infinity, such as 2^60 or 2^63 - 1, is congruent to 0 or to -1.
    let is_infinity = large >> 40 > 0 && (large.is_power_of_two() || (large + 1).is_power_of_two());
    // Of 2^31 and its negative, the negative is the wrapped one.
    let is_narrower = (small, got) < (large, wanted);
    let is_congruent = got.wrapping_sub(wanted) % (1 << 32) == 0 && is_narrower && !is_infinity;
    // A sum or a maximum is then wrong by any amount, but shrinking stops soon after the edge.
    let is_just_past = |bits: u32| (1 << bits..4 << bits).contains(&large) && small < large;
    // `pow` may be off in the last bits of a double.
    let is_double = got == got as f64 as i128;
    let is_rounded = large >= 1 << 53 && is_double && got.abs_diff(wanted) <= large >> 51;
    is_congruent || is_just_past(31) || is_just_past(63) || is_rounded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_or_rounded_number_is_told_from_one_that_is_only_wrong() {
        for (got, wanted) in [
            (-(1 << 31), 1 << 31),
            (5, (7 << 32) + 5),
            (1 << 30, 1 << 31),
            (1 << 53, (1 << 53) + 1),
            (3_i128.pow(34) + 1, 3_i128.pow(34)),
        ] {
            assert!(looks_wrapped(got, wanted) && !looks_wrapped(wanted, got), "{got}");
        }
        for (got, wanted) in
            [(3, 4), (-1, i32::MAX.into()), (-1, i64::MAX.into()), (-1, 10_i128.pow(18))]
        {
            assert!(!looks_wrapped(got, wanted), "{wanted}");
        }
    }
}
