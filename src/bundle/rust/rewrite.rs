//! Rewrites the paths and the macro calls of one crate, so that they mean in the bundle what they
//! meant in that crate.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::TokenTree;

use super::cfg::condition_at;
use super::exports::{Exports, GlobalNames, PARENT_MODULE};
use super::hosts::Host;
use super::scope::{MacroBody, Scope};
use super::syntax::{
    self, Attribute, Edit, SyntaxItem, follows_path_separator, group, group_tokens, ident, is,
    is_any, is_path_separator, is_qualified, items, range, removal, split_at_commas,
};
use crate::support::text::matches_any;

/// The macros that a name means when nothing else is in scope.
const STANDARD_MACROS: &str = "assert* debug_assert* dbg eprint eprintln format matches panic \
    print println todo unimplemented unreachable vec write writeln";

pub struct Rewriter<'a> {
    text: &'a str,
    own_host: Host<'a>,
    /// The crates that expand exported macros, by the bundle's names for those.
    hosts: &'a HashMap<String, Host<'a>>,
    /// This crate's own exports, or `None` for the solution.
    own: Option<&'a Exports>,
    /// The inlined libraries that this crate uses, by the names that it gives them.
    dependencies: HashMap<String, &'a Exports>,
    globals: &'a GlobalNames,
    /// The macros that `#[macro_use] extern crate` brings in, each with its library.
    macro_prelude: HashMap<&'a str, &'a Exports>,
    /// The macros that are in scope by their place in the text, each with its library if exported.
    textual_macros: Vec<(String, Option<&'a Exports>)>,
    /// The crates that the current module names only in the arguments of a macro.
    passed_crates: BTreeSet<String>,
    edits: Vec<Edit>,
}

/// What a group of tokens is, as far as the names in it are concerned.
#[derive(Clone, Copy, PartialEq)]
enum GroupKind {
    Code,
    /// The braces of `use {...}`.
    Imports,
    /// The braces of `a::{...}`, where no path starts.
    PathEnds,
    /// The arguments of a macro that may start a path with one.
    PathArguments,
}

impl<'a> Rewriter<'a> {
    /// For a library, `dependencies` has the library itself as `self`.
    pub fn rewrite(
        text: &'a str,
        tokens: &[TokenTree],
        own_host: Host<'a>,
        hosts: &'a HashMap<String, Host<'a>>,
        dependencies: HashMap<String, &'a Exports>,
        globals: &'a GlobalNames,
    ) -> String {
        let own = dependencies.get("self").copied();
        let mut rewriter = Self {
            text,
            own_host,
            hosts,
            own,
            dependencies,
            globals,
            macro_prelude: HashMap::new(),
            textual_macros: Vec::new(),
            passed_crates: BTreeSet::new(),
            edits: Vec::new(),
        };
        items(tokens).iter().for_each(|item| rewriter.read_root_item(item));
        let mut scope = Scope::default();
        if let Some(own) = own {
            scope.module = vec![PARENT_MODULE.to_owned(), own.module.clone()];
            rewriter.edits.extend(syntax::docs(tokens).into_iter().map(|doc| removal(text, doc)));
        }
        rewriter.scan_module(tokens, scope, text.len());
        let mut text = syntax::apply(text, rewriter.edits);
        if let Some(own) = own {
            for name in &own.macros {
                text += &format!("pub use {} as {name};\n", own.macro_path(name));
            }
        }
        text
    }

    fn read_root_item(&mut self, item: &SyntaxItem) {
        // The attributes of a crate would be an error, or a nuisance, on a module.
        if self.own.is_some() && item.tokens.is_empty() && item.attribute("cfg").is_none() {
            self.edits.push(removal(self.text, item.range.clone()));
        }
        let Some((library, alias)) = self.extern_crate(item) else { return };
        self.dependencies.insert(alias, library);
        if let Some(listed) = item.attribute("macro_use").map(Attribute::arguments) {
            let is_listed = |name: &&String| {
                listed.is_empty() || (0..listed.len()).any(|at| is(&listed, at, name))
            };
            let offered = self.globals.offered_macros.get(&library.module);
            let names = offered.into_iter().flatten().filter(is_listed);
            self.macro_prelude.extend(names.map(|name| (name.as_str(), library)));
        }
    }

    /// The library of `extern crate NAME as ALIAS;`, and the name that it gets.
    fn extern_crate(&self, item: &SyntaxItem) -> Option<(&'a Exports, String)> {
        let name = ident(item.tokens, 2).filter(|_| item.is("extern"))?;
        Some((self.dependencies.get(&name)?, ident(item.tokens, 4).unwrap_or(name)))
    }

