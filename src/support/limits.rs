//! What a run may use, what it did use, and how people write both.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the program and its children.
    pub time: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    pub stack: Bytes,
    /// Bytes on stdout.
    pub output: Bytes,
}

impl Limits {
    /// How long a program may wait with nothing to do. Waiting for a core does not count.
    pub fn idle(&self) -> Duration {
        self.time + Duration::from_secs(1)
    }
}

/// Which limit a run went over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Time,
    Idle,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn whole_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn whole_mib(self) -> u64 {
        self.0 >> 20
    }

    pub fn as_mib(self) -> f64 {
        self.0 as f64 / Self::mib(1).0 as f64
    }
}

/// Why a value does not parse.
#[derive(Debug, PartialEq)]
pub struct ShouldBe(pub &'static str);

impl fmt::Display for ShouldBe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it should be {}", self.0)
    }
}

impl std::error::Error for ShouldBe {}

impl FromStr for Bytes {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: ShouldBe =
            ShouldBe("a positive size such as \"256MiB\", \"1GiB\" or a number of MiB");
        let (number, unit) = split_unit(text, EXPECTED)?;
        // Judges write MB for MiB, so the decimal spellings are binary here too.
        let shift = match unit.as_str() {
            "b" | "byte" => 0,
            "k" | "kb" | "kib" | "kbyte" | "kilobyte" | "kibibyte" => 10,
            "" | "m" | "mb" | "mib" | "mbyte" | "megabyte" | "mebibyte" => 20,
            "g" | "gb" | "gib" | "gbyte" | "gigabyte" | "gibibyte" => 30,
            _ => return Err(EXPECTED),
        };
        let bytes = number * f64::from(1 << shift);
        let sensible = 1.0..=(1u64 << 50) as f64;
        sensible.contains(&bytes).then_some(Self(bytes as u64)).ok_or(EXPECTED)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (amount, unit) = match self.0 {
            0..1024 => (self.0 as f64, "B"),
            1024..1_048_576 => (self.0 as f64 / 1024.0, "KiB"),
            _ => (self.as_mib(), "MiB"),
        };
        write!(f, "{} {unit}", (amount * 10.0).round() / 10.0)
    }
}

/// A duration as people write and read it: `500ms`, `1.5s` or a number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(pub Duration);

impl Time {
    pub const fn seconds(count: u64) -> Self {
        Self(Duration::from_secs(count))
    }
}

impl FromStr for Time {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: ShouldBe = ShouldBe(
            "a time from 1ms to a day, such as \"500ms\", \"1.5s\" or a number of seconds",
        );
        let (number, unit) = split_unit(text, EXPECTED)?;
        let seconds = match unit.as_str() {
            "ms" | "msec" | "millisecond" => number / 1000.0,
            "" | "s" | "sec" | "second" => number,
            "min" | "minute" => number * 60.0,
            _ => return Err(EXPECTED),
        };
        if !(0.001..=86_400.0).contains(&seconds) {
            return Err(EXPECTED);
        }
        Ok(Self(Duration::from_secs_f64(seconds)))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = (self.0.as_secs_f64() * 1000.0).round();
        if millis < 1000.0 {
            write!(f, "{millis} ms")
        } else {
            write!(f, "{} s", (millis / 10.0).round() / 100.0)
        }
    }
}

/// The number and the unit of a quantity, with the unit in lower case and in the singular.
fn split_unit(text: &str, expected: ShouldBe) -> Result<(f64, String), ShouldBe> {
    let text = text.trim().trim_end_matches('.');
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text[number.len()..].to_ascii_lowercase();
    let singular = unit.strip_suffix('s').filter(|singular| singular.len() > 2);
    let is_grouped = number.replace([',', ' '], "").parse::<u64>().is_ok();
    let error = if is_grouped { ShouldBe("written with no thousands separator") } else { expected };
    Ok((decimal(number.trim_end()).ok_or(error)?, singular.unwrap_or(&unit).to_owned()))
}

/// A number with a decimal point or a decimal comma. `1,500` has two readings, and so is none.
pub fn decimal(text: &str) -> Option<f64> {
    match text.split_once(',') {
        Some((whole, fraction)) if fraction.len() == 3 && whole != "0" => None,
        _ => text.replace(',', ".").parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary_and_default_to_mib() {
        for text in [
            "256",
            "256MB",
            "256 MiB",
            "256m",
            "0.25GiB",
            "262144KiB",
            "256 megabytes",
            "0,25 GB",
            "256\u{a0}Mebibytes",
        ] {
            assert_eq!(text.parse(), Ok(Bytes::mib(256)), "{text}");
        }
        for text in ["", "0", "-1", "1e30", "nan", "inf", "12 parsecs", "1,024 MB", "256 ms"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    #[test]
    fn times_default_to_seconds() {
        for text in
            ["1.5", "1.5s", "1500ms", " 1500 MS ", "1,5 s", "1.5 seconds", "1500 msec", "1.5 sec."]
        {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(1500))), "{text}");
        }
        for text in ["", "0", "-2s", "fast", "1e99", "2h", "1,500 ms", "1,500"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }
}
