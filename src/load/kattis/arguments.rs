//! The arguments that a Kattis package gives the programs on one case.

use super::data::{DataReader, Inherited};
use crate::load::package::unsupported;
use crate::problem::Arguments;
use crate::problem::settings::{Bound, CompareMode, CompareRules};
use crate::support::error::Result;
use crate::support::limits::ShouldBe;
use crate::support::yaml::Yaml;

impl DataReader<'_> {
    pub(super) fn arguments(&self, inherited: &Inherited) -> Result<Arguments> {
        // Legacy flags may be a map of a validator's `name` and its `flags`.
        let words = |node: &Yaml| node.get("flags").unwrap_or(node).words();
        let mut arguments = Arguments::default();
        let judge_flags = [
            self.metadata.yaml.get("validator_flags"),
            inherited.get(&["output_validator_args", "output_validator_flags"]),
        ];
        for node in judge_flags.into_iter().flatten() {
            if let Some(rules) = arguments.rules.or(self.comparison) {
                arguments.rules = Some(
                    default_validator(rules, &words(node)?, node)?
                        .overridden_by(&self.overrides.settings),
                );
            } else {
                arguments.checker.extend(words(node)?);
            }
        }
        arguments.solution = inherited.get(&["args"]).map(words).transpose()?.unwrap_or_default();
        if let Some(node) = inherited.get(&["input_validator_args", "input_validator_flags"]) {
            arguments.validators = match node.entries() {
                Ok(_) if node.get("flags").is_some() => {
                    vec![(node.value("name", Yaml::text)?.map(str::to_owned), words(node)?)]
                }
                Ok(by_name) => by_name
                    .iter()
                    .map(|(name, node)| Ok((Some(name.clone()), words(node)?)))
                    .collect::<Result<_>>()?,
                Err(_) => vec![(None, words(node)?)],
            };
        }
        arguments.validators.push((None, arguments.solution.clone()));
        Ok(arguments)
    }
}

/// Applies the flags of Kattis's default output validator to the comparison rules.
fn default_validator(
    mut rules: CompareRules,
    flags: &[String],
    node: &Yaml,
) -> Result<CompareRules> {
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut bound = |parse: fn(&str) -> Result<Bound, ShouldBe>| {
            let bound = parse(flags.next().unwrap_or_default()).ok().and_then(|bound| bound.0);
            let advice =
                format!("`{flag}` and then a number such as 1e-6, below 1 if it is relative");
            bound.ok_or_else(|| node.expected(&advice))
        };
        let tolerance = &mut rules.tolerance;
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = CompareMode::Exact,
            "float_absolute_tolerance" => tolerance.absolute = Some(bound(str::parse)?),
            "float_relative_tolerance" => tolerance.relative = Some(bound(Bound::relative)?),
            "float_tolerance" => {
                tolerance.absolute = Some(bound(Bound::relative)?);
                tolerance.relative = tolerance.absolute;
            }
            _ => {
                let feature = format!("the flag `{flag}` of the default validator");
                return Err(unsupported(&node.place(), &feature));
            }
        }
    }
    Ok(rules)
}
