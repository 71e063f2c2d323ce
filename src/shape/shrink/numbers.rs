//! Passes that move numbers toward zero, and characters toward the start of their alphabet.

use std::collections::BTreeMap;

use super::{Datum, OrStop, Shrinker, halvings, ranges_of};

/// Changes many values at once, which spares a long input a search for each of them.
pub fn in_bulk(shrinker: &mut Shrinker) -> OrStop {
    if shrinker.is_too_large_to_judge() {
        return Ok(());
    }
    let shape = shrinker.shape;
    let data = shrinker.data();
    // Ranks keep every comparison between the numbers as it was.
    let mut distinct: Vec<i128> = data.iter().map(|datum| datum.value).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let first_rank = 1 - distinct.partition_point(|&value| value <= 0) as i128;
    shrinker.offer(&[first_rank], |input, first| {
        shape.change_data(input, |_, value| {
            *value = first + distinct.partition_point(|other| other < value) as i128
        })
    })?;
    for size in halvings(data.len()).filter(|&size| size > 2) {
        let ranges = ranges_of(size, data.len(), 32);
        let changes: Vec<_> = ranges.iter().flat_map(|range| [(range, 0), (range, 1)]).collect();
        shrinker.offer_all(&changes, |input, (range, target)| {
            shape.change_data(input, |at, value| {
                if range.contains(&at) && value.abs() > *target {
                    *value = *target;
                }
            })
        })?;
    }
    Ok(())
}

/// A vertex, or a duplicate that matters, can move only if all its mentions do.
pub fn equal_values_together(shrinker: &mut Shrinker) -> OrStop {
    let mut groups = BTreeMap::<(i128, Option<usize>), Vec<usize>>::new();
    for (at, Datum { slot, value }) in shrinker.data().into_iter().enumerate() {
        groups.entry((value, None)).or_default().push(at);
        groups.entry((value, Some(slot))).or_default().push(at);
    }
    let mut groups: Vec<Vec<usize>> =
        groups.into_values().filter(|group| group.len() > 1).collect();
    groups.dedup();
    groups.iter().try_for_each(|group| lower(shrinker, group))
}

/// Moves all large values by the same amount. Values that must stay close to one another, such as
/// the ends of a short range, could otherwise only take turns at small steps.
pub fn large_values_together(shrinker: &mut Shrinker) -> OrStop {
    const LARGE: i128 = 1000;
    let shape = shrinker.shape;
    let shift = |input: &mut _, &amount: &i128| {
        shape.change_data(input, |_, value| {
            if value.abs() > amount.max(LARGE) {
                *value -= amount * value.signum();
            }
        })
    };
    let sizes = shrinker.data().into_iter().map(|datum| datum.value.abs());
    let large: Vec<i128> = sizes.filter(|&size| size > LARGE).collect();
    let Some(&least) = large.iter().min().filter(|_| large.len() > 1) else { return Ok(()) };
    if shrinker.is_too_large_to_judge() || shrinker.offer(&[1, 2], shift)?.is_none() {
        return Ok(());
    }
    shrinker.offer_all(&Vec::from_iter((0..=least.ilog2()).rev().map(|bit| 1 << bit)), shift)
}

/// Lowers each value, last to first, so that a bound is lowered after the values that it bounds.
pub fn one_by_one(shrinker: &mut Shrinker) -> OrStop {
    for (at, Datum { value, .. }) in shrinker.data().into_iter().enumerate().rev() {
        if value != 0 {
            lower(shrinker, &[at])?;
        }
    }
    Ok(())
}

/// Moves the values at these sorted indices as near to zero as they will go together.
fn lower(shrinker: &mut Shrinker, indices: &[usize]) -> OrStop {
    /// All values up to here are tried, since a bug often depends on a remainder, not a size.
    const SMALL: i128 = 10;
    if shrinker.is_too_large_to_judge() {
        return Ok(());
    }
    let Some(&Datum { value, .. }) = shrinker.data().get(indices[0]) else {
        return Ok(());
    };
    let shape = shrinker.shape;
    let set = |input: &mut _, &target: &i128| {
        shape.change_data(input, |at, value| {
            if indices.binary_search(&at).is_ok() {
                *value = target;
            }
        })
    };
    let (sign, size) = (value.signum(), value.abs());
    let small = (0..size.min(SMALL + 1)).flat_map(|size| [size, size * sign]);
    let targets: Vec<i128> = small.chain([size]).collect();
    if shrinker.offer(&targets, set)?.is_some() || size <= SMALL {
        return Ok(());
    }
    // A number that is at its limit already would otherwise cost a whole search in every round.
    let probes = [size / 2, size - size / 16, size - 1, size - 2];
    let Some(adopted) = shrinker.offer(&probes.map(|probe| sign * probe), set)? else {
        return Ok(());
    };
    let (mut passing, mut failing) = (SMALL, probes[adopted]);
    while failing - passing > 1 {
        let middle = passing + (failing - passing) / 2;
        match shrinker.offer(&[sign * middle], set)? {
            Some(_) => failing = middle,
            None => passing = middle,
        }
    }
    Ok(())
}
