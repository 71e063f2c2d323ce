//! Numbers as judges define them: decimal, with an optional exponent. `inf`, `nan` and hex are text.

use crate::settings::Tolerance;

/// How far an output number is from the expected one.
pub struct Distance {
    pub absolute: f64,
    /// The size of the expected number.
    scale: f64,
}

impl Distance {
    pub fn between(expected: &[u8], output: &[u8]) -> Option<Self> {
        // Integers beyond 2^53 that differ can be the same double.
        if let Some((wanted, found)) =
            integer(expected).and_then(|wanted| Some((wanted, integer(output)?)))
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

pub fn within(expected: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
    Distance::between(expected, output).is_some_and(|distance| {
        tolerance.absolute.is_some_and(|bound| distance.absolute <= bound)
            || tolerance.relative.is_some_and(|bound| distance.absolute <= bound * distance.scale)
    })
}

pub fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// Rust's grammar is the judges' plus `inf` and `nan`, which are not finite.
fn real(token: &[u8]) -> Option<f64> {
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
    fn big_integers_are_told_apart() {
        let tolerance = Tolerance { absolute: Some(0.5), relative: None };
        assert!(!within(b"1000000000000000000", b"1000000000000000001", tolerance));
    }
}
