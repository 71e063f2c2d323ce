//! Makes each library a module of `crate::bundled`, and rewrites the paths to match.
//!
//! An exported macro lands in the root of whatever crate holds it. So it gets its library's name as
//! a prefix, and the library exports it again under the old name.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenTree;

use super::SOLUTION;
use super::cfg::Configuration;
use super::syntax::{
    self, Attribute, Edit, SyntaxItem, follows_path_separator, group, group_tokens, ident, is,
    is_any, is_path_separator, is_qualified, items, range, removal, split_at_commas,
};
use crate::build::Crate;
use crate::support::error::Result;

const PARENT_MODULE: &str = "bundled";

/// The solution, and then its libraries. `texts` is keyed by index in `graph`.
pub fn join(texts: &BTreeMap<usize, String>, graph: &[Crate]) -> Result<String> {
    let mut exports: BTreeMap<usize, Exports> = BTreeMap::new();
    for (&index, text) in texts.iter().filter(|(index, _)| **index != SOLUTION) {
        let package = &graph[index].package;
        let name = package.replace('-', "_");
        let is_taken = exports.values().any(|other| other.module == name);
        let module = if is_taken { format!("{name}_{index}") } else { name };
        let macros = exported_macros(&syntax::lex(text, package)?);
        exports.insert(index, Exports { module, macros });
    }
    let (mut code, mut libraries) = (String::new(), String::new());
    for (index, text) in texts {
        let Crate { features, dependencies, package, .. } = &graph[*index];
        let tokens = syntax::lex(text, package)?;
        let mut dependencies: BTreeMap<String, &Exports> = dependencies
            .iter()
            .filter_map(|(name, index)| Some((name.clone(), exports.get(index)?)))
            .collect();
        let Some(own) = exports.get(index) else {
            let configuration = Configuration::Solution;
            code = Rewriter { text, configuration, own: None, dependencies }.rewrite(&tokens);
            continue;
        };
        dependencies.extend(self_aliases(&tokens).map(|name| (name, own)));
        let configuration = Configuration::Library { features };
        let body = Rewriter { text, configuration, own: Some(own), dependencies }.rewrite(&tokens);
        libraries += &format!("pub mod {} {{\n{body}}}\n", own.module);
    }
    // Only a crate's root can bring `alloc` into scope everywhere.
    if libraries.contains("extern crate alloc") && !code.contains("extern crate alloc") {
        code += "extern crate alloc;\n";
    }
    if !libraries.is_empty() {
        code += "\n#[allow(warnings, static_mut_refs, clippy::all)]\n";
        code += &format!("mod {PARENT_MODULE} {{\n{libraries}}}\n");
    }
    Ok(code)
}

/// A library as the crates that use it see it.
struct Exports {
    module: String,
    macros: BTreeSet<String>,
}

fn exported_macros(tokens: &[TokenTree]) -> BTreeSet<String> {
    let mut macros = BTreeSet::new();
    for item in items(tokens) {
        if item.attribute("macro_export").is_some() {
            macros.extend(item.macro_name());
        }
        if item.is("mod")
            && let Some(body) = group(item.tokens, 2)
        {
            macros.extend(exported_macros(&group_tokens(body)));
        }
    }
    macros
}

/// The names that a crate gives itself with `extern crate self as NAME`.
fn self_aliases(tokens: &[TokenTree]) -> impl Iterator<Item = String> {
    let is_alias = |item: &SyntaxItem| item.is("extern") && is(item.tokens, 2, "self");
    items(tokens).into_iter().filter(is_alias).filter_map(|item| ident(item.tokens, 4))
}

struct Rewriter<'a> {
    text: &'a str,
    configuration: Configuration<'a>,
    /// This crate's own exports, or `None` for the solution.
    own: Option<&'a Exports>,
    /// The inlined libraries that this crate uses, by the names that it gives them.
    dependencies: BTreeMap<String, &'a Exports>,
}

/// Whether a name in a group of tokens can be the first segment of a path.
#[derive(Clone, Copy, PartialEq)]
enum PathContext {
    MayStart,
    /// In the braces of `a::{...}`.
    OnlyContinue,
}

