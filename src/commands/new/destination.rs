//! Where `new` and `listen` put a problem: in a project, or as a lone source in a flat folder.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Origin, template};
use crate::build::{self, BuildTarget, Profile};
use crate::commands::Common;
use crate::load::{Project, SettingsFiles, files_by_role};
use crate::problem::settings::{Language, Settings};
use crate::problem::{Role, Source};
use crate::run::{Cancel, Pool};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::text::shown;

const FLAT_SETTINGS_SUFFIX: &str = ".problem.toml";

#[derive(Args)]
pub struct DestinationFlags {
    /// rust, cpp, c, python, java, kotlin, go, javascript, or one from judge.toml [default: `lang`
    /// in judge.toml, else rust]
    #[arg(long)]
    pub lang: Option<String>,
    /// Write NAME.EXT into this folder, with no project [default: `flat` in judge.toml]
    #[arg(long, value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    flat: Option<bool>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone)]
pub struct Destination {
    pub kind: DestinationKind,
    pub language: Language,
    /// The settings that every new problem here starts with.
    pub settings: Settings,
    /// The root of the project that the problems are in, if any.
    root: Option<PathBuf>,
}

#[derive(Clone)]
pub enum DestinationKind {
    /// It need not exist yet.
    Project(Project),
    Flat(PathBuf),
}

impl Destination {
    pub fn choose(flags: &DestinationFlags) -> Result<Self> {
        let given = flags.common.root.as_deref();
        let here = given.unwrap_or(Path::new("."));
        let here = files::normal(here).on_file("open", here)?;
        let named = Project { is_named: true, ..Project::new(&here) };
        let found = match given {
            Some(_) => Some(named.clone()).filter(|it| it.problems().is_dir()),
            None => Project::find(None)?,
        };
        let project = found.clone().unwrap_or(named);
        let files = SettingsFiles::open(Some(&project))?;
        let of_project = files.merged(&project.root)?;
        let (kind, project, settings) = if flags.flat.unwrap_or(found.is_none() && of_project.flat)
        {
            let settings = files.merged(&here)?;
            (DestinationKind::Flat(here), found, settings)
        } else {
            (DestinationKind::Project(project.clone()), Some(project), of_project)
        };
        let language = settings.language(flags.lang.as_deref())?.clone();
        Ok(Self { kind, language, settings, root: project.map(|project| project.root) })
    }

    /// The same, in another flat folder.
    pub fn in_folder(&self, folder: PathBuf) -> Self {
        Self { kind: DestinationKind::Flat(folder), ..self.clone() }
    }

    /// The argument that selects a problem here.
    pub fn handle(&self, name: &str) -> String {
        match &self.kind {
            DestinationKind::Project(_) => name.to_owned(),
            DestinationKind::Flat(folder) => shown(&folder.join(name)),
        }
    }

    /// In a flat folder, `B.cpp` names the problem B and its language. Returns the problem's name.
    pub fn take_language_from<'a>(&mut self, name: &'a str) -> &'a str {
        let language = self.settings.languages.for_source(Path::new(name));
        match (&self.kind, language, name.rsplit_once('.')) {
            (DestinationKind::Flat(_), Ok(language), Some((stem, _))) => {
                self.language = language.clone();
                stem
            }
            _ => name,
        }
    }

    /// Begins to precompile headers, so that a new problem's first build is fast. Each of the
    /// `builds` is a profile, and whether it has `--local`.
    pub fn warm_up(&self, builds: &[(Profile, bool)]) {
        let Self { settings, language, .. } = self;
        let begin = || -> Result<()> {
            let (root, limits) = (self.root.as_deref(), settings.solution_limits());
            let cache = Cache::open(root)?;
            let folder = self.settings_file("new").with_file_name("");
            let path = folder.join("main").with_extension(&language.extensions[0]);
            let source = &Source::new(&path, Role::Main, settings)?;
            let mut pool = Pool::new(NonZeroUsize::MIN, cache.scratch(), Cancel::default());
            for &(profile, is_local) in builds {
                let target = BuildTarget { source, settings, root, profile, is_local, limits };
                build::warm_up(pool.runner()?, &cache, &target);
            }
            Ok(())
        };
        if !language.precompile.is_empty() {
            // A failure only makes the first builds slower.
            let _ = begin();
        }
    }

    /// The folder that holds the problems.
    pub fn folder(&self) -> PathBuf {
        match &self.kind {
            DestinationKind::Project(project) => project.problems(),
            DestinationKind::Flat(folder) => folder.clone(),
        }
    }

    pub fn settings_file(&self, name: &str) -> PathBuf {
        match &self.kind {
            DestinationKind::Project(project) => {
                Project::settings_file(&project.problems().join(name))
            }
            DestinationKind::Flat(folder) => folder.join(format!("{name}{FLAT_SETTINGS_SUFFIX}")),
        }
    }

    /// The names of the problems here that may have a settings file.
    pub fn problem_names(&self) -> Vec<String> {
        let suffix = match self.kind {
            DestinationKind::Project(_) => "",
            DestinationKind::Flat(_) => FLAT_SETTINGS_SUFFIX,
        };
        let name =
            |path: &PathBuf| Some(path.file_name()?.to_str()?.strip_suffix(suffix)?.to_owned());
        files::children(&self.folder()).iter().filter_map(name).collect()
    }

    /// The folder of a problem's cases, and how their names start.
    pub fn cases_of(&self, name: &str) -> (PathBuf, String) {
        match &self.kind {
            DestinationKind::Project(project) => (project.testdata().join(name), String::new()),
            DestinationKind::Flat(folder) => (folder.clone(), format!("{name}-")),
        }
    }

    /// Writes a solution from the template, and its settings unless it has some.
    /// Returns the solution's path.
    pub fn create_problem(&self, name: &str, origin: &Origin, settings: &str) -> Result<PathBuf> {
        let (file_name, code) = template::new_solution(&self.language, name, origin)?;
        let (solution, existing) = match &self.kind {
            DestinationKind::Project(project) => {
                let folder = project.problems().join(name);
                (
                    folder.join(file_name),
                    files_by_role(&folder).remove(&Role::Main).unwrap_or_default(),
                )
            }
            DestinationKind::Flat(folder) => {
                let mut sources = files::children(folder);
                sources.retain(|path| {
                    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
                        && self.settings.languages.covers(path)
                });
                (folder.join(format!("{name}.{}", self.language.extensions[0])), sources)
            }
        };
        if let Some(existing) = existing.first() {
            return Err(Error::new(format!("{} already exists", shown(existing)))
                .help("choose another name for the new problem"));
        }
        files::create(&solution, code.as_bytes())?;
        if !self.settings_file(name).exists() {
            files::create(&self.settings_file(name), settings.as_bytes())?;
        }
        files::create_folder(&self.cases_of(name).0)?;
        Ok(solution)
    }
}
