//! Bundles a problem's solution, and verifies the resulting file against the cases.

use std::ops::ControlFlow;
use std::path::Path;

use clap::Args;

use super::{Context, SharedFlags, TestsFlag};
use crate::build::{Build, Profile};
use crate::bundle::{self, Bundle, Minified, isolated};
use crate::judge::{Detail, Outcome, Session, SetupFailure, Solution};
use crate::load::Workspace;
use crate::problem::{Problem, Role, Selected, Selection};
use crate::report::{self, Console, Listing, Stream};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::Bytes;
use crate::support::text::{counted, escape, shell_word, shown};
use crate::support::verdict::{Status, Verdict};

/// The smallest source limit among the large judges.
const SOURCE_SIZE_LIMIT: usize = 64_000;

#[derive(Args)]
pub struct BundleFlags {
    /// The problem whose solution to bundle [default: the problem at hand]
    pub problem: Option<String>,
    /// Drop comments and blank lines, as is done anyway for a bundle over 64 KB
    #[arg(long)]
    pub minify: bool,
    #[command(flatten)]
    pub tests: TestsFlag,
    #[command(flatten)]
    pub shared: SharedFlags,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    AllCases,
    /// Like `AllCases`, for a command that has no `--no-verify`.
    Required,
    /// The bundle still has to compile.
    Skipped,
}

/// Breaks with the exit status, once the failure has been shown.
type Checked = ControlFlow<Status, Finished>;

pub struct Finished {
    pub bundle: Bundle,
    pub summary: String,
}

/// Making and checking the bundle of one problem.
pub struct Bundler {
    pub problem: Problem,
    minify: bool,
}

impl Bundler {
    pub fn new(flags: &BundleFlags, workspace: &Workspace) -> Result<Self> {
        let mut problem = workspace.problem(flags.problem.as_deref())?;
        problem.settings.local = false;
        Ok(Self { problem, minify: flags.minify })
    }

    pub fn finish(&self, context: &mut Context, check: Check) -> Result<Checked> {
        let (console, cache, problem) = (context.console, context.cache(), &self.problem);
        console.progress("bundling".to_owned());
        let drafts = match bundle::drafts(context.pool.runner()?, cache, problem)? {
            Build::Ready(drafts) => drafts,
            Build::Rejected(message) => {
                let failure =
                    SetupFailure { verdict: Verdict::CompileError, error: Error::new(message) };
                return self.refuse(console, context.report_failure(&problem.name, failure)?, "");
            }
        };
        let (bundle, isolated) = self.choose(context, drafts)?;
        bundle.notes.iter().for_each(|note| console.eprintln(format!("note: {note}")));
        let path = isolated.required(Role::Main)?.path.clone();
        let mut summary = format!(
            "bundled {}: {}, ",
            escape(problem.name.as_bytes()),
            Bytes(bundle.code.len() as u64)
        );
        if check == Check::Skipped {
            if let Err(failure) = compile(context, &isolated) {
                return self.refuse(console, context.report_failure(&problem.name, failure)?, "");
            }
            summary += "not verified";
        } else {
            let outcome = judge(context, isolated, &path)?;
            if outcome.status() != Status::Passed {
                let advice =
                    if check == Check::Required { "" } else { "; --no-verify skips this check" };
                return self.refuse(console, outcome.status(), advice);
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
        Ok(ControlFlow::Continue(Finished { bundle, summary }))
    }

    /// The first draft that compiles, or else the last, with the isolated problem that judges it.
    fn choose(&self, context: &mut Context, drafts: Vec<Bundle>) -> Result<(Bundle, Problem)> {
        let mut drafts = drafts.into_iter().peekable();
        while let Some(mut draft) = drafts.next() {
            self.minify_if_needed(context, &mut draft)?;
            let isolated = isolated::problem(&self.problem, &draft, context.cache())?;
            if drafts.peek().is_none() || compile(context, &isolated).is_ok() {
                return Ok((draft, isolated));
            }
        }
        Err(Error::new("there is nothing to bundle"))
    }

    fn minify_if_needed(&self, context: &mut Context, draft: &mut Bundle) -> Result<()> {
        let (size, cache) = (draft.code.len(), context.cache());
        if !self.minify && size <= SOURCE_SIZE_LIMIT {
            return Ok(());
        }
        let note = match bundle::minify(context.pool.runner()?, cache, &self.problem, draft)? {
            Minified::Same(code) => {
                draft.code = code;
                let note = format!("at {size} bytes the bundle was over 64 KB, so it is minified");
                (!self.minify).then_some(note)
            }
            Minified::Changes(what) => {
                Some(format!("the bundle is not minified, since that would change its {what}"))
            }
            Minified::Unsupported => {
                self.minify.then(|| "--minify does nothing in this language".to_owned())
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
        console.eprintln(format!("the bundle did not pass, so nothing was written{advice}"));
        Ok(ControlFlow::Break(status))
    }

    fn warnings(&self, bundle: &Bundle) -> Result<Vec<String>> {
        let (size, code) = (bundle.code.len(), String::from_utf8_lossy(&bundle.code));
        let mut warnings = Vec::new();
        if size > SOURCE_SIZE_LIMIT {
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