    /// `end` is the offset at which the module's text ends.
    fn scan_module(&mut self, tokens: &[TokenTree], scope: Scope, end: usize) {
        let outer = std::mem::take(&mut self.passed_crates);
        self.scan(tokens, &scope, GroupKind::Code);
        for name in std::mem::replace(&mut self.passed_crates, outer) {
            let import = format!("use {} as {name};\n", self.dependencies[&name].path());
            self.edits.push((end..end, import));
        }
    }

    fn scan(&mut self, tokens: &[TokenTree], outer: &Scope, kind: GroupKind) {
        let (items, mut scope) = (items(tokens), outer.clone());
        items.iter().for_each(|item| scope.add(item));
        let mut at = 0;
        for item in &items {
            if let Some((library, alias)) = self.extern_crate(item) {
                let visibility = if item.is_public { "pub " } else { "" };
                let import = format!("{visibility}use {} as {alias};", library.path());
                self.edits.push((item.range.clone(), import));
            }
            let body_scope = self.define_macro(item, &scope);
            for at in at..at + item.length {
                self.adapt_to_host(tokens, at, &scope);
                if group(tokens, at).is_some() {
                    self.enter(tokens, at, item, body_scope.as_ref().unwrap_or(&scope), kind);
                } else if let Some(name) = ident(tokens, at) {
                    self.rewrite_name(tokens, at, &name, &scope, kind);
                }
            }
            at += item.length;
        }
    }

    /// If the item is a `macro_rules!`, brings it into scope, and returns the scope of its body.
    fn define_macro(&mut self, item: &SyntaxItem, scope: &Scope) -> Option<Scope> {
        let (name, export) = (item.macro_name()?, item.attribute("macro_export"));
        let library = self.own.filter(|own| export.is_some() && own.macros.contains(&name));
        self.textual_macros.push((name.clone(), library));
        let calls_own_macros = export.is_some_and(|export| !export.arguments().is_empty());
        if let Some((library, export)) = library.zip(export) {
            self.edits.push((range(&item.tokens[2..3]), library.macro_name(&name)));
            // Drops the argument `local_inner_macros`, which would break the rewritten paths.
            self.edits.push((export.range.clone(), "#[macro_export]".to_owned()));
        }
        let mut scope = scope.clone();
        scope.exported_macro = scope.exported_macro.or(library.map(|own| own.macro_name(&name)));
        scope.body_of = Some(MacroBody { name, calls_own_macros });
        Some(scope)
    }

    /// Scans the group at this index, which is a part of `item`.
    fn enter(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        item: &SyntaxItem,
        scope: &Scope,
        kind: GroupKind,
    ) {
        let Some(group) = group(tokens, at) else { return };
        let (content, macros_before) = (group_tokens(group), self.textual_macros.len());
        if let Some(name) = item.module_name().filter(|_| at >= 2 && is(tokens, at - 2, "mod")) {
            let end = group.span_close().byte_range().start;
            self.scan_module(&content, scope.of_module(name), end);
            // With `#[macro_use]`, outside or inside, a module's macros stay in scope after it.
            let has_macro_use = |item: &SyntaxItem| item.attribute("macro_use").is_some();
            let is_inner_macro_use =
                |item: &SyntaxItem| item.tokens.is_empty() && has_macro_use(item);
            if has_macro_use(item) || items(&content).iter().any(is_inner_macro_use) {
                return;
            }
        } else {
            let called = syntax::called_macro(tokens, at).unwrap_or_default();
            let kind = if is_imported(tokens, at, kind) {
                GroupKind::Imports
            } else if follows_path_separator(tokens, at) {
                GroupKind::PathEnds
            } else if kind == GroupKind::PathArguments || self.globals.path_macros.contains(&called)
            {
                GroupKind::PathArguments
            } else {
                GroupKind::Code
            };
            self.scan(&content, scope, kind);
        }
        self.textual_macros.truncate(macros_before);
    }

