//! Languages as data: how each is compiled and run. A new built-in language starts as a table in
//! languages.toml, and needs a [`Family`] only if a table cannot say all that it needs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::files::TextFile;
use crate::limits::Bytes;
use crate::text::shown;

/// What a command may contain in braces.
pub const PLACEHOLDERS: [&str; 10] = [
    "source",
    "folder",
    "sourcepath",
    "build",
    "binary",
    "deps",
    "standard",
    "class",
    "memory",
    "stack",
];

/// Languages that are prepared for the compiler, tracked for changes and bundled in the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    C,
    Rust,
    Java,
    #[default]
    Other,
}

impl Family {
    fn of(extension: &str) -> Option<Self> {
        match extension {
            "c" | "cpp" | "cc" | "cxx" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub family: Family,
    pub extensions: Vec<String>,
    pub standard: String,
    /// Empty for a language that needs no build.
    pub compile: Vec<String>,
    /// The user's additions to `compile`.
    pub flags: Vec<String>,
    /// Make the compiler list the files it read, in Makefile syntax, at `{deps}`.
    pub deps_flags: Vec<String>,
    /// For a compiler that cannot list them: the files and folders that it reads beside the source.
    pub reads: Option<Vec<String>>,
    pub debug_flags: Vec<String>,
    pub run: Vec<String>,
    /// What the runtime itself needs on top of the memory limit.
    pub memory_allowance: Bytes,
    /// Advice for when the compiler or interpreter is missing.
    pub install: Option<String>,
    /// The user's own starting point for new solutions.
    pub template: Option<PathBuf>,
}

/// One `[languages.NAME]` table, which overrides only the keys that it has.
#[derive(Clone, Debug, Default)]
pub struct LanguageTable {
    pub name: String,
    /// The file and the line, for an error.
    pub place: String,
    pub extensions: Option<Vec<String>>,
    pub standard: Option<String>,
    pub compile: Option<Vec<String>>,
    pub flags: Option<Vec<String>>,
    pub deps_flags: Option<Vec<String>>,
    pub reads: Option<Vec<String>>,
    pub debug_flags: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub memory_allowance: Option<Bytes>,
    pub install: Option<String>,
    pub template: Option<PathBuf>,
}

impl Language {
    fn with(self, table: LanguageTable) -> Result<Self> {
        let (extensions, run) =
            (table.extensions.unwrap_or(self.extensions), table.run.unwrap_or(self.run));
        if extensions.is_empty() || run.is_empty() {
            let LanguageTable { place, name, .. } = table;
            return Err(Error::new(format!("{place}: the language `{name}` is incomplete"))
                .help("give it `extensions` and `run`, or name rust, cpp, c, python or java"));
        }
        Ok(Self {
            name: table.name,
            family: extensions.iter().find_map(|end| Family::of(end)).unwrap_or(self.family),
            extensions,
            run,
            standard: table.standard.unwrap_or(self.standard),
            // What one compiler reads says nothing about another.
            reads: table.reads.or(self.reads.filter(|_| table.compile.is_none())),
            compile: table.compile.unwrap_or(self.compile),
            flags: table.flags.unwrap_or(self.flags),
            deps_flags: table.deps_flags.unwrap_or(self.deps_flags),
            debug_flags: table.debug_flags.unwrap_or(self.debug_flags),
            memory_allowance: table.memory_allowance.unwrap_or(self.memory_allowance),
            install: table.install.or(self.install),
            template: table.template.or(self.template),
        })
    }

    /// The file name and the code with which a new solution starts.
    pub fn starting_point(&self) -> Result<(String, String)> {
        let extension = self.extensions.first().map_or("", String::as_str);
        let code = match (&self.template, extension) {
            (Some(path), _) => &TextFile::clean(path).read_to_string()?,
            (None, "rs") => include_str!("templates/main.rs"),
            (None, "cpp" | "cc" | "cxx") => include_str!("templates/main.cpp"),
            (None, "c") => include_str!("templates/main.c"),
            (None, "py") => include_str!("templates/main.py"),
            (None, "java") => include_str!("templates/Main.java"),
            (None, _) => {
                return Err(Error::new(format!("the language `{}` has no template", self.name))
                    .help("add `template = \"FILE\"` to its table in judge.toml"));
            }
        };
        let stem = if self.family == Family::Java { "Main" } else { "main" };
        Ok((format!("{stem}.{extension}"), code.to_owned()))
    }

    pub fn covers(&self, source: &Path) -> bool {
        source.extension().is_some_and(|found| self.extensions.iter().any(|ours| found == &**ours))
    }
}

/// Where two languages claim an extension, the one configured last has it.
#[derive(Clone, Debug, Default)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages, with these tables applied in turn.
    pub(super) fn merge<'a>(tables: impl Iterator<Item = &'a LanguageTable>) -> Result<Self> {
        static BUILT_IN: LazyLock<Vec<LanguageTable>> = LazyLock::new(|| {
            let layer = super::file::parse(include_str!("languages.toml"), Path::new(""));
            layer.expect("the built-in languages are valid").languages
        });
        let mut all: Vec<Language> = Vec::new();
        for table in BUILT_IN.iter().chain(tables) {
            let below = all.extract_if(.., |language| language.name == table.name).next();
            all.push(below.unwrap_or_default().with(table.clone())?);
        }
        Ok(Self(all))
    }

    pub fn for_source(&self, source: &Path) -> Result<&Language> {
        self.0.iter().rev().find(|language| language.covers(source)).ok_or_else(|| {
            let known: Vec<&str> =
                self.0.iter().flat_map(|l| &l.extensions).map(String::as_str).collect();
            Error::new(format!("no language is set up for {}", shown(source))).help(format!(
                "use one of .{}, or add a [languages.NAME] table to judge.toml",
                known.join(", .")
            ))
        })
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        let has_name = |language: &&Language| language.name == name;
        let has_extension = |language: &&Language| language.extensions.iter().any(|e| e == name);
        let found =
            self.0.iter().find(has_name).or_else(|| self.0.iter().rev().find(has_extension));
        found.ok_or_else(|| {
            let known = self.0.iter().map(|language| language.name.as_str());
            Error::new(format!("there is no language `{name}`")).suggest(name, known)
        })
    }
}
