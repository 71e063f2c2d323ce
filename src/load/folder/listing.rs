//! What a folder of lone sources holds, sorted by the solution that each file is named for. It is
//! read once, however many of its sources are judged.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::names::{SolutionNames, helper_role, resembled_role, settings_owner, stem};
use crate::load::cases::{discover, discover_among};
use crate::load::naming::{self, FileKind};
use crate::load::programs::may_be_program;
use crate::problem::settings::Languages;
use crate::problem::{Cases, Role};
use crate::run::is_executable;
use crate::support::files;
use crate::support::text::matches_any;

/// Where cases are looked for, in this order. "." is the folder itself.
const PLACES: [&str; 7] = ["test", "tests", ".", "testcases", "samples", "sample", "data"];

pub struct SourceFolder {
    pub path: PathBuf,
    pub names: SolutionNames,
    pub places: Vec<CasePlace>,
    /// Each by the lower-case name before its role, which may be empty or no solution's.
    pub helpers: HashMap<String, Vec<(Role, PathBuf)>>,
    pub settings_files: HashMap<String, Vec<PathBuf>>,
    /// The folders that have a solution's very name.
    pub own_folders: HashMap<String, PathBuf>,
    /// What looks like a helper or a settings file and is not used, by the solution that it may be
    /// meant for. The empty name stands for any.
    pub unused_files: HashMap<String, Vec<PathBuf>>,
    /// The folders in which no cases are looked for, although they seem to hold some.
    pub other_case_folders: Vec<PathBuf>,
}

/// The cases beside the sources, or in one test folder.
pub struct CasePlace {
    pub is_test_folder: bool,
    pub named: HashMap<String, Cases>,
    /// The cases that are named for no solution.
    pub shared: Cases,
}

impl SourceFolder {
    pub fn read(path: &Path, names: SolutionNames, languages: &Languages) -> Self {
        let places = PLACES.iter().filter_map(|name| CasePlace::read(path, name, &names)).collect();
        let mut folder = Self {
            path: path.to_owned(),
            names,
            places,
            helpers: HashMap::new(),
            settings_files: HashMap::new(),
            own_folders: HashMap::new(),
            unused_files: HashMap::new(),
            other_case_folders: Vec::new(),
        };
        for child in visible_children(path) {
            if child.is_dir() {
                folder.add_subfolder(child, languages);
            } else {
                folder.add_file(child, languages);
            }
        }
        folder
    }

    fn add_subfolder(&mut self, path: PathBuf, languages: &Languages) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let key = name.to_lowercase();
        if PLACES.contains(&name.as_str()) {
            visible_children(&path).for_each(|file| self.add_if_misplaced(file, "", languages));
        } else if self.names.contains(&key) {
            visible_children(&path).for_each(|file| self.add_if_misplaced(file, &key, languages));
            self.own_folders.insert(key, path);
        } else if !matches_any("target node_modules problems testdata", &name)
            && holds_only_cases(&path, languages)
        {
            self.other_case_folders.push(path);
        }
    }

    fn add_file(&mut self, path: PathBuf, languages: &Languages) {
        let mut owner = None;
        if let Some(name) = settings_owner(&path) {
            self.settings_files.entry(owner.insert(name).clone()).or_default().push(path.clone());
        } else if let Some((name, role)) = helper_role(&path) {
            self.helpers.entry(owner.insert(name).clone()).or_default().push((role, path.clone()));
        }
        if owner.is_none_or(|owner| !self.names.contains(&owner)) {
            self.add_if_misplaced(path, "", languages);
        }
    }

    /// `folder_owner` is the solution for which the file's folder is named, or is empty.
    fn add_if_misplaced(&mut self, path: PathBuf, folder_owner: &str, languages: &Languages) {
        let is_program = || languages.covers(&path) || may_be_program(&path);
        let named =
            settings_owner(&path).or_else(|| Some(helper_role(&path).filter(|_| is_program())?.0));
        // `B_Check.cpp` may well be the solution of a problem B.
        let resembled = || {
            let (owner, _) = resembled_role(&path).filter(|_| languages.covers(&path))?;
            (owner.is_empty() || self.names.contains(&owner)).then_some(owner)
        };
        if let Some(owner) = named.or_else(resembled) {
            let owner = if self.names.contains(&owner) { owner } else { folder_owner.to_owned() };
            self.unused_files.entry(owner).or_default().push(path);
        }
    }

    /// The helpers and settings files that are named for `owner`, used or not.
    pub fn files_named_for(&self, owner: &str) -> impl Iterator<Item = &PathBuf> + use<'_> {
        let helpers = self.helpers.get(owner).into_iter().flatten().map(|(_, path)| path);
        helpers.chain(self.settings_files.get(owner).into_iter().flatten())
    }

    /// The unused files that may be meant for `owner`.
    pub fn unused_files_of(&self, owner: &str) -> impl Iterator<Item = &PathBuf> + use<'_> {
        [owner, ""].map(|name| self.unused_files.get(name)).into_iter().flatten().flatten()
    }

    pub fn helpers_of(&self, owners: &[&str]) -> BTreeMap<Role, Vec<PathBuf>> {
        let mut by_role: BTreeMap<Role, Vec<PathBuf>> = BTreeMap::new();
        for (role, path) in owners.iter().filter_map(|&owner| self.helpers.get(owner)).flatten() {
            by_role.entry(*role).or_default().push(path.clone());
        }
        by_role
    }
}

