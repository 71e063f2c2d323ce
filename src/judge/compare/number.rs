//! Numbers as judges define them: decimal, with an optional exponent, and no `inf`, `nan` or hex.

use std::cmp::Reverse;

use crate::problem::settings::Tolerance;

/// How far an output number is from the expected one, as near as a message needs it.
pub struct Distance {
    pub absolute: f64,
    /// The size of the expected number.
    scale: f64,
}

impl Distance {
    pub fn between(expected: &[u8], output: &[u8]) -> Option<Self> {
        // Integers beyond 2^53 that differ can be the same double.
        if let Some(wanted) = integer(expected)
            && let Some(found) = integer(output)
        {
            return Some(Self {
                absolute: wanted.abs_diff(found) as f64,
                scale: wanted.unsigned_abs() as f64,
            });
        }
        let (wanted, found) = (real(expected)?, real(output)?);
        Some(Self { absolute: (found - wanted).abs(), scale: wanted.abs() })
    }

    pub fn relative(&self) -> f64 {
        self.absolute / self.scale
    }
}

/// Whether `|output - expected|` is at most one of the bounds, in exact decimal arithmetic.
pub fn within(expected: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
    let Some((wanted, found)) = real(expected).zip(real(output)) else { return false };
    let holds = |bound: f64, scale: f64, exact_scale: &[u8]| {
        let (error, allowed) = ((found - wanted).abs(), bound * scale);
        // Doubles decide, unless their own rounding could tip the balance.
        let rounding = 4.0 * f64::EPSILON * wanted.abs().max(found.abs()).max(allowed);
        if (error - allowed).abs() > rounding + f64::MIN_POSITIVE {
            return error < allowed;
        }
        let allowed = product(exact_scale, bound);
        let [wanted, found] = [expected, output].map(terms);
        let slack = |a: &[Term], b: &[Term]| [&allowed, a, &negated(b)].concat();
        !is_negative(slack(&wanted, &found)) && !is_negative(slack(&found, &wanted))
    };
    tolerance.absolute.is_some_and(|bound| holds(bound, 1.0, b"1"))
        || tolerance.relative.is_some_and(|bound| holds(bound, wanted.abs(), expected))
}

/// Whether `output` has fewer digits than `expected`, and is right as far as they go.
pub fn is_rounding_of(expected: &[u8], output: &[u8]) -> bool {
    let last_place = |token| real(token).and(terms(token).last().map(|term| term.power));
    let Some((wanted, found)) = last_place(expected).zip(last_place(output)) else { return false };
    let half_a_unit = format!("5e{}", found.saturating_sub(1)).parse().ok();
    let absolute = half_a_unit.filter(|bound: &f64| bound.is_finite());
    found > wanted && within(expected, output, Tolerance { absolute, relative: None })
}

/// `factor × 10^power`. A number is the sum of a term for each of its digits.
#[derive(Clone, Copy)]
struct Term {
    factor: i128,
    power: i64,
}

/// `number` must be one that [`real`] accepts.
fn terms(number: &[u8]) -> Vec<Term> {
    let number = str::from_utf8(number).unwrap_or_default();
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let sign = if mantissa.starts_with('-') { -1 } else { 1 };
    let whole_digits =
        mantissa.split('.').next().unwrap_or_default().trim_start_matches(['+', '-']);
    // The number is finite, so an exponent that is too long to parse is far below zero.
    let exponent = exponent.parse::<i32>().unwrap_or(i32::MIN);
    let powers = (i64::MIN..i64::from(exponent) + whole_digits.len() as i64).rev();
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).map(|digit| i128::from(digit - b'0'));
    digits.zip(powers).map(|(digit, power)| Term { factor: sign * digit, power }).collect()
}

/// `|number| × bound`. The shortest decimal of a double is the one that was typed for it.
fn product(number: &[u8], bound: f64) -> Vec<Term> {
    let of_bound = terms(format!("{bound:e}").as_bytes());
    let factor = of_bound.iter().fold(0, |sum, term| sum * 10 + term.factor);
    let power = of_bound.last().map_or(0, |term| term.power);
    let times_bound = |it: Term| Term { factor: it.factor.abs() * factor, power: it.power + power };
    terms(number).into_iter().map(times_bound).collect()
}

