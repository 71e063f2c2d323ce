//! Makes the inputs and the answers that a package lacks.

use std::fs::File;
use std::path::Path;

use super::{Context, Stage};
use crate::build::Profile;
use crate::error::{Error, FileContext, Result};
use crate::files::{self, Form, Scratch, TextFile};
use crate::judge::{Answer, Grader, Helper, Solution};
use crate::problem::{Case, Generation, Package, Role, Source};
use crate::process::{RunFile, Runner};
use crate::text::shown;
use crate::verdict::Verdict;

impl Context<'_> {
    pub(super) fn generate(&mut self, package: &Package) -> Result<()> {
        let (cache, problem, wanted) = (self.cache, &package.problem, &package.missing.inputs);
        let mut sources: Vec<&Source> =
            wanted.iter().map(|generation| &generation.generator).collect();
        sources.sort_by_key(|source| &source.path);
        sources.dedup_by_key(|source| source.path.clone());
        let build = |runner: &mut Runner, at: usize| {
            Helper::of(runner, cache, problem, sources[at], Role::Generator)
        };
        let generators = self
            .each(Stage::Building, sources.len(), build)?
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let run = |runner: &mut Runner, at: usize| {
            let mut own =
                generators.iter().filter(|built| built.source.path == wanted[at].generator.path);
            own.try_for_each(|built| {
                make_inputs(
                    runner,
                    built,
                    &wanted[at],
                    &problem.cases.found,
                    &Scratch::new_in(&cache.scratch())?,
                )
            })
        };
        self.each(Stage::Generating, wanted.len(), run)?.into_iter().collect::<Result<()>>()?;

        let Some((main, cases)) = &package.missing.answers else { return Ok(()) };
        let runner = self.pool.runner()?;
        let mut main = Solution::of(runner, cache, problem, main, Profile::Judge)
            .map_err(|obstacle| obstacle.error)?;
        main.program.limits.time = problem.settings.helper_limits.time;
        let mut grader =
            problem.is_interactive().then(|| Grader::build(runner, cache, problem)).transpose()?;
        grader.iter_mut().for_each(|grader| grader.checker = None);
        let run = |runner: &mut Runner, at: usize| {
            let (case, form) = (&problem.cases.found[cases[at]], problem.settings.rules.form());
            make_answer(runner, &main, grader.as_ref(), case, form)
        };
        self.each(Stage::Generating, cases.len(), run)?.into_iter().collect()
    }
}

/// A generator prints its input, or else writes files that are named by their numbers.
fn make_inputs(
    runner: &mut Runner,
    built: &Helper,
    generation: &Generation,
    cases: &[Case],
    folder: &Scratch,
) -> Result<()> {
    let (args, printed) = (&generation.generator.args, runner.folder.path(RunFile::NewInput));
    let run = runner.run(
        &built.program.with_args(args).in_folder(folder.path()),
        None,
        &mut files::recreate(&printed)?,
    )?;
    if !run.succeeded() {
        return Err(built
            .failure(&run)
            .during(&format!("with the arguments `{}`,", args.join(" "))));
    }
    for &(index, number) in &generation.cases {
        let mut names = (1..=3).map(|width| folder.path().join(format!("{number:0width$}")));
        let file = names.find(|path| path.is_file());
        let is_silent = printed.metadata()?.len() == 0;
        if file.is_none() && is_silent && !files::children(folder.path()).is_empty() {
            return Err(Error::new(format!(
                "{} wrote files, but none called {number}",
                built.title()
            ))
            .help("get a package that includes its inputs"));
        }
        keep(file.as_ref().unwrap_or(&printed), &cases[index].input)?;
    }
    Ok(())
}

/// With an interactor, the answer is what that writes for the checker.
fn make_answer(
    runner: &mut Runner,
    main: &Solution,
    interaction: Option<&Grader>,
    case: &Case,
    form: Form,
) -> Result<()> {
    let (failure, answer) = match interaction {
        Some(grader) => {
            let attempt = grader.attempt(runner, main, &case.input, None)?;
            let failure = (attempt.verdict() != Verdict::Accepted)
                .then(|| format!("got {}", attempt.verdict()));
            (failure, runner.folder.path(RunFile::Output))
        }
        None => {
            let input = TextFile::new(&case.input, form)
                .on_disk(runner.folder.path(RunFile::CleanInput))?;
            let (run, answer) = Answer::run(runner, &main.program, &input)?;
            ((!run.succeeded() || run.printed_instead).then(|| main.describe(&run)), answer)
        }
    };
    if let Some(failure) = failure {
        let source = main.source.as_deref().map(shown).unwrap_or_default();
        return Err(Error::new(format!(
            "test {} has no answer, and the main solution {source} {failure}",
            case.name
        ))
        .help("get a package that includes its answers"));
    }
    case.expected.path().map_or(Ok(()), |path| keep(&answer, path))
}

fn keep(made: &Path, place: &Path) -> Result<()> {
    files::replace(place, File::open(made).on_file("read", made)?)
}
