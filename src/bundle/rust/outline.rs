//! What each module of a crate defines, imports, implements and mentions.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use proc_macro2::TokenTree;

use super::contents::{Contents, MacroCall};
use super::exports::PARENT_MODULE;
use super::syntax::{self, SyntaxItem, UseTree, group, group_tokens, items, range};

/// The index of the crate's own module, which is its own parent.
pub const ROOT: usize = 0;

pub struct Outline {
    pub modules: Vec<Module>,
    /// What every `use` imports.
    pub imports: Vec<Import>,
    pub macros: Vec<Macro>,
}

#[derive(Default)]
pub struct Module {
    pub parent: usize,
    /// The module that was the root of its crate before bundling.
    pub crate_root: usize,
    pub is_public: bool,
    pub range: Range<usize>,
    /// Several modules may have one name, each under a `#[cfg]`.
    pub children: BTreeMap<String, Vec<usize>>,
    /// Indices of imports, by the name that they bind. That of a glob is `*`.
    pub imports: BTreeMap<String, Vec<usize>>,
    pub uses: Vec<Use>,
    /// Where the module's items are, other than modules and `use` declarations.
    pub other_items: Vec<Range<usize>>,
    pub contents: Contents,
    /// The module has an item, such as an allocator, that takes effect without being named.
    pub has_implicit_effect: bool,
}

pub struct Import {
    pub module: usize,
    pub is_public: bool,
    /// A macro call among the module's items makes it.
    pub is_generated: bool,
    pub tree: UseTree,
}

/// A `use` declaration among a module's items.
pub struct Use {
    pub range: Range<usize>,
    /// The offset of the word `use`, which follows any attributes and `pub`.
    pub keyword: usize,
    pub imports: Range<usize>,
}

pub struct Macro {
    pub name: String,
    pub module: usize,
    pub is_exported: bool,
    /// A path in the body starts with an argument, which may therefore be a module.
    pub takes_module: bool,
    pub body: Contents,
}

impl Outline {
    pub fn of(tokens: &[TokenTree]) -> Self {
        let modules = vec![Module::default()];
        let mut outline = Self { modules, imports: Vec::new(), macros: Vec::new() };
        outline.add_items(ROOT, tokens);
        outline
    }

    fn add_items(&mut self, at: usize, tokens: &[TokenTree]) {
        for item in items(tokens).iter().filter(|item| !item.tokens.is_empty()) {
            if let Some((name, body)) = item.module_name().zip(group(item.tokens, 2)) {
                let child = self.add_module(at, name, item);
                self.add_items(child, &group_tokens(body));
            } else if item.is("use") {
                let trees = syntax::imports(&item.tokens[1..], &[]);
                let imports = self.add_imports(at, item.is_public, trees);
                let keyword = range(item.tokens).start;
                self.modules[at].uses.push(Use { range: item.range.clone(), keyword, imports });
            } else {
                self.add_other(at, item);
            }
        }
    }

    fn add_module(&mut self, parent: usize, name: String, item: &SyntaxItem) -> usize {
        let child = self.modules.len();
        let libraries = self.modules[ROOT].children.get(PARENT_MODULE);
        let is_library = libraries.is_some_and(|modules| modules.contains(&parent));
        let crate_root = if is_library { child } else { self.modules[parent].crate_root };
        let (is_public, range) = (item.is_public, item.range.clone());
        self.modules.push(Module { parent, crate_root, is_public, range, ..Module::default() });
        self.modules[parent].children.entry(name).or_default().push(child);
        child
    }

    fn add_imports(&mut self, module: usize, is_public: bool, trees: Vec<UseTree>) -> Range<usize> {
        let first = self.imports.len();
        for tree in trees {
            let name = tree.name().unwrap_or_default().to_owned();
            self.modules[module].imports.entry(name).or_default().push(self.imports.len());
            self.imports.push(Import { module, is_public, is_generated: false, tree });
        }
        first..self.imports.len()
    }

    fn add_other(&mut self, at: usize, item: &SyntaxItem) {
        let module = &mut self.modules[at];
        module.other_items.push(item.range.clone());
        module.has_implicit_effect |=
            ["global_allocator", "no_mangle", "export_name", "used", "unsafe"]
                .iter()
                .any(|name| item.attribute(name).is_some());
        let inner_imports = if let Some(name) = item.macro_name() {
            let body = Contents::of_macro(item.tokens);
            module.contents.paths.extend(body.paths.iter().cloned());
            let inner_imports = body.inner_imports.clone();
            let is_exported = item.attribute("macro_export").is_some();
            let takes_module = syntax::starts_path_with_argument(item.tokens);
            self.macros.push(Macro { name, module: at, is_exported, takes_module, body });
            inner_imports
        } else {
            module.contents.add(item);
            std::mem::take(&mut module.contents.inner_imports)
        };
        // An import in a function counts as one of its whole module.
        self.add_imports(at, false, inner_imports);
    }

    /// Adds to a module what a call of the macro at this index may expand to.
    pub fn add_expansion(&mut self, module: usize, index: usize, call: &MacroCall) {
        let body = &self.macros[index].body;
        self.modules[module].contents.add_expansion(body, call);
        for import in self.add_imports(module, call.is_item, body.inner_imports.clone()) {
            self.imports[import].is_generated = call.is_item;
        }
    }

    /// Whether `module` is `ancestor` or lies within it, and so sees what is private to it.
    pub fn is_within(&self, mut module: usize, ancestor: usize) -> bool {
        while module > ancestor {
            module = self.modules[module].parent;
        }
        module == ancestor
    }

    /// The names of traits, under any alias, by the names of their members.
    pub fn traits_by_member(&self) -> HashMap<&str, BTreeSet<&str>> {
        let mut aliases: HashMap<&str, Vec<&str>> = HashMap::new();
        for Import { tree, .. } in self.imports.iter().filter(|import| import.tree.alias.is_some())
        {
            if let Some(last) = tree.path.last() {
                aliases.entry(last).or_default().extend(tree.name());
            }
        }
        let mut by_member: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for declared in self.modules.iter().flat_map(|module| &module.contents.traits) {
            let mut names = BTreeSet::new();
            let mut unread: Vec<&str> = declared.names.iter().map(String::as_str).collect();
            while let Some(name) = unread.pop() {
                if names.insert(name) {
                    unread.extend(aliases.get(name).into_iter().flatten());
                }
            }
            for member in &declared.members {
                by_member.entry(member).or_default().extend(&names);
            }
        }
        by_member
    }
}
