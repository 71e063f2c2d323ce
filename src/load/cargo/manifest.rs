//! A Cargo.toml as a tree of values.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::problem::settings::{TomlFile, toml_string};
use crate::support::error::Result;
use crate::support::files::TextFile;

pub struct Manifest {
    pub folder: PathBuf,
    /// Indexing it by a missing key gives null.
    pub root: Value,
}

impl Manifest {
    pub const FILE: &str = "Cargo.toml";

    pub fn read(path: &Path) -> Result<Self> {
        let text = TextFile::clean(path).read_to_string()?;
        let entries = TomlFile { path, text: &text }.parse();
        let root =
            table(&entries.map_err(|error| error.help("mend it so that Cargo can read it"))?);
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), root })
    }
}

fn table(entries: &DeTable) -> Value {
    entries.iter().map(|(key, entry)| (key.get_ref().to_string(), value(entry.get_ref()))).collect()
}

/// Nothing that the judge reads in a manifest is a number or a date.
fn value(toml: &DeValue) -> Value {
    match toml {
        DeValue::String(text) => text.to_string().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Array(items) => items.iter().map(|item| value(item.get_ref())).collect(),
        DeValue::Table(entries) => table(entries),
        _ => Value::Null,
    }
}

/// The value as inline TOML.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => toml_string(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let pair =
                |(key, value): (&String, _)| format!("{} = {}", toml_string(key), inline(value));
            format!("{{ {} }}", entries.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
