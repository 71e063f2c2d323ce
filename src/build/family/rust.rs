//! Rust, which plain rustc compiles.

use std::ffi::OsString;
use std::path::Path;

use super::Compiler;
use crate::build::command::{Placeholders, option_values};
use crate::build::compilation::Compilation;
use crate::build::inputs::Inputs;
use crate::build::stack::Linker;
use crate::build::{Build, depfile};
use crate::problem::Source;
use crate::run::{Program, Runner};
use crate::support::error::Result;
use crate::support::text::shown;

pub const RELEVANT_VARIABLES: &str = "PATH RUSTC* RUST_TARGET_PATH LIBRARY_PATH SDKROOT MACOSX_*";

pub struct Rust;

impl Compiler for Rust {
    fn relevant_variables(&self) -> Option<&'static str> {
        Some(RELEVANT_VARIABLES)
    }

    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        let rustc = compilation.program(compilation.command_with(values)?);
        let stack = stack_option(compilation, runner, &rustc)?;
        compilation.run(runner, &rustc.with_args(stack))
    }

    fn advice_on_source(&self, source: &Source, errors: &str) -> Option<String> {
        advice_on_crates(source, errors).or_else(|| advice_on_edition(source, errors))
    }

    fn advice_if_compiler_at_fault(&self, errors: &str) -> Option<&'static str> {
        const TOO_OLD: [&str; 3] = [
            "error: argument for `--edition`",
            "error: the crate requires edition",
            "error: edition 2024 is unstable",
        ];
        TOO_OLD.iter().any(|start| errors.starts_with(start)).then_some(
            "install a newer Rust, or put `languages.rust.standard = \"2021\"` in judge.toml",
        )
    }

    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        _runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        add_sources(inputs, &values.deps_file(), compilation.base);
        add_libraries(inputs, compilation);
        Ok(())
    }
}

/// Adds the files in rustc's list at `depfile`, which are relative to `base`.
pub fn add_sources(inputs: &mut Inputs, depfile: &Path, base: &Path) {
    // A module is in `x.rs` or in `x/mod.rs`, and it is an error for both to exist.
    for file in depfile::read_into(inputs, depfile, base) {
        inputs.paths.insert(match file.parent().filter(|_| file.ends_with("mod.rs")) {
            Some(folder) => folder.with_extension("rs"),
            None => file.with_extension("").join("mod.rs"),
        });
    }
}

/// rustc does not list the libraries that it found for itself.
pub fn add_libraries(inputs: &mut Inputs, compilation: &Compilation) {
    for folder in option_values(&compilation.command, &["-L"]) {
        let folder =
            folder.to_str().and_then(|text| text.rsplit('=').next()).map_or(&*folder, Path::new);
        inputs.add_tree(&compilation.base.join(folder));
    }
}

/// The option that gives the program its stack, on a system where the linker decides that.
pub fn stack_option(
    compilation: &Compilation,
    runner: &mut Runner,
    rustc: &Program,
) -> Result<Option<OsString>> {
    let Some(bytes) = compilation.linked_stack() else { return Ok(None) };
    let mut cfg = Vec::new();
    runner.run(&rustc.with_args(["--print", "cfg"]), None, &mut cfg)?;
    let cfg = String::from_utf8_lossy(&cfg);
    let linker = Linker::new(
        cfg.contains("target_env=\"msvc\""),
        cfg.contains("target_pointer_width=\"32\""),
    );
    Ok(Some(format!("-Clink-arg={}", linker.stack_option(bytes, "")).into()))
}

fn advice_on_crates(source: &Source, errors: &str) -> Option<String> {
    const UNRESOLVED: [&str; 4] = [
        "unlinked crate `",
        "undeclared crate or module `",
        "can't find crate for `",
        "missing crate `",
    ];
    let after = UNRESOLVED.iter().find_map(|words| Some(errors.split_once(words)?.1))?;
    let name = after.split('`').next()?;
    let file = source.crates.target().map_or("judge.toml".to_owned(), |it| shown(&it.manifest));
    Some(format!("if `{name}` is a crate, declare it under [dependencies] in {file}"))
}

/// For the errors that edition 2024 gives on code that is right in 2021.
fn advice_on_edition(source: &Source, errors: &str) -> Option<String> {
    const SIGNS: [&str; 7] = [
        "keyword `gen`",
        "static_mut_refs",
        "extern blocks must be unsafe",
        "unsafe attribute used without unsafe",
        "implicitly-borrowing pattern",
        "default binding mode",
        "Rust 2024",
    ];
    let is_judges_choice = source.crates.target().is_none() && source.language.standard == "2024";
    (is_judges_choice && SIGNS.iter().any(|sign| errors.contains(sign))).then(|| {
        "it was built as edition 2024; if it is older code, put \
         `languages.rust.standard = \"2021\"` in judge.toml"
            .to_owned()
    })
}
