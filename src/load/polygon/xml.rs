//! The elements of problem.xml, with errors that name their line.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use roxmltree::{Document, Node};

use crate::support::error::{Error, Result};
use crate::support::text::shown;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    file: &'a Path,
    node: Node<'a, 'a>,
}

pub fn parse<'a>(text: &'a str, file: &Path) -> Result<Document<'a>> {
    Document::parse(text).map_err(|error| {
        let is_at_end = matches!(
            error,
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode
        );
        let line = if is_at_end { text.lines().count() } else { error.pos().row as usize };
        Error::new(format!("{}, line {line}: {error}", shown(file)))
            .help("it is not valid XML; get the package again, or mend that line")
    })
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, file: &'a Path) -> Self {
        Self { file, node: document.root_element() }
    }

    /// The elements at a path such as "assets/solutions/solution".
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.iter().flat_map(|parent| parent.node.children());
            children
                .filter(|node| node.has_tag_name(name))
                .map(|node| Self { node, ..self })
                .collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn required(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.error(&format!("it has no <{path}>")))
    }

    /// `None` if the attribute is missing or empty.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn parsed<T: FromStr>(self, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.error(&format!("`{text}` cannot stand here")))
    }

    pub fn points(self) -> Result<Option<f64>> {
        match self.attribute("points").map(|text| self.parsed::<f64>(text)).transpose()? {
            Some(points) if !(0.0..f64::INFINITY).contains(&points) => {
                Err(self.error(&format!("`{points}` cannot stand here")))
            }
            points => Ok(points),
        }
    }

    /// Resolves a path from problem.xml, and rejects one that leaves the package.
    pub fn file(self, relative: &str) -> Result<PathBuf> {
        let relative = PathBuf::from(relative.replace('\\', "/"));
        let is_within = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !relative.components().all(is_within) {
            return Err(self.error(&format!("{} is outside the package", relative.display())));
        }
        Ok(self.file.with_file_name("").join(relative))
    }

    /// "problem.xml, line 3"
    pub fn place(self) -> String {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        format!("{}, line {line}", shown(self.file))
    }

    pub fn error(self, why: &str) -> Error {
        Error::new(format!("{}, <{}>: {why}", self.place(), self.node.tag_name().name()))
            .help("get the package again, or mend that line")
    }
}
