//! The settings that a case or a group inherits from the folders above it.

use crate::support::yaml::Yaml;

/// The settings files that apply at one place, the nearest last.
#[derive(Clone, Default)]
pub struct Inherited(Vec<Yaml>);

impl Inherited {
    pub fn with(&self, nearer: Yaml) -> Self {
        Self(self.0.iter().cloned().chain([nearer]).collect())
    }

    /// The nearest value of any of these keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Yaml> {
        self.0.iter().rev().find_map(|file| keys.iter().find_map(|key| file.get(key)))
    }
}
