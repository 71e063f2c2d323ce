//! The `submissions/` folder, in which a solution's place says what is expected of it.

use std::path::Path;

use super::programs::{Declared, ProgramLoader, programs_in};
use super::{contents, file_name};
use crate::problem::Role;
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::text::{matches_glob, shown};
use crate::support::verdict::Verdict::{self, *};
use crate::support::yaml::Yaml;
use crate::tools::package::{CaseScope, Expectation, Group, Package, Requirement, Submission};

/// Kattis has no verdicts of its own for too much memory or too much output.
const WRONG: &[Verdict] = &[WrongAnswer, OutputLimit];
const CRASH: &[Verdict] = &[RuntimeError, MemoryLimit];

/// The Kattis format version, which decides what other verdicts a submission folder permits.
#[derive(Clone, Copy, PartialEq)]
pub enum FormatVersion {
    Legacy,
    Current,
}

/// A project's own solution comes first, and is expected to be accepted.
pub fn of_project(package: &mut Package) -> Result<()> {
    let programs = ProgramLoader::plain(&package.problem);
    let (mut submissions, notes) = read(package, &programs, FormatVersion::Legacy)?;
    let main = package.problem.required(Role::Main)?;
    let expectation = default_expectation("accepted", FormatVersion::Legacy).unwrap_or_default();
    let own = Submission {
        name: file_name(&main.path),
        path: main.path.clone(),
        source: Ok(main.clone()),
        expectation,
    };
    submissions.insert(0, own);
    package.submissions = submissions;
    package.notes = notes;
    Ok(())
}

/// The submissions, and warnings of what was left out.
pub fn read(
    package: &Package,
    programs: &ProgramLoader,
    version: FormatVersion,
) -> Result<(Vec<Submission>, Vec<String>)> {
    let root = package.problem.folder.join("submissions");
    let listing = Yaml::read(&root.join("submissions.yaml"))?;
    let entries = listing.entries()?;
    let mut submissions = Vec::new();
    let mut warnings = Vec::new();
    for folder in contents(&root).iter().filter(|path| path.is_dir()) {
        let label = file_name(folder);
        for path in programs_in(folder) {
            let name = format!("{label}/{}", file_name(&path));
            let usual =
                from_comment(&path, &label).or_else(|| default_expectation(&label, version));
            let mut expectation =
                usual.unwrap_or(Expectation { label: label.clone(), ..Expectation::default() });
            let mut declared = Declared::default();
            for (pattern, entry) in
                entries.iter().filter(|(pattern, _)| matches_glob(pattern, &name))
            {
                declared.language =
                    entry.value("language", Yaml::text)?.map(str::to_owned).or(declared.language);
                declared.entry =
                    entry.value("entrypoint", Yaml::text)?.map(str::to_owned).or(declared.entry);
                add_requirements(&mut expectation, entry, *pattern == label, package)?;
            }
            if expectation.requirements.is_empty() {
                warnings.push(format!(
                    "ignored {}, since the name of that folder says nothing of what to expect",
                    shown(folder)
                ));
                continue;
            }
            expectation.stops_with_contest = expectation.is_partial
                || (version == FormatVersion::Legacy && package.goal.is_some());
            let source = programs.load(&path, Role::Main, &declared);
            submissions.push(Submission { name, path, source, expectation });
        }
    }
    for (pattern, _) in entries {
        if !submissions.iter().any(|submission| matches_glob(pattern, &submission.name)) {
            warnings.push(format!("`{pattern}` in submissions.yaml matches no submission"));
        }
    }
    let requirements =
        submissions.iter().flat_map(|submission| &submission.expectation.requirements);
    for scope in requirements
        .flat_map(|requirement| &requirement.scope)
        .filter(|scope| scope.cases.is_empty())
    {
        warnings.push(format!("`{}` in submissions.yaml matches no case", scope.pattern));
    }
    warnings.dedup();
    Ok((submissions, warnings))
}

fn default_expectation(folder: &str, version: FormatVersion) -> Option<Expectation> {
    let any_failure = &Requirement::FAILURES;
    let requirement = match (folder, version) {
        ("accepted", _) => Requirement::new(&[], &[]),
        ("wrong_answer", _) => Requirement::new(WRONG, &[]),
        ("time_limit_exceeded", FormatVersion::Legacy) => Requirement::new(&[TimeLimit], WRONG),
        ("time_limit_exceeded", FormatVersion::Current) => Requirement::new(&[TimeLimit], &[]),
        ("run_time_error", FormatVersion::Legacy) => Requirement::new(CRASH, any_failure),
        ("run_time_error", FormatVersion::Current) => Requirement::new(CRASH, &[]),
        ("rejected", _) => Requirement::new(any_failure, &[]),
        ("brute_force", _) => Requirement::new(&[&[TimeLimit], CRASH].concat(), &[]),
        ("partially_accepted", _) => Requirement::new(&[], any_failure),
        _ => return None,
    };
    let sets_time_limit = folder == "accepted"
        || (version == FormatVersion::Current && requirement.forbidden.contains(&TimeLimit));
    let is_partial = folder == "partially_accepted";
    Some(Expectation {
        is_partial,
        ..Expectation::new(folder, Requirement { sets_time_limit, ..requirement })
    })
}

