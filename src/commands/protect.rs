//! Keeps a mistyped `-o FILE` from overwriting the user's work.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::build;
use crate::load::Workspace;
use crate::problem::{Problem, Role, Source};
use crate::support::error::{Error, Result};
use crate::support::files::{self, RealPath, Stamp};
use crate::support::text::{matches_any, shown};

/// Refuses the file that a run reads. An `input` of `None` is stdin, which may be redirected.
pub fn check_not_input(output: &Path, input: Option<&Path>) -> Result<()> {
    let input = input.unwrap_or(Path::new("/dev/stdin"));
    if output.is_file() && Stamp::of(output) == Stamp::of(input) {
        return Err(Error::new(format!("{} is the input of this run", shown(output)))
            .help("write to another file"));
    }
    Ok(())
}

/// Refuses any settings, lock or history file, and a file that the judge itself would read, for this problem
/// or any other, by any link.
pub fn check_output(
    output: &Path,
    workspace: &Workspace,
    problem: &Problem,
    also_protected: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    // Writing would create the missing folder, and the path would then lead to another file.
    if let Some(detour) = output.ancestors().find(|path| path.ends_with("..") && !path.exists()) {
        let error = Error::new(format!("{} is not a folder", detour.display()));
        return Err(error.help("write the path without `..`"));
    }
    // A file that does not exist yet holds nothing to lose.
    let Ok(real) = output.real() else {
        return Ok(());
    };
    // The judge may replace what it wrote itself, unless that is now the program in use.
    let is_in_use = |source: &Source| source.path.real().is_ok_and(|path| path == real);
    if is_earlier_output(workspace, &real) && !problem.sources.values().flatten().any(is_in_use) {
        return Ok(());
    }
    let mut protected = files_of(workspace, problem, &real);
    protected.extend(also_protected);
    let others = workspace.all_problems(&problem.folder);
    protected.extend(others.iter().flat_map(|other| files_of(workspace, other, &real)));
    if let Some(project) = &workspace.project {
        // All of the other problems' folders, of the test data and of submissions/ is protected.
        // The rest of this problem's folder may hold an earlier output.
        let folders = files::children(&project.problems());
        let folders = folders.into_iter().filter(|path| path.is_dir() && *path != problem.folder);
        let trees = folders
            .chain([project.testdata(), problem.folder.join("submissions")])
            .map(|folder| WalkDir::new(folder).follow_links(true));
        protected.extend(trees.flatten().filter_map(|entry| Some(entry.ok()?.into_path())));
    }
    let is_settings = matches_any("*.toml *.lock *scores.jsonl", &files::name_of(&real));
    if is_settings || protected.iter().any(|path| path.real().is_ok_and(|path| path == real)) {
        let output = shown(output);
        return Err(Error::new(format!("{output} is part of the solution or the project"))
            .help("write to another file"));
    }
    Ok(())
}

/// Writes the file, and notes that it is the judge's own until someone changes it.
pub fn write_output(output: &Path, content: impl Read, workspace: &Workspace) -> Result<()> {
    files::replace(output, content)?;
    if let Some((real, version)) = output.real().ok().zip(version(output)) {
        let _ = files::replace(&workspace.cache.output_stamp(&real), version.as_bytes());
    }
    Ok(())
}

/// Whether the judge wrote this file, and nobody has changed it since.
fn is_earlier_output(workspace: &Workspace, real: &Path) -> bool {
    let recorded = fs::read_to_string(workspace.cache.output_stamp(real));
    recorded.is_ok_and(|recorded| Some(recorded) == version(real))
}

fn version(path: &Path) -> Option<String> {
    Stamp::of(path).map(|stamp| files::fingerprint(stamp).to_string())
}

/// A problem's cases, settings, programs and templates, and `output` too if a program uses it.
fn files_of(workspace: &Workspace, problem: &Problem, output: &Path) -> Vec<PathBuf> {
    let mut paths = files::children(&problem.folder);
    paths.retain(|path| Role::of(path).is_some());
    paths.extend(problem.settings_files.iter().cloned());
    paths.extend(problem.files_in_command().into_iter().chain(problem.cases.zip.clone()));
    for case in &problem.cases.found {
        paths.extend([case.input.clone(), case.expected.place().to_owned()]);
    }
    for source in problem.sources.values().flatten() {
        paths.extend([source.path.clone()].into_iter().chain(source.language.template.clone()));
        paths.extend(source.grader.clone());
        if build::may_use_file(&workspace.cache, source, output) {
            paths.push(output.to_owned());
        }
    }
    paths
}
