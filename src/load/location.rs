//! Where a problem is, and what it is called in a report.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::folder::LoneSource;
use super::{Loader, Project, naming};
use crate::problem::Problem;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::shown;

#[derive(Clone)]
pub enum Location {
    /// In the project that the judge was started in.
    InProject(Project, String),
    /// In a project that lies in a tree of other problems.
    InOtherProject(Project, String),
    Lone(LoneSource),
    /// `--tests` and a solution define it. It is named after that solution.
    InFlags(String),
}

impl Location {
    /// The command-line argument that selects this problem.
    pub fn handle(&self) -> String {
        match self {
            Self::InProject(_, name) | Self::InFlags(name) => name.clone(),
            Self::InOtherProject(project, name) => shown(&project.root.join(name)),
            Self::Lone(source) => shown(&source.path),
        }
    }

    /// The words that select it in its folder.
    pub fn words(&self) -> &[String] {
        match self {
            Self::InProject(_, name) | Self::InOtherProject(_, name) | Self::InFlags(name) => {
                std::slice::from_ref(name)
            }
            Self::Lone(source) => &source.names,
        }
    }

    pub fn source(&self) -> Option<&LoneSource> {
        if let Self::Lone(source) = self { Some(source) } else { None }
    }

    /// The path that names it. `None` if its name depends on no folder.
    fn place(&self) -> Option<PathBuf> {
        match self {
            Self::InOtherProject(project, name) => Some(project.root.join(name)),
            Self::Lone(source) => Some(source.place.clone()),
            Self::InProject(..) | Self::InFlags(_) => None,
        }
    }
}

impl Loader<'_> {
    pub(super) fn load(&self, location: &Location, name: &str) -> Result<Problem> {
        match location {
            Location::InProject(project, own) | Location::InOtherProject(project, own) => {
                self.load_from_project(project, own, name, location.handle())
            }
            Location::Lone(source) => self.load_source(source, name, self.survey(source)?),
            Location::InFlags(_) => self.load_from_flags(name),
        }
    }

    /// A name for each problem that no other has: its path from `top`, the folder that is judged.
    pub(super) fn names(&self, locations: &[&Location], top: Option<&Path>) -> Vec<String> {
        let base = top.map_or_else(|| self.base_of(locations), Path::to_owned);
        let plain = |location: &&Location| match location
            .place()
            .and_then(|it| naming::below(&base, &it))
        {
            Some(path) if !path.is_empty() => path,
            Some(_) if base != self.here => files::name_of(&base),
            _ => location.words()[0].clone(),
        };
        let names: Vec<String> = locations.iter().map(plain).collect();
        // Saved outputs go by these names, on file systems that may ignore letter case.
        let mut counts: HashMap<String, usize> = HashMap::new();
        names.iter().for_each(|name| *counts.entry(name.to_lowercase()).or_default() += 1);
        let unique = |(name, location): (String, &&Location)| match location.source() {
            Some(LoneSource { path, .. }) if counts[&name.to_lowercase()] > 1 => {
                let whole =
                    || Vec::from_iter(path.iter().skip(1).map(|it| it.to_string_lossy())).join("/");
                naming::below(&base, path).unwrap_or_else(whole)
            }
            _ => name,
        };
        names.into_iter().zip(locations).map(unique).collect()
    }

    /// The working directory if the problems are all below it, and otherwise the nearest folder
    /// that they are all in.
    fn base_of(&self, locations: &[&Location]) -> PathBuf {
        let folder = |location: &&Location| match location {
            Location::Lone(source) if source.stands_for_folder() => location.place(),
            _ => Some(location.place()?.parent()?.to_owned()),
        };
        let folders: Vec<PathBuf> = locations.iter().filter_map(folder).collect();
        let mut candidates = [self.here.as_path()]
            .into_iter()
            .chain(folders.iter().take(1).flat_map(|it| it.ancestors()));
        candidates
            .find(|base| folders.iter().all(|it| it.starts_with(base)))
            .unwrap_or(&self.here)
            .to_owned()
    }
}
