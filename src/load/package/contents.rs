//! What a format's reader finds in a package, and the [`Package`] that comes of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::programs::ProgramLoader;
use super::submissions;
use crate::build;
use crate::load::{SettingsFiles, Workspace};
use crate::problem::settings::{Layer, Settings};
use crate::problem::{
    Case, CaseScoring, Cases, Group, Member, MissingFiles, NamedValidator, Ownership, Package,
    Problem, Role, Rules, Scoring, SelfTest, Source, Submission,
};
use crate::support::error::{Error, Result};
use crate::support::text::{counted, shown};

/// A package that has been found, and is yet to be read.
pub struct PackageFolder<'a> {
    pub workspace: &'a Workspace,
    pub name: String,
    /// An absolute path.
    pub folder: PathBuf,
}

/// The fields are those of [`Problem`] and [`Package`].
pub struct Contents {
    pub settings: Settings,
    pub rules: Rules,
    pub scoring: Scoring,
    pub sources: BTreeMap<Role, Result<Source>>,
    pub validators: Vec<Validator>,
    pub cases: Cases,
    pub warnings: Vec<String>,
    pub submissions: Vec<Submission>,
    pub missing: MissingFiles,
    pub self_tests: Vec<SelfTest>,
    pub notes: Vec<String>,
}

/// An input validator, as a package lists it.
pub enum Validator {
    Loaded(Box<NamedValidator>),
    InUnknownLanguage(PathBuf),
}

impl PackageFolder<'_> {
    /// The package's own settings under the flags. Of the user's files only the languages and the
    /// crates apply.
    pub fn settings(&self, own: Layer) -> Result<Settings> {
        let toolchains = |layer: &Rc<Layer>| Layer {
            languages: layer.languages.clone(),
            dependencies: layer.dependencies.clone(),
            ..Layer::default()
        };
        let of_user = SettingsFiles::open(self.workspace.project.as_ref())?.layers(&[])?;
        let layers: Vec<Layer> = of_user.iter().map(toolchains).chain([own]).collect();
        self.workspace.settings_over(&Vec::from_iter(&layers))
    }

    /// `path` is the folder or the zip as the user named it.
    pub(super) fn into_package(self, path: &Path, contents: Contents) -> Result<Package> {
        let Contents { settings, cases, submissions, missing, self_tests, mut notes, .. } =
            contents;
        let listed = contents.validators.len();
        let validators = installed(contents.validators, &mut notes);
        let has_all_validators = listed > 0 && validators.len() == listed;
        let read_only = |case| Case { ownership: Ownership::Foreign, ..case };
        let problem = Problem {
            handle: self.name.clone(),
            history: None,
            name: self.name,
            shape: settings.parse_shape()?,
            settings,
            rules: contents.rules,
            scoring: contents.scoring,
            root: None,
            sources: contents.sources,
            validators,
            command: self.workspace.overrides.command.clone(),
            cases: Cases {
                folder: self.folder.clone(),
                found: cases.found.into_iter().map(read_only).collect(),
                ..cases
            },
            folder: self.folder,
            helper_prefix: String::new(),
            settings_files: Vec::new(),
            warnings: contents.warnings,
        };
        require_checking(&problem)?;
        let self_tests = decidable(self_tests, &problem, has_all_validators, &mut notes);
        if submissions.is_empty() {
            notes.push("the package has no submissions".to_owned());
        }
        let path = Some(path.to_owned());
        Ok(Package { problem, path, submissions, missing, self_tests, notes })
    }
}

/// A problem of a project, with its `submissions/` folder. Each folder of cases is a group.
pub(super) fn of_project(mut problem: Problem) -> Result<Package> {
    problem.require_cases()?;
    require_checking(&problem)?;
    let names = problem.cases.found.iter().map(|case| case.name.as_str());
    let folders = names.map(|name| name.split_once('/').map_or("cases", |(folder, _)| folder));
    let groups = Group::by_name(folders.map(|folder| (folder, CaseScoring::NOTHING)));
    problem.scoring.root = Group::new("", groups.into_iter().map(Member::Group).collect());

    let programs = ProgramLoader::plain(&problem.settings, &problem.folder);
    let (submissions, mut notes) = submissions::of_project(&problem, &programs)?;
    let listed = problem.all_validators()?.into_iter().map(Box::new).map(Validator::Loaded);
    problem.validators = installed(listed.collect(), &mut notes);
    problem.sources.remove(&Role::Validator);
    let (missing, self_tests) = Default::default();
    Ok(Package { problem, path: None, submissions, missing, self_tests, notes })
}

/// What is expected of a submission, and what a group scores, rest on right and wrong answers.
fn require_checking(problem: &Problem) -> Result<()> {
    if problem.checks_nothing() {
        return Err(Error::new(
            "`compare = \"none\"` cannot tell a right submission from a wrong one",
        )
        .help("leave it out, or add a checker"));
    }
    Ok(())
}

/// The validators that can run here. The others change no verdict, so each gets only a note.
fn installed(listed: Vec<Validator>, notes: &mut Vec<String>) -> Vec<NamedValidator> {
    let mut validators = Vec::new();
    for validator in listed {
        let (path, why) = match validator {
            Validator::InUnknownLanguage(path) => (path, "it needs another tool".to_owned()),
            Validator::Loaded(it) => match build::check_installed(&it.source.language) {
                Err(error) => (it.source.path, error.message().to_owned()),
                Ok(()) => {
                    validators.push(*it);
                    continue;
                }
            },
        };
        notes.push(format!("the input validator {} was not run: {why}", shown(&path)));
    }
    validators
}

/// The self-tests that can be decided here, with a note on each kind of the others.
fn decidable(
    mut tests: Vec<SelfTest>,
    problem: &Problem,
    has_all_validators: bool,
    notes: &mut Vec<String>,
) -> Vec<SelfTest> {
    let mut leave_out = |is_affected: fn(&SelfTest) -> bool, why: &str| {
        let affected: Vec<_> = tests.extract_if(.., |test| is_affected(test)).collect();
        if let Some(first) = affected.first() {
            let (count, file) = (counted(affected.len(), "file"), shown(first.file()));
            notes.push(format!("left out {count} such as {file}: {why}"));
        }
    };
    leave_out(|test| !test.file().exists(), "it is missing");
    if !has_all_validators {
        let is_invalid_input = |test: &SelfTest| test.output.is_none() && !test.should_pass;
        leave_out(is_invalid_input, "it takes a validator that is missing or was not run");
    }
    let has_interactor_only =
        problem.is_interactive() && !problem.sources.contains_key(&Role::Checker);
    if has_interactor_only || problem.rules.passes > 1 {
        leave_out(|test| test.output.is_some(), "an output alone cannot be judged in this problem");
    }
    tests
}
