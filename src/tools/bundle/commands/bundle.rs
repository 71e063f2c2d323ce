//! `judge bundle`: one file to submit, and the proof that this very file passes.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;

use super::clipboard;
use crate::build::{Build, Profile};
use crate::context::{Common, protect, start_pool};
use crate::judge::{Detail, Obstacle, Outcome, Session, Solution};
use crate::problem::load::{Selection, Workspace};
use crate::problem::settings::Flags;
use crate::problem::{Problem, Role};
use crate::report::{self, Console, Progress, Rerun, Stream};
use crate::run::{Cancel, Pool};
use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::{counted, escape, shell_word, shown};
use crate::support::verdict::{Status, Verdict};
use crate::tools::bundle::{self, Bundle, alone};

/// The smallest source limit among the large judges.
const USUAL_LIMIT: usize = 64_000;

#[derive(Args)]
pub struct Bundling {
    /// The problem whose solution to bundle [default: the problem at hand]
    pub problem: Option<String>,
    /// Drop comments and blank lines, as is done anyway for a bundle over 64 KB
    #[arg(long)]
    pub minify: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Args)]
pub struct BundleArgs {
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Copy to the clipboard instead of printing
    #[arg(long)]
    pub copy: bool,
    /// Do not judge the bundle first
    #[arg(long)]
    pub no_verify: bool,
    #[command(flatten)]
    pub bundling: Bundling,
}

pub fn run(args: &BundleArgs, console: &Console, rerun: &Rerun) -> Result<Status> {
    let job = Job::open(&args.bundling, console, rerun)?;
    let check = if args.no_verify { Check::Skipped } else { Check::AllCases };
    let Finished { bundle, mut summary, .. } = match job.finish(check)? {
        ControlFlow::Continue(finished) => finished,
        ControlFlow::Break(status) => return Ok(status),
    };
    if let Some(output) = &args.output {
        protect::check_output(output, &job.workspace, &job.problem, &bundle.sources)?;
        protect::write_output(output, bundle.code.as_slice(), &job.workspace)?;
        summary += &format!(", written to {}", shown(output));
    }
    if args.copy {
        summary += &format!(", copied with {}", clipboard::copy(&bundle.code)?);
    } else if args.output.is_none() {
        console.write_bytes(&bundle.code)?;
    }
    console.remark(summary);
    Ok(Status::Passed)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    AllCases,
    /// As `AllCases`, for a command that has no way to skip it.
    Required,
    Skipped,
}

/// Breaks with the exit status, once the failure has been shown.
type Checked = ControlFlow<Status, Finished>;

pub struct Finished {
    pub bundle: Bundle,
    /// The very file that was checked.
    pub path: PathBuf,
    pub summary: String,
}

/// Making and checking the bundle of one problem.
pub struct Job<'a> {
    args: &'a Bundling,
    console: &'a Console,
    rerun: &'a Rerun,
    workspace: Workspace,
    pub problem: Problem,
}

impl<'a> Job<'a> {
    pub fn open(args: &'a Bundling, console: &'a Console, rerun: &'a Rerun) -> Result<Self> {
        let workspace = Workspace::open(args.common.overrides(&args.settings))?;
        let mut problem = workspace.problem(args.problem.as_deref())?;
        problem.toolchain.is_local = false;
        Ok(Self { args, console, rerun, workspace, problem })
    }

