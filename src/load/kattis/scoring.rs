//! What the two versions of the format say of a group's verdict and score.

use std::collections::BTreeSet;

use super::Metadata;
use super::data::Inherited;
use crate::load::package::unsupported;
use crate::problem::{
    Case, CaseScoring, FullPoints, Grading, Group, Member, ScoreRule, StandardGrading, VerdictRule,
};
use crate::support::error::{Error, Result};
use crate::support::yaml::Yaml;

fn set_scoring(group: &mut Group, scoring: CaseScoring) {
    for member in &mut group.members {
        if let Member::Case(_, own) = member {
            *own = scoring;
        }
    }
}

/// Configures a group's grading from the inherited testdata.yaml settings.
pub(super) fn legacy(mut group: Group, settings: &Inherited, metadata: &Metadata) -> Result<Group> {
    let number = |key, default| settings.get(&[key]).map_or(Ok(default), Yaml::number);
    // Reads a key with two possible values: true for `other`, false for the default.
    let is_other = |key, default: &str, other: &str| match settings.get(&[key]) {
        Some(node) if node.text()? == other => Ok(true),
        Some(node) if node.text()? != default => {
            Err(node.expected(&format!("`{default}` or `{other}`")))
        }
        _ => Ok(false),
    };
    let is_left_to_checker = metadata.is("score") && settings.get(&["accept_score"]).is_none();
    let passed = if is_left_to_checker { None } else { Some(number("accept_score", 1.0)?) };
    let failed = number("reject_score", 0.0)?;
    set_scoring(&mut group, CaseScoring { passed, failed, caps_points: false });
    group.stops_at_failure = !is_other("on_reject", "break", "continue")?;
    if let Some(range) = settings.get(&["range"]) {
        let [least, most] = range.numbers()?[..] else {
            return Err(range.expected("two numbers, such as `0 100`"));
        };
        group.range = least..=most;
    }
    let flags = settings.get(&["grader_flags"]);
    group.grading = if is_other("grading", "default", "custom")? {
        Grading::Custom(flags.map(Yaml::words).transpose()?.unwrap_or_default())
    } else {
        let mut rules = default_grader(flags)?;
        // Subgroups may inherit `ignore_sample`, but only the root contains the samples.
        rules.ignores_sample &= group.name.is_empty();
        Grading::Standard(rules)
    };
    Ok(group)
}

fn default_grader(flags: Option<&Yaml>) -> Result<StandardGrading> {
    let mut rules =
        StandardGrading { verdict: VerdictRule::WorstError, ..StandardGrading::default() };
    let Some(flags) = flags else { return Ok(rules) };
    for flag in flags.words()? {
        match flag.as_str() {
            "worst_error" | "no_errors" => rules.verdict = VerdictRule::WorstError,
            "first_error" => rules.verdict = VerdictRule::FirstError,
            "always_accept" => rules.verdict = VerdictRule::AlwaysAccept,
            "sum" => rules.score = ScoreRule::Sum,
            "avg" => rules.score = ScoreRule::Average,
            "min" => rules.score = ScoreRule::Min,
            "max" => rules.score = ScoreRule::Max,
            "accept_if_any_accepted" => rules.accepts_any = true,
            "ignore_sample" => rules.ignores_sample = true,
            _ => return Err(unsupported(&flags.place(), &format!("the grader flag `{flag}`"))),
        }
    }
    Ok(rules)
}

/// Configures the grading of a scored problem's group from its own test_group.yaml.
pub fn current(mut group: Group, file: &Yaml) -> Result<Group> {
    group.stops_at_failure = false;
    match group.name.as_str() {
        "" => {
            check_requirements(&group, &mut BTreeSet::new())?;
            let range = group.subgroups().last().map_or(0.0..=0.0, |secret| secret.range.clone());
            let grading = Grading::Standard(StandardGrading {
                ignores_sample: true,
                ..StandardGrading::default()
            });
            return Ok(Group { range, grading, ..group });
        }
        name if name.starts_with("sample") => {
            return Ok(Group { range: 0.0..=0.0, ..group.scored_by(ScoreRule::AllOrNothing(0.0)) });
        }
        _ => {}
    }
    // The drafts kept these keys in a map of their own, and had shorter names.
    let get = |keys: [&str; 3]| keys.iter().find_map(|key| file.get(key));
    let is_secret = group.name == "secret";
    let most = match get(["max_score", "scoring.max_score", "scoring.score"]) {
        Some(node) if node.text()? == "unbounded" => None,
        Some(node) => Some(node.number()?),
        None => is_secret.then_some(100.0),
    };
    let required = get(["require_pass", "scoring.require_pass", "scoring.require-pass"]);
    group.requires = required.map(Yaml::words).transpose()?.unwrap_or_default();
    group.range = 0.0..=most.unwrap_or(f64::INFINITY);
    let aggregation =
        get(["score_aggregation", "scoring.score_aggregation", "scoring.aggregation"]);
    let default = if is_secret { "sum" } else { "pass-fail" };
    let (rule, case_score) = match aggregation.map_or(Ok(default), Yaml::text)? {
        "sum" => (ScoreRule::Sum, most.map(|most| most / group.members.len() as f64)),
        "min" => (ScoreRule::Min, most),
        "pass-fail" => {
            let no_score = || {
                Error::new(format!("{}: a pass-fail group has no `max_score`", file.place()))
                    .help("give it one")
            };
            (ScoreRule::AllOrNothing(most.ok_or_else(no_score)?), Some(0.0))
        }
        _ => return Err(aggregation.unwrap_or(file).expected("`pass-fail`, `sum` or `min`")),
    };
    set_scoring(&mut group, CaseScoring { passed: case_score, failed: 0.0, caps_points: true });
    let has_cases_only = group.subgroups().next().is_none();
    Ok(Group {
        stops_at_failure: rule != ScoreRule::Sum && has_cases_only,
        ..group.scored_by(rule)
    })
}

/// Checks that `require_pass` names only `earlier` groups: those judged before this one.
fn check_requirements<'a>(group: &'a Group, earlier: &mut BTreeSet<&'a str>) -> Result<()> {
    if let Some(name) = group.requires.iter().find(|name| !earlier.contains(name.as_str())) {
        let error = Error::new(format!(
            "{} has `require_pass: {name}`, but no earlier group has that name",
            group.name
        ));
        return Err(error.suggest(name, earlier.iter().copied()));
    }
    group.subgroups().try_for_each(|inner| check_requirements(inner, earlier))?;
    earlier.insert(&group.name);
    Ok(())
}

/// Tells each case which points from the validator make a full pass. Samples score nothing.
/// `is_bounded` says that a group above this one has a best score.
pub fn set_full_points(group: &Group, is_bounded: bool, cases: &mut [Case]) {
    let takes_least =
        matches!(group.grading, Grading::Standard(rules) if rules.score == ScoreRule::Min);
    let best = *group.range.end();
    let is_bounded = is_bounded || best.is_finite();
    for member in &group.members {
        match member {
            Member::Group(inner) if inner.name == "sample" => {}
            Member::Group(inner) => set_full_points(inner, is_bounded, cases),
            Member::Case(index, scoring) => {
                // A legacy `accept_score` is only a default, so a range comes before it.
                let worth = if scoring.caps_points || !is_bounded {
                    scoring.passed
                } else {
                    (best == 0.0 || (takes_least && best.is_finite())).then_some(best)
                };
                cases[*index].arguments.full_points = match worth {
                    None => FullPoints::AboveZero,
                    Some(0.0) => FullPoints::Any,
                    Some(points) => FullPoints::AtLeast(points),
                };
            }
        }
    }
}
