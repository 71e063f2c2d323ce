//! `judge run`: one run with its output live, and nothing compared.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::context::{Common, SolutionFlags, give_up, protect, start_pool};
use crate::judge::Solution;
use crate::problem::Problem;
use crate::problem::load::Workspace;
use crate::problem::settings::Flags;
use crate::report::{self, Console, Stream};
use crate::run::{
    Attended, Cancel, END_OF_INPUT, LONGEST_TYPED_LINE, Run, RunFile, Runner, signals,
};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, TextFile};
use crate::support::limits::Bytes;
use crate::support::text::shown;
use crate::support::verdict::Status;

#[derive(Args)]
pub struct RunArgs {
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
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &RunArgs, console: &Console) -> Result<Status> {
    let workspace =
        Workspace::open(args.solution.overrides(args.common.overrides(&args.settings)))?;
    let (problem, filter) = workspace.problem_with_cases(args.target.as_deref())?;
    let input = match (filter, &args.input) {
        (Some(_), Some(_)) => {
            return Err(
                Error::new("both a case and --input are given").help("leave one of them out")
            );
        }
        (Some(filter), None) => Some(problem.cases.only(&filter)?.input.clone()),
        (None, file) => file.clone(),
    };
    if let Some(output) = &args.output {
        protect::check_output(output, &workspace, &problem, &BTreeSet::new())?;
    }
    // A program that reads a file needs all of it first, and Ctrl-C must still work meanwhile.
    let typed = match (&input, &problem.settings.files.input) {
        (None, Some(_)) => Some(crate::tools::author::add::read_stdin(console)?),
        _ => None,
    };

    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    let runner = pool.runner()?;
    console.progress("compiling".to_owned());
    let solution = Solution::build(runner, &workspace.cache, &problem, args.solution.profile());
    console.end_progress();
    let solution = match solution {
        Ok(solution) => solution,
        Err(obstacle) => return give_up(console, &problem, obstacle),
    };
    report::compiler_warnings(console, solution.fresh_warnings());

    let spare = runner.folder.path(RunFile::CleanInput);
    let input = match (input, typed) {
        (Some(path), _) => Some(TextFile::new(path, problem.settings.rules.form()).on_disk(spare)?),
        (None, Some(typed)) => files::replace(&spare, typed.as_slice()).map(|()| Some(spare))?,
        (None, None) => None,
    };
    if input.is_none() && io::stdin().is_terminal() {
        let part = if problem.is_interactive() {
            "you are the interactor".to_owned()
        } else {
            format!("type or paste the input, in lines of up to {LONGEST_TYPED_LINE} bytes")
        };
        console.remark(report::aside(console.err, &format!("{part}; {END_OF_INPUT} ends it")));
    }
    let run = match &args.output {
        Some(path) => run_into(runner, &solution, input.as_deref(), path, &workspace, console)?,
        None => run_live(runner, &problem, &solution, input.as_deref())?,
    };
    console.write(Stream::Stderr, &report::lone_run(console.err, &solution, &run));
    Ok(if run.succeeded() && !run.printed_instead { Status::Passed } else { Status::Failed })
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
        && problem.settings.files.output.is_none();
    runner.run_attended(&solution.program, Attended { input, prints_directly }, &mut Live)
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
    let how = Attended { input, prints_directly: false };
    let run = runner.run_attended(&solution.program, how, &mut files::recreate(&output)?)?;
    if run.succeeded() && !run.printed_instead {
        let file = File::open(&output).on_file("read", &output)?;
        let size = Bytes(file.metadata()?.len());
        protect::write_output(path, file, workspace)?;
        console.remark(format!("wrote {} ({size})", shown(path)));
    } else {
        console.remark(format!("the run failed, so {} was not written", shown(path)));
    }
    Ok(run)
}

/// The judge's stdout, with nothing held back.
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
