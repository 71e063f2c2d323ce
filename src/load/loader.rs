//! One reading of the disk. What many problems share, such as a folder or a settings file, is read
//! once, and the next loader reads it afresh.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Workspace;
use super::cargo::CargoPackages;
use super::compete::Suites;
use super::folder::{DeclaredCases, SourceFolder};
use super::project::working_directory;
use super::settings_files::SettingsFiles;
use crate::problem::settings::{Layer, Settings, TestsPath};
use crate::support::error::Result;

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    /// The working directory.
    pub here: PathBuf,
    pub settings_files: SettingsFiles,
    pub folders: RefCell<HashMap<PathBuf, Rc<SourceFolder>>>,
    /// Those of the workspace's project.
    pub problem_names: OnceCell<Result<Vec<String>>>,
    pub declared: DeclaredCases,
    pub cargo: CargoPackages<'a>,
    pub suites: Suites,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            here: working_directory()?,
            settings_files: SettingsFiles::open(workspace.project.as_ref())?,
            folders: RefCell::default(),
            problem_names: OnceCell::new(),
            declared: DeclaredCases::default(),
            cargo: CargoPackages::new(&workspace.cache),
            suites: Suites::default(),
        })
    }

    /// A problem's settings, and the files that they come from. From the bottom up, the layers are
    /// `lowest`, the files that apply to `folders`, the problem's `own` files, and the flags.
    pub fn settings(
        &self,
        lowest: &Layer,
        folders: &[&Path],
        own: &[PathBuf],
    ) -> Result<(Settings, Vec<PathBuf>)> {
        let shared = self.settings_files.layers(folders)?;
        let own = own.iter().map(|file| Layer::read(file)).collect::<Result<Vec<_>>>()?;
        let layers =
            Vec::from_iter([lowest].into_iter().chain(shared.iter().map(Rc::as_ref)).chain(&own));
        let files = layers.iter().filter_map(|layer| layer.file.clone()).collect();
        Ok((self.workspace.settings_over(&layers)?, files))
    }

    /// The place that `--tests` or else the settings name for the cases.
    pub fn tests(&self, settings: &Settings) -> Option<TestsPath> {
        let of_flag = self.workspace.overrides.tests.clone();
        of_flag.map(|pattern| TestsPath { file: None, pattern }).or_else(|| settings.tests.clone())
    }
}
