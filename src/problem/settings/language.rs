//! Languages as data: how each is compiled and run. A new built-in language starts as a table in
//! languages.toml, and needs a [`Family`] only if a table cannot say all that it needs.

use std::path::{Path, PathBuf};

use super::Languages;
use super::declare::declare_keys;
use super::entry::Entry;
use crate::run::find_executable;
use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::matches_any;

/// The `{placeholder}` names that a command may contain.
const PLACEHOLDERS: [&str; 12] = [
    "source",
    "folder",
    "sourcepath",
    "build",
    "binary",
    "deps",
    "standard",
    "macro",
    "class",
    "memory",
    "stack",
    "main-stack",
];

/// Languages that are prepared for the compiler, tracked for changes and bundled in the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    C,
    Rust,
    Java,
    Python,
    Go,
    JavaScript,
    #[default]
    Other,
}

impl Family {
    fn of(extension: &str) -> Option<Self> {
        match extension {
            "c" | "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            "go" => Some(Self::Go),
            "js" => Some(Self::JavaScript),
            _ => None,
        }
    }
}

declare_keys! {
    #[derive(Clone, Debug)]
    pub struct Language {
        pub name: String,
        pub family: Family,
        /// The user's settings, and not only the built-in table, have given its extensions.
        pub(super) has_user_extensions: bool,
        /// Where the compiler runs, if a folder's settings file has given its options. Their
        /// relative paths start there.
        pub compile_folder: Option<PathBuf>,
    }

    #[derive(Clone, Debug, Default)]
    pub struct PartialLanguage;

    extensions: Vec<String> => read_extensions;
    standard: String => Entry::text;
    /// What the online judge defines. A word with `{macro}` in it is repeated for each.
    macros: Vec<String> = vec![Language::USUAL_MACRO.to_owned()] => Entry::words;
    /// Empty for a language that needs no build.
    compile: Vec<String> => read_command;
    /// The user's additions to `compile`.
    flags: Vec<String> => read_command;
    /// Make the compiler list the files it read, in Makefile syntax, at `{deps}`.
    deps_flags: Vec<String> => read_command;
    /// For a compiler that cannot list them: the files and folders that it reads beside the source.
    reads: Option<Vec<String>> => |entry| read_command(entry).map(Some);
    debug_flags: Vec<String> => read_command;
    local_flags: Vec<String> => read_command;
    /// Left out if the user's own flags say anything about warnings.
    warning_flags: Vec<String> => read_command;
    /// Headers that are worth precompiling.
    precompile: Vec<String> => Entry::words;
    run: Vec<String> => |entry| entry.command(&PLACEHOLDERS);
    /// Takes the place of the tool that `run` starts with, if it is installed.
    interpreter: Option<String> => |entry| entry.text().map(Some);
    /// The solution's stack, if that is not as large as the memory limit.
    stack: Option<Bytes> => |entry| entry.parsed().map(Some);
    /// What the runtime itself needs on top of the memory limit.
    memory_allowance: Bytes => Entry::parsed;
    /// Advice for when the compiler or interpreter is missing.
    install: Option<String> => |entry| entry.text().map(Some);
    /// The user's own starting point for new solutions.
    template: Option<PathBuf> => |entry| entry.path().map(Some);
    /// Codeforces's number for the compiler, in place of the one that sites.toml would choose.
    codeforces_id: Option<u32> => |entry| entry.number().map(Some);
}

fn read_extensions(entry: &Entry) -> Result<Vec<String>> {
    Ok(entry.words()?.iter().map(|word| word.trim_start_matches('.').to_owned()).collect())
}

fn read_command(entry: &Entry) -> Result<Vec<String>> {
    entry.template(&PLACEHOLDERS)
}

/// One `[languages.NAME]` table, which overrides only the keys that it has.
#[derive(Clone, Debug)]
pub struct LanguageTable {
    pub(super) name: String,
    /// The file and the line, for an error.
    place: String,
    pub(super) keys: PartialLanguage,
    /// The folder to which the table applies. `None` for one that applies anywhere.
    pub folder: Option<PathBuf>,
}

impl LanguageTable {
    pub(super) fn new(heading: &Entry) -> Self {
        let keys = PartialLanguage::default();
        Self { name: heading.key().to_owned(), place: heading.place(), keys, folder: None }
    }

