//! Cargo packages, whose binaries and examples are judged with the package's edition and crates.
//!
//! The manifest is read here rather than by `cargo metadata`, which would take longer than judging.

mod dependencies;
mod manifest;
mod mentions;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

pub use manifest::Manifest;

use super::naming::is_hidden_or_backup;
use crate::problem::{CargoFiles, Source};
use crate::support::cache::Cache;
use crate::support::error::{FileContext, Result};
use crate::support::files::{self, RealPath, RealPaths};
use crate::support::text::shown;

pub struct CargoPackage {
    /// A real path, as are those of its targets.
    pub root: PathBuf,
    pub manifest: Manifest,
    /// The manifest of its workspace, unless that is its own.
    workspace: Option<Manifest>,
    targets: BTreeMap<PathBuf, CargoTarget>,
}

/// A binary or an example.
#[derive(Clone)]
pub struct CargoTarget {
    pub path: PathBuf,
    pub name: String,
    /// The `a` of `src/bin/a.rs` or `src/bin/a/main.rs`, which cargo-compete calls `abc999-a`.
    pub short_name: String,
    /// It is the package's `src/main.rs`.
    pub is_main: bool,
    is_example: bool,
    edition: Option<String>,
}

/// The packages that have been looked for, by the folder from which that was done.
#[derive(Default)]
pub struct CargoPackages(RefCell<HashMap<PathBuf, Result<Option<Rc<CargoPackage>>>>>, RealPaths);

impl CargoPackages {
    /// The package of the nearest Cargo.toml at or above `folder`.
    pub fn around(&self, folder: &Path) -> Result<Option<Rc<CargoPackage>>> {
        if let Some(known) = self.0.borrow().get(folder) {
            return known.clone();
        }
        let package = match folder.parent() {
            _ if folder.join(Manifest::FILE).is_file() => {
                CargoPackage::read(folder).map(|found| found.map(Rc::new))
            }
            Some(parent) => self.around(parent),
            None => Ok(None),
        };
        self.0.borrow_mut().insert(folder.to_owned(), package.clone());
        package
    }

    /// `None` unless `source` is a binary or an example of a package.
    pub fn target_at(&self, source: &Path) -> Result<Option<(Rc<CargoPackage>, CargoTarget)>> {
        let is_rust = source.extension().is_some_and(|extension| extension == "rs");
        let Some(source) = is_rust.then(|| self.1.of(source)).flatten() else { return Ok(None) };
        let package = self.around(source.parent().unwrap_or(&source))?;
        Ok(package
            .and_then(|package| Some((package.clone(), package.targets.get(&source)?.clone()))))
    }

    /// The source with the edition and the crates of its Cargo package, if it is part of one.
    pub fn configure(
        &self,
        mut source: Source,
        cache: &Cache,
        warnings: &mut Vec<String>,
    ) -> Result<Source> {
        if let Some((package, target)) = self.target_at(&source.path)? {
            let new_warning = package.patch_warning().filter(|it| !warnings.contains(it));
            warnings.extend(new_warning);
            package.apply_to(&mut source, &target, cache)?;
        }
        Ok(source)
    }
}

impl CargoPackage {
    /// `None` if the manifest is only that of a workspace.
    fn read(folder: &Path) -> Result<Option<Self>> {
        let root = folder.real().on_file("open", folder)?;
        let manifest = Manifest::read(&root.join(Manifest::FILE))?;
        if manifest.root["package"].is_null() {
            return Ok(None);
        }
        let workspace = find_workspace(&manifest)?;
        let mut package = Self { root, manifest, workspace, targets: BTreeMap::new() };
        let name = package.name().to_owned();
        package.add_target(package.root.join("src/main.rs"), &name, false, &Value::Null);
        package.add_targets("src/bin", "bin");
        package.add_targets("examples", "example");
        Ok(Some(package))
    }

