//! Passes that take lines, tokens and characters away.

use super::count::{Count, Sequence};
use super::draft::{Draft, Spot};
use super::{Shrinker, Stop};

/// Removes items, and lowers the count that announces them in the same step.
pub fn counted_items(shrinker: &mut Shrinker) -> Result<(), Stop> {
    let is_validated = shrinker.is_validated();
    for count in shrinker.counts.clone() {
        shrinker.by_halves(
            |draft| count.length(draft),
            |draft, range| {
                // Many formats forbid an empty list, and only a validator would say so.
                if !is_validated && range.len() == count.length(draft) {
                    return Vec::new();
                }
                let shorter = count.without(draft, range);
                let mut candidates: Vec<Draft> =
                    renumbered(&count, draft, &shorter).into_iter().collect();
                if is_validated || candidates.is_empty() {
                    candidates.push(shorter);
                }
                candidates
            },
        )?;
    }
    Ok(())
}

/// A sum that overflows needs fewer items if they are larger, so removal is tried again with the
/// remaining values as large as any that the input began with.
pub fn counted_items_of_extreme_values(shrinker: &mut Shrinker) -> Result<(), Stop> {
    let extremes = shrinker.extremes.clone();
    for count in shrinker.counts.clone() {
        shrinker.by_halves(
            |draft| count.length(draft),
            |draft, range| {
                let shorter = count.without(draft, range);
                let values: Vec<Spot> =
                    count.sequences.iter().flat_map(|sequence| sequence.values(&shorter)).collect();
                let filled = |extreme| {
                    shorter.with(|draft| values.iter().for_each(|&spot| draft.set(spot, extreme)))
                };
                extremes.iter().map(filled).collect()
            },
        )?;
    }
    Ok(())
}

/// `after`, with each row that was a permutation in `before` made into one again.
fn renumbered(count: &Count, before: &Draft, after: &Draft) -> Option<Draft> {
    let mut result = None;
    for sequence in &count.sequences {
        let &Sequence::Tokens { line, start } = sequence else {
            continue;
        };
        let sorted = |draft: &Draft| {
            let mut row: Vec<_> =
                draft.spots_of(line).skip(start).map(|spot| (draft.number(spot), spot)).collect();
            row.sort_by_key(|(number, _)| *number);
            row
        };
        let old = sorted(before);
        if let Some(&(Some(base @ (0 | 1)), _)) = old.first()
            && old.iter().zip(base..).all(|((number, _), rank)| *number == Some(rank))
        {
            let draft = result.get_or_insert_with(|| after.clone());
            sorted(after)
                .into_iter()
                .zip(base..)
                .for_each(|((_, spot), rank)| draft.set(spot, rank));
        }
    }
    result
}

/// For inputs that simply run to the end of the file.
pub fn lines(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.by_halves(
        |draft| draft.line_numbers().len(),
        |draft, range| {
            let removed = &draft.line_numbers()[range];
            vec![draft.with(|draft| removed.iter().for_each(|&line| draft.remove_line(line)))]
        },
    )
}

/// For lists that simply run to the end of their line.
pub fn tokens(shrinker: &mut Shrinker) -> Result<(), Stop> {
    const MOST_LINES: usize = 12;
    let mut lines = shrinker.best.line_numbers();
    lines.sort_by_key(|&line| std::cmp::Reverse(shrinker.best.width(line)));
    for line in lines.into_iter().take(MOST_LINES) {
        shrinker.by_halves(
            |draft| draft.width(line),
            |draft, range| vec![draft.with(|draft| draft.remove_tokens(line, range))],
        )?;
    }
    Ok(())
}

/// Shortens strings whose length nothing announces.
pub fn characters(shrinker: &mut Shrinker) -> Result<(), Stop> {
    let best = &shrinker.best;
    let strings: Vec<Spot> = best.spots().filter(|&spot| best.number(spot).is_none()).collect();
    // Among other tokens, a word may be a keyword or have its length announced.
    if !shrinker.is_validated() && best.token_count() > 1 {
        return Ok(());
    }
    for spot in strings {
        let is_decimal = |token: &str| {
            token.parse::<f64>().is_ok()
                && token.split('.').all(|part| part.ends_with(|c: char| c.is_ascii_digit()))
        };
        let was_decimal = is_decimal(shrinker.best.token(spot));
        shrinker.by_halves(
            |draft| draft.token(spot).chars().count(),
            |draft, range| {
                let shorter = draft.with(|draft| draft.remove_characters(spot, range));
                let token = shorter.token(spot);
                let is_broken = token.is_empty() || (was_decimal && !is_decimal(token));
                if is_broken { Vec::new() } else { vec![shorter] }
            },
        )?;
    }
    Ok(())
}

/// The last resort for a layout that was not recognised: removes a line or a token, and lowers
/// each earlier number in turn, in case that is its count.
pub fn with_any_earlier_number(shrinker: &mut Shrinker) -> Result<(), Stop> {
    const NEAREST: usize = 4;
    for spot in shrinker.best.spots().collect::<Vec<_>>().into_iter().rev() {
        let best = &shrinker.best;
        let earlier: Vec<Spot> = best.spots().take_while(|&other| other != spot).collect();
        let earlier: Vec<Spot> =
            earlier.into_iter().filter(|&other| best.number(other) > Some(0)).collect();
        let starts_of_lines = earlier.iter().rev().filter(|other| other.index == 0).take(NEAREST);
        let counts: Vec<Spot> =
            starts_of_lines.chain(earlier.iter().take(NEAREST)).copied().collect();

        let mut removals =
            vec![best.with(|draft| draft.remove_tokens(spot.line, spot.index..spot.index + 1))];
        removals.extend((spot.index == 0).then(|| best.with(|draft| draft.remove_line(spot.line))));
        let lowered = |shorter: &Draft| {
            counts
                .iter()
                .map(|&count| shorter.with(|draft| draft.subtract(count, 1)))
                .collect::<Vec<_>>()
        };
        shrinker.offer_any(removals.iter().rev().flat_map(lowered))?;
    }
    Ok(())
}
