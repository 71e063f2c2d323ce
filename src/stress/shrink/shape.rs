//! What can be changed in an input without breaking its format, when no validator would notice.
//!
//! The input is parsed as headers and the rows and blocks that they announce, in every way that
//! fits. Only what all the simplest parses agree on is trusted.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::count::{Count, Sequence};
use super::draft::{Draft, Spot};
use super::layout::{self, WIDEST_HEADER};

/// Up to this value, a number equals some length too often to mean anything by itself.
const COINCIDENCE: usize = 4;

/// How unlikely it is that a part of an input is announced by nothing.
const HEADER_COST: u32 = 2;
const RAGGED_COST: u32 = 3;
const UNCOUNTED_COST: u32 = 4;
const MOST_COST: u32 = 8;
const MOST_PARTS: usize = 7;

#[derive(Clone, Default)]
pub struct Shape {
    pub counts: Vec<Count>,
    /// For each line that holds values rather than sizes, the token at which they start.
    pub values_from: BTreeMap<usize, usize>,
    cost: u32,
}

impl Shape {
    /// `draft` must have no removed lines.
    pub fn of(draft: &Draft) -> Self {
        let whole = Self::of_section(draft, 0..draft.line_numbers().len());
        let Some(tests) = layout::tests(draft) else {
            return whole;
        };
        let mut by_test = Self { cost: HEADER_COST, ..Self::default() };
        by_test.counts.push(Count::new(Spot::FIRST, vec![Sequence::Lines(tests.clone())]));
        for test in tests.into_iter().map(|test| Self::of_section(draft, test)) {
            by_test.counts.extend(test.counts);
            by_test.values_from.extend(test.values_from);
            by_test.cost = by_test.cost.saturating_add(test.cost);
        }
        if by_test.cost <= whole.cost { by_test } else { whole.agreed_with(&by_test) }
    }

    pub fn is_value(&self, spot: Spot) -> bool {
        self.values_from.get(&spot.line).is_some_and(|&start| spot.index >= start)
    }

    fn of_section(draft: &Draft, lines: Range<usize>) -> Self {
        let mut parser =
            Parser { draft, lines: lines.clone(), complete: Vec::new(), steps_left: 5000 };
        parser.extend(&Parse { next_line: lines.start, ..Parse::default() });
        // A large number that could give a length surely does.
        let rank = |parse: &Parse| (parse.cost, Reverse(parse.large_sizes_used()));
        let best = parser.complete.iter().map(rank).min().filter(|_| parser.steps_left > 0);
        let simplest = parser.complete.iter().filter(|parse| Some(rank(parse)) == best);
        let agreed = simplest.map(Parse::shape).reduce(|agreed, next| agreed.agreed_with(&next));
        agreed.unwrap_or(Self { cost: u32::MAX, ..Self::default() })
    }

    fn agreed_with(mut self, other: &Self) -> Self {
        self.counts.retain(|count| other.counts.contains(count));
        self.values_from.retain(|line, start| {
            other.values_from.get(line).inspect(|&&theirs| *start = theirs.max(*start)).is_some()
        });
        self
    }
}

/// A number in a header.
#[derive(Clone, Copy)]
struct Size {
    spot: Spot,
    value: usize,
}

/// One way of reading the lines before `next_line`.
#[derive(Clone, Default)]
struct Parse {
    next_line: usize,
    sizes: Vec<Size>,
    /// `None` stands for the edges or parents of a tree, which cannot simply be dropped.
    uses: Vec<(Size, Option<Sequence>)>,
    values: Vec<(Range<usize>, usize)>,
    parts: usize,
    cost: u32,
}

impl Parse {
    /// This parse with a part of `length` more lines, whose values start at the given token.
    fn then(&self, length: usize, cost: u32, values_from: Option<usize>) -> Self {
        let lines = self.next_line..self.next_line + length;
        let mut longer = Self {
            next_line: lines.end,
            parts: self.parts + 1,
            cost: self.cost + cost,
            ..self.clone()
        };
        longer.values.extend(values_from.map(|start| (lines, start)));
        longer
    }

    fn using(mut self, size: Size, sequences: impl IntoIterator<Item = Option<Sequence>>) -> Self {
        self.uses.extend(sequences.into_iter().map(|sequence| (size, sequence)));
        self
    }

    fn large_sizes_used(&self) -> usize {
        let is_used = |size: &&Size| self.uses.iter().any(|(used, _)| used.spot == size.spot);
        self.sizes.iter().filter(|size| size.value > COINCIDENCE).filter(is_used).count()
    }

    fn shape(&self) -> Shape {
        let mut by_value: BTreeMap<usize, Vec<&(Size, Option<Sequence>)>> = BTreeMap::new();
        self.uses.iter().for_each(|used| by_value.entry(used.0.value).or_default().push(used));
        let count = |uses: Vec<&(Size, Option<Sequence>)>| {
            let mut spots: Vec<Spot> = uses.iter().map(|(size, _)| size.spot).collect();
            spots.sort();
            spots.dedup();
            let sequences =
                uses.iter().map(|(_, sequence)| sequence.clone()).collect::<Option<_>>()?;
            Some(Count { spot: spots.remove(0), twins: spots, sequences })
        };
        let values =
            self.values.iter().flat_map(|(lines, start)| lines.clone().map(|line| (line, *start)));
        Shape {
            counts: by_value.into_values().filter_map(count).collect(),
            values_from: values.collect(),
            cost: self.cost,
        }
    }
}

