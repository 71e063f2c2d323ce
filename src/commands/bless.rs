//! `judge bless`: expected files from the brute force or, if the user asks, from the solution.

use std::ops::ControlFlow;
use std::path::Path;

use clap::Args;

use super::{Command, Context, SharedFlags};
use crate::judge::compare::{Mismatch, first_difference};
use crate::judge::{Answer, Checked, Programs, SetupFailure};
use crate::load::awaiting_answers;
use crate::problem::{Case, Expected, Ownership, Problem, Role, Selection};
use crate::report::{self, Console, Stream, Theme};
use crate::run::Runner;
use crate::support::error::{Error, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::{counted, shown, with_slashes};
use crate::support::verdict::Status;

const OWN_ANSWER: &str = "to take the solution's own answer for the truth, add --from-solution";

#[derive(Args)]
pub struct Bless {
    /// The cases to look at [default: all]
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    /// Also replace existing expected files, showing what changes
    #[arg(long)]
    pub overwrite: bool,
    /// Where no brute force answers, take the solution's own answer. It replaces only a case that you name
    #[arg(long)]
    pub from_solution: bool,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl Command for Bless {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        &self.targets
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let selections = context.workspace.select(&self.targets)?.problems;
        if !self.overwrite {
            refuse_named_existing(&self.targets, &selections)?;
        }
        let console = context.console;
        let mut progress = BlessProgress { console, status: Status::Passed, written: 0 };
        for selection in &selections {
            match self.bless_problem(context, selection, &mut progress) {
                Ok(()) => {}
                Err(error) if error.is_cancelled() => return Err(error),
                Err(error) => progress.fail(&selection.name, error.into()),
            }
        }
        console.end_progress();
        console.println(match (progress.written, progress.status) {
            (0, Status::Passed) if !self.overwrite => {
                "no expected file is missing; --overwrite also checks those that exist".to_owned()
            }
            (written, _) => format!("{} written", counted(written, "expected file")),
        });
        Ok(progress.status)
    }
}

/// Fails if a case named explicitly already has an expected file: a silent skip would mislead.
fn refuse_named_existing(targets: &[String], selections: &[Selection]) -> Result<()> {
    let targets: Vec<String> = targets.iter().map(|target| with_slashes(target)).collect();
    for selection in selections {
        let (name, cases) = (&selection.name, selection.cases());
        for case in cases.filter(|case| targets.contains(&format!("{name}/{}", case.name))) {
            if let Expected::At(path) = &case.expected {
                return Err(Error::new(format!("{} already exists", shown(path)))
                    .help("add --overwrite to replace it"));
            }
        }
    }
    Ok(())
}

impl Bless {
    fn bless_problem(
        &self,
        context: &mut Context,
        selection: &Selection,
        progress: &mut BlessProgress,
    ) -> Result<()> {
        let problem = selection.problem()?;
        // Another tool's cases are never written, which matters only if one was asked for.
        let is_due = |case: &&Case| {
            (self.overwrite || matches!(case.expected, Expected::Missing(_)))
                && (case.ownership != Ownership::Foreign || case.is_named)
        };
        let awaiting = awaiting_answers(&problem.cases);
        let cases: Vec<&Case> = selection.cases().chain(&awaiting).filter(is_due).collect();
        if cases.is_empty() || problem.has_no_answers() {
            return Ok(());
        }
        if !self.from_solution && !problem.sources.contains_key(&Role::Brute) {
            let help = problem.how_to_add(Role::Brute);
            return Err(Error::new("there is no brute force to give the answers")
                .help(format!("{OWN_ANSWER}; or {help}")));
        }
        let console = context.console;
        console.progress(format!("answering the cases of {}", problem.name));
        let programs = Programs::new(problem, context.cache());
        programs.build(context.pool.runner()?, Role::Validator)?;
        let work = |runner: &mut Runner, index: usize| {
            bless(runner, &programs, cases[index], self.from_solution, console.out)
        };
        context.pool.run_in_order(cases.len(), work, |index, result| {
            match result {
                Ok(None) => {}
                Ok(Some(report)) => {
                    progress.written += 1;
                    console.write(Stream::Stdout, &report);
                }
                Err(failure) => {
                    progress.fail(&format!("{}/{}", problem.name, cases[index].name), failure)
                }
            }
            ControlFlow::Continue(())
        })
    }
}

struct BlessProgress<'a> {
    console: &'a Console,
    status: Status,
    written: usize,
}

