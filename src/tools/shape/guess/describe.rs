//! Writes a layout as the text of a shape.

use std::collections::{BTreeMap, HashSet};

use super::column::{Column, Purpose, count_bounds, quoted};
use super::layout::{Layout, Line, Lines, Part, Size, Times};
use crate::tools::shape::expr::Span;

/// How much of what the values seem to have to do with the sizes is taken for a rule.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Ties {
    None,
    /// Values that are at most a size are indices, and may be a permutation or parents.
    Indices,
    /// Lines that start with two indices are edges.
    Graphs,
    Connected,
}

/// What was seen in the lines of one part.
#[derive(Default)]
struct Seen<'a> {
    /// For each key, or else under "".
    columns: BTreeMap<&'a str, Vec<Column>>,
    lines: usize,
    widest: usize,
    has_repeats: bool,
    /// On some line the first of the last two tokens is the larger.
    has_falling_pair: bool,
}

/// `None` if the lines turn out not to suit the layout.
pub fn describe(layout: &Layout, texts: &[Lines], ties: Ties, purpose: Purpose) -> Option<String> {
    let mut seen: Vec<Seen> = layout.parts.iter().map(|_| Seen::default()).collect();
    for lines in texts {
        layout.walk(lines, |at, line, fields| seen[at].add(layout.parts[at].line, line, fields))?;
    }
    let mut writer = Writer {
        layout,
        ties,
        purpose,
        fields: Vec::new(),
        taken: HashSet::from(["t".to_owned()]),
    };
    let lines = layout.parts.iter().zip(&seen).map(|(&part, seen)| writer.part(part, seen));
    let body = lines.collect::<Option<Vec<_>>>()?.join("; ");
    if !layout.has_tests {
        return Some(body);
    }
    let most = texts.iter().filter_map(|lines| lines[0][0].parse().ok()).max()?;
    Some(format!("t:{}; tests t {{ {body} }}", count_bounds(Span { least: 1, most }, purpose)))
}

