//! Passes that make counts smaller.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{FormatKnowledge, OrStop, Shrinker, halvings, ranges_of};
use crate::shape::edit::{Count, Cut, Redirect};
use crate::shape::{Aim, Input, Shape};

const REDIRECTS: [Redirect; 3] = [Redirect::Backward, Redirect::Forward, Redirect::Nowhere];
/// A long list that needs all its items should not use up the budget before its values are lowered.
const MAX_RANGES: usize = 32;

impl Shape {
    /// Takes a range out of the counts that are `chosen`.
    fn cut(
        &self,
        input: &mut Input,
        removed: &Range<usize>,
        redirect: Redirect,
        chosen: impl Fn(Count) -> bool,
    ) -> Option<()> {
        let mut has_cut = false;
        self.repair(input, redirect, &mut |count| {
            let is_chosen = chosen(count) && removed.end <= count.value;
            has_cut |= is_chosen;
            is_chosen.then(|| Cut::of(removed.clone()))
        })?;
        has_cut.then_some(())
    }
}

impl Shrinker<'_, '_> {
    /// Calls `visit` with the ordinal of each count in turn, and with ever smaller ranges of it.
    fn each_count_by_halves(
        &mut self,
        max_ranges: usize,
        mut visit: impl FnMut(&mut Self, usize, Vec<Range<usize>>) -> OrStop,
    ) -> OrStop {
        let mut ordinal = 0;
        while !self.is_too_large_to_judge()
            && let Some(&length) = self.counts().get(ordinal)
        {
            for size in halvings(length) {
                let length = self.counts().get(ordinal).copied().unwrap_or(0);
                visit(self, ordinal, ranges_of(size, length, max_ranges))?;
            }
            ordinal += 1;
        }
        Ok(())
    }
}

fn product<A: Clone, B: Clone>(firsts: &[A], seconds: &[B]) -> Vec<(A, B)> {
    firsts.iter().flat_map(|a| seconds.iter().map(|b| (a.clone(), b.clone()))).collect()
}

/// Keeps only a window of every count at once, starting with the narrowest. This shrinks an input
/// so large that the brute force cannot answer even half of it.
pub fn windows(shrinker: &mut Shrinker) -> OrStop {
    const LARGE_BYTES: usize = 4000;
    const MAX_WINDOWS: usize = 1024;
    let shape = shrinker.shape;
    let keep_window = |input: &mut Input, &(width, window_index): &(usize, usize)| {
        shape.repair(input, Redirect::Backward, &mut |Count { value, interval, .. }| {
            let width = width.max(interval.low.try_into().unwrap_or(0)).min(value);
            let start =
                (window_index % value.div_ceil(width.max(1)).max(1) * width).min(value - width);
            (width < value).then(|| Cut::all_but(start..start + width, value))
        })
    };
    let longest = shrinker.counts().into_iter().max().unwrap_or(0);
    if shrinker.size.bytes < LARGE_BYTES && shrinker.search.oracle.max_input_len() == usize::MAX {
        return Ok(());
    }
    let mut judged_width = 1;
    for width in halvings(longest).skip(1).collect::<Vec<_>>().into_iter().rev() {
        let ends = [(width, 0), (width, longest.div_ceil(width) - 1)];
        if shrinker.offer(&ends, keep_window)?.is_some() {
            return Ok(());
        }
        let mut window = shrinker.best.clone();
        keep_window(&mut window, &ends[0]);
        if shape.print(&window).len() >= shrinker.search.oracle.max_input_len() {
            // Most bugs show in many inputs, and making a new one costs less than cutting one out.
            if try_generated_inputs(shrinker)? {
                return Ok(());
            }
            let windows = (0..longest.div_ceil(judged_width).min(MAX_WINDOWS))
                .map(|window_index| (judged_width, window_index));
            return shrinker.offer(&windows.collect::<Vec<_>>(), keep_window).map(drop);
        }
        // Half the width, since the widest judged window may have been slow, and many may follow.
        judged_width = width.div_ceil(2);
    }
    Ok(())
}

