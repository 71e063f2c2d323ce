//! A number in an input that announces how many of something follow.

use std::ops::Range;

use super::draft::{Draft, Spot};

/// The items of all its sequences are removed in step.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub spot: Spot,
    /// Equal numbers that cannot be told apart from it, and so are lowered with it.
    pub twins: Vec<Spot>,
    pub sequences: Vec<Sequence>,
}

impl Count {
    pub fn new(spot: Spot, sequences: Vec<Sequence>) -> Self {
        Self { spot, twins: Vec::new(), sequences }
    }

    /// How many items it has now: none, if other changes have shown this reading to be wrong.
    pub fn length(&self, draft: &Draft) -> usize {
        let mut lengths = self.sequences.iter().filter_map(|sequence| sequence.length(draft));
        let (Some(length), Some(value)) = (lengths.next(), draft.number(self.spot)) else {
            return 0;
        };
        let still_fits = (length as i128..=length as i128 + 1).contains(&value)
            && lengths.all(|other| other == length);
        if still_fits { length } else { 0 }
    }

    pub fn without(&self, draft: &Draft, range: Range<usize>) -> Draft {
        draft.with(|draft| {
            [self.spot]
                .iter()
                .chain(&self.twins)
                .for_each(|&spot| draft.subtract(spot, range.len()));
            self.sequences.iter().for_each(|sequence| sequence.remove(draft, range.clone()));
        })
    }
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
    pub fn each_line(lines: Range<usize>) -> Self {
        Self::Lines(lines.map(|line| line..line + 1).collect())
    }

    /// Its length now; `None` if another removal has taken its line.
    pub fn length(&self, draft: &Draft) -> Option<usize> {
        match *self {
            Self::Lines(ref items) => {
                Some(items.iter().filter(|item| draft.has_line(item.start)).count())
            }
            Self::Tokens { line, start } => {
                draft.has_line(line).then(|| draft.width(line).saturating_sub(start))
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
