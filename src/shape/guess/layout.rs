//! Finds the ways in which inputs can be read as headers, and as sections sized by them.

use std::collections::{BTreeMap, HashSet};

/// The tokens of each line.
pub type TokenLines<'a> = Vec<Vec<&'a str>>;

/// The numbers of the headers so far, where they could be sizes.
pub type Fields = Vec<Option<usize>>;

/// Lines with more tokens than this are data, except perhaps for a count at their start.
const WIDEST_HEADER: usize = 6;
const MAX_SECTIONS: usize = 8;
/// Up to this value, a number equals some length too often to mean anything by itself.
const COINCIDENCE: usize = 4;

#[derive(Clone, Default, PartialEq)]
pub struct InputLayout {
    /// The first line says how many times the sections occur.
    pub has_tests: bool,
    pub sections: Vec<Section>,
    /// A penalty: the higher, the less likely the layout.
    pub cost: usize,
}

/// Consecutive lines of one kind.
#[derive(Clone, Copy, PartialEq)]
pub struct Section {
    pub repetition: Repetition,
    pub line: LineKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repetition {
    Once,
    Sized(SizeField),
    ToEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    /// This many tokens. On a line that occurs once, they are a header.
    Fixed(usize),
    Row(SizeField),
    /// One word of this length.
    Word(SizeField),
    /// `start` tokens, of which the one at `count` says how many more there are.
    Counted {
        count: usize,
        start: usize,
    },
    /// The first token says what kind of line it is.
    Keyed,
    /// Any number of tokens.
    Open,
}

/// A size that a header gives: a field, minus 0 or 1.
#[derive(Clone, Copy, PartialEq)]
pub struct SizeField {
    pub field: usize,
    pub minus: usize,
}

impl SizeField {
    pub fn of(self, fields: &Fields) -> Option<usize> {
        fields[self.field]?.checked_sub(self.minus)
    }
}

impl LineKind {
    fn fits(self, line: &[&str], fields: &Fields) -> bool {
        match self {
            Self::Fixed(width) => line.len() == width,
            Self::Row(size) => size.of(fields) == Some(line.len()),
            Self::Word(size) => {
                matches!(line, [word] if size.of(fields) == Some(word.chars().count()))
            }
            Self::Counted { count, start } => {
                line.len() >= start && line[count].parse() == Ok(line.len() - start)
            }
            Self::Keyed | Self::Open => !line.is_empty(),
        }
    }
}

impl Section {
    /// Consumes the lines of this section, and gives `visit` each of them.
    fn consume<'a>(
        self,
        rest: &mut &[Vec<&'a str>],
        fields: &mut Fields,
        visit: &mut impl FnMut(&[&'a str], &Fields),
    ) -> Option<()> {
        let count = match self.repetition {
            Repetition::Once => 1,
            Repetition::Sized(size) => size.of(fields)?,
            Repetition::ToEnd => rest.len(),
        };
        // Blank lines at the very end have been dropped.
        let blank =
            (count == rest.len() + 1 && self.repetition == Repetition::Once).then_some(&[][..]);
        let lines = rest.split_off(..count - usize::from(blank.is_some()))?;
        for line in lines.iter().map(Vec::as_slice).chain(blank) {
            if !self.line.fits(line, fields) {
                return None;
            }
            visit(line, fields);
            if self.is_header() {
                fields.extend(line.iter().map(|token| token.parse().ok()));
            }
        }
        Some(())
    }

    pub fn is_header(self) -> bool {
        self.repetition == Repetition::Once && matches!(self.line, LineKind::Fixed(_))
    }

    pub fn sizes(self) -> impl Iterator<Item = SizeField> {
        let height = if let Repetition::Sized(size) = self.repetition { Some(size) } else { None };
        let width = if let LineKind::Row(size) | LineKind::Word(size) = self.line {
            Some(size)
        } else {
            None
        };
        height.into_iter().chain(width)
    }
}

impl InputLayout {
    /// Gives `visit` each line with the index of its section. `None` if the text does not fit.
    pub fn walk<'a>(
        &self,
        lines: &TokenLines<'a>,
        mut visit: impl FnMut(usize, &[&'a str], &Fields),
    ) -> Option<()> {
        let tests = if self.has_tests { test_count(lines)? } else { 1 };
        let mut rest = &lines[usize::from(self.has_tests)..];
        for _ in 0..tests {
            let mut fields = Fields::new();
            for (at, section) in self.sections.iter().enumerate() {
                section
                    .consume(&mut rest, &mut fields, &mut |line, fields| visit(at, line, fields))?;
            }
        }
        rest.is_empty().then_some(())
    }

    fn is_about_as_likely(&self, best: &Self) -> bool {
        self.cost <= best.cost + 2
    }

    fn sizes_used(&self) -> usize {
        let fields =
            self.sections.iter().flat_map(|section| section.sizes()).map(|size| size.field);
        fields.collect::<HashSet<_>>().len()
    }
}

fn test_count(lines: &TokenLines) -> Option<usize> {
    let [count] = lines.first()?[..] else { return None };
    count.parse().ok().filter(|count| (1..lines.len()).contains(count))
}

/// A layout that covers the start of a text.
struct PartialLayout<'a> {
    layout: InputLayout,
    /// The lines that the layout does not cover yet.
    rest: &'a [Vec<&'a str>],
    fields: Fields,
}

/// The layouts that all of the texts fit, likeliest first.
///
/// This is a best-first search over the prefixes of the longest text. A complete layout is kept if
/// it fits the other texts too.
pub fn layouts(texts: &[TokenLines]) -> Vec<InputLayout> {
    const MAX_STEPS: usize = 1000;
    let Some(longest) = texts.iter().max_by_key(|lines| lines.iter().map(Vec::len).sum::<usize>())
    else {
        return Vec::new();
    };
    // Keyed by (cost, lines left, serial): the cheapest first, then the furthest, then the oldest.
    let mut open = BTreeMap::new();
    for has_tests in [false, true].into_iter().filter(|&has| !has || test_count(longest).is_some())
    {
        let start = InputLayout { has_tests, sections: Vec::new(), cost: usize::from(has_tests) };
        open.insert(
            (start.cost, 0, 0),
            PartialLayout {
                rest: &longest[usize::from(has_tests)..],
                fields: Fields::new(),
                layout: start,
            },
        );
    }
    let mut found: Vec<InputLayout> = Vec::new();
    let mut serial = 0;
    for _ in 0..MAX_STEPS {
        let Some((_, PartialLayout { layout, rest, fields })) = open.pop_first() else { break };
        if found.first().is_some_and(|best| !layout.is_about_as_likely(best)) {
            break;
        }
        let is_whole = !layout.sections.is_empty() && (layout.has_tests || rest.is_empty());
        if is_whole && texts.iter().all(|lines| layout.walk(lines, |_, _, _| {}).is_some()) {
            found.push(layout);
            continue;
        }
        for (section, cost) in next_sections(&layout, rest, &fields) {
            let mut later = rest;
            let mut fields = fields.clone();
            if section.consume(&mut later, &mut fields, &mut |_, _| {}).is_some() {
                let sections = [&layout.sections[..], &[section]].concat();
                let longer = InputLayout { sections, cost: layout.cost + cost, ..layout };
                serial += 1;
                open.insert(
                    (longer.cost, later.len(), serial),
                    PartialLayout { layout: longer, rest: later, fields },
                );
            }
        }
    }
    found.sort_by_key(|layout| (layout.cost, std::cmp::Reverse(layout.sizes_used())));
    found
}

/// What the next lines might be, each with its cost. The commonest kinds cost 2.
fn next_sections(
    layout: &InputLayout,
    rest: &[Vec<&str>],
    fields: &Fields,
) -> Vec<(Section, usize)> {
    if layout.sections.len() == MAX_SECTIONS {
        return Vec::new();
    }
    let next = rest.first().map_or(&[][..], Vec::as_slice);
    let sizes = (0..fields.len()).flat_map(|field| [0, 1].map(|minus| SizeField { field, minus }));
    let sizes: Vec<(SizeField, usize)> =
        sizes.filter_map(|size| Some((size, size.of(fields)?))).collect();
    let lines = line_kinds(next, &sizes);
    let mut sections = Vec::new();
    let mut add = |repetition, line, cost| sections.push((Section { repetition, line }, 2 + cost));
    for &(line, cost) in &lines {
        match line {
            LineKind::Row(_) => add(Repetition::Once, line, cost),
            _ if rest.is_empty() || line == LineKind::Keyed => {}
            // A header that is as long as some size is more likely a row.
            LineKind::Fixed(width) => add(Repetition::Once, line, cost + usize::from(width > 1)),
            _ => add(Repetition::Once, line, cost),
        }
        for &(size, height) in sizes.iter().filter(|&&(_, height)| height > 0 && !next.is_empty()) {
            add(Repetition::Sized(size), line, cost + size.minus + usize::from(height == 1));
        }
        if !layout.has_tests && rest.len() > 1 {
            add(Repetition::ToEnd, line, cost + 5);
        }
    }
    // With no rows here, only other tests can show how wide they are.
    for &(size, _) in sizes.iter().filter(|&&(_, height)| height == 0 && layout.has_tests) {
        (2..=3).for_each(|width| add(Repetition::Sized(size), LineKind::Fixed(width), 1));
    }
    sections
}

/// The kinds that a line could be of, each with what it costs beyond the commonest.
fn line_kinds(line: &[&str], sizes: &[(SizeField, usize)]) -> Vec<(LineKind, usize)> {
    let is_number = |token: &&str| token.parse::<i128>().is_ok();
    let starts_with_word = line.len() > 1 && !is_number(&line[0]);
    let fixed = match line.len() {
        0..=COINCIDENCE => 0,
        width if width <= WIDEST_HEADER => 2,
        _ => 5,
    };
    let mut kinds = vec![
        (LineKind::Fixed(line.len()), fixed + usize::from(starts_with_word)),
        (LineKind::Keyed, if starts_with_word { 0 } else { 4 }),
        (LineKind::Open, 6),
    ];
    let are_numbers = line.iter().all(is_number);
    let are_binary = line.iter().all(|token| token.bytes().all(|c| b"01".contains(&c)));
    for &(size, length) in sizes {
        let is_bits = are_binary && length > 2;
        let is_digits = are_numbers && length <= COINCIDENCE && !is_bits;
        kinds.push((LineKind::Row(size), size.minus + usize::from(length <= 1)));
        kinds.extend(
            (size.minus == 0).then_some((LineKind::Word(size), 3 * usize::from(is_digits))),
        );
    }
    for start in 1..=line.len().min(3) {
        let cost = if line.len() - start > COINCIDENCE { 0 } else { 3 };
        kinds
            .extend((0..start).map(|count| (LineKind::Counted { count, start }, cost + start - 1)));
    }
    kinds
}
