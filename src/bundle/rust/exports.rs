//! Where each library and its macros are in the bundle.

use std::collections::{BTreeSet, HashMap};

/// The module of the bundle's root that holds the libraries.
pub const PARENT_MODULE: &str = "bundled";

/// A library as the crates that use it see it.
pub struct Exports {
    pub module: String,
    pub macros: BTreeSet<String>,
}

impl Exports {
    pub fn path(&self) -> String {
        format!("crate::{PARENT_MODULE}::{}", self.module)
    }

    /// Where a macro that the library defines and exports is in the bundle.
    pub fn macro_path(&self, name: &str) -> String {
        format!("crate::{}", self.macro_name(name))
    }

    pub fn macro_name(&self, name: &str) -> String {
        format!("{}_{name}", self.module)
    }
}

/// What the rewriting of one crate has to know of all of them.
#[derive(Default)]
pub struct GlobalNames {
    /// How often each macro is defined.
    pub definitions: HashMap<String, usize>,
    /// The macros in which an argument starts a path, and so may be the name of a crate.
    pub path_macros: BTreeSet<String>,
    /// The paths of modules, each followed by a crate's name that means something else there.
    pub hidden_crates: BTreeSet<Vec<String>>,
    /// The macros that each library's module offers, its re-exports included.
    pub offered_macros: HashMap<String, Vec<String>>,
}
