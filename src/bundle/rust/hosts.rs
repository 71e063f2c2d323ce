//! In an exported macro, `crate`, `pub(crate)` and `cfg` belong to the crate that calls it: its
//! host. A bundle has one text of each macro, so all the hosts must agree on what these mean.

use std::collections::BTreeSet;

use proc_macro2::TokenTree;

use super::cfg::{Configuration, condition_at};
use super::contents::{Path, path_at};
use super::exports::{Exports, PARENT_MODULE};
use super::outline::{Outline, ROOT};
use super::resolve::Resolver;
use super::standard_methods;
use super::syntax::{crate_visibility, group, group_tokens, ident, is};

#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// `None` for the solution.
    pub library: Option<&'a Exports>,
    pub configuration: Configuration<'a>,
    /// Other crates expand the same text, so `pub(crate)` cannot be narrowed to this one.
    pub is_shared: bool,
}

impl Host<'_> {
    /// For a macro that nothing calls, which stays as it is.
    pub const UNKNOWN: Self =
        Self { library: None, configuration: Configuration::UNKNOWN, is_shared: false };

    /// The module of the outline that was this crate's root.
    pub fn root(self, outline: &Outline) -> Option<usize> {
        let Some(library) = self.library else { return Some(ROOT) };
        let child = |at: usize, name: &str| outline.modules[at].children.get(name)?.last().copied();
        child(child(ROOT, PARENT_MODULE)?, &library.module)
    }
}

/// The parts of a macro's body whose meaning depends on its host.
#[derive(Default)]
pub struct HostParts {
    /// The paths that start with a plain `crate`, without it.
    paths: BTreeSet<Path>,
    conditions: Vec<Vec<TokenTree>>,
    /// The words that follow each `pub(crate)`, among which is the name that it is for. That
    /// is `$` if a function's name is an argument.
    private_names: Vec<Vec<String>>,
}

impl HostParts {
    /// `None` if the macro means the same in every crate.
    pub fn of(tokens: &[TokenTree]) -> Option<Self> {
        let mut parts = Self::default();
        parts.scan(tokens);
        let count = parts.paths.len() + parts.conditions.len() + parts.private_names.len();
        (count > 0).then_some(parts)
    }

    fn scan(&mut self, tokens: &[TokenTree]) {
        for at in 0..tokens.len() {
            self.conditions.extend(condition_at(tokens, at));
            if at > 0 && crate_visibility(tokens, at - 1).is_some() {
                let mut words = Vec::from_iter((at + 1..).map_while(|at| ident(tokens, at)));
                let is_argument = is(tokens, at + 1 + words.len(), "$");
                match words.last() {
                    Some(last) if last == "fn" && is_argument => words.push("$".to_owned()),
                    // A field never hides a method.
                    _ if words.len() == 1 => words.clear(),
                    _ => {}
                }
                self.private_names.push(words);
            } else if let Some(group) = group(tokens, at) {
                self.scan(&group_tokens(group));
            } else if is(tokens, at, "crate")
                && !(at > 0 && (is(tokens, at - 1, "$") || is(tokens, at - 1, "extern")))
            {
                self.paths.extend(path_at(tokens, at).map(|path| path[1..].to_vec()));
            }
        }
    }

    /// What would change its meaning for `other`, in a text that is written for `chosen`.
    pub fn difference(
        &self,
        chosen: Host,
        other: Host,
        resolver: &Resolver,
    ) -> Option<&'static str> {
        let outline = resolver.outline;
        let holds = |host: Host, condition| host.configuration.holds_on_host(condition);
        let is_the_same = |path: &Path| {
            let found = |host: Host| Some(resolver.resolve(host.root(outline)?, path));
            let Some((ours, theirs)) = found(chosen).zip(found(other)) else { return false };
            // A path that `other` lacks is in a rule of the macro that it does not use.
            theirs.targets.iter().all(|target| ours.targets.contains(target))
                && theirs
                    .imports
                    .iter()
                    .all(|at| !resolver.is_external(*at) || ours.imports.contains(at))
        };
        // A private member hides nothing unless a trait or a `Deref` can offer its name too.
        let may_hide_member = || {
            let mut impls = outline
                .modules
                .iter()
                .map(|module| &module.contents)
                .chain(outline.macros.iter().map(|defined| &defined.body))
                .flat_map(|contents| &contents.impls);
            let members = outline.traits_by_member();
            let may_be_of_trait = |name: &String| {
                members.contains_key(name.as_str())
                    || standard_methods::contains(name)
                    || name == "$"
            };
            self.private_names.iter().flatten().any(may_be_of_trait)
                || impls
                    .any(|header| header.trait_path.iter().flatten().any(|name| name == "Deref"))
        };
        if self.conditions.iter().any(|it| holds(chosen, it) != holds(other, it)) {
            Some("a `cfg` condition")
        } else if self.paths.iter().any(|path| path.is_empty() || !is_the_same(path)) {
            Some("`crate`")
        } else {
            (!self.private_names.is_empty() && may_hide_member()).then_some("`pub(crate)`")
        }
    }
}
