//! The way out of a local minimum: smaller inputs that no single change leads to.

use std::collections::HashSet;

use super::{Format, Shrinker, Step};
use crate::support::text::tokens;
use crate::tools::shape::edit::Redirect;
use crate::tools::shape::{Aim, Input, Random};

const TRIES: usize = 120;

/// Takes out one item and changes a few values at random, and then tries fresh small inputs. The
/// seeds are fixed, so the result is too.
pub fn smaller_inputs(shrinker: &mut Shrinker) -> Step {
    const MOST_DATA: usize = 100;
    let shape = shrinker.shape;
    let counts = shrinker.counts();
    let data = shrinker.data();
    let is_given = matches!(shrinker.search.format, Format::Given(_));
    if !is_given || counts.is_empty() || data.is_empty() || data.len() > MOST_DATA {
        return Ok(());
    }
    let varied = |seed: u64| {
        let mut random = Random::new(seed);
        let mut input = shrinker.best.clone();
        let ordinal = random.below(counts.len());
        let at = random.below(counts[ordinal].max(1));
        let gone = at..at + 1;
        shape.cut(&mut input, &gone, Redirect::Backward, |count| count.ordinal == ordinal)?;
        let changes = 1 + random.below(3);
        shape.change_data(&mut input, |_, value| {
            if random.below(data.len()) < changes {
                *value = random.pick(&data).1 + random.between(-1, 1);
            }
        })?;
        Some(input)
    };
    let longest = counts.iter().copied().max().unwrap_or(0).max(2);
    let fresh = |seed: u64| shape.generate(seed, Aim::Small(2 + seed as usize % longest)).ok();

    // Shorter numbers alone are not worth a new round.
    let extent = |input: &mut Input| {
        let mut cells = 0;
        shape.each_cell(input, |_| cells += 1);
        (tokens(&shape.print(input)).count(), cells)
    };
    let limit = extent(&mut shrinker.best.clone());
    let mut seen = HashSet::new();
    let mut candidates = Vec::new();
    for source in [&varied as &dyn Fn(u64) -> Option<Input>, &fresh] {
        let smaller = (0..20 * TRIES as u64).filter_map(source).filter_map(|mut input| {
            (extent(&mut input) < limit && seen.insert(shape.print(&input))).then_some(input)
        });
        candidates.extend(smaller.take(TRIES));
    }
    shrinker.offer_whole(&candidates).map(drop)
}

/// Whether one of a few hundred new and small inputs fails, where a large one is out of reach.
pub fn fresh_inputs(shrinker: &mut Shrinker) -> Step<bool> {
    let Format::Given(shape) = shrinker.search.format else { return Ok(false) };
    for seeds in Vec::from_iter(0..4 * TRIES as u64).chunks(32) {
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
