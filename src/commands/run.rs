//! `judge run`: one run with its output live, and nothing compared.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::stdin::read_to_end_of_input;
use super::{Command, Context, SharedFlags, SolutionFlags, TestsFlag, protect, read_stdin};
use crate::build::Profile;
use crate::judge::{Detail, ProblemResult, Programs, Solution, SourceLine};
use crate::load::{Overrides, Workspace};
use crate::problem::{Case, Problem};
use crate::report::{self, Console, Stream, screen};
use crate::run::{
    END_OF_INPUT, End, Foreground, LONGEST_TYPED_LINE, Run, RunFile, Runner, signals,
};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::limits::{Bytes, Limit};
use crate::support::text::shown;
use crate::support::verdict::Status;

#[derive(Args)]
pub struct RunCommand {
    /// What to run, and the case to take the input from [default: the problem at hand, and stdin]
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub target: Option<String>,
    /// Take the input from this file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write the output to this file, if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub solution: SolutionFlags,
    #[command(flatten)]
    pub tests: TestsFlag,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl Command for RunCommand {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        self.target.as_slice()
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.solution.add_overrides(overrides);
        self.tests.add_overrides(overrides);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let Context { console, workspace, .. } = *context;
        let selection = workspace.select_one(self.target.as_deref())?;
        let problem = selection.problem()?;
        let named = self.target.as_deref().filter(|_| selection.is_filtered);
        let case = named.map(|argument| selection.only_case(argument)).transpose()?;
        let input = self.input_file(problem, case)?;
        if let Some(output) = &self.output {
            protect::check_not_input(output, input.as_deref())?;
            protect::check_output(output, workspace, problem, [])?;
        }
        // A program that reads a file needs all of it first, and Ctrl-C must still work meanwhile.
        let needs_whole_stdin = input.is_none() && problem.settings.input_file.0.is_some();
        let mut typed = needs_whole_stdin.then(|| read_stdin(console)).transpose()?;
        // The line of a TLE takes a second run, which needs the same input.
        let may_run_twice = self.solution.profile() == Profile::Debug && !problem.is_interactive();
        if may_run_twice && input.is_none() && typed.is_none() && !io::stdin().is_terminal() {
            typed = Some(read_to_end_of_input()?);
        }

        console.progress("compiling".to_owned());
        let programs = Programs::new(problem, &workspace.cache)
            .with_profile(self.solution.profile())
            .with_detail(Detail::Everything);
        let solution = match programs.solution(context.pool.runner()?) {
            Ok(solution) => solution,
            Err(failure) => return context.report_failure(&problem.name, failure),
        };
        console.end_progress();
        report::compiler_warnings(console, solution.fresh_warnings());

        let runner = context.pool.runner()?;
        // The input of such a case is the interactor's secret.
        if let Some(case) = case.filter(|_| problem.is_interactive()) {
            let result = programs.run_case(runner, solution, case);
            let rerun = context.rerun.command(&problem.handle, &case.name);
            let heading = ProblemResult::new(problem, solution);
            console.write(
                Stream::Stdout,
                &screen::case(console.out, &heading, &result, rerun, Detail::Everything),
            );
            return Ok(result.verdict.status());
        }
        let input = match typed {
            Some(typed) => Some(runner.folder.write(RunFile::NewInput, &typed)?),
            None => input.map(|path| programs.clean_input(runner, &path)).transpose()?,
        };
        if input.is_none() && io::stdin().is_terminal() {
            prompt_for_input(console, problem);
        }
        let run = match &self.output {
            Some(path) => run_into(runner, solution, input.as_deref(), path, workspace, console)?,
            None => run_live(runner, problem, solution, input.as_deref())?,
        };
        let busy_at = match run.end {
            End::Exceeded(Limit::Time) => busy_lines(runner, solution, input.as_deref(), console)?,
            _ => Vec::new(),
        };
        console.write(Stream::Stderr, &report::run_summary(console.err, solution, &run, &busy_at));
        Ok(if run.gave_output() { Status::Passed } else { Status::Failed })
    }
}

impl RunCommand {
    /// `None` for stdin.
    fn input_file(&self, problem: &Problem, case: Option<&Case>) -> Result<Option<PathBuf>> {
        match (case, &self.input) {
            (Some(_), Some(_)) => {
                Err(Error::new("both a case and --input are given").help("leave one of them out"))
            }
            (Some(_), None) if problem.is_interactive() && self.output.is_some() => {
                Err(Error::new(
                    "a case of an interactive problem has a dialogue, which -o cannot write",
                )
                .help("leave out -o; what a tester prints is saved, and the screen says where"))
            }
            (Some(case), None) => Ok(Some(case.input.clone())),
            (None, file) => Ok(file.clone()),
        }
    }
}

/// The first run's stderr went straight to the user, so only a second one can give its stack.
fn busy_lines(
    runner: &mut Runner,
    solution: &Solution,
    input: Option<&Path>,
    console: &Console,
) -> Result<Vec<SourceLine>> {
    if solution.program.stack_signal.is_none() {
        return Ok(Vec::new());
    }
    let Some(input) = input else {
        console.eprintln(report::dimmed(
            console.err,
            "give the input with --input FILE to see the line of a TLE",
        ));
        return Ok(Vec::new());
    };
    console.progress("running it again, to see where it is at the time limit".to_owned());
    let lines = solution.find_busy_lines(runner, input);
    console.end_progress();
    lines
}

fn prompt_for_input(console: &Console, problem: &Problem) {
    let part = if problem.is_interactive() {
        "you are the interactor".to_owned()
    } else {
        format!("type or paste the input, in lines of up to {LONGEST_TYPED_LINE} bytes")
    };
    console.eprintln(report::dimmed(console.err, &format!("{part}; {END_OF_INPUT} ends it")));
}

fn run_live(
    runner: &mut Runner,
    problem: &Problem,
    solution: &Solution,
    input: Option<&Path>,
) -> Result<Run> {
    // An interactive solution gets a pipe, as on a judge, so that a missing flush shows.
    let prints_directly = io::stdout().is_terminal()
        && !problem.is_interactive()
        && problem.settings.output_file.0.is_none();
    runner.run_in_foreground(&solution.program, Foreground { input, prints_directly }, &mut Live)
}

/// Writes the file only if the run succeeds.
fn run_into(
    runner: &mut Runner,
    solution: &Solution,
    input: Option<&Path>,
    path: &Path,
    workspace: &Workspace,
    console: &Console,
) -> Result<Run> {
    let output = runner.folder.path(RunFile::Output);
    let how = Foreground { input, prints_directly: false };
    let run = runner.run_in_foreground(&solution.program, how, &mut files::recreate(&output)?)?;
    if run.gave_output() {
        let file = File::open(&output).on_file("read", &output)?;
        let size = Bytes(file.metadata()?.len());
        protect::write_output(path, file, workspace)?;
        console.eprintln(format!("wrote {} ({size})", shown(path)));
    } else {
        console.eprintln(format!("the run failed, so {} was not written", shown(path)));
    }
    Ok(run)
}

/// The judge's stdout, unbuffered.
struct Live;

impl Write for Live {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match report::write_stdout(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => signals::note_broken_pipe(),
            written => {
                written.on_file("write to", Path::new("stdout")).map_err(io::Error::other)?
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
