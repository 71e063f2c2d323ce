//! The crates of a solution, for the bundler. `cargo metadata` says how they depend on each other.
//! Their features come from the build itself, since that answer merges those of a whole workspace.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::messages::Messages;
use super::metadata::Target;
use super::session::Session;
use crate::build::{self, Build, BuildTarget, family};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;

/// In a build's folder: the features of each package that went into it, by its manifest.
const FEATURES: &str = "features.json";

type Features = HashMap<PathBuf, Vec<String>>;

pub struct CrateGraph {
    /// The solution itself comes first.
    pub crates: Vec<Crate>,
    pub lock: Option<PathBuf>,
}

/// A crate among a solution's dependencies, or the solution itself.
#[derive(Default)]
pub struct Crate {
    pub package: String,
    /// The root source file, unless the crate is from a registry.
    pub local_root: Option<PathBuf>,
    /// Its version, commit or path, as a manifest would give it.
    origin: String,
    pub is_macro: bool,
    pub build_script: Option<PathBuf>,
    pub edition: String,
    pub features: Vec<String>,
    /// The names that `--cfg` defines, which only the solution has.
    pub macros: Vec<String>,
    /// Each dependency's name in code, and its index in the graph.
    pub dependencies: Vec<(String, usize)>,
}

impl Crate {
    /// The entry in a manifest that gives this very crate.
    pub fn specification(&self) -> String {
        let (package, origin) = (toml_edit::value(&self.package), &self.origin);
        let features = toml_edit::Array::from_iter(&self.features);
        format!(
            "{{ package = {package}, {origin}, default-features = false, features = {features} }}"
        )
    }
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    /// `None` for a path dependency.
    source: Option<String>,
}

#[derive(Deserialize)]
struct Resolve {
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
    /// The crate's name in code.
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `dev` or `build`, and `None` for a plain dependency.
    kind: Option<String>,
}

pub(super) fn save_features(messages: &Messages, build: &Path) -> Result<()> {
    let mut built =
        Vec::from_iter(messages.artifacts.iter().filter(|it| !it.target.is_build_script()));
    // A crate that a procedural macro also uses is built twice, and the optimised build is linked.
    built.sort_by_key(|artifact| artifact.profile.opt_level != "0");
    let features: Features =
        built.iter().map(|it| (it.manifest_path.clone(), it.features.clone())).collect();
    files::replace(&build.join(FEATURES), &serde_json::to_vec(&features).unwrap_or_default()[..])
}

pub fn crate_graph(
    runner: &mut Runner,
    cache: &Cache,
    target: &BuildTarget,
) -> Result<Build<CrateGraph>> {
    let solution = Crate { macros: target.macros(), ..Crate::default() };
    if !target.source.crates.need_cargo() {
        return Ok(Build::Ready(CrateGraph { crates: vec![solution], lock: None }));
    }
    let file = match build::build(runner, cache, target)? {
        Build::Ready(built) => built.program.build.unwrap_or_default().join(FEATURES),
        Build::Rejected(errors) => return Ok(Build::Rejected(errors)),
    };
    let (compilation, _) = family::query(cache, target)?;
    let session = Session::open(&compilation, runner)?;
    let unclear = |error| Error::new(format!("Cargo's answer was not understood: {error}"));
    let features =
        serde_json::from_slice(&fs::read(&file).on_file("read", &file)?).map_err(unclear)?;
    let metadata: Metadata = serde_json::from_slice(&session.metadata(runner)?).map_err(unclear)?;
    let is_example = target.source.crates.target().is_some_and(|it| it.is_example);
    let crates = metadata.crates(solution, &features, is_example);
    Ok(Build::Ready(CrateGraph { crates, lock: Some(session.lock_file()) }))
}

impl Metadata {
    /// The solution, and then each library that was built for it.
    fn crates(&self, solution: Crate, features: &Features, is_example: bool) -> Vec<Crate> {
        let built = self.packages.iter().filter(|it| features.contains_key(&it.manifest_path));
        let libraries: Vec<(&Package, &Target)> = built
            .filter_map(|package| {
                Some((package, package.targets.iter().find(|it| it.is_library())?))
            })
            .collect();
        let index =
            |id: &str| Some(1 + libraries.iter().position(|(package, _)| package.id == id)?);
        let edges_of = |id: &str, has_dev_edges: bool| {
            let counts =
                |it: &EdgeKind| it.kind.as_ref().is_none_or(|kind| has_dev_edges && kind == "dev");
            let edges =
                self.resolve.nodes.iter().filter(|node| node.id == id).flat_map(|node| &node.deps);
            let edges = edges.filter(|edge| edge.dep_kinds.iter().any(counts));
            Vec::from_iter(edges.filter_map(|edge| Some((edge.name.clone(), index(&edge.pkg)?))))
        };
        let root = self.packages.iter().find(|package| package.id == self.resolve.root);
        let mut solution = Crate {
            features: root
                .and_then(|it| features.get(&it.manifest_path))
                .cloned()
                .unwrap_or_default(),
            dependencies: edges_of(&self.resolve.root, is_example),
            ..solution
        };
        let own_library = index(&self.resolve.root);
        solution
            .dependencies
            .extend(own_library.map(|at| (libraries[at - 1].1.name.replace('-', "_"), at)));
        let library = |&(package, library): &(&Package, &Target)| Crate {
            package: package.name.clone(),
            local_root: package
                .source
                .as_ref()
                .is_none_or(|it| it.starts_with("git+"))
                .then(|| library.src_path.clone()),
            origin: package.origin(),
            is_macro: library.is_macro(),
            build_script: package
                .targets
                .iter()
                .find(|it| it.is_build_script())
                .map(|it| it.src_path.clone()),
            edition: library.edition.clone(),
            features: features[&package.manifest_path].clone(),
            macros: Vec::new(),
            dependencies: edges_of(&package.id, false),
        };
        [solution].into_iter().chain(libraries.iter().map(library)).collect()
    }
}

impl Package {
    fn origin(&self) -> String {
        let Some(source) = &self.source else {
            let folder = self.manifest_path.with_file_name("");
            return format!("path = {}", toml_edit::value(&*folder.to_string_lossy()));
        };
        // As in `git+URL?branch=main#COMMIT`.
        match source.strip_prefix("git+").and_then(|git| git.split_once('#')) {
            Some((url, commit)) => {
                let url = toml_edit::value(url.split('?').next().unwrap_or(url));
                format!("git = {url}, rev = {}", toml_edit::value(commit))
            }
            None => format!("version = \"={}\"", self.version),
        }
    }
}
