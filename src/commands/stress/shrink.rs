//! `judge shrink`: a smaller case from one that fails.

use std::path::PathBuf;

use clap::Args;

use super::reach::Reach;
use super::save;
use super::shrinking::FoundIn;
use super::trial::{Trial, try_solution};
use crate::commands::{Command, Context, ProgramFlags, SharedFlags, TestsFlag};
use crate::judge::{Programs, SetupFailure};
use crate::load::Overrides;
use crate::problem::{Case, Role};
use crate::report;
use crate::support::error::Result;
use crate::support::files::{ScratchFolder, TextFile};
use crate::support::text::shown;
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Shrink {
    /// The case that fails
    #[arg(value_name = "PROBLEM/CASE")]
    pub target: String,
    /// Use this brute force instead of the problem's own
    #[arg(long, value_name = "FILE")]
    pub brute: Option<PathBuf>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub tests: TestsFlag,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl Command for Shrink {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        std::slice::from_ref(&self.target)
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.programs.add_overrides(overrides);
        self.tests.add_overrides(overrides);
        overrides.set(Role::Brute, &self.brute);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let selection = context.workspace.select_one(Some(&self.target))?;
        let (problem, case) = (selection.problem()?, selection.only_case(&self.target)?);
        problem.cases.check_writable()?;
        report::warnings(context.console, &problem.warnings);
        let programs =
            Programs::new(problem, context.cache()).with_profile(self.programs.solution.profile());
        build_programs(context, &programs, &[Role::Brute])
            .and_then(|()| Ok(shrink_case(context, &programs, case)?))
            .or_else(|failure| context.report_failure(&problem.name, failure))
    }
}

/// Builds the solution, whatever judges it, the validator and these other helpers.
pub(super) fn build_programs(
    context: &mut Context,
    programs: &Programs,
    helpers: &[Role],
) -> Result<(), SetupFailure> {
    context.console.progress("compiling".to_owned());
    let roles = [&[Role::Main, Role::Checker, Role::Validator], helpers].concat();
    programs.build_all(&mut context.pool, &roles)?;
    let solution = programs.solution(context.pool.runner()?)?;
    report::compiler_warnings(context.console, solution.fresh_warnings());
    Ok(())
}

fn shrink_case(context: &mut Context, programs: &Programs, case: &Case) -> Result<Status> {
    let (console, problem) = (context.console, programs.problem);
    let scratch = ScratchFolder::new_in(&context.cache().scratch())?;
    let runner = context.pool.runner()?;
    let input = programs.clean_input(runner, &case.input)?;
    let (text, answer) = (TextFile::raw(&input).read_all()?, case.expected.path());
    let trial = try_solution(programs, runner, &input, &text, answer, scratch.path())?;
    let Trial::Failed(example) = trial.judged()? else {
        let name = format!("{}/{}", problem.name, case.name);
        console.println(format!("{name} does not fail, so there is nothing to shrink"));
        return Ok(Status::Passed);
    };
    console.println(super::report::stored(console.out, example.result.verdict, case, &example));
    if example.signature.needs_answer() && problem.needs_expected() {
        problem.required(Role::Brute)?;
    }
    if let Some(shape) = &problem.shape {
        let place = format!("in {},", shown(&case.input));
        shape.read(&example.input).map_err(|error| error.during(&place))?;
    }
    save::shrink_and_save(context, programs, &Reach::default(), *example, FoundIn::StoredCase)
}
