//! YAML files, as trees in which every value knows its line.
//!
//! The tree is built from the parser's events, since serde would lose the lines that errors name.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::text::shown;

/// The limit on a file once each alias is replaced by what it stands for.
const MAX_DEPTH: usize = 64;
/// How much its aliases may stand for in all.
const MAX_SIZE: usize = 4 << 20;

#[derive(Clone)]
pub struct Yaml {
    file: Rc<str>,
    line: usize,
    /// Shared, so that aliases of aliases cannot fill the memory.
    value: Rc<YamlValue>,
    /// The levels of lists and maps in the value.
    depth: usize,
    /// The bytes of all its texts, and one more for each value in it.
    size: usize,
}

enum YamlValue {
    Null,
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<(String, Yaml)>),
}

impl Yaml {
    /// Reads a file whose top level must be a map. A missing file counts as an empty map.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_edited(path, Ok)
    }

    /// Like [`Self::read`], but passes the text through `edit` before it is parsed.
    pub fn read_edited(path: &Path, edit: impl FnOnce(String) -> Result<String>) -> Result<Self> {
        let exists = path.symlink_metadata().is_ok();
        let text = if exists { TextFile::clean(path).read_to_string()? } else { String::new() };
        let root = Self::parse(&edit(text)?, shown(path).into())?;
        root.entries()?;
        Ok(root)
    }

    fn parse(text: &str, file: Rc<str>) -> Result<Self> {
        let node = |line, value| {
            let size = if let YamlValue::Text(text) = &value { 1 + text.len() } else { 1 };
            Self { file: file.clone(), line, value: Rc::new(value), depth: 0, size }
        };
        let too_much = |line, what: String| {
            Error::new(format!("{file}, line {line}: with its aliases written out, this is {what}"))
                .help("use fewer aliases of aliases, or less nesting")
        };
        let too_deep = |line| too_much(line, format!("over {MAX_DEPTH} levels deep"));
        let mut size_of_aliases = 0;
        let broken = |line, why: &str| {
            let help = "it is not valid YAML; \
                        check the indentation, and the quotes and brackets before this place";
            Error::new(format!("{file}, line {line}: {why}")).help(help)
        };
        // Each list or map that is still open, with its line, its anchor and what it has so far.
        let mut open: Vec<(usize, usize, Vec<Self>)> = Vec::new();
        let mut anchors: HashMap<usize, Self> = HashMap::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                broken(error.marker().line().min(text.lines().count()), error.info())
            })?;
            let line = span.start.line();
            let is_alias = matches!(event, Event::Alias(_));
            let (anchor, done) = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                    return Err(too_deep(line));
                }
                Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                    open.push((line, anchor, Vec::new()));
                    continue;
                }
                Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                    if matches!(&*text, "" | "~" | "null") =>
                {
                    (anchor, node(line, YamlValue::Null))
                }
                Event::Scalar(text, _, anchor, _) => {
                    (anchor, node(line, YamlValue::Text(text.into_owned())))
                }
                Event::Alias(anchor) => match anchors.get(&anchor) {
                    // The parser gives 0 to whatever has no anchor.
                    Some(value) => (0, value.clone()),
                    None => return Err(broken(line, "this alias is inside its anchor")),
                },
                Event::SequenceEnd | Event::MappingEnd => {
                    let (line, anchor, items) = open.pop().unwrap_or_default();
                    let depth = 1 + items.iter().map(|item| item.depth).max().unwrap_or(0);
                    let size = 1 + items.iter().map(|item| item.size).sum::<usize>();
                    let is_list = event == Event::SequenceEnd;
                    let value = if is_list {
                        YamlValue::List(items)
                    } else {
                        YamlValue::Map(pairs(&items)?)
                    };
                    (anchor, Self { depth, size, ..node(line, value) })
                }
                _ => continue,
            };
            size_of_aliases += if is_alias { done.size } else { 0 };
            if size_of_aliases > MAX_SIZE {
                return Err(too_much(line, format!("over {} MiB", MAX_SIZE >> 20)));
            }
            if open.len() + done.depth > MAX_DEPTH {
                return Err(too_deep(line));
            }
            anchors.insert(anchor, done.clone());
            match open.last_mut() {
                Some((_, _, items)) => items.push(done),
                None => return Ok(done),
            }
        }
        Ok(node(1, YamlValue::Null))
    }

    /// The value at a path of keys such as "limits.memory", unless it is missing or empty.
    pub fn get(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |map, key| {
            let (_, value) = map.entries().ok()?.iter().rfind(|(name, _)| name == key)?;
            (!matches!(*value.value, YamlValue::Null)).then_some(value)
        })
    }

    /// Like [`Self::get`], but converts the value with `read`.
    pub fn value<'a, T>(
        &'a self,
        path: &str,
        read: impl FnOnce(&'a Self) -> Result<T>,
    ) -> Result<Option<T>> {
        // A value that should be a map, and is not, is an error rather than a missing key.
        if let Some(outer) = path.rsplit_once('.').and_then(|(outer, _)| self.get(outer)) {
            outer.entries()?;
        }
        self.get(path).map(read).transpose()
    }

    pub fn entries(&self) -> Result<&[(String, Self)]> {
        match &*self.value {
            YamlValue::Map(entries) => Ok(entries),
            YamlValue::Null => Ok(&[]),
            _ => Err(self.expected("lines of the form `key: value`")),
        }
    }

    pub fn items(&self) -> Result<&[Self]> {
        match &*self.value {
            YamlValue::List(items) => Ok(items),
            _ => Err(self.expected("a list")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &*self.value {
            YamlValue::Text(text) => Ok(text),
            _ => Err(self.expected("a single value")),
        }
    }

    pub fn number(&self) -> Result<f64> {
        let number = self.text()?.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.expected("a number"))
    }

    /// A positive number in a range that makes sense for a limit or a factor.
    pub fn amount(&self) -> Result<f64> {
        let amount = self.number().ok().filter(|amount| (0.001..=1e6).contains(amount));
        amount.ok_or_else(|| self.expected("a number from 0.001 to a million"))
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        match &*self.value {
            YamlValue::List(items) => {
                items.iter().map(|item| item.text().map(str::to_owned)).collect()
            }
            YamlValue::Null => Ok(Vec::new()),
            _ => Ok(self.text()?.split_whitespace().map(str::to_owned).collect()),
        }
    }

    /// The leading words that parse as numbers.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        Ok(self.words()?.iter().map_while(|word| word.parse().ok()).collect())
    }

    /// "problem.yaml, line 3"
    pub fn place(&self) -> String {
        format!("{}, line {}", self.file, self.line)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = if let YamlValue::Text(text) = &*self.value {
            format!("`{text}`")
        } else {
            "this".to_owned()
        };
        Error::new(format!("{}: {found} cannot stand here", self.place()))
            .help(format!("it should be {what}"))
    }
}

/// Pairs up alternating keys and values. The merge key `<<` inherits another map's entries.
fn pairs(items: &[Yaml]) -> Result<Vec<(String, Yaml)>> {
    let (mut pairs, mut names) = (Vec::new(), HashSet::new());
    for [key, value] in items.as_chunks().0 {
        match key.text()? {
            "<<" => {
                let inherited = value.entries()?.iter();
                pairs.extend(inherited.filter(|(name, _)| names.insert(name.as_str())).cloned());
            }
            name => {
                names.insert(name);
                pairs.push((name.to_owned(), value.clone()));
            }
        }
    }
    Ok(pairs)
}
