//! Writes a layout as the text of a shape.

use std::collections::{BTreeMap, HashSet};

use super::column::{Column, Purpose, count_bounds, quoted};
use super::layout::{InputLayout, LineKind, Repetition, Section, SizeField, TokenLines};
use crate::shape::expr::Interval;

/// How much structure to infer from values that happen to lie within a header's sizes. Each level
/// includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Inference {
    None,
    /// Values that are at most a size are indices, and may be a permutation or parents.
    Indices,
    /// Lines that start with two indices are edges.
    Graphs,
    /// Graphs are connected.
    Connected,
}

/// What was seen in the lines of one section.
#[derive(Default)]
struct SectionStats<'a> {
    /// The columns for each first token of a keyed line. Other lines have the key "".
    columns: BTreeMap<&'a str, Vec<Column>>,
    lines: usize,
    widest: usize,
    has_repeats: bool,
    /// On some line the first of the last two tokens is the larger.
    has_descending_pair: bool,
}

/// `None` if the lines turn out not to suit the layout.
pub fn describe(
    layout: &InputLayout,
    texts: &[TokenLines],
    inference: Inference,
    purpose: Purpose,
) -> Option<String> {
    let mut stats: Vec<SectionStats> =
        layout.sections.iter().map(|_| SectionStats::default()).collect();
    for lines in texts {
        layout.walk(lines, |at, line, fields| {
            stats[at].add(layout.sections[at].line, line, fields)
        })?;
    }
    let mut writer = ShapeWriter {
        layout,
        inference,
        purpose,
        fields: Vec::new(),
        used_names: HashSet::from(["t".to_owned()]),
    };
    let lines =
        layout.sections.iter().zip(&stats).map(|(&section, stats)| writer.section(section, stats));
    let body = lines.collect::<Option<Vec<_>>>()?.join("; ");
    if !layout.has_tests {
        return Some(body);
    }
    let high = texts.iter().filter_map(|lines| lines[0][0].parse().ok()).max()?;
    Some(format!("t:{}; tests t {{ {body} }}", count_bounds(Interval { low: 1, high }, purpose)))
}

impl<'a> SectionStats<'a> {
    fn add(&mut self, kind: LineKind, line: &[&'a str], fields: &[Option<usize>]) {
        // The tokens from `list_start` on all go into one column.
        let (key, tokens, list_start) = match kind {
            LineKind::Keyed => (line[0], &line[1..], usize::MAX),
            LineKind::Fixed(_) => ("", line, usize::MAX),
            LineKind::Counted { start, .. } => ("", line, start),
            LineKind::Row(_) | LineKind::Word(_) | LineKind::Open => ("", line, 0),
        };
        let columns = self.columns.entry(key).or_default();
        let width = if list_start == usize::MAX { tokens.len() } else { list_start + 1 };
        columns.resize(columns.len().max(width), Column::default());
        for (at, token) in tokens.iter().enumerate() {
            columns[at.min(list_start)].add(token, fields, at.saturating_sub(list_start));
        }
        self.lines += 1;
        self.widest = self.widest.max(line.len());
        self.has_repeats |= list_start == 0 && HashSet::<&&str>::from_iter(line).len() < line.len();
        // With the length first, digits compare as numbers do.
        self.has_descending_pair |= matches!(line, [.., a, b] if (a.len(), a) > (b.len(), b));
    }

    fn unkeyed(&self) -> Vec<Column> {
        self.columns.get("").cloned().unwrap_or_default()
    }
}

struct ShapeWriter<'a> {
    layout: &'a InputLayout,
    inference: Inference,
    purpose: Purpose,
    /// The names of the header fields so far.
    fields: Vec<String>,
    used_names: HashSet<String>,
}

