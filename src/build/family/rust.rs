//! Rust, which plain rustc compiles.

use std::ffi::OsString;
use std::path::Path;

use super::{Compiler, crates};
use crate::build::command::{Placeholders, option_values};
use crate::build::compilation::Compilation;
use crate::build::inputs::Inputs;
use crate::build::stack::Linker;
use crate::build::{Build, depfile};
use crate::problem::{CargoFiles, Source};
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::files::fingerprint;
use crate::support::text::shown;

#[derive(Default)]
pub struct Rust {
    crate_flags: Vec<OsString>,
}

impl Compiler for Rust {
    fn relevant_variables(&self) -> Option<&'static str> {
        Some("PATH RUSTC* RUST_TARGET_PATH LIBRARY_PATH SDKROOT MACOSX_*")
    }

    fn link(&mut self, compilation: &Compilation, runner: &mut Runner) -> Result<Build<u64>> {
        let linkage = match crates::link(compilation, runner)? {
            Build::Ready(linkage) => linkage,
            Build::Rejected(errors) => return Ok(Build::Rejected(errors)),
        };
        self.crate_flags = linkage.flags.iter().map(OsString::from).collect();
        Ok(Build::Ready(fingerprint(linkage)))
    }

    fn prepare(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Vec<OsString>> {
        let mut extra = self.crate_flags.clone();
        if let Some(bytes) = compilation.linked_stack() {
            let print_cfg = compilation
                .program(compilation.command_with(values)?)
                .with_args(["--print", "cfg"]);
            let mut messages = Vec::new();
            runner.run(&print_cfg, None, &mut messages)?;
            let messages = String::from_utf8_lossy(&messages);
            let linker = Linker::new(
                messages.contains("target_env=\"msvc\""),
                messages.contains("target_pointer_width=\"32\""),
            );
            extra.push(format!("-Clink-arg={}", linker.stack_option(bytes, "")).into());
        }
        Ok(extra)
    }

    fn advice_on_source(&self, source: &Source, errors: &str) -> Option<String> {
        const UNRESOLVED: [&str; 4] = [
            "unlinked crate `",
            "undeclared crate or module `",
            "can't find crate for `",
            "missing crate `",
        ];
        let after = UNRESOLVED.iter().find_map(|words| Some(errors.split_once(words)?.1))?;
        let name = after.split('`').next()?;
        Some(match &source.cargo {
            Some(CargoFiles { manifest, .. }) => format!(
                "if `{name}` is a crate, declare it under [dependencies] in {}; if it is there under \
                 another name, or only a macro names it, declare it in judge.toml too",
                shown(manifest)
            ),
            None => {
                format!("if `{name}` is a crate, declare it under [dependencies] in judge.toml")
            }
        })
    }

    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        _runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        // A module is in `x.rs` or in `x/mod.rs`, and it is an error for both to exist.
        for file in depfile::read_into(inputs, &values.deps_file(), compilation.base) {
            inputs.paths.insert(match file.parent().filter(|_| file.ends_with("mod.rs")) {
                Some(folder) => folder.with_extension("rs"),
                None => file.with_extension("").join("mod.rs"),
            });
        }
        // rustc does not list the libraries that it found for itself.
        for folder in option_values(&compilation.command, &["-L"]) {
            let folder = folder
                .to_str()
                .and_then(|text| text.rsplit('=').next())
                .map_or(&*folder, Path::new);
            inputs.add_tree(&compilation.base.join(folder));
        }
        Ok(())
    }
}
