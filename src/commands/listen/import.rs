//! Creates a problem from a Competitive Companion task, without changing existing files.

use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::name::free_name;
use super::task::{NamedFile, Task};
use crate::commands::new::{Destination, Origin};
use crate::commands::scaffold::create_case;
use crate::load::discover;
use crate::problem::CaseName;
use crate::problem::settings::toml_string;
use crate::support::error::Result;
use crate::support::files::TextFile;

pub struct Imported {
    pub name: String,
    /// `None` if the problem was there already.
    pub new_solution: Option<PathBuf>,
    pub new_samples: usize,
    /// What remains for the user to do.
    pub notes: Vec<String>,
}

pub fn import(destination: &Destination, task: &Task) -> Result<Imported> {
    let known = imported_as(destination, task);
    let is_new = known.is_none();
    let name = known.unwrap_or_else(|| free_name(destination, &task.origin.title));
    let notes = notes(task, &name);
    let new_solution = if is_new {
        Some(destination.create_problem(&name, &task.origin, &settings(task, &notes))?)
    } else {
        None
    };

    let (folder, prefix) = destination.cases_of(&name);
    let cases = discover(&folder);
    let mut new_samples = 0;
    for (number, sample) in (1..).zip(&task.samples) {
        let case = CaseName::new(format!("{prefix}sample-{number}"));
        if !cases.is_taken(&case) {
            create_case(&folder, &case, sample.input.as_bytes(), Some(sample.output.as_bytes()))?;
            new_samples += 1;
        }
    }
    Ok(Imported { name, new_solution, new_samples, notes })
}

/// The problem's name, if this task has been imported before.
fn imported_as(destination: &Destination, task: &Task) -> Option<String> {
    let is_same = |name: &String| {
        read_origin(&destination.settings_file(name)).as_ref() == Some(&task.origin)
    };
    destination.problem_names().into_iter().find(is_same)
}

/// Where a problem came from, even if other lines of its problem.toml are wrong.
fn read_origin(settings_file: &Path) -> Option<Origin> {
    let text = TextFile::clean(settings_file).read_to_string().ok()?;
    let (table, _errors) = DeTable::parse_recoverable(&text);
    let field = |key: &str| Some(table.get_ref().get(key)?.get_ref().as_str()?.to_owned());
    Some(Origin { title: field("title")?, url: field("url")? })
}

fn settings(task: &Task, notes: &[String]) -> String {
    let mut lines = vec![
        format!("title = {}", toml_string(&task.origin.title)),
        format!("url = {}", toml_string(&task.origin.url)),
    ];
    lines.extend(task.time_limit_ms.map(|limit| format!("time-limit = \"{limit}ms\"")));
    lines.extend(task.memory_limit_mib.map(|limit| format!("memory-limit = \"{limit}MiB\"")));
    lines.extend(task.interactive.then(|| "interactive = true".to_owned()));
    for (key, file) in [("input-file", &task.input_file), ("output-file", &task.output_file)] {
        if let Some(NamedFile::Exactly(name)) = file {
            lines.push(format!("{key} = {}", toml_string(name)));
        }
    }
    lines.extend(notes.iter().map(|note| format!("# {note}")));
    lines.join("\n") + "\n"
}

fn notes(task: &Task, name: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if task.interactive {
        notes.push(format!(
            "It is interactive: start an interactor with `judge new {name} --with interactor`, \
             and make each .in file the data that it reads."
        ));
    }
    if task.is_answered_by_upload {
        notes.push(format!(
            "Its judge takes an output file: `judge run {name} --input FILE -o OUTPUT` makes one."
        ));
    }
    notes.extend(task.input_file.as_ref().map(|file| file_note(file, "reads", "stdin")));
    notes.extend(task.output_file.as_ref().map(|file| file_note(file, "writes", "stdout")));
    notes
}

fn file_note(file: &NamedFile, verb: &str, stream: &str) -> String {
    match file {
        NamedFile::Exactly(name) => {
            let name = toml_string(name);
            format!("A solution {verb} the file {name} in place of {stream}, here too.")
        }
        NamedFile::Described(pattern) => format!(
            "On its own judge a solution {verb} a file like {}: use {stream} here, and switch \
             before you submit.",
            toml_string(pattern)
        ),
    }
}