struct Parser<'a> {
    draft: &'a Draft,
    lines: Range<usize>,
    complete: Vec<Parse>,
    steps_left: usize,
}

impl Parser<'_> {
    fn extend(&mut self, parse: &Parse) {
        let cheapest = self.complete.iter().map(|parse| parse.cost).min().unwrap_or(MOST_COST);
        if parse.cost > cheapest || parse.parts > MOST_PARTS || self.steps_left == 0 {
            return;
        }
        self.steps_left -= 1;
        if parse.next_line == self.lines.end {
            return self.complete.push(parse.clone());
        }
        let mut options = [self.announced(parse), self.unannounced(parse)].concat();
        // Finding a cheap parse early cuts off most of the others.
        options.sort_by_key(|longer| (longer.cost, Reverse(longer.next_line)));
        options.iter().for_each(|longer| self.extend(longer));
    }

    /// The next part as a row or a block of lines whose length a header gave.
    fn announced(&self, parse: &Parse) -> Vec<Parse> {
        let line = parse.next_line;
        let mut options = Vec::new();
        for &size in &parse.sizes {
            if let Some(row) = self.row(line, size) {
                options.push(parse.then(1, 0, row.values_from()).using(size, [Some(row)]));
            }
            if self.draft.width(line) + 1 == size.value {
                options.push(parse.then(1, 0, None).using(size, [None]));
            }
            let is_edge = matches!(self.draft.width(line), 2..=4);
            if is_edge && size.value > 1 && self.is_uniform(line..line + size.value - 1) {
                options.push(parse.then(size.value - 1, 0, None).using(size, [None]));
            }
            options.extend(self.blocks(parse, size));
        }
        // A lone number with several tokens after it is as likely a header as a list of one.
        let is_lone_number = self.draft.width(line) == 1
            && self.draft.size(Spot { line, index: 0 }).is_some()
            && (line + 1..self.lines.end).flat_map(|later| self.draft.line(later)).nth(1).is_some();
        for option in
            options.iter_mut().filter(|option| is_lone_number && option.next_line == line + 1)
        {
            option.cost += HEADER_COST;
        }
        options
    }

    fn blocks(&self, parse: &Parse, size: Size) -> Vec<Parse> {
        let lines = parse.next_line..parse.next_line + size.value;
        let block = |cost, values_from| {
            parse
                .then(size.value, cost, values_from)
                .using(size, [Some(Sequence::each_line(lines.clone()))])
        };
        if !self.is_uniform(lines.clone()) {
            // Such lines start with the kind of a query, or with a count of their own.
            let is_ragged_rest = lines.end == self.lines.end && size.value > COINCIDENCE;
            return is_ragged_rest.then(|| block(RAGGED_COST, Some(1))).into_iter().collect();
        }
        let mut options = Vec::new();
        let mut is_surely_grid = false;
        for &width in &parse.sizes {
            if let Some(rows) =
                lines.clone().map(|line| self.row(line, width)).collect::<Option<Vec<_>>>()
            {
                is_surely_grid |= width.value > COINCIDENCE;
                options
                    .push(block(0, rows[0].values_from()).using(width, rows.into_iter().map(Some)));
            }
        }
        options.extend((!is_surely_grid).then(|| block(0, Some(0))));
        options
    }

    /// The next part as a header, a line that holds its own count, or lines that run to the end.
    fn unannounced(&self, parse: &Parse) -> Vec<Parse> {
        let (line, left) = (parse.next_line, self.lines.end - parse.next_line);
        let width = self.draft.width(line);
        let size =
            |spot| Some(Size { spot, value: self.draft.size(spot).filter(|&value| value > 0)? });
        let mut options = Vec::new();
        for (size, start) in layout::own_counts(self.draft, line)
            .filter_map(|(spot, start)| Some((size(spot)?, start)))
        {
            let cost = if size.value > COINCIDENCE { 1 } else { HEADER_COST };
            options.push(
                parse
                    .then(1, cost, Some(start))
                    .using(size, [Some(Sequence::Tokens { line, start })]),
            );
        }
        if width <= WIDEST_HEADER {
            let is_whole_input = self.lines == (0..1);
            let mut header = parse.then(1, HEADER_COST, is_whole_input.then_some(0));
            header.sizes.extend(self.draft.spots_of(line).filter_map(size));
            options.push(header);
        }
        if self.is_uniform(line..self.lines.end) {
            options.push(parse.then(left, UNCOUNTED_COST, Some(0)));
        }
        options
    }

    /// The line as `size` tokens, or as one string of that length.
    fn row(&self, line: usize, size: Size) -> Option<Sequence> {
        let first = Spot { line, index: 0 };
        match self.draft.width(line) {
            1 if self.draft.token(first).chars().count() == size.value
                && (self.draft.number(first).is_none() || size.value > COINCIDENCE) =>
            {
                Some(Sequence::Characters(first))
            }
            width => (width == size.value).then_some(Sequence::Tokens { line, start: 0 }),
        }
    }

    fn is_uniform(&self, mut lines: Range<usize>) -> bool {
        let width = self.draft.width(lines.start);
        lines.end <= self.lines.end && lines.all(|line| self.draft.width(line) == width)
    }
}

impl Sequence {
    /// A string of digits must not be taken for a number.
    fn values_from(&self) -> Option<usize> {
        matches!(self, Self::Tokens { .. }).then_some(0)
    }
}
