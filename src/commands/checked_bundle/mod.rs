//! Bundles a problem's solution, and verifies the resulting file against the cases.

mod destination;

use std::ops::ControlFlow;
use std::path::Path;

use clap::Args;

pub use destination::Destination;

use super::{Context, RefereeFlags, SharedFlags, TestsFlag};
use crate::build::{self, Build, BuildTarget, Profile};
use crate::bundle::{self, Bundle, Minified, isolated};
use crate::judge::{Detail, Outcome, Session, SetupFailure, Solution};
use crate::load::Overrides;
use crate::problem::settings::Family;
use crate::problem::{Problem, Role, Selected, Selection, Source};
use crate::report::{self, Console, Listing, Stream};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::Bytes;
use crate::support::text::{counted, escape, shell_word, shown};
use crate::support::verdict::{Status, Verdict};

/// The smallest source limit among the large judges, for a site whose own is not known.
const USUAL_SOURCE_LIMIT: usize = 64_000;

#[derive(Args)]
pub struct BundleFlags {
    /// The problem whose solution to bundle [default: the problem at hand]
    pub problem: Option<String>,
    /// Drop comments and blank lines, as is done anyway for a bundle that is too large
    #[arg(long)]
    minify: bool,
    /// Build the bundle, but do not run the cases
    #[arg(long)]
    no_verify: bool,
    #[command(flatten)]
    referee: RefereeFlags,
    #[command(flatten)]
    tests: TestsFlag,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl BundleFlags {
    pub fn add_overrides(&self, overrides: &mut Overrides) {
        self.referee.add_overrides(overrides);
        self.tests.add_overrides(overrides);
    }
}

/// Breaks with the exit status, once the failure has been shown.
type Checked = ControlFlow<Status, Finished>;

pub struct Finished {
    pub bundle: Bundle,
    pub summary: String,
}

/// Making and checking the bundle of one problem.
pub struct Bundler<'a> {
    flags: &'a BundleFlags,
    /// Its solution has the macros and the standard with which the site would build it.
    pub problem: Problem,
    pub destination: Destination,
    /// The standard that the solution is written for.
    own_standard: String,
}

impl<'a> Bundler<'a> {
    pub fn new(flags: &'a BundleFlags, context: &mut Context) -> Result<Self> {
        let mut problem = context.workspace.problem(flags.problem.as_deref())?;
        problem.settings.local = false;
        let (site, mut source) = (problem.settings.site, problem.required(Role::Main)?.clone());
        // A site knows no language of the user's own, but takes its files for a built-in one's.
        let of_site = site.and_then(|site| site.languages.for_source(&source.path).ok());
        if let Some(of_site) = of_site.filter(|it| it.name != source.language.name) {
            source.language.macros.clone_from(&of_site.macros);
            source.language.stack = of_site.stack;
        }
        let own_standard = source.language.effective_standard().to_owned();
        let mut destination = Destination::of(&source, site)?;
        if let Some(standard) =
            destination.compiler.and_then(|it| it.other_standard(&source.language))
        {
            source.language.set_standard(standard);
            if knows_standard(context, &problem, &source)? {
                standard.clone_into(&mut destination.language.standard);
            } else {
                source.language.set_standard(&own_standard);
            }
        }
        problem.sources.insert(Role::Main, Ok(source));
        Ok(Self { flags, problem, destination, own_standard })
    }

    pub fn finish(&self, context: &mut Context) -> Result<Checked> {
        let (console, problem) = (context.console, &self.problem);
        console.progress("bundling".to_owned());
        let (bundle, isolated) = match self.make(context) {
            Ok(made) => made,
            Err(failure) => {
                return self.refuse(console, context.report_failure(&problem.name, failure)?, "");
            }
        };
        let path = isolated.required(Role::Main)?.path.clone();
        let mut summary = format!(
            "bundled {}: {}, ",
            escape(problem.name.as_bytes()),
            Bytes(bundle.code.len() as u64)
        );
        if self.flags.no_verify {
            summary += "not verified";
        } else {
            let outcome = judge(context, isolated, &path)?;
            if outcome.status() != Status::Passed {
                return self.refuse(console, outcome.status(), "; --no-verify skips the cases");
            }
            let cases = counted(outcome.cases().count(), "case");
            summary += &if outcome.compared_nothing() {
                format!("ran {cases}, and nothing was compared")
            } else {
                format!("passed {cases}{}", report::unanswered(&outcome))
            };
        }
        if TextFile::raw(&path).read_all()? != bundle.code {
            return Err(Error::new(
                "another judge bundled this solution while it was being checked",
            )
            .help("try again when that one has ended"));
        }
        console.end_progress();
        if !bundle.needs.is_empty() {
            summary += &format!(
                ", needs {} from the online judge",
                Vec::from_iter(bundle.needs.clone()).join(", ")
            );
        }
        report::warnings(console, &self.warnings(&bundle)?);
        context.pool.runner()?.check_cancelled()?;
        Ok(ControlFlow::Continue(Finished { bundle, summary }))
    }

    /// A bundle that compiles and that the site takes, with the isolated problem that judges it.
    fn make(&self, context: &mut Context) -> Result<(Bundle, Problem), SetupFailure> {
        let (cache, problem) = (context.cache(), &self.problem);
        let drafts = accepted(bundle::drafts(context.pool.runner()?, cache, problem)?)?;
        let bundle = self.choose(context, drafts)?;
        if self.destination.language.family == Family::Rust {
            let runner = context.pool.runner()?;
            accepted(bundle::check_editions(runner, cache, problem, &bundle, &self.own_standard)?)?;
        }
        let isolated = isolated::problem(problem, &bundle, cache)?;
        Ok((bundle, isolated))
    }

