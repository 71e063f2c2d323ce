//! What a folder of lone sources holds. It is read once, however many of its sources are judged.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::names::{self, helper_role, is_named_as_folder, is_named_solution, settings_owner};
use super::owners::{Claimant, Place, Standing};
use super::pool::Pool;
use super::{reach, tree};
use crate::load::cargo::{self, Binary, CargoPackage};
use crate::load::cph::CphFiles;
use crate::load::programs::is_in_contest_language;
use crate::problem::Role;
use crate::problem::settings::{Languages, Layer};
use crate::support::files;

pub struct SourceFolder {
    pub path: PathBuf,
    /// Its own sources and, at the root of a Cargo package, that package's binaries.
    pub members: Vec<Member>,
    positions: HashMap<PathBuf, usize>,
    /// The programs in languages that are not set up. A case that is named for one is not a member's.
    in_other_languages: Vec<Claimant>,
    /// Each by the lower-case name before its role, which is empty for a plain `brute.py`.
    pub helpers: HashMap<String, Vec<(Role, PathBuf)>>,
    pub settings_files: HashMap<String, Vec<PathBuf>>,
    pub cph: CphFiles,
    pub subfolders: Vec<PathBuf>,
    pub languages: Languages,
    pool: OnceCell<Pool>,
}

pub struct Member {
    pub path: PathBuf,
    /// What its helpers and its settings file are named for.
    pub stem: String,
    pub claimant: Claimant,
}

/// A file that may be a source.
struct Program {
    path: PathBuf,
    stem: String,
    is_named_solution: bool,
    /// A setting or a Cargo package has another use for it.
    has_other_use: bool,
}

impl SourceFolder {
    /// `package` gives the Cargo package around the folder. The file `named` is a source whatever it
    /// is called, since the command line says so. `grader` is the setting for the whole folder.
    pub fn read(
        path: &Path,
        languages: Languages,
        package: impl FnOnce() -> Option<Rc<CargoPackage>>,
        named: Option<&Path>,
        grader: &Path,
    ) -> Self {
        let entries = tree::entries(path).unwrap_or_default();
        let mut folder = Self {
            path: path.to_owned(),
            members: Vec::new(),
            positions: HashMap::new(),
            in_other_languages: Vec::new(),
            helpers: HashMap::new(),
            settings_files: HashMap::new(),
            cph: CphFiles::in_folder(path),
            subfolders: entries.folders,
            languages,
            pool: OnceCell::new(),
        };
        let has_rust =
            entries.files.iter().any(|file| cargo::is_rust(file)) || cargo::is_root(path);
        let mut programs =
            folder.programs(&entries.files, has_rust.then(package).flatten().as_deref(), named);
        if programs.len() > 1 {
            let graders = graders(&entries.files, grader);
            programs.iter_mut().for_each(|it| it.has_other_use |= graders.contains(&it.path));
        }
        folder.add_members(programs, named);
        folder.add_other_languages(&entries.files);
        for file in entries.files {
            let is_source =
                folder.member(&file).is_some_and(|it| it.claimant.standing != Standing::Aside);
            if let Some(owner) = settings_owner(&file) {
                folder.settings_files.entry(owner).or_default().push(file);
            } else if let Some((owner, role)) = helper_role(&file).filter(|_| !is_source) {
                folder.helpers.entry(owner).or_default().push((role, file));
            }
        }
        folder
    }

    pub fn member(&self, path: &Path) -> Option<&Member> {
        self.positions.get(path).map(|&at| &self.members[at])
    }

    pub fn has_solution(&self) -> bool {
        self.pool().has_solution()
    }

    pub fn pool(&self) -> &Pool {
        self.pool.get_or_init(|| {
            let claimants = Vec::from_iter(self.members.iter().map(|it| it.claimant.clone()));
            let names = claimants.iter().map(Claimant::key).collect();
            let cases = reach::cases(&self.path, &self.subfolders, &names, &self.languages);
            // Of two claimants with one name, the later counts.
            let claimants = [&self.in_other_languages[..], &claimants].concat();
            Pool::new(cases, &claimants, Place::BesideSources)
        })
    }

