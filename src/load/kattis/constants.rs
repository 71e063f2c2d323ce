//! The `constants` of a Kattis package, which stand in its files as `{{name}}`.

use std::collections::HashMap;
use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::shown;
use crate::support::yaml::Yaml;

/// Values by `name` and by `name.variant`.
pub struct Constants(HashMap<String, String>);

impl Constants {
    /// How much the constants may add to one file.
    const MAX_GROWTH: Bytes = Bytes::mib(4);

    pub fn read(problem_yaml: &Yaml) -> Result<Self> {
        let mut values = HashMap::new();
        for (name, node) in problem_yaml.value("constants", Yaml::entries)?.unwrap_or_default() {
            let value = node.get("value").unwrap_or(node).text()?;
            values.insert(name.clone(), value.to_owned());
            values.insert(format!("{name}.value"), value.to_owned());
            for (variant, value) in node.entries().unwrap_or_default() {
                values.insert(format!("{name}.{variant}"), value.text()?.to_owned());
            }
        }
        Ok(Self(values))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Replaces the constants in the text of `file`. As the format says, a value is taken as it
    /// stands, even if it names another constant.
    pub fn fill_in(&self, text: &str, file: &Path) -> Result<String> {
        let mut filled = String::new();
        for piece in text.split_inclusive("}}") {
            let named = piece.strip_suffix("}}").and_then(|start| start.rsplit_once("{{"));
            match named.and_then(|(before, name)| Some([before, self.0.get(name)?])) {
                Some(parts) => filled.extend(parts),
                None => filled += piece,
            }
            if filled.len() > text.len() + Self::MAX_GROWTH.0 as usize {
                let (file, most) = (shown(file), Self::MAX_GROWTH);
                return Err(Error::new(format!("the constants add more than {most} to {file}"))
                    .help("shorten their values in problem.yaml"));
            }
        }
        Ok(filled)
    }
}
