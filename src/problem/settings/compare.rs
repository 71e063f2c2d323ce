//! The settings that decide whether two outputs count as the same.

use std::str::FromStr;

use super::PartialSettings;
use crate::support::limits::ShouldBe;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CompareRules {
    pub mode: CompareMode,
    pub ignore_case: bool,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompareMode {
    /// The same tokens on the same lines, blank lines at the end aside.
    #[default]
    Lines,
    /// The same tokens.
    Tokens,
    /// The same tokens and the same whitespace.
    Exact,
    /// Nothing is compared, as for a problem with many answers and no checker.
    None,
}

/// Two numbers match if either bound holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl CompareRules {
    pub fn overridden_by(self, settings: &PartialSettings) -> Self {
        Self {
            mode: settings.compare.unwrap_or(self.mode),
            ignore_case: settings.ignore_case.unwrap_or(self.ignore_case),
            tolerance: Tolerance {
                absolute: settings.abs_tolerance.map_or(self.tolerance.absolute, |bound| bound.0),
                relative: settings.rel_tolerance.map_or(self.tolerance.relative, |bound| bound.0),
            },
        }
    }
}

impl FromStr for CompareMode {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        match text.trim().to_lowercase().as_str() {
            "lines" => Ok(Self::Lines),
            "tokens" => Ok(Self::Tokens),
            "exact" => Ok(Self::Exact),
            "none" => Ok(Self::None),
            _ => Err(ShouldBe("\"lines\", \"tokens\", \"exact\" or \"none\"")),
        }
    }
}

impl Tolerance {
    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }
}
