//! One `key = value` of a settings file. Every error names the file, the line and what would be
//! right.

use std::ops::Range;
use std::path::{Path, PathBuf, is_separator};
use std::str::FromStr;

use toml_edit::{Document, Item, Key, TableLike, Value};

use super::values::{self, ShapeText, TestsPath, unknown_placeholder};
use crate::support::error::{Error, Result};
use crate::support::limits::ShouldBe;
use crate::support::text::{escape, shown, split_words};

#[derive(Clone, Copy)]
pub struct TomlFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> TomlFile<'a> {
    pub fn parse(self) -> Result<Document<&'a str>> {
        Document::parse(self.text).map_err(|error| {
            let at = error.span().unwrap_or_default();
            let line = self.text.lines().nth(self.line_of(&at) - 1).unwrap_or_default();
            self.error(at, error.message()).help(syntax_advice(line))
        })
    }

    pub fn entries(self, table: &'a dyn TableLike) -> Vec<Entry<'a>> {
        let pairs = table.iter().filter_map(|(name, _)| table.get_key_value(name));
        pairs.map(|(key, value)| Entry { file: self, key, value }).collect()
    }

    fn line_of(self, at: &Range<usize>) -> usize {
        1 + self.text.bytes().take(at.start).filter(|&byte| byte == b'\n').count()
    }

    fn place(self, at: &Range<usize>) -> String {
        format!("{}, line {}", shown(self.path), self.line_of(at))
    }

    fn error(self, at: Range<usize>, message: &str) -> Error {
        Error::new(format!("{}: {}", self.place(&at), escape(message.as_bytes())))
    }
}

