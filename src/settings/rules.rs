//! The settings that decide whether two outputs count as the same.

use crate::files::Form;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Tolerance,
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
    /// How inputs and expected files are read.
    pub fn form(&self) -> Form {
        if self.mode == Mode::Exact { Form::Raw } else { Form::Clean }
    }
}

impl Tolerance {
    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }
}
