//! The settings that decide whether two outputs count as the same.

use super::Flags;
use crate::support::files::Form;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Tolerance,
    /// Line ends and encodings are made plain even where the comparison is exact.
    pub cleans_files: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The same tokens on the same lines, blank lines at the end aside.
    #[default]
    Lines,
    /// The same tokens.
    Tokens,
    /// The same whitespace too.
    Exact,
}

/// Two numbers match if either bound holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Rules {
    /// How inputs and expected files are read. On Windows an output loses its CRs, so they do too.
    pub fn form(&self) -> Form {
        if self.mode == Mode::Exact && !self.cleans_files && !cfg!(windows) {
            Form::Raw
        } else {
            Form::Clean
        }
    }

    /// With whatever these flags say in place of its own.
    pub fn with_flags(self, flags: &Flags) -> Self {
        Self {
            mode: flags.compare.unwrap_or(self.mode),
            ignore_case: flags.ignore_case.unwrap_or(self.ignore_case),
            tolerance: Tolerance {
                absolute: flags.abs_tolerance.map_or(self.tolerance.absolute, |bound| bound.0),
                relative: flags.rel_tolerance.map_or(self.tolerance.relative, |bound| bound.0),
            },
            ..self
        }
    }
}

impl Tolerance {
    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }
}
