//! Command lines: a language's, with its placeholders filled in, and the one from `--command`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use super::{Profile, shim};
use crate::problem::settings::Language;
use crate::problem::{Problem, Source};
use crate::run::{Program, SHELL, SHELL_METACHARACTERS, find_executable, stack_ceiling};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::os::path_from_bytes;
use crate::support::limits::Limits;
use crate::support::text::split_words;

/// What `{binary}` names in a build's folder.
pub const BINARY: &str = if cfg!(windows) { "main.exe" } else { "main" };

#[derive(Clone)]
pub struct Placeholders {
    values: HashMap<&'static str, OsString>,
    /// The folder for which a shim is asked.
    home: PathBuf,
}

impl Placeholders {
    pub fn new(source: &Source, class: &str, limits: Limits) -> Self {
        let Source { path, language, .. } = source;
        // The JVM refuses to start with a smaller heap or a larger stack.
        let (memory, stack) =
            (limits.memory.whole_mib().max(16), limits.stack.whole_mib().clamp(1, 1024));
        let main_stack = stack_ceiling().map_or(stack, |most| most.whole_mib().clamp(1, stack));
        let values = HashMap::from([
            ("source", path.into()),
            ("folder", path.parent().unwrap_or(path).into()),
            ("standard", language.standard.clone().into()),
            ("class", class.into()),
            ("memory", memory.to_string().into()),
            ("stack", stack.to_string().into()),
            ("main-stack", main_stack.to_string().into()),
        ]);
        Self { values, home: source.home().parent().unwrap_or(path).to_owned() }
    }

    pub fn set_build_folder(&mut self, folder: &Path) {
        self.values.insert("build", folder.into());
        self.values.insert("binary", folder.join(BINARY).into());
        self.values.insert("deps", folder.join("main.d").into());
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.values.insert(name, value.into());
    }

    pub fn build_folder(&self) -> PathBuf {
        self.values.get("build").cloned().unwrap_or_default().into()
    }

    pub fn deps_file(&self) -> PathBuf {
        self.values.get("deps").cloned().unwrap_or_default().into()
    }

    /// Fills in `words` and finds the tool that they start with.
    pub fn command(
        &self,
        words: &[String],
        language: &Language,
        base: &Path,
    ) -> Result<Vec<OsString>> {
        let mut argv: Vec<OsString> = words.iter().map(|word| self.fill(word)).collect();
        let tool = PathBuf::from(&argv[0]);
        if words[0].contains('{') {
            return Ok(argv);
        }
        let found =
            find_executable(&if words[0].contains(is_separator) { base.join(&tool) } else { tool });
        let tool = found.ok_or_else(|| not_installed(&words[0], language))?;
        // A compiler's shim is run only once anyway, and may set variables that it needs.
        let is_interpreter = language.run.first() == words.first();
        argv[0] = if is_interpreter { shim::resolve(tool, &self.home)? } else { tool }.into();
        Ok(argv)
    }

    pub fn fill(&self, word: &str) -> OsString {
        let mut pieces = word.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.values.get(name)?, rest)))
            {
                Some((value, rest)) => filled.extend([value.as_os_str(), rest.as_ref()]),
                None => filled.push(format!("{{{piece}")),
            }
        }
        filled
    }
}

/// What follows each of `options` in a command line: the next word, or the rest of the same one.
pub fn option_values(command: &[OsString], options: &[&str]) -> Vec<PathBuf> {
    let mut values = Vec::new();
    for (at, word) in command.iter().enumerate() {
        let rest = |option: &&str| word.as_encoded_bytes().strip_prefix(option.as_bytes());
        values.extend(options.iter().find_map(rest).and_then(|rest| match rest {
            [] => command.get(at + 1).map(PathBuf::from),
            [b'=', value @ ..] | value => Some(path_from_bytes(value)),
        }));
    }
    values
}

/// Fails if the language's compiler or interpreter is missing.
pub fn check_installed(language: &Language) -> Result<()> {
    let tools = language.compile.first().into_iter().chain(language.run.first());
    let mut missing = tools.filter(|tool| {
        !tool.contains(|c| c == '{' || is_separator(c))
            && find_executable(Path::new(tool)).is_none()
    });
    missing.next().map_or(Ok(()), |tool| Err(not_installed(tool, language)))
}

fn not_installed(tool: &str, language: &Language) -> Error {
    let name = &language.name;
    let install = language.install.clone().unwrap_or_else(|| format!("install {tool}"));
    Error::missing_tool(format!("`{tool}`, which {name} needs, was not found on PATH"))
        .help(format!("{install}; or name another in [languages.{name}] of judge.toml"))
}

/// A command line as the user typed it. It runs in their folder, and through the shell only if
/// it needs one, since a shell would add its own time and turn a signal into an exit status.
pub fn user_command(line: &str, profile: Profile, problem: &Problem) -> Result<Program> {
    const SHELL_BUILTINS: &str =
        ". : ! cd command eval exec exit export read set trap ulimit umask";
    let words = split_words(line).filter(|words| !words.is_empty()).ok_or_else(|| {
        Error::new(format!("--command {line:?} is empty or has an unclosed quote"))
            .help("write it as you would in a shell: --command 'python3 a.py'")
    })?;
    let needs_shell = line.contains(|c| SHELL_METACHARACTERS.contains(c))
        || words[0].contains('=')
        || SHELL_BUILTINS.split(' ').any(|word| word == words[0]);
    let here = std::env::current_dir().on_file("open", Path::new("."))?;
    // With named files the command runs in a scratch folder, so file arguments are made absolute.
    let runs_in_scratch = problem.settings.named_files().are_used();
    let argument = |word: &String| {
        if runs_in_scratch && here.join(word).is_file() {
            here.join(word).into()
        } else {
            OsString::from(word)
        }
    };
    let argv = if needs_shell {
        SHELL.into_iter().chain([line]).map(OsString::from).collect()
    } else {
        let tool = find_executable(Path::new(&words[0])).ok_or_else(|| {
            Error::new(format!("the command `{}` was not found, or is not executable", words[0]))
                .help("a program here needs ./ before it; a source file goes with --solution")
        })?;
        [shim::resolve(tool, &here)?.into()]
            .into_iter()
            .chain(words[1..].iter().map(argument))
            .collect()
    };
    let defined = if problem.settings.local { "LOCAL" } else { Language::USUAL_MACRO };
    Ok(Program {
        env: profile.environment(&[defined.to_owned()]),
        folder: (!runs_in_scratch).then_some(here),
        ..Program::new(argv, profile.relax(problem.settings.solution_limits()))
    })
}
