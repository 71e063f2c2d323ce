//! Passes that make counts smaller.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Format, Shrinker, Step, halvings, ranges_of};
use crate::tools::shape::edit::{Count, Cut, Redirect};
use crate::tools::shape::{Aim, Input, Shape};

const REDIRECTS: [Redirect; 3] = [Redirect::Backward, Redirect::Forward, Redirect::Nowhere];
/// A long list that needs all its items should not use up the budget before its values are lowered.
const FEW_RANGES: usize = 32;

impl Shape {
    /// Takes a range out of the counts that are `chosen`.
    fn cut(
        &self,
        input: &mut Input,
        gone: &Range<usize>,
        redirect: Redirect,
        chosen: impl Fn(Count) -> bool,
    ) -> Option<()> {
        let mut has_cut = false;
        self.mend(input, redirect, &mut |count| {
            let is_due = chosen(count) && gone.end <= count.value;
            has_cut |= is_due;
            is_due.then(|| Cut::of(gone.clone()))
        })?;
        has_cut.then_some(())
    }
}

impl Shrinker<'_, '_> {
    /// Calls `visit` with the ordinal of each count in turn, and with ever smaller ranges of it.
    fn by_halves(
        &mut self,
        most: usize,
        mut visit: impl FnMut(&mut Self, usize, Vec<Range<usize>>) -> Step,
    ) -> Step {
        let mut ordinal = 0;
        while !self.is_out_of_reach()
            && let Some(&length) = self.counts().get(ordinal)
        {
            for size in halvings(length) {
                let length = self.counts().get(ordinal).copied().unwrap_or(0);
                visit(self, ordinal, ranges_of(size, length, most))?;
            }
            ordinal += 1;
        }
        Ok(())
    }
}

fn pairs<A: Clone, B: Clone>(firsts: &[A], seconds: &[B]) -> Vec<(A, B)> {
    firsts.iter().flat_map(|a| seconds.iter().map(|b| (a.clone(), b.clone()))).collect()
}

/// Keeps only a window of every count at once, starting with the narrowest. That is the way into a
/// large input, of which a brute force cannot answer even half.
pub fn windows(shrinker: &mut Shrinker) -> Step {
    const LARGE_BYTES: usize = 4000;
    const MOST_WINDOWS: usize = 1024;
    let shape = shrinker.shape;
    let keep_window = |input: &mut Input, &(width, turn): &(usize, usize)| {
        shape.mend(input, Redirect::Backward, &mut |Count { value, span, .. }| {
            let width = width.max(span.least.try_into().unwrap_or(0)).min(value);
            let start = (turn % value.div_ceil(width.max(1)).max(1) * width).min(value - width);
            (width < value).then(|| Cut::all_but(start..start + width, value))
        })
    };
    let longest = shrinker.counts().into_iter().max().unwrap_or(0);
    if shrinker.size.bytes < LARGE_BYTES && shrinker.search.oracle.ceiling() == usize::MAX {
        return Ok(());
    }
    let mut answered = 1;
    for width in halvings(longest).skip(1).collect::<Vec<_>>().into_iter().rev() {
        let ends = [(width, 0), (width, longest.div_ceil(width) - 1)];
        if shrinker.offer(&ends, keep_window)?.is_some() {
            return Ok(());
        }
        let mut window = shrinker.best.clone();
        keep_window(&mut window, &ends[0]);
        if shape.print(&window).len() >= shrinker.search.oracle.ceiling() {
            // Most bugs show in many inputs, and making a new one costs less than cutting one out.
            if try_generated_inputs(shrinker)? {
                return Ok(());
            }
            let turns =
                (0..longest.div_ceil(answered).min(MOST_WINDOWS)).map(|turn| (answered, turn));
            return shrinker.offer(&turns.collect::<Vec<_>>(), keep_window).map(drop);
        }
        // The widest that was answered may have been slow, and every window is still to be tried.
        answered = width.div_ceil(2);
    }
    Ok(())
}

