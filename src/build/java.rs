//! Java ties a file's name to its class. Online judges rename the file, and so do we.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{self, TextFile};
use crate::problem::Source;
use crate::settings::Family;
use crate::text::blank_comments_and_literals;

#[derive(Debug, Default)]
pub struct Class {
    /// The class to run, with its package. For other languages, the file's stem.
    pub qualified_name: String,
    public_name: Option<String>,
}

impl Class {
    pub fn find(Source { path: source, language, .. }: &Source) -> Result<Self> {
        let text = TextFile::raw(source).read_to_string()?;
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        if language.family != Family::Java {
            return Ok(Self { qualified_name: stem.into_owned(), public_name: None });
        }
        let code = blank_comments_and_literals(&text)
            .replace('{', " { ")
            .replace('}', " } ")
            .replace(';', " ; ");
        let is_separator = |c: char| c.is_whitespace() || "(<\u{feff}".contains(c);
        let words: Vec<&str> = code.split(is_separator).filter(|word| !word.is_empty()).collect();

        let (mut package, mut public, mut with_main, mut current) = (None, None, None, None);
        let (mut depth, mut is_public) = (0, false);
        for pair in words.windows(2) {
            match (pair[0], pair[1], depth) {
                ("{", ..) => depth += 1,
                ("}", ..) => depth -= 1,
                ("package", name, 0) => package = Some(name),
                ("public", _, 0) => is_public = true,
                ("class" | "interface" | "enum" | "record", name, 0) => {
                    current = Some(name);
                    public = public.or(current.filter(|_| is_public));
                }
                ("void", "main", 1) if with_main.is_none() || current == public => {
                    with_main = current
                }
                _ => {}
            }
        }
        let name = with_main.or(public).unwrap_or(&stem);
        Ok(Self {
            qualified_name: package
                .map_or_else(|| name.to_owned(), |package| format!("{package}.{name}")),
            public_name: public.map(str::to_owned),
        })
    }

    /// Copies the source into `folder` under the name that javac insists on, unless it has it.
    pub fn stage_if_misnamed(&self, source: &Path, folder: &Path) -> Result<Option<PathBuf>> {
        let Some(name) =
            self.public_name.as_deref().filter(|name| source.file_stem() != Some(name.as_ref()))
        else {
            return Ok(None);
        };
        let copy = folder.join(format!("{}.java", name.replace('/', "")));
        files::create(&copy, TextFile::clean(source).open()?)?;
        Ok(Some(copy))
    }
}
