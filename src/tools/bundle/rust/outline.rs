//! What each module of a crate defines, imports and mentions.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use proc_macro2::TokenTree;

use super::syntax::{
    Import, Item, group, imports, inside, is, is_any, is_braced, is_path_separator, is_qualified,
    items, range, word,
};

/// The index of the crate's own module, which is its own parent.
pub const ROOT: usize = 0;

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub parent: usize,
    pub range: Range<usize>,
    pub uses: Vec<Use>,
    /// Where its items are, other than modules and `use` declarations.
    pub other_items: Vec<Range<usize>>,
    /// With the variants of its enums, and every name that it hands to a macro.
    pub defines: HashSet<String>,
    pub macros: HashSet<String>,
    /// Each with the names inside it.
    pub traits: Vec<(String, HashSet<String>)>,
    /// Every name in its items, with what follows it by `::`.
    pub paths: BTreeSet<Vec<String>>,
    /// The paths between each `impl` and its braces.
    pub impl_headers: Vec<BTreeSet<Vec<String>>>,
    /// The paths that it hands to a macro in place of an item, which may make an `impl` of them.
    pub macro_arguments: BTreeSet<Vec<String>>,
    /// It has something, such as an allocator, that takes effect without being named.
    pub acts_unnamed: bool,
}

pub struct Use {
    /// `None` within another item, with which it stays or goes.
    pub place: Option<UsePlace>,
    pub is_public: bool,
    pub imports: Vec<Import>,
}

pub struct UsePlace {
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
            add_items(modules, modules.len() - 1, &inside(body));
        } else if item.is("use") {
            let place = UsePlace { range: item.range.clone(), keyword: range(item.tokens).start };
            let imports = imports(&item.tokens[1..], &[]);
            modules[at].uses.push(Use { place: Some(place), is_public: item.is_public, imports });
        } else {
            modules[at].add(item);
        }
    }
}

impl Module {
    fn add(&mut self, item: &Item) {
        const DEFINING: &[&str] =
            &["fn", "struct", "enum", "union", "trait", "type", "const", "static", "mut"];
        /// Enough for `const unsafe extern "C" fn`.
        const MOST_KEYWORDS: usize = 5;
        let tokens = item.tokens;
        let mut paths = BTreeSet::new();
        self.collect_paths(tokens, &mut paths);
        for at in (0..MOST_KEYWORDS).filter(|&at| is_any(tokens, at, DEFINING)) {
            let Some(name) = word(tokens, at + 1) else { continue };
            if is(tokens, at, "trait") {
                self.traits.push((name.clone(), trait_members(tokens)));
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
        self.acts_unnamed |= ["global_allocator", "no_mangle", "used", "unsafe"]
            .iter()
            .any(|name| item.attribute(name).is_some());
        self.other_items.push(item.range.clone());
        self.paths.extend(paths);
    }

    fn collect_paths(&mut self, tokens: &[TokenTree], paths: &mut BTreeSet<Vec<String>>) {
        for at in 0..tokens.len() {
            let rest = &tokens[at + 1..];
            if let Some(group) = group(tokens, at) {
                self.collect_paths(&inside(group), paths);
            } else if is(tokens, at, "use") {
                // An import in a function counts as one of its whole module.
                let imports = imports(until(rest, |end| is(rest, end, ";")), &[]);
                paths.extend(imports.iter().map(|import| import.path.clone()));
                self.uses.push(Use { place: None, is_public: false, imports });
            } else if starts_impl_block(tokens, at) {
                let mut header = BTreeSet::new();
                self.collect_paths(until(rest, |end| is_braced(rest, end)), &mut header);
                self.impl_headers.push(header);
            } else if word(tokens, at).is_some() && !is_qualified(tokens, at) {
                paths.insert(leading_path(&tokens[at..]));
            }
        }
    }
}

fn trait_members(item: &[TokenTree]) -> HashSet<String> {
    let body = group(item, item.len() - 1).map(inside).unwrap_or_default();
    let keywords = (0..body.len()).filter(|&at| is_any(&body, at, &["fn", "const", "type"]));
    keywords.filter_map(|at| word(&body, at + 1)).collect()
}

/// Whether an item is `name!(...)`, with or without a semicolon.
fn is_macro_call(item: &Item) -> bool {
    let tokens = item.tokens;
    let ends_in_call = (tokens.len().saturating_sub(3)..tokens.len())
        .any(|at| is(tokens, at, "!") && group(tokens, at + 1).is_some());
    // `const X: T = name!(...);` ends in one too.
    let is_definition = word(tokens, 1).is_some() || is(tokens, 2, ":");
    ends_in_call && !is_definition && item.macro_name().is_none()
}

/// As opposed to the type `impl Trait`.
fn starts_impl_block(tokens: &[TokenTree], at: usize) -> bool {
    is(tokens, at, "impl")
        && (at == 0 || is_any(tokens, at - 1, &["unsafe", ";"]) || group(tokens, at - 1).is_some())
}

/// The names of the `a::b::c` that `tokens` start with.
fn leading_path(mut tokens: &[TokenTree]) -> Vec<String> {
    let mut path = Vec::new();
    while let Some(name) = word(tokens, 0) {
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
