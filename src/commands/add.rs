//! `judge add`: a new case.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::scaffold::{check_case_name, create_case, create_numbered_case};
use super::{Command, Context, SharedFlags, ask, confirm, read_stdin};
use crate::judge::{Answer, Programs, SetupFailure};
use crate::problem::{CaseName, Problem, Role};
use crate::report::{self, Console, Stream};
use crate::run::{END_OF_INPUT, Runner};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::text::{shell_word, shown};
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
    /// If no brute force answers, take the solution's own answer for the expected output
    #[arg(long, conflicts_with = "expected")]
    pub from_solution: bool,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl Command for Add {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        self.problem.as_slice()
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let Context { console, workspace, .. } = *context;
        let problem = workspace.problem(self.problem.as_deref())?;
        report::warnings(console, &problem.warnings);
        problem.cases.check_writable()?;
        let name = case_name(self, &problem)?;
        let read = |path: &Path| fs::read(path).on_file("read", path);
        let expected = self.expected.as_deref().map(read).transpose()?;
        let input = self.input.as_deref().map_or_else(|| read_stdin(console), read)?;

        // Save the input first, so that typed text is not lost if a later step fails.
        let saved_input =
            workspace.cache.unused_input(&format!("{}-{}", problem.name, files::unique_name()));
        files::replace(&saved_input, input.as_slice())?;

        // A script that gives --input may well run in a terminal, and must not be asked anything.
        let expected = match expected {
            None if self.input.is_none() => ask_for_expected(console, &problem),
            given => Ok(given),
        };
        let was_typed = matches!(expected, Ok(Some(_))) && self.expected.is_none();

        console.progress("checking and answering the input".to_owned());
        let programs = Programs::new(&problem, &workspace.cache);
        let runner = context.pool.runner()?;
        let added = expected.map_err(SetupFailure::from).and_then(|given| {
            let clean = programs.require_valid(runner, &saved_input)?;
            let expected = match given {
                Some(text) => Expected {
                    text: Some(text),
                    origin: "with the expected output you gave".to_owned(),
                },
                None => self.answer(runner, &programs, &clean, console)?,
            };
            Ok((write_case(&problem, name, &saved_input, &expected)?, expected.text))
        });
        console.end_progress();
        match added {
            Ok((report, answer)) => {
                let _ = fs::remove_file(&saved_input);
                console.println(report);
                if let Some(answer) = answer.filter(|_| !was_typed) {
                    console.write(Stream::Stdout, &report::quoted(console.out, "answer", &answer));
                }
                Ok(Status::Passed)
            }
            Err(SetupFailure { verdict, error }) => {
                // The latest rejected input gets the short name, so the previous one is renamed.
                let kept = workspace.cache.unused_input(&problem.name);
                let _ = fs::rename(&kept, saved_input.with_extension("earlier.in"));
                files::relocate(&saved_input, &kept)?;
                console.eprintln(console.err.error(error));
                console
                    .eprintln(format!("no case was added; the input is kept in {}", shown(&kept)));
                Ok(verdict.status())
            }
        }
    }
}

fn ask_for_expected(console: &Console, problem: &Problem) -> Result<Option<Vec<u8>>> {
    if problem.has_no_answers() {
        return Ok(None);
    }
    let role = if problem.sources.contains_key(&Role::Brute) { Role::Brute } else { Role::Main };
    let question = format!(
        "now the expected output, then {END_OF_INPUT}; {END_OF_INPUT} alone asks the {}",
        role.noun()
    );
    ask(console, &question)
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

/// The expected output of the new case, if it has one, and the words that say where that is from.
struct Expected {
    text: Option<Vec<u8>>,
    origin: String,
}

impl Add {
    fn answer(
        &self,
        runner: &mut Runner,
        programs: &Programs,
        input: &Path,
        console: &Console,
    ) -> Result<Expected, SetupFailure> {
        let problem = programs.problem;
        if problem.has_no_answers() {
            return Ok(Expected {
                text: None,
                origin: "which needs no expected output".to_owned(),
            });
        }
        let taken = |answer: Answer| -> Result<Expected> {
            let text = fs::read(&answer.path).on_file("read", &answer.path)?;
            Ok(Expected { text: Some(text), origin: format!("with the expected output {answer}") })
        };
        let why = match programs.brutes_answer(runner, input)? {
            Ok(answer) => return Ok(taken(answer)?),
            Err(why) if self.from_solution => {
                return Ok(taken(programs.solutions_answer(runner, input, why)?)?);
            }
            Err(why) => why,
        };
        if self.input.is_none() && io::stdin().is_terminal() {
            match programs.solutions_answer(runner, input, why.clone()) {
                Ok(answer) => {
                    let own = taken(answer)?;
                    console.end_progress();
                    console.write(
                        Stream::Stderr,
                        &report::quoted(
                            console.err,
                            "output",
                            own.text.as_deref().unwrap_or_default(),
                        ),
                    );
                    if confirm(
                        console,
                        "that is the solution's own answer; is it right? [y/N]",
                        runner,
                    )? {
                        return Ok(own);
                    }
                }
                Err(failure) if failure.error.is_cancelled() => return Err(failure),
                Err(failure) => console.eprintln(console.err.warning(failure.error.message())),
            }
        }
        let origin = format!(
            "with no expected output, since {why}\n  note: write its .out file, or check the \
             solution's answer and take it with `judge bless {} --from-solution`",
            shell_word(&problem.handle)
        );
        Ok(Expected { text: None, origin })
    }
}

/// Returns the message to print.
fn write_case(
    problem: &Problem,
    name: Option<CaseName>,
    input: &Path,
    expected: &Expected,
) -> Result<String> {
    let (content, answer) = (fs::read(input).on_file("read", input)?, expected.text.as_deref());
    let path = match name {
        Some(name) => create_case(&problem.cases.folder, &name, &content, answer)?,
        None => create_numbered_case(&problem.cases, "case", &content, answer)?.1,
    };
    Ok(format!("added {}, {}", shown(&path), expected.origin))
}
