//! How a search ended, and what a pass is worth.

use super::{largest, tokens};
use crate::commands::stress::coverage::{Coverage, SavedCases};
use crate::commands::stress::ending::Ending;
use crate::commands::stress::inputs::InputSource;
use crate::commands::stress::plan::{DEFAULT_RUNS, Extent, Plan, Stage};
use crate::commands::stress::search::{Findings, Tried};
use crate::judge::Detail;
use crate::problem::{Problem, Role};
use crate::report::style::clip;
use crate::report::{Rerun, Theme, screen};
use crate::support::limits::Time;
use crate::support::text::counted;
use crate::support::verdict::{Status, Verdict};

/// The flags that repeat a search.
fn flags(Plan { seed, runs, extent }: Plan) -> String {
    let is_default = runs == DEFAULT_RUNS || extent == Extent::Largest;
    let runs = if is_default { String::new() } else { format!(" --runs {runs}") };
    let size =
        if let Extent::UpTo(size) = extent { format!(" --size {size}") } else { String::new() };
    format!("(--seed {seed}{runs}{size})")
}

pub fn progress(plan: Plan, inputs: &InputSource, tried: &Tried) -> String {
    match tried.stage {
        Stage::Small => format!("stress: {} of {} small inputs done", tried.run, plan.runs),
        _ if plan.extent == Extent::Largest => {
            format!("stress: {} of the {} largest inputs done", tried.run, plan.runs)
        }
        _ => format!(
            "stress: {} inputs done, the last being {}",
            tried.run,
            inputs.describe(tried.spec)
        ),
    }
}

/// Under `--max`, the first failure gets its screen if it `has_screen`.
pub fn failed(
    theme: Theme,
    ending: &Ending,
    findings: &Findings,
    has_screen: bool,
    rerun: &Rerun,
) -> String {
    if ending.plan.extent == Extent::Largest {
        return largest::failed(theme, ending, findings, has_screen, rerun);
    }
    let line = |tried: &Tried| {
        let example = largest::example_of(tried)?;
        let (verdict, command) =
            (theme.verdict(example.result.verdict), ending.inputs.describe(tried.spec));
        let (run, flags) = (tried.run, flags(ending.plan));
        Some(format!(
            "{verdict} on run {run}, {command}, an input of {} {flags}\n",
            tokens(example)
        ))
    };
    findings.failures.iter().filter_map(line).collect()
}

pub fn interrupted(theme: Theme, ending: &Ending, coverage: &Coverage) -> String {
    format!(
        "interrupted: {}\n{}",
        outline(ending, coverage),
        coverage_fields(theme, ending, coverage, 0)
    )
}

/// It is a pass only if the saved cases pass too.
pub fn no_failure(
    theme: Theme,
    ending: &Ending,
    coverage: &Coverage,
    cases: &SavedCases,
    rerun: &Rerun,
) -> String {
    let (outline, fields) =
        (outline(ending, coverage), coverage_fields(theme, ending, coverage, cases.unanswered));
    let Some(case) = &cases.failure else {
        return format!(
            "{} {outline}\n{fields}{}",
            theme.status(Status::Passed),
            doubt_on_generator(theme, ending.inputs, coverage)
        );
    };
    let command = rerun.command(&ending.inputs.programs.problem.handle, &case.name);
    let screen = screen::case(theme, &ending.heading, case, command, Detail::Failures);
    let (status, name) = (theme.status(case.verdict.status()), &case.name);
    let how = match case.verdict {
        Verdict::JudgeError => "is a JE".to_owned(),
        verdict => format!("still fails with {verdict}"),
    };
    format!(
        "the search found {outline}\n{fields}\n{screen}\n{status} the saved case {name} {how}\n"
    )
}

fn outline(Ending { inputs, plan, elapsed, .. }: &Ending, coverage: &Coverage) -> String {
    let runs = counted(coverage.runs, "run");
    match plan.extent {
        Extent::Largest if coverage.runs > 0 => {
            format!(
                "no failure in {runs}; {} {}",
                largest::slowest(inputs, coverage, &[]),
                flags(*plan)
            )
        }
        _ => format!("no failure in {runs} in {} {}", Time(*elapsed), flags(*plan)),
    }
}

fn doubt_on_generator(theme: Theme, inputs: &InputSource, coverage: &Coverage) -> String {
    let (distinct, runs) = (coverage.distinct(), coverage.runs);
    if inputs.generator.is_some() && runs > 1 && (distinct == 1 || distinct * 10 < runs) {
        let how_often = if distinct == 1 { "every time" } else { "again and again" };
        let doubt = format!("the generator printed the same input {how_often}; does it use SEED?");
        return theme.warning(&doubt) + "\n";
    }
    String::new()
}

/// What ran, what was checked, and what was left out.
fn coverage_fields(
    theme: Theme,
    ending: &Ending,
    coverage: &Coverage,
    unanswered: usize,
) -> String {
    const START_WIDTH: usize = 30;
    let inputs = ending.inputs;
    let largest = coverage.largest_checked.as_ref().map(|input| {
        let (tokens, start) = (counted(input.tokens, "token"), clip(&input.start, START_WIDTH));
        format!("; the largest whose answer was checked has {tokens} and starts `{start}`")
    });
    let ran = counted(coverage.distinct(), "different input") + &largest.unwrap_or_default();
    let count = |count, text: fn(usize) -> String| (count > 0).then(|| text(count));
    let gaps = [
        unchecked(inputs.programs.problem, coverage),
        count(inputs.rejected(), |count| {
            format!("the validator rejected {}", counted(count, "input"))
        }),
        count(coverage.skipped, |count| format!("{} had no valid input", counted(count, "run"))),
        coverage.brute_limit.clone(),
        coverage.unjudged.clone(),
        match inputs.shape {
            _ if ending.plan.extent != Extent::Whole => None,
            None => Some(
                "no large input was tried, since there is no shape to give the bounds".to_owned(),
            ),
            Some(_) => (!inputs.trusts_shape()).then(|| {
                "no pattern was tried, since with a generator they need a validator".to_owned()
            }),
        },
        count(unanswered, |count| format!("{} had no expected file", counted(count, "saved case"))),
    ];
    screen::field(theme, "ran", [ran]) + &screen::field(theme, "but", gaps.into_iter().flatten())
}

fn unchecked(problem: &Problem, coverage: &Coverage) -> Option<String> {
    let what = match coverage.unchecked {
        0 if problem.sources.contains_key(&Role::Brute) || problem.is_interactive() => return None,
        0 => {
            return Some(
                "the checker decided alone, with no brute force's answer to compare".to_owned(),
            );
        }
        all if all == coverage.runs => "no answer was checked".to_owned(),
        some => format!("{} went unchecked", counted(some, "answer")),
    };
    Some(match problem.required(Role::Brute) {
        Ok(_) => format!("{what}: the brute force was too slow, or failed"),
        Err(missing) => format!(
            "{what}, only crashes, time and memory; {}",
            missing.advice().unwrap_or(missing.message())
        ),
    })
}
