//! The one loop of `judge stress`. The solution runs on every input of the plan, and the brute force
//! answers those that are within its reach.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::coverage::{Coverage, PassedInput};
use super::inputs::{Generated, InputSource, InputSpec, NewInput, none_accepted};
use super::plan::{Extent, Growth, Plan, Stage};
use super::probe::CheckerProbe;
use super::reach::{Reach, Workload};
use super::trial::{BruteOutcome, Counterexample, Trial, brute_timeout, run_brute, try_solution};
use crate::run::{Pool, Runner};
use crate::shape::Aim;
use crate::support::error::{Error, Result};
use crate::support::limits::{Bytes, Usage};

/// One input of the plan, and what came of it.
pub struct Tried {
    /// Counted from 1.
    pub run: usize,
    pub stage: Stage,
    pub spec: InputSpec,
    pub size: Bytes,
    pub reply: Reply,
    pub outcome: Outcome,
}

/// What the brute force made of an input.
pub enum Reply {
    Answered(Duration),
    NotAsked,
    /// It was too slow or crashed, and this says so.
    Failed(String),
}

pub enum Outcome {
    Passed(PassedInput, Usage),
    Failed(Box<Counterexample>),
    /// The validator rejected every input that was made.
    Invalid(Error),
    /// A helper failed on a large input, for which it may not be written.
    Unjudged(Error),
}

#[derive(Default)]
pub struct Findings {
    pub coverage: Coverage,
    /// In the plan's order, whichever worker met one first.
    pub failures: Vec<Tried>,
}

pub struct Search<'a> {
    pub inputs: &'a InputSource<'a>,
    pub plan: Plan,
    pub reach: &'a Reach,
    /// Where the outputs of failures are kept.
    pub scratch: &'a Path,
    pub probe: CheckerProbe,
}

