//! Go, which would take `blood_test.go` for a unit test, and obey any go.mod above it.

use super::Compiler;
use crate::build::Build;
use crate::build::command::Placeholders;
use crate::build::compilation::Compilation;
use crate::problem::Source;
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::files::{self, TextFile};

#[derive(Default)]
pub struct Go {
    /// The source imports a package that only the module around it can supply.
    needs_module: bool,
}

impl Compiler for Go {
    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        let Source { path, language, .. } = compilation.target.source;
        let mut folder = compilation.base;
        if language.has_built_in_compile() && !language.flags.iter().any(|it| it.ends_with(".go")) {
            // The directive makes errors and stack traces name the user's own file.
            let directive =
                format!("//line {}:1:1\n", path.display().to_string().replace('\n', " "));
            let text = [directive.into_bytes(), TextFile::clean(path).read_all()?].concat();
            let copy = compilation.staging().join("main.go");
            files::replace(&copy, text.as_slice())?;
            values.set("source", copy);
            folder = path.parent().filter(|_| self.needs_module).unwrap_or(compilation.staging());
        }
        compilation
            .run(runner, &compilation.program(compilation.command_with(values)?).in_folder(folder))
    }

    fn should_retry(&mut self, _compilation: &Compilation, errors: &str) -> bool {
        const MISSING_PACKAGE: [&str; 3] =
            ["is not in GOROOT", "is not in std", "no required module"];
        MISSING_PACKAGE.iter().any(|words| errors.contains(words))
            && !std::mem::replace(&mut self.needs_module, true)
    }
}
