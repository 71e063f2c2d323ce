//! JavaScript, which Node.js would read as the nearest package.json says.

use std::ffi::OsString;

use super::Compiler;
use crate::build::Build;
use crate::build::command::Placeholders;
use crate::build::compilation::{Compilation, slashed};
use crate::problem::Source;
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::text::shown;

const HOOK: &str = "alone.cjs";

pub struct JavaScript;

impl Compiler for JavaScript {
    /// The syntax is checked in a copy, beside a package.json that says nothing.
    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        let Source { path, language, .. } = compilation.target.source;
        let copy = compilation.staging().join("main.js");
        if language.has_built_in_compile() {
            files::replace(&copy.with_file_name("package.json"), &b"{}"[..])?;
            files::replace(&copy, TextFile::raw(path).open()?)?;
            values.set("source", &copy);
        }
        let messages =
            compilation.run(runner, &compilation.program(compilation.command_with(values)?))?;
        Ok(messages.map_text(|text| text.replace(&*copy.to_string_lossy(), &shown(path))))
    }

    fn runtime_variables(
        &self,
        cache: &Cache,
        _source: &Source,
    ) -> Result<Vec<(OsString, OsString)>> {
        let hook = cache.shared_files(&[(HOOK, include_str!("alone.cjs"))])?.join(HOOK);
        Ok(vec![(
            "NODE_OPTIONS".into(),
            format!("--require \"{}\"", slashed(&hook).display()).into(),
        )])
    }
}
