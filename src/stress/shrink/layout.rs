//! Guesses which numbers of an input announce how many of something follow.

use std::ops::Range;

use super::Caution;
use super::draft::{Draft, Spot};

/// A number, and the sequences whose length it gives. Their items are removed in step.
#[derive(Clone, Debug)]
pub struct Count {
    pub spot: Spot,
    pub sequences: Vec<Sequence>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sequence {
    /// Each item is a range of lines: an edge, a row of a grid, or a whole test of several.
    Lines(Vec<Range<usize>>),
    /// The tokens of a line from `start` on.
    Tokens {
        line: usize,
        start: usize,
    },
    Characters(Spot),
}

impl Sequence {
    /// Its length now; `None` if another removal has taken its line.
    pub fn length(&self, draft: &Draft) -> Option<usize> {
        match *self {
            Self::Lines(ref items) => {
                Some(items.iter().filter(|item| draft.has_line(item.start)).count())
            }
            Self::Tokens { line, start } => {
                draft.has_line(line).then(|| draft.line(line).len().saturating_sub(start))
            }
            Self::Characters(spot) => {
                draft.has_line(spot.line).then(|| draft.token(spot).chars().count())
            }
        }
    }

    /// Where the items' values are: a whole row, or the last token of each line.
    pub fn values(&self, draft: &Draft) -> Vec<Spot> {
        match *self {
            Self::Lines(ref items) => {
                items.iter().filter_map(|item| draft.spots_of(item.end - 1).last()).collect()
            }
            Self::Tokens { line, start } => draft.spots_of(line).skip(start).collect(),
            Self::Characters(_) => Vec::new(),
        }
    }

    /// Removes items, counted among those that are left.
    pub fn remove(&self, draft: &mut Draft, range: Range<usize>) {
        match *self {
            Self::Lines(ref items) => {
                let left: Vec<_> = items.iter().filter(|item| draft.has_line(item.start)).collect();
                let removed = left.into_iter().take(range.end).skip(range.start);
                removed.flat_map(Clone::clone).for_each(|line| draft.remove_line(line));
            }
            Self::Tokens { line, start } => {
                draft.remove_tokens(line, start + range.start..start + range.end)
            }
            Self::Characters(spot) => draft.remove_characters(spot, range),
        }
    }
}

/// Lines with more tokens than this are data, except perhaps for their first token.
const WIDEST_HEADER: usize = 6;
/// Up to this value, a number equals a line's width too often to mean anything by itself.
const COINCIDENCE: usize = 4;

/// `draft` must have no removed lines.
pub fn find_counts(draft: &Draft, caution: Caution) -> Vec<Count> {
    let all = 0..draft.line_numbers().len();
    let finder = Finder { draft, caution };
    let Some(tests) = finder.tests(all.end) else {
        return finder.counts_in(all);
    };
    let mut counts = vec![Count {
        spot: Spot { line: 0, index: 0 },
        sequences: vec![Sequence::Lines(tests.clone())],
    }];
    counts.extend(tests.into_iter().flat_map(|test| finder.counts_in(test)));
    // The first number may have fitted by chance.
    if caution == Caution::Validated {
        counts.extend(finder.counts_in(all));
    }
    counts
}

struct Finder<'a> {
    draft: &'a Draft,
    caution: Caution,
}

