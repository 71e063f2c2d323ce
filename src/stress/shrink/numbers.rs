//! Passes that move numbers toward zero.

use std::collections::BTreeMap;

use super::draft::{Draft, Spot};
use super::{Shrinker, Stop};

/// Changes many numbers at once, which spares a long input a search for each of them.
pub fn in_bulk(shrinker: &mut Shrinker) -> Result<(), Stop> {
    const FEW: usize = 12;
    let spots = data(shrinker, &movable(shrinker));
    let groups = by_value(&shrinker.best, &spots);
    let keeps_signs = groups.keys().all(|&value| value > 0);
    if shrinker.is_validated() || keeps_signs {
        // Ranks keep every comparison between the numbers as it was.
        let mut ranked = shrinker.best.clone();
        for (group, rank) in groups.values().zip(1..) {
            group.iter().for_each(|&spot| ranked.set(spot, rank));
        }
        shrinker.offer(ranked)?;
    }
    if spots.len() <= FEW {
        return Ok(());
    }
    let targets = floor(shrinker, 1)..=1;
    shrinker.by_halves(
        |_| spots.len(),
        |draft, range| {
            let lowered = |target: i128| {
                let larger =
                    spots[range.clone()].iter().filter(|&&spot| draft.number(spot) > Some(target));
                draft.with(|draft| larger.for_each(|&spot| draft.set(spot, target)))
            };
            targets.clone().map(lowered).collect()
        },
    )
}

/// A vertex, or a duplicate that matters, can move only if all its mentions do.
pub fn equal_ones_together(shrinker: &mut Shrinker) -> Result<(), Stop> {
    for group in by_value(&shrinker.best, &movable(shrinker)).into_values() {
        for spots in [data(shrinker, &group), group] {
            let value = |spot: &Spot| shrinker.best.number(*spot);
            if spots.len() > 1 && spots.iter().all(|spot| value(spot) == value(&spots[0])) {
                lower(shrinker, &spots)?;
            }
        }
    }
    Ok(())
}

/// From the last, so that sizes come after the values that they bound.
pub fn one_by_one(shrinker: &mut Shrinker) -> Result<(), Stop> {
    movable(shrinker).into_iter().rev().try_for_each(|spot| lower(shrinker, &[spot]))
}

/// Moves equal numbers as near to zero as they will go together.
fn lower(shrinker: &mut Shrinker, spots: &[Spot]) -> Result<(), Stop> {
    /// All values up to here are tried, since a bug often depends on a remainder, not a size.
    const SMALL: i128 = 10;
    let Some(value) = shrinker.best.number(spots[0]) else {
        return Ok(());
    };
    let least = floor(shrinker, value);
    let mut try_value = |value: i128| {
        shrinker.offer(
            shrinker.best.with(|draft| spots.iter().for_each(|&spot| draft.set(spot, value))),
        )
    };
    let (sign, mut failing) = (value.signum(), value.abs());
    for size in least..failing.min(SMALL + 1) {
        if try_value(size)? || (sign < 0 && try_value(-size)?) {
            return Ok(());
        }
    }
    if sign < 0 && try_value(failing)? {
        return Ok(());
    }
    let mut passing = SMALL;
    while failing - passing > 1 {
        let middle = passing + (failing - passing) / 2;
        if try_value(sign * middle)? {
            failing = middle;
        } else {
            passing = middle;
        }
    }
    Ok(())
}

/// The least size to try. Without a validator, zero may be an index that does not exist.
fn floor(shrinker: &Shrinker, value: i128) -> i128 {
    i128::from(!shrinker.is_validated() && value > 0)
}

/// Without a validator, anything that may be a size or a bound stays as it is.
fn movable(shrinker: &Shrinker) -> Vec<Spot> {
    let numbers = shrinker.best.spots().filter(|&spot| shrinker.best.number(spot).is_some());
    numbers
        .filter(|&spot| shrinker.shape.as_ref().is_none_or(|shape| shape.is_value(spot)))
        .collect()
}

/// Those of `spots` that are not on the first of several lines, where sizes usually are.
fn data(shrinker: &Shrinker, spots: &[Spot]) -> Vec<Spot> {
    let is_single_line = shrinker.best.line_numbers().len() == 1;
    spots.iter().copied().filter(|spot| spot.line > 0 || is_single_line).collect()
}

fn by_value(draft: &Draft, spots: &[Spot]) -> BTreeMap<i128, Vec<Spot>> {
    let mut groups: BTreeMap<i128, Vec<Spot>> = BTreeMap::new();
    for &spot in spots {
        groups.entry(draft.number(spot).unwrap_or(0)).or_default().push(spot);
    }
    groups
}
