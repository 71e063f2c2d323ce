//! Finds the least loosening of the rules under which a wrong answer would pass.

use super::{Mismatch, first_difference};
use crate::problem::settings::{CompareMode, CompareRules, Tolerance};
use crate::support::error::Result;
use crate::support::files::TextFile;

/// From strict to loose. An answer further off than these is wrong rather than imprecise.
const ABSOLUTE: [f64; 6] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
const RELATIVE: [f64; 2] = [1e-9, 1e-6];

/// The settings to change, as they would be written in problem.toml.
pub fn looser_setting(
    expected: &TextFile,
    output: &TextFile,
    mismatch: &Mismatch,
) -> Result<Option<String>> {
    let given = mismatch.rules;
    let passes = |rules: CompareRules| -> Result<bool> {
        let cleaned = TextFile::clean(&expected.path);
        let expected = if rules.mode == CompareMode::Exact { expected } else { &cleaned };
        Ok(first_difference(expected.open()?, output.open()?, &rules)?.is_none())
    };
    // Two different integers are no rounding error, however close they are.
    let tolerances = if mismatch.is_between_integers() {
        vec![given.tolerance]
    } else {
        widenings(given.tolerance)
    };
    let tolerance = tolerances.last().copied().unwrap_or(given.tolerance);
    let mut rules = CompareRules { mode: CompareMode::Tokens, ignore_case: true, tolerance };
    if !passes(rules)? {
        return Ok(None);
    }

    // Each setting in turn goes back to the strictest value that still passes.
    let strictest = |candidates: &[CompareRules], loosest: CompareRules| -> Result<CompareRules> {
        for &candidate in candidates {
            if candidate == loosest || passes(candidate)? {
                return Ok(candidate);
            }
        }
        Ok(loosest)
    };
    let widths: Vec<_> =
        tolerances.iter().map(|&tolerance| CompareRules { tolerance, ..rules }).collect();
    rules = strictest(&widths, rules)?;
    rules = strictest(&[CompareRules { ignore_case: given.ignore_case, ..rules }], rules)?;
    rules = strictest(
        &[given.mode, CompareMode::Lines].map(|mode| CompareRules { mode, ..rules }),
        rules,
    )?;
    Ok(Some(changes(given, rules).join(" and ")).filter(|changes| !changes.is_empty()))
}

/// `given`, then ever wider tolerances; the last is at least as wide as any.
fn widenings(given: Tolerance) -> Vec<Tolerance> {
    let wider = |old: Option<f64>, new: f64| Some(old.map_or(new, |old| old.max(new)));
    let absolute =
        |base: Tolerance, bound| Tolerance { absolute: wider(base.absolute, bound), ..base };
    let relative =
        |base: Tolerance, bound| Tolerance { relative: wider(base.relative, bound), ..base };
    let mut all = vec![given];
    all.extend(ABSOLUTE.map(|bound| absolute(given, bound)));
    all.extend(RELATIVE.map(|bound| relative(given, bound)));
    all.extend(ABSOLUTE.map(|bound| relative(absolute(given, bound), RELATIVE[1])));
    all.dedup();
    all
}

fn changes(given: CompareRules, looser: CompareRules) -> Vec<String> {
    let mut changes = Vec::new();
    if looser.mode != given.mode {
        let mode = if looser.mode == CompareMode::Lines { "lines" } else { "tokens" };
        changes.push(format!("compare = \"{mode}\""));
    }
    if looser.ignore_case != given.ignore_case {
        changes.push("ignore-case = true".to_owned());
    }
    for (key, old, new) in [
        ("abs-tolerance", given.tolerance.absolute, looser.tolerance.absolute),
        ("rel-tolerance", given.tolerance.relative, looser.tolerance.relative),
    ] {
        if let Some(bound) = new
            && new != old
        {
            changes.push(format!("{key} = {bound:e}"));
        }
    }
    changes
}