/// Whether a newly generated small input fails too. The seeds are fixed, so the result is as well.
fn try_generated_inputs(shrinker: &mut Shrinker) -> OrStop<bool> {
    const SEEDS: u64 = 480;
    let FormatKnowledge::Given(shape) = shrinker.search.format else { return Ok(false) };
    for seeds in Vec::from_iter(0..SEEDS).chunks(32) {
        let inputs: Vec<Input> = seeds
            .iter()
            .flat_map(|&seed| shape.generate(seed, Aim::Small(2 + seed as usize / 16)))
            .collect();
        if shrinker.offer_inputs(&inputs)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Tries at most `max_ranges` ranges of each size, in each count.
fn remove_ranges(shrinker: &mut Shrinker, max_ranges: usize) -> OrStop {
    let shape = shrinker.shape;
    shrinker.each_count_by_halves(max_ranges, |shrinker, ordinal, ranges| {
        shrinker.offer_all(&product(&ranges, &REDIRECTS), |input, (removed, redirect)| {
            shape.cut(input, removed, *redirect, |count| count.ordinal == ordinal)
        })
    })
}

pub fn ranges(shrinker: &mut Shrinker) -> OrStop {
    remove_ranges(shrinker, MAX_RANGES)
}

pub fn single_items(shrinker: &mut Shrinker) -> OrStop {
    remove_ranges(shrinker, usize::MAX)
}

/// Cuts equal counts together, for a failure that needs a square grid or words of one length.
pub fn from_equal_counts(shrinker: &mut Shrinker) -> OrStop {
    let shape = shrinker.shape;
    let mut occurrences = BTreeMap::<usize, usize>::new();
    shrinker.counts().into_iter().for_each(|count| *occurrences.entry(count).or_default() += 1);
    for (length, _) in occurrences.into_iter().rev().filter(|&(_, counts)| counts > 1).take(4) {
        let ranges: Vec<_> = halvings(length).flat_map(|size| ranges_of(size, length, 8)).collect();
        shrinker.offer(&ranges, |input, removed| {
            shape.cut(input, removed, Redirect::Backward, |count| count.value == length)
        })?;
    }
    Ok(())
}

/// A sum that overflows needs fewer items if they are larger, so removal is tried again with the
/// remaining values at a bound: first those of all items, and then those of one item at a time.
pub fn with_extreme_values(shrinker: &mut Shrinker) -> OrStop {
    let shape = shrinker.shape;
    let slots: BTreeSet<usize> = shrinker.data().into_iter().map(|datum| datum.slot).collect();
    let chosen: Vec<Option<usize>> =
        [None].into_iter().chain(slots.into_iter().map(Some).take(6)).collect();
    let extremes = product(&chosen, &[1, -1]);
    shrinker.each_count_by_halves(2, |shrinker, ordinal, ranges| {
        shrinker.offer_all(&product(&ranges, &extremes), |input, (removed, (only, sign))| {
            shape.cut(input, removed, Redirect::Backward, |count| count.ordinal == ordinal)?;
            let mut has_changed = false;
            shape.each_non_count(input, |scalar| {
                let bound = if *sign > 0 { &scalar.bounds.high } else { &scalar.bounds.low };
                if only.is_none_or(|slot| slot == scalar.slot)
                    && let Some(extreme) = bound.value(&[])
                    && extreme * sign > 1
                {
                    has_changed |= std::mem::replace(scalar.value, extreme) != extreme;
                }
            });
            if has_changed { shape.repair_values(input) } else { None }
        })
    })
}

/// The last resort for a format that no guess has caught: removes a range, and lowers a number
/// that may be its count. The suspects are the first numbers and those just before the range.
pub fn with_an_unknown_count(shrinker: &mut Shrinker) -> OrStop {
    const NEAREST: usize = 5;
    let shape = shrinker.shape;
    if !matches!(shrinker.search.format, FormatKnowledge::KnownToValidator)
        || !shape.is_generic_guess()
    {
        return Ok(());
    }
    shrinker.each_count_by_halves(MAX_RANGES, |shrinker, ordinal, ranges| {
        let suspects: Vec<usize> = (0..2 * NEAREST).collect();
        shrinker.offer_all(&product(&ranges, &suspects), |input, (removed, suspect)| {
            let old = shape.data(input);
            shape.cut(input, removed, Redirect::Nowhere, |count| count.ordinal == ordinal)?;
            let new = shape.data(input);
            let unchanged =
                old.iter().zip(&new).take_while(|(old, new)| old.value == new.value).count();
            let could_count =
                |&at: &usize| (removed.len()..=old.len()).contains(&(old[at].value as usize));
            let earlier = || (0..unchanged).filter(could_count);
            let count = earlier().take(NEAREST).chain(earlier().rev()).nth(*suspect)?;
            shape.change_data(input, |at, value| {
                if at == count {
                    *value -= removed.len() as i128;
                }
            })
        })
    })
}
