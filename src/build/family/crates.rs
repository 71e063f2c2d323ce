//! Crates for Rust solutions. Cargo builds them in a generated package, and its messages say where
//! they are. The solution is still compiled by plain rustc.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::build::command::option_values;
use crate::build::compile::Compilation;
use crate::build::depfile;
use crate::build::inputs::{Inputs, Record};
use crate::build::toolchain::variables_matching;
use crate::error::{Error, Result};
use crate::files::{self, Stamp, fingerprint};
use crate::limits::Limits;
use crate::process::{Program, Runner, find_executable};
use crate::settings::toml_string;
use crate::text::printable;

/// The profile spells out whatever must match the solution's own build, so that none of the user's
/// Cargo settings can change it.
const MANIFEST: &str = r#"[package]
name = "judge-crates"
edition = "2021"

[lib]
path = "lib.rs"

[workspace]
resolver = "3"

[profile.judge]
inherits = "release"
opt-level = 3
panic = "unwind"
lto = false
debug-assertions = false
overflow-checks = false

[dependencies]
"#;

/// How rustc is told of the crates.
#[derive(Default, Hash, Serialize, Deserialize)]
pub struct Linkage {
    pub flags: Vec<String>,
    /// So that a rebuilt crate rebuilds the solution.
    libraries: Vec<(PathBuf, Option<Stamp>)>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Graph,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    /// `None` for a local one.
    source: Option<String>,
}

#[derive(Deserialize)]
struct Graph {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    /// As the code spells it.
    name: String,
    pkg: String,
}

/// Cargo's message about something that it has built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Kinds,
    profile: Optimisation,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Kinds {
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Optimisation {
    opt_level: String,
}

impl Artifact {
    /// The files that rustc can use it by.
    fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        let is_macro = self.target.kind.iter().any(|kind| kind == "proc-macro");
        let wanted =
            if is_macro { [std::env::consts::DLL_EXTENSION; 2] } else { ["rlib", "rmeta"] };
        self.filenames
            .iter()
            .filter(move |file| wanted.iter().any(|end| file.extension() == Some(end.as_ref())))
    }
}

pub fn link(job: &Compilation, runner: &mut Runner) -> Result<Linkage> {
    const STEERING: &str = "CARGO_BUILD_* CARGO_UNSTABLE_* CARGO_TARGET_*_LINKER CC CFLAGS";
    let dependencies = &job.target.toolchain.dependencies;
    if dependencies.is_empty() {
        return Ok(Linkage::default());
    }
    let triple = option_values(&job.command, &["--target"]).pop();
    let key = fingerprint((dependencies, job.compiler, &triple, variables_matching(STEERING)));
    let package = job.cache.crates().join(format!("{key:016x}"));
    let is_unchanged = Record::read(&package).is_some_and(|record| record.holds());
    let saved = fs::read(package.join("linkage.json")).unwrap_or_default();
    // A local crate has a manifest and perhaps a build script, of which only Cargo keeps track.
    let has_local = dependencies.values().any(|dependency| dependency.is_local);
    if let Ok(linkage) = serde_json::from_slice::<Linkage>(&saved)
        && linkage.libraries.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
        && is_unchanged
        && !has_local
    {
        return Ok(linkage);
    }
    let manifest = package.join("Cargo.toml");
    if !manifest.exists() {
        let lines = dependencies.iter().map(|(name, dependency)| {
            format!("{} = {}\n", toml_string(name), dependency.specification)
        });
        files::replace(&package.join("lib.rs"), std::io::empty())?;
        files::replace(&manifest, (MANIFEST.to_owned() + &lines.collect::<String>()).as_bytes())?;
    }
    let mut cargo = Cargo { job, runner, package: &package };
    let triple = triple.map_or_else(|| cargo.host(), |given| Ok(given.display().to_string()))?;
    let linkage = cargo.build(&triple, !is_unchanged && !saved.is_empty())?;
    files::replace(
        &package.join("linkage.json"),
        &serde_json::to_vec(&linkage).unwrap_or_default()[..],
    )?;
    Ok(linkage)
}

struct Cargo<'a> {
    job: &'a Compilation<'a>,
    runner: &'a mut Runner,
    package: &'a Path,
}

