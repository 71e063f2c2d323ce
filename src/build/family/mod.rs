//! What a language's table cannot say: how its sources are prepared for the compiler, and how to
//! learn everything that the compiler depended on.
//!
//! An online judge sees neither a source's name nor its neighbours. So in every language a source is
//! built and run as if it were alone, and a neighbour only supplies what it would otherwise lack.

mod c;
mod cargo;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

use std::ffi::OsString;
use std::path::Path;

pub use c::{Preprocessed, include_folders, precompile_if_asked, preprocess};
pub use cargo::{Crate, CrateGraph, crate_graph, metadata as cargo_metadata};

use super::command::Placeholders;
use super::compilation::Compilation;
use super::inputs::Inputs;
use super::{Build, BuildTarget, depfile, toolchain};
use crate::problem::Source;
use crate::problem::settings::Family;
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files;

pub trait Compiler {
    /// Patterns for the environment variables that the compiler reads, if they are known.
    fn relevant_variables(&self) -> Option<&'static str> {
        None
    }

    /// The compiler's command line, with its placeholders.
    fn words(&self, target: &BuildTarget) -> Result<Vec<String>> {
        Ok(target.compile_words())
    }

    /// A fingerprint of the compiler, as it is run in `folder`.
    fn identity(&self, compiler: &Path, folder: &Path) -> u64 {
        toolchain::identity(compiler, folder, self.relevant_variables())
    }

    /// What `{class}` stands for.
    fn class(&self, source: &Path) -> Result<String> {
        Ok(files::stem_of(source))
    }

    /// The name that the compiler wants the source to have.
    fn file_name(&self, source: &Path) -> Result<OsString> {
        Ok(source.file_name().unwrap_or_default().to_owned())
    }

    /// Makes the build, and gives what the compiler printed.
    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        compilation.run(runner, &compilation.program(compilation.command_with(values)?))
    }

    /// Whether to compile again after these errors. If so, the next attempt will differ: it may do
    /// without a precompiled header, or have a neighbour that the source turns out to need.
    fn should_retry(&mut self, _compilation: &Compilation, _errors: &str) -> bool {
        false
    }

    /// Begins to precompile headers in the background.
    fn warm_up(
        &self,
        _compilation: &Compilation,
        _runner: &mut Runner,
        _values: Placeholders,
    ) -> Result<()> {
        Ok(())
    }

    /// Adds to `inputs` what the compiler has just read or looked for.
    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        _runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        add_declared_inputs(compilation, values, inputs);
        Ok(())
    }

    /// What to do, if these errors say that the compiler is at fault, and not the source.
    fn advice_if_compiler_at_fault(&self, _errors: &str) -> Option<&'static str> {
        None
    }

    /// What to do about these errors in the source, if the compiler's own advice would mislead.
    fn advice_on_source(&self, _source: &Source, _errors: &str) -> Option<String> {
        None
    }

    /// The variables with which an interpreter runs the source as if it were alone.
    fn runtime_variables(
        &self,
        _cache: &Cache,
        _source: &Source,
    ) -> Result<Vec<(OsString, OsString)>> {
        Ok(Vec::new())
    }

    /// What the user should know about this build, ahead of the compiler's warnings.
    fn own_warning(&self) -> Option<&'static str> {
        None
    }
}

pub fn compiler_for(source: &Source) -> Box<dyn Compiler> {
    match source.language.family {
        Family::C => Box::<c::C>::default(),
        Family::Rust if source.crates.need_cargo() => Box::<cargo::Cargo>::default(),
        Family::Rust => Box::new(rust::Rust),
        Family::Java => Box::<java::Java>::default(),
        Family::Python => Box::new(python::Python),
        Family::Go => Box::<go::Go>::default(),
        Family::JavaScript => Box::new(javascript::JavaScript),
        Family::Other => Box::new(Other),
    }
}

/// A compilation that is used only to query the compiler.
pub fn query<'a>(
    cache: &'a Cache,
    target: &'a BuildTarget,
) -> Result<(Compilation<'a>, Placeholders)> {
    let mut values = Placeholders::new(target.source, "", target.limits);
    let compilation = Compilation::new(cache, target, &*compiler_for(target.source), &values)?;
    values.set_build_folder(compilation.staging());
    Ok((compilation, values))
}

/// A compiler known only from its `[languages]` table.
struct Other;

impl Compiler for Other {}

/// Adds what a language's `reads` or `deps-flags` name.
fn add_declared_inputs(compilation: &Compilation, values: &Placeholders, inputs: &mut Inputs) {
    let Source { path, language, .. } = compilation.target.source;
    match &language.reads {
        Some(words) => {
            words
                .iter()
                .for_each(|word| inputs.add_tree(&compilation.base.join(values.fill(word))));
        }
        None => {
            // The search order is unknown, but most compilers look beside the source first.
            let files = depfile::read_into(inputs, &values.deps_file(), compilation.base);
            let names = files.iter().filter_map(|file| file.file_name());
            inputs.paths.extend(names.map(|name| path.with_file_name(name)));
        }
    }
}
