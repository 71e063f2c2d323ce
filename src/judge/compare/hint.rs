//! Advice on a wrong answer that is nearly right: more digits, or the least loosening of the rules
//! under which it would pass.

use super::{Mismatch, first_difference};
use crate::problem::settings::{CompareMode, CompareRules, Tolerance};
use crate::support::error::Result;
use crate::support::files::TextFile;

/// From strict to loose. An answer further off than these is wrong rather than imprecise.
const ABSOLUTE: [f64; 6] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
const RELATIVE: [f64; 2] = [1e-9, 1e-6];

/// `settings_file` is where the user could change the rules.
pub fn hint(
    expected: &TextFile,
    output: &TextFile,
    mismatch: &Mismatch,
    settings_file: Option<&str>,
) -> Result<Option<String>> {
    if mismatch.lacks_digits() {
        let advice = "the number is rounded too early, so print more digits: \
                      setprecision(12) with fixed, \"%.12f\" or {:.12}";
        return Ok(Some(advice.to_owned()));
    }
    let Some(file) = settings_file else { return Ok(None) };
    let setting = looser_setting(expected, output, mismatch)?;
    Ok(setting.map(|setting| format!("it would pass with {setting} in {file}, or as a flag")))
}

/// The settings to change, as they would be written in problem.toml.
fn looser_setting(
    expected: &TextFile,
    output: &TextFile,
    mismatch: &Mismatch,
) -> Result<Option<String>> {
    let given = mismatch.rules;
    let cleaned = TextFile::clean(&expected.path);
    let passes = |rules: CompareRules| -> Result<bool> {
        let expected = if rules.mode == CompareMode::Exact { expected } else { &cleaned };
        Ok(first_difference(expected.open()?, output.open()?, &rules)?.is_none())
    };
    // A tolerance that is set is the statement's, and two different integers are no rounding error.
    let stays = given.tolerance.is_set() || mismatch.is_between_integers();
    let tolerances = if stays { vec![given.tolerance] } else { usual_tolerances() };
    let tolerance = tolerances.last().copied().unwrap_or(given.tolerance);
    // `exact` is the user's choice too, and gives way only to how the expected file was saved.
    let stays_exact = given.mode == CompareMode::Exact
        && first_difference(cleaned.open()?, output.open()?, &given)?.is_some();
    let mode = if stays_exact { CompareMode::Exact } else { CompareMode::Tokens };
    let mut rules = CompareRules { mode, ignore_case: true, tolerance };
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

/// None at all, and then ever wider ones. The last is at least as wide as any.
fn usual_tolerances() -> Vec<Tolerance> {
    let none = Tolerance::default();
    let mut all = vec![none];
    all.extend(ABSOLUTE.map(|bound| Tolerance { absolute: Some(bound), ..none }));
    all.extend(RELATIVE.map(|bound| Tolerance { relative: Some(bound), ..none }));
    all.extend(
        ABSOLUTE.map(|bound| Tolerance { absolute: Some(bound), relative: Some(RELATIVE[1]) }),
    );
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
