//! C and C++, with GCC or Clang.

mod checked;
mod headers;
mod precompiled;
mod probe;
mod sanitizers;
mod stand_in;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use precompiled::precompile_if_asked;
use precompiled::{Precompiled, leading_header};
use probe::Installation;
pub use probe::{Preprocessed, include_folders, preprocess};

use super::Compiler;
use crate::build::command::{Placeholders, option_values};
use crate::build::compilation::{Compilation, slashed};
use crate::build::inputs::{Inputs, Record};
use crate::build::{Build, BuildTarget, Profile, depfile};
use crate::problem::Source;
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::text::{matches_any, matches_pattern};

#[derive(Default)]
pub struct C {
    /// `None` if the compiler's `-v` output was not understood.
    installation: Option<Installation>,
    /// The precompiled header in use, with the record of what went into it.
    header: Option<(Precompiled, Record)>,
    /// The first attempt failed, so this one has no precompiled header.
    is_plain: bool,
    /// The headers that bound the library's checks did not compile.
    has_unfit_checks: bool,
    /// The sanitizer libraries that the first attempt lacked.
    missing_sanitizers: Option<Vec<PathBuf>>,
}

impl Compiler for C {
    fn relevant_variables(&self) -> Option<&'static str> {
        Some(
            "PATH CPATH *_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH COMPILER_PATH GCC_* CCC_* CLANG_* \
             SOURCE_DATE_EPOCH SDKROOT DEVELOPER_DIR MACOSX_* CCACHE_* NIX_*",
        )
    }

    fn words(&self, target: &BuildTarget) -> Result<Vec<String>> {
        let mut words = target.compile_words();
        let checks = &target.source.language.debug_flags;
        if target.profile == Profile::Debug && checks.iter().any(|it| it.contains("address")) {
            words.retain(|word| !matches_any(sanitizers::IN_CONFLICT, word));
        }
        // On Arm a multiplication and an addition would be fused, and round otherwise than on a judge.
        if cfg!(target_arch = "aarch64") && !words.iter().any(|it| it.starts_with("-ffp-contract"))
        {
            words.push("-ffp-contract=off".to_owned());
        }
        Ok(words)
    }

    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        self.installation = probe::installation(compilation, runner, values)?;
        if let Some(found) = self.installation.as_mut().filter(|_| !self.has_unfit_checks) {
            found.bound_checks(compilation)?;
        }
        let mut extra: Vec<OsString> =
            self.installation.iter().flat_map(|found| found.options.clone()).collect();
        if self.missing_sanitizers.is_some() {
            extra.extend(sanitizers::TRAP_ONLY.map(OsString::from));
        }
        // `#include __FILE__` needs an absolute path, and one that reads the same in quotes.
        let Source { path, language, .. } = compilation.target.source;
        // MinGW reads its arguments in the code page, which may lack some characters of a path.
        let is_safe =
            |text: &str| !text.contains(['"', '\\', '\n']) && (cfg!(unix) || text.is_ascii());
        if slashed(path).to_str().is_some_and(is_safe) {
            values.set("source", slashed(path));
        } else {
            extra.extend(["-iquote".into(), ".".into()]);
        }
        let linker = self.installation.as_ref().map(|found| found.linker).unwrap_or_default();
        extra.extend(
            compilation.linked_stack().map(|bytes| linker.stack_option(bytes, "-Wl,").into()),
        );
        let name = leading_header(path, &language.precompile).filter(|_| !self.is_plain);
        let wanted = name.zip(self.installation.as_ref());
        let header = wanted.and_then(|(name, installation)| {
            Precompiled::of(compilation, values, installation, name)
        });
        self.header = header
            .and_then(|header| header.record_or_start_building().map(|record| (header, record)));
        if let Some((header, _)) = &self.header {
            extra.extend(["-include".into(), header.prelude.clone().into()]);
        }
        compilation
            .run(runner, &compilation.program([compilation.command_with(values)?, extra].concat()))
    }

    fn should_retry(&mut self, compilation: &Compilation, errors: &str) -> bool {
        const HEADER_FAILURES: [&str; 6] =
            ["PCH", "precompiled", ".gch", "internal compiler", "<command", "the compiler "];
        if self.is_plain {
            return false;
        }
        if compilation.target.profile == Profile::Debug {
            self.missing_sanitizers = sanitizers::missing_libraries(errors);
            self.has_unfit_checks = checked::may_be_at_fault(errors);
        }
        // An error in the source is the same without the header, and is not worth a slow build.
        let is_about_source =
            |line: &str| line.contains(": error: ") || line.contains("undefined reference");
        let mut lines = errors.lines().filter(|line| !line.trim_start().starts_with("from "));
        let blames_header =
            lines.any(|line| HEADER_FAILURES.iter().any(|words| line.contains(words)));
        // The header was precompiled with the sanitizers, so it has to go with them.
        self.is_plain = self.missing_sanitizers.is_some()
            || self.has_unfit_checks
            || (self.header.is_some() && (blames_header || !errors.lines().any(is_about_source)));
        self.is_plain
    }

    fn advice_on_source(&self, source: &Source, errors: &str) -> Option<String> {
        if source.grader.is_some() && errors.contains("multiple definition of `main'") {
            return Some(
                "the grader has `main`; if this problem has none, add --grader '' --save"
                    .to_owned(),
            );
        }
        if source.grader.is_none() && errors.contains("undefined reference to `main'") {
            return Some(
                "if the task comes with a grader that has `main`, add --grader FILE".to_owned(),
            );
        }
        // The first wording is GCC's, and the second Clang's.
        let is_missing = |line: &str| {
            ["*fatal error: *: No such file or directory", "*fatal error: '*' file not found"]
                .iter()
                .any(|form| matches_pattern(form, line))
        };
        errors.lines().any(is_missing).then(|| {
            format!(
                "if that header is part of a library, put `languages.{}.flags = \"-I FOLDER\"` in judge.toml",
                source.language.name
            )
        })
    }

    fn advice_if_compiler_at_fault(&self, errors: &str) -> Option<&'static str> {
        const COMPILER_TOO_OLD: &str = "install a newer compiler, or put an older standard in \
            judge.toml, such as languages.cpp.standard = \"gnu++14\"";
        const NO_GNU_HEADER: &str = "only GCC's library has this header: install GCC and name it \
            in `languages.cpp.compile`, or include the standard headers";
        let has_line_matching = |forms: &[&str]| {
            errors.lines().any(|line| forms.iter().any(|form| matches_pattern(form, line)))
        };
        if has_line_matching(&[
            "*: error: unrecognized command*line option *-std=*",
            "*error: invalid value * in '-std=*",
        ]) {
            return Some(COMPILER_TOO_OLD);
        }
        has_line_matching(&[
            "*fatal error: 'bits/*c++.h' file not found",
            "*fatal error: 'ext/pb_ds/*' file not found",
            "*fatal error: 'ext/rope' file not found",
        ])
        .then_some(NO_GNU_HEADER)
    }

    fn own_warning(&self) -> Option<&'static str> {
        self.missing_sanitizers.is_some().then_some(sanitizers::WARNING)
    }

    fn warm_up(
        &self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: Placeholders,
    ) -> Result<()> {
        if let Some(mut installation) = probe::installation(compilation, runner, &values)? {
            installation.bound_checks(compilation)?;
            let names = compilation.target.source.language.precompile.iter();
            let headers =
                names.filter_map(|name| Precompiled::of(compilation, &values, &installation, name));
            headers.for_each(|header| drop(header.record_or_start_building()));
        }
        Ok(())
    }

    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let mut read = depfile::read_into(inputs, &values.deps_file(), compilation.base);
        if let Some((header, record)) = self.header.take() {
            let covered = record.files();
            let belongs_to_header = |file: &PathBuf| {
                file.parent() == header.prelude.parent() || covered.contains(file.as_path())
            };
            read.retain(|file| !belongs_to_header(file));
            inputs.paths.retain(|file| !belongs_to_header(file));
            inputs.inherited = record;
        }
        // Each source overwrites the depfile, so with several sources, preprocess each separately.
        let others = probe::other_sources(compilation);
        let main_source = (!others.is_empty()).then_some(&compilation.target.source.path);
        for source in others.iter().chain(main_source) {
            probe::run_preprocessor(
                compilation,
                runner,
                values,
                source,
                self.installation.as_ref(),
            )?;
            read.extend(depfile::read_into(inputs, &values.deps_file(), compilation.base));
        }
        let Some(installation) =
            self.installation.as_ref().filter(|_| !compilation.has_response_file())
        else {
            inputs.is_incomplete = true;
            return Ok(());
        };
        inputs.paths.extend(installation.programs.iter().cloned());
        let mut search = installation.include_folders.clone();
        // `-include` starts in the working folder.
        if !option_values(&compilation.command, &["-include", "-imacros"]).is_empty() {
            search.push(compilation.base.to_owned());
        }
        // A compiler that misses a header lists nothing, and `--watch` has to see it appear.
        if read.is_empty() {
            read.push(compilation.target.source.path.clone());
        }
        headers::add_searched(inputs, &read, &search);
        add_libraries(inputs, compilation, &installation.library_folders);
        for library in self.missing_sanitizers.iter().flatten() {
            let places = installation.library_folders.iter().map(|folder| folder.join(library));
            inputs.paths.extend(places.chain(library.is_absolute().then(|| library.clone())));
        }
        Ok(())
    }
}

/// Every place in which the linker may have looked for a `-l` library.
fn add_libraries(inputs: &mut Inputs, compilation: &Compilation, usual_folders: &[PathBuf]) {
    let given = option_values(&compilation.command, &["-L"]);
    for name in option_values(&compilation.command, &["-l"]) {
        let name = name.to_string_lossy();
        let files = match name.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => ["a", "so", "dylib"].map(|kind| format!("lib{name}.{kind}")).to_vec(),
        };
        for folder in given.iter().chain(usual_folders) {
            inputs.paths.extend(
                files.iter().map(|file| compilation.base.join(folder).join(Path::new(file))),
            );
        }
    }
}