    fn programs(
        &self,
        files: &[PathBuf],
        package: Option<&CargoPackage>,
        named: Option<&Path>,
    ) -> Vec<Program> {
        let own = files.iter().map(PathBuf::as_path);
        let own = own.filter(|file| self.languages.covers(file) && Some(*file) != named);
        let own =
            own.chain(named.filter(|it| it.parent() == Some(&self.path))).map(|path| Program {
                path: path.to_owned(),
                stem: files::stem_of(path),
                is_named_solution: is_named_solution(path),
                has_other_use: self.languages.is_template(path)
                    || package.is_some_and(|package| package.is_module(path)),
            });
        let binary = |target: &Binary| Program {
            path: target.path.clone(),
            stem: target.short_name.clone(),
            is_named_solution: target.is_main,
            has_other_use: false,
        };
        let targets = package
            .filter(|package| package.root == self.path)
            .into_iter()
            .flat_map(CargoPackage::binaries);
        own.chain(targets.filter(|it| it.path.parent() != Some(&self.path)).map(binary)).collect()
    }

    fn add_members(&mut self, programs: Vec<Program>, named: Option<&Path>) {
        let stems: HashSet<String> = programs.iter().map(|it| it.stem.to_lowercase()).collect();
        for Program { path, stem, is_named_solution, has_other_use } in programs {
            // CPH names a file for its problem's title, which may end in a word such as `Checker`.
            let is_surely_source = Some(path.as_path()) == named || self.cph.has_own(&path);
            let standing = match helper_role(&path) {
                _ if has_other_use && !is_surely_source => Standing::Aside,
                _ if is_named_solution => Standing::Solution,
                _ if is_surely_source => Standing::Source,
                Some((owner, _)) if owner.is_empty() || stems.contains(&owner) => continue,
                Some(_) => Standing::Aside,
                None if names::is_template_or_bundle(&stem) => Standing::Aside,
                None => Standing::Source,
            };
            let claimant = Claimant {
                name: if names::is_usual_case_name(&stem) {
                    files::name_of(&path)
                } else {
                    stem.clone()
                },
                standing,
                index: names::index_of_source(&stem).filter(|_| !is_named_as_folder(&path)),
            };
            self.positions.insert(path.clone(), self.members.len());
            self.members.push(Member { path, stem, claimant });
        }
        self.promote_only_source();
    }

    /// Beside a folder's solution, such a program may as well be what generated a case.
    fn add_other_languages(&mut self, files: &[PathBuf]) {
        if self.members.iter().any(|it| it.claimant.standing == Standing::Solution) {
            return;
        }
        let others =
            files.iter().filter(|it| !self.languages.covers(it) && is_in_contest_language(it));
        self.in_other_languages =
            others.map(|it| Claimant::of_problem(&files::stem_of(it), Standing::Aside)).collect();
    }

    /// A folder's only source is its solution, in however many languages it is there.
    fn promote_only_source(&mut self) {
        let claimants = self.members.iter_mut().map(|member| &mut member.claimant);
        let sources = Vec::from_iter(claimants.filter(|it| it.standing != Standing::Aside));
        if sources.iter().map(|source| source.key()).collect::<HashSet<_>>().len() == 1 {
            sources.into_iter().for_each(|source| source.standing = Standing::Solution);
        }
    }
}

/// The folder's grader, and those that its problems' own settings name.
fn graders(files: &[PathBuf], shared: &Path) -> Vec<PathBuf> {
    let settings_files = files.iter().filter(|file| settings_owner(file).is_some());
    let own = settings_files.filter_map(|file| Layer::read(file).ok()?.settings.grader);
    own.chain([shared.to_owned()]).flat_map(|path| files::normal(&path)).collect()
}