/// DOMjudge lets a source list the verdicts that it may get.
fn from_comment(path: &Path, folder: &str) -> Option<Expectation> {
    if folder == "accepted" {
        return None;
    }
    let text = TextFile::clean(path).read_to_string().ok()?;
    let (_, rest) = text.split_once("@EXPECTED_RESULTS@:")?;
    let listed = rest.lines().next()?.to_uppercase().replace('_', "-");
    let kinds =
        [("WRONG-ANSWER", WRONG), ("NO-OUTPUT", WRONG), ("TIME", &[TimeLimit]), ("RUN-", CRASH)];
    // Only the start of a name counts, since "RUN-TIME-ERROR" also has "TIME" in it.
    let is_listed = |start: &str| listed.split(',').any(|name| name.trim().starts_with(start));
    let kinds = kinds.iter().filter(|(start, _)| is_listed(start));
    let failures: Vec<Verdict> = kinds.flat_map(|(_, verdicts)| *verdicts).copied().collect();
    let may_pass = is_listed("CORRECT") || is_listed("ACCEPTED");
    Some(Expectation::new(
        folder,
        Requirement::new(if may_pass { &[] } else { &failures }, &failures),
    ))
}

/// Applies one entry of submissions.yaml. An entry for a whole folder modifies that folder's
/// default requirement; any other entry adds a requirement.
fn add_requirements(
    expectation: &mut Expectation,
    entry: &Yaml,
    is_of_folder: bool,
    package: &Package,
) -> Result<()> {
    const KEYS: [&str; 9] = [
        "language",
        "entrypoint",
        "authors",
        "model_solution",
        "permitted",
        "required",
        "score",
        "message",
        "use_for_time_limit",
    ];
    match expectation.requirements.first_mut().filter(|_| is_of_folder) {
        Some(usual) => *usual = requirement(entry, usual.clone())?,
        None => expectation.requirements.push(requirement(entry, Requirement::default())?),
    }
    for (pattern, part) in entry.entries()? {
        // Any other key is a pattern of cases if it holds requirements, and otherwise unknown.
        if KEYS.contains(&pattern.as_str()) || part.entries().is_err() {
            continue;
        }
        let names = package.problem.cases.found.iter().map(|case| case.name.as_str()).enumerate();
        let cases =
            names.filter(|(_, name)| matches_glob(pattern, name)).map(|(index, _)| index).collect();
        let groups = groups_matching(pattern, &package.groups);
        let scope = Some(CaseScope { pattern: pattern.clone(), cases, groups });
        expectation
            .requirements
            .push(requirement(part, Requirement { scope, ..Requirement::default() })?);
    }
    Ok(())
}

fn groups_matching(pattern: &str, group: &Group) -> Vec<String> {
    if matches_glob(pattern, &group.name) && !group.name.is_empty() {
        return vec![group.name.clone()];
    }
    group.subgroups().flat_map(|inner| groups_matching(pattern, inner)).collect()
}

fn requirement(entry: &Yaml, mut requirement: Requirement) -> Result<Requirement> {
    if let Some(permitted) = entry.value("permitted", verdicts)? {
        requirement.forbidden = Requirement::new(&[], &permitted).forbidden;
        requirement.forbidden.extend((!permitted.contains(&Accepted)).then_some(Accepted));
        requirement.sets_time_limit = !permitted.contains(&TimeLimit);
    }
    requirement.required = entry.value("required", verdicts)?.unwrap_or(requirement.required);
    requirement.message =
        entry.value("message", Yaml::text)?.map(str::to_owned).or(requirement.message);
    if let Some(score) = entry.get("score") {
        let ends = score.numbers()?;
        let (min, max) = ends
            .first()
            .zip(ends.last())
            .ok_or_else(|| score.expected("a number, or a list of two"))?;
        requirement.score = Some(*min..=*max);
    }
    match entry.value("use_for_time_limit", Yaml::text)? {
        Some("false" | "False") => requirement.sets_time_limit = false,
        Some("lower") => requirement.sets_time_limit = true,
        Some("upper") => requirement.required = vec![TimeLimit],
        _ => {}
    }
    Ok(requirement)
}

fn verdicts(list: &Yaml) -> Result<Vec<Verdict>> {
    let named = |word: &String| match word.as_str() {
        "AC" => Ok(&[Accepted][..]),
        "WA" => Ok(WRONG),
        "TLE" => Ok(&[TimeLimit][..]),
        "RTE" => Ok(CRASH),
        _ => Err(list.expected("a list of AC, WA, TLE and RTE")),
    };
    Ok(list.words()?.iter().map(named).collect::<Result<Vec<_>>>()?.concat())
}