impl BlessProgress<'_> {
    fn fail(&mut self, name: &str, failure: SetupFailure) {
        self.status = self.status.max(failure.verdict.status());
        self.console
            .write(Stream::Stderr, &report::setup_failure(self.console.err, name, &failure));
    }
}

/// Blesses one case. Returns the message to print if a file was written.
fn bless(
    runner: &mut Runner,
    programs: &Programs,
    case: &Case,
    from_solution: bool,
    theme: Theme,
) -> Result<Option<String>, SetupFailure> {
    if let Some(defect) = &case.defect {
        return Err(Error::clone(defect).into());
    }
    check_ownership(case)?;
    let input = programs.require_valid(runner, &case.input)?;
    let answer = match programs.brutes_answer(runner, &input)? {
        Ok(answer) => answer,
        Err(why) if from_solution => programs.solutions_answer(runner, &input, why)?,
        Err(why) => {
            let kept = case
                .expected
                .path()
                .map_or_else(String::new, |it| format!("kept {}, since ", shown(it)));
            return Err(Error::new(kept + &why).help(format!("fix it; {OWN_ANSWER}")).into());
        }
    };
    match &case.expected {
        Expected::Missing(path) => {
            files::create(path, TextFile::raw(&answer.path).open()?)?;
            Ok(Some(format!("wrote {} {answer}\n", shown(path))))
        }
        Expected::At(path) if programs.accepts(runner, &input, path, &answer)? => Ok(None),
        Expected::At(path) => {
            if answer.caveat.is_none()
                && let Checked::Failed(check) = programs.check_brute(runner, &input)?
            {
                return Err(check
                    .of_brute()
                    .during(&format!("kept {}, since", shown(path)))
                    .help("fix it")
                    .into());
            }
            Ok(overwrite(case, path, &answer, programs.problem, theme)?)
        }
    }
}

/// Replaces an expected file that disagrees with `answer`, unless the file is more trustworthy.
fn overwrite(
    case: &Case,
    path: &Path,
    answer: &Answer,
    problem: &Problem,
    theme: Theme,
) -> Result<Option<String>> {
    let rules = problem.settings.compare_rules();
    let (old, new) = (TextFile::new(path, problem.form()), TextFile::raw(&answer.path));
    let Some(difference) = first_difference(old.open()?, new.open()?, &rules)? else {
        return Ok(None);
    };
    let kept = || Error::new(format!("kept {}, which rejects the answer {answer}", shown(path)));
    if answer.caveat.is_some() && !case.is_named {
        return Err(kept()
            .help("the solution's answer replaces a case only if you name it, as PROBLEM/CASE"));
    }
    if case.is_sample() && !case.is_named {
        return Err(kept().help("a sample is replaced only if you name it, as PROBLEM/CASE"));
    }
    let changes = report::changes(theme, &Mismatch::new(&old, &new, difference, rules)?);
    files::replace(path, new.open()?)?;
    Ok(Some(format!("changed {} {answer}\n{changes}", shown(path))))
}

/// A command writes only to cases that are surely the solution's own.
fn check_ownership(case: &Case) -> Result<()> {
    let input = shown(&case.input);
    match case.ownership {
        Ownership::Shared if !case.is_named => Err(Error::new(format!(
            "{input} could be another solution's case, so nothing was written for it"
        ))
        .help("if it is this one's, name it as SOURCE/CASE")),
        Ownership::Foreign => Err(Error::new(format!(
            "{} is kept by another tool, whose files are never written",
            case.name
        ))
        .help("change it there, or add a case with `judge add`")),
        Ownership::Own | Ownership::Shared => Ok(()),
    }
}
