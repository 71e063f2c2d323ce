//! What each module of a crate defines, imports and mentions.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use proc_macro2::TokenTree;

use super::syntax::{
    Import, Item, group, imports, inside, is, is_path_separator, items, range, word,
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
    pub range: Range<usize>,
    /// The offset of the word `use`.
    pub keyword: usize,
    pub is_public: bool,
    pub imports: Vec<Import>,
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
            let (keyword, imports) = (range(item.tokens).start, imports(&item.tokens[1..], &[]));
            modules[at].uses.push(Use {
                range: item.range.clone(),
                keyword,
                is_public: item.is_public,
                imports,
            });
        } else {
            modules[at].add(item);
        }
    }
}

impl Module {
    /// Each with its place, given this module's index, and whether it is public.
    pub fn imports(
        &self,
        at: usize,
    ) -> impl Iterator<Item = ((usize, usize, usize), &Import, bool)> {
        self.uses.iter().enumerate().flat_map(move |(index, declaration)| {
            declaration
                .imports
                .iter()
                .enumerate()
                .map(move |(number, import)| ((at, index, number), import, declaration.is_public))
        })
    }

    fn add(&mut self, item: &Item) {
        const DEFINING: [&str; 9] =
            ["fn", "struct", "enum", "union", "trait", "type", "const", "static", "mut"];
        let tokens = item.tokens;
        let mut paths = BTreeSet::new();
        self.collect_paths(tokens, &mut paths);
        let names = || paths.iter().flatten().cloned();
        for at in 0..tokens.len().min(5) {
            self.defines.extend(
                word(tokens, at + 1)
                    .filter(|_| DEFINING.iter().any(|keyword| is(tokens, at, keyword))),
            );
            if let Some(name) = word(tokens, at + 1).filter(|_| is(tokens, at, "trait")) {
                let body = group(tokens, tokens.len() - 1).map(inside).unwrap_or_default();
                let members = (0..body.len()).filter(|&at| {
                    ["fn", "const", "type"].iter().any(|keyword| is(&body, at, keyword))
                });
                self.traits.push((name, members.filter_map(|at| word(&body, at + 1)).collect()));
            }
        }
        let is_macro_call = item.macro_name().is_none()
            && (0..tokens.len()).any(|at| {
                is(tokens, at, "!")
                    && at + 3 >= tokens.len()
                    && group(tokens, at + 1).is_some()
                    && !is(tokens, 2, ":")
                    && word(tokens, 1).is_none()
            });
        if item.is("enum") || is_macro_call {
            self.defines.extend(names());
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
            let until = |is_end: &dyn Fn(usize) -> bool| {
                &tokens[at + 1
                    ..(at + 1..tokens.len()).find(|&end| is_end(end)).unwrap_or(tokens.len())]
            };
            if let Some(group) = group(tokens, at) {
                self.collect_paths(&inside(group), paths);
            } else if is(tokens, at, "use") {
                // An import in a function counts as one of its whole module.
                let imports = imports(until(&|end| is(tokens, end, ";")), &[]);
                paths.extend(imports.iter().map(|import| import.path.clone()));
                self.uses.push(Use { range: 0..0, keyword: 0, is_public: false, imports });
            } else if is(tokens, at, "impl")
                && (at == 0
                    || ["unsafe", ";"].iter().any(|before| is(tokens, at - 1, before))
                    || group(tokens, at - 1).is_some())
            {
                let mut header = BTreeSet::new();
                self.collect_paths(
                    until(&|end| {
                        group(tokens, end)
                            .is_some_and(|body| body.delimiter() == proc_macro2::Delimiter::Brace)
                    }),
                    &mut header,
                );
                self.impl_headers.push(header);
            } else if word(tokens, at).is_some()
                && !(at >= 3 && is_path_separator(tokens, at - 2) && word(tokens, at - 3).is_some())
            {
                let parts = (at..)
                    .step_by(3)
                    .take_while(|&part| part == at || is_path_separator(tokens, part - 2));
                paths.insert(parts.map_while(|part| word(tokens, part)).collect());
            }
        }
    }
}
