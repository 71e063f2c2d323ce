//! Overflow that no check shows: in Java, Go and their like, and in any conversion to a narrower type.

use crate::commands::stress::reach::Workload;
use crate::commands::stress::trial::Counterexample;
use crate::judge::Checked;
use crate::problem::settings::Family;
use crate::problem::{Problem, Role};
use crate::support::files::TextFile;
use crate::support::text::matches_any;

/// The least number whose square does not fit in an `int`.
const LARGE: u128 = 46_341;

/// `smallest` is the smallest input that is known to fail, and `checked` has the brute force's run
/// with checks and the solution's.
pub fn is_suspected(
    problem: &Problem,
    example: &Counterexample,
    smallest: &[u8],
    checked: [&Checked; 2],
) -> bool {
    // Python's integers do not wrap.
    let may_wrap = |role: Role, checked: &Checked| {
        let family = problem.source(role).ok().flatten().map(|it| it.language.family);
        matches!(checked, Checked::Unknown) && family != Some(Family::Python)
    };
    // Shrinking drives numbers toward zero, so a large one that is left is needed for the failure.
    let has_large = |text: &[u8]| Workload::of(text).largest_number >= LARGE;
    if may_wrap(Role::Brute, checked[0])
        && (has_large(smallest) || example.answer.as_deref().is_some_and(has_large))
    {
        return true;
    }
    // A remainder or a minimum hides such an error from the test below.
    if has_large(smallest)
        && !matches!(checked[1], Checked::Failed(_))
        && brute_may_lose_digits(problem)
    {
        return true;
    }
    let mismatch = example.result.evidence.as_ref().and_then(|it| it.mismatch.as_ref());
    mismatch.and_then(|it| it.integers()).is_some_and(|[expected, output]| {
        (looks_wrapped(expected, output) && !matches!(checked[1], Checked::Failed(_)))
            || (looks_wrapped(output, expected) && may_wrap(Role::Main, checked[1]))
    })
}

/// No check sees a conversion to a narrower type, an unsigned number that wraps or a rounding. Only
/// Python's integers are safe from all three.
fn brute_may_lose_digits(problem: &Problem) -> bool {
    let Some(brute) = problem.source(Role::Brute).ok().flatten() else { return false };
    let has_floats = || {
        let code = TextFile::clean(&brute.path).read_to_string().unwrap_or_default();
        let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| matches_any("float* sqrt numpy", word))
            || code.replace("//", "").contains('/')
    };
    (brute.language.family != Family::Python || has_floats())
        && !problem.settings.compare_rules().tolerance.is_set()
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
