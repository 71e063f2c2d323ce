//! Bundles Python. Only the interpreter knows how it finds modules, so the
//! scripts in this folder do the work.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Bundle, Minified, read_source};
use crate::build::{self, Build};
use crate::problem::{Problem, Role};
use crate::run::{Program, RunFile, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::printable;

/// Python runs them as one folder. They are named so as to hide no module of the user's.
const SCRIPTS: [(&str, &str); 3] = [
    ("__main__.py", include_str!("__main__.py")),
    ("bundler_imports.py", include_str!("bundler_imports.py")),
    ("bundler_paths.py", include_str!("bundler_paths.py")),
];

/// What `__main__.py` prints.
#[derive(Deserialize)]
struct Reply {
    /// `None` if there is nothing to add to the solution.
    code: Option<String>,
    /// `None` if minifying would change a syntax tree.
    minified: Option<String>,
    sources: BTreeSet<PathBuf>,
    needs: BTreeSet<String>,
    provided: BTreeSet<PathBuf>,
}

pub fn bundle(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Bundle>> {
    let Reply { code, sources, needs, provided, .. } = match run_script(runner, cache, problem)? {
        Build::Ready(reply) => reply,
        Build::Rejected(message) => return Ok(Build::Rejected(message)),
    };
    let code = match code {
        Some(code) => code.into(),
        None => read_source(&problem.required(Role::Main)?.path)?,
    };
    Ok(Build::Ready(Bundle { code, sources, needs, provided, ..Bundle::default() }))
}

/// A bundle has its modules in strings, so it is made again from their files.
pub fn minify(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Minified> {
    Ok(match run_script(runner, cache, problem)? {
        Build::Ready(Reply { minified: Some(code), .. }) => Minified::Same(code.into()),
        _ => Minified::Changes("syntax tree"),
    })
}

fn run_script(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Reply>> {
    let source = problem.required(Role::Main)?;
    let script = runner.folder.path(RunFile::Script);
    for (name, text) in SCRIPTS {
        files::replace(&script.join(name), text.as_bytes())?;
    }
    // The user's own command, which may choose the interpreter and set its search path.
    let mut argv = build::interpreter_command(source, problem.settings.helper_limits())?;
    argv.extend([script.into(), source.path.clone().into()]);
    argv.extend(problem.settings.provided_libraries().iter().map(OsString::from));

    let mut json = Vec::new();
    let env = build::runtime_variables(cache, source)?;
    let program = Program { env, ..Program::new(argv, problem.settings.compiler_limits()) };
    let run = runner.run(&program, None, &mut json)?;
    if !run.succeeded() {
        return Ok(Build::Rejected(printable(&run.stderr.kept)));
    }
    // The script runs parts of the solution, which may print too.
    let last_line = json.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice(last_line)
        .map(Build::Ready)
        .map_err(|_| Error::new("the `run` command of this language does not start Python 3"))
}
