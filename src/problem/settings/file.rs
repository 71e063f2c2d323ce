//! Reads judge.toml and problem.toml. Every error names the file, the line and what would be right.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::language::{LanguageTable, PLACEHOLDERS};
use super::layer::{
    GEN_NAMES, SUBMIT_NAMES, Words, mode, protocol, shape, switch, unknown_placeholder,
};
use super::{Dependency, Flags, Layer, Origin};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::ShouldBe;
use crate::support::text::{escape, shown, split_words};

impl Layer {
    /// Reads a settings file. One that does not exist says nothing.
    pub fn read(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_ok() {
            return parse(&TextFile::clean(path).read_to_string()?, path);
        }
        let from_notepad = path.with_extension("toml.txt");
        if from_notepad.exists() {
            return Err(Error::new(format!("{} has .txt at its end", shown(&from_notepad)))
                .help(format!("rename it to {}", shown(path))));
        }
        parse("", path)
    }
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Layer> {
    let file = File { path, text };
    let table = DeTable::parse(text).map_err(|error| {
        let at = error.span().unwrap_or_default();
        // Text pasted from a web page brings curly quotes and spaces that only look like ASCII.
        let line = text.lines().nth(file.line_of(&at) - 1).unwrap_or_default();
        let help = match line.chars().find(|c| !c.is_ascii() && !c.is_alphanumeric()) {
            Some(c) => format!("retype the line: it has U+{:04X} in it", u32::from(c)),
            None if line.contains('\\') => {
                "put a path with backslashes in single quotes: 'C:\\tools'".to_owned()
            }
            None => "each setting is a line of TOML, with text in quotes: time-limit = \"2s\""
                .to_owned(),
        };
        file.error(at, error.message()).help(help)
    })?;
    let mut layer = Layer { file: Some(path.to_owned()), ..Layer::default() };
    file.entries(table.get_ref()).iter().try_for_each(|entry| read_entry(&mut layer, entry))?;
    Ok(layer)
}

/// Where a problem came from, even if other lines of its problem.toml are wrong.
pub fn read_origin(settings_file: &Path) -> Option<Origin> {
    let text = TextFile::clean(settings_file).read_to_string().ok()?;
    let (table, _errors) = DeTable::parse_recoverable(&text);
    let field = |key: &str| Some(table.get_ref().get(key)?.get_ref().as_str()?.to_owned());
    Some(Origin { title: field("title")?, url: field("url")? })
}

fn read_entry(layer: &mut Layer, entry: &Entry) -> Result<()> {
    const OTHER_KEYS: [&str; 6] =
        ["interactive", "lang", "title", "url", "languages", "dependencies"];
    let flags = &mut layer.flags;
    match entry.key() {
        "time-limit" => flags.time_limit = Some(entry.parse(str::parse)?),
        "memory-limit" => flags.memory_limit = Some(entry.parse(str::parse)?),
        "output-limit" => flags.output_limit = Some(entry.parse(str::parse)?),
        "compare" => flags.compare = Some(entry.parse(mode)?),
        "ignore-case" => flags.ignore_case = Some(entry.parse(switch)?),
        "abs-tolerance" => flags.abs_tolerance = Some(entry.parse(str::parse)?),
        "rel-tolerance" => flags.rel_tolerance = Some(entry.parse(str::parse)?),
        "local" => flags.local = Some(entry.parse(switch)?),
        "input-file" => flags.input_file = Some(entry.parse(str::parse)?),
        "output-file" => flags.output_file = Some(entry.parse(str::parse)?),
        "protocol" => flags.protocol = Some(entry.parse(protocol)?),
        "checker-args" => flags.checker_args = Some(Words(entry.words()?)),
        "interactor-args" => flags.interactor_args = Some(Words(entry.words()?)),
        "gen-args" => flags.gen_args = Some(Words(entry.template(&GEN_NAMES)?)),
        "shape" => {
            let place = format!("{}, in `shape`:", entry.file.place(&entry.key.span()));
            flags.shape = Some(shape(&entry.text()?).map_err(|error| error.during(&place))?);
        }
        "provided" => flags.provided = Some(Words(entry.words()?)),
        "submit-command" => flags.submit_command = Some(Words(entry.template(&SUBMIT_NAMES)?)),
        "helper-time-limit" => flags.helper_time_limit = Some(entry.parse(str::parse)?),
        "compile-time-limit" => flags.compile_time_limit = Some(entry.parse(str::parse)?),
        "interactive" => layer.interactive = Some(entry.parse(switch)?),
        "lang" => layer.lang = Some(entry.text()?),
        "title" => drop(entry.text()?),
        "url" => layer.url = Some(entry.text()?),
        "languages" => {
            layer.languages = entry.table()?.iter().map(read_language).collect::<Result<_>>()?;
        }
        "dependencies" => {
            layer.dependencies = entry.table()?.iter().map(read_crate).collect::<Result<_>>()?;
        }
        _ => return Err(entry.unknown(Flags::keys().iter().map(String::as_str).chain(OTHER_KEYS))),
    }
    Ok(())
}

fn read_crate(entry: &Entry) -> Result<(String, Dependency)> {
    // Two settings share their names with crates.
    let is_crate = match (entry.key(), entry.value.get_ref()) {
        ("local", value) => !value.is_bool(),
        ("shape", value) => value.as_str().is_none_or(|text| !text.contains(':')),
        (key, _) => !is_setting(key),
    };
    if !is_crate {
        return Err(entry.misplaced());
    }
    let is_local = entry.value.get_ref().get("path").is_some();
    Ok((entry.key().to_owned(), Dependency { specification: entry.inline()?, is_local }))
}

fn read_language(heading: &Entry) -> Result<LanguageTable> {
    const KNOWN: &str = "extensions standard compile flags deps-flags reads debug-flags \
                         local-flags warning-flags precompile run memory-allowance install template";
    let (name, place) = (heading.key().to_owned(), heading.file.place(&heading.key.span()));
    let mut table = LanguageTable { name, place, ..LanguageTable::default() };
    for entry in heading.table()? {
        match entry.key() {
            "extensions" => {
                let without_dot = |word: &String| word.trim_start_matches('.').to_owned();
                table.extensions = Some(entry.words()?.iter().map(without_dot).collect());
            }
            "standard" => table.standard = Some(entry.text()?),
            "compile" => table.compile = Some(entry.command()?),
            "flags" => table.flags = Some(entry.command()?),
            "deps-flags" => table.deps_flags = Some(entry.command()?),
            "reads" => table.reads = Some(entry.command()?),
            "debug-flags" => table.debug_flags = Some(entry.command()?),
            "local-flags" => table.local_flags = Some(entry.command()?),
            "warning-flags" => table.warning_flags = Some(entry.command()?),
            "precompile" => table.precompile = Some(entry.words()?),
            "run" => table.run = Some(entry.command()?),
            "memory-allowance" => table.memory_allowance = Some(entry.parse(str::parse)?),
            "install" => table.install = Some(entry.text()?),
            "template" => table.template = Some(entry.path()?),
            key if is_setting(key) => return Err(entry.misplaced()),
            _ => return Err(entry.unknown(KNOWN.split(' '))),
        }
    }
    Ok(table)
}

fn is_setting(name: &str) -> bool {
    Flags::keys().iter().any(|key| key == name)
}

/// TOML's basic strings are a superset of JSON's, but for the delete character.
pub fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007F")
}

