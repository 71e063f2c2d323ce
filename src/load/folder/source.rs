//! Finds the lone sources of a folder or a tree.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::listing::{Member, SourceFolder};
use super::names::is_named_solution;
use super::owners::{Claimant, Standing};
use super::{Tree, reach};
use crate::load::Loader;
use crate::load::cargo::{CargoPackage, is_rust};
use crate::problem::settings::Settings;
use crate::support::error::{FileContext, Result};
use crate::support::files;

#[derive(Clone)]
pub struct LoneSource {
    /// An absolute path.
    pub path: PathBuf,
    /// The path that names its problem: `1900/A` for `1900/A.py`, and `x/y` for `x/y/main.cpp`.
    pub place: PathBuf,
    /// The words that select it in its folder: its stem, and then its name as a Cargo binary.
    pub names: Vec<String>,
    /// The command line names this very file, so it is a source whatever it is called.
    is_named: bool,
    standing: Standing,
    /// The Cargo package of which it is a binary or an example.
    pub(super) package: Option<Rc<CargoPackage>>,
}

impl LoneSource {
    /// As the command line names it.
    pub fn named(self) -> Self {
        Self { is_named: true, ..self }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn is_solution(&self) -> bool {
        self.standing == Standing::Solution
    }

    /// Whether it is named as a template, a bundle or a helper is.
    pub fn is_aside(&self) -> bool {
        self.standing == Standing::Aside
    }

    /// Whether its name alone makes it the solution of its folder.
    pub fn stands_for_folder(&self) -> bool {
        self.path.starts_with(&self.place)
    }

    /// What `{problem}` may stand for.
    pub(super) fn names_for_folder(&self) -> Vec<String> {
        [&[files::name_of(&self.place)], &self.names[..]].concat()
    }

    /// How it is known among the sources of every folder below `top`.
    pub(super) fn claimant_below(&self, top: &Path) -> Claimant {
        let is_in_top = self.folder() == top || self.place == top;
        let name = if is_in_top { self.names[0].clone() } else { files::name_of(&self.place) };
        let is_demoted = self.is_solution() && !is_in_top;
        Claimant::of_problem(&name, if is_demoted { Standing::Source } else { self.standing })
    }
}

impl Loader<'_> {
    pub(super) fn folder(&self, path: &Path) -> Rc<SourceFolder> {
        let read = || self.read_folder(path, None);
        self.folders.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn read_folder(&self, path: &Path, named: Option<&Path>) -> Rc<SourceFolder> {
        // A broken Cargo.toml is reported for the sources that need it.
        let package = || self.cargo.around(path).ok().flatten();
        let Settings { languages, grader, .. } = self.settings_files.sound(path);
        let grader = self.workspace.overrides.settings.grader.as_ref().unwrap_or(&grader);
        Rc::new(SourceFolder::read(path, languages, package, named, grader))
    }

    /// A source's own folder, and then the root of its Cargo package.
    pub(super) fn folders_of(&self, source: &LoneSource) -> Result<Vec<Rc<SourceFolder>>> {
        self.cargo.binary_at(&source.path)?;
        // The folders at a project's root are the project's own.
        let project = self.workspace.project.as_ref().map(|project| project.root.as_path());
        let root = source.package.as_ref().map(|package| package.root.as_path());
        let root = root.filter(|root| *root != source.folder() && Some(*root) != project);
        let with_source = |path: &Path| {
            let folder = self.folder(path);
            let is_source = |it: &Member| it.claimant.standing != Standing::Aside;
            let is_missed = source.is_named && !folder.member(&source.path).is_some_and(is_source);
            if is_missed { self.read_folder(path, Some(&source.path)) } else { folder }
        };
        Ok([source.folder()].into_iter().chain(root).map(with_source).collect())
    }

    /// The source that the command line gives the path of.
    pub(in crate::load) fn named_source(&self, path: &Path) -> Result<LoneSource> {
        let path = files::normal(path).on_file("read", path)?;
        let folder = self.folder(path.parent().unwrap_or(&path));
        let standing = folder.member(&path).map(|member| member.claimant.standing);
        let standing = standing.filter(|it| *it != Standing::Aside).unwrap_or(Standing::Source);
        Ok(self.source(&path, standing).named())
    }

    fn source(&self, path: &Path, standing: Standing) -> LoneSource {
        let (path, place, names, package) = match self.cargo.binary_at(path).ok().flatten() {
            Some((package, binary)) => {
                let root = &package.root;
                let place =
                    if binary.is_main { root.clone() } else { root.join(&binary.short_name) };
                (binary.path, place, vec![binary.short_name, binary.name], Some(package))
            }
            None => {
                let (folder, stem) = (path.parent().unwrap_or(path), files::stem_of(path));
                let place =
                    if is_named_solution(path) { folder.to_owned() } else { folder.join(&stem) };
                (path.to_owned(), place, vec![stem], None)
            }
        };
        LoneSource { path, place, names, is_named: false, standing, package }
    }

    /// The programs directly in a folder and, at the root of a Cargo package, its binaries.
    pub(in crate::load) fn sources_in(&self, folder: &Path) -> Vec<LoneSource> {
        let folder = self.folder(folder);
        folder.members.iter().map(|it| self.source(&it.path, it.claimant.standing)).collect()
    }

    /// Those, and the binaries of the Cargo package around a folder that has no other language.
    pub(in crate::load) fn sources_at(&self, folder: &Path) -> Vec<LoneSource> {
        let own = self.sources_in(folder);
        if own.iter().any(|source| !source.is_aside() && !is_rust(&source.path)) {
            return own;
        }
        let package = self.cargo.around(folder).ok().flatten();
        let binaries = package.into_iter().flat_map(|package| self.sources_in(&package.root));
        let binaries = binaries.filter(|source| source.package.is_some());
        without_repeats(own.into_iter().chain(binaries))
    }

    pub(in crate::load) fn sources_below(&self, tree: &Tree) -> Vec<LoneSource> {
        self.cargo.read_all(&tree.folders);
        without_repeats(tree.folders.iter().flat_map(|folder| self.sources_in(folder)))
    }

    /// Whether a folder has a source directly in it.
    pub(in crate::load) fn has_sources(&self, folder: &Path) -> bool {
        self.folder(folder).members.iter().any(|it| it.claimant.standing != Standing::Aside)
    }

    /// Whether a folder has a problem at any depth.
    pub(in crate::load) fn holds_problems(&self, folder: &Path) -> bool {
        reach::holds_source(folder, &self.settings_files.sound(folder).languages)
    }
}

fn without_repeats(sources: impl Iterator<Item = LoneSource>) -> Vec<LoneSource> {
    let mut seen = HashSet::new();
    sources.filter(|source| seen.insert(source.path.clone())).collect()
}
