//! Removes the modules that a solution does not reach, and the re-exports that it does not use.
//!
//! Every name in a needed module is followed as if it were a path, through modules, imports and
//! globs, and the module that defines it is then needed whole. This knows no types, so it can miss
//! something, and whoever calls it has to compile the result.

use std::collections::HashSet;

use proc_macro2::TokenTree;

use super::outline::{Module, ROOT, outline};
use super::syntax::{self, Edit, Import, removal};

pub fn prune(text: &str, tokens: &[TokenTree]) -> String {
    let modules = outline(tokens);
    let mut reach = Reach { modules: &modules, ..Reach::default() };
    for (at, module) in modules.iter().enumerate() {
        if at == ROOT || module.acts_unnamed {
            reach.need(at);
        }
    }
    while !reach.unread.is_empty() {
        while let Some(module) = reach.unread.pop() {
            reach.read(module);
        }
        let extenders: Vec<usize> = (0..modules.len())
            .filter(|&at| !reach.needed.contains(&at) && reach.extends_needed(at))
            .collect();
        extenders.into_iter().for_each(|module| reach.need(module));
    }
    syntax::apply(text, reach.edits(text))
}

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Module(usize),
    /// Something that this module defines.
    Item(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ImportId {
    module: usize,
    declaration: usize,
    import: usize,
}

/// What has been reached so far. A look-up that must leave no mark is tried on a clone.
#[derive(Clone, Default)]
struct Reach<'a> {
    modules: &'a [Module],
    needed: HashSet<usize>,
    /// Modules that a path goes through, which may be needed for nothing else.
    kept: HashSet<usize>,
    used: HashSet<ImportId>,
    unread: Vec<usize>,
    /// The look-ups that are under way, since globs can form circles.
    open: HashSet<(usize, String)>,
}

impl<'a> Reach<'a> {
    fn imports(&self, module: usize) -> Vec<(ImportId, &'a Import)> {
        let mut all = Vec::new();
        for (declaration, declared) in self.modules[module].uses.iter().enumerate() {
            let id = |import| ImportId { module, declaration, import };
            all.extend(declared.imports.iter().enumerate().map(|(at, import)| (id(at), import)));
        }
        all
    }

    fn need(&mut self, module: usize) {
        self.keep(module);
        if self.needed.insert(module) {
            self.unread.push(module);
        }
    }

    fn keep(&mut self, module: usize) {
        if self.kept.insert(module) {
            self.keep(self.modules[module].parent);
        }
    }

    fn read(&mut self, at: usize) {
        let modules = self.modules;
        for (id, import) in self.imports(at) {
            // A re-export stays only if a look-up goes through it.
            if at == ROOT || !modules[at].uses[id.declaration].is_public {
                self.used.insert(id);
                self.resolve(at, &import.path);
            }
        }
        for path in &modules[at].paths {
            self.resolve(at, path);
            // A method is enough to use a trait, which must then be in scope.
            for (name, members) in modules.iter().flat_map(|module| &module.traits) {
                if path.iter().any(|part| members.contains(part)) {
                    self.look_up(at, name);
                }
            }
        }
    }

    fn resolve(&mut self, from: usize, path: &[String]) -> Vec<Found> {
        let mut found = vec![Found::Module(from)];
        for (index, part) in path.iter().enumerate().filter(|(_, part)| *part != "*") {
            let mut next = Vec::new();
            for place in found {
                match (place, part.as_str()) {
                    (Found::Item(_), _) | (_, "self") => next.push(place),
                    (_, "crate") => next.push(Found::Module(ROOT)),
                    (Found::Module(module), "super") => {
                        next.push(Found::Module(self.modules[module].parent))
                    }
                    (Found::Module(module), name) => {
                        let inside = self.look_up(module, name);
                        // A macro may have defined it.
                        if inside.is_empty() && index > 0 {
                            self.need(module);
                        }
                        next.extend(inside);
                    }
                }
            }
            next.dedup();
            found = next;
        }
        // A macro is in scope by its place in the text.
        if let [name] | [_, name] = path {
            for (at, module) in self.modules.iter().enumerate() {
                if module.macros.contains(name) {
                    self.need(at);
                    found.push(Found::Item(at));
                }
            }
        }
        found
    }