#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

impl<'a> File<'a> {
    /// In the order of the file, so that the first mistake is the one reported.
    fn entries(self, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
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

/// One `key = value`.
#[derive(Clone, Copy)]
struct Entry<'a> {
    file: File<'a>,
    key: &'a Spanned<DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    fn key(&self) -> &'a str {
        self.key.get_ref()
    }

    fn error(&self, message: &str) -> Error {
        self.file.error(self.key.span(), message)
    }

    fn unknown<'k>(&self, known: impl IntoIterator<Item = &'k str>) -> Error {
        self.error(&format!("unknown key `{}`", self.key())).suggest(self.key(), known)
    }

    fn misplaced(&self) -> Error {
        self.error(&format!("`{}` is inside a table", self.key()))
            .help("move it above the first line in [brackets]")
    }

    fn expected(&self, what: &str) -> Error {
        let written = self.file.text.get(self.value.span()).and_then(|text| text.lines().next());
        self.error(&format!("`{}` cannot be {}", self.key(), written.unwrap_or("this")))
            .help(format!("it should be {what}"))
    }

    /// Parses a string, a number or a boolean as a flag's value would be parsed.
    fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T, ShouldBe>) -> Result<T> {
        parse(&self.scalar().unwrap_or_default()).map_err(|ShouldBe(what)| self.expected(what))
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

    fn text(&self) -> Result<String> {
        self.scalar().ok_or_else(|| self.expected("text in quotes"))
    }

    /// A path, relative to the settings file.
    fn path(&self) -> Result<PathBuf> {
        Ok(self.file.path.with_file_name("").join(self.text()?))
    }

    fn table(&self) -> Result<Vec<Entry<'a>>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a [table]"))?;
        Ok(self.file.entries(table))
    }

    /// A list of strings, or one string that is split as a shell would.
    fn words(&self) -> Result<Vec<String>> {
        let words = match self.value.get_ref() {
            DeValue::String(line) => split_words(line),
            DeValue::Array(items) => {
                items.iter().map(|item| item.get_ref().as_str().map(str::to_owned)).collect()
            }
            _ => None,
        };
        words.ok_or_else(|| self.expected("a list of strings, or one string with balanced quotes"))
    }

    fn command(&self) -> Result<Vec<String>> {
        self.template(&PLACEHOLDERS)
    }

    /// Words in which these names may stand in braces.
    fn template(&self, known: &[&str]) -> Result<Vec<String>> {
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
    fn inline(&self) -> Result<String> {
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
