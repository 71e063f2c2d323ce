//! Crates for Rust solutions. Cargo builds them in a generated package, and its messages say where
//! they are. The solution is still compiled by plain rustc.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::artifact_stamps::ArtifactStamps;
use super::cargo_messages::{
    Artifact, CargoMetadata, CrateEdge, MetadataPackage, MetadataTarget, parse,
};
use crate::build::command::option_values;
use crate::build::compilation::Compilation;
use crate::build::inputs::{Inputs, Record};
use crate::build::toolchain::variables_matching;
use crate::build::uses::neighbours;
use crate::build::{Build, BuildTarget, depfile, family};
use crate::problem::Source;
use crate::run::{Program, Runner, find_executable};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Stamp, fingerprint};
use crate::support::limits::Limits;
use crate::support::put_first;
use crate::support::text::printable;

/// The profile spells out whatever must match the solution's own build, so that none of the user's
/// Cargo settings can change it.
const MANIFEST: &str = r#"[package]
name = "judge-crates-KEY"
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

/// The flags that give rustc the crates, and the libraries that they name.
#[derive(Default, Hash, Serialize, Deserialize)]
pub struct Linkage {
    pub flags: Vec<String>,
    /// Stamped, so that a rebuilt crate rebuilds the solution.
    libraries: Vec<(PathBuf, Option<Stamp>)>,
    /// A local crate has a build script, and only Cargo knows when that has to run again.
    has_build_script: bool,
}

impl Linkage {
    fn is_intact(&self) -> bool {
        self.libraries.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
    }
}

/// A crate among a solution's dependencies, or the solution itself.
#[derive(Default)]
pub struct Crate {
    pub package: String,
    /// The root source file, if it is a `path` dependency.
    pub local_root: Option<PathBuf>,
    /// Its version or its path, as a manifest would give it.
    pub origin: String,
    pub is_macro: bool,
    pub edition: String,
    pub features: Vec<String>,
    /// Each dependency's name in code, and its index in the graph.
    pub dependencies: Vec<(String, usize)>,
}

/// The solution's dependency graph, with the solution itself at index 0.
pub fn crate_graph(runner: &mut Runner, cache: &Cache, target: &BuildTarget) -> Result<Vec<Crate>> {
    if target.source.crates.is_empty() {
        return Ok(vec![Crate::default()]);
    }
    let (compilation, _) = family::query(cache, target)?;
    let CargoMetadata { packages, mut resolve } =
        Cargo { compilation: &compilation, runner, package: &package(&compilation)? }.metadata()?;
    put_first(&mut resolve.nodes, |node| node.id == resolve.root);
    let index = |id: &String| resolve.nodes.iter().position(|node| node.id == *id);
    let crates = resolve.nodes.iter().map(|node| {
        let package = packages.iter().find(|package| package.id == node.id)?;
        let library = package.targets.iter().find(|target| target.is_library())?;
        let folder = toml_edit::value(&*package.manifest_path.with_file_name("").to_string_lossy());
        Some(Crate {
            package: package.name.clone(),
            local_root: package.source.is_none().then(|| library.src_path.clone()),
            origin: package.source.as_ref().map_or(format!("path = {folder}"), |_| {
                format!("version = \"={}\"", package.version)
            }),
            is_macro: library.is_macro(),
            edition: library.edition.clone(),
            features: node.features.clone(),
            dependencies: node
                .deps
                .iter()
                .filter_map(|edge| Some((edge.name.clone(), index(&edge.pkg)?)))
                .collect(),
        })
    });
    Ok(crates.map(Option::unwrap_or_default).collect())
}

/// The folder of the generated package that depends on the solution's crates, which is written if
/// need be. It starts with the lock file of the solution's own package, if there is one.
fn package(compilation: &Compilation) -> Result<PathBuf> {
    let Source { crates, cargo, .. } = compilation.target.source;
    let lock = cargo.as_ref().and_then(|files| fs::read(&files.lock).ok());
    let key = format!("{:016x}", fingerprint((crates, &lock, target_folder(compilation))));
    let package = compilation.cache.crates().join(&key);
    if let Some(lock) = lock.filter(|_| !package.join("Cargo.lock").exists()) {
        files::replace(&package.join("Cargo.lock"), lock.as_slice())?;
    }
    let lines = crates.iter().map(|(name, dependency)| {
        format!("{} = {}\n", toml_edit::Key::new(name), dependency.specification)
    });
    let manifest = MANIFEST.replace("KEY", &key) + &lines.collect::<String>();
    files::write_if_different(&package.join("lib.rs"), b"")?;
    files::write_if_different(&package.join("Cargo.toml"), manifest.as_bytes())?;
    Ok(package)
}

