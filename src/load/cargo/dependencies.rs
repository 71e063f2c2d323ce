//! Which of a package's crates a source needs. A contest's manifest lists dozens, and a solution
//! names two or three.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::manifest::to_toml;
use super::mentions::crate_names_in;
use super::{CargoPackage, CargoTarget, Manifest};
use crate::problem::settings::Dependency;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, RealPath};
use crate::support::text::shown;

/// Each crate's entry by its key, as a table that means the same in any manifest.
type Entries = BTreeMap<String, Map<String, Value>>;

impl CargoPackage {
    pub(super) fn dependencies_of(
        &self,
        target: &CargoTarget,
        cache: &Cache,
    ) -> Result<BTreeMap<String, Dependency>> {
        let names = crate_names_in(&target.path);
        let mut entries = self.entries("dependencies", &names)?;
        if target.is_example {
            entries.extend(self.entries("dev-dependencies", &names)?);
        }
        if let Some(library) =
            self.library().filter(|_| names.contains(&library_name(&self.manifest)))
        {
            let entry = json!({ "path": self.library_package(&library, cache)?.to_string_lossy() });
            entries.extend(entry.as_object().cloned().map(|entry| (self.name().to_owned(), entry)));
        }
        let dependency = |entry: Map<_, _>| Dependency {
            is_local: entry.contains_key("path"),
            specification: to_toml(&entry.into()).to_string(),
        };
        Ok(entries.into_iter().map(|(key, entry)| (key, dependency(entry))).collect())
    }

    /// The entries of one kind of table whose crates are among `names`.
    fn entries(&self, kind: &str, names: &HashSet<String>) -> Result<Entries> {
        let root = &self.manifest.root;
        let other_system = if cfg!(windows) { "cfg(unix)" } else { "cfg(windows)" };
        let platforms = root["target"].as_object().into_iter().flatten();
        let platforms = platforms.filter(|(name, _)| *name != other_system).map(|(_, table)| table);
        let tables = platforms.chain([root]).filter_map(|table| table[kind].as_object());
        let mut entries = Entries::new();
        for (key, declared) in tables.flatten() {
            let entry = self.resolve(key, declared)?;
            if names_in_code(key, &entry).iter().any(|name| names.contains(name)) {
                entries.insert(key.clone(), entry);
            }
        }
        Ok(entries)
    }

    /// An entry with what it inherits from the workspace, and with an absolute path.
    fn resolve(&self, key: &str, declared: &Value) -> Result<Map<String, Value>> {
        let mut entry = portable(declared, &self.root);
        if entry.remove("workspace").is_some() {
            let Manifest { folder, root } = self.workspace();
            let inherited = &root["workspace"]["dependencies"][key];
            if inherited.is_null() {
                let manifest = shown(&self.root.join(Manifest::FILE));
                return Err(Error::new(format!(
                    "{manifest} takes `{key}` from a workspace that lacks it"
                ))
                .help("declare it under [workspace.dependencies]"));
            }
            let features = [inherited, declared].map(|entry| entry["features"].as_array());
            let features = features.into_iter().flatten().flatten().cloned().collect();
            entry = portable(inherited, folder);
            entry.insert("features".to_owned(), features);
        }
        entry.remove("optional");
        for feature in self.default_features() {
            if let Some((owner, name)) = feature.split_once('/')
                && owner.trim_end_matches('?') == key
                && let Value::Array(features) = entry.entry("features").or_insert(json!([]))
            {
                features.push(name.into());
            }
        }
        Ok(entry)
    }

    /// All that `default` turns on: the package's own features, and others' as `crate/feature`.
    pub(super) fn default_features(&self) -> BTreeSet<&str> {
        let (mut enabled, mut unread) = (BTreeSet::new(), vec!["default"]);
        while let Some(feature) = unread.pop() {
            let implied = self.manifest.root["features"][feature].as_array().into_iter().flatten();
            unread.extend(implied.flat_map(Value::as_str).filter(|name| enabled.insert(*name)));
        }
        enabled
    }

    /// The root file of the package's own library.
    fn library(&self) -> Option<PathBuf> {
        let path = self.manifest.root["lib"]["path"].as_str().unwrap_or("src/lib.rs");
        Some(self.root.join(path)).filter(|path| path.is_file())
    }

    /// The folder of a package that builds the library. Depending on the real one would build all
    /// of its crates, so one with only those that the library names is written to the cache.
    fn library_package(&self, library: &Path, cache: &Cache) -> Result<PathBuf> {
        let root = &self.manifest.root;
        let has_build_script =
            self.root.join("build.rs").exists() || root["package"]["build"].is_string();
        if has_build_script || !root["features"].is_null() || root["lib"]["proc-macro"] == true {
            return Ok(self.root.clone());
        }
        let dependencies = self.entries("dependencies", &crate_names_in(library))?;
        let package = json!({ "name": self.name(), "edition": self.edition() });
        let lib =
            json!({ "name": library_name(&self.manifest), "path": library.to_string_lossy() });
        let tables = [
            ("package", package),
            ("lib", lib),
            ("dependencies", json!(dependencies)),
            ("workspace", json!({})),
        ];
        let text: String =
            tables.iter().map(|(name, table)| format!("{name} = {}\n", to_toml(table))).collect();
        let folder = cache.crates().join(format!("library-{:016x}", files::fingerprint(&text)));
        files::write_if_different(&folder.join(Manifest::FILE), text.as_bytes()).map(|()| folder)
    }
}

/// An entry of a manifest in `folder`, as a table whose path is absolute.
fn portable(declared: &Value, folder: &Path) -> Map<String, Value> {
    let mut entry = declared
        .as_object()
        .cloned()
        .unwrap_or_else(|| Map::from_iter([("version".to_owned(), declared.clone())]));
    if let Some(path) = declared["path"].as_str().map(|path| folder.join(path)) {
        entry.insert("path".to_owned(), path.real().unwrap_or(path).to_string_lossy().into());
    }
    entry
}

/// What code may call a dependency. Only its own manifest knows, and that of a registry's crate has
/// yet to be downloaded, so the usual spellings stand in: `ac-library-rs` is `ac_library`.
fn names_in_code(key: &str, entry: &Map<String, Value>) -> Vec<String> {
    let folder = entry.get("path").and_then(Value::as_str).map(Path::new);
    let local = folder.and_then(|folder| Manifest::read(&folder.join(Manifest::FILE)).ok());
    let plain = key.trim_start_matches("rust-").trim_end_matches("-rs");
    let spellings = [key.replace('-', "_"), plain.replace('-', "_"), plain.replace('-', "")];
    spellings.into_iter().chain(local.as_ref().map(library_name)).collect()
}

fn library_name(Manifest { root, .. }: &Manifest) -> String {
    root["lib"]["name"]
        .as_str()
        .or(root["package"]["name"].as_str())
        .unwrap_or_default()
        .replace('-', "_")
}