    fn rewrite_name(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        name: &str,
        scope: &Scope,
        kind: GroupKind,
    ) {
        let follows = |text| at > 0 && is(tokens, at - 1, text);
        let is_global = is_global_path(tokens, at);
        let written = range(&tokens[if is_global { at - 2 } else { at }..=at]);
        // The library may be older than edition 2024, which made this a keyword.
        if name == "gen" && self.own.is_some() {
            return self.edits.push((range(&tokens[at..=at]), "r#gen".to_owned()));
        }
        let is_member = follows(".") && !(at > 1 && is(tokens, at - 2, "."));
        if kind == GroupKind::PathEnds
            || is_member
            || (follows_path_separator(tokens, at) && !is_global)
        {
            return;
        }
        let goes_on = is_path_separator(tokens, at + 1);
        let is_whole_import = is_imported(tokens, at, kind) && !goes_on;
        let needs_alias = is_whole_import && !is(tokens, at + 1, "as");
        let alias = if needs_alias { format!(" as {name}") } else { String::new() };
        if name == "self" || (follows("$") && name != "crate") {
            return;
        }
        if name == "crate" {
            let library = if follows("$") { self.own } else { self.host(scope).library };
            if goes_on || is_whole_import {
                self.edits.extend(library.map(|library| (written, library.path())));
            }
        } else if let Some(library) = self.crate_named(name, scope, is_global)
            && (goes_on || is_whole_import)
        {
            self.edits.push((written, library.path() + &alias));
            // In `name::{self}` the crate must keep this name, which its module may not have.
            let ends = group(tokens, at + 3).filter(|_| goes_on).map(group_tokens);
            for end in split_at_commas(&ends.unwrap_or_default()) {
                if end.len() == 1 && is(end, 0, "self") && library.module != name {
                    self.edits.push((range(end), format!("self as {name}")));
                }
            }
        } else if is_whole_import || (is(tokens, at + 1, "!") && group(tokens, at + 2).is_some()) {
            let path = self.macro_path(name, scope, is_whole_import);
            self.edits.extend(path.map(|path| (written, path + &alias)));
        } else if kind == GroupKind::PathArguments
            && self.crate_named(name, scope, false).is_some()
            && !scope.imports(name)
        {
            self.passed_crates.insert(name.to_owned());
        }
    }

    fn crate_named(&self, name: &str, scope: &Scope, is_global: bool) -> Option<&'a Exports> {
        let library = self.dependencies.get(name)?;
        let in_module = [&scope.module[..], &[name.to_owned()]].concat();
        let is_hidden = scope.hides_crate(name) || self.globals.hidden_crates.contains(&in_module);
        (is_global || !is_hidden).then_some(library)
    }

    /// The path of the exported macro that a bare name means. With `None` it is left to rustc.
    fn macro_path(&self, name: &str, scope: &Scope, is_import: bool) -> Option<String> {
        let own = self.own.filter(|own| own.macros.contains(name)).map(|own| own.macro_path(name));
        let textual = self.textual_macros.iter().rfind(|(defined, _)| defined == name);
        let from_prelude = self.macro_prelude.get(name).map(|it| format!("{}::{name}", it.path()));
        let is_ambiguous = self.globals.definitions.get(name).is_some_and(|&count| count > 1);
        match (&scope.body_of, textual) {
            (Some(body), _) if body.calls_own_macros => own,
            // A name in a macro's body is looked up where that macro is called.
            (Some(body), _) if is_ambiguous && body.name != name => None,
            (_, Some((_, library))) => library.map(|library| library.macro_path(name)),
            (Some(_), None) => from_prelude.or(own.filter(|_| !matches_any(STANDARD_MACROS, name))),
            (None, None) => from_prelude.filter(|_| is_import || !scope.imports(name)),
        }
    }

    /// The crate that the code at this point is compiled in.
    fn host(&self, scope: &Scope) -> Host<'a> {
        match &scope.exported_macro {
            Some(name) => self.hosts.get(name).copied().unwrap_or(Host::UNKNOWN),
            None => self.own_host,
        }
    }

    /// Narrows a `pub(crate)`, or evaluates a `cfg` condition, that starts at this token.
    fn adapt_to_host(&mut self, tokens: &[TokenTree], at: usize, scope: &Scope) {
        let Host { library, configuration, is_shared } = self.host(scope);
        if let Some(condition) = condition_at(tokens, at) {
            configuration.substitute_fixed(&condition, &mut self.edits);
        } else if let Some((limit, library)) = syntax::crate_visibility(tokens, at).zip(library)
            && !is_shared
        {
            // A method that the solution could see might win over the one that it calls.
            self.edits.push((range(&limit), format!("in {}", library.path())));
        }
    }
}

/// Whether a `use` tree starts at this index.
fn is_imported(tokens: &[TokenTree], at: usize, kind: GroupKind) -> bool {
    let start = if follows_path_separator(tokens, at) { at - 2 } else { at };
    match start.checked_sub(1) {
        Some(before) if is(tokens, before, "use") => true,
        Some(before) => kind == GroupKind::Imports && is(tokens, before, ","),
        None => kind == GroupKind::Imports,
    }
}

/// Whether the name at this index follows a `::` that itself follows no name or type.
fn is_global_path(tokens: &[TokenTree], at: usize) -> bool {
    const KEYWORDS: &[&str] = &["use", "as", "for", "impl", "dyn", "in", "mut", "return"];
    if is_qualified(tokens, at) {
        return is_any(tokens, at - 3, KEYWORDS);
    }
    let follows_type = at >= 3 && is(tokens, at - 3, ">");
    let follows_arrow = at >= 4 && is_any(tokens, at - 4, &["-", "="]);
    follows_path_separator(tokens, at) && (!follows_type || follows_arrow)
}
