//! One `key = value` of a settings file. Every error names the file, the line and what would be
//! right.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::values::{self, ShapeText, unknown_placeholder};
use crate::support::error::{Error, Result};
use crate::support::limits::ShouldBe;
use crate::support::text::{escape, shown, split_words};

/// Quotes `text` for TOML. JSON's escaping works, except that TOML also forbids a raw DEL.
pub fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007F")
}

#[derive(Clone, Copy)]
pub struct TomlFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> TomlFile<'a> {
    pub fn parse(self) -> Result<DeTable<'a>> {
        DeTable::parse(self.text).map(Spanned::into_inner).map_err(|error| {
            let at = error.span().unwrap_or_default();
            let line = self.text.lines().nth(self.line_of(&at) - 1).unwrap_or_default();
            self.error(at, error.message()).help(syntax_advice(line))
        })
    }

    /// The table's entries in file order, so that the first mistake is the one reported.
    pub fn entries(self, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
        let mut entries: Vec<_> =
            table.iter().map(|(key, value)| Entry { file: self, key, value }).collect();
        entries.sort_by_key(|entry| entry.key.span().start);
        entries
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
    key: &'a Spanned<DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl Entry<'_> {
    pub fn key(&self) -> &str {
        self.key.get_ref()
    }

    fn error(&self, message: &str) -> Error {
        self.file.error(self.key.span(), message)
    }

    /// Whether the key is `field`, with dashes in place of underscores.
    pub fn is_for(&self, field: &str) -> bool {
        self.key().split('-').eq(field.split('_'))
    }

    pub fn value(&self) -> &DeValue<'_> {
        self.value.get_ref()
    }

    /// "problem.toml, line 3"
    pub fn place(&self) -> String {
        self.file.place(&self.key.span())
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
        let written = self.file.text.get(self.value.span()).and_then(|text| text.lines().next());
        self.error(&format!("`{}` cannot be {}", self.key(), written.unwrap_or("this")))
            .help(format!("it should be {what}"))
    }

    /// Parses a string, a number or a boolean as a flag's value would be parsed.
    fn parse_with<T>(&self, parse: impl FnOnce(&str) -> Result<T, ShouldBe>) -> Result<T> {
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
        match self.value.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(number) => {
                Some(i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
            }
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            DeValue::Boolean(switch) => Some(switch.to_string()),
            _ => None,
        }
    }

    pub fn text(&self) -> Result<String> {
        self.scalar().ok_or_else(|| self.expected("text in quotes"))
    }

    /// A path, relative to the settings file.
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.file.path.with_file_name("").join(self.text()?))
    }

    pub fn table(&self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a [table]"))?;
        Ok(self.file.entries(table))
    }

    /// A list of strings, or one string that is split as a shell would.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match self.value.get_ref() {
            DeValue::String(line) => split_words(line),
            DeValue::Array(items) => {
                items.iter().map(|item| item.get_ref().as_str().map(str::to_owned)).collect()
            }
            _ => None,
        };
        words.ok_or_else(|| self.expected("a list of strings, or one string with balanced quotes"))
    }

    /// Like [`Self::words`], but rejects any `{placeholder}` that is not `known`.
    pub fn template(&self, known: &[&str]) -> Result<Vec<String>> {
        let words = self.words()?;
        match unknown_placeholder(&words, known) {
            Some(name) => {
                let error = self.error(&format!("unknown placeholder {{{name}}}"));
                Err(error.suggest(name, known.iter().copied()))
            }
            None => Ok(words),
        }
    }

    /// The value as inline TOML that means the same in a Cargo.toml elsewhere.
    pub fn inline(&self) -> Result<String> {
        let join = |parts: Result<Vec<String>>| parts.map(|parts| parts.join(", "));
        Ok(match self.value.get_ref() {
            DeValue::String(_) if self.key() == "path" => {
                toml_string(&self.path()?.to_string_lossy())
            }
            DeValue::String(text) => toml_string(text),
            DeValue::Boolean(switch) => switch.to_string(),
            DeValue::Array(items) => {
                let inline = |value| Self { value, ..*self }.inline();
                format!("[{}]", join(items.iter().map(inline).collect())?)
            }
            DeValue::Table(_) => {
                let pair = |entry: &Entry| {
                    Ok(format!("{} = {}", toml_string(entry.key()), entry.inline()?))
                };
                format!("{{ {} }}", join(self.table()?.iter().map(pair).collect())?)
            }
            _ => {
                return Err(self.expected(
                    "a version in quotes, such as \"0.5\", or a table as in Cargo.toml",
                ));
            }
        })
    }
}
