//! What Cargo reports as it builds, a line of JSON at a time.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Deserialize;

use super::metadata::Target;
use crate::support::activity::Activity;
use crate::support::error::Error;
use crate::support::text::{counted, printable};

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Line {
    CompilerArtifact(Artifact),
    CompilerMessage(Diagnostic),
    BuildScriptExecuted(ScriptRun),
}

#[derive(Deserialize, PartialEq)]
pub struct PackageId(String);

impl PackageId {
    /// Whether the package lies in a folder of the user's, where it can change at any time.
    pub fn is_local(&self) -> bool {
        self.0.starts_with("path+") || self.0.contains(" (path+")
    }
}

/// A crate or a build script that is ready.
#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: PackageId,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub features: Vec<String>,
    pub profile: Optimisation,
    pub filenames: Vec<PathBuf>,
    /// Cargo has kept it from an earlier build.
    pub fresh: bool,
}

#[derive(Deserialize)]
pub struct Optimisation {
    pub opt_level: String,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub package_id: PackageId,
    pub manifest_path: PathBuf,
    pub target: Target,
    message: Text,
}

#[derive(Deserialize)]
struct Text {
    level: String,
    rendered: String,
}

#[derive(Deserialize)]
pub struct ScriptRun {
    pub package_id: PackageId,
    pub out_dir: PathBuf,
}

#[derive(Default)]
pub struct Messages {
    pub artifacts: Vec<Artifact>,
    pub diagnostics: Vec<Diagnostic>,
    pub script_runs: Vec<ScriptRun>,
    /// Why Cargo gave up, if it did.
    pub failure: Option<Error>,
}

impl Messages {
    /// The compiler's errors in the user's own packages, or else in the others.
    pub fn errors(&self, are_local: bool) -> String {
        self.text(|it| {
            it.message.level.starts_with("error") && it.package_id.is_local() == are_local
        })
    }

    pub fn warnings(&self) -> String {
        self.text(|it| it.target.is_program())
    }

    fn text(&self, is_wanted: impl Fn(&&Diagnostic) -> bool) -> String {
        let texts =
            self.diagnostics.iter().filter(is_wanted).map(|it| it.message.rendered.as_str());
        printable(texts.collect::<String>().trim_end().as_bytes())
    }
}

/// Takes Cargo's stdout, and shows how far it has come.
pub struct MessageReader {
    messages: Messages,
    /// The start of a line whose end has yet to come.
    pending: Vec<u8>,
    activity: Activity,
}

impl MessageReader {
    pub fn new(activity: Activity) -> Self {
        Self { messages: Messages::default(), pending: Vec::new(), activity }
    }

    pub fn finish(self, failure: Option<Error>) -> Messages {
        Messages { failure, ..self.messages }
    }

    fn add(&mut self, line: Line) {
        let Messages { artifacts, diagnostics, script_runs, .. } = &mut self.messages;
        match line {
            Line::CompilerMessage(diagnostic) => diagnostics.push(diagnostic),
            Line::BuildScriptExecuted(run) => script_runs.push(run),
            Line::CompilerArtifact(artifact) => {
                let is_news = |it: &Artifact| !it.fresh && it.target.is_library();
                if is_news(&artifact) {
                    let count =
                        counted(1 + artifacts.iter().filter(|it| is_news(it)).count(), "crate");
                    self.activity
                        .update(format!("Cargo has built {count}, last {}", artifact.target.name));
                }
                artifacts.push(artifact);
            }
        }
    }
}

impl Write for MessageReader {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.pending.extend(piece);
            if piece.ends_with(b"\n")
                && let Ok(line) = serde_json::from_slice(&std::mem::take(&mut self.pending))
            {
                self.add(line);
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
