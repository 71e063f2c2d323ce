//! Guesses which numbers of an input announce how many of something follow. A wrong guess costs
//! only a run of the validator, so every plausible one is made.

use std::ops::Range;

use super::count::{Count, Sequence};
use super::draft::{Draft, Spot};

/// Lines with more tokens than this are data, except perhaps for a count at their start.
pub const WIDEST_HEADER: usize = 6;

/// `draft` must have no removed lines.
pub fn possible_counts(draft: &Draft) -> Vec<Count> {
    let mut counts = Vec::new();
    if let Some(tests) = tests(draft) {
        counts.push(Count::new(Spot::FIRST, vec![Sequence::Lines(tests.clone())]));
        counts.extend(tests.into_iter().flat_map(|test| counts_in(draft, test)));
    }
    counts.extend(counts_in(draft, 0..draft.line_numbers().len()));
    counts
}

/// The tests of an input that starts with how many it has. Each either has the same number of
/// lines, or has a header whose same token says how many.
pub fn tests(draft: &Draft) -> Option<Vec<Range<usize>>> {
    let lines = draft.line_numbers().len();
    let count = draft
        .size(Spot::FIRST)
        .filter(|&count| draft.width(0) == 1 && count > 0 && count + 1 < lines)?;
    let tile = |length_at: &dyn Fn(usize) -> Option<usize>| {
        let (mut tests, mut start) = (Vec::new(), 1);
        while start < lines && draft.width(start) == draft.width(1) {
            let length = length_at(start).filter(|length| (1..lines).contains(length))?;
            tests.push(start..start + length);
            start += length;
        }
        (start == lines && tests.len() == count).then_some(tests)
    };
    let indices = 0..draft.width(1).min(WIDEST_HEADER);
    let mut by_header = indices.flat_map(|index| (0..=3).map(move |extra| (index, extra)));
    by_header
        .find_map(|(index, extra)| tile(&|line| Some(draft.size(Spot { line, index })? + extra)))
        .or_else(|| tile(&|_| Some((lines - 1) / count)))
}

/// The counts that a line such as `3 7 1 9` may carry itself, each with the start of its items.
pub fn own_counts(draft: &Draft, line: usize) -> impl Iterator<Item = (Spot, usize)> {
    let width = draft.width(line);
    let places = (1..width.min(4))
        .flat_map(move |start| (0..start).map(move |index| (Spot { line, index }, start)));
    places.filter(move |&(spot, start)| draft.size(spot) == Some(width - start))
}

fn counts_in(draft: &Draft, section: Range<usize>) -> Vec<Count> {
    const MOST_HEADERS: usize = 16;
    let may_be_header = |&line: &usize| {
        draft.width(line) <= WIDEST_HEADER
            && (line <= section.start + 1 || draft.width(line) != draft.width(line - 1))
    };
    let headers = section.clone().filter(may_be_header).take(MOST_HEADERS);
    let mut counts = Vec::new();
    for spot in headers.flat_map(|line| draft.spots_of(line)) {
        counts.extend(
            readings(draft, spot, section.end)
                .into_iter()
                .map(|sequences| Count::new(spot, sequences)),
        );
    }
    for (spot, start) in section.flat_map(|line| own_counts(draft, line)) {
        counts.push(Count::new(spot, vec![Sequence::Tokens { line: spot.line, start }]));
    }
    counts
}

/// The ways in which the number at `spot` could describe the lines after it, likeliest first.
fn readings(draft: &Draft, spot: Spot, end: usize) -> Vec<Vec<Sequence>> {
    let Some(value) = draft.size(spot).filter(|&value| value > 0) else {
        return Vec::new();
    };
    let later = spot.line + 1..end;
    let rows_of = |length: usize| -> Vec<Sequence> {
        let lines = later.clone().filter(|&line| length > 0 && draft.width(line) == length);
        lines.map(|line| Sequence::Tokens { line, start: 0 }).collect()
    };
    let is_string = |&spot: &Spot| {
        draft.token(spot).chars().count() == value
            && (draft.number(spot).is_none() || draft.width(spot.line) == 1)
    };
    let strings = later.clone().flat_map(|line| draft.spots_of(line)).filter(is_string);
    let across: Vec<Sequence> =
        rows_of(value).into_iter().chain(strings.map(Sequence::Characters)).collect();
    let down = blocks(draft, later.clone(), value);
    // A tree has one edge, or one parent, fewer than its count says.
    let short = [blocks(draft, later.clone(), value - 1), rows_of(value - 1)].concat();

    let mut readings = vec![[down.clone(), across.clone()].concat(), across.clone()];
    let alone = down.into_iter().chain(across.into_iter().take(2)).chain(short.into_iter().take(3));
    readings.extend(alone.map(|sequence| vec![sequence]));
    readings.retain(|reading| !reading.is_empty());
    readings.dedup();
    readings
}

/// Runs of `length` lines that begin or end where a block of the input plausibly does.
fn blocks(draft: &Draft, later: Range<usize>, length: usize) -> Vec<Sequence> {
    if length == 0 || length > later.len() {
        return Vec::new();
    }
    let last_start = later.end - length;
    let is_edge = |line: usize| draft.width(line) != draft.width(line - 1);
    let fits = |&start: &usize| {
        start == later.start || start == last_start || (is_edge(start) && is_edge(start + length))
    };
    let starts = (later.start..=last_start).filter(fits).take(3);
    starts.map(|start| Sequence::each_line(start..start + length)).collect()
}
