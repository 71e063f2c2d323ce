//! Languages as data: how each is compiled and run. A new built-in language starts as a table in
//! languages.toml, and needs a [`Family`] only if a table cannot say all that it needs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Layer;
use super::declare::declare_keys;
use super::entry::Entry;
use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::{matches_any, shown};

/// What a command may contain in braces.
const PLACEHOLDERS: [&str; 10] = [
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

declare_keys! {
    #[derive(Clone, Debug)]
    pub struct Language {
        pub name: String,
        pub family: Family,
        /// The user's settings, and not only the built-in table, have given its extensions.
        has_user_extensions: bool,
    }

    #[derive(Clone, Debug, Default)]
    pub struct PartialLanguage;

    extensions: Vec<String> => read_extensions;
    standard: String => Entry::text;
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
    run: Vec<String> => read_command;
    /// What the runtime itself needs on top of the memory limit.
    memory_allowance: Bytes => Entry::parsed;
    /// Advice for when the compiler or interpreter is missing.
    install: Option<String> => |entry| entry.text().map(Some);
    /// The user's own starting point for new solutions.
    template: Option<PathBuf> => |entry| entry.path().map(Some);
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
    name: String,
    /// The file and the line, for an error.
    place: String,
    keys: PartialLanguage,
}

impl LanguageTable {
    pub(super) fn new(heading: &Entry) -> Self {
        let keys = PartialLanguage::default();
        Self { name: heading.key().to_owned(), place: heading.place(), keys }
    }

    pub(super) fn read(&mut self, entry: &Entry) -> Result<()> {
        self.keys.read(entry)
    }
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

    fn with(mut self, LanguageTable { name, place, keys }: &LanguageTable) -> Result<Self> {
        if keys.compile.is_some() {
            // What one compiler reads and warns of says nothing about another.
            (self.reads, self.warning_flags) = (None, Vec::new());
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

    /// Whether a file plays a role only if no other is named for it. Format version 1 did not know
    /// these extensions, so a project may hold such a file beside its real program.
    pub fn is_last_choice(&self, source: &Path) -> bool {
        let extension = source.extension().unwrap_or_default().to_string_lossy();
        !self.has_user_extensions && matches_any("kt go js c++ C", &extension)
    }

    pub fn covers(&self, source: &Path) -> bool {
        source.extension().is_some_and(|found| self.extensions.iter().any(|ours| found == &**ours))
    }
}

/// Where two languages claim an extension, the one configured last has it.
#[derive(Clone, Debug, Default)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Languages> =
            LazyLock::new(|| Languages::read_built_in().expect("the built-in languages are valid"));
        &BUILT_IN
    }

    fn read_built_in() -> Result<Self> {
        let for_this_system =
            if cfg!(windows) { include_str!("languages-windows.toml") } else { "" };
        let mut all = Self::default();
        for text in [include_str!("languages.toml"), for_this_system] {
            all.apply(&Layer::parse(text, Path::new(""))?.languages)?;
        }
        all.0.iter_mut().for_each(|language| language.has_user_extensions = false);
        Ok(all)
    }

    pub(super) fn apply(&mut self, tables: &[LanguageTable]) -> Result<()> {
        for table in tables {
            let earlier = self.0.extract_if(.., |language| language.name == table.name).next();
            // Format version 1 had no Kotlin, Go or JavaScript. A complete table for one of them
            // may date from then, so it inherits nothing from the built-in table.
            let is_complete = table.keys.extensions.is_some() && table.keys.run.is_some();
            let is_replaced = |earlier: &Language| {
                is_complete
                    && !earlier.has_user_extensions
                    && matches_any("kotlin go javascript", &earlier.name)
            };
            let base = earlier.filter(|earlier| !is_replaced(earlier)).unwrap_or_default();
            self.0.push(base.with(table)?);
        }
        Ok(())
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
