//! The tests that a package has of its own checker and validators.

use super::xml::Element;
use super::{numbered, validator_arguments};
use crate::problem::SelfTest;
use crate::problem::{Case, CaseName, Expected};
use crate::support::error::Result;

/// A test that expects anything but an acceptance or a rejection gets only a note.
pub fn load(root: Element, notes: &mut Vec<String>) -> Result<Vec<SelfTest>> {
    let mut all = Vec::new();
    let testsets = ["assets/checker/testset", "assets/validators/validator/testset"];
    for testset in testsets.into_iter().flat_map(|path| root.all(path)) {
        for (test, number) in testset.all("tests/test").into_iter().zip(1..) {
            let file = |pattern| numbered(testset.required(pattern)?, number);
            let input = file("input-path-pattern")?;
            let verdict = test.attribute("verdict").unwrap_or_default();
            let (expected, output) = match verdict {
                "valid" | "invalid" => (Expected::Missing(input.with_extension("a")), None),
                "ok" | "wrong-answer" | "presentation-error" => {
                    (Expected::At(file("answer-path-pattern")?), Some(file("output-path-pattern")?))
                }
                _ => {
                    notes.push(format!(
                        "{}: left out a test that expects `{verdict}`",
                        test.place()
                    ));
                    continue;
                }
            };
            let mut case = Case::new(CaseName::new(number.to_string()), input, expected);
            case.arguments.validators = validator_arguments(test.attribute("testset"), test);
            all.push(SelfTest { case, output, should_pass: matches!(verdict, "valid" | "ok") });
        }
    }
    Ok(all)
}