/// All packages that one compiler builds share this folder, so that each crate is built once.
fn target_folder(compilation: &Compilation) -> PathBuf {
    const RELEVANT: &str = "CARGO_BUILD_* CARGO_UNSTABLE_* CARGO_TARGET_*_LINKER CC CFLAGS";
    let triple = option_values(&compilation.command, &["--target"]);
    let key = fingerprint((compilation.compiler, triple, variables_matching(RELEVANT)));
    compilation.cache.crates().join(format!("target-{key:016x}"))
}

pub fn link(compilation: &Compilation, runner: &mut Runner) -> Result<Build<Linkage>> {
    if compilation.target.source.crates.is_empty() {
        return Ok(Build::Ready(Linkage::default()));
    }
    let (package, triple) =
        (package(compilation)?, option_values(&compilation.command, &["--target"]).pop());
    let record = Record::read(&package).filter(Record::is_current);
    let saved = fs::read(package.join("linkage.json")).unwrap_or_default();
    let saved = serde_json::from_slice::<Linkage>(&saved).ok();
    let has_changed = saved.is_some() && record.is_none();
    if let Some((linkage, record)) = saved.zip(record)
        && linkage.is_intact()
        && !linkage.has_build_script
    {
        compilation.log_inputs(record.into_paths());
        return Ok(Build::Ready(linkage));
    }
    let mut cargo = Cargo { compilation, runner, package: &package };
    let triple = triple.map_or_else(|| cargo.host(), |given| Ok(given.display().to_string()))?;
    let built = cargo.build(&triple, has_changed)?;
    if let Build::Ready(linkage) = &built {
        let json = serde_json::to_vec(linkage).unwrap_or_default();
        files::replace(&package.join("linkage.json"), &json[..])?;
    }
    Ok(built)
}

struct Cargo<'a> {
    compilation: &'a Compilation<'a>,
    runner: &'a mut Runner,
    package: &'a Path,
}

