//! `judge new`: a problem from a template.

use clap::Args;

use super::{Origin, check_name, is_reserved, warm_up};
use crate::build::Profile;
use crate::context::Common;
use crate::problem::load::Project;
use crate::report::Console;
use crate::support::error::{Error, Result};
use crate::support::text::{shell_word, shown};
use crate::support::verdict::Status;

const SETTINGS: &str = r#"# Each of these also works in judge.toml, and as a flag.
# time-limit = "2s"
# memory-limit = "256MiB"
# compare = "lines"       # or "tokens" or "exact"
# ignore-case = false
# abs-tolerance = 1e-6
# rel-tolerance = 1e-6
"#;

#[derive(Args)]
pub struct New {
    /// The name of its folders
    pub problem: String,
    /// rust, cpp, c, python, java, kotlin, go, javascript, or one from judge.toml [default: `lang`
    /// in judge.toml, else rust]
    #[arg(long)]
    pub lang: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

pub fn run(args: &New, console: &Console) -> Result<Status> {
    let name = args.problem.as_str();
    check_name(name)?;
    if is_reserved(name) {
        return Err(Error::new(format!("`{name}` means something else to the judge"))
            .help(format!("try `{name}-1`")));
    }
    let project = Project::find_or_plan(args.common.root.as_deref())?;
    let blank = project.blank_problem()?;
    let language = blank.settings.language(args.lang.as_deref())?;
    let is_first = !project.problems().exists();
    let solution = project.create_problem(name, language, &Origin::default(), SETTINGS)?;
    let usual = [(Profile::Judge, blank.settings.local)];
    warm_up::for_new_problems(&blank, language, &usual);
    if is_first {
        console.eprintln(
            "note: this starts a project; a source outside it is named in full, as A.cpp",
        );
    }
    console.println(format!("created {}", shown(&solution)));
    let word = shell_word(name);
    let testdata = shown(&project.testdata().join(name));
    console.println(format!(
        "next: run `judge add {word}`, or put NAME.in and NAME.out in {testdata}"
    ));
    Ok(Status::Passed)
}
