//! Evaluates `cfg` conditions as they were when a crate was judged.

use std::env::consts;

use proc_macro2::TokenTree;

use super::SOLUTION;
use super::syntax::{
    Attribute, Edit, group, group_tokens, ident, is, range, split_at_commas, string_literal,
};
use crate::build::Crate;

/// The condition of the `#[cfg]`, `#[cfg_attr]` or `cfg!` that starts at this index.
pub fn condition_at(tokens: &[TokenTree], at: usize) -> Option<Vec<TokenTree>> {
    let arguments = match Attribute::at(tokens, at) {
        Some((attribute, _)) if attribute.is("cfg") || attribute.is("cfg_attr") => {
            attribute.arguments()
        }
        _ if is(tokens, at, "cfg") && is(tokens, at + 1, "!") => {
            group_tokens(group(tokens, at + 2)?)
        }
        _ => return None,
    };
    split_at_commas(&arguments).next().map(<[_]>::to_vec)
}

#[derive(Clone, Copy)]
pub enum Configuration<'a> {
    /// The solution is built with the site's macros, and with these features of its package. The
    /// bundle has no features, so they are evaluated beforehand. Its other conditions stay as they are.
    Solution { features: &'a [String], macros: &'a [String] },
    /// Cargo built the library with these features and without those macros. Neither holds inside
    /// the bundle, so its conditions are evaluated beforehand.
    Library { features: &'a [String], macros: &'a [String] },
}

impl<'a> Configuration<'a> {
    /// For code whose conditions must all stay as they are.
    pub const UNKNOWN: Self = Self::Solution { features: &[], macros: &[] };

    /// That of the crate at this index.
    pub fn of(index: usize, graph: &'a [Crate]) -> Self {
        let (features, macros) = (&graph[index].features, &graph[SOLUTION].macros);
        match index {
            SOLUTION => Self::Solution { features, macros },
            _ => Self::Library { features, macros },
        }
    }

    /// The value of a condition that will be the same wherever the bundle is built.
    pub fn fixed_value(self, condition: &[TokenTree]) -> Option<bool> {
        self.evaluate(condition, &|_, _| None)
    }

    /// The value on this machine, for choosing between files.
    pub fn holds_on_host(self, condition: &[TokenTree]) -> bool {
        let (Self::Solution { macros, .. } | Self::Library { macros, .. }) = self;
        let host_value = |name: &str, value: Option<&str>| {
            Some(match (name, value) {
                (_, None) if macros.iter().any(|it| it == name) => true,
                (family, None) | ("target_family", Some(family)) => family == consts::FAMILY,
                ("target_os", Some(system)) => system == consts::OS,
                ("target_arch", Some(architecture)) => architecture == consts::ARCH,
                ("target_pointer_width", Some(bits)) => bits == usize::BITS.to_string(),
                _ => false,
            })
        };
        self.evaluate(condition, &host_value) == Some(true)
    }

    /// `None` if the value depends on a name that neither this configuration nor `fallback` knows.
    fn evaluate(
        self,
        condition: &[TokenTree],
        fallback: &dyn Fn(&str, Option<&str>) -> Option<bool>,
    ) -> Option<bool> {
        let name = ident(condition, 0)?;
        let Some(parts) = group(condition, 1).map(group_tokens) else {
            let value = condition.get(2).and_then(string_literal);
            return match (name.as_str(), self) {
                ("test", _) => Some(false),
                ("feature", Self::Solution { features, .. })
                    if features.contains(value.as_ref()?) =>
                {
                    Some(true)
                }
                ("feature", Self::Library { features, .. }) => Some(features.contains(&value?)),
                ("ONLINE_JUDGE" | "LOCAL" | "doc" | "doctest", Self::Library { .. }) => Some(false),
                (_, Self::Library { macros, .. }) if macros.contains(&name) => Some(false),
                _ => fallback(&name, value.as_deref()),
            };
        };
        let values: Vec<Option<bool>> =
            split_at_commas(&parts).map(|part| self.evaluate(part, fallback)).collect();
        // One true part decides `any`, and one false part decides `all`, whatever the rest are.
        let decisive = name == "any";
        let value = if values.contains(&Some(decisive)) {
            decisive
        } else if values.contains(&None) {
            return None;
        } else {
            !decisive
        };
        Some(if name == "not" { !value } else { value })
    }

    /// Replaces the fixed parts of a condition by `all()` for true and `any()` for false.
    pub fn substitute_fixed(self, condition: &[TokenTree], edits: &mut Vec<Edit>) {
        if let Some(value) = self.fixed_value(condition) {
            edits.push((range(condition), if value { "all()" } else { "any()" }.to_owned()));
        } else if let Some(parts) = group(condition, 1) {
            for part in split_at_commas(&group_tokens(parts)) {
                self.substitute_fixed(part, edits);
            }
        }
    }
}
