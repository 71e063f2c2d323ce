//! C and C++, with GCC or Clang.

mod headers;
mod probe;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use probe::Installation;

use super::Compiler;
use crate::build::command::{Placeholders, option_values};
use crate::build::compile::Compilation;
use crate::build::depfile;
use crate::build::inputs::Inputs;
use crate::error::Result;
use crate::process::Runner;

#[derive(Default)]
pub struct C {
    /// `None` if the compiler would not say.
    installation: Option<Installation>,
}

impl Compiler for C {
    fn steering_variables(&self) -> Option<&'static str> {
        Some(
            "PATH CPATH *_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH COMPILER_PATH GCC_* CCC_* CLANG_* \
             SOURCE_DATE_EPOCH SDKROOT DEVELOPER_DIR MACOSX_* CCACHE_* NIX_*",
        )
    }

    fn prepare(
        &mut self,
        job: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Vec<OsString>> {
        self.installation = probe::installation(job, runner, values)?;
        // `#include __FILE__` needs an absolute path, and one that reads the same in quotes.
        let source = &job.target.source.path;
        if source.to_str().is_some_and(|path| !path.contains(['"', '\\', '\n'])) {
            values.set("source", source);
            return Ok(Vec::new());
        }
        Ok(vec!["-iquote".into(), ".".into()])
    }

    fn list_inputs(
        &mut self,
        job: &Compilation,
        runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let mut read = depfile::read_into(inputs, &values.deps_file(), job.base);
        // Each source overwrites the list of the one before, so with several, each is asked again.
        let others = probe::other_sources(job);
        for source in others.iter().chain(others.first().and(Some(&job.target.source.path))) {
            probe::preprocess(job, runner, values, source)?;
            read.extend(depfile::read_into(inputs, &values.deps_file(), job.base));
        }
        // A response file can hold any option.
        let has_hidden_options =
            job.command.iter().any(|word| word.as_encoded_bytes().starts_with(b"@"));
        let Some(installation) = self.installation.as_ref().filter(|_| !has_hidden_options) else {
            inputs.is_incomplete = true;
            return Ok(());
        };
        inputs.paths.extend(installation.programs.iter().cloned());
        headers::add_searched(inputs, &read, &installation.include_folders, job.base);
        add_libraries(inputs, job, &installation.library_folders);
        Ok(())
    }
}

/// Every place in which the linker may have looked for a `-l` library.
fn add_libraries(inputs: &mut Inputs, job: &Compilation, usual_folders: &[PathBuf]) {
    let given = option_values(&job.command, &["-L"]);
    for name in option_values(&job.command, &["-l"]) {
        let name = name.to_string_lossy();
        let files = match name.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => ["a", "so", "dylib"].map(|kind| format!("lib{name}.{kind}")).to_vec(),
        };
        for folder in given.iter().chain(usual_folders) {
            inputs
                .paths
                .extend(files.iter().map(|file| job.base.join(folder).join(Path::new(file))));
        }
    }
}