impl Cargo<'_> {
    fn host(&mut self) -> Result<String> {
        let version = self.run(&["-vV"])?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned).ok_or_else(|| Error::new("`cargo -vV` names no host"))
    }

    fn build(&mut self, triple: &str, has_changed: bool) -> Result<Linkage> {
        let started = SystemTime::now();
        let manifest = format!("--manifest-path={}", self.package.join("Cargo.toml").display());
        let options = ["--quiet", &manifest, "--profile=judge", "--target", triple];
        let metadata = self.run(&["metadata", "--quiet", &manifest, "--format-version=1"])?;
        let Metadata { packages, resolve } = parse(&metadata)
            .next()
            .ok_or_else(|| Error::new("`cargo metadata` was not understood"))?;
        // Cargo goes by modification times, and would miss an older file put back in place.
        for local in packages.iter().filter(|package| has_changed && package.source.is_none()) {
            self.run(&[&["clean", "--package", &local.id], &options[..]].concat())?;
        }
        let messages = self.run(
            &[&["build", "--message-format=json-render-diagnostics"], &options[..]].concat(),
        )?;
        let (own, artifacts): (Vec<Artifact>, _) =
            parse(&messages).partition(|artifact: &Artifact| artifact.package_id == resolve.root);
        self.record_inputs(&own, started);

        let libraries = || artifacts.iter().flat_map(Artifact::libraries);
        let folders: BTreeSet<&Path> = libraries().filter_map(|file| file.parent()).collect();
        let mut flags: Vec<String> =
            folders.iter().map(|folder| format!("-Ldependency={}", folder.display())).collect();
        let root = resolve.nodes.iter().filter(|node| node.id == resolve.root);
        for Edge { name, pkg } in root.flat_map(|node| &node.deps) {
            // A crate that a macro also uses is built twice; the optimised one is ours.
            let builds = artifacts.iter().filter(|built| built.package_id == *pkg);
            let usable = builds.filter(|built| built.libraries().next().is_some());
            let ours = usable.min_by_key(|built| built.profile.opt_level == "0");
            let files = ours.into_iter().flat_map(Artifact::libraries);
            flags.extend(files.map(|file| format!("--extern={name}={}", file.display())));
        }
        let stamped: BTreeSet<&PathBuf> = libraries().collect();
        let libraries = stamped.into_iter().map(|file| (file.clone(), Stamp::of(file))).collect();
        Ok(Linkage { flags, libraries })
    }

    /// Beside the package's own library, Cargo lists the sources of every local crate.
    fn record_inputs(&self, own: &[Artifact], started: SystemTime) {
        let mut inputs = Inputs::default();
        let library = own.iter().flat_map(|artifact| &artifact.filenames).next();
        let list = library.map(|library| library.with_extension("d")).unwrap_or_default();
        depfile::read_into(&mut inputs, &list, self.job.base);
        inputs.paths.remove(&self.package.join("lib.rs"));
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        for folder in self.job.base.ancestors().map(|above| above.join(".cargo")).chain(home) {
            inputs.paths.extend(["config", "config.toml"].map(|name| folder.join(name)));
        }
        self.job.note_inputs(inputs.paths.iter().cloned());
        match inputs.record(started) {
            Some(record) => record.write(self.package),
            None => Record::forget(self.package),
        }
    }

    fn run(&mut self, args: &[&str]) -> Result<String> {
        let cargo = find_executable(Path::new("cargo")).ok_or_else(|| {
            Error::new("`cargo`, which [dependencies] needs, was not found on PATH")
                .help("install Rust from https://rustup.rs")
        })?;
        let limits = self.job.target.toolchain.compiler_limits;
        // Many crates, and a download.
        let limits = Limits { time: limits.time.max(Duration::from_secs(600)), ..limits };
        let program = Program {
            env: vec![
                ("CARGO_TARGET_DIR".into(), self.package.join("target").into()),
                ("CARGO_BUILD_BUILD_DIR".into(), self.package.join("target").into()),
                ("CARGO_TERM_COLOR".into(), "never".into()),
            ],
            // It runs where rustc will, since rustup chooses the toolchain by folder.
            ..Program::new(vec![cargo.into()], limits).in_folder(self.job.base)
        };
        let mut stdout = Vec::new();
        let run = self.runner.run(&program.with_args(args), None, &mut stdout)?;
        if !run.succeeded() {
            let said = printable(&run.stderr.kept);
            return Err(Error::new(format!("cargo could not build [dependencies]\n{said}"))
                .help("check the names and versions; the first build needs the network"));
        }
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }
}

/// Those of Cargo's lines of JSON that are a `T`.
fn parse<T: DeserializeOwned>(lines: &str) -> impl Iterator<Item = T> {
    lines.lines().filter_map(|line| serde_json::from_str(line).ok())
}
