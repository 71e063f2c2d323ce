//! Finds the ways in which inputs can be read as headers, and as what those announce.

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
        let blank = (count == rest.len() + 1).then_some(&[][..]);
        let lines = rest.split_off(..count - usize::from(blank.is_some()))?;
        for line in lines.iter().map(Vec::as_slice).chain(blank) {
            self.line.fits(line, fields).then(|| visit(line, fields))?;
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

    /// Whether it is another layout that is about as likely.
    pub fn rivals(&self, best: &Self) -> bool {
        self != best && self.cost <= best.cost + 1
    }

    fn sizes_used(&self) -> usize {
        let fields = self.parts.iter().flat_map(|part| part.sizes()).map(|size| size.field);
        fields.collect::<std::collections::BTreeSet<_>>().len()
    }
}

fn test_count(lines: &Lines) -> Option<usize> {
    let [count] = lines.first()?[..] else { return None };
    count.parse().ok().filter(|count| (1..lines.len()).contains(count))
}

/// The layouts that all of the texts fit, likeliest first.
pub fn layouts(texts: &[Lines]) -> Vec<Layout> {
    let Some(guide) = texts.iter().max_by_key(|lines| lines.iter().map(Vec::len).sum::<usize>())
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for has_tests in [false, true].into_iter().filter(|&has| !has || test_count(guide).is_some()) {
        let mut search = Search { texts, found: &mut found, work_left: 10_000_000 };
        let start = Layout { has_tests, parts: Vec::new(), cost: usize::from(has_tests) };
        search.extend(&start, &guide[usize::from(has_tests)..], &Fields::new());
    }
    found.sort_by_key(|layout| (layout.cost, std::cmp::Reverse(layout.sizes_used())));
    found
}

/// Reads the start of one text in every way, and keeps the ways that fit all of the texts.
struct Search<'a> {
    texts: &'a [Lines<'a>],
    found: &'a mut Vec<Layout>,
    /// In lines looked at.
    work_left: isize,
}

impl Search<'_> {
    fn extend(&mut self, layout: &Layout, rest: &[Vec<&str>], fields: &Fields) {
        const SLACK: usize = 3;
        let cheapest = self.found.iter().map(|layout| layout.cost).min().unwrap_or(16);
        if layout.cost > cheapest + SLACK || self.work_left < 0 {
            return;
        }
        let mut work = 500;
        let is_whole = !layout.parts.is_empty() && (layout.has_tests || rest.is_empty());
        if is_whole
            && self.texts.iter().all(|lines| layout.walk(lines, |_, _, _| work += 1).is_some())
        {
            self.found.push(layout.clone());
        }
        let mut options = Vec::new();
        for (part, cost) in next_parts(layout, rest, fields) {
            let (mut later, mut fields) = (rest, fields.clone());
            if part.pass(&mut later, &mut fields, &mut |_, _| work += 1).is_some() {
                let parts = [&layout.parts[..], &[part]].concat();
                options.push((
                    Layout { parts, cost: layout.cost + cost, ..*layout },
                    later,
                    fields,
                ));
            }
        }
        self.work_left -= work;
        // Finding a cheap layout early cuts off most of the others.
        options.sort_by_key(|(layout, rest, _)| (layout.cost, rest.len()));
        options.iter().for_each(|(layout, rest, fields)| self.extend(layout, rest, fields));
    }
}

/// What the next lines might be, each with its cost.
fn next_parts(layout: &Layout, rest: &[Vec<&str>], fields: &Fields) -> Vec<(Part, usize)> {
    if layout.parts.len() == MOST_PARTS {
        return Vec::new();
    }
    let next = rest.first().map_or(&[][..], Vec::as_slice);
    let is_number = |token: &&str| token.parse::<i128>().is_ok();
    let sizes = (0..fields.len()).flat_map(|field| [0, 1].map(|less| Size { field, less }));
    let sizes: Vec<(Size, usize)> =
        sizes.filter_map(|size| Some((size, size.of(fields)?))).collect();

    let mut lines = Vec::new();
    for &(size, length) in &sizes {
        let is_digits = next.iter().all(is_number) && length <= COINCIDENCE;
        lines.push((Line::Row(size), size.less + usize::from(length <= 1)));
        lines.extend((size.less == 0).then_some((Line::Word(size), 3 * usize::from(is_digits))));
    }
    for start in 1..next.len().min(3) + 1 {
        let cost = if next.len() - start > COINCIDENCE { 1 } else { 3 };
        lines.extend((0..start).map(|count| (Line::Counted { count, start }, cost + start - 1)));
    }
    let starts_with_word = next.len() > 1 && !is_number(&next[0]);
    let fixed = if next.len() > WIDEST_HEADER { 5 } else { 0 };

    let once = lines.iter().copied().chain([(Line::Fixed(next.len()), 2 + fixed), (Line::Open, 6)]);
    let once = once.filter(|(line, _)| !rest.is_empty() || matches!(line, Line::Row(_)));
    let mut parts: Vec<(Part, usize)> =
        once.map(|(line, cost)| (Part { times: Times::Once, line }, cost)).collect();
    let fixed = fixed + usize::from(next.len() > COINCIDENCE) + 2 * usize::from(starts_with_word);
    lines.extend([(Line::Fixed(next.len()), fixed), (Line::Keyed, 1), (Line::Open, 4)]);
    let heights = sizes.iter().filter(|&&(_, height)| height > 0 || layout.has_tests);
    let heights =
        heights.map(|&(size, height)| (Times::Sized(size), size.less + usize::from(height == 0)));
    for (times, extra) in
        heights.chain((!layout.has_tests && rest.len() > 1).then_some((Times::ToEnd, 4)))
    {
        // With no rows here, only other tests can show how wide they are.
        let unseen = (2..=3)
            .map(|width| (Line::Fixed(width), 0))
            .filter(|(line, _)| *line != Line::Fixed(next.len()));
        parts.extend(
            lines
                .iter()
                .copied()
                .chain(unseen)
                .map(|(line, cost)| (Part { times, line }, cost + extra)),
        );
    }
    parts
}
