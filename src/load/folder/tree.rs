//! Walks a folder and all that is below it, for a run that has to account for everything there.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::reach::{is_compiled_program, is_scratch};
use crate::load::{Project, cph, naming, package, tools};
use crate::problem::{NotJudged, Reason};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, RealPath, RealPaths};
use crate::support::text::shown;

/// How many files and folders one run may look at. The largest archives have a twentieth of this.
pub const MAX_ENTRIES: usize = 500_000;

#[derive(Default)]
pub struct Tree {
    pub top: PathBuf,
    /// The folders that may hold sources.
    pub folders: Vec<PathBuf>,
    pub projects: Vec<Project>,
    pub contest_packages: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Error)>,
    /// The files that are named as cases are, or as another tool's list of cases.
    case_files: Vec<PathBuf>,
    /// The tools of heuristic contests, whose programs are no sources.
    tools: Vec<PathBuf>,
}

/// What a folder holds, apart from hidden files and backups. A link counts as what it leads to.
#[derive(Default)]
pub struct Entries {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl Tree {
    /// `top` is absolute.
    pub fn walk(top: &Path) -> Result<Self> {
        let real_top = top.real().on_file("open", top)?;
        if tools::is_tools(&real_top) {
            return Err(Error::new("a heuristic contest's tools are no problem to judge")
                .help("run the judge in the folder above them, with --objective"));
        }
        let mut tree = Self { top: top.to_owned(), ..Self::default() };
        // Links are followed last, so that a folder has its own name if it is in the tree anyway.
        let (mut waiting, mut links) = (vec![(top.to_owned(), real_top.clone())], Vec::new());
        let (mut visited, mut count) = (HashSet::new(), 0);
        while let Some((folder, real)) = waiting.pop().or_else(|| links.pop()) {
            if is_too_wide(&real) {
                return Err(too_much(&folder, "is the home folder, or lies above it"));
            }
            if !visited.insert(real.clone()) {
                continue;
            }
            let entries = match entries(&folder) {
                Ok(entries) => entries,
                Err(cause) => {
                    tree.unreadable.push((folder.clone(), Error::file("read", &folder, &cause)));
                    continue;
                }
            };
            count += entries.files.len() + entries.folders.len();
            if count > MAX_ENTRIES {
                return Err(too_much(top, &format!("holds over {MAX_ENTRIES} files and folders")));
            }
            for subfolder in tree.add(folder, entries).into_iter().rev() {
                if !subfolder.is_symlink() {
                    let real = real.join(subfolder.file_name().unwrap_or_default());
                    waiting.push((subfolder, real));
                } else if let Some(real) =
                    subfolder.real().ok().filter(|it| !real_top.starts_with(it))
                {
                    links.push((subfolder, real));
                }
            }
        }
        Ok(tree)
    }

    /// Takes note of one folder, and returns those of its subfolders that are to be walked.
    fn add(&mut self, folder: PathBuf, Entries { files, mut folders }: Entries) -> Vec<PathBuf> {
        if files.iter().any(|file| package::is_manifest(file)) {
            self.contest_packages.push(folder.clone());
            folders.clear();
        } else if folders.iter().any(|it| it.ends_with("problems")) {
            self.projects.extend(Project::at(&folder));
        }
        folders.retain(|it| !is_left_out(it) && !Project::has_folder(&folder, &files::name_of(it)));
        self.tools.extend(folders.extract_if(.., |it| tools::is_tools(it)));
        let is_suite = |file: &Path| {
            folder.ends_with("testcases") && file.extension().is_some_and(|it| it == "yml")
        };
        let is_case_file = |file: &PathBuf| {
            let relative = naming::below(&self.top, file).unwrap_or_default();
            naming::classify(&relative).is_some() || is_suite(file)
        };
        let case_files: Vec<PathBuf> = files.into_iter().filter(is_case_file).collect();
        self.case_files.extend(case_files.into_iter().chain(cph::all_files(&folder)));
        self.folders.push(folder);
        folders
    }

    /// The case files that no problem has taken or listed, which `accounted` have. A folder stands
    /// for its files if all of them are such, and it has no source.
    pub fn leftovers(
        &self,
        accounted: &HashSet<&Path>,
        has_sources: impl Fn(&Path) -> bool,
    ) -> Vec<NotJudged> {
        let mut by_folder: BTreeMap<&Path, Vec<&PathBuf>> = BTreeMap::new();
        for file in &self.case_files {
            by_folder.entry(file.parent().unwrap_or(file)).or_default().push(file);
        }
        // A problem may have reached its cases through a link.
        let paths = RealPaths::default();
        let real =
            LazyCell::new(|| HashSet::<_>::from_iter(accounted.iter().flat_map(|it| paths.of(it))));
        let is_accounted = |file: &Path| {
            accounted.contains(file) || paths.of(file).is_some_and(|it| real.contains(&it))
        };
        let is_unused = |tools: &&PathBuf| !accounted.iter().any(|it| it.starts_with(tools));
        let unused_tools = self.tools.iter().filter(is_unused);
        let mut leftovers = Vec::from_iter(unused_tools.map(|it| Reason::NoSource.of(it.clone())));
        for (folder, mut files) in by_folder {
            let count = files.len();
            files.retain(|file| !is_accounted(file) && !is_compiled_program(file));
            if files.len() == count && folder != self.top && !has_sources(folder) {
                leftovers.push(Reason::NoSource.of(folder.to_owned()));
                continue;
            }
            leftovers.extend(files.into_iter().map(|file| {
                let is_scratch = is_scratch(file) && has_sources(folder);
                if is_scratch { Reason::Scratch } else { Reason::NoSource }.of(file.clone())
            }));
        }
        leftovers
    }
}

/// Both lists are sorted. A link that leads nowhere counts as a file.
pub fn entries(folder: &Path) -> io::Result<Entries> {
    let mut entries = Entries::default();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        if naming::is_hidden_or_backup(&files::name_of(&path)) {
            continue;
        }
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        if is_folder { &mut entries.folders } else { &mut entries.files }.push(path);
    }
    entries.files.sort();
    entries.folders.sort();
    Ok(entries)
}

/// Whether a folder is a tool's: of libraries, of builds, or a virtual environment.
pub fn is_left_out(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists())
        || (folder.ends_with("target") && folder.with_file_name("Cargo.toml").exists())
}

/// The home folder and those above it hold far more than problems, and nobody means to run it all.
pub fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || files::home().is_some_and(|home| home.starts_with(folder))
}

fn too_much(folder: &Path, why: &str) -> Error {
    let name = if shown(folder) == "." { "this folder".to_owned() } else { shown(folder) };
    Error::new(format!("{name} {why}, so it is not judged as a whole"))
        .help("name a folder of problems or one source, as in `judge contests` or `judge A.cpp`")
}
