//! What each module of a crate defines, imports and mentions.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use proc_macro2::TokenTree;

use super::syntax::{
    Import, SyntaxItem, group, group_tokens, ident, imports, is, is_any, is_braced,
    is_path_separator, is_qualified, items, range,
};

/// The index of the crate's own module, which is its own parent.
pub const ROOT: usize = 0;

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub parent: usize,
    pub range: Range<usize>,
    pub uses: Vec<Use>,
    /// Where the module's items are, other than modules and `use` declarations.
    pub other_items: Vec<Range<usize>>,
    /// The names that the module defines, including enum variants and names passed to a macro.
    pub defines: HashSet<String>,
    pub macros: HashSet<String>,
    pub traits: Vec<Trait>,
    /// Every path in the module's items. A lone name counts as a path.
    pub paths: BTreeSet<Vec<String>>,
    /// The paths between each `impl` and its braces.
    pub impl_headers: Vec<BTreeSet<Vec<String>>>,
    /// The paths passed to a macro in item position, which may generate an `impl` for them.
    pub macro_arguments: BTreeSet<Vec<String>>,
    /// The module has an item, such as an allocator, that takes effect without being named.
    pub has_implicit_effect: bool,
}

pub struct Trait {
    pub name: String,
    pub members: HashSet<String>,
}

pub struct Use {
    /// `None` for a `use` inside another item, which is kept or removed with that item.
    pub location: Option<UseLocation>,
    pub is_public: bool,
    pub imports: Vec<Import>,
}

pub struct UseLocation {
    pub range: Range<usize>,
    /// The offset of the word `use`, which follows any attributes and `pub`.
    pub keyword: usize,
}

pub fn outline(tokens: &[TokenTree]) -> Vec<Module> {
    let mut modules = vec![Module::default()];
    add_items(&mut modules, ROOT, tokens);
    modules
}

fn add_items(modules: &mut Vec<Module>, at: usize, tokens: &[TokenTree]) {
    for item in items(tokens).iter().filter(|item| !item.tokens.is_empty()) {
        if let Some((name, body)) = item.module_name().zip(group(item.tokens, 2)) {
            modules.push(Module {
                name,
                parent: at,
                range: item.range.clone(),
                ..Module::default()
            });
            add_items(modules, modules.len() - 1, &group_tokens(body));
        } else if item.is("use") {
            let location =
                UseLocation { range: item.range.clone(), keyword: range(item.tokens).start };
            let imports = imports(&item.tokens[1..], &[]);
            modules[at].uses.push(Use {
                location: Some(location),
                is_public: item.is_public,
                imports,
            });
        } else {
            modules[at].add(item);
        }
    }
}

impl Module {
    fn add(&mut self, item: &SyntaxItem) {
        const DEFINING: &[&str] =
            &["fn", "struct", "enum", "union", "trait", "type", "const", "static", "mut"];
        /// Enough for `const unsafe extern "C" fn`.
        const MAX_KEYWORDS: usize = 5;
        let tokens = item.tokens;
        let mut paths = BTreeSet::new();
        self.collect_paths(tokens, &mut paths);
        for at in (0..MAX_KEYWORDS).filter(|&at| is_any(tokens, at, DEFINING)) {
            let Some(name) = ident(tokens, at + 1) else { continue };
            if is(tokens, at, "trait") {
                self.traits.push(Trait { name: name.clone(), members: trait_members(tokens) });
            }
            self.defines.insert(name);
        }
        let is_macro_call = is_macro_call(item);
        if item.is("enum") || is_macro_call {
            self.defines.extend(paths.iter().flatten().cloned());
        }
        if is_macro_call {
            self.macro_arguments.extend(paths.iter().cloned());
        }
        self.macros.extend(item.macro_name());
        self.has_implicit_effect |= ["global_allocator", "no_mangle", "used", "unsafe"]
            .iter()
            .any(|name| item.attribute(name).is_some());
        self.other_items.push(item.range.clone());
        self.paths.extend(paths);
    }

    fn collect_paths(&mut self, tokens: &[TokenTree], paths: &mut BTreeSet<Vec<String>>) {
        for at in 0..tokens.len() {
            let rest = &tokens[at + 1..];
            if let Some(group) = group(tokens, at) {
                self.collect_paths(&group_tokens(group), paths);
            } else if is(tokens, at, "use") {
                // An import in a function counts as one of its whole module.
                let imports = imports(until(rest, |end| is(rest, end, ";")), &[]);
                paths.extend(imports.iter().map(|import| import.path.clone()));
                self.uses.push(Use { location: None, is_public: false, imports });
            } else if starts_impl_block(tokens, at) {
                let mut header = BTreeSet::new();
                self.collect_paths(until(rest, |end| is_braced(rest, end)), &mut header);
                self.impl_headers.push(header);
            } else if ident(tokens, at).is_some() && !is_qualified(tokens, at) {
                paths.insert(leading_path(&tokens[at..]));
            }
        }
    }
}

fn trait_members(item: &[TokenTree]) -> HashSet<String> {
    let body = group(item, item.len() - 1).map(group_tokens).unwrap_or_default();
    let keywords = (0..body.len()).filter(|&at| is_any(&body, at, &["fn", "const", "type"]));
    keywords.filter_map(|at| ident(&body, at + 1)).collect()
}

/// Whether an item is `name!(...)`, with or without a semicolon.
fn is_macro_call(item: &SyntaxItem) -> bool {
    let tokens = item.tokens;
    let ends_in_call = (tokens.len().saturating_sub(3)..tokens.len())
        .any(|at| is(tokens, at, "!") && group(tokens, at + 1).is_some());
    // `const X: T = name!(...);` ends in a macro call too.
    let is_definition = ident(tokens, 1).is_some() || is(tokens, 2, ":");
    ends_in_call && !is_definition && item.macro_name().is_none()
}

/// Whether this token is the `impl` of a block, as opposed to that of the type `impl Trait`.
fn starts_impl_block(tokens: &[TokenTree], at: usize) -> bool {
    is(tokens, at, "impl")
        && (at == 0 || is_any(tokens, at - 1, &["unsafe", ";"]) || group(tokens, at - 1).is_some())
}

/// The names of the `a::b::c` that `tokens` start with.
fn leading_path(mut tokens: &[TokenTree]) -> Vec<String> {
    let mut path = Vec::new();
    while let Some(name) = ident(tokens, 0) {
        path.push(name);
        if !is_path_separator(tokens, 1) {
            break;
        }
        tokens = &tokens[3..];
    }
    path
}

fn until(tokens: &[TokenTree], is_end: impl Fn(usize) -> bool) -> &[TokenTree] {
    &tokens[..(0..tokens.len()).find(|&at| is_end(at)).unwrap_or(tokens.len())]
}
