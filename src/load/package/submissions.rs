//! The `submissions/` folder, in which a solution's place says what is expected of it.

use std::path::{Path, PathBuf};

use super::patterns::NameIndex;
use super::programs::{Declared, ProgramLoader};
use crate::build;
use crate::load::naming;
use crate::problem::{
    Case, CaseScope, Expectation, Group, Problem, Requirement, Role, Scoring, Source, Submission,
};
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::files::name_of;
use crate::support::text::{matches_glob, shown};
use crate::support::verdict::Verdict::{self, *};
use crate::support::yaml::Yaml;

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
pub fn of_project(
    problem: &Problem,
    programs: &ProgramLoader,
) -> Result<(Vec<Submission>, Vec<String>)> {
    let version = FormatVersion::Legacy;
    let (mut submissions, notes) = read(programs, &problem.cases.found, &problem.scoring, version)?;
    let main = problem.required(Role::Main)?;
    let own = Submission {
        name: name_of(&main.path),
        path: main.path.clone(),
        source: if_installed(main.clone()),
        expectation: default_expectation("accepted", version).unwrap_or_default(),
    };
    submissions.insert(0, own);
    Ok((submissions, notes))
}

/// The submissions, and warnings of what was left out.
pub fn read(
    programs: &ProgramLoader,
    cases: &[Case],
    scoring: &Scoring,
    version: FormatVersion,
) -> Result<(Vec<Submission>, Vec<String>)> {
    let root = programs.folder.join("submissions");
    let listing = Yaml::read(&root.join("submissions.yaml"))?;
    let (folders, misplaced): (Vec<_>, Vec<_>) =
        programs.programs_in(&root).into_iter().partition(|path| path.is_dir());
    let mut warnings = Vec::from_iter(misplaced.iter().map(|path| {
        format!("ignored {}, since it is in no folder that says what to expect", shown(path))
    }));
    let paths: Vec<PathBuf> =
        folders.iter().flat_map(|folder| programs.programs_in(folder)).collect();
    let names: Vec<String> = paths.iter().filter_map(|path| naming::below(&root, path)).collect();
    let by_name = NameIndex::new(names.iter().map(String::as_str));
    let mut entries = vec![Vec::new(); paths.len()];
    for (pattern, entry) in listing.entries()? {
        let matching = by_name.matching(pattern, entry)?;
        if matching.is_empty() {
            warnings.push(format!("`{pattern}` in submissions.yaml matches no submission"));
        }
        matching.into_iter().for_each(|(_, at)| entries[at].push((pattern, entry)));
    }

    let scopes = Scopes::of(cases, &scoring.root);
    let mut submissions = Vec::new();
    for ((path, name), entries) in paths.into_iter().zip(names).zip(entries) {
        let label = name.split('/').next().unwrap_or_default();
        let usual = from_comment(&path, label).or_else(|| default_expectation(label, version));
        let mut expectation =
            usual.unwrap_or(Expectation { label: label.to_owned(), ..Expectation::default() });
        let mut declared = Declared::default();
        for (pattern, entry) in entries {
            declared.language =
                entry.value("language", Yaml::text)?.map(str::to_owned).or(declared.language);
            declared.entry =
                entry.value("entrypoint", Yaml::text)?.map(str::to_owned).or(declared.entry);
            add_requirements(&mut expectation, entry, pattern == label, &scopes)?;
        }
        if expectation.requirements.is_empty() {
            warnings.push(format!(
                "ignored {}, since the name of that folder says nothing of what to expect",
                shown(&root.join(label))
            ));
            continue;
        }
        expectation.stops_with_contest =
            expectation.is_partial || (version == FormatVersion::Legacy && scoring.goal.is_some());
        let source = programs.load(&path, Role::Main, &declared).and_then(if_installed);
        submissions.push(Submission { name, path, source, expectation });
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

/// An error, for which its submission is skipped, if the source's compiler is not installed.
pub fn if_installed(source: Source) -> Result<Source> {
    build::check_installed(&source.language).map(|()| source)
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
    scopes: &Scopes,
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
        let scope = Some(scopes.matching(pattern, part)?);
        expectation
            .requirements
            .push(requirement(part, Requirement { scope, ..Requirement::default() })?);
    }
    Ok(())
}

/// The cases and the groups to which a requirement can be confined.
struct Scopes<'a> {
    cases: NameIndex<'a>,
    groups: NameIndex<'a>,
}

impl<'a> Scopes<'a> {
    fn of(cases: &'a [Case], root: &'a Group) -> Self {
        fn names_below(group: &Group) -> Vec<&str> {
            group
                .subgroups()
                .flat_map(|inner| [vec![&*inner.name], names_below(inner)].concat())
                .collect()
        }
        let cases = cases.iter().map(|case| case.name.as_str());
        let groups = names_below(root).into_iter();
        Self { cases: NameIndex::new(cases), groups: NameIndex::new(groups) }
    }

    fn matching(&self, pattern: &str, entry: &Yaml) -> Result<CaseScope> {
        let cases = self.cases.matching(pattern, entry)?.into_iter().map(|(_, index)| index);
        // A pattern also fits whatever is below a group that it names, but means only that group.
        let is_outermost = |name: &&str| {
            name.rsplit_once('/').is_none_or(|(outer, _)| !matches_glob(pattern, outer))
        };
        let groups = self.groups.matching(pattern, entry)?.into_iter().map(|(name, _)| name);
        let groups: Vec<String> = groups.filter(is_outermost).map(str::to_owned).collect();
        if groups.is_empty()
            && cases.len() > 0
            && let Some(score) = entry.get("score")
        {
            return Err(score.expected("under the name of a group, since cases have no `score`"));
        }
        Ok(CaseScope { pattern: pattern.to_owned(), cases: cases.collect(), groups })
    }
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
        Some("lower") => {
            requirement.sets_time_limit = true;
            requirement.forbidden.push(TimeLimit);
        }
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
