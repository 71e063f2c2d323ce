//! The settings that a case or a group inherits from the folders above it.

use std::path::PathBuf;

use crate::support::error::Result;
use crate::support::yaml::Yaml;

/// The settings files that apply at one place, the nearest last.
#[derive(Clone, Default)]
pub struct Inherited(Vec<Yaml>);

impl Inherited {
    pub fn with(&self, files: &[PathBuf]) -> Result<Self> {
        let mut all = self.0.clone();
        for path in files {
            all.push(Yaml::read(path)?);
        }
        Ok(Self(all))
    }

    /// The nearest value of any of these keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Yaml> {
        self.0.iter().rev().find_map(|file| keys.iter().find_map(|key| file.get(key)))
    }
}
