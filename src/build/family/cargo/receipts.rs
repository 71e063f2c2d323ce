//! The judge's own record of each crate that Cargo has built, kept in a file beside it.
//!
//! Cargo takes a crate for fresh if no source is newer. So it misses a file that is put back with
//! an old date, a build that is damaged, and one that was made for another package of the same name.
//! What it calls fresh is believed only if the receipt agrees. Otherwise the files are removed, and
//! Cargo then builds them again.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::manifests_for;
use super::messages::{Artifact, Messages};
use super::session::Session;
use crate::build::family::rust;
use crate::build::inputs::{Inputs, Record};
use crate::build::uses::neighbours;
use crate::support::files;

#[derive(Serialize, Deserialize)]
struct Receipt {
    manifest: PathBuf,
    /// The size and the date of each file that was built.
    files: Vec<Option<(u64, SystemTime)>>,
    /// `None` for a crate that cannot change, and for one whose sources changed during its build.
    sources: Option<Record>,
}

pub struct Receipts<'a> {
    pub session: &'a Session<'a>,
    pub started: SystemTime,
}

impl Receipts<'_> {
    /// Writes a receipt for each new build, and returns whether an old one had to be removed.
    /// `removed` has those of the earlier rounds, none of which is removed twice.
    pub fn remove_stale(&self, messages: &Messages, removed: &mut HashSet<PathBuf>) -> bool {
        let count = removed.len();
        for (artifact, path) in with_receipts(messages) {
            let is_local = artifact.package_id.is_local();
            let is_sound = |receipt: Receipt| {
                receipt.files == describe(&artifact.filenames)
                    && receipt.manifest == artifact.manifest_path
                    && (!is_local || receipt.sources.is_some_and(|it| it.is_current()))
            };
            match artifact.fresh.then(|| read(&path).map(is_sound)) {
                Some(Some(true)) => {}
                // Without a receipt, the build of a registry's crate was only interrupted.
                Some(verdict) if is_local || verdict.is_some() => {
                    if removed.insert(path) {
                        remove(artifact);
                    }
                }
                _ => self.write(artifact, messages, &path),
            }
        }
        removed.len() > count
    }

    /// Adds all that the user's own crates were built from, or failed on.
    pub fn add_inputs(&self, messages: &Messages, inputs: &mut Inputs) {
        for (artifact, path) in with_receipts(messages).filter(|(it, _)| it.package_id.is_local()) {
            inputs.paths.extend(manifests_for(&artifact.manifest_path));
            inputs.paths.insert(artifact.manifest_path.with_file_name("build.rs"));
            match read(&path).and_then(|receipt| receipt.sources) {
                Some(record) if messages.failure.is_none() => inputs.inherited.append(record),
                Some(record) => inputs.paths.extend(record.into_paths()),
                None => inputs.is_incomplete = true,
            }
        }
        let local = messages.diagnostics.iter().filter(|it| it.package_id.is_local());
        for failed in local.filter(|it| messages.failure.is_some() && !it.target.is_program()) {
            // A new module shows up as a change to its folder.
            let files = neighbours(&failed.target.src_path);
            inputs
                .paths
                .extend(files.iter().flat_map(|file| file.ancestors().take(2)).map(Path::to_owned));
            inputs.paths.insert(failed.manifest_path.clone());
        }
    }

    /// A receipt that cannot be written only costs a build.
    fn write(&self, artifact: &Artifact, messages: &Messages, path: &Path) {
        let sources = artifact.package_id.is_local().then(|| self.sources_of(artifact, messages));
        let receipt = Receipt {
            manifest: artifact.manifest_path.clone(),
            files: describe(&artifact.filenames),
            sources: sources.and_then(|inputs| inputs.record(self.started)),
        };
        let _ = files::replace(path, &serde_json::to_vec(&receipt).unwrap_or_default()[..]);
    }

    fn sources_of(&self, artifact: &Artifact, messages: &Messages) -> Inputs {
        let (mut inputs, built) = (Inputs::default(), &artifact.filenames[0]);
        let depfile = if artifact.target.is_build_script() {
            add_script_inputs(artifact, messages, &mut inputs);
            let mut beside = files::children(&built.with_file_name("")).into_iter();
            beside.find(|file| file.extension().is_some_and(|end| end == "d")).unwrap_or_default()
        } else {
            let stem = files::stem_of(built);
            let name = artifact.target.name.replace('-', "_");
            let plain = stem.strip_prefix("lib").filter(|rest| rest.starts_with(&name));
            built.with_file_name(format!("{}.d", plain.unwrap_or(&stem)))
        };
        rust::add_sources(&mut inputs, &depfile, &self.session.workspace_root);
        inputs.paths.retain(|path| !path.starts_with(&self.session.target_folder));
        inputs.updated.extend(inputs.paths.take(&self.session.lock_file()));
        inputs
    }
}

/// Each library and build script, with the path of its receipt.
fn with_receipts(messages: &Messages) -> impl Iterator<Item = (&Artifact, PathBuf)> {
    let artifacts = messages.artifacts.iter().filter(|it| !it.target.is_program());
    artifacts.filter_map(|it| Some((it, it.filenames.first()?.with_extension("receipt"))))
}

fn read(path: &Path) -> Option<Receipt> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn describe(files: &[PathBuf]) -> Vec<Option<(u64, SystemTime)>> {
    let describe = |file: fs::Metadata| Some((file.len(), file.modified().ok()?));
    files.iter().map(|file| file.metadata().ok().and_then(describe)).collect()
}

fn remove(artifact: &Artifact) {
    for file in &artifact.filenames {
        // What Cargo names of a build script is only a link to the real file, in the same folder.
        let folder = file.parent().filter(|_| artifact.target.is_build_script());
        files::remove(folder.unwrap_or(file));
    }
}

/// What a build script says that it reads. If it says nothing, that is its whole package.
fn add_script_inputs(script: &Artifact, messages: &Messages, inputs: &mut Inputs) {
    let runs = messages.script_runs.iter().filter(|run| run.package_id == script.package_id);
    let printed = runs.map(|run| fs::read_to_string(run.out_dir.with_file_name("output")).ok());
    let printed = printed.collect::<Option<Vec<String>>>().filter(|all| !all.is_empty());
    inputs.is_incomplete |= printed.is_none();
    let printed = printed.unwrap_or_default().join("\n");
    let values = |key: &'static str| {
        printed.lines().filter_map(move |line| {
            line.strip_prefix("cargo")?.trim_start_matches(':').strip_prefix(key)
        })
    };
    inputs.variables.extend(values("rerun-if-env-changed=").map(str::to_owned));
    let package = script.manifest_path.with_file_name("");
    let mut read = Vec::from_iter(values("rerun-if-changed=").map(|path| package.join(path)));
    if read.is_empty() {
        read = files::children(&package);
        read.retain(|path| !path.ends_with("target") && !files::name_of(path).starts_with('.'));
    }
    read.iter().for_each(|path| inputs.add_tree(path));
}
