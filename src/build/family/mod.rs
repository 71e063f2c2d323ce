//! What a language's table cannot say: how its sources are prepared for the compiler, and how to
//! learn everything that the compiler depended on.

mod artifact_stamps;
mod c;
mod cargo_messages;
mod crates;
mod java;
mod rust;

use std::ffi::OsString;
use std::path::Path;

pub use c::{Preprocessed, include_folders, precompile_if_asked, preprocess};
pub use crates::{Crate, crate_graph};

use super::command::Placeholders;
use super::compilation::Compilation;
use super::inputs::Inputs;
use super::{Build, BuildTarget, depfile};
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

    /// What `{class}` stands for.
    fn class(&self, source: &Path) -> Result<String> {
        Ok(files::stem_of(source))
    }

    /// The name that the compiler wants the source to have.
    fn file_name(&self, source: &Path) -> Result<OsString> {
        Ok(source.file_name().unwrap_or_default().to_owned())
    }

    /// Builds what the source links with, and returns a number that changes when that does. This
    /// runs even if the source itself needs no build.
    fn link(&mut self, _compilation: &Compilation, _runner: &mut Runner) -> Result<Build<u64>> {
        Ok(Build::Ready(0))
    }

    /// Does what must precede the compiler, and returns any arguments to add for it.
    fn prepare(
        &mut self,
        _compilation: &Compilation,
        _runner: &mut Runner,
        _values: &mut Placeholders,
    ) -> Result<Vec<OsString>> {
        Ok(Vec::new())
    }

    /// Whether a precompiled header or a sanitizer may be to blame for these errors. If so,
    /// `prepare` will leave it out from now on.
    fn retry_with_less(&mut self, _compilation: &Compilation, _errors: &str) -> bool {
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
        runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()>;

    /// What to do, if these errors say that the compiler is at fault, and not the source.
    fn advice_if_compiler_at_fault(&self, _errors: &str) -> Option<&'static str> {
        None
    }

    /// What to do about these errors in the source, if the compiler's own advice would mislead.
    fn advice_on_source(&self, _source: &Source, _errors: &str) -> Option<String> {
        None
    }

    /// What the user should know about this build, ahead of the compiler's warnings.
    fn own_warning(&self) -> Option<&'static str> {
        None
    }

    /// Rewrites the compiler's messages to name the user's files instead of their copies.
    fn reword(&self, message: String) -> String {
        message
    }
}

pub fn compiler_for(source: &Source) -> Box<dyn Compiler> {
    match source.language.family {
        Family::C => Box::<c::C>::default(),
        Family::Rust => Box::<rust::Rust>::default(),
        Family::Java => Box::<java::Java>::default(),
        Family::Python | Family::Other => Box::new(Other),
    }
}

/// A compilation that is used only to query the compiler.
pub fn query<'a>(
    cache: &'a Cache,
    target: &'a BuildTarget,
) -> Result<(Compilation<'a>, Placeholders)> {
    let Source { path, language, .. } = target.source;
    let mut values = Placeholders::new(path, language, "", target.limits);
    let relevant = compiler_for(target.source).relevant_variables();
    let compilation = Compilation::new(cache, target, relevant, &values)?;
    values.set_build_folder(compilation.staging());
    Ok((compilation, values))
}

/// A compiler known only from its `[languages]` table.
struct Other;

impl Compiler for Other {
    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        _runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let language = &compilation.target.source.language;
        match &language.reads {
            Some(words) => words
                .iter()
                .for_each(|word| inputs.add_tree(&compilation.base.join(values.fill(word)))),
            None => {
                // The search order is unknown, but most compilers look beside the source first.
                let files = depfile::read_into(inputs, &values.deps_file(), compilation.base);
                let names = files.iter().filter_map(|file| file.file_name());
                inputs
                    .paths
                    .extend(names.map(|name| compilation.target.source.path.with_file_name(name)));
            }
        }
        Ok(())
    }
}
