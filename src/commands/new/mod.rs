//! `judge new`: a problem from a template.

mod destination;
mod skeleton;
mod template;

use std::path::{Path, is_separator};

use clap::Args;

pub use destination::{Destination, DestinationFlags, DestinationKind};
use skeleton::Skeleton;
pub use template::Origin;

use super::scaffold::{check_name, is_reserved};
use crate::build::Profile;
use crate::load::{Overrides, Workspace};
use crate::problem::{Problem, Role};
use crate::report::Console;
use crate::support::error::{Error, Result};
use crate::support::text::{shell_word, shown};
use crate::support::verdict::Status;

const SETTINGS: &str = r#"# Each of these also works in judge.toml, and as a flag.
# time-limit = "2s"
# memory-limit = "256MiB"
# compare = "lines"       # or "tokens", "exact" or "none"
# ignore-case = false
# abs-tolerance = 1e-6
# rel-tolerance = 1e-6
"#;

#[derive(Args)]
pub struct New {
    /// Its name. With --with, it may be the whole name of a problem or a source that exists
    pub problem: String,
    /// Add a skeleton for each of these, in C++, Python or Rust
    #[arg(long, value_name = "ROLES", value_delimiter = ',', ignore_case = true)]
    pub with: Vec<Skeleton>,
    #[command(flatten)]
    pub destination: DestinationFlags,
}

pub fn run(args: &New, console: &Console) -> Result<Status> {
    let find = |text: &str| {
        let overrides =
            Overrides { root: args.destination.common.root.clone(), ..Overrides::default() };
        existing_problem(&Workspace::open(overrides).ok()?, text)
    };
    let existing = if args.with.is_empty() { None } else { find(&args.problem) };
    let (problem, next_step) = match existing {
        Some(problem) => (Some(problem), None),
        None => {
            let (handle, next_step) = create(args, console)?;
            (if args.with.is_empty() { None } else { find(&handle) }, Some(next_step))
        }
    };
    if let Some(problem) = problem.transpose()? {
        for skeleton in &args.with {
            console.println(skeleton.add_to(&problem, args.destination.lang.as_deref())?);
        }
    }
    next_step.into_iter().for_each(|line| console.println(line));
    Ok(Status::Passed)
}

/// The start of a name is not enough here, since it may be the name of a new problem.
fn existing_problem(workspace: &Workspace, text: &str) -> Option<Result<Problem>> {
    let selection = workspace.select_one(Some(text)).ok()?;
    let is_meant = selection.name.eq_ignore_ascii_case(text)
        || text.contains(is_separator)
        || Path::new(text).is_file();
    let lacks_solution =
        selection.problem.as_ref().is_ok_and(|it| !it.sources.contains_key(&Role::Main));
    (is_meant && !lacks_solution).then_some(selection.problem)
}

/// Returns the argument that selects the new problem, and a line on what to do next.
fn create(args: &New, console: &Console) -> Result<(String, String)> {
    let name = args.problem.as_str();
    check_name(name)?;
    if is_reserved(name) {
        return Err(Error::new(format!("`{name}` means something else to the judge"))
            .help(format!("try `{name}-1`")));
    }
    let mut destination = Destination::choose(&args.destination)?;
    let name = destination.take_language_from(name);
    let is_first = !destination.folder().exists();
    let solution = destination.create_problem(name, &Origin::default(), SETTINGS)?;
    destination.warm_up(&[(Profile::Judge, destination.settings.local)]);
    let handle = match destination.kind {
        DestinationKind::Flat(_) => shown(&solution),
        DestinationKind::Project(_) => {
            if is_first {
                console.eprintln(
                    "note: this starts a project, which --flat does not; \
                     a source outside it is named in full, as A.cpp",
                );
            }
            name.to_owned()
        }
    };
    console.println(format!("created {}", shown(&solution)));
    let (word, (folder, prefix)) = (shell_word(&handle), destination.cases_of(name));
    let files = format!("{prefix}NAME.in and {prefix}NAME.out");
    Ok((handle, format!("next: run `judge add {word}`, or put {files} in {}", shown(&folder))))
}
