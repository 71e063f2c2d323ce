//! What independent draws would almost never give: a list that is nearly a copy of an earlier one, a
//! rotation, a bare majority, and the letters in the middle of an alphabet.

use super::Generator;
use crate::shape::edit::make_distinct;
use crate::shape::expr::Interval;
use crate::shape::item::{List, ListKind};
use crate::shape::random::Random;

/// How a list is made from the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// One value is replaced.
    NearCopy,
    Rotation,
    /// Those, or a reversal, a shuffle or a swap of neighbours, with up to two values replaced.
    Any,
}

/// The choices that hold throughout one input.
#[derive(Default)]
pub struct Twists {
    likeness: Option<Likeness>,
    /// Every alphabet is rotated by this much, since most distributions keep to its two ends.
    letter_shift: i128,
    /// The last list that was drawn, and its bounds.
    last: Option<(Vec<i128>, Interval)>,
}

impl Twists {
    pub fn of_pattern(likeness: Option<Likeness>) -> Self {
        Self { likeness, ..Self::default() }
    }

    pub fn random(random: &mut Random) -> Self {
        Self {
            likeness: random.one_in(3).then_some(Likeness::Any),
            letter_shift: if random.one_in(2) { random.between(0, 1 << 20) } else { 0 },
            last: None,
        }
    }
}

impl Generator<'_> {
    /// The length of the last list, if the next is to be like it.
    pub(super) fn like_length(&mut self) -> Option<i128> {
        let length = self.twists.last.as_ref()?.0.len() as i128;
        Some(
            length
                + if self.pattern.is_none() { self.random.pick(&[0, 0, 0, 0, -1, 1]) } else { 0 },
        )
    }

    /// Changes the values that were drawn for a list, whose bounds are `interval`.
    pub(super) fn twist(&mut self, list: &List, values: &mut Vec<i128>, interval: Interval) {
        if let ListKind::Word(alphabet) = &list.kind {
            let shift = self.twists.letter_shift;
            values
                .iter_mut()
                .for_each(|letter| *letter = (*letter + shift) % alphabet.len() as i128);
        }
        if self.pattern.is_none() && !list.is_distinct && self.random.one_in(12) {
            give_bare_majority(self.random, values);
        }
        let Some(likeness) = self.twists.likeness.filter(|_| self.redraws == 0) else { return };
        let last = self.twists.last.take().filter(|(_, bounds)| *bounds == interval);
        if let Some((last, _)) = last.filter(|_| self.pattern.is_some() || !self.random.one_in(5)) {
            *values = derive(self.random, last, values.len(), likeness, interval);
            if list.is_distinct {
                make_distinct(values, interval);
            }
        }
        self.twists.last = Some((values.clone(), interval));
    }
}

/// One value takes just over half of the places, or just half.
fn give_bare_majority(random: &mut Random, values: &mut [i128]) {
    let (count, value) = (values.len() / 2 + random.below(2), values[0]);
    values[..count].fill(value);
    random.shuffle(values);
}

/// A list of this length that is like `model`, which is not empty.
fn derive(
    random: &mut Random,
    mut model: Vec<i128>,
    length: usize,
    likeness: Likeness,
    interval: Interval,
) -> Vec<i128> {
    let place = random.below(model.len());
    match (likeness, random.below(8)) {
        (Likeness::Rotation, _) | (Likeness::Any, 0) => model.rotate_left(place),
        (Likeness::Any, 1) => model.reverse(),
        (Likeness::Any, 2) => random.shuffle(&mut model),
        (Likeness::Any, 3) => model.swap(place, place.saturating_sub(1)),
        _ => {}
    }
    // One more or one fewer is an insertion or a deletion. Otherwise it is a part, or a repetition.
    if length == model.len() + 1 {
        model.insert(random.below(length), random.between(interval.low, interval.high));
    } else if length + 1 == model.len() {
        model.remove(random.below(length + 1));
    }
    let start = random.below(1 + model.len().saturating_sub(length));
    let mut values = Vec::from_iter(model.into_iter().cycle().skip(start).take(length));
    let changes = match likeness {
        Likeness::NearCopy => 1,
        Likeness::Rotation => 0,
        Likeness::Any => random.pick(&[0, 1, 1, 2]),
    };
    for _ in 0..changes {
        let (place, width) = (random.below(length), interval.high - interval.low + 1);
        let step = random.between(1, (width - 1).max(1));
        values[place] = interval.low + (values[place] - interval.low + step) % width;
    }
    values
}