fn syntax_advice(line: &str) -> String {
    // Text pasted from a web page brings curly quotes and spaces that only look like ASCII.
    match line.chars().find(|c| !c.is_ascii() && !c.is_alphanumeric()) {
        Some(c) => format!("retype the line: it has U+{:04X} in it", u32::from(c)),
        None if line.contains('\\') => {
            "put a path with backslashes in single quotes: 'C:\\tools'".to_owned()
        }
        None => {
            "each setting is a line of TOML, with text in quotes: time-limit = \"2s\"".to_owned()
        }
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    file: TomlFile<'a>,
    key: &'a Key,
    pub value: &'a Item,
}

impl Entry<'_> {
    pub fn key(&self) -> &str {
        self.key.get()
    }

    fn error(&self, message: &str) -> Error {
        self.file.error(self.key.span().unwrap_or_default(), message)
    }

    /// Whether the key is `field`, with dashes in place of underscores.
    pub fn is_for(&self, field: &str) -> bool {
        self.key().split('-').eq(field.split('_'))
    }

    /// "problem.toml, line 3"
    pub fn place(&self) -> String {
        self.file.place(&self.key.span().unwrap_or_default())
    }

    pub fn unknown(&self, known: &[String]) -> Error {
        let error = self.error(&format!("unknown key `{}`", self.key()));
        error.suggest(self.key(), known.iter().map(String::as_str))
    }

    pub fn misplaced(&self) -> Error {
        self.error(&format!("`{}` is inside a table", self.key()))
            .help("move it above the first line in [brackets]")
    }

    fn expected(&self, what: &str) -> Error {
        let written = self.value.span().and_then(|at| self.file.text.get(at)?.lines().next());
        self.error(&format!("`{}` cannot be {}", self.key(), written.unwrap_or("this")))
            .help(format!("it should be {what}"))
    }

    /// Parses a string, a number or a boolean as a flag's value would be parsed.
    pub fn parse_with<T>(&self, parse: impl FnOnce(&str) -> Result<T, ShouldBe>) -> Result<T> {
        parse(&self.scalar().unwrap_or_default()).map_err(|ShouldBe(what)| self.expected(what))
    }

    pub fn parsed<T: FromStr<Err = ShouldBe>>(&self) -> Result<T> {
        self.parse_with(str::parse)
    }

    pub fn boolean(&self) -> Result<bool> {
        self.parse_with(values::boolean)
    }

    pub fn number(&self) -> Result<u32> {
        self.parse_with(|text| text.parse().map_err(|_| ShouldBe("a whole number, such as 89")))
    }

    pub fn shape(&self) -> Result<ShapeText> {
        Ok(ShapeText { text: self.text()?, place: format!("{}, in `shape`:", self.place()) })
    }

    fn scalar(&self) -> Option<String> {
        match self.value.as_value()? {
            Value::String(text) => Some(text.value().clone()),
            Value::Integer(number) => Some(number.value().to_string()),
            Value::Float(number) => Some(number.value().to_string()),
            Value::Boolean(switch) => Some(switch.value().to_string()),
            _ => None,
        }
    }

    pub fn text(&self) -> Result<String> {
        self.scalar().ok_or_else(|| self.expected("text in quotes"))
    }

    /// A path, relative to the settings file.
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.folder().join(self.text()?))
    }

    /// Like [`Self::path`]. An empty text stays empty, and switches off a lower layer's setting.
    pub fn path_or_empty(&self) -> Result<PathBuf> {
        if self.text()?.is_empty() { Ok(PathBuf::new()) } else { self.path() }
    }

    /// The folder of the settings file.
    fn folder(&self) -> &Path {
        self.file.path.parent().unwrap_or(self.file.path)
    }

    /// `None` for an empty text, which switches off the setting of a lower layer.
    pub fn tests(&self) -> Result<Option<TestsPath>> {
        let text = self.text()?;
        self.check_placeholders(std::slice::from_ref(&text), &["problem"])?;
        let file = Some(self.file.path.to_owned());
        Ok((!text.is_empty()).then(|| TestsPath { file, pattern: text.into() }))
    }

    pub fn table(&self) -> Result<Vec<Self>> {
        let table = self.value.as_table_like().ok_or_else(|| self.expected("a [table]"))?;
        Ok(self.file.entries(table))
    }

    /// A list of strings, or one string that is split as a shell would.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match self.value.as_value() {
            Some(Value::String(line)) => split_words(line.value()),
            Some(Value::Array(items)) => {
                items.iter().map(|item| item.as_str().map(str::to_owned)).collect()
            }
            _ => None,
        };
        words.ok_or_else(|| self.expected("a list of strings, or one string with balanced quotes"))
    }

    /// Like [`Self::words`], but rejects any `{placeholder}` that is not `known`.
    pub fn template(&self, known: &[&str]) -> Result<Vec<String>> {
        let words = self.words()?;
        self.check_placeholders(&words, known).map(|()| words)
    }

    /// Like [`Self::template`]. A program such as `./send.sh` may lie beside the settings file.
    pub fn command(&self, known: &[&str]) -> Result<Vec<String>> {
        let mut words = self.template(known)?;
        if let Some(program) = words.first_mut().filter(|word| word.contains(is_separator))
            && self.folder().join(&*program).is_file()
        {
            *program = self.folder().join(&*program).to_string_lossy().into_owned();
        }
        Ok(words)
    }

    fn check_placeholders(&self, words: &[String], known: &[&str]) -> Result<()> {
        match unknown_placeholder(words, known) {
            Some(name) => {
                let error = self.error(&format!("unknown placeholder {{{name}}}"));
                Err(error.suggest(name, known.iter().copied()))
            }
            None => Ok(()),
        }
    }

    /// A crate's version or table, as inline TOML that means the same in a Cargo.toml elsewhere.
    pub fn dependency(&self) -> Result<String> {
        match self.value.clone().into_value() {
            Ok(Value::String(version)) => Ok(Value::from(version.value()).to_string()),
            Ok(Value::InlineTable(mut table)) => {
                if let Some(path) = self.table()?.iter().find(|entry| entry.key() == "path") {
                    table.insert("path", path.path()?.to_string_lossy().as_ref().into());
                }
                Ok(table.to_string())
            }
            _ => {
                Err(self
                    .expected("a version in quotes, such as \"0.5\", or a table as in Cargo.toml"))
            }
        }
    }
}
