//! A Cargo.toml as a tree of values.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::{InlineTable, Value as Toml};

use crate::problem::settings::TomlFile;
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
        let document = TomlFile { path, text: &text }.parse();
        let document = document.map_err(|error| error.help("mend it so that Cargo can read it"))?;
        let root = from_toml(&document.into_table().into_inline_table().into());
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), root })
    }
}

/// Nothing that the judge reads in a manifest is a number or a date.
fn from_toml(toml: &Toml) -> Value {
    match toml {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Array(items) => items.iter().map(from_toml).collect(),
        Toml::InlineTable(table) => table.iter().map(|(key, it)| (key, from_toml(it))).collect(),
        _ => Value::Null,
    }
}

pub fn to_toml(value: &Value) -> Toml {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(table) => {
            InlineTable::from_iter(table.iter().map(|(key, it)| (key, to_toml(it)))).into()
        }
        text => text.as_str().unwrap_or_default().into(),
    }
}
