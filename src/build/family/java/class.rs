//! What a Java file declares and mentions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::support::files;
use crate::support::text::{Dialect, blank_comments_and_literals};

#[derive(Default)]
pub struct JavaOutline {
    /// With dots, and empty for the default package.
    pub package: String,
    pub public_class: Option<String>,
    pub classes: Vec<String>,
    /// The top-level classes that can be run.
    runnable: Vec<String>,
    /// It has a `main` outside any class, which makes the whole file one class of the file's name.
    is_compact: bool,
    /// Every name in the code, with its dots.
    pub names: BTreeSet<String>,
    /// The packages of `import a.b.*`.
    pub imported_packages: Vec<String>,
}

impl JavaOutline {
    pub fn of(text: &str) -> Self {
        let code = blank_comments_and_literals(text, Dialect::Java);
        let words = words(&code);
        let mut outline = Self::default();
        let (mut depth, mut is_public, mut class) = (0, false, "");
        for at in 0..words.len() {
            match (&words[at..], depth) {
                (["{", ..], _) => depth += 1,
                (["}", ..], _) => depth -= 1,
                (["package", name, ..], 0) => outline.package = (*name).to_owned(),
                (["import", name, "*", ..], 0) => {
                    outline.imported_packages.push(name.trim_end_matches('.').to_owned());
                }
                (["public", ..], 0) => is_public = true,
                (["class" | "interface" | "enum" | "record", name, ..], 0) => {
                    class = name;
                    outline.classes.push(class.to_owned());
                    if std::mem::take(&mut is_public) {
                        outline.public_class.get_or_insert(class.to_owned());
                    }
                }
                (["void", "main", "(", ..], 0) => outline.is_compact = true,
                (["void", "main", "(", parameters @ ..], 1) if takes_arguments(parameters) => {
                    outline.runnable.push(class.to_owned());
                }
                _ => {}
            }
        }
        let names = words.into_iter().filter(|word| word.starts_with(is_in_name));
        Self { names: names.map(str::to_owned).collect(), ..outline }
    }

    pub fn is_program(&self) -> bool {
        self.is_compact || !self.runnable.is_empty()
    }

    /// The stem of the file that the compiler is given.
    pub fn file_stem(&self) -> &str {
        self.public_class.as_deref().filter(|_| !self.is_compact).unwrap_or("Source")
    }

    /// Without a public class any stem compiles, but an uploader takes it for the class to run.
    pub fn stem_for_upload(&self, source: &Path) -> String {
        let public = self.public_class.clone().filter(|_| !self.is_compact);
        let class = public.unwrap_or_else(|| self.main_class(source));
        class.rsplit('.').next().unwrap_or_default().to_owned()
    }

    /// The class to run, with its package.
    pub fn main_class(&self, source: &Path) -> String {
        if self.is_compact {
            return self.file_stem().to_owned();
        }
        let stem = files::stem_of(source);
        let public = self.public_class.as_deref();
        let mut likely = public.into_iter().chain([&*stem, "Main"]);
        let runnable = likely.find(|name| self.runnable.iter().any(|class| class == name));
        let name =
            runnable.or(self.runnable.first().map(String::as_str)).or(public).unwrap_or(&stem);
        if self.package.is_empty() { name.to_owned() } else { format!("{}.{name}", self.package) }
    }
}

/// `a.b` as `a/b`.
pub fn as_path(name: &str) -> PathBuf {
    name.split('.').filter(|part| !part.is_empty()).collect()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_$.".contains(c)
}

/// Dotted names, and every other character by itself.
fn words(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    words
}

/// Whether the parameters of a `main` are those of an entry point: an array of strings, or none.
fn takes_arguments(rest: &[&str]) -> bool {
    let parameters = rest.split(|word| *word == ")").next().unwrap_or_default().concat();
    let is_array = parameters.contains("[]") || parameters.contains("...");
    parameters.is_empty()
        || (parameters.contains("String") && is_array && !parameters.contains(','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compact_source_is_run_as_the_class_of_its_file() {
        let outline = JavaOutline::of("public class Pair {}\nvoid main() { IO.println(1); }");
        assert_eq!(outline.main_class(Path::new("A.java")), outline.file_stem());
        assert_ne!(outline.file_stem(), "Pair");
    }
}
