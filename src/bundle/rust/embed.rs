//! Rewrites the paths in a crate for a bundle in which each library is a module of `crate::bundled`.
//!
//! An exported macro lands in the root of whatever crate holds it. So it gets its library's name as
//! a prefix, and the library exports it again under the old name.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenTree;

use super::cfg::{Configuration, split_at_commas};
use super::syntax::{
    self, Attribute, Edit, Item, group, inside, is, is_path_separator, items, range, removal, word,
};

pub const HOME: &str = "bundled";

/// A library as the crates that use it see it.
#[derive(Clone)]
pub struct Exports {
    pub module: String,
    pub macros: BTreeSet<String>,
}

impl Exports {
    pub fn of(module: String, tokens: &[TokenTree]) -> Self {
        let mut macros = BTreeSet::new();
        for item in items(tokens) {
            macros.extend(item.macro_name().filter(|_| item.attribute("macro_export").is_some()));
            let body = group(item.tokens, 2).filter(|_| item.is("mod"));
            macros.extend(
                body.into_iter().flat_map(|body| Self::of(String::new(), &inside(body)).macros),
            );
        }
        Self { module, macros }
    }
}

/// The names that a crate gives itself with `extern crate self as NAME`.
pub fn own_names(tokens: &[TokenTree]) -> impl Iterator<Item = String> {
    let is_alias = |item: &Item| item.is("extern") && is(item.tokens, 2, "self");
    items(tokens).into_iter().filter(is_alias).filter_map(|item| word(item.tokens, 4))
}

pub struct Embedding<'a> {
    pub text: &'a str,
    pub configuration: Configuration<'a>,
    /// `None` for the solution.
    pub own: Option<&'a Exports>,
    /// The inlined libraries that it uses, by the names that it knows them by.
    pub dependencies: BTreeMap<String, &'a Exports>,
}

impl Embedding<'_> {
    pub fn rewrite(&self, tokens: &[TokenTree]) -> String {
        let mut edits = Vec::new();
        // The libraries whose macros can be used by their bare names.
        let mut in_scope: Vec<&Exports> = self.own.into_iter().collect();
        for item in items(tokens) {
            let external = word(item.tokens, 2)
                .filter(|_| item.is("extern") && item.attribute("macro_use").is_some());
            in_scope.extend(external.and_then(|name| self.dependencies.get(&name)));
            // What a library says of itself as a crate would be an error, or a nuisance, on a module.
            if self.own.is_some() && item.tokens.is_empty() && item.attribute("cfg").is_none() {
                edits.push(removal(self.text, item.range));
            }
        }
        self.scan(tokens, &in_scope, false, &mut edits);
        let mut text = syntax::apply(self.text, edits);
        for Exports { module, macros } in self.own.into_iter() {
            text.extend(
                macros.iter().map(|name| format!("pub use crate::{module}_{name} as {name};\n")),
            );
        }
        text
    }

    /// `continues_path` is for the braces of `a::{...}`, in which no path starts.
    fn scan(
        &self,
        tokens: &[TokenTree],
        macros: &[&Exports],
        continues_path: bool,
        edits: &mut Vec<Edit>,
    ) {
        for item in
            items(tokens).iter().filter(|item| item.is("extern") && is(item.tokens, 1, "crate"))
        {
            if let Some((name, library)) =
                word(item.tokens, 2).and_then(|name| self.dependencies.get_key_value(&name))
            {
                let (alias, module) =
                    (word(item.tokens, 4).unwrap_or(name.clone()), &library.module);
                edits.push((
                    item.range.clone(),
                    format!("pub(crate) use crate::{HOME}::{module} as {alias};"),
                ));
            }
        }
        let has_module = |name: &str| {
            (0..tokens.len()).any(|at| is(tokens, at, "mod") && is(tokens, at + 1, name))
        };
        for (at, token) in tokens.iter().enumerate() {
            let before =
                |distance: usize, text: &str| at >= distance && is(tokens, at - distance, text);
            let follows_separator = at >= 2 && is_path_separator(tokens, at - 2);
            if self.own.is_some() {
                self.adapt_library(tokens, at, edits);
            }
            if let TokenTree::Group(group) = token {
                self.scan(&inside(group), macros, follows_separator, edits);
            }
            let Some(name) = word(tokens, at) else { continue };
            // `::name` starts a path too, unless it follows a name or a type.
            let is_global = follows_separator
                && !before(3, ">")
                && (at < 3
                    || word(tokens, at - 3).is_none_or(|word| {
                        ["use", "as", "for", "impl", "dyn", "in", "mut", "return"]
                            .contains(&word.as_str())
                    }));
            let starts_path =
                !continues_path && (!follows_separator || is_global) && !before(1, ".");
            let (goes_on, is_imported) = (is_path_separator(tokens, at + 1), before(1, "use"));
            let alias = if is_imported && !goes_on && !is(tokens, at + 1, "as") {
                format!(" as {name}")
            } else {
                String::new()
            };
            let library = self
                .dependencies
                .get(&name)
                .filter(|_| (goes_on || is_imported) && !before(1, "$") && !has_module(&name));
            let is_call =
                is(tokens, at + 1, "!") && group(tokens, at + 2).is_some() && !before(1, "$");
            let exporter = macros.iter().find(|exports| exports.macros.contains(&name));
            let replacement = match (self.own, library, exporter) {
                (Some(_), ..) if name == "gen" => "r#gen".to_owned(),
                (Some(own), ..) if before(2, "macro_rules") && own.macros.contains(&name) => {
                    format!("{}_{name}", own.module)
                }
                _ if !starts_path => continue,
                (Some(own), ..) if name == "crate" && goes_on => {
                    format!("crate::{HOME}::{}", own.module)
                }
                (_, Some(library), _) => format!("crate::{HOME}::{}{alias}", library.module),
                (.., Some(exporter)) if is_call || (is_imported && !goes_on) => {
                    format!("crate::{}_{name}{alias}", exporter.module)
                }
                _ => continue,
            };
            edits.push((range(&tokens[if is_global { at - 2 } else { at }..=at]), replacement));
        }
    }

    /// Drops a doc comment, or pins a condition, if one starts at this token.
    fn adapt_library(&self, tokens: &[TokenTree], at: usize, edits: &mut Vec<Edit>) {
        let arguments = match Attribute::at(tokens, at) {
            Some((attribute, _)) if attribute.is("doc") => {
                return edits.push(removal(self.text, attribute.range));
            }
            // Its only argument, `local_inner_macros`, would undo the paths that are written here.
            Some((attribute, _)) if attribute.is("macro_export") => {
                return edits.push((attribute.range, "#[macro_export]".to_owned()));
            }
            Some((attribute, _)) if attribute.is("cfg") || attribute.is("cfg_attr") => {
                attribute.arguments()
            }
            _ if is(tokens, at, "cfg") && is(tokens, at + 1, "!") => {
                group(tokens, at + 2).map(inside).unwrap_or_default()
            }
            _ => return,
        };
        split_at_commas(&arguments)
            .take(1)
            .for_each(|condition| self.configuration.pin(condition, edits));
    }
}