fn negated(terms: &[Term]) -> Vec<Term> {
    terms.iter().map(|&term| Term { factor: -term.factor, ..term }).collect()
}

/// Adds from the highest power down. A sum that saturates is too large for the rest to change its sign.
fn is_negative(mut terms: Vec<Term>) -> bool {
    terms.sort_by_key(|term| Reverse(term.power));
    let (mut sum, mut place) = (0_i128, terms.first().map_or(0, |term| term.power));
    for Term { factor, power } in terms {
        let shift = 10_i128.saturating_pow(u32::try_from(place - power).unwrap_or(u32::MAX));
        (sum, place) = (sum.saturating_mul(shift).saturating_add(factor), power);
    }
    sum < 0
}

pub fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// Rust's grammar is the judges' plus `inf` and `nan`, which are not finite.
pub fn real(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_decimal_tokens_are_numbers() {
        for token in ["1", "+1", "-0", "1.", ".5", "1e3", "1.E-3", "007"] {
            assert!(real(token.as_bytes()).is_some(), "{token}");
        }
        for token in
            ["", ".", "-", "e3", "1e", "inf", "-Infinity", "NaN", "0x10", "1,5", "1_0", "1e999"]
        {
            assert!(real(token.as_bytes()).is_none(), "{token}");
        }
    }

    #[test]
    fn a_tolerance_of_zero_accepts_only_the_same_value() {
        let zero = Tolerance { absolute: Some(0.0), relative: Some(0.0) };
        for (a, b) in [("0", "-0.0e7"), ("1.50", "+15e-1"), ("100", "1e2"), (".025", "2.5E-2")] {
            assert!(within(a.as_bytes(), b.as_bytes(), zero), "{a} {b}");
        }
        for (a, b) in [("0", "1e-4000"), ("1e-400", "-1e-400"), ("0.1", "0.10000000000000000001")] {
            assert!(!within(a.as_bytes(), b.as_bytes(), zero), "{a} {b}");
            assert!(within(a.as_bytes(), b.as_bytes(), Tolerance { absolute: Some(1e-9), ..zero }));
        }
    }

    #[test]
    fn an_error_of_exactly_the_bound_passes_and_the_next_digit_does_not() {
        // The numbers are built from integers, in units of 1e-7.
        let decimal = |units: i128| {
            let (sign, size) = (if units < 0 { "-" } else { "" }, units.abs());
            format!("{sign}{}.{:07}", size / 10_000_000, size % 10_000_000)
        };
        let absolute = Tolerance { absolute: Some(1e-6), relative: None };
        let relative = Tolerance { absolute: None, relative: Some(2.5e-4) };
        let mut state = 7_u64;
        for digits in (0..2000).map(|round| round % 30) {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let sign = if state >> 63 == 0 { 1 } else { -1 };
            let size = i128::from(state >> 8).pow(2) % 10_i128.pow(digits) + 1;
            for (tolerance, wanted, bound) in [(absolute, size, 10), (relative, size * 4000, size)]
            {
                for (error, passes) in
                    [(bound, true), (-bound, true), (bound + 1, false), (-bound - 1, false)]
                {
                    let (wanted, found) = (decimal(sign * wanted), decimal(sign * wanted + error));
                    let verdict = within(wanted.as_bytes(), found.as_bytes(), tolerance);
                    assert_eq!(verdict, passes, "{wanted} {found} {tolerance:?}");
                }
            }
        }
    }

    #[test]
    fn a_rounding_has_fewer_digits_that_are_all_right() {
        for (expected, output) in [("1000001.000", "1e+06"), ("0.666666", "0.67"), ("-2.49", "-2")]
        {
            assert!(is_rounding_of(expected.as_bytes(), output.as_bytes()), "{output}");
        }
        for (expected, output) in
            [("0.666666", "0.66"), ("0.5", "0.5001"), ("3", "4"), ("1.5", "x")]
        {
            assert!(!is_rounding_of(expected.as_bytes(), output.as_bytes()), "{output}");
        }
    }

    #[test]
    fn big_integers_are_told_apart() {
        let tolerance = Tolerance { absolute: Some(0.5), relative: None };
        assert!(!within(b"1000000000000000000", b"1000000000000000001", tolerance));
    }
}
