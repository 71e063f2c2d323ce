//! What one settings file, or the command line, says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Args, Command};

use super::entry::{Entry, TomlFile};
use super::language::LanguageTable;
use super::{PartialSettings, Site};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::text::shown;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// The settings file of this layer, which need not exist.
    pub file: Option<PathBuf>,
    pub settings: PartialSettings,
    pub languages: Vec<LanguageTable>,
    pub dependencies: Dependencies,
    /// The site whose rules apply, whatever `url` says.
    pub site: Option<&'static Site>,
}

/// Crates for Rust programs. Each has an inline TOML value that means the same in any Cargo.toml.
pub type Dependencies = BTreeMap<String, String>;

impl From<PartialSettings> for Layer {
    fn from(settings: PartialSettings) -> Self {
        Self { settings, ..Self::default() }
    }
}

impl Layer {
    /// Reads a settings file. A missing file gives an empty layer.
    pub fn read(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_ok() {
            return Self::parse(&TextFile::clean(path).read_to_string()?, path);
        }
        let from_notepad = path.with_extension("toml.txt");
        if from_notepad.exists() {
            return Err(Error::new(format!("{} has .txt at its end", shown(&from_notepad)))
                .help(format!("rename it to {}", shown(path))));
        }
        Self::parse("", path)
    }

    pub(super) fn parse(text: &str, path: &Path) -> Result<Self> {
        let file = TomlFile { path, text };
        let layer = Self::of_entries(file.entries(file.parse()?.as_table()))?;
        Ok(Self { file: Some(path.to_owned()), ..layer })
    }

    pub(super) fn of_entries(entries: Vec<Entry>) -> Result<Self> {
        let mut layer = Self::default();
        for entry in entries {
            match entry.key() {
                "languages" => layer.languages = read_each(&entry, read_language)?,
                "dependencies" => layer.dependencies = read_each(&entry, read_dependency)?,
                key if PartialSettings::keys().iter().any(|known| known == key) => {
                    layer.settings.read(&entry)?;
                }
                _ => {
                    let tables = ["languages", "dependencies"].map(str::to_owned);
                    return Err(entry.unknown(&[&PartialSettings::keys(), &tables[..]].concat()));
                }
            }
        }
        Ok(layer)
    }
}

fn read_each<T, All: FromIterator<T>>(table: &Entry, read: fn(&Entry) -> Result<T>) -> Result<All> {
    table.table()?.iter().map(read).collect()
}

fn read_dependency(entry: &Entry) -> Result<(String, String)> {
    // A crate may have the name of a setting, such as `compare`, but no setting of one word has a
    // version for its value.
    let is_version = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit() || "^~=<>*".contains(c))
            && !text.contains(':')
    };
    let is_crate = entry.value.is_table_like()
        || (!entry.key().contains('-') && entry.value.as_str().is_some_and(is_version));
    if !is_crate && is_flag(entry.key()) {
        return Err(entry.misplaced());
    }
    Ok((entry.key().to_owned(), entry.dependency()?))
}

fn read_language(heading: &Entry) -> Result<LanguageTable> {
    let mut table = LanguageTable::new(heading);
    for entry in heading.table()? {
        table
            .read(&entry)
            .map_err(|error| if is_flag(entry.key()) { entry.misplaced() } else { error })?;
    }
    Ok(table)
}

/// Whether `key` is a top-level setting. Users easily misplace one below a `[table]` line.
fn is_flag(key: &str) -> bool {
    let command = PartialSettings::augment_args(Command::new(""));
    command.get_arguments().any(|flag| flag.get_long() == Some(key))
}
