//! Finds the ways in which inputs can be read as headers, and as what those announce.

use std::collections::{BTreeMap, BTreeSet};

/// The tokens of each line.
pub type Lines<'a> = Vec<Vec<&'a str>>;

/// The numbers of the headers so far, where they could be sizes.
pub type Fields = Vec<Option<usize>>;

/// Lines with more tokens than this are data, except perhaps for a count at their start.
const WIDEST_HEADER: usize = 6;
const MOST_PARTS: usize = 8;
/// Up to this value, a number equals some length too often to mean anything by itself.
const COINCIDENCE: usize = 4;

#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    /// The first line says how many times the parts occur.
    pub has_tests: bool,
    pub parts: Vec<Part>,
    /// How unlikely it is.
    cost: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub times: Times,
    pub line: Line,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Times {
    Once,
    Sized(Size),
    ToEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    /// This many tokens. On a line that occurs once, they are a header.
    Fixed(usize),
    Row(Size),
    /// One word of this length.
    Word(Size),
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

/// A field of a header, less 0 or 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub field: usize,
    pub less: usize,
}

impl Size {
    pub fn of(self, fields: &Fields) -> Option<usize> {
        fields[self.field]?.checked_sub(self.less)
    }
}

impl Line {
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

impl Part {
    /// Passes the lines of this part, and gives `visit` each of them.
    fn pass<'a>(
        self,
        rest: &mut &[Vec<&'a str>],
        fields: &mut Fields,
        visit: &mut impl FnMut(&[&'a str], &Fields),
    ) -> Option<()> {
        let count = match self.times {
            Times::Once => 1,
            Times::Sized(size) => size.of(fields)?,
            Times::ToEnd => rest.len(),
        };
        // Blank lines at the very end have been dropped.
        let blank = (count == rest.len() + 1 && self.times == Times::Once).then_some(&[][..]);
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
        self.times == Times::Once && matches!(self.line, Line::Fixed(_))
    }

    pub fn sizes(self) -> impl Iterator<Item = Size> {
        let height = if let Times::Sized(size) = self.times { Some(size) } else { None };
        let width =
            if let Line::Row(size) | Line::Word(size) = self.line { Some(size) } else { None };
        height.into_iter().chain(width)
    }
}

impl Layout {
    /// Gives `visit` each line with the index of its part. `None` if the text does not fit.
    pub fn walk<'a>(
        &self,
        lines: &Lines<'a>,
        mut visit: impl FnMut(usize, &[&'a str], &Fields),
    ) -> Option<()> {
        let tests = if self.has_tests { test_count(lines)? } else { 1 };
        let mut rest = &lines[usize::from(self.has_tests)..];
        for _ in 0..tests {
            let mut fields = Fields::new();
            for (at, part) in self.parts.iter().enumerate() {
                part.pass(&mut rest, &mut fields, &mut |line, fields| visit(at, line, fields))?;
            }
        }
        rest.is_empty().then_some(())
    }

    fn is_about_as_likely(&self, best: &Self) -> bool {
        self.cost <= best.cost + 2
    }

    fn sizes_used(&self) -> usize {
        let fields = self.parts.iter().flat_map(|part| part.sizes()).map(|size| size.field);
        fields.collect::<BTreeSet<_>>().len()
    }
}

fn test_count(lines: &Lines) -> Option<usize> {
    let [count] = lines.first()?[..] else { return None };
    count.parse().ok().filter(|count| (1..lines.len()).contains(count))
}

/// The layouts that all of the texts fit, likeliest first.
///
/// The start of the longest text is read in every way, the cheapest first, and a way is kept if it
/// fits all of the texts.
pub fn layouts(texts: &[Lines]) -> Vec<Layout> {
    const MOST_STEPS: usize = 1000;
    let Some(guide) = texts.iter().max_by_key(|lines| lines.iter().map(Vec::len).sum::<usize>())
    else {
        return Vec::new();
    };
    // The key puts the cheapest first, then the one that has read furthest, then the oldest.
    let mut open = BTreeMap::new();
    for has_tests in [false, true].into_iter().filter(|&has| !has || test_count(guide).is_some()) {
        let start = Layout { has_tests, parts: Vec::new(), cost: usize::from(has_tests) };
        open.insert((start.cost, 0, 0), (start, &guide[usize::from(has_tests)..], Fields::new()));
    }
    let mut found: Vec<Layout> = Vec::new();
    let mut serial = 0;
    for _ in 0..MOST_STEPS {
        let Some((_, (layout, rest, fields))) = open.pop_first() else { break };
        if found.first().is_some_and(|best| !layout.is_about_as_likely(best)) {
            break;
        }
        let is_whole = !layout.parts.is_empty() && (layout.has_tests || rest.is_empty());
        if is_whole && texts.iter().all(|lines| layout.walk(lines, |_, _, _| {}).is_some()) {
            found.push(layout);
            continue;
        }
        for (part, cost) in next_parts(&layout, rest, &fields) {
            let mut later = rest;
            let mut fields = fields.clone();
            if part.pass(&mut later, &mut fields, &mut |_, _| {}).is_some() {
                let parts = [&layout.parts[..], &[part]].concat();
                let longer = Layout { parts, cost: layout.cost + cost, ..layout };
                serial += 1;
                open.insert((longer.cost, later.len(), serial), (longer, later, fields));
            }
        }
    }
    found.sort_by_key(|layout| (layout.cost, std::cmp::Reverse(layout.sizes_used())));
    found
}

/// What the next lines might be, each with its cost. The commonest kinds cost 2.
fn next_parts(layout: &Layout, rest: &[Vec<&str>], fields: &Fields) -> Vec<(Part, usize)> {
    if layout.parts.len() == MOST_PARTS {
        return Vec::new();
    }
    let next = rest.first().map_or(&[][..], Vec::as_slice);
    let sizes = (0..fields.len()).flat_map(|field| [0, 1].map(|less| Size { field, less }));
    let sizes: Vec<(Size, usize)> =
        sizes.filter_map(|size| Some((size, size.of(fields)?))).collect();
    let lines = line_kinds(next, &sizes);
    let mut parts = Vec::new();
    let mut add = |times, line, cost| parts.push((Part { times, line }, 2 + cost));
    for &(line, cost) in &lines {
        match line {
            Line::Row(_) => add(Times::Once, line, cost),
            _ if rest.is_empty() || line == Line::Keyed => {}
            // A header that is as long as some size is more likely a row.
            Line::Fixed(width) => add(Times::Once, line, cost + usize::from(width > 1)),
            _ => add(Times::Once, line, cost),
        }
        for &(size, height) in sizes.iter().filter(|&&(_, height)| height > 0 && !next.is_empty()) {
            add(Times::Sized(size), line, cost + size.less + usize::from(height == 1));
        }
        if !layout.has_tests && rest.len() > 1 {
            add(Times::ToEnd, line, cost + 5);
        }
    }
    // With no rows here, only other tests can show how wide they are.
    for &(size, _) in sizes.iter().filter(|&&(_, height)| height == 0 && layout.has_tests) {
        (2..=3).for_each(|width| add(Times::Sized(size), Line::Fixed(width), 1));
    }
    parts
}

/// The kinds that a line could be of, each with what it costs beyond the commonest.
fn line_kinds(line: &[&str], sizes: &[(Size, usize)]) -> Vec<(Line, usize)> {
    let is_number = |token: &&str| token.parse::<i128>().is_ok();
    let starts_with_word = line.len() > 1 && !is_number(&line[0]);
    let fixed = match line.len() {
        0..=COINCIDENCE => 0,
        width if width <= WIDEST_HEADER => 2,
        _ => 5,
    };
    let mut kinds = vec![
        (Line::Fixed(line.len()), fixed + usize::from(starts_with_word)),
        (Line::Keyed, if starts_with_word { 0 } else { 4 }),
        (Line::Open, 6),
    ];
    for &(size, length) in sizes {
        let is_digits = line.iter().all(is_number) && length <= COINCIDENCE;
        kinds.push((Line::Row(size), size.less + usize::from(length <= 1)));
        kinds.extend((size.less == 0).then_some((Line::Word(size), 3 * usize::from(is_digits))));
    }
    for start in 1..=line.len().min(3) {
        let cost = if line.len() - start > COINCIDENCE { 0 } else { 3 };
        kinds.extend((0..start).map(|count| (Line::Counted { count, start }, cost + start - 1)));
    }
    kinds
}
