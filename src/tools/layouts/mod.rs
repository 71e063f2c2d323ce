//! The cases that other tools keep, read where they are. Each tool has a [`Layout`] here.

mod compete;
mod cph;

use crate::problem::load::{Layout, LayoutFile};
use crate::problem::{Case, CaseName, Expected};
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::shown;

pub const ALL: &[&dyn Layout] = &[&compete::CargoCompete, &cph::Cph];

/// A case that a tool holds as text, which programs need as files. Those go into the cache, in a
/// folder that is named for their content.
fn extract_case(file: &LayoutFile, name: &str, input: &str, expected: &str) -> Result<Case> {
    let folder =
        file.cache.extracted().join(format!("{:016x}", files::fingerprint((input, expected))));
    let (input_path, expected_path) = (folder.join("case.in"), folder.join("case.out"));
    files::write_if_different(&input_path, input.as_bytes())?;
    files::write_if_different(&expected_path, expected.as_bytes())?;
    // The name becomes part of the path of a saved output.
    let is_usable = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let name = CaseName::new(name.replace(|c| !is_usable(c), "-"));
    Ok(Case::new(name, input_path, Expected::At(expected_path)))
}

fn unsupported(file: &LayoutFile, feature: &str, consequence: &str) -> String {
    format!("{}: {feature} is not supported, so {consequence}", shown(file.path))
}

/// A tool's checker is called in a way of its own. Without it a right answer may be a WA.
fn unsupported_checker(file: &LayoutFile, key: &str) -> String {
    let stem = file.source.file_stem().unwrap_or_default().display();
    unsupported(file, key, &format!("outputs are compared unless there is a {stem}_checker"))
}
