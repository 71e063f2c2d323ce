//! The groups of a testset, with their points and dependencies.

use super::xml::Element;
use crate::support::error::Result;
use crate::tools::package::load::unsupported;
use crate::tools::package::{CaseScoring, Group, Member, ScoreRule};

/// Builds the root group. `tests` is empty if the testset has only a `<test-count>`.
pub fn load(testset: Element, tests: &[Element], count: usize) -> Result<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for index in 0..count {
        let test = tests.get(index);
        let name = test.and_then(|test| test.attribute("group")).unwrap_or("tests");
        let points = test.map_or(Ok(None), |test| test.points())?.unwrap_or(0.0);
        let at = groups.iter().position(|group| group.name == name).unwrap_or(groups.len());
        if at == groups.len() {
            groups.push(Group { range: 0.0..=0.0, ..Group::new(name, Vec::new()) });
        }
        groups[at].members.push(Member::Case(index, CaseScoring::of(points)));
        groups[at].range = 0.0..=groups[at].range.end() + points;
    }
    let names: Vec<String> = groups.iter().map(|group| group.name.clone()).collect();
    let described = testset.all("groups/group");
    let description =
        |name: &str| described.iter().find(|element| element.attribute("name") == Some(name));
    for group in &mut groups {
        group.stops_at_failure = *group.range.end() == 0.0;
        if let Some(&element) = description(&group.name) {
            apply_description(group, element)?;
        }
        let is_unknown = |name: &&String| !names.contains(name) && description(name).is_none();
        if let Some(name) = group.requires.iter().find(is_unknown) {
            let why = format!("the group {} depends on `{name}`, which does not exist", group.name);
            return Err(testset.error(&why));
        }
        // A group with no tests has nothing to fail.
        group.requires.retain(|name| names.contains(name));
    }
    let total: f64 = groups.iter().map(|group| group.range.end()).sum();
    let root = Group::new(
        "",
        sort_by_dependencies(groups, testset)?.into_iter().map(Member::Group).collect(),
    );
    Ok(Group { stops_at_failure: total == 0.0, range: 0.0..=total, ..root })
}

fn apply_description(group: &mut Group, element: Element) -> Result<()> {
    let dependencies = element.all("dependencies/dependency").into_iter();
    group.requires = dependencies
        .filter_map(|dependency| Some(dependency.attribute("group")?.to_owned()))
        .collect();
    match element.attribute("points-policy") {
        None | Some("each-test") => {}
        Some("complete-group") => {
            let points = element.points()?.unwrap_or(*group.range.end());
            let whole = group.clone().scored_by(ScoreRule::AllOrNothing(points));
            *group = Group { stops_at_failure: true, range: 0.0..=points, ..whole };
        }
        Some(other) => {
            return Err(unsupported(&element.place(), &format!("the points policy `{other}`")));
        }
    }
    Ok(())
}

/// Sorts the groups topologically: each comes after its dependencies.
fn sort_by_dependencies(mut waiting: Vec<Group>, testset: Element) -> Result<Vec<Group>> {
    let mut ordered: Vec<Group> = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |group: &Group| {
            group.requires.iter().all(|name| ordered.iter().any(|done| done.name == *name))
        };
        let next = waiting
            .iter()
            .position(is_ready)
            .ok_or_else(|| testset.error("its groups depend on one another in a circle"))?;
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}
