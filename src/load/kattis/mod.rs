//! Kattis packages, legacy and current. Drafts mix the two, so each fact is taken from whichever
//! file or key has it.

mod arguments;
mod assemble;
mod constants;
mod data;
mod metadata;
mod restrictions;
mod scoring;

use crate::problem::settings::{Layer, Site};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use assemble::Assembler;
use constants::Constants;
use data::{Data, DataReader};
use metadata::Metadata;
pub use restrictions::Restrictions;

use super::package::programs::{Declared, ProgramLoader};
use super::package::submissions::{self, FormatVersion};
use super::package::{Contents, PackageFolder, Validator, entries, unsupported};
use crate::problem::{Goal, MissingFiles, NamedValidator, Problem, Role, Scoring};
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::text::{matches_any, shown};
use crate::support::yaml::Yaml;

pub fn load(place: &PackageFolder) -> Result<Contents> {
    let (folder, overrides) = (place.folder.as_path(), &place.workspace.overrides);
    let metadata = &Metadata::read(folder)?;
    if folder.join("static_validator").exists() {
        return Err(unsupported(&shown(&folder.join("static_validator")), "a static validator"));
    }
    let time_limit = metadata.declared_time_limit(folder)?.or(overrides.settings.time_limit);
    let settings = place.settings(Layer {
        site: Some(Site::named(Site::KATTIS)),
        ..metadata.settings(time_limit)?.into()
    })?;
    let (constants, restrictions) =
        (&Constants::read(&metadata.yaml)?, &Restrictions::read(&metadata.yaml)?);
    let assembler = Assembler { cache: &place.workspace.cache, folder, constants };
    let programs = ProgramLoader::for_kattis(&settings, assembler, restrictions);

    let load =
        |(role, path): (Role, PathBuf)| (role, programs.load(&path, role, &Declared::default()));
    let judge = if metadata.is("interactive") { Role::Interactor } else { Role::Checker };
    let judge = output_validator(&programs, metadata)?.map(|path| (judge, path));
    let scorer = only_program(&programs, &folder.join("graders"))?.map(|path| (Role::Scorer, path));
    let paths = judge.into_iter().chain(scorer).chain(overrides.files.clone());
    let sources: BTreeMap<_, _> = paths.map(load).collect();

    let is_compared = Problem::compares_outputs(&settings, &sources);
    let comparison = is_compared.then(|| settings.compare_rules());
    let reader = DataReader { metadata, assembler, restrictions, overrides, comparison };
    let (root, Data { mut cases, self_tests, left_out, mut warnings, .. }) = reader.read()?;
    let scoring = Scoring { root, goal: metadata.goal()? };
    if scoring.goal == Some(Goal::HighScore) {
        scoring::set_full_points(&scoring.root, false, &mut cases.found);
    }
    let ignored = restrictions.ignored_in(&folder.join("data"));
    warnings.extend(ignored.into_iter().chain(metadata.unknown_limits()));

    let (submissions, mut notes) =
        submissions::read(&programs, &cases.found, &scoring, metadata.version)?;
    let answer_validators = Some(folder.join("answer_validators")).filter(|path| path.exists());
    let left_out = left_out.iter().chain(&answer_validators).map(|path| shown(path));
    notes.extend(left_out.map(|path| format!("left out {path}, which the format does not define")));
    Ok(Contents {
        rules: metadata.rules(time_limit.is_some())?,
        validators: input_validators(&programs),
        settings,
        scoring,
        sources,
        cases,
        warnings,
        submissions,
        missing: MissingFiles::default(),
        self_tests,
        notes,
    })
}

fn output_validator(programs: &ProgramLoader, metadata: &Metadata) -> Result<Option<PathBuf>> {
    let folder = programs.folder;
    let (current, legacy) = (folder.join("output_validator"), folder.join("output_validators"));
    let is_needed = ["custom", "interactive", "multi-pass"].iter().any(|kind| metadata.is(kind));
    // A legacy package may have a validator that it does not use.
    if !is_needed && metadata.version == FormatVersion::Legacy {
        return Ok(None);
    }
    if !entries(&current).is_empty() {
        return Ok(Some(current));
    }
    match only_program(programs, &legacy)? {
        None if is_needed => {
            let place = if metadata.version == FormatVersion::Legacy { legacy } else { current };
            Err(Error::new(format!(
                "problem.yaml calls for an output validator, but {} has none",
                shown(&place)
            ))
            .help("the package is incomplete; get it again"))
        }
        found => Ok(found),
    }
}

fn only_program(loader: &ProgramLoader, folder: &Path) -> Result<Option<PathBuf>> {
    let mut programs = loader.programs_in(folder);
    if programs.len() > 1 {
        return Err(unsupported(&shown(folder), "more than one program in this folder"));
    }
    Ok(programs.pop())
}

fn input_validators(programs: &ProgramLoader) -> Vec<Validator> {
    let paths = ["input_validators", "input_format_validators"]
        .map(|name| programs.programs_in(&programs.folder.join(name)));
    let load = |path: PathBuf| match programs.load(&path, Role::Validator, &Declared::default()) {
        Ok(source) => Validator::Loaded(Box::new(NamedValidator { name: name_of(&path), source })),
        Err(_) => Validator::InUnknownLanguage(path),
    };
    paths.concat().into_iter().map(load).collect()
}

/// Each key of a map that fits no `known` pattern, with a warning, since it may be a misspelt rule.
fn unknown_keys<'a>(map: &'a Yaml, known: &'a str) -> impl Iterator<Item = (&'a str, String)> {
    let unknown =
        map.entries().unwrap_or_default().iter().filter(|(key, _)| !matches_any(known, key));
    unknown.map(|(key, value)| {
        (key.as_str(), format!("{}: left out the unknown key `{key}`", value.place()))
    })
}