impl Cargo<'_> {
    fn host(&mut self) -> Result<String> {
        let version = self.run(&["-vV"])?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned).ok_or_else(|| Error::new("`cargo -vV` names no host"))
    }

    fn manifest_option(&self) -> String {
        format!("--manifest-path={}", self.package.join("Cargo.toml").display())
    }

    fn metadata(&mut self) -> Result<CargoMetadata> {
        let json =
            self.run(&["metadata", "--quiet", &self.manifest_option(), "--format-version=1"])?;
        parse(&json).next().ok_or_else(|| Error::new("`cargo metadata` was not understood"))
    }

    fn build(&mut self, triple: &str, has_changed: bool) -> Result<Build<Linkage>> {
        let started = SystemTime::now();
        let manifest = self.manifest_option();
        let options = ["--quiet", &manifest, "--profile=judge", "--target", triple];
        let CargoMetadata { packages, resolve } = self.metadata()?;
        // Cargo goes by modification times, and would miss an older file put back in place.
        for local in packages.iter().filter(|package| has_changed && package.source.is_none()) {
            self.run(&[&["clean", "--package", &local.id], &options[..]].concat())?;
        }
        let mut stamps = ArtifactStamps::remove_damaged(&target_folder(self.compilation));
        let build = ["build", "--message-format=json-render-diagnostics"];
        let local: Vec<&MetadataPackage> = packages
            .iter()
            .filter(|package| package.source.is_none() && package.id != resolve.root)
            .collect();
        let messages = match self.run(&[&build, &options[..]].concat()) {
            Ok(messages) => messages,
            Err(error) => return self.own_errors(error, &local).map(Build::Rejected),
        };
        let (own, artifacts): (Vec<Artifact>, Vec<Artifact>) =
            parse(&messages).partition(|artifact: &Artifact| artifact.package_id == resolve.root);
        stamps.record(artifacts.iter().flat_map(|artifact| &artifact.filenames))?;
        self.record_inputs(&own, &local, started);

        let libraries = || artifacts.iter().flat_map(Artifact::libraries);
        let folders: BTreeSet<PathBuf> =
            libraries().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        let mut flags: Vec<String> =
            folders.iter().map(|folder| format!("-Ldependency={}", folder.display())).collect();
        let root = resolve.nodes.iter().filter(|node| node.id == resolve.root);
        for CrateEdge { name, pkg } in root.flat_map(|node| &node.deps) {
            // A crate that a proc macro also uses is built twice; link the optimised build.
            let builds = artifacts.iter().filter(|built| built.package_id == *pkg);
            let usable = builds.filter(|built| built.libraries().next().is_some());
            let ours = usable.min_by_key(|built| built.profile.opt_level == "0");
            let files = ours.into_iter().flat_map(Artifact::libraries);
            flags.extend(files.map(|file| format!("--extern={name}={}", file.display())));
        }
        let stamped: BTreeSet<PathBuf> = libraries().cloned().collect();
        let libraries = stamped.iter().map(|file| (file.clone(), Stamp::of(file))).collect();
        let has_build_script =
            local.iter().flat_map(|package| &package.targets).any(MetadataTarget::is_build_script);
        Ok(Build::Ready(Linkage { flags, libraries, has_build_script }))
    }

    /// The compiler's messages, if Cargo failed on a local crate of the solution's Cargo package.
    /// That counts as a compile error of the solution's own. Any other error is passed on.
    fn own_errors(&self, error: Error, local: &[&MetadataPackage]) -> Result<String> {
        let roots = local.iter().flat_map(|package| &package.targets).filter(|it| it.is_library());
        self.compilation.log_inputs(roots.flat_map(|root| neighbours(&root.src_path)));
        let is_at_fault = |package: &&MetadataPackage| {
            error.message().contains(&format!("could not compile `{}`", package.name))
        };
        if self.compilation.target.source.cargo.is_some() && local.iter().any(is_at_fault) {
            return Ok(error.message().split_once('\n').unwrap_or_default().1.to_owned());
        }
        Err(error)
    }

    /// Beside the package's own library, Cargo lists the sources of every local crate.
    fn record_inputs(&self, own: &[Artifact], local: &[&MetadataPackage], started: SystemTime) {
        let mut inputs = Inputs::default();
        let library = own.iter().flat_map(|artifact| &artifact.filenames).next();
        let list = library.map(|library| library.with_extension("d")).unwrap_or_default();
        depfile::read_into(&mut inputs, &list, self.compilation.base);
        inputs.paths.remove(&self.package.join("lib.rs"));
        // A manifest may inherit from that of a workspace above it.
        for folder in local.iter().flat_map(|package| package.manifest_path.ancestors().skip(1)) {
            inputs.paths.insert(folder.join("Cargo.toml"));
        }
        inputs
            .paths
            .extend(local.iter().map(|package| package.manifest_path.with_file_name("build.rs")));
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        for folder in
            self.compilation.base.ancestors().map(|above| above.join(".cargo")).chain(home)
        {
            inputs.paths.extend(["config", "config.toml"].map(|name| folder.join(name)));
        }
        self.compilation.log_inputs(inputs.paths.iter().cloned());
        match inputs.record(started) {
            Some(record) => record.write(self.package),
            None => Record::forget(self.package),
        }
    }

    fn run(&mut self, args: &[&str]) -> Result<String> {
        let cargo = find_executable(Path::new("cargo")).ok_or_else(|| {
            Error::missing_tool("`cargo`, which [dependencies] needs, was not found on PATH")
                .help("install Rust from https://rustup.rs")
        })?;
        let limits = self.compilation.target.settings.compiler_limits();
        // Cargo may have many crates to download and build.
        let limits = Limits { time: limits.time.max(Duration::from_secs(600)), ..limits };
        // Cargo runs in the same folder as rustc, since rustup chooses the toolchain by folder.
        let mut program = Program { limits, ..self.compilation.program(vec![cargo.into()]) };
        program.env.extend([
            ("CARGO_TARGET_DIR".into(), target_folder(self.compilation).into()),
            ("CARGO_BUILD_BUILD_DIR".into(), target_folder(self.compilation).into()),
            ("CARGO_TERM_COLOR".into(), "never".into()),
        ]);
        let mut stdout = Vec::new();
        let run = self.runner.run(&program.with_args(args), None, &mut stdout)?;
        if !run.succeeded() {
            let messages = printable(&run.stderr.kept);
            return Err(Error::new(format!("cargo could not build [dependencies]\n{messages}"))
                .help("check the names and versions; the first build needs the network"));
        }
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }
}