impl ShapeWriter<'_> {
    fn section(&mut self, section: Section, stats: &SectionStats) -> Option<String> {
        if let Some(graph) = self.graph(section, stats) {
            return Some(graph);
        }
        let outer = self.used_names.clone();
        let line = self.line(section, stats)?;
        let count = match section.repetition {
            Repetition::Once => return Some(line),
            Repetition::Sized(size) => self.size(size),
            Repetition::ToEnd => count_bounds(Interval::point(stats.lines as i128), self.purpose),
        };
        self.used_names = outer;
        Some(format!("repeat {count} {{ {line} }}"))
    }

    fn line(&mut self, section: Section, stats: &SectionStats) -> Option<String> {
        let mut columns = stats.unkeyed();
        Some(match section.line {
            LineKind::Fixed(0) => "\"\"".to_owned(),
            LineKind::Fixed(_) if section.is_header() => {
                columns.iter().map(|column| self.field(column)).collect::<Vec<_>>().join(" ")
            }
            LineKind::Fixed(width) => {
                columns.resize(width, Column::default());
                self.scalars(&columns, stats)
            }
            LineKind::Row(size) => self.row(size, &columns.pop().unwrap_or_default(), stats),
            LineKind::Word(size) => {
                let alphabet = columns.pop()?.alphabet(self.purpose);
                format!("{}[{}]:{alphabet}", self.name("s"), self.size(size))
            }
            LineKind::Counted { count, .. } => {
                let list = columns.pop()?;
                let mut length = String::new();
                let mut items = Vec::new();
                for (at, column) in columns.iter().enumerate() {
                    let name = self.name(if at == count { "k" } else { "xyz" });
                    items.push(column.declaration(&name, self.purpose));
                    if at == count {
                        length = name;
                    }
                }
                format!("{} {}", items.join(" "), self.list(&length, &list))
            }
            LineKind::Keyed => self.choices(stats)?,
            LineKind::Open => {
                let length = count_bounds(Interval::point(stats.widest as i128), self.purpose);
                self.list(&length, &columns.pop()?)
            }
        })
    }

    fn field(&mut self, column: &Column) -> String {
        let is_size = self.is_size(self.fields.len());
        let name = self.name(match (is_size, column.has_numbers()) {
            (true, _) => "nmq",
            (false, true) if self.fields.is_empty() => "n",
            (false, true) => "kxyz",
            (false, false) => "s",
        });
        let may_be_index = !is_size && self.purpose != Purpose::Draft;
        let as_index = self
            .index_bounds(column)
            .filter(|_| may_be_index)
            .map(|bounds| format!("{name}:{bounds}"));
        self.fields.push(name.clone());
        as_index.unwrap_or_else(|| column.declaration(&name, self.purpose))
    }

    fn scalars(&mut self, columns: &[Column], stats: &SectionStats) -> String {
        let bounds: Vec<Option<String>> =
            columns.iter().map(|column| self.index_bounds(column)).collect();
        let range = match &bounds[..] {
            [.., Some(left), Some(right)] if left == right && !stats.has_descending_pair => {
                left.split_once("..")
            }
            _ => None,
        };
        let before_range = columns.len() - range.map_or(0, |_| 2);
        let mut items: Vec<String> = Vec::new();
        for (column, bounds) in columns.iter().zip(&bounds).take(before_range) {
            items.push(match bounds {
                Some(bounds) => format!("{}:{bounds}", self.name("ij")),
                None => self.declaration(if column.has_numbers() { "xyzw" } else { "s" }, column),
            });
        }
        if let Some((low, high)) = range {
            let (left, right) = (self.name("l"), self.name("r"));
            items.push(format!("{left}:{low}..{high} {right}:{left}..{high}"));
        }
        items.join(" ")
    }

    fn choices(&mut self, stats: &SectionStats) -> Option<String> {
        const MAX_KEYS: usize = 8;
        let widths: HashSet<usize> = stats.columns.values().map(Vec::len).collect();
        let is_regular =
            |columns: &Vec<Column>| columns.iter().all(|column| column.count == columns[0].count);
        let are_keys_informative = widths.len() > 1 || stats.columns.len() < stats.lines;
        if stats.columns.len() > MAX_KEYS
            || !are_keys_informative
            || !stats.columns.values().all(is_regular)
        {
            return None;
        }
        let unordered = SectionStats { has_descending_pair: true, ..SectionStats::default() };
        let mut choices = Vec::new();
        for (key, columns) in &stats.columns {
            let outer = self.used_names.clone();
            let choice =
                format!("{} {}", quoted("", key.chars()), self.scalars(columns, &unordered));
            choices.push(choice.trim().to_owned());
            self.used_names = outer;
        }
        Some(format!("either {{ {} }}", choices.join(" | ")))
    }

    fn row(&mut self, size: SizeField, column: &Column, stats: &SectionStats) -> String {
        let length = self.size(size);
        let field = self.fields[size.field].clone();
        let is_within =
            self.inference > Inference::None && column.is_within.get(size.field) == Some(&true);
        let zero_based = if column.has_zero() { " zero-based" } else { "" };
        match size.minus {
            0 if is_within
                && !stats.has_repeats
                && (column.count > 3 || self.purpose != Purpose::Draft) =>
            {
                format!("{}[{length}]:{} distinct", self.name("p"), indices(&field, column))
            }
            1 if is_within && !column.is_above_position => format!("parents({field}){zero_based}"),
            _ => self.list(&length, column),
        }
    }

    fn list(&mut self, length: &str, column: &Column) -> String {
        if !column.has_numbers() {
            return format!("across {length} {{ {} }}", self.declaration("s", column));
        }
        // The values of a small sample are often within its sizes by chance.
        let as_index = self.index_bounds(column).filter(|_| self.purpose != Purpose::Draft);
        let bounds = as_index.unwrap_or_else(|| column.bounds(self.purpose));
        format!("{}[{length}]:{bounds}", self.name("abcd"))
    }

    fn graph(&mut self, section: Section, stats: &SectionStats) -> Option<String> {
        let Section { repetition: Repetition::Sized(size), line: LineKind::Fixed(2..) } = section
        else {
            return None;
        };
        if self.inference < Inference::Graphs {
            return None;
        }
        let columns = stats.unkeyed();
        let [from, to, on_each @ ..] = &columns[..] else { return None };
        let holds_ends = |&field: &usize| from.is_within[field] && to.is_within[field];
        let head = if size.minus == 1 && holds_ends(&size.field) {
            format!("tree({})", self.fields[size.field])
        } else {
            // A statement gives the number of vertices before that of edges.
            let fields =
                if self.purpose == Purpose::Draft { size.field } else { self.fields.len() };
            let vertices = (0..fields).filter(|&field| field != size.field).find(holds_ends)?;
            // After a list of that length, pairs are more often ranges of it than edges.
            if self.purpose == Purpose::Draft
                && self.is_size(vertices)
                && !stats.has_descending_pair
            {
                return None;
            }
            let connected = if self.inference == Inference::Connected { " connected" } else { "" };
            format!("graph({},{}){connected}", self.fields[vertices], self.size(size))
        };
        let mut words = vec![head];
        if from.has_zero() || to.has_zero() {
            words.push("zero-based".to_owned());
        }
        words.extend(on_each.iter().map(|column| self.declaration("w", column)));
        Some(words.join(" "))
    }

    /// Declares a column under a new name from these letters.
    fn declaration(&mut self, letters: &str, column: &Column) -> String {
        column.declaration(&self.name(letters), self.purpose)
    }

    /// Bounds by the first field that holds every value, if there is one.
    fn index_bounds(&self, column: &Column) -> Option<String> {
        let field = column.is_within.iter().position(|&is_within| is_within)?;
        (self.inference > Inference::None).then(|| indices(&self.fields[field], column))
    }

    fn is_size(&self, field: usize) -> bool {
        self.layout
            .sections
            .iter()
            .flat_map(|section| section.sizes())
            .any(|size| size.field == field)
    }

    fn size(&self, SizeField { field, minus }: SizeField) -> String {
        format!("{}{}", self.fields[field], if minus == 1 { "-1" } else { "" })
    }

    /// The first of these letters that is free, or else the first letter with a number.
    fn name(&mut self, letters: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let mut names = letters.chars().map(String::from).chain(numbered);
        names.find(|name| self.used_names.insert(name.clone())).unwrap_or_default()
    }
}

fn indices(field: &str, column: &Column) -> String {
    if column.has_zero() { format!("0..{field}-1") } else { format!("1..{field}") }
}