impl Search<'_> {
    /// `observe` is told of each input in turn. After an error, `findings` has what came before it.
    pub fn run(
        &self,
        pool: &mut Pool,
        findings: &mut Findings,
        observe: &mut (dyn FnMut(&mut Tried, &Coverage) -> Result<()> + Send),
    ) -> Result<()> {
        let (plan, inputs) = (&self.plan, self.inputs);
        let (mut next, mut done) = (Some(plan.first_stage()), 0);
        let mut growth = Growth { quick_size: None, has_ended: false };
        while let Some(stage) = next {
            let count = plan.count(stage, inputs);
            let (mut is_quick, mut ending) = (true, Ok(ControlFlow::Continue(())));
            let work = |runner: &mut Runner, at: usize| {
                self.try_input(
                    runner,
                    stage,
                    done + at + 1,
                    plan.spec(stage, at, done + at, inputs),
                )
            };
            pool.run_in_order(count, work, |_, tried| {
                ending = tried.and_then(|mut tried| {
                    is_quick &= self.was_quick(&tried);
                    growth.has_ended |= matches!(tried.outcome, Outcome::Unjudged(_));
                    observe(&mut tried, &findings.coverage)?;
                    self.add(tried, findings)
                });
                *ending.as_ref().unwrap_or(&ControlFlow::Break(()))
            })?;
            if ending?.is_break() {
                break;
            }
            if let (Stage::Growing(size), true) = (stage, is_quick) {
                growth.quick_size = Some(size);
            }
            (next, done) = (plan.stage_after(stage, inputs, &growth), done + count);
        }
        Ok(())
    }

    fn was_quick(&self, tried: &Tried) -> bool {
        // The least time so far is mostly that of starting the brute force.
        let start_up = self.reach.quickest().unwrap_or_default();
        let patience = brute_timeout(self.inputs.programs.problem, Duration::ZERO) / 4;
        matches!(tried.outcome, Outcome::Invalid(_))
            || matches!(tried.reply, Reply::Answered(time) if time < start_up + patience)
    }

    fn add(&self, tried: Tried, findings: &mut Findings) -> Result<ControlFlow<()>> {
        /// If none of this many first inputs is valid, the search gives up.
        const MAX_INITIAL_SKIPS: usize = 30;
        let (Findings { coverage, failures }, plan) = (findings, &self.plan);
        let note = |why: &str| {
            let place = format!("on {}, ", self.inputs.describe(tried.spec));
            format!("{place}{}", why.lines().next().unwrap_or_default().trim_start_matches(&place))
        };
        if let Reply::Failed(why) = &tried.reply {
            coverage.brute_limit.get_or_insert_with(|| note(why));
        }
        match tried.outcome {
            Outcome::Passed(input, usage) => coverage.add(input, tried.spec, usage),
            Outcome::Failed(_) => {
                failures.push(tried);
                if plan.extent != Extent::Largest {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Outcome::Invalid(why) => {
                coverage.skipped += 1;
                if coverage.skipped == tried.run && tried.run == MAX_INITIAL_SKIPS.min(plan.runs) {
                    return Err(none_accepted(why));
                }
            }
            Outcome::Unjudged(why) => {
                _ = coverage.unjudged.get_or_insert_with(|| note(why.message()))
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn try_input(
        &self,
        runner: &mut Runner,
        stage: Stage,
        run: usize,
        spec: InputSpec,
    ) -> Result<Tried> {
        let skipped =
            |outcome| Tried { run, stage, spec, size: Bytes(0), reply: Reply::NotAsked, outcome };
        let tried = self.generate(runner, stage, spec).and_then(|made| match made {
            Generated::Valid(input) => {
                let (spec, size) = (input.spec, Bytes(input.text.len() as u64));
                let judged = self.judge(runner, stage, input);
                let (reply, outcome) =
                    judged.map_err(|it| self.inputs.with_input_context(spec, it))?;
                Ok(Tried { run, stage, spec, size, reply, outcome })
            }
            Generated::AllInvalid(why) => Ok(skipped(Outcome::Invalid(why))),
        });
        let is_bonus = stage != self.plan.first_stage();
        tried.or_else(
            |error| if is_bonus { Ok(skipped(Outcome::Unjudged(error))) } else { Err(error) },
        )
    }

    fn generate(
        &self,
        runner: &mut Runner,
        stage: Stage,
        mut spec: InputSpec,
    ) -> Result<Generated> {
        let inputs = self.inputs;
        while let (Some(shape), Stage::Patterns(_), Aim::Large(pattern, size @ 2..)) =
            (inputs.shape, stage, spec.aim)
            && !self.reach.allows(Workload::of(&shape.print(&shape.generate(spec.seed, spec.aim)?)))
        {
            spec.aim = Aim::Large(pattern, size - size.div_ceil(8));
        }
        let retry_size = if let Aim::Small(size) = spec.aim { size.max(10) } else { 1 };
        let made = inputs.generate_valid(runner, spec, retry_size.min(self.plan.size()))?;
        // A generator need not expect such a SIZE.
        if let (Some(shape), Stage::Growing(_), Generated::Valid(input)) =
            (inputs.shape, stage, &made)
            && inputs.generator.is_some()
        {
            shape.read(&input.text)?;
        }
        Ok(made)
    }

    fn judge(
        &self,
        runner: &mut Runner,
        stage: Stage,
        input: NewInput,
    ) -> Result<(Reply, Outcome)> {
        let (programs, NewInput { path, text, .. }) = (self.inputs.programs, &input);
        let (reply, answer) = self.ask_brute(runner, stage, &input)?;
        let answer = answer.as_deref();
        let mut trial = try_solution(programs, runner, path, text, answer, self.scratch)?;
        self.probe.review(programs, runner, path, answer, &mut trial)?;
        let outcome = match trial.judged()? {
            Trial::Passed { is_checked, usage } => {
                Outcome::Passed(PassedInput::new(text, is_checked), usage)
            }
            Trial::Failed(mut example) => {
                example.fits_brute_force = answer.is_some();
                Outcome::Failed(example)
            }
        };
        Ok((reply, outcome))
    }

    fn ask_brute(
        &self,
        runner: &mut Runner,
        stage: Stage,
        input: &NewInput,
    ) -> Result<(Reply, Option<PathBuf>)> {
        let (programs, workload) = (self.inputs.programs, Workload::of(&input.text));
        if !self.inputs.has_brute() || !self.reach.allows(workload) {
            return Ok((Reply::NotAsked, None));
        }
        let quickest = self.reach.quickest().filter(|_| self.plan.extent != Extent::Largest);
        let timeout = quickest.map_or(Duration::MAX, |it| brute_timeout(programs.problem, it));
        let why = match run_brute(programs, runner, &input.path, timeout)? {
            BruteOutcome::Answered(answer, time) => {
                self.reach.note_answered(workload, time);
                return Ok((Reply::Answered(time), answer));
            }
            BruteOutcome::TooSlow(why) if stage == Stage::Small && quickest.is_none() => {
                return Err(why);
            }
            BruteOutcome::Crashed(why) if stage == Stage::Small => return Err(why),
            BruteOutcome::TooSlow(_) => {
                self.reach.note_too_large(workload);
                "the brute force is too slow".to_owned()
            }
            BruteOutcome::Crashed(why) => {
                // On a pattern it may be the form of the input that is to blame, and not its size.
                if let Stage::Growing(_) = stage {
                    self.reach.note_too_large(workload);
                }
                why.message().to_owned()
            }
        };
        Ok((Reply::Failed(why), None))
    }
}
