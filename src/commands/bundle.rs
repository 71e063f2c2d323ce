//! `judge bundle`: one file to submit, and the proof that this very file passes.

use std::fs;
use std::path::{Path, PathBuf};

use super::{clipboard, protect, start_pool};
use crate::build::Profile;
use crate::bundle::Bundle;
use crate::cli;
use crate::error::Result;
use crate::files;
use crate::judge::{Detail, Obstacle, Outcome, Session};
use crate::limits::Bytes;
use crate::load::{Selection, Workspace};
use crate::problem::{Problem, Role, Source};
use crate::process::Cancel;
use crate::report::{self, Console, Progress, Rerun, Stream};
use crate::text::{counted, escape, shell_word, shown};
use crate::verdict::{Status, Verdict};

/// The smallest source limit among the large judges.
const USUAL_LIMIT: usize = 64_000;

pub fn run(args: &cli::Bundle, console: &Console, rerun: &Rerun) -> Result<Status> {
    let workspace = Workspace::open(args.common.overrides(&args.settings))?;
    let mut problem = workspace.problem(args.problem.as_deref())?;
    problem.toolchain.is_local = false;
    let source = problem.required(Role::Main)?;
    let bundle = match Bundle::of(source, &problem.toolchain) {
        Ok(bundle) => bundle,
        Err(error) => {
            let obstacle = Obstacle { verdict: Verdict::CompileError, error };
            console.write(Stream::Stderr, &report::obstacle(console.err, &problem.name, &obstacle));
            return Ok(Status::Failed);
        }
    };
    if let Some(output) = &args.output {
        protect::check_output(output, &workspace, &problem)?;
    }

    let proof = if args.no_verify {
        "not verified".to_owned()
    } else {
        let copy = lone_copy(&workspace, &problem, &source.path, &bundle)?;
        let outcome = verify(args, console, rerun.clone(), &workspace, &problem, copy)?;
        if outcome.status() != Status::Passed {
            console.remark(
                "the bundle did not pass, so nothing was written; --no-verify skips this check",
            );
            return Ok(outcome.status());
        }
        format!(
            "passed {}{}",
            counted(outcome.cases().count(), "case"),
            report::unanswered(&outcome)
        )
    };
    warnings(&problem, &bundle)
        .iter()
        .for_each(|warning| console.remark(console.err.warning(warning)));
    let mut summary = format!(
        "bundled {}: {}, {proof}",
        escape(problem.name.as_bytes()),
        Bytes(bundle.code.len() as u64)
    );
    if let Some(output) = &args.output {
        protect::write_output(output, bundle.code.as_bytes(), &workspace)?;
        summary += &format!(", written to {}", shown(output));
    }
    if args.copy {
        summary += &format!(", copied with {}", clipboard::copy(&bundle.code)?);
    } else if args.output.is_none() {
        console.write(Stream::Stdout, &bundle.code);
        console.flush()?;
    }
    console.remark(summary);
    Ok(Status::Passed)
}

/// Puts the bundle alone in a folder, where nothing that it failed to inline can be found.
fn lone_copy(
    workspace: &Workspace,
    problem: &Problem,
    source: &Path,
    bundle: &Bundle,
) -> Result<PathBuf> {
    let folder = workspace.cache.bundle(&problem.name);
    let copy = folder.join(source.file_name().unwrap_or_default());
    files::replace(&copy, bundle.code.as_bytes())?;
    let is_stale = |path: &PathBuf| *path != copy && path.extension() == copy.extension();
    for stale in files::children(&folder).into_iter().filter(is_stale) {
        let _ = fs::remove_file(stale);
    }
    Ok(copy)
}

/// Judges `copy` in place of the solution, and shows any failure.
fn verify(
    args: &cli::Bundle,
    console: &Console,
    mut rerun: Rerun,
    workspace: &Workspace,
    problem: &Problem,
    copy: PathBuf,
) -> Result<Outcome> {
    let mut problem = problem.clone();
    problem
        .sources
        .insert(Role::Main, Source::new(&copy, Role::Main, &problem.settings, &problem.toolchain));
    let selections = [Selection { name: problem.name.clone(), problem: Ok(problem) }];
    rerun.0.retain(|flag| !flag.starts_with("--local"));
    rerun.0.push(format!("--solution {}", shell_word(&shown(&copy))));

    let session = Session {
        cache: &workspace.cache,
        profile: Profile::Judge,
        fail_fast: true,
        detail: Detail::Failures,
    };
    let mut progress = Progress::new(console, &selections);
    let mut pool = start_pool(workspace, &args.common, Cancel::default());
    let outcome = session.judge(&mut pool, &selections, |event| progress.observe(&event))?;
    console.end_progress();
    console.write(Stream::Stderr, &report::screens(console.err, &outcome, &rerun));
    Ok(outcome)
}

fn warnings(problem: &Problem, bundle: &Bundle) -> Vec<String> {
    let mut warnings = Vec::new();
    if bundle.code.len() > USUAL_LIMIT {
        warnings.push(format!(
            "at {} bytes the bundle is over 64 KB, which many judges refuse",
            bundle.code.len()
        ));
    }
    // A package such as ac-library-rs is `ac_library` in code.
    let is_used = |name: &&str| {
        [name, name.trim_end_matches("-rs")]
            .iter()
            .any(|name| bundle.identifiers.contains(&name.replace('-', "_")))
    };
    let crates: Vec<&str> =
        problem.toolchain.dependencies.keys().map(String::as_str).filter(is_used).collect();
    if !crates.is_empty() {
        warnings.push(format!(
            "the bundle needs crates that the online judge must provide: {}",
            crates.join(", ")
        ));
    }
    warnings
}