    /// Everything that `name` may mean in a module. Whatever leads there is marked.
    fn look_up(&mut self, at: usize, name: &str) -> Vec<Found> {
        let modules = self.modules;
        let name = name.trim_start_matches("r#");
        if !self.open.insert((at, name.to_owned())) {
            return Vec::new();
        }
        let children = (0..modules.len()).filter(|&child| {
            child != ROOT && modules[child].parent == at && modules[child].name == name
        });
        let mut found: Vec<Found> = children.map(Found::Module).collect();
        if modules[at].defines.contains(name) {
            found.push(Found::Item(at));
        }
        let imports = self.imports(at);
        for &(id, import) in &imports {
            if import.name() == Some(name) {
                self.used.insert(id);
                let targets = self.resolve(at, &import.path);
                // What comes from another crate is found all the same.
                found.extend(if targets.is_empty() { vec![Found::Item(ROOT)] } else { targets });
            }
        }
        for &(id, glob) in imports.iter().filter(|(_, import)| import.is_glob()) {
            found.extend(self.look_through(id, glob, name));
        }
        for place in &found {
            match *place {
                Found::Module(module) => self.keep(module),
                Found::Item(module) => self.need(module),
            }
        }
        self.open.remove(&(at, name.to_owned()));
        found
    }

    /// What a glob gives `name`. The glob is marked only if it gives something, or if it may lead
    /// to another crate and keeping it costs nothing.
    fn look_through(&mut self, id: ImportId, glob: &Import, name: &str) -> Vec<Found> {
        let mut trial = self.clone();
        let targets = trial.resolve(id.module, &glob.path);
        let is_foreign = targets.iter().all(|target| matches!(target, Found::Item(_)));
        let mut found = Vec::new();
        for target in targets {
            match target {
                Found::Module(module) => found.extend(trial.look_up(module, name)),
                // The variants of an enum.
                Found::Item(module) if self.modules[module].defines.contains(name) => {
                    found.push(target);
                }
                Found::Item(_) => {}
            }
        }
        if !found.is_empty() || (is_foreign && trial.needed.len() == self.needed.len()) {
            *self = trial;
            self.used.insert(id);
        }
        found
    }

    /// Whether a module hands something needed to a macro, or has an `impl` that names only things
    /// which are needed, and some of them ours.
    fn extends_needed(&self, at: usize) -> bool {
        let is_needed = |place: &Found| match *place {
            Found::Item(module) => module != ROOT && self.needed.contains(&module),
            Found::Module(_) => false,
        };
        let mut arguments = self.modules[at].macro_arguments.iter();
        if arguments.any(|path| self.clone().resolve(at, path).iter().any(is_needed)) {
            return true;
        }
        self.modules[at].impl_headers.iter().any(|header| {
            let mut trial = self.clone();
            let found: Vec<Found> =
                header.iter().flat_map(|path| trial.resolve(at, path)).collect();
            trial.needed.len() == self.needed.len() && found.iter().any(is_needed)
        })
    }

    fn edits(&self, text: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (at, module) in self.modules.iter().enumerate() {
            if !self.kept.contains(&at) {
                edits.push(removal(text, module.range.clone()));
                continue;
            }
            if !self.needed.contains(&at) {
                edits.extend(module.other_items.iter().map(|item| removal(text, item.clone())));
            }
            let mut used = vec![Vec::new(); module.uses.len()];
            for (id, import) in self.imports(at) {
                if self.used.contains(&id) {
                    used[id.declaration].push(import.written());
                }
            }
            for (declaration, used) in module.uses.iter().zip(used) {
                let Some(place) = &declaration.place else { continue };
                if used.is_empty() {
                    edits.push(removal(text, place.range.clone()));
                } else if used.len() < declaration.imports.len() {
                    let shortened = format!("use {{{}}};", used.join(", "));
                    edits.push((place.keyword..place.range.end, shortened));
                }
            }
        }
        edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_goes_with_the_function_that_holds_it() {
        let kept = "fn main() { a::f() } mod a { pub use b::f; mod b { pub fn f() {} } ";
        let text = format!("{kept}fn unused() {{ use b::{{f, f as g}}; }} }}");
        assert_eq!(prune(&text, &syntax::lex(&text, "").unwrap()), format!("{kept}}}"));
    }
}
