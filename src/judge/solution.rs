//! A solution, built and ready to run.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::SetupFailure;
use super::crash::{self, SourceLine};
use super::debugger::{self, Breakpoints};
use super::site_rules::SiteRules;
use crate::build::{self, Build, BuildTarget, Built, Profile, SmallStack};
use crate::problem::settings::Family;
use crate::problem::{Arguments, Problem, Role, Source};
use crate::run::{Program, Run, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::{printable, shown};
use crate::support::verdict::Verdict;

/// A program whose runs get a verdict.
#[derive(Clone)]
pub struct Solution {
    pub program: Program,
    /// `None` for `--command`.
    pub source: Option<PathBuf>,
    /// Building with [`Profile::Debug`] would add checks that this build lacks.
    pub(super) has_unused_checks: bool,
    /// `None` unless it was built with symbols for a debugger.
    pub(super) breakpoints: Option<Breakpoints>,
    pub(super) small_stack: Option<SmallStack>,
    pub(super) site_rules: SiteRules,
    /// With [`Profile::Debug`] a TLE would name its line, which in this build it cannot.
    pub(super) could_print_stack: bool,
    /// The compiler's warnings, one line each.
    pub(super) warnings: Vec<String>,
    /// The solution was compiled just now, not taken from the cache.
    pub(super) is_fresh: bool,
    /// Keeps its saved outputs apart from those of a package's other submissions.
    pub submission_name: Option<String>,
    /// The real time limit, if `program` has a higher one.
    pub(super) time_limit: Option<Duration>,
}

impl Solution {
    pub fn build(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, SetupFailure> {
        let Some(line) = &problem.command else {
            return Self::of(runner, cache, problem, problem.required(Role::Main)?, profile);
        };
        let program = build::user_command(line, profile, problem)?;
        Ok(Self::without_source(Program { files: problem.settings.named_files(), ..program }))
    }

    fn without_source(program: Program) -> Self {
        Self {
            small_stack: SmallStack::of(program.limits.stack, false),
            program,
            source: None,
            has_unused_checks: false,
            breakpoints: None,
            site_rules: SiteRules::default(),
            could_print_stack: false,
            warnings: Vec::new(),
            is_fresh: false,
            submission_name: None,
            time_limit: None,
        }
    }

    /// Builds `source` as a solution to the problem.
    pub fn of(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        source: &Source,
        profile: Profile,
    ) -> Result<Self, SetupFailure> {
        let Source { path, language, .. } = source;
        let has_unused_checks = profile == Profile::Judge && !language.debug_flags.is_empty();
        match build::build(runner, cache, &BuildTarget::solution(problem, source, profile))? {
            Build::Ready(Built { program, warnings, is_fresh }) => {
                let program = Program { files: problem.settings.named_files(), ..program };
                let breakpoints = Breakpoints::of(source).filter(|_| profile == Profile::Debug);
                let judge_links = matches!(language.family, Family::C | Family::Rust);
                Ok(Self {
                    small_stack: SmallStack::of(program.limits.stack, judge_links),
                    source: Some(path.clone()),
                    has_unused_checks,
                    breakpoints,
                    site_rules: SiteRules::of(problem, source, cache),
                    could_print_stack: profile == Profile::Judge
                        && build::stack_signal(language).is_some(),
                    warnings,
                    is_fresh,
                    ..Self::without_source(program)
                })
            }
            Build::Rejected(message) => {
                let error = Error::new(format!("{} does not compile\n{message}", shown(path)));
                let mut error = build::with_advice(error, source, &message);
                if let Some(rule) = SiteRules::of(problem, source, cache).on_compile_error() {
                    let advice = Vec::from_iter(error.advice().into_iter().chain([rule.as_str()]))
                        .join("; ");
                    error = error.help(advice);
                }
                Err(SetupFailure { verdict: Verdict::CompileError, error })
            }
        }
    }

    /// Lets a run take `margin` times the limit, to measure the overrun. It is still a TLE.
    pub fn with_time_limit(&self, limit: Duration, margin: f64) -> Self {
        let mut solution = Self { time_limit: (margin > 1.0).then_some(limit), ..self.clone() };
        solution.program.limits.time = limit.mul_f64(margin);
        solution
    }

    /// This solution with the arguments that a package gives it for one case.
    pub fn for_case(&self, arguments: &Arguments) -> Cow<'_, Self> {
        if arguments.solution.is_empty() && arguments.files.is_none() {
            return Cow::Borrowed(self);
        }
        let mut program = self.program.with_args(&arguments.solution);
        program.working_files.extend(arguments.files.clone());
        Cow::Owned(Self { program, ..self.clone() })
    }

    /// Runs it on an input on which it is too slow, and gives the lines at which it is then stopped.
    pub fn find_busy_lines(&self, runner: &mut Runner, input: &Path) -> Result<Vec<SourceLine>> {
        let run = runner.run(&self.program, Some(input), &mut io::sink())?;
        Ok(self.lines_in_stack(crash::split_off_stack(&printable(&run.stderr.kept)).1))
    }

    /// The first few of its own lines in a stack that it printed, the innermost first.
    pub(super) fn lines_in_stack(&self, stack: &str) -> Vec<SourceLine> {
        const MAX_LINES: usize = 5;
        self.source
            .iter()
            .flat_map(|source| crash::source_lines(stack, source, MAX_LINES))
            .collect()
    }

    /// The command that opens a debug build on this input in a debugger.
    pub fn debugger_command(&self, input: &Path) -> Option<String> {
        debugger::command(self, input)
    }

    /// The warnings, if the build was made just now.
    pub fn fresh_warnings(&self) -> &[String] {
        if self.is_fresh { &self.warnings } else { &[] }
    }

    /// How a run of this solution went wrong.
    pub fn describe(&self, run: &Run) -> String {
        match &self.program.files.output {
            Some(file) if run.printed_instead_of_file && run.succeeded() => {
                format!("printed to stdout, but the answer belongs in the file {file}")
            }
            _ => run.to_string(),
        }
    }
}
