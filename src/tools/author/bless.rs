//! `judge bless`: expected files from the brute force, or else from the solution.

use std::ops::ControlFlow;
use std::path::Path;

use clap::Args;

use crate::context::{Common, start_pool};
use crate::judge::compare::{Mismatch, first_difference};
use crate::judge::{Answer, Obstacle, Reference, Standing};
use crate::problem::load::{Selection, Workspace};
use crate::problem::settings::{Flags, Rules};
use crate::problem::{Case, Expected};
use crate::report::{self, Console, Stream, Theme};
use crate::run::{Cancel, Pool, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::{counted, shown, with_slashes};
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Bless {
    /// The cases to look at [default: all]
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    /// Also replace existing expected files, showing what changes
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &Bless, console: &Console) -> Result<Status> {
    let workspace = Workspace::open(args.common.overrides(&args.settings))?;
    let selections = workspace.select(&args.targets)?;
    if !args.overwrite {
        refuse_named_existing(&args.targets, &selections)?;
    }
    let mut blessing = Blessing { args, console, status: Status::Passed, written: 0 };
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    for selection in &selections {
        match blessing.problem(&mut pool, &workspace.cache, selection) {
            Ok(()) => {}
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => blessing.fail(&selection.name, error.into()),
        }
    }
    console.end_progress();
    console.say(match (blessing.written, blessing.status) {
        (0, Status::Passed) if !args.overwrite => {
            "no expected file is missing; --overwrite also checks those that exist".to_owned()
        }
        (written, _) => format!("{} written", counted(written, "expected file")),
    });
    Ok(blessing.status)
}

/// Asking for one case by name is asking for its file to be written, so skipping it would mislead.
fn refuse_named_existing(targets: &[String], selections: &[Selection]) -> Result<()> {
    let targets: Vec<String> = targets.iter().map(|target| with_slashes(target)).collect();
    for selection in selections {
        let (name, cases) = (&selection.name, selection.cases());
        for case in cases.iter().filter(|case| targets.contains(&format!("{name}/{}", case.name))) {
            if let Expected::At(path) = &case.expected {
                return Err(Error::new(format!("{} already exists", shown(path)))
                    .help("add --overwrite to replace it"));
            }
        }
    }
    Ok(())
}

struct Blessing<'a> {
    args: &'a Bless,
    console: &'a Console,
    status: Status,
    written: usize,
}

impl Blessing<'_> {
    fn problem(&mut self, pool: &mut Pool, cache: &Cache, selection: &Selection) -> Result<()> {
        let problem = selection.problem.as_ref().map_err(Clone::clone)?;
        let is_due =
            |case: &&Case| self.args.overwrite || matches!(case.expected, Expected::Missing(_));
        let cases: Vec<&Case> = selection.cases().iter().filter(is_due).collect();
        if cases.is_empty() || problem.is_interactive() {
            return Ok(());
        }
        self.console.progress(format!("answering the cases of {}", problem.name));
        let reference = Reference::new(pool.runner()?, cache, problem)?;
        let theme = self.console.out;
        let work = |runner: &mut Runner, index: usize| {
            bless(runner, &reference, cases[index], problem.settings.rules, theme)
        };
        pool.run_in_order(cases.len(), work, |index, result| {
            match result {
                Ok(None) => {}
                Ok(Some(report)) => {
                    self.written += 1;
                    self.console.write(Stream::Stdout, &report);
                }
                Err(obstacle) => {
                    self.fail(&format!("{}/{}", problem.name, cases[index].name), obstacle)
                }
            }
            ControlFlow::Continue(())
        })
    }

    fn fail(&mut self, name: &str, obstacle: Obstacle) {
        self.status = self.status.max(obstacle.verdict.status());
        self.console.write(Stream::Stderr, &report::obstacle(self.console.err, name, &obstacle));
    }
}

/// What to say about the file that was written, if one was.
fn bless(
    runner: &mut Runner,
    reference: &Reference,
    case: &Case,
    rules: Rules,
    theme: Theme,
) -> Result<Option<String>, Obstacle> {
    if let Some(defect) = &case.defect {
        return Err(Error::clone(defect).into());
    }
    let input = reference.admit(runner, &case.input)?;
    let answer = reference.answer(runner, &input)?;
    match &case.expected {
        Expected::Missing(path) => {
            files::create(path, TextFile::raw(&answer.path).open()?)?;
            Ok(Some(format!("wrote {} {answer}\n", shown(path))))
        }
        Expected::At(path) if reference.accepts(runner, &input, path, &answer)? => Ok(None),
        Expected::At(path) => Ok(overwrite(case, path, &answer, rules, theme)?),
    }
}

/// Replaces a file that rejects the answer, unless the file is the more likely to be right.
fn overwrite(
    case: &Case,
    path: &Path,
    answer: &Answer,
    rules: Rules,
    theme: Theme,
) -> Result<Option<String>> {
    let (old, new) = (TextFile::new(path, rules.form()), TextFile::raw(&answer.path));
    let Some(difference) = first_difference(old.open()?, new.open()?, &rules)? else {
        return Ok(None);
    };
    let kept = || Error::new(format!("kept {}, which rejects the answer {answer}", shown(path)));
    if answer.standing == Standing::BruteForceFailed {
        return Err(kept().help("fix the brute force, or delete the file if the solution is right"));
    }
    if case.is_sample() && !case.is_named {
        return Err(kept().help("a sample is replaced only if you name it, as PROBLEM/CASE"));
    }
    if answer.standing == Standing::SolutionsOwn && case.is_counterexample() && !case.is_named {
        return Err(
            kept().help("`stress` saved it; to trust the solution, name it as PROBLEM/CASE")
        );
    }
    let changes = report::changes(theme, &Mismatch::new(&old, &new, difference, rules)?);
    files::replace(path, new.open()?)?;
    Ok(Some(format!("changed {} {answer}\n{changes}", shown(path))))
}
