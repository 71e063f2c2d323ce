//! `judge add`: a new case.

use std::fs;
use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::{check_case_name, create_case, create_numbered_case};
use crate::context::{Common, start_pool};
use crate::judge::{Obstacle, Reference};
use crate::problem::load::Workspace;
use crate::problem::settings::Flags;
use crate::problem::{CaseName, Problem};
use crate::report::{self, Console, Stream};
use crate::run::{Cancel, END_OF_INPUT, LONGEST_TYPED_LINE, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::text::shown;
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Add {
    /// The problem to add it to [default: the problem at hand]
    pub problem: Option<String>,
    /// The name of the case [default: case-1, case-2, ...]
    pub case: Option<String>,
    /// Read the input from this file instead of stdin
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Take the expected output from this file
    #[arg(long, value_name = "FILE")]
    pub expected: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &Add, console: &Console) -> Result<Status> {
    let workspace = Workspace::open(args.common.overrides(&args.settings))?;
    let problem = workspace.problem(args.problem.as_deref())?;
    report::warnings(console, &problem.warnings);
    let name = case_name(args, &problem)?;
    let read = |path: &Path| fs::read(path).on_file("read", path);
    let expected = args.expected.as_deref().map(read).transpose()?;
    let input = args.input.as_deref().map_or_else(|| read_stdin(console), read)?;

    // What was typed must survive whatever goes wrong below.
    let own = workspace.cache.unused_input(&format!("{}-{}", problem.name, files::unique_name()));
    files::replace(&own, input.as_slice())?;
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    console.progress("checking and answering the input".to_owned());
    let added = add(pool.runner()?, &workspace.cache, &problem, name, &own, expected);
    console.end_progress();
    match added {
        Ok((report, answer)) => {
            let _ = fs::remove_file(&own);
            console.say(report);
            answer.inspect(|answer| {
                console.write(Stream::Stdout, &report::quoted(console.out, "answer", answer))
            });
            Ok(Status::Passed)
        }
        Err(Obstacle { verdict, error }) => {
            // The newest refused input has the short name, and the one before it moves aside.
            let kept = workspace.cache.unused_input(&problem.name);
            let _ = fs::rename(&kept, own.with_extension("earlier.in"));
            files::relocate(&own, &kept)?;
            console.remark(console.err.error(error));
            console.remark(format!("no case was added; the input is kept in {}", shown(&kept)));
            Ok(verdict.status())
        }
    }
}

fn case_name(args: &Add, problem: &Problem) -> Result<Option<CaseName>> {
    let cases = &problem.cases;
    let Some(given) = &args.case else {
        return Ok(None);
    };
    let given = given.strip_suffix(".in").unwrap_or(given);
    let name =
        check_case_name(&format!("{}{}", cases.prefix, given.trim_start_matches(&cases.prefix)))?;
    if cases.is_taken(&name) {
        let folder = shown(&cases.folder);
        return Err(Error::new(format!("the case {name} already exists in {folder}"))
            .help("choose another name, or leave it out to get a free one"));
    }
    Ok(Some(name))
}

pub fn read_stdin(console: &Console) -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        console
            .remark(format!("type or paste the input, then press {END_OF_INPUT} on an empty line"));
    }
    let mut input = Vec::new();
    // `read_to_end` starts with small reads, and a Windows console would cut the line to fit them.
    loop {
        let count =
            io::stdin().lock().read_until(b'\n', &mut input).on_file("read", Path::new("stdin"))?;
        if count == 0 || !input.ends_with(b"\n") {
            break;
        }
    }
    if input.is_empty() {
        return Err(Error::new("stdin was empty")
            .help("pipe an input in, or give --input FILE, which may be empty"));
    }
    let is_cut = |line: &[u8]| line.len() >= LONGEST_TYPED_LINE;
    if io::stdin().is_terminal() && input.split(|&byte| byte == b'\n').any(is_cut) {
        return Err(Error::new(format!(
            "the terminal cut a line off at {LONGEST_TYPED_LINE} bytes"
        ))
        .help("save the input in a file, and pipe that in"));
    }
    Ok(input)
}

/// Writes the case, and returns what to say about it, with its expected output.
fn add(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    name: Option<CaseName>,
    input: &Path,
    expected: Option<Vec<u8>>,
) -> Result<(String, Option<Vec<u8>>), Obstacle> {
    let reference = Reference::new(runner, cache, problem)?;
    let clean = reference.admit(runner, input)?;
    let (expected, origin) = match expected {
        Some(given) => (Some(given), "with the expected output you gave".to_owned()),
        None if problem.is_interactive() => (None, "which needs no expected output".to_owned()),
        None => {
            let answer = reference.answer(runner, &clean)?;
            (
                Some(fs::read(&answer.path).on_file("read", &answer.path)?),
                format!("with the expected output {answer}"),
            )
        }
    };
    let (folder, content) = (&problem.cases.folder, fs::read(input).on_file("read", input)?);
    let path = match name {
        Some(name) => create_case(folder, &name, &content, expected.as_deref())?,
        None => create_numbered_case(&problem.cases, "case", &content, expected.as_deref())?.1,
    };
    Ok((format!("added {}, {origin}", shown(&path)), expected))
}
