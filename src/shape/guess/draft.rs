//! Chooses the reading of the samples to suggest. In a small sample many numbers equal one another
//! by chance, so of the readings that fit, the commonest in real statements wins.

use super::column::Purpose;
use super::describe::describe;
use super::layout::{InputLayout, LineKind, Repetition, Section, TokenLines, layouts};
use super::{INFERENCES, lines};
use crate::shape::Shape;

/// The text of a shape that all of the samples fit.
pub fn draft(samples: &[Vec<u8>]) -> Option<String> {
    let texts: Vec<TokenLines> =
        samples.iter().map(|sample| lines(sample)).collect::<Option<_>>()?;
    let fits = |text: &String| {
        let shape = text.parse::<Shape>();
        shape.is_ok_and(|shape| samples.iter().all(|sample| shape.try_read(sample).is_some()))
    };
    let readings = layouts(&texts).into_iter().filter_map(|layout| {
        let describe = |&inference| describe(&layout, &texts, inference, Purpose::Draft);
        let text = INFERENCES.iter().filter_map(describe).find(fits)?;
        let penalty =
            2 * layout.cost + layout_penalty(&layout, &texts) + graph_penalty(&layout, &text);
        Some((penalty, text))
    });
    readings.min_by_key(|&(penalty, _)| penalty).map(|(_, text)| text)
}

/// Few samples are simple graphs by chance, and few blocks of n-1 rows are not trees, so a shape
/// that has no graph or no such tree is less likely.
fn graph_penalty(layout: &InputLayout, shape: &str) -> usize {
    let is_one_short = |section: &Section| match section.repetition {
        Repetition::Sized(size) => size.minus > 0,
        _ => false,
    };
    let overlooks_tree = layout.sections.iter().any(is_one_short) && !shape.contains("tree(");
    2 * usize::from(!shape.contains("graph(")) + 3 * usize::from(overlooks_tree)
}

/// How much a layout rests on coincidences, or overlooks a match that is too good to be one.
fn layout_penalty(layout: &InputLayout, texts: &[TokenLines]) -> usize {
    let is_grid = |section: usize| {
        let section = layout.sections[section];
        section.repetition != Repetition::Once && !matches!(section.line, LineKind::Fixed(_))
    };
    let square_as_grid = layout.sections.len() == 2 && is_grid(1);
    let overlooks_square = texts.iter().all(is_square) && !square_as_grid;
    // The sizes of a header are most often used in the order in which it gives them.
    let mut first_uses = Vec::new();
    for size in layout.sections.iter().flat_map(|section| section.sizes()) {
        if !first_uses.contains(&size.field) {
            first_uses.push(size.field);
        }
    }
    8 * usize::from(overlooks_square)
        + 3 * usize::from(has_narrow_matrix(layout, texts))
        + 3 * usize::from(skips_equal_size(layout, texts))
        + usize::from(!first_uses.is_sorted())
}

/// Whether the first list takes its length from a later number of the header that equals the first.
fn skips_equal_size(layout: &InputLayout, texts: &[TokenLines]) -> bool {
    let Some(&Section { repetition: Repetition::Once, line: LineKind::Row(size) }) =
        layout.sections.get(1)
    else {
        return false;
    };
    let mut is_equal = size.field > 0;
    for lines in texts {
        layout.walk(lines, |at, _, fields| is_equal &= at != 1 || fields[0] == fields[size.field]);
    }
    is_equal
}

/// Whether the text is a number n, and then n lines of n tokens or of n characters. Two pairs of
/// numbers, or two numbers of two digits, do not count.
fn is_square(lines: &TokenLines) -> bool {
    let [header, rows @ ..] = &lines[..] else { return false };
    let has_side = |row: &Vec<&str>| match row[..] {
        [word] => {
            word.chars().count() == rows.len() && (rows.len() > 2 || word.parse::<i64>().is_err())
        }
        _ => row.len() == rows.len() && rows.len() > 2,
    };
    rows.len() > 1 && header[..] == [rows.len().to_string()] && rows.iter().all(has_side)
}

/// Whether some matrix of the layout is more likely a list of pairs or of triples.
fn has_narrow_matrix(layout: &InputLayout, texts: &[TokenLines]) -> bool {
    (0..layout.sections.len()).any(|at| {
        let section = layout.sections[at];
        let (Repetition::Sized(height), LineKind::Row(_)) = (section.repetition, section.line)
        else {
            return false;
        };
        let mut is_narrow = true;
        for lines in texts {
            layout.walk(lines, |of, line, fields| {
                is_narrow &=
                    of != at || line.len() <= 2 || (line.len() == 3 && height.of(fields) > Some(3));
            });
        }
        is_narrow
    })
}