/// Whether a newly generated small input fails too. The seeds are fixed, so the result is as well.
fn try_generated_inputs(shrinker: &mut Shrinker) -> Step<bool> {
    const SEEDS: u64 = 480;
    let Format::Given(shape) = shrinker.search.format else { return Ok(false) };
    for seeds in Vec::from_iter(0..SEEDS).chunks(32) {
        let inputs: Vec<Input> = seeds
            .iter()
            .flat_map(|&seed| shape.generate(seed, Aim::Small(2 + seed as usize / 16)))
            .collect();
        if shrinker.offer_whole(&inputs)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Tries at most `most` ranges of each size, in each count.
fn remove_ranges(shrinker: &mut Shrinker, most: usize) -> Step {
    let shape = shrinker.shape;
    shrinker.by_halves(most, |shrinker, ordinal, ranges| {
        shrinker.offer_all(&pairs(&ranges, &REDIRECTS), |input, (gone, redirect)| {
            shape.cut(input, gone, *redirect, |count| count.ordinal == ordinal)
        })
    })
}

pub fn ranges(shrinker: &mut Shrinker) -> Step {
    remove_ranges(shrinker, FEW_RANGES)
}

pub fn single_items(shrinker: &mut Shrinker) -> Step {
    remove_ranges(shrinker, usize::MAX)
}

/// For a failure that needs a square grid, or two words of one length.
pub fn from_equal_counts(shrinker: &mut Shrinker) -> Step {
    let shape = shrinker.shape;
    let mut how_many = BTreeMap::<usize, usize>::new();
    shrinker.counts().into_iter().for_each(|count| *how_many.entry(count).or_default() += 1);
    for (length, _) in how_many.into_iter().rev().filter(|&(_, counts)| counts > 1).take(4) {
        let ranges: Vec<_> = halvings(length).flat_map(|size| ranges_of(size, length, 8)).collect();
        shrinker.offer(&ranges, |input, gone| {
            shape.cut(input, gone, Redirect::Backward, |count| count.value == length)
        })?;
    }
    Ok(())
}

/// A sum that overflows needs fewer items if they are larger, so removal is tried again with the
/// remaining values at a bound: those of every item, and then those of each one.
pub fn with_extreme_values(shrinker: &mut Shrinker) -> Step {
    let shape = shrinker.shape;
    let slots: BTreeSet<usize> = shrinker.data().into_iter().map(|(slot, _)| slot).collect();
    let chosen: Vec<Option<usize>> =
        [None].into_iter().chain(slots.into_iter().map(Some).take(6)).collect();
    let fills = pairs(&chosen, &[1, -1]);
    shrinker.by_halves(2, |shrinker, ordinal, ranges| {
        shrinker.offer_all(&pairs(&ranges, &fills), |input, (gone, (only, sign))| {
            shape.cut(input, gone, Redirect::Backward, |count| count.ordinal == ordinal)?;
            let mut has_changed = false;
            shape.each_datum(input, |cell| {
                let bound = if *sign > 0 { &cell.bounds.most } else { &cell.bounds.least };
                if only.is_none_or(|slot| slot == cell.slot)
                    && let Some(extreme) = bound.value(&[])
                    && extreme * sign > 1
                {
                    has_changed |= std::mem::replace(cell.value, extreme) != extreme;
                }
            });
            if has_changed { shape.mend_values(input) } else { None }
        })
    })
}

/// The last resort for a format that no guess has caught: removes something, and lowers each of
/// the first numbers and of those just before it, in case that is its count.
pub fn with_an_unknown_count(shrinker: &mut Shrinker) -> Step {
    const NEAREST: usize = 5;
    let shape = shrinker.shape;
    if !matches!(shrinker.search.format, Format::KnownToValidator) || !shape.is_formless() {
        return Ok(());
    }
    shrinker.by_halves(FEW_RANGES, |shrinker, ordinal, ranges| {
        let suspects: Vec<usize> = (0..2 * NEAREST).collect();
        shrinker.offer_all(&pairs(&ranges, &suspects), |input, (gone, suspect)| {
            let old = shape.data(input);
            shape.cut(input, gone, Redirect::Nowhere, |count| count.ordinal == ordinal)?;
            let new = shape.data(input);
            let unchanged = old.iter().zip(&new).take_while(|(old, new)| old.1 == new.1).count();
            let could_count =
                |&at: &usize| (gone.len()..=old.len()).contains(&(old[at].1 as usize));
            let earlier = || (0..unchanged).filter(could_count);
            let count = earlier().take(NEAREST).chain(earlier().rev()).nth(*suspect)?;
            shape.change_data(input, |at, value| {
                if at == count {
                    *value -= gone.len() as i128;
                }
            })
        })
    })
}
