//! Creates a problem from a Competitive Companion task, without changing existing files.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, TomlError, value};

use super::contest::destination_for;
use super::name::free_name;
use super::task::{NamedFile, Task};
use crate::commands::new::{Destination, Origin};
use crate::commands::scaffold::create_case;
use crate::load::discover;
use crate::problem::CaseName;
use crate::support::error::Result;
use crate::support::files::TextFile;

pub struct Imported {
    /// The argument that selects it.
    pub name: String,
    /// `None` if the problem was there already.
    pub new_solution: Option<PathBuf>,
    pub new_samples: usize,
    /// What remains for the user to do.
    pub notes: Vec<String>,
}

pub fn import(destination: &Destination, task: &Task) -> Result<Imported> {
    let destination = &destination_for(task, destination);
    let known = imported_as(destination, task);
    let is_new = known.is_none();
    let name = known.unwrap_or_else(|| free_name(destination, &task.origin.title));
    let handle = destination.handle(&name);
    let notes = notes(task, &handle);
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
    Ok(Imported { name: handle, new_solution, new_samples, notes })
}

/// The problem's name, if this task has been imported before.
fn imported_as(destination: &Destination, task: &Task) -> Option<String> {
    let is_same = |name: &String| {
        read_origin(&destination.settings_file(name)).as_ref() == Some(&task.origin)
    };
    destination.problem_names().into_iter().find(is_same)
}

/// Where a problem came from, even if later lines of its problem.toml are wrong.
pub fn read_origin(settings_file: &Path) -> Option<Origin> {
    let text = TextFile::clean(settings_file).read_to_string().ok()?;
    let up_to_mistake = |error: TomlError| {
        let (lines, _) = text.get(..error.span()?.start)?.rsplit_once('\n')?;
        lines.parse::<DocumentMut>().ok()
    };
    let settings = text.parse().map_or_else(up_to_mistake, Some)?;
    let field = |key: &str| Some(settings.get(key)?.as_str()?.to_owned());
    Some(Origin { title: field("title")?, url: field("url")? })
}

fn settings(task: &Task, notes: &[String]) -> String {
    let named = |file: &Option<NamedFile>| match file {
        Some(NamedFile::Exactly(name)) => Some(value(name)),
        _ => None,
    };
    let entries = [
        ("title", Some(value(&task.origin.title))),
        ("url", Some(value(&task.origin.url))),
        ("time-limit", task.time_limit_ms.map(|limit| value(format!("{limit}ms")))),
        ("memory-limit", task.memory_limit_mib.map(|limit| value(format!("{limit}MiB")))),
        ("interactive", task.interactive.then(|| value(true))),
        ("input-file", named(&task.input_file)),
        ("output-file", named(&task.output_file)),
    ];
    let mut settings = DocumentMut::new();
    settings.extend(entries.into_iter().filter_map(|(key, value)| Some((key, value?))));
    settings.set_trailing(String::from_iter(notes.iter().map(|note| format!("# {note}\n"))));
    settings.to_string()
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
            format!("A solution {verb} the file {name:?} in place of {stream}, here too.")
        }
        NamedFile::Described(pattern) => format!(
            "On its own judge a solution {verb} a file like {pattern:?}: use {stream} here, and \
             switch before you submit."
        ),
    }
}
