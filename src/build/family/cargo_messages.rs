//! The parts of Cargo's JSON that the judge reads.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
pub struct CargoMetadata {
    pub packages: Vec<MetadataPackage>,
    pub resolve: CrateGraph,
}

#[derive(Deserialize)]
pub struct MetadataPackage {
    pub id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<MetadataTarget>,
    /// `None` for a path dependency.
    pub source: Option<String>,
}

#[derive(Deserialize)]
pub struct CrateGraph {
    pub root: String,
    pub nodes: Vec<CrateNode>,
}

#[derive(Deserialize)]
pub struct CrateNode {
    pub id: String,
    pub deps: Vec<CrateEdge>,
    pub features: Vec<String>,
}

#[derive(Deserialize)]
pub struct CrateEdge {
    /// The crate's name in code.
    pub name: String,
    pub pkg: String,
}

/// Cargo's message about something that it has built.
#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub target: MetadataTarget,
    pub profile: Optimisation,
    pub filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub struct MetadataTarget {
    kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

impl MetadataTarget {
    pub fn is_macro(&self) -> bool {
        self.kind.iter().any(|kind| kind == "proc-macro")
    }

    pub fn is_build_script(&self) -> bool {
        self.kind.iter().any(|kind| kind == "custom-build")
    }

    pub fn is_library(&self) -> bool {
        self.is_macro() || self.kind.iter().any(|kind| kind.ends_with("lib"))
    }
}

#[derive(Deserialize)]
pub struct Optimisation {
    pub opt_level: String,
}

impl Artifact {
    /// The files that can be passed to `--extern`.
    pub fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        let is_macro = self.target.is_macro();
        let wanted =
            if is_macro { [std::env::consts::DLL_EXTENSION; 2] } else { ["rlib", "rmeta"] };
        self.filenames
            .iter()
            .filter(move |file| wanted.iter().any(|end| file.extension() == Some(end.as_ref())))
    }
}

/// Those of Cargo's lines of JSON that are a `T`.
pub fn parse<T: DeserializeOwned>(lines: &str) -> impl Iterator<Item = T> {
    lines.lines().filter_map(|line| serde_json::from_str(line).ok())
}