impl CasePlace {
    fn read(folder: &Path, name: &str, names: &SolutionNames) -> Option<Self> {
        let is_test_folder = name != ".";
        let cases = match folder.join(name) {
            _ if !is_test_folder => discover_among(folder, |path| !is_compiled_program(path)),
            tests if tests.is_dir() => discover(&tests),
            _ => return None,
        };
        let root = cases.folder.clone();
        let mut by_owner = cases.split_by(|path| {
            let relative = naming::below(&root, path)?;
            let owner = names.owner_of(naming::outermost_name(&relative))?;
            let is_coincidence = is_test_folder && is_usual_case_name(owner, &relative);
            (!is_coincidence).then(|| owner.to_owned())
        });
        let shared = by_owner.remove(&None).unwrap_or(Cases { folder: root, ..Cases::default() });
        let named =
            by_owner.into_iter().filter_map(|(owner, cases)| Some((owner?, cases))).collect();
        Some(Self { is_test_folder, named, shared })
    }
}

/// A test folder has `sample-1.in` and `2.in` whether or not there is a `sample.cpp` or a `2.py`.
fn is_usual_case_name(owner: &str, relative: &str) -> bool {
    const USUAL: &str = "test tests sample samples example case stress data secret in input";
    let is_number = |name: &str| name.bytes().all(|byte| byte.is_ascii_digit());
    matches_any(USUAL, owner)
        || naming::classify(relative)
            .is_some_and(|file| !file.needs_partner && is_number(&file.case))
}

/// A compiled `a.out` is no expected file, and a compiled `1001` is no input.
fn is_compiled_program(path: &Path) -> bool {
    path.extension().is_none_or(|extension| extension == "out")
        && is_executable(path)
        && files::is_binary(path)
}

/// A folder with a solution in it is another problem's, unless its name says otherwise. Only the
/// start of a large one is looked at.
fn holds_only_cases(folder: &Path, languages: &Languages) -> bool {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(3).into_iter().flatten().take(200);
    let paths: Vec<PathBuf> = entries.map(walkdir::DirEntry::into_path).collect();
    let is_input = |path: &PathBuf| {
        let relative = naming::below(folder.parent()?, path)?;
        let file = naming::classify(&relative)?;
        Some(file.kind == FileKind::Input && !relative.split('/').any(naming::is_hidden_or_backup))
    };
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_solution = || {
        paths.iter().any(|path| is_solution(path, languages))
            || !solutions_in(folder, languages).is_empty()
    };
    paths.iter().any(|path| is_input(path) == Some(true))
        && (matches_any("*cases *tests inputs", &name) || !has_solution())
}

/// The source files in a folder, apart from those named as helpers.
pub fn solutions_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    visible_children(folder).filter(|path| is_solution(path, languages)).collect()
}

fn is_solution(path: &Path, languages: &Languages) -> bool {
    let is_build_script = path.ends_with("build.rs") && path.with_file_name("Cargo.toml").exists();
    languages.covers(path) && helper_role(path).is_none() && !is_build_script && path.is_file()
}

pub fn visible_children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    files::children(folder).into_iter().filter(|path| !naming::is_hidden_or_backup(&stem(path)))
}