    pub(super) fn read(&mut self, entry: &Entry) -> Result<()> {
        self.keys.read(entry)
    }
}

impl Language {
    pub const USUAL_MACRO: &str = "ONLINE_JUDGE";

    /// A marker file beside a program's scripts. It changes with each new copy, forcing a rebuild.
    pub const REBUILD_MARKER: &str = ".copied";

    /// The pseudo-language of a folder with a `run` script, or a `build` script that creates one.
    pub fn of_scripts() -> Self {
        let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        Self {
            name: "a program with scripts".to_owned(),
            compile: words(&[
                "sh",
                "-c",
                r#"cd "$0" && ([ ! -e build ] || ./build) && chmod +x run"#,
                "{folder}",
            ]),
            reads: Some(vec![format!("{{folder}}/{}", Self::REBUILD_MARKER)]),
            run: words(&["sh", "-c", r#"exec "$0/run" "$@""#, "{folder}"]),
            ..Self::default()
        }
    }

    pub(super) fn with(
        mut self,
        LanguageTable { name, place, keys, folder }: &LanguageTable,
    ) -> Result<Self> {
        if keys.compile.is_some() {
            // The inherited `reads` and `warning_flags` were meant for another compiler.
            (self.reads, self.warning_flags) = (None, Vec::new());
        }
        if keys.run.is_some() {
            self.interpreter = None;
        }
        if keys.compile.is_some() || keys.flags.is_some() {
            self.compile_folder = folder.clone().or(self.compile_folder);
        }
        self.apply(keys);
        if self.extensions.is_empty() || self.run.is_empty() {
            return Err(Error::new(format!("{place}: the language `{name}` is incomplete"))
                .help("give it `extensions` and `run`, or name a built-in language"));
        }
        Ok(Self {
            name: name.clone(),
            family: self.extensions.iter().find_map(|end| Family::of(end)).unwrap_or(self.family),
            has_user_extensions: self.has_user_extensions || keys.extensions.is_some(),
            ..self
        })
    }

    /// Whether it is compiled by the command of the built-in language of its name.
    pub fn has_built_in_compile(&self) -> bool {
        Languages::built_in().named(&self.name).is_ok_and(|plain| plain.compile == self.compile)
    }

    /// The standard or edition that its commands spell out, or else its `standard`.
    pub fn effective_standard(&self) -> &str {
        const OPTIONS: [&str; 3] = ["-std=", "--std=", "--edition="];
        let words = Vec::from_iter(self.compile.iter().chain(&self.flags).map(String::as_str));
        let standard_at = |at: usize| match words[at] {
            "--edition" => words.get(at + 1).copied(),
            word => OPTIONS.iter().find_map(|option| word.strip_prefix(option)),
        };
        let spelled = (0..words.len()).filter_map(standard_at).rfind(|it| !it.contains('{'));
        spelled.unwrap_or(&self.standard)
    }

    /// Makes [`Self::effective_standard`] another one.
    pub fn set_standard(&mut self, standard: &str) {
        let old = self.effective_standard().to_owned();
        for word in self.compile.iter_mut().chain(&mut self.flags) {
            if let Some(option) = word
                .strip_suffix(&old)
                .filter(|it| matches_any("-*std= --edition=", it) || it.is_empty())
            {
                *word = format!("{option}{standard}");
            }
        }
        standard.clone_into(&mut self.standard);
    }

    /// With its `interpreter` in its commands, if that is installed.
    pub fn with_preferred_interpreter(self) -> Self {
        match self.interpreter.clone().filter(|tool| find_executable(Path::new(tool)).is_some()) {
            Some(tool) => self.with_interpreter(&tool),
            None => self,
        }
    }

    pub fn with_interpreter(mut self, interpreter: &str) -> Self {
        let old = std::mem::replace(&mut self.run[0], interpreter.to_owned());
        if let Some(checker) = self.compile.first_mut().filter(|tool| **tool == old) {
            interpreter.clone_into(checker);
        }
        Self { interpreter: None, ..self }
    }

    pub fn covers(&self, source: &Path) -> bool {
        source.extension().is_some_and(|found| self.extensions.iter().any(|ours| found == &**ours))
    }
}
