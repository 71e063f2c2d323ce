//! Where a Rust source gets its crates.

use std::path::PathBuf;

use super::settings::Dependencies;

#[derive(Clone, Debug, Hash)]
pub enum Crates {
    /// Those under `[dependencies]` in the judge's settings. With none, plain rustc is enough.
    Declared {
        dependencies: Dependencies,
        /// A lock file whose versions are to be used, if it exists.
        lock: Option<PathBuf>,
    },
    /// Those of the Cargo package of which the source is a target.
    OfPackage(CargoTarget),
}

/// A binary or an example, as Cargo's command line names it.
#[derive(Clone, Debug, Hash)]
pub struct CargoTarget {
    pub manifest: PathBuf,
    pub workspace_root: PathBuf,
    pub name: String,
    pub is_example: bool,
}

impl Crates {
    pub fn declared(dependencies: Dependencies) -> Self {
        Self::Declared { dependencies, lock: None }
    }

    pub fn need_cargo(&self) -> bool {
        !matches!(self, Self::Declared { dependencies, .. } if dependencies.is_empty())
    }

    pub fn target(&self) -> Option<&CargoTarget> {
        if let Self::OfPackage(target) = self { Some(target) } else { None }
    }

    /// What the source's own crate is called in symbols.
    pub fn own_name(&self) -> String {
        self.target().map_or("main", |target| &target.name).replace('-', "_")
    }
}

impl Default for Crates {
    fn default() -> Self {
        Self::declared(Dependencies::new())
    }
}
