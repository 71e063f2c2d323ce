//! Makes the inputs and the answers that a package lacks.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use super::Verifier;
use crate::build::Profile;
use crate::judge::{Answer, Detail, Helper, Referee, Solution};
use crate::problem::{Case, Generation, MissingFiles, Role, Source};
use crate::run::{RunFile, Runner};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, Form, ScratchFolder, TextFile};
use crate::support::text::shown;
use crate::support::verdict::Verdict;

const ACTIVITY: &str = "generating test files";

impl Verifier<'_> {
    /// Makes the files of the cases whose indices are `wanted`.
    pub fn make_missing_files(&mut self, wanted: impl Fn(usize) -> bool) -> Result<()> {
        let MissingFiles { inputs, answers } = &self.package.missing;
        let is_wanted = |run: &&Generation| run.cases.iter().any(|&(index, _)| wanted(index));
        self.generate_inputs(&Vec::from_iter(inputs.iter().filter(is_wanted)))?;
        let Some((main, unanswered)) = answers else { return Ok(()) };
        let unanswered = Vec::from_iter(unanswered.iter().copied().filter(|&index| wanted(index)));
        if unanswered.is_empty() { Ok(()) } else { self.generate_answers(main, &unanswered) }
    }

    fn generate_inputs(&mut self, generations: &[&Generation]) -> Result<()> {
        let (cache, problem) = (self.cache, &self.package.problem);
        let mut sources = Vec::from_iter(generations.iter().map(|it| &it.generator));
        sources.sort_by_key(|source| &source.path);
        sources.dedup_by_key(|source| source.path.clone());
        let built = self.in_parallel("compiling", &sources, |runner, source| {
            Ok((
                &source.path,
                Helper::build_source(runner, cache, problem, source, Role::Generator)?,
            ))
        })?;
        let generators = built.into_iter().collect::<Result<HashMap<_, _>>>()?;
        let made = self.in_parallel(ACTIVITY, generations, |runner, generation| {
            let generator = &generators[&generation.generator.path];
            let folder = ScratchFolder::new_in(&cache.scratch())?;
            make_inputs(runner, generator, generation, &problem.cases.found, &folder)
        })?;
        made.into_iter().collect()
    }

    fn generate_answers(&mut self, main: &Source, cases: &[usize]) -> Result<()> {
        let (cache, problem, runner) = (self.cache, &self.package.problem, self.pool.runner()?);
        let mut main = Solution::of(runner, cache, problem, main, Profile::Judge)?;
        main.program.limits.time = problem.settings.helper_limits().time;
        let build_referee = || Referee::build(runner, cache, problem, Detail::Failures);
        let mut referee = problem.is_interactive().then(build_referee).transpose()?;
        if let Some(referee) = &mut referee {
            // The checker has no answer to check against yet.
            referee.checker = None;
        }
        let made = self.in_parallel(ACTIVITY, cases, |runner, &index| {
            make_answer(
                runner,
                &main,
                referee.as_ref(),
                &problem.cases.found[index],
                problem.form(),
            )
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
        copy_file(file.as_ref().unwrap_or(&printed), &cases[index].input)?;
    }
    Ok(())
}

/// Writes a case's answer: the main solution's output or, if interactive, the interactor's.
fn make_answer(
    runner: &mut Runner,
    main: &Solution,
    interaction: Option<&Referee>,
    case: &Case,
    form: Form,
) -> Result<()> {
    let (failure, answer) = match interaction {
        Some(referee) => {
            let attempt = referee.attempt(runner, main, &case.input, None)?;
            let failure = (attempt.verdict() != Verdict::Accepted)
                .then(|| format!("got {}", attempt.verdict()));
            (failure, runner.folder.path(RunFile::Output))
        }
        None => {
            let input = TextFile::new(&case.input, form)
                .on_disk(runner.folder.path(RunFile::CleanInput))?;
            let (run, answer) = Answer::run(runner, &main.program, &input)?;
            ((!run.gave_output()).then(|| main.describe(&run)), answer)
        }
    };
    if let Some(failure) = failure {
        let source = main.source.as_deref().map(shown).unwrap_or_default();
        let message =
            format!("test {} has no answer, and the main solution {source} {failure}", case.name);
        return Err(Error::new(message).help("get a package that includes its answers"));
    }
    case.expected.path().map_or(Ok(()), |path| copy_file(&answer, path))
}

fn copy_file(made: &Path, place: &Path) -> Result<()> {
    files::replace(place, File::open(made).on_file("read", made)?)
}