impl Rewriter<'_> {
    fn rewrite(&self, tokens: &[TokenTree]) -> String {
        let mut edits = Vec::new();
        // The libraries whose macros can be used by their bare names.
        let mut in_scope: Vec<&Exports> = self.own.into_iter().collect();
        for item in items(tokens) {
            if item.is("extern") && item.attribute("macro_use").is_some() {
                in_scope
                    .extend(ident(item.tokens, 2).and_then(|name| self.dependencies.get(&name)));
            }
            // The attributes of a crate would be an error, or a nuisance, on a module.
            if self.own.is_some() && item.tokens.is_empty() && item.attribute("cfg").is_none() {
                edits.push(removal(self.text, item.range));
            }
        }
        self.scan(tokens, &in_scope, PathContext::MayStart, &mut edits);
        let mut text = syntax::apply(self.text, edits);
        if let Some(Exports { module, macros }) = self.own {
            for name in macros {
                text += &format!("pub use crate::{module}_{name} as {name};\n");
            }
        }
        text
    }

    fn scan(
        &self,
        tokens: &[TokenTree],
        macros: &[&Exports],
        paths: PathContext,
        edits: &mut Vec<Edit>,
    ) {
        edits.extend(items(tokens).iter().filter_map(|item| self.replace_extern_crate(item)));
        for (at, token) in tokens.iter().enumerate() {
            if self.own.is_some() {
                self.adapt_library(tokens, at, edits);
            }
            let follows_separator = follows_path_separator(tokens, at);
            if let TokenTree::Group(group) = token {
                let paths = if follows_separator {
                    PathContext::OnlyContinue
                } else {
                    PathContext::MayStart
                };
                self.scan(&group_tokens(group), macros, paths, edits);
            }
            let Some(name) = ident(tokens, at) else { continue };
            let is_global = is_global_path(tokens, at);
            let is_member = at > 0 && is(tokens, at - 1, ".");
            let starts_path =
                paths == PathContext::MayStart && (is_global || !follows_separator) && !is_member;
            let mut replacement = self.renamed(tokens, at, &name);
            if replacement.is_none() && starts_path {
                replacement = self.moved_path_start(tokens, at, &name, macros);
            }
            if let Some(replacement) = replacement {
                let start = if is_global { at - 2 } else { at };
                edits.push((range(&tokens[start..=at]), replacement));
            }
        }
    }

    /// `extern crate NAME as ALIAS;` becomes an import of that library's module.
    fn replace_extern_crate(&self, item: &SyntaxItem) -> Option<Edit> {
        if !item.is("extern") || !is(item.tokens, 1, "crate") {
            return None;
        }
        let name = ident(item.tokens, 2)?;
        let module = &self.dependencies.get(&name)?.module;
        let alias = ident(item.tokens, 4).unwrap_or(name);
        Some((
            item.range.clone(),
            format!("pub(crate) use crate::{PARENT_MODULE}::{module} as {alias};"),
        ))
    }

    /// The replacement for a name that a library cannot keep in the bundle.
    fn renamed(&self, tokens: &[TokenTree], at: usize, name: &str) -> Option<String> {
        let own = self.own?;
        // The library may be older than edition 2024, which made this a keyword.
        if name == "gen" {
            return Some("r#gen".to_owned());
        }
        let defines_macro = at >= 2 && is(tokens, at - 2, "macro_rules");
        (defines_macro && own.macros.contains(name)).then(|| format!("{}_{name}", own.module))
    }

    /// The replacement for the first segment of a path, if its target has moved.
    fn moved_path_start(
        &self,
        tokens: &[TokenTree],
        at: usize,
        name: &str,
        macros: &[&Exports],
    ) -> Option<String> {
        let follows = |text| at > 0 && is(tokens, at - 1, text);
        let has_next_segment = is_path_separator(tokens, at + 1);
        if let Some(own) = self.own
            && name == "crate"
            && has_next_segment
        {
            return Some(format!("crate::{PARENT_MODULE}::{}", own.module));
        }
        if follows("$") {
            return None;
        }
        let is_imported = follows("use") && !has_next_segment;
        let needs_alias = is_imported && !is(tokens, at + 1, "as");
        let alias = if needs_alias { format!(" as {name}") } else { String::new() };
        if let Some(library) = self.dependencies.get(name)
            && (has_next_segment || is_imported)
            && !declares_module(tokens, name)
        {
            return Some(format!("crate::{PARENT_MODULE}::{}{alias}", library.module));
        }
        let exporter = macros.iter().find(|exports| exports.macros.contains(name))?;
        let is_call = is(tokens, at + 1, "!") && group(tokens, at + 2).is_some();
        (is_call || is_imported).then(|| format!("crate::{}_{name}{alias}", exporter.module))
    }

    /// Drops a doc comment, or evaluates a `cfg` condition, that starts at this token.
    fn adapt_library(&self, tokens: &[TokenTree], at: usize, edits: &mut Vec<Edit>) {
        let arguments = match Attribute::at(tokens, at) {
            Some((attribute, _)) if attribute.is("doc") => {
                return edits.push(removal(self.text, attribute.range));
            }
            // Drops the argument `local_inner_macros`, which would break the rewritten paths.
            Some((attribute, _)) if attribute.is("macro_export") => {
                return edits.push((attribute.range, "#[macro_export]".to_owned()));
            }
            Some((attribute, _)) if attribute.is("cfg") || attribute.is("cfg_attr") => {
                attribute.arguments()
            }
            _ if is(tokens, at, "cfg") && is(tokens, at + 1, "!") => {
                group(tokens, at + 2).map(group_tokens).unwrap_or_default()
            }
            _ => return,
        };
        if let Some(condition) = split_at_commas(&arguments).next() {
            self.configuration.substitute_fixed(condition, edits);
        }
    }
}

/// Whether the name at this index follows a `::` that itself follows no name or type.
fn is_global_path(tokens: &[TokenTree], at: usize) -> bool {
    const KEYWORDS: &[&str] = &["use", "as", "for", "impl", "dyn", "in", "mut", "return"];
    if is_qualified(tokens, at) {
        return is_any(tokens, at - 3, KEYWORDS);
    }
    follows_path_separator(tokens, at) && !(at >= 3 && is(tokens, at - 3, ">"))
}

fn declares_module(tokens: &[TokenTree], name: &str) -> bool {
    (0..tokens.len()).any(|at| is(tokens, at, "mod") && is(tokens, at + 1, name))
}
