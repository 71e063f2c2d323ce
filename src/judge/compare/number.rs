//! Numbers as judges define them: decimal, with an optional exponent, and no `inf`, `nan` or hex.

use crate::problem::settings::Tolerance;

/// How far an output number is from the expected one.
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
        // Two numbers that are the same double, such as 0 and 1e-4000, still differ by something.
        let differ_below_precision =
            wanted == found && !ExactDecimal::of(expected).equals(&ExactDecimal::of(output));
        let absolute =
            if differ_below_precision { 0_f64.next_up() } else { (found - wanted).abs() };
        Some(Self { absolute, scale: wanted.abs() })
    }

    pub fn relative(&self) -> f64 {
        self.absolute / self.scale
    }
}

pub fn within(expected: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
    Distance::between(expected, output).is_some_and(|distance| {
        tolerance.absolute.is_some_and(|bound| distance.absolute <= bound)
            || tolerance.relative.is_some_and(|bound| distance.absolute <= bound * distance.scale)
    })
}

/// A number as its digits, from the first to the last that is not zero.
struct ExactDecimal<'a> {
    /// The significant digits, which may include the decimal point.
    digits: &'a str,
    /// The power of ten of the first digit.
    exponent: i64,
    is_negative: bool,
}

impl<'a> ExactDecimal<'a> {
    fn of(number: &'a [u8]) -> Self {
        let number = str::from_utf8(number).unwrap_or_default();
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let from_first = mantissa.trim_start_matches(['+', '-', '0', '.']);
        let first = (mantissa.len() - from_first.len()) as i64;
        let point = mantissa.find('.').unwrap_or(mantissa.len()) as i64;
        let place = point - first - i64::from(first < point);
        Self {
            digits: from_first.trim_end_matches(['0', '.']),
            exponent: exponent.parse().unwrap_or(i64::MIN).saturating_add(place),
            is_negative: number.starts_with('-'),
        }
    }

    fn equals(&self, other: &Self) -> bool {
        let digits = |number: &Self| number.digits.bytes().filter(u8::is_ascii_digit);
        let is_same_scale =
            (self.exponent, self.is_negative) == (other.exponent, other.is_negative);
        digits(self).eq(digits(other)) && (is_same_scale || self.digits.is_empty())
    }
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
    fn big_integers_are_told_apart() {
        let tolerance = Tolerance { absolute: Some(0.5), relative: None };
        assert!(!within(b"1000000000000000000", b"1000000000000000001", tolerance));
    }
}
