//! The cases and the limits that cargo-compete and CPH keep for a source. Their files are read where
//! they are, and never written. A feature that could change a verdict is supported, or is a JE.

use std::path::{Path, PathBuf};

use crate::problem::settings::{CompareMode, CompareRules, PartialSettings};
use crate::problem::{Case, CaseName, Cases, Expected, Ownership};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shown;

/// What other tools say of a source.
#[derive(Default)]
pub struct ForeignProblem {
    /// These lie below all of the judge's own settings.
    pub settings: PartialSettings,
    pub cases: Vec<Cases>,
    /// Why outputs cannot be compared: the tool has a checker, which it calls in a way of its own.
    pub checker: Option<Error>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

impl ForeignProblem {
    /// `key` is the one in `file` that names the checker of `source`.
    pub fn refuse_checker(&mut self, file: &Path, key: &str, source: &Path) {
        let own = source.with_file_name(format!("{}_checker.py", files::stem_of(source)));
        let error = Error::new(format!("{}: {key} is not supported", shown(file)));
        self.checker = Some(error.help(format!(
            "write a checker as {}, or add --compare none to only see the outputs",
            shown(&own)
        )));
    }
}

/// A case of another tool's. With no expected file, any output will do, as it does there.
pub fn listed_case(name: &str, input: PathBuf, expected: Option<PathBuf>) -> Case {
    // The name becomes part of the path of a saved output.
    let is_usable = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let name = CaseName::new(name.replace(|c| !is_usable(c), "-"));
    let missing = Expected::Missing(input.with_extension("out"));
    let mut case = Case::new(name, input, expected.map_or(missing, Expected::At));
    let any_output = CompareRules { mode: CompareMode::None, ..CompareRules::default() };
    case.arguments.rules = case.expected.path().is_none().then_some(any_output);
    Case { ownership: Ownership::Foreign, ..case }
}

/// A case that a tool's file holds as text, which programs need as files. Those go into the cache,
/// under a name that follows from their content.
pub fn extract_case(
    cache: &Cache,
    name: &str,
    input: &str,
    expected: Option<&str>,
) -> Result<Case> {
    let stem = cache.extracted().join(format!("{:016x}", files::fingerprint((input, expected))));
    let write = |end: &str, text: &str| {
        let path = stem.join("case").with_extension(end);
        files::write_if_different(&path, text.as_bytes()).map(|()| path)
    };
    Ok(listed_case(name, write("in", input)?, expected.map(|it| write("out", it)).transpose()?))
}