impl<'a> Seen<'a> {
    fn add(&mut self, form: Line, line: &[&'a str], fields: &[Option<usize>]) {
        // The tokens from `list_start` on all go into one column.
        let (key, tokens, list_start) = match form {
            Line::Keyed => (line[0], &line[1..], usize::MAX),
            Line::Fixed(_) => ("", line, usize::MAX),
            Line::Counted { start, .. } => ("", line, start),
            Line::Row(_) | Line::Word(_) | Line::Open => ("", line, 0),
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
        self.has_falling_pair |= matches!(line, [.., a, b] if (a.len(), a) > (b.len(), b));
    }

    fn plain(&self) -> Vec<Column> {
        self.columns.get("").cloned().unwrap_or_default()
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    ties: Ties,
    purpose: Purpose,
    /// The names of the header fields so far.
    fields: Vec<String>,
    taken: HashSet<String>,
}

impl Writer<'_> {
    fn part(&mut self, part: Part, seen: &Seen) -> Option<String> {
        if let Some(graph) = self.graph(part, seen) {
            return Some(graph);
        }
        let outer = self.taken.clone();
        let line = self.line(part, seen)?;
        let count = match part.times {
            Times::Once => return Some(line),
            Times::Sized(size) => self.size(size),
            Times::ToEnd => count_bounds(Span::only(seen.lines as i128), self.purpose),
        };
        self.taken = outer;
        Some(format!("repeat {count} {{ {line} }}"))
    }

    fn line(&mut self, part: Part, seen: &Seen) -> Option<String> {
        let mut columns = seen.plain();
        Some(match part.line {
            Line::Fixed(0) => "\"\"".to_owned(),
            Line::Fixed(_) if part.is_header() => {
                columns.iter().map(|column| self.field(column)).collect::<Vec<_>>().join(" ")
            }
            Line::Fixed(width) => {
                columns.resize(width, Column::default());
                self.scalars(&columns, seen)
            }
            Line::Row(size) => self.row(size, &columns.pop().unwrap_or_default(), seen),
            Line::Word(size) => {
                let alphabet = columns.pop()?.alphabet(self.purpose);
                format!("{}[{}]:{alphabet}", self.name("s"), self.size(size))
            }
            Line::Counted { count, .. } => {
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
            Line::Keyed => self.choices(seen)?,
            Line::Open => {
                let length = count_bounds(Span::only(seen.widest as i128), self.purpose);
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
        let is_tied = !is_size && self.purpose != Purpose::Draft;
        let tied =
            self.index_bounds(column).filter(|_| is_tied).map(|bounds| format!("{name}:{bounds}"));
        self.fields.push(name.clone());
        tied.unwrap_or_else(|| column.declaration(&name, self.purpose))
    }

    fn scalars(&mut self, columns: &[Column], seen: &Seen) -> String {
        let bounds: Vec<Option<String>> =
            columns.iter().map(|column| self.index_bounds(column)).collect();
        let range = match &bounds[..] {
            [.., Some(left), Some(right)] if left == right && !seen.has_falling_pair => {
                left.split_once("..")
            }
            _ => None,
        };
        let plain = columns.len() - range.map_or(0, |_| 2);
        let mut items: Vec<String> = Vec::new();
        for (column, bounds) in columns.iter().zip(&bounds).take(plain) {
            items.push(match bounds {
                Some(bounds) => format!("{}:{bounds}", self.name("ij")),
                None => self.declaration(if column.has_numbers() { "xyzw" } else { "s" }, column),
            });
        }
        if let Some((least, most)) = range {
            let (left, right) = (self.name("l"), self.name("r"));
            items.push(format!("{left}:{least}..{most} {right}:{left}..{most}"));
        }
        items.join(" ")
    }

    fn choices(&mut self, seen: &Seen) -> Option<String> {
        const MOST_KEYS: usize = 8;
        let widths: HashSet<usize> = seen.columns.values().map(Vec::len).collect();
        let is_regular =
            |columns: &Vec<Column>| columns.iter().all(|column| column.count == columns[0].count);
        let keys_tell = widths.len() > 1 || seen.columns.len() < seen.lines;
        if seen.columns.len() > MOST_KEYS || !keys_tell || !seen.columns.values().all(is_regular) {
            return None;
        }
        let unordered = Seen { has_falling_pair: true, ..Seen::default() };
        let mut choices = Vec::new();
        for (key, columns) in &seen.columns {
            let outer = self.taken.clone();
            let choice =
                format!("{} {}", quoted("", key.chars()), self.scalars(columns, &unordered));
            choices.push(choice.trim().to_owned());
            self.taken = outer;
        }
        Some(format!("either {{ {} }}", choices.join(" | ")))
    }

    fn row(&mut self, size: Size, column: &Column, seen: &Seen) -> String {
        let length = self.size(size);
        let field = self.fields[size.field].clone();
        let is_within = self.ties > Ties::None && column.is_within.get(size.field) == Some(&true);
        let zero_based = if column.has_zero() { " zero-based" } else { "" };
        match size.less {
            0 if is_within
                && !seen.has_repeats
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
        let tied = self.index_bounds(column).filter(|_| self.purpose != Purpose::Draft);
        let bounds = tied.unwrap_or_else(|| column.bounds(self.purpose));
        format!("{}[{length}]:{bounds}", self.name("abcd"))
    }

    fn graph(&mut self, part: Part, seen: &Seen) -> Option<String> {
        let Part { times: Times::Sized(size), line: Line::Fixed(2..) } = part else { return None };
        if self.ties < Ties::Graphs {
            return None;
        }
        let columns = seen.plain();
        let [from, to, on_each @ ..] = &columns[..] else { return None };
        let holds_ends = |&field: &usize| from.is_within[field] && to.is_within[field];
        let head = if size.less == 1 && holds_ends(&size.field) {
            format!("tree({})", self.fields[size.field])
        } else {
            let vertices =
                (0..self.fields.len()).filter(|&field| field != size.field).find(holds_ends)?;
            // After a list of that length, pairs are more often ranges of it than edges.
            if self.purpose == Purpose::Draft && self.is_size(vertices) && !seen.has_falling_pair {
                return None;
            }
            let connected = if self.ties == Ties::Connected { " connected" } else { "" };
            format!("graph({},{}){connected}", self.fields[vertices], self.size(size))
        };
        let mut words = vec![head];
        if from.has_zero() || to.has_zero() {
            words.push("zero-based".to_owned());
        }
        words.extend(on_each.iter().map(|column| self.declaration("w", column)));
        Some(words.join(" "))
    }

    /// Under a new name from these letters.
    fn declaration(&mut self, letters: &str, column: &Column) -> String {
        column.declaration(&self.name(letters), self.purpose)
    }

    /// Bounds by the first field that holds every value, if there is one.
    fn index_bounds(&self, column: &Column) -> Option<String> {
        let field = column.is_within.iter().position(|&is_within| is_within)?;
        (self.ties > Ties::None).then(|| indices(&self.fields[field], column))
    }

    fn is_size(&self, field: usize) -> bool {
        self.layout.parts.iter().flat_map(|part| part.sizes()).any(|size| size.field == field)
    }

    fn size(&self, Size { field, less }: Size) -> String {
        format!("{}{}", self.fields[field], if less == 1 { "-1" } else { "" })
    }

    /// The first of these letters that is free, or else one with a number.
    fn name(&mut self, letters: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let mut names = letters.chars().map(String::from).chain(numbered);
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}

fn indices(field: &str, column: &Column) -> String {
    if column.has_zero() { format!("0..{field}-1") } else { format!("1..{field}") }
}
