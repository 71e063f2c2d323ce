//! What `cargo metadata` says of a package's targets. The answer is kept, since asking takes longer
//! than judging a small problem.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::manifests_for;
use crate::run::{find_executable, inherited_variables};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, fingerprint};
use crate::support::text::{printable, shown};

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    /// `[package.metadata]`, where other tools keep their settings.
    pub metadata: serde_json::Value,
    #[serde(default)]
    pub workspace_root: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

impl Target {
    fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }

    pub fn is_example(&self) -> bool {
        self.is("example")
    }

    pub fn is_program(&self) -> bool {
        self.is("bin") || self.is_example()
    }

    pub fn is_macro(&self) -> bool {
        self.is("proc-macro")
    }

    pub fn is_build_script(&self) -> bool {
        self.is("custom-build")
    }

    pub fn is_library(&self) -> bool {
        self.is_macro() || self.kind.iter().any(|kind| kind.ends_with("lib"))
    }
}

#[derive(Serialize, Deserialize)]
struct Answer {
    /// The [`state`] for which it holds.
    state: u64,
    package: Option<Package>,
}

/// The package of a manifest, whose path is real. `None` if it is only that of a workspace.
pub fn package(manifest: &Path, cache: &Cache) -> Result<Option<Package>> {
    let file =
        |manifest: &Path| cache.crates().join(format!("metadata/{:016x}", fingerprint(manifest)));
    let kept = fs::read(file(manifest)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let now = state(manifest);
    if let Some(Answer { package, .. }) = kept.filter(|answer: &Answer| answer.state == now) {
        return Ok(package);
    }
    let keep = |manifest: &Path, state: u64, package: Option<Package>| {
        let json = serde_json::to_vec(&Answer { state, package }).unwrap_or_default();
        let _ = files::replace(&file(manifest), &json[..]);
    };
    // One answer covers every member of a workspace.
    let Workspace { packages, workspace_root } = ask(manifest)?;
    let mut own = None;
    for package in packages {
        let package = Package { workspace_root: workspace_root.clone(), ..package };
        match package.manifest_path.clone() {
            path if path == manifest => own = Some(package),
            path => keep(&path, state(&path), Some(package)),
        }
    }
    keep(manifest, now, own.clone());
    Ok(own)
}

/// A fingerprint of all that decides a package's targets: its manifests, and the names of the files
/// among which Cargo looks for more.
fn state(manifest: &Path) -> u64 {
    let manifests = Vec::from_iter(manifests_for(manifest).map(|path| fs::read(path).ok()));
    let sources = |(folder, depth): (&str, usize)| {
        let walk =
            WalkDir::new(manifest.with_file_name(folder)).max_depth(depth).follow_links(true);
        let paths =
            walk.sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path);
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|end| end == "rs")))
    };
    fingerprint((manifests, [("src", 1), ("src/bin", 2), ("examples", 2)].map(sources)))
}

fn ask(manifest: &Path) -> Result<Workspace> {
    let cargo = find_executable(Path::new("cargo")).ok_or_else(|| {
        Error::missing_tool(format!(
            "`cargo`, which {} needs, was not found on PATH",
            shown(manifest)
        ))
        .help("install Rust from https://rustup.rs")
    })?;
    let mut question = Command::new(&cargo);
    question.args(["metadata", "--no-deps", "--format-version=1", "--quiet", "--color=never"]);
    question.arg("--manifest-path").arg(manifest).current_dir(manifest.with_file_name(""));
    question.env_clear().envs(inherited_variables()).stdin(Stdio::null());
    let answer = question.output().on_file("run", &cargo)?;
    serde_json::from_slice(&answer.stdout).map_err(|_| {
        let stderr = printable(&answer.stderr);
        Error::new(format!("Cargo cannot read {}: {}", shown(manifest), cause_in(&stderr)))
            .help("mend what Cargo names, so that `cargo build` works there")
    })
}

/// What Cargo or rustup printed from its first error on, or else all of it.
pub(super) fn cause_in(stderr: &str) -> &str {
    let after_error =
        stderr.strip_prefix("error: ").or_else(|| Some(stderr.split_once("\nerror: ")?.1));
    after_error.unwrap_or(stderr).trim_end()
}
