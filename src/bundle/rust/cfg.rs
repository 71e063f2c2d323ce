//! Conditions, as they were when a crate was judged.

use std::env::consts;

use proc_macro2::TokenTree;

use super::syntax::{Edit, group, inside, is, range, string, word};

#[derive(Clone, Copy)]
pub enum Configuration<'a> {
    /// It is built with ONLINE_JUDGE, and its conditions stay as they are.
    Solution,
    /// Cargo built it with these features and without ONLINE_JUDGE, which no longer holds once it
    /// is part of the solution.
    Library { features: &'a [String] },
}

pub fn split_at_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split(|token| is(std::slice::from_ref(token), 0, ",")).filter(|part| !part.is_empty())
}

impl Configuration<'_> {
    /// The value of a condition that will be the same wherever the bundle is built.
    pub fn settled(self, condition: &[TokenTree]) -> Option<bool> {
        self.evaluate(condition, &|_, _| None)
    }

    /// The value on this machine, for choosing between files.
    pub fn here(self, condition: &[TokenTree]) -> bool {
        let fact = |name: &str, value: Option<&str>| {
            Some(match (name, value) {
                ("ONLINE_JUDGE", None) => true,
                (family, None) | ("target_family", Some(family)) => family == consts::FAMILY,
                ("target_os", Some(system)) => system == consts::OS,
                ("target_arch", Some(architecture)) => architecture == consts::ARCH,
                ("target_pointer_width", Some(bits)) => bits == usize::BITS.to_string(),
                _ => false,
            })
        };
        self.evaluate(condition, &fact) == Some(true)
    }

    fn evaluate(
        self,
        condition: &[TokenTree],
        others: &dyn Fn(&str, Option<&str>) -> Option<bool>,
    ) -> Option<bool> {
        let name = word(condition, 0)?;
        let Some(parts) = group(condition, 1).map(inside) else {
            let value = condition.get(2).and_then(string);
            return match (name.as_str(), self) {
                ("test", _) => Some(false),
                ("feature", Self::Library { features }) => Some(features.contains(&value?)),
                ("ONLINE_JUDGE" | "LOCAL" | "doc" | "doctest", Self::Library { .. }) => Some(false),
                _ => others(&name, value.as_deref()),
            };
        };
        let values: Vec<Option<bool>> =
            split_at_commas(&parts).map(|part| self.evaluate(part, others)).collect();
        let decisive = name == "any";
        let value = if values.contains(&Some(decisive)) {
            Some(decisive)
        } else {
            (!values.contains(&None)).then_some(!decisive)
        };
        value.map(|value| value != (name == "not"))
    }

    /// Replaces the settled parts of a library's condition by `all()` and `any()`.
    pub fn pin(self, condition: &[TokenTree], edits: &mut Vec<Edit>) {
        match (self.settled(condition), group(condition, 1)) {
            (Some(value), _) => {
                edits.push((range(condition), if value { "all()" } else { "any()" }.to_owned()))
            }
            (None, Some(parts)) => {
                split_at_commas(&inside(parts)).for_each(|part| self.pin(part, edits))
            }
            (None, None) => {}
        }
    }
}
