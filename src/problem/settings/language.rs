//! Languages as data: how each is compiled and run. A new built-in language starts as a table in
//! languages.toml, and needs a [`Family`] only if a table cannot say all that it needs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Origin;
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::Bytes;
use crate::support::text::{fill_in, matches_any, shown};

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
    Python,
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
    pub local_flags: Vec<String>,
    /// Left out if the user's own flags say anything about warnings.
    pub warning_flags: Vec<String>,
    /// Headers that are worth precompiling.
    pub precompile: Vec<String>,
    pub run: Vec<String>,
    /// What the runtime itself needs on top of the memory limit.
    pub memory_allowance: Bytes,
    /// Advice for when the compiler or interpreter is missing.
    pub install: Option<String>,
    /// The user's own starting point for new solutions.
    pub template: Option<PathBuf>,
    /// A settings file has said which extensions it has.
    has_own_extensions: bool,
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
    pub local_flags: Option<Vec<String>>,
    pub warning_flags: Option<Vec<String>>,
    pub precompile: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub memory_allowance: Option<Bytes>,
    pub install: Option<String>,
    pub template: Option<PathBuf>,
}

impl Language {
    /// A file that lies beside a program's scripts, and changes when they have to build it again.
    pub const SCRIPTS_MARK: &str = ".copied";

    /// For a folder in which a `build` script, if there is one, leaves a `run` script.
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
            reads: Some(vec![format!("{{folder}}/{}", Self::SCRIPTS_MARK)]),
            run: words(&["sh", "-c", r#"exec ./run "$@""#, "run"]),
            ..Self::default()
        }
    }

    fn with(self, table: LanguageTable) -> Result<Self> {
        let has_own_extensions = self.has_own_extensions || table.extensions.is_some();
        let (extensions, run) =
            (table.extensions.unwrap_or(self.extensions), table.run.unwrap_or(self.run));
        if extensions.is_empty() || run.is_empty() {
            let LanguageTable { place, name, .. } = table;
            return Err(Error::new(format!("{place}: the language `{name}` is incomplete"))
                .help("give it `extensions` and `run`, or name a built-in language"));
        }
        Ok(Self {
            name: table.name,
            family: extensions.iter().find_map(|end| Family::of(end)).unwrap_or(self.family),
            extensions,
            run,
            standard: table.standard.unwrap_or(self.standard),
            // What one compiler reads and warns of says nothing about another.
            reads: table.reads.or(self.reads.filter(|_| table.compile.is_none())),
            warning_flags: table
                .warning_flags
                .or(table.compile.is_none().then_some(self.warning_flags))
                .unwrap_or_default(),
            local_flags: table.local_flags.unwrap_or(self.local_flags),
            precompile: table.precompile.unwrap_or(self.precompile),
            has_own_extensions,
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
    pub fn starting_point(&self, problem: &str, origin: &Origin) -> Result<(String, String)> {
        let extension = self.extensions.first().map_or("", String::as_str);
        let code = match (&self.template, extension) {
            (Some(path), _) => &TextFile::clean(path).read_to_string()?,
            (None, "rs") => include_str!("templates/main.rs"),
            (None, "cpp" | "cc" | "cxx" | "c++" | "C") => include_str!("templates/main.cpp"),
            (None, "c") => include_str!("templates/main.c"),
            (None, "py") => include_str!("templates/main.py"),
            (None, "java") => include_str!("templates/Main.java"),
            (None, "kt") => include_str!("templates/main.kt"),
            (None, "go") => include_str!("templates/main.go"),
            (None, "js") => include_str!("templates/main.js"),
            (None, _) => {
                return Err(Error::new(format!("the language `{}` has no template", self.name))
                    .help("add `template = \"FILE\"` to its table in judge.toml"));
            }
        };
        let stem = if self.family == Family::Java { "Main" } else { "main" };
        let title = if origin.title.is_empty() { problem } else { &origin.title };
        // A line break in a title would end the comment that it stands in.
        let one_line = |text: &str| {
            let parts = text.split(char::is_control).filter(|part| !part.is_empty());
            parts.collect::<Vec<_>>().join(" ")
        };
        let values = [("{{problem}}", problem), ("{{title}}", title), ("{{url}}", &origin.url)]
            .map(|(name, text)| (name, one_line(text)));
        Ok((format!("{stem}.{extension}"), fill_in(code, &values)))
    }

    /// Whether a file loses to any other that is named for the same role. A project of format
    /// version 1 may hold such a file beside its real program.
    pub fn gives_way(&self, source: &Path) -> bool {
        let extension = source.extension().unwrap_or_default().to_string_lossy();
        !self.has_own_extensions && matches_any("kt go js c++ C", &extension)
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
        static BUILT_IN: LazyLock<Languages> =
            LazyLock::new(|| Languages::built_in().expect("the built-in languages are valid"));
        BUILT_IN.clone().with(tables)
    }

    fn built_in() -> Result<Self> {
        let for_this_system =
            if cfg!(windows) { include_str!("languages-windows.toml") } else { "" };
        let mut all = Self::default();
        for text in [include_str!("languages.toml"), for_this_system] {
            all = all.with(super::file::parse(text, Path::new(""))?.languages.iter())?;
        }
        all.0.iter_mut().for_each(|language| language.has_own_extensions = false);
        Ok(all)
    }

    fn with<'a>(self, tables: impl Iterator<Item = &'a LanguageTable>) -> Result<Self> {
        let Self(mut all) = self;
        for table in tables {
            let below = all.extract_if(.., |language| language.name == table.name).next();
            // Format version 1 had none of these, so a whole table for one owes it nothing.
            let is_whole = table.extensions.is_some() && table.run.is_some();
            let starts_afresh = |below: &Language| {
                is_whole
                    && !below.has_own_extensions
                    && matches_any("kotlin go javascript", &below.name)
            };
            all.push(
                below
                    .filter(|below| !starts_afresh(below))
                    .unwrap_or_default()
                    .with(table.clone())?,
            );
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
