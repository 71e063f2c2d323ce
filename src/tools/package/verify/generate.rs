//! Makes the inputs and the answers that a package lacks.

use std::fs::File;
use std::path::Path;

use super::{Context, Stage};
use crate::build::Profile;
use crate::judge::{Answer, Grader, Helper, Solution};
use crate::problem::{Case, Role, Source};
use crate::run::{RunFile, Runner};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, Form, ScratchFolder, TextFile};
use crate::support::text::shown;
use crate::support::verdict::Verdict;
use crate::tools::package::{Generation, Package};

impl Context<'_> {
    pub(super) fn generate(&mut self, package: &Package) -> Result<()> {
        self.generate_inputs(package)?;
        self.generate_answers(package)
    }

    fn generate_inputs(&mut self, Package { problem, missing, .. }: &Package) -> Result<()> {
        let cache = self.cache;
        let mut sources: Vec<&Source> =
            missing.inputs.iter().map(|generation| &generation.generator).collect();
        sources.sort_by_key(|source| &source.path);
        sources.dedup_by_key(|source| source.path.clone());
        let built = self.each(Stage::Building, &sources, |runner, source| {
            Helper::of(runner, cache, problem, source, Role::Generator)
        })?;
        let generators = built.into_iter().collect::<Result<Vec<_>>>()?;
        let made = self.each(Stage::Generating, &missing.inputs, |runner, generation| {
            let is_its_own = |built: &&Helper| built.source.path == generation.generator.path;
            let generator = generators.iter().find(is_its_own).ok_or(Error::cancelled())?;
            let folder = ScratchFolder::new_in(&cache.scratch())?;
            make_inputs(runner, generator, generation, &problem.cases.found, &folder)
        })?;
        made.into_iter().collect()
    }

    fn generate_answers(&mut self, Package { problem, missing, .. }: &Package) -> Result<()> {
        let Some((main, cases)) = &missing.answers else { return Ok(()) };
        let cache = self.cache;
        let runner = self.pool.runner()?;
        let mut main = Solution::of(runner, cache, problem, main, Profile::Judge)
            .map_err(|obstacle| obstacle.error)?;
        main.program.limits.time = problem.settings.helper_limits.time;
        let mut grader =
            problem.is_interactive().then(|| Grader::build(runner, cache, problem)).transpose()?;
        if let Some(grader) = &mut grader {
            // It has no answer to check against yet.
            grader.checker = None;
        }
        let form = problem.settings.rules.form();
        let made = self.each(Stage::Generating, cases, |runner, &index| {
            make_answer(runner, &main, grader.as_ref(), &problem.cases.found[index], form)
        })?;
        made.into_iter().collect()
    }
}

/// A generator prints its input, or else writes files that are named by their numbers.
fn make_inputs(
    runner: &mut Runner,
    built: &Helper,
    generation: &Generation,
    cases: &[Case],
    folder: &ScratchFolder,
) -> Result<()> {
    let args = &generation.generator.args;
    let printed = runner.folder.path(RunFile::NewInput);
    let program = built.program.with_args(args).in_folder(folder.path());
    let run = runner.run(&program, None, &mut files::recreate(&printed)?)?;
    if !run.succeeded() {
        let with = format!("with the arguments `{}`,", args.join(" "));
        return Err(built.failure(&run).during(&with));
    }
    for &(index, number) in &generation.cases {
        let mut names = (1..=3).map(|width| folder.path().join(format!("{number:0width$}")));
        let file = names.find(|path| path.is_file());
        let is_silent = printed.metadata()?.len() == 0;
        if file.is_none() && is_silent && !files::children(folder.path()).is_empty() {
            let message = format!("{} wrote files, but none called {number}", built.title());
            return Err(Error::new(message).help("get a package that includes its inputs"));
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
        let message =
            format!("test {} has no answer, and the main solution {source} {failure}", case.name);
        return Err(Error::new(message).help("get a package that includes its answers"));
    }
    case.expected.path().map_or(Ok(()), |path| keep(&answer, path))
}

fn keep(made: &Path, place: &Path) -> Result<()> {
    files::replace(place, File::open(made).on_file("read", made)?)
}
