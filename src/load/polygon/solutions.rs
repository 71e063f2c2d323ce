//! A package's solutions, whose tags say what is expected of them.

use std::collections::{BTreeSet, HashMap};

use super::xml::Element;
use super::{path_of, source};
use crate::load::naming;
use crate::load::package::programs::ProgramLoader;
use crate::load::package::submissions::if_installed;
use crate::load::package::unsupported;
use crate::problem::{CaseScope, Expectation, Group, Requirement, Role, Submission};
use crate::support::error::{FileContext, Result};
use crate::support::verdict::Verdict::*;

pub fn load(
    root: Element,
    programs: &ProgramLoader,
    groups: &Group,
    case_count: usize,
) -> Result<Vec<Submission>> {
    let groups: HashMap<&str, &Group> =
        groups.subgroups().map(|group| (&*group.name, group)).collect();
    let mut submissions = Vec::new();
    for solution in root.all("assets/solutions/solution") {
        // A tag for the whole testset takes the place of the solution's own.
        let extra_tags = solution.all("extra-tags/extra-tag");
        let is_for_testset = |extra: &&Element| {
            extra.attribute("testset") == Some("tests") && extra.attribute("group").is_none()
        };
        let tagged = extra_tags.iter().find(is_for_testset).copied().unwrap_or(solution);
        let tag = tagged.attribute("tag").unwrap_or_default();
        if tag == "do-not-run" {
            continue;
        }
        let mut expectation = Expectation::new(tag, requirement(tagged)?);
        add_group_tags(&mut expectation, &extra_tags, &groups, case_count)?;
        let path = path_of(solution)?;
        path.metadata().on_file("read", &path)?;
        let name = naming::below(programs.folder, &path).unwrap_or_default();
        let source = source(solution, Role::Main, programs).and_then(if_installed);
        submissions.push(Submission { name, path, source, expectation });
    }
    Ok(submissions)
}

/// Within its group, a group's tag alone says which verdicts are forbidden.
fn add_group_tags(
    expectation: &mut Expectation,
    extra_tags: &[Element],
    groups: &HashMap<&str, &Group>,
    case_count: usize,
) -> Result<()> {
    let overall = expectation.requirements[0].forbidden.clone();
    let mut exempt = BTreeSet::<usize>::new();
    for &extra in extra_tags {
        let is_judged = extra.attribute("testset").is_none_or(|name| name == "tests");
        let Some(name) = extra.attribute("group").filter(|_| is_judged) else { continue };
        let group =
            groups.get(name).ok_or_else(|| extra.error(&format!("there is no group `{name}`")))?;
        let (own, cases) = (requirement(extra)?, BTreeSet::from_iter(group.cases()));
        if overall.iter().any(|verdict| !own.forbidden.contains(verdict)) {
            exempt.extend(&cases);
        }
        let pattern =
            format!("the group {name}, tagged {}", extra.attribute("tag").unwrap_or_default());
        let scope = Some(CaseScope { pattern, cases, groups: Vec::new() });
        expectation.requirements.push(Requirement { scope, ..own });
    }
    if !exempt.is_empty() {
        expectation.requirements[0].forbidden.clear();
        let cases = (0..case_count).filter(|case| !exempt.contains(case)).collect();
        let pattern = "the groups with no tag of their own".to_owned();
        let scope = Some(CaseScope { pattern, cases, groups: Vec::new() });
        expectation.requirements.push(Requirement {
            scope,
            forbidden: overall,
            ..Requirement::default()
        });
    }
    Ok(())
}

fn requirement(tagged: Element) -> Result<Requirement> {
    Ok(match tagged.attribute("tag").unwrap_or_default() {
        "main" | "accepted" => Requirement::new(&[], &[]),
        "wrong-answer" | "presentation-error" => Requirement::new(&[WrongAnswer, OutputLimit], &[]),
        "time-limit-exceeded" => Requirement::new(&[TimeLimit], &[]),
        "memory-limit-exceeded" => Requirement::new(&[MemoryLimit], &[]),
        "time-limit-exceeded-or-accepted" => Requirement::new(&[], &[TimeLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Requirement::new(&[TimeLimit, MemoryLimit], &[])
        }
        "rejected" => Requirement::new(&Requirement::FAILURES, &[]),
        // This solution makes the checker fail.
        "failed" => Requirement::new(&[JudgeError], &Requirement::FAILURES),
        "do-not-run" => Requirement::default(),
        tag => return Err(unsupported(&tagged.place(), &format!("the solution tag `{tag}`"))),
    })
}