    pub fn finish(&self, check: Check) -> Result<Checked> {
        let Self { console, workspace, problem, .. } = self;
        let mut pool = start_pool(workspace, &self.args.common, Cancel::default());
        console.progress("bundling".to_owned());
        let drafts = match bundle::drafts(pool.runner()?, &workspace.cache, problem)? {
            Build::Ready(drafts) => drafts,
            Build::Rejected(message) => {
                console.end_progress();
                let obstacle =
                    Obstacle { verdict: Verdict::CompileError, error: Error::new(message) };
                console.write(
                    Stream::Stderr,
                    &report::obstacle(console.err, &problem.name, &obstacle),
                );
                return self.refuse(Status::Failed, "");
            }
        };
        let (bundle, lone) = self.choose(&mut pool, drafts)?;
        bundle.notes.iter().for_each(|note| console.remark(format!("note: {note}")));
        let path = lone.required(Role::Main)?.path.clone();
        let mut summary = format!(
            "bundled {}: {}, ",
            escape(problem.name.as_bytes()),
            Bytes(bundle.code.len() as u64)
        );
        if check == Check::Skipped {
            summary += "not verified";
        } else {
            let outcome = self.judge(&mut pool, lone, &path)?;
            if outcome.status() != Status::Passed {
                let advice =
                    if check == Check::Required { "" } else { "; --no-verify skips this check" };
                return self.refuse(outcome.status(), advice);
            }
            let cases = counted(outcome.cases().count(), "case");
            summary += &format!("passed {cases}{}", report::unanswered(&outcome));
        }
        console.end_progress();
        if !bundle.needs.is_empty() {
            summary += &format!(
                ", needs {} from the online judge",
                Vec::from_iter(bundle.needs.clone()).join(", ")
            );
        }
        report::warnings(console, &self.warnings(&bundle)?);
        Ok(ControlFlow::Continue(Finished { bundle, path, summary }))
    }

    /// Judges the bundle at `path` in the problem in which it stands alone, and shows any failure.
    fn judge(&self, pool: &mut Pool, lone: Problem, path: &Path) -> Result<Outcome> {
        let Self { console, workspace, .. } = self;
        let selections = [Selection { name: lone.name.clone(), problem: Ok(lone) }];
        let session = Session {
            cache: &workspace.cache,
            profile: Profile::Judge,
            fail_fast: true,
            detail: Detail::Failures,
        };
        let mut progress = Progress::new(console, &selections);
        let outcome = session.judge(pool, &selections, |event| progress.observe(&event))?;
        console.end_progress();
        if outcome.status() != Status::Passed {
            let mut rerun = self.rerun.clone();
            rerun.0.retain(|flag| !flag.starts_with("--local"));
            rerun.0.push(format!("--solution {}", shell_word(&shown(path))));
            console.write(Stream::Stderr, &report::screens(console.err, &outcome, &rerun));
        }
        Ok(outcome)
    }

    /// The first draft that compiles or else the last, with the problem in which it stands alone.
    fn choose(&self, pool: &mut Pool, drafts: Vec<Bundle>) -> Result<(Bundle, Problem)> {
        let (cache, mut drafts) = (&self.workspace.cache, drafts.into_iter().peekable());
        while let Some(mut draft) = drafts.next() {
            let size = draft.code.len();
            let is_minified = (self.args.minify || size > USUAL_LIMIT) && draft.minified.is_some();
            draft.code = draft.minified.clone().filter(|_| is_minified).unwrap_or(draft.code);
            let lone = alone::problem(&self.problem, &draft, cache)?;
            if drafts.peek().is_none()
                || Solution::build(pool.runner()?, cache, &lone, Profile::Judge).is_ok()
            {
                if is_minified && !self.args.minify {
                    self.console.remark(format!(
                        "note: at {size} bytes the bundle was over 64 KB, so it is minified"
                    ));
                }
                return Ok((draft, lone));
            }
        }
        Err(Error::new("there is nothing to bundle"))
    }

    fn refuse(&self, status: Status, advice: &str) -> Result<Checked> {
        let left_out = alone::options_left_out(self.problem.required(Role::Main)?)?;
        if !left_out.is_empty() && status == Status::Failed {
            let options = escape(left_out.join(" ").as_bytes());
            self.console.remark(format!(
                "note: it was built as on an online judge, without your {options}"
            ));
        }
        self.console.remark(format!("the bundle did not pass, so nothing was written{advice}"));
        Ok(ControlFlow::Break(status))
    }

    fn warnings(&self, bundle: &Bundle) -> Result<Vec<String>> {
        let (size, code) = (bundle.code.len(), String::from_utf8_lossy(&bundle.code));
        let mut warnings = Vec::new();
        if size > USUAL_LIMIT {
            warnings.push(format!(
                "at {size} bytes the bundle is over 64 KB, which many judges refuse"
            ));
        }
        if self.args.minify && bundle.minified.is_none() {
            warnings.push("--minify does nothing in this language".to_owned());
        }
        let options = alone::options_left_out(self.problem.required(Role::Main)?)?;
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
