//! Crates for Rust solutions. Cargo builds them once, in a generated package; the solution is
//! still compiled by plain rustc, which is told where they are.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::files::{self, Stamp, fingerprint};
use crate::limits::Limits;
use crate::process::{Program, Runner, find_executable};
use crate::settings::{Toolchain, toml_string};
use crate::text::printable;

#[derive(Default, Hash)]
pub struct Linkage {
    pub flags: Vec<String>,
    /// So that a rebuilt crate rebuilds the solution.
    versions: Vec<Stamp>,
}

pub fn link(
    runner: &mut Runner,
    cache: &Cache,
    toolchain: &Toolchain,
    compiler: u64,
    base: &Path,
) -> Result<Linkage> {
    let dependencies = &toolchain.dependencies;
    if dependencies.is_empty() {
        return Ok(Linkage::default());
    }
    let package = cache.crates().join(format!("{:016x}", fingerprint((&dependencies, compiler))));
    let record = package.join("externs");
    let has_local = dependencies.values().any(|dependency| dependency.is_local);
    let recorded = fs::read_to_string(&record).ok().filter(|_| !has_local);
    if let Some(linkage) = recorded.and_then(|externs| linkage(&externs, &package)) {
        return Ok(linkage);
    }
    write_package(&package, toolchain)?;
    let externs = Cargo { runner, toolchain, package: &package, base }.externs()?;
    files::replace(&record, externs.as_bytes())?;
    linkage(&externs, &package)
        .ok_or_else(|| Error::new("cargo's build of [dependencies] has vanished"))
}

/// From lines of `name=path`. `None` if a file is gone.
fn linkage(externs: &str, package: &Path) -> Option<Linkage> {
    let search = format!("-Ldependency={}", package.join("target/release/deps").display());
    let mut linkage = Linkage { flags: vec![search], versions: Vec::new() };
    for line in externs.lines() {
        linkage.versions.push(Stamp::of(Path::new(line.split_once('=')?.1))?);
        linkage.flags.push(format!("--extern={line}"));
    }
    Some(linkage)
}

fn write_package(package: &Path, toolchain: &Toolchain) -> Result<()> {
    const HEAD: &str = "[package]\nname = \"judge-crates\"\nedition = \"2021\"\n\n\
                        [lib]\npath = \"lib.rs\"\n\n[workspace]\nresolver = \"3\"\n\n[dependencies]\n";
    let manifest = package.join("Cargo.toml");
    if manifest.exists() {
        return Ok(());
    }
    let crates = toolchain.dependencies.iter();
    let lines: Vec<String> = crates
        .map(|(name, spec)| format!("{} = {}\n", toml_string(name), spec.specification))
        .collect();
    files::replace(&package.join("lib.rs"), std::io::empty())?;
    files::replace(&manifest, (HEAD.to_owned() + &lines.concat()).as_bytes())
}

struct Cargo<'a> {
    runner: &'a mut Runner,
    toolchain: &'a Toolchain,
    package: &'a Path,
    /// Where rustc will run, since rustup chooses the toolchain by folder.
    base: &'a Path,
}

impl Cargo<'_> {
    /// Builds the package and returns a `name=path` line for each direct dependency.
    fn externs(&mut self) -> Result<String> {
        let messages =
            self.run(&["build", "--release", "--message-format=json-render-diagnostics"])?;
        let metadata = self.run(&["metadata", "--format-version=1"])?.pop().unwrap_or_default();
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let graph = &metadata["resolve"];
        let root = list(&graph["nodes"]).into_iter().find(|node| node["id"] == graph["root"]);

        let mut externs = String::new();
        for dependency in list(&root.unwrap_or_default()["deps"]) {
            // A crate that a macro also uses is built twice; the optimised one is ours.
            let mut builds: Vec<_> =
                messages.iter().filter(|built| built["package_id"] == dependency["pkg"]).collect();
            builds.sort_by_key(|built| built["profile"]["opt_level"] == "0");
            let files: Vec<Value> =
                builds.iter().flat_map(|built| list(&built["filenames"])).collect();
            let is_library =
                |path: &&str| [".rlib", ".so", ".dylib"].iter().any(|end| path.ends_with(end));
            let library = files.iter().filter_map(Value::as_str).find(is_library);
            if let (Some(name), Some(library)) = (dependency["name"].as_str(), library) {
                externs += &format!("{name}={library}\n");
            }
        }
        Ok(externs)
    }

    /// The JSON lines that cargo prints.
    fn run(&mut self, args: &[&str]) -> Result<Vec<Value>> {
        let cargo = find_executable(Path::new("cargo")).ok_or_else(|| {
            Error::new("`cargo`, which [dependencies] needs, was not found on PATH")
                .help("install Rust from https://rustup.rs")
        })?;
        let limits = self.toolchain.compiler_limits;
        let program = Program {
            argv: vec![cargo.into()],
            env: vec![
                ("CARGO_TARGET_DIR".into(), self.package.join("target").into()),
                ("CARGO_BUILD_BUILD_DIR".into(), self.package.join("target").into()),
                ("CARGO_TERM_COLOR".into(), "never".into()),
            ],
            folder: Some(self.base.to_owned()),
            // Many crates, and a download.
            limits: Limits { time: limits.time.max(Duration::from_secs(600)), ..limits },
        };
        let manifest = self.package.join("Cargo.toml");
        let program = program.with_args(args).with_args([
            "--quiet".as_ref(),
            "--manifest-path".as_ref(),
            &*manifest,
        ]);
        let mut stdout = Vec::new();
        let run = self.runner.run(&program, None, &mut stdout)?;
        if !run.succeeded() {
            let said = printable(&run.stderr);
            return Err(Error::new(format!("cargo could not build [dependencies]\n{said}"))
                .help("check the names and versions; the first build needs the network"));
        }
        Ok(stdout
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect())
    }
}