    /// Adds those that Cargo finds in `folder` by itself, and then those of the `[[kind]]` tables.
    fn add_targets(&mut self, folder: &str, kind: &str) {
        let (folder, is_example) = (self.root.join(folder), kind == "example");
        for path in files::children(&folder) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let source = if path.is_dir() { path.join("main.rs") } else { path };
            if source.extension().is_some_and(|end| end == "rs") && !is_hidden_or_backup(&name) {
                self.add_target(source, &name, is_example, &Value::Null);
            }
        }
        for table in self.manifest.root[kind].as_array().cloned().unwrap_or_default() {
            let name = table["name"].as_str().unwrap_or_default();
            let path = table["path"]
                .as_str()
                .map_or(folder.join(format!("{name}.rs")), |path| self.root.join(path));
            self.add_target(path, name, is_example, &table);
        }
    }

    fn add_target(&mut self, path: PathBuf, name: &str, is_example: bool, table: &Value) {
        let Ok(path) = path.real() else { return };
        let folder = path.parent().unwrap_or(&path);
        let is_in_own_folder = folder.parent().is_some_and(|above| above.ends_with("bin"));
        let short_name = match path.file_stem().unwrap_or_default().to_string_lossy() {
            stem if stem != "main" => stem,
            _ if is_in_own_folder => folder.file_name().unwrap_or_default().to_string_lossy(),
            _ => name.into(),
        };
        let target = CargoTarget {
            path: path.clone(),
            name: name.to_owned(),
            short_name: short_name.into_owned(),
            is_main: path == self.root.join("src/main.rs"),
            is_example,
            edition: table["edition"].as_str().map(str::to_owned),
        };
        self.targets.insert(path, target);
    }

    pub fn name(&self) -> &str {
        self.manifest.root["package"]["name"].as_str().unwrap_or_default()
    }

    pub fn targets(&self) -> impl Iterator<Item = &CargoTarget> {
        self.targets.values()
    }

    pub fn target(&self, source: &Path) -> Option<&CargoTarget> {
        self.targets.get(source)
    }

    /// Whether a file is the package's build script, or a part of its library or of a binary.
    pub fn is_module(&self, file: &Path) -> bool {
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        let is_other = is_rust && !self.targets.contains_key(file);
        let Some(file) = is_other.then(|| file.real().ok()).flatten() else { return false };
        (file.starts_with(self.root.join("src")) || file == self.root.join("build.rs"))
            && !self.targets.contains_key(&file)
    }

    /// The root of its Cargo workspace.
    pub fn workspace_root(&self) -> &Path {
        &self.workspace().folder
    }

    fn workspace(&self) -> &Manifest {
        self.workspace.as_ref().unwrap_or(&self.manifest)
    }

    fn edition(&self) -> &str {
        let own = &self.manifest.root["package"]["edition"];
        let inherited = &self.workspace().root["workspace"]["package"]["edition"];
        if own["workspace"] == true { inherited } else { own }.as_str().unwrap_or("2015")
    }

    /// The judge's own settings win over the package's.
    fn apply_to(&self, source: &mut Source, target: &CargoTarget, cache: &Cache) -> Result<()> {
        if !source.language.has_user_standard {
            source.language.standard =
                target.edition.as_deref().unwrap_or(self.edition()).to_owned();
        }
        for (name, dependency) in self.dependencies_of(target, cache)? {
            source.crates.entry(name).or_insert(dependency);
        }
        let features =
            self.default_features().into_iter().filter(|name| !name.contains([':', '/']));
        source.language.flags.extend(features.map(|name| format!("--cfg=feature=\"{name}\"")));
        source.variables.extend([
            ("CARGO_MANIFEST_DIR".into(), self.root.clone().into()),
            ("CARGO_PKG_NAME".into(), self.name().into()),
        ]);
        source.cargo = Some(CargoFiles {
            manifest: self.root.join(Manifest::FILE),
            lock: self.workspace().folder.join("Cargo.lock"),
        });
        Ok(())
    }

    fn patch_warning(&self) -> Option<String> {
        let Manifest { folder, root } = self.workspace();
        let path = shown(&folder.join(Manifest::FILE));
        let table = ["patch", "replace"].into_iter().find(|table| !root[table].is_null())?;
        Some(format!(
            "[{table}] in {path} is not supported, so crates are built as published; \
             name the replacement under [dependencies] in judge.toml"
        ))
    }
}

/// The nearest manifest above that has a `[workspace]` table, unless the package has its own.
fn find_workspace(package: &Manifest) -> Result<Option<Manifest>> {
    if !package.root["workspace"].is_null() {
        return Ok(None);
    }
    let named = package.root["package"]["workspace"].as_str().map(|path| package.folder.join(path));
    let above = package.folder.ancestors().skip(1).map(Path::to_owned);
    for file in named.into_iter().chain(above).map(|folder| folder.join(Manifest::FILE)) {
        let Some(manifest) = file.is_file().then(|| Manifest::read(&file)).transpose()? else {
            continue;
        };
        let excluded = manifest.root["workspace"]["exclude"].as_array().into_iter().flatten();
        let is_excluded = excluded
            .flat_map(Value::as_str)
            .any(|path| package.folder.starts_with(manifest.folder.join(path)));
        if !manifest.root["workspace"].is_null() && !is_excluded {
            return Ok(Some(manifest));
        }
    }
    Ok(None)
}
