//! Rust with crates, which Cargo builds: with the user's toolchain, configuration and lock file,
//! and in one target folder, so that contests with the same dependencies share their builds.
//!
//! The solution's own binary is written elsewhere than Cargo expects. So Cargo makes it anew each
//! time that it is asked, and can never hand back that of another package with the same name.

mod graph;
mod messages;
pub mod metadata;
mod options;
mod receipts;
mod session;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use graph::{Crate, CrateGraph, crate_graph};
use receipts::Receipts;
use session::Session;

use super::{Compiler, rust};
use crate::build::command::{BINARY, Placeholders};
use crate::build::compilation::Compilation;
use crate::build::inputs::Inputs;
use crate::build::{Build, BuildTarget, toolchain};
use crate::problem::Source;
use crate::run::{Runner, find_executable};
use crate::support::error::{FileContext, Result};
use crate::support::files::{self, fingerprint};

#[derive(Default)]
pub struct Cargo {
    /// What the last build depended on.
    inputs: Inputs,
}

impl Compiler for Cargo {
    fn words(&self, target: &BuildTarget) -> Result<Vec<String>> {
        options::words(target)
    }

    fn identity(&self, cargo: &Path, folder: &Path) -> u64 {
        const OWN: &str = "CARGO_HOME CARGO_BUILD_* CARGO_TARGET_*_* CARGO_UNSTABLE_* CC CFLAGS";
        let rustc = find_executable(Path::new("rustc")).unwrap_or_default();
        fingerprint((
            toolchain::identity(cargo, folder, Some(OWN)),
            toolchain::identity(&rustc, folder, Some(rust::RELEVANT_VARIABLES)),
        ))
    }

    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        let session = Session::open(compilation, runner)?;
        let started = SystemTime::now();
        self.inputs = session.settings_inputs();
        compilation.log_inputs(self.inputs.paths.iter().cloned());
        let receipts = Receipts { session: &session, started };
        let mut removed = HashSet::new();
        let messages = loop {
            let messages = session.build(runner, values)?;
            if !receipts.remove_stale(&messages, &mut removed) {
                break messages;
            }
        };
        receipts.add_inputs(&messages, &mut self.inputs);
        rust::add_sources(&mut self.inputs, &session.depfile(), &session.workspace_root);
        self.inputs.paths.retain(|path| !path.starts_with(&session.target_folder));
        if let Some(errors) = session.errors(&messages)? {
            return Ok(Build::Rejected(errors));
        }
        // Windows keeps a program's symbols in a file beside it.
        for file in files::children(&session.output_folder()) {
            let kept = values.build_folder().join(file.file_name().unwrap_or_default());
            files::os::rename(&file, &kept).on_file("create", &kept)?;
        }
        let binary = values.build_folder().join(BINARY);
        binary.metadata().on_file("find Cargo's build", &binary)?;
        graph::save_features(&messages, &values.build_folder())?;
        Ok(Build::Ready(messages.warnings()))
    }

    fn advice_on_source(&self, source: &Source, errors: &str) -> Option<String> {
        rust::Rust.advice_on_source(source, errors)
    }

    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        _runner: &mut Runner,
        _values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        self.inputs.paths.append(&mut inputs.paths);
        *inputs = std::mem::take(&mut self.inputs);
        rust::add_libraries(inputs, compilation);
        Ok(())
    }
}

/// Each place at which a manifest, and the manifest of a workspace around it, may be.
fn manifests_for(manifest: &Path) -> impl Iterator<Item = PathBuf> {
    manifest.ancestors().skip(1).map(|folder| folder.join(metadata::MANIFEST))
}
