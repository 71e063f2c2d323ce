//! The judge.toml files that apply to a folder: the user's own, and those at or above it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Project;
use crate::problem::settings::{Layer, Settings};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shown;

pub const SHARED_SETTINGS: &str = "judge.toml";

/// Layers of settings, the nearest last.
pub type Layers = Vec<Rc<Layer>>;

/// Reads each file once, however many problems lie below it.
pub struct SettingsFiles {
    /// The user's file, and those that apply to the whole of the project.
    everywhere: Layers,
    /// The working folder and the project that `--root` names, which the user has chosen to trust.
    trusted: Vec<PathBuf>,
    by_folder: RefCell<HashMap<PathBuf, Result<Layers>>>,
}

impl SettingsFiles {
    /// A mistake in a file that applies everywhere is reported here, and not for each problem.
    pub fn open(project: Option<&Project>) -> Result<Self> {
        let named_root = project.filter(|project| project.is_named).map(|it| it.root.clone());
        let trusted = std::env::current_dir().into_iter().chain(named_root).collect();
        let mut all = Self { everywhere: Vec::new(), trusted, by_folder: RefCell::default() };
        if let Some(folder) = files::os::user_settings() {
            let layer = Layer::read(&folder.join("knight-judge").join(SHARED_SETTINGS))?;
            all.everywhere.push(Rc::new(layer));
        }
        if let Some(project) = project {
            all.everywhere = all.layers(&[&project.root])?;
        }
        merge(&all.everywhere).map(|_| all)
    }

    /// The layers that apply to these folders, which are absolute. Those of a later folder win.
    pub fn layers(&self, folders: &[&Path]) -> Result<Layers> {
        let mut layers = self.everywhere.clone();
        for folder in folders {
            for layer in self.at_or_above(folder)? {
                if layers.iter().all(|known| known.file != layer.file) {
                    layers.push(layer);
                }
            }
        }
        Ok(layers)
    }

    /// The settings that every problem in a folder starts with.
    pub fn merged(&self, folder: &Path) -> Result<Settings> {
        merge(&self.layers(&[folder])?)
    }

    /// The same, without the files that have a mistake. That is reported when a problem is loaded.
    pub fn sound(&self, folder: &Path) -> Settings {
        let settings = folder.ancestors().find_map(|it| self.merged(it).ok());
        settings.or_else(|| Settings::merge(&[]).ok()).unwrap_or_default()
    }

    fn at_or_above(&self, folder: &Path) -> Result<Layers> {
        if let Some(known) = self.by_folder.borrow().get(folder) {
            return known.clone();
        }
        let above = match folder.parent() {
            Some(parent) if !is_top(folder) => self.at_or_above(parent),
            _ => Ok(Vec::new()),
        };
        let layers = above.and_then(|mut layers| {
            layers.extend(self.read(folder)?.map(Rc::new));
            Ok(layers)
        });
        self.by_folder.borrow_mut().insert(folder.to_owned(), layers.clone());
        layers
    }

    fn read(&self, folder: &Path) -> Result<Option<Layer>> {
        let path = folder.join(SHARED_SETTINGS);
        let is_trusted = self.trusted.iter().any(|trusted| folder.starts_with(trusted));
        if !is_trusted && files::os::is_another_users(&path) {
            return Err(Error::new(format!(
                "{} belongs to another user, and settings can run commands",
                shown(&path)
            ))
            .help("if you trust it, start the judge in its folder; `git init` below it hides it"));
        }
        let mut layer = Layer::read(&path)?;
        layer.languages.iter_mut().for_each(|table| table.folder = Some(folder.to_owned()));
        Ok(path.exists().then_some(layer))
    }
}

fn merge(layers: &Layers) -> Result<Settings> {
    Settings::merge(&Vec::from_iter(layers.iter().map(Rc::as_ref)))
}

/// A repository's root or the home folder, above which nothing concerns a problem.
pub fn is_top(folder: &Path) -> bool {
    files::home() == Some(folder)
        || [".git", ".hg", ".jj"].iter().any(|mark| folder.join(mark).exists())
}