impl Finder<'_> {
    fn width(&self, line: usize) -> usize {
        self.draft.line(line).len()
    }

    fn value(&self, spot: Spot) -> Option<usize> {
        self.draft.number(spot)?.try_into().ok()
    }

    /// The tests of an input that starts with how many it has. Each either has the same number
    /// of lines, or has a header whose same token says how many.
    fn tests(&self, lines: usize) -> Option<Vec<Range<usize>>> {
        let count = self
            .value(Spot { line: 0, index: 0 })
            .filter(|&count| self.width(0) == 1 && (1..lines).contains(&count))?;
        let tile = |length_at: &dyn Fn(usize) -> Option<usize>| {
            let (mut tests, mut start) = (Vec::new(), 1);
            while start < lines && self.width(start) == self.width(1) {
                let length = length_at(start).filter(|length| (1..lines).contains(length))?;
                tests.push(start..start + length);
                start += length;
            }
            (start == lines && tests.len() == count && count + 1 < lines).then_some(tests)
        };
        let mut by_header = (0..self.width(1).min(WIDEST_HEADER))
            .flat_map(|index| (0..=3).map(move |extra| (index, extra)));
        tile(&|_| Some((lines - 1) / count)).or_else(|| {
            by_header.find_map(|(index, extra)| {
                tile(&|line| self.value(Spot { line, index })?.checked_add(extra))
            })
        })
    }

    fn counts_in(&self, section: Range<usize>) -> Vec<Count> {
        const MOST_HEADERS: usize = 16;
        let starts_block =
            |line: usize| line == section.start || self.width(line) != self.width(line - 1);
        let headers =
            section.clone().filter(|&line| starts_block(line) || line == section.start + 1);
        let headers = headers.filter(|&line| self.width(line) <= WIDEST_HEADER).take(MOST_HEADERS);
        let mut counts = Vec::new();
        for spot in headers.flat_map(|line| self.draft.spots_of(line)) {
            let is_certain_header = spot.line == section.start
                || (starts_block(spot.line) && self.width(spot.line) == 1);
            if self.caution == Caution::Validated || is_certain_header {
                counts.extend(
                    self.readings(spot, section.end)
                        .into_iter()
                        .map(|sequences| Count { spot, sequences }),
                );
            }
        }
        // A line such as `3 7 1 9` can carry its own count.
        let is_own_count = |line: usize| {
            self.width(line) > 1
                && self.value(Spot { line, index: 0 }) == Some(self.width(line) - 1)
        };
        for line in section.clone().filter(|&line| is_own_count(line)) {
            if self.caution == Caution::Validated || self.width(line) > COINCIDENCE {
                counts.push(Count {
                    spot: Spot { line, index: 0 },
                    sequences: vec![Sequence::Tokens { line, start: 1 }],
                });
            }
        }
        if self.caution == Caution::KeepShape { unambiguous(counts, self.draft) } else { counts }
    }

    /// The ways in which the number at `spot` could describe the lines after it, likeliest first.
    fn readings(&self, spot: Spot, end: usize) -> Vec<Vec<Sequence>> {
        let Some(value) = self.value(spot).filter(|&value| value > 0) else {
            return Vec::new();
        };
        let later = spot.line + 1..end;
        let rows_of = |length: usize| -> Vec<Sequence> {
            let lines = later.clone().filter(|&line| length > 0 && self.width(line) == length);
            lines.map(|line| Sequence::Tokens { line, start: 0 }).collect()
        };
        let is_text = |spot: Spot| {
            self.draft.number(spot).is_none() || (value > COINCIDENCE && self.width(spot.line) == 1)
        };
        let strings = later.clone().flat_map(|line| self.draft.spots_of(line));
        let strings = strings
            .filter(|&spot| self.draft.token(spot).chars().count() == value && is_text(spot));
        let across: Vec<Sequence> =
            rows_of(value).into_iter().chain(strings.map(Sequence::Characters)).collect();
        let blocks = self.blocks(later.clone(), value);

        let mut readings = Vec::new();
        if self.caution == Caution::KeepShape {
            let rows_are_chance = value <= COINCIDENCE && !blocks.is_empty();
            readings.push(if rows_are_chance { blocks } else { [blocks, across].concat() });
        } else {
            // A tree has one edge, or one parent, fewer than its count says.
            let short = [self.blocks(later.clone(), value - 1), rows_of(value - 1)].concat();
            readings.extend([[blocks.clone(), across.clone()].concat(), across.clone()]);
            readings.extend(
                blocks
                    .into_iter()
                    .chain(across.into_iter().take(2))
                    .chain(short.into_iter().take(3))
                    .map(|one| vec![one]),
            );
        }
        readings.retain(|reading| !reading.is_empty());
        readings.dedup();
        readings
    }

    /// Runs of `length` lines that begin and end where a block of the input plausibly does.
    fn blocks(&self, later: Range<usize>, length: usize) -> Vec<Sequence> {
        if length == 0 || length > later.len() {
            return Vec::new();
        }
        let is_edge = |line: usize| {
            line == later.start || line == later.end || self.width(line) != self.width(line - 1)
        };
        let is_uniform = |start: usize| {
            (start..start + length).all(|line| self.width(line) == self.width(start))
        };
        let last_start = later.end - length;
        let fits = |&start: &usize| {
            let is_whole = is_edge(start)
                && is_edge(start + length)
                && (length == later.len() || is_uniform(start));
            is_whole
                || (self.caution == Caution::Validated
                    && (start == later.start || start == last_start))
        };
        let starts = (later.start..=last_start).filter(fits).take(3);
        starts
            .map(|start| {
                Sequence::Lines((start..start + length).map(|line| line..line + 1).collect())
            })
            .collect()
    }
}

/// Drops every count that a different reading of the same input would contradict.
fn unambiguous(counts: Vec<Count>, draft: &Draft) -> Vec<Count> {
    let sequences = || counts.iter().flat_map(|count| &count.sequences);
    let is_listed = |line: usize| {
        sequences().any(|sequence| matches!(sequence, Sequence::Lines(items) if items.iter().any(|item| item.contains(&line))))
    };
    let is_doubtful = |count: &Count| {
        let rivals = counts.iter().filter(|other| other.spot != count.spot);
        let is_narrow_row = |sequence: &Sequence| matches!(*sequence, Sequence::Tokens { line, .. } if draft.line(line).len() <= COINCIDENCE && is_listed(line));
        rivals
            .filter_map(|other| other.sequences.first())
            .any(|theirs| count.sequences.contains(theirs))
            || count.sequences.iter().any(is_narrow_row)
    };
    counts.iter().filter(|count| !is_doubtful(count)).cloned().collect()
}