    /// The first draft that compiles.
    fn choose(&self, context: &mut Context, drafts: Vec<Bundle>) -> Result<Bundle, SetupFailure> {
        let mut failure = Error::new("there is nothing to bundle").into();
        for mut draft in drafts {
            self.minify_if_needed(context, &mut draft)?;
            draft.notes.iter().for_each(|note| context.console.eprintln(format!("note: {note}")));
            self.destination.admit(&draft, &self.problem.settings).map_err(unfit)?;
            let isolated = isolated::problem(&self.problem, &draft, context.cache())?;
            match compile(context, &isolated) {
                Ok(()) => return Ok(draft),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn minify_if_needed(&self, context: &mut Context, draft: &mut Bundle) -> Result<()> {
        let (size, cache, is_asked) = (draft.code.len(), context.cache(), self.flags.minify);
        let limit = self.problem.settings.source_limit;
        if !is_asked && size <= limit.map_or(USUAL_SOURCE_LIMIT, |it| it.0 as usize) {
            return Ok(());
        }
        let note = match bundle::minify(context.pool.runner()?, cache, &self.problem, draft)? {
            Minified::Same(code) => {
                draft.code = code;
                let limit = limit.map_or("64 KB".to_owned(), |it| it.to_string());
                let note =
                    format!("at {size} bytes the bundle was over {limit}, so it is minified");
                (!is_asked).then_some(note)
            }
            Minified::Changes(what) => {
                Some(format!("the bundle is not minified, since that would change its {what}"))
            }
            Minified::Unsupported => {
                is_asked.then(|| "--minify does nothing in this language".to_owned())
            }
        };
        draft.notes.extend(note);
        Ok(())
    }

    fn refuse(&self, console: &Console, status: Status, advice: &str) -> Result<Checked> {
        let left_out = isolated::options_left_out(self.problem.required(Role::Main)?)?;
        if !left_out.is_empty() && status == Status::Failed {
            let options = escape(left_out.join(" ").as_bytes());
            console.eprintln(format!(
                "note: it was built as on an online judge, without your {options}"
            ));
        }
        if self.destination.language.standard != self.own_standard {
            console.eprintln(format!("note: it is {}", self.destination));
        }
        console.eprintln(format!("the bundle did not pass, so nothing was written{advice}"));
        Ok(ControlFlow::Break(status))
    }

    fn warnings(&self, bundle: &Bundle) -> Result<Vec<String>> {
        let (size, code) = (bundle.code.len(), String::from_utf8_lossy(&bundle.code));
        let mut warnings = Vec::new();
        if size > USUAL_SOURCE_LIMIT && self.problem.settings.source_limit.is_none() {
            warnings.push(format!(
                "at {size} bytes the bundle is over 64 KB, which many judges refuse"
            ));
        }
        let options = isolated::options_left_out(self.problem.required(Role::Main)?)?;
        let mut macros =
            options.iter().filter_map(|option| option.strip_prefix("-D")?.split('=').next());
        if let Some(name) = macros.find(|name| !name.is_empty() && code.contains(name)) {
            warnings.push(format!(
                "your flags define {name}, and the online judge will not; \
                 the bundle was checked without it"
            ));
        }
        Ok(warnings)
    }
}

/// A bundle that the site could not build is a CE, whatever the reason.
fn unfit(error: Error) -> SetupFailure {
    SetupFailure { verdict: Verdict::CompileError, error }
}

fn accepted<T>(build: Build<T>) -> Result<T, SetupFailure> {
    match build {
        Build::Ready(value) => Ok(value),
        Build::Rejected(message) => Err(unfit(Error::new(message))),
    }
}

/// A C compiler that is older than the source's standard refuses even to list its folders.
fn knows_standard(context: &mut Context, problem: &Problem, source: &Source) -> Result<bool> {
    let (source, cache) = (&isolated::without_library(source)?, context.cache());
    let target = BuildTarget::solution(problem, source, Profile::Judge);
    Ok(source.language.family != Family::C
        || !build::include_folders(context.pool.runner()?, cache, &target)?.is_empty())
}

fn compile(context: &mut Context, isolated: &Problem) -> Result<(), SetupFailure> {
    if isolated.required(Role::Main)?.language.compile.is_empty() {
        return Ok(());
    }
    let cache = context.cache();
    Solution::build(context.pool.runner()?, cache, isolated, Profile::Judge).map(drop)
}

/// Judges the bundle at `path` in its isolated problem, and shows any failure.
fn judge(context: &mut Context, isolated: Problem, path: &Path) -> Result<Outcome> {
    let (console, cache) = (context.console, context.cache());
    let selected = Selected::from(Selection::whole(&isolated.name.clone(), Ok(isolated)));
    let mut listing = Listing::new(console, &selected.problems, Detail::Failures).without_lines();
    let session = Session { profile: Profile::Judge, fail_fast: true, detail: Detail::Failures };
    let outcome =
        session.judge(&mut context.pool, cache, &selected, |event| listing.observe(event))?;
    console.end_progress();
    console.write(Stream::Stderr, &report::not_judged(console.err, &outcome.not_judged));
    if outcome.status() != Status::Passed {
        let mut rerun = context.rerun.clone();
        rerun.0.retain(|flag| !flag.starts_with("--local"));
        rerun.0.push(format!("--solution {}", shell_word(&shown(path))));
        console.write(Stream::Stderr, &report::screens(console.err, &outcome, &rerun));
    }
    Ok(outcome)
}
