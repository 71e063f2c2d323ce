//! `--save`: keeps the settings that were typed as flags, in the problem's own settings file.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use toml_edit::{DocumentMut, Item, Value};

use crate::load::Workspace;
use crate::problem::settings::{PartialSettings, TomlFile};
use crate::report::Console;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::shown;

/// Each key with its value, as it was typed. Paths are apart, since their values depend on the file.
pub struct TypedSettings(Vec<(String, Value)>);

impl TypedSettings {
    pub fn of(matches: &ArgMatches) -> Self {
        let typed = |id: &str| {
            let text = matches.try_get_raw(id).ok()??.next_back()?.to_string_lossy().into_owned();
            (matches.value_source(id) == Some(ValueSource::CommandLine)).then_some(text)
        };
        let entry = |flag: &clap::Arg| {
            let key = flag.get_long().filter(|key| *key != "grader")?;
            let is_tolerance = key.ends_with("-tolerance");
            let text = typed(flag.get_id().as_str())
                .or_else(|| typed("tolerance").filter(|_| is_tolerance))?;
            // Numbers and switches are written bare, as people write them.
            let bare = text.parse().ok().filter(|_| is_tolerance || flag.is_require_equals_set());
            Some((key.to_owned(), bare.unwrap_or_else(|| text.into())))
        };
        Self(
            PartialSettings::augment_args(clap::Command::new(""))
                .get_arguments()
                .filter_map(entry)
                .collect(),
        )
    }

    /// Saves them for the problem that each of `targets` names, or else for the problem at hand.
    pub fn save(&self, workspace: &Workspace, targets: &[String], console: &Console) -> Result<()> {
        let overrides = &workspace.overrides;
        let paths = [("tests", &overrides.tests), ("grader", &overrides.settings.grader)];
        let paths =
            Vec::from_iter(paths.iter().filter_map(|(key, path)| Some((*key, path.as_ref()?))));
        if self.0.is_empty() && paths.is_empty() {
            return Err(Error::new("--save has no setting to save")
                .help("type one with it, as in `judge a --time-limit 1s --save`"));
        }
        let at_hand = targets.is_empty().then_some(None);
        let targets = targets.iter().map(|text| Some(text.as_str())).chain(at_hand);
        let files = targets.map(|text| own_file(workspace, text)).collect::<Result<Vec<_>>>()?;
        for file in files {
            let mut entries = self.0.clone();
            for &(key, path) in &paths {
                entries.push((key.to_owned(), path_as_in(&file, path)?.into()));
            }
            write(&file, &entries)?;
            let keys = Vec::from_iter(entries.into_iter().map(|(key, _)| key)).join(", ");
            console.eprintln(format!("saved {keys} in {}", shown(&file)));
        }
        Ok(())
    }
}

fn own_file(workspace: &Workspace, target: Option<&str>) -> Result<PathBuf> {
    let problem = workspace.select_one(target)?.problem?;
    let is_own = |file: &&PathBuf| files::name_of(file).to_lowercase().ends_with("problem.toml");
    problem.settings_files.last().filter(is_own).cloned().ok_or_else(|| {
        Error::new("--command and --tests name no problem that could keep settings")
            .help("write them in judge.toml, or leave out --save")
    })
}

/// A path as a settings file has it. An empty one switches a setting off.
fn path_as_in(file: &Path, path: &Path) -> Result<String> {
    if path.as_os_str().is_empty() {
        return Ok(String::new());
    }
    Ok(files::path_from(file.parent().unwrap_or(file), &files::normal(path).on_file("open", path)?))
}

/// Every other line stays as it is, and so does a comment after a value that is replaced.
fn write(path: &Path, entries: &[(String, Value)]) -> Result<()> {
    let text = if path.exists() { TextFile::clean(path).read_to_string()? } else { String::new() };
    let mut document: DocumentMut = TomlFile { path, text: &text }.parse()?.into_mut();
    for (key, value) in entries {
        let mut value = value.clone();
        if let Some(old) = document.get(key).and_then(Item::as_value) {
            value.decor_mut().clone_from(old.decor());
        }
        document[key] = Item::Value(value);
    }
    let has_crlf = std::fs::read(path).is_ok_and(|bytes| bytes.contains(&b'\r'));
    let text = document.to_string();
    files::replace(path, if has_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())
}
