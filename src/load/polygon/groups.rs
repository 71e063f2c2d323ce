//! The groups of a testset, with their points and dependencies.

use std::collections::{BTreeSet, HashMap};

use super::xml::Element;
use crate::load::package::unsupported;
use crate::problem::{Case, CaseScoring, FullPoints, Group, Member, ScoreRule};
use crate::support::error::Result;

/// Builds the root group, and tells each case what a full pass scores. `tests` is empty if the
/// testset has only a `<test-count>`.
pub fn load(testset: Element, tests: &[Element], cases: &mut [Case]) -> Result<Group> {
    let mut points = vec![0.0; cases.len()];
    for (points, test) in points.iter_mut().zip(tests) {
        *points = test.points()?.unwrap_or(0.0);
    }
    let name_at = |index| tests.get(index).and_then(|test: &Element| test.attribute("group"));
    let scorings = points.iter().enumerate();
    let mut groups = Group::by_name(
        scorings
            .map(|(index, &points)| (name_at(index).unwrap_or("tests"), CaseScoring::of(points))),
    );
    let mut described = HashMap::new();
    for element in testset.all("groups/group") {
        described.insert(element.attribute("name").unwrap_or_default(), element);
    }
    for group in &mut groups {
        let own = group.cases();
        let total = own.iter().map(|&index| points[index]).sum();
        (group.range, group.stops_at_failure) = (0.0..=total, total == 0.0);
        // A complete group often has all its points on one test, which then speaks for the others.
        let mut unweighted = 0.0;
        if let Some(element) = described.remove(group.name.as_str()) {
            group.requires = dependencies(element);
            if is_complete(element)? {
                let total = element.points()?.unwrap_or(total);
                let whole = group.clone().scored_by(ScoreRule::AllOrNothing(total));
                *group = Group { stops_at_failure: true, range: 0.0..=total, ..whole };
                let weights = own.iter().map(|&index| points[index]).filter(|&points| points > 0.0);
                unweighted = weights.reduce(f64::min).unwrap_or(total);
            }
        }
        for index in own {
            let full = if points[index] > 0.0 { points[index] } else { unweighted };
            cases[index].arguments.full_points =
                if full > 0.0 { FullPoints::AtLeast(full) } else { FullPoints::AboveZero };
        }
    }
    // A group with no tests has nothing to fail, but passes on the failure of its dependencies.
    let mut empty = Vec::from_iter(described);
    empty.sort_by_key(|&(name, _)| name);
    groups.extend(empty.into_iter().map(|(name, element)| Group {
        requires: dependencies(element),
        range: 0.0..=0.0,
        ..Group::new(name, Vec::new())
    }));
    let total: f64 = groups.iter().map(|group| group.range.end()).sum();
    let members = sort_by_dependencies(groups, testset)?.into_iter().map(Member::Group).collect();
    Ok(Group { stops_at_failure: total == 0.0, range: 0.0..=total, ..Group::new("", members) })
}

fn dependencies(group: Element) -> Vec<String> {
    let all = group.all("dependencies/dependency").into_iter();
    all.filter_map(|dependency| Some(dependency.attribute("group")?.to_owned())).collect()
}

/// Whether a group gives its points for all its tests together.
fn is_complete(group: Element) -> Result<bool> {
    match group.attribute("points-policy") {
        None | Some("each-test") => Ok(false),
        Some("complete-group") => Ok(true),
        Some(other) => Err(unsupported(&group.place(), &format!("the points policy `{other}`"))),
    }
}

/// Sorts the groups so that each comes after its dependencies, and otherwise keeps its place.
fn sort_by_dependencies(groups: Vec<Group>, testset: Element) -> Result<Vec<Group>> {
    let positions: HashMap<&String, usize> =
        groups.iter().map(|group| &group.name).zip(0..).collect();
    let mut dependents = vec![Vec::new(); groups.len()];
    for (at, group) in groups.iter().enumerate() {
        for name in &group.requires {
            let why =
                || format!("the group {} depends on `{name}`, which does not exist", group.name);
            dependents[*positions.get(name).ok_or_else(|| testset.error(&why()))?].push(at);
        }
    }
    let mut unmet: Vec<usize> = groups.iter().map(|group| group.requires.len()).collect();
    let mut ready: BTreeSet<usize> = (0..groups.len()).filter(|&at| unmet[at] == 0).collect();
    let mut ordered = Vec::new();
    while let Some(at) = ready.pop_first() {
        ordered.push(groups[at].clone());
        for &dependent in &dependents[at] {
            unmet[dependent] -= 1;
            ready.extend((unmet[dependent] == 0).then_some(dependent));
        }
    }
    if ordered.len() < groups.len() {
        return Err(testset.error("its groups depend on one another in a circle"));
    }
    Ok(ordered)
}
