//! The names that hide a crate or an exported macro at one point of a crate's text.

use std::collections::{BTreeSet, HashSet};

use super::syntax::{SyntaxItem, ident, imports, is};

#[derive(Clone, Default)]
pub struct Scope {
    /// The module's path in the bundle.
    pub module: Vec<String>,
    /// The modules and types that the module and the blocks around this point declare.
    declared: BTreeSet<String>,
    /// The names that they import, each with the first segment of its path.
    imported: HashSet<(String, String)>,
    /// The macro whose body this is.
    pub body_of: Option<MacroBody>,
    /// The bundle's name for the exported macro that this point is in, at any depth.
    pub exported_macro: Option<String>,
}

#[derive(Clone)]
pub struct MacroBody {
    pub name: String,
    /// With `local_inner_macros`, every macro that it calls is its library's.
    pub calls_own_macros: bool,
}

impl Scope {
    /// Nothing but macros is inherited by a module.
    pub fn of_module(&self, name: String) -> Self {
        let module = [&self.module[..], &[name]].concat();
        let Self { body_of, exported_macro, .. } = self.clone();
        Self { module, body_of, exported_macro, ..Self::default() }
    }

    /// The items of a module or a block are in scope throughout it.
    pub fn add(&mut self, item: &SyntaxItem) {
        if item.is("use") {
            for import in imports(&item.tokens[1..], &[]) {
                if let Some((name, first)) = import.name().zip(import.path.first()) {
                    self.imported.insert((name.to_owned(), first.clone()));
                }
            }
        } else if item.is("extern") && is(item.tokens, 1, "crate") {
            let name = ident(item.tokens, 4).or(ident(item.tokens, 2));
            self.imported.extend(name.map(|name| (name.clone(), name)));
        } else if ["mod", "struct", "enum", "trait", "type"].iter().any(|word| item.is(word)) {
            self.declared.extend(ident(item.tokens, 1));
        }
    }

    /// After `use gcd::gcd;`, which names a function, `gcd::` is still the crate.
    pub fn hides_crate(&self, name: &str) -> bool {
        self.declared.contains(name)
            || self.imported.iter().any(|(bound, first)| bound == name && first != name)
    }

    pub fn imports(&self, name: &str) -> bool {
        self.imported.iter().any(|(bound, _)| bound == name)
    }
}
