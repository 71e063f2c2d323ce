//! Removes the modules that a solution does not reach, and the re-exports that it does not use.
//!
//! Every name in a needed module is followed as if it were a path, through modules, imports and
//! globs, and the module that defines it is then needed whole. The analysis knows no types and can
//! miss a use, so the caller has to compile the result.

use std::collections::HashSet;

use proc_macro2::TokenTree;

use super::outline::{Module, ROOT, Trait, outline};
use super::syntax::{self, Edit, Import, removal};

pub fn prune(text: &str, tokens: &[TokenTree]) -> String {
    let modules = outline(tokens);
    let mut reachability = Reachability { modules: &modules, ..Reachability::default() };
    for (at, module) in modules.iter().enumerate() {
        if at == ROOT || module.has_implicit_effect {
            reachability.mark_needed(at);
        }
    }
    while !reachability.worklist.is_empty() {
        while let Some(module) = reachability.worklist.pop() {
            reachability.visit(module);
        }
        let extenders: Vec<usize> = (0..modules.len())
            .filter(|&at| !reachability.needed.contains(&at) && reachability.extends_needed(at))
            .collect();
        extenders.into_iter().for_each(|module| reachability.mark_needed(module));
    }
    syntax::apply(text, reachability.edits(text))
}

/// What a path refers to. Modules are given by their index in the outline.
#[derive(Clone, Copy, PartialEq)]
enum Resolution {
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

/// What has been reached so far. A speculative look-up is made on a clone.
#[derive(Clone, Default)]
struct Reachability<'a> {
    modules: &'a [Module],
    /// Modules whose items all stay.
    needed: HashSet<usize>,
    /// Modules that a path goes through, which may be needed for nothing else.
    kept: HashSet<usize>,
    used: HashSet<ImportId>,
    /// Needed modules whose paths have yet to be followed.
    worklist: Vec<usize>,
    /// The look-ups that are under way, since globs can form cycles.
    in_progress: HashSet<(usize, String)>,
}

impl<'a> Reachability<'a> {
    fn imports(&self, module: usize) -> Vec<(ImportId, &'a Import)> {
        let mut all = Vec::new();
        for (declaration, declared) in self.modules[module].uses.iter().enumerate() {
            let id = |import| ImportId { module, declaration, import };
            all.extend(declared.imports.iter().enumerate().map(|(at, import)| (id(at), import)));
        }
        all
    }

    fn mark_needed(&mut self, module: usize) {
        self.mark_kept(module);
        if self.needed.insert(module) {
            self.worklist.push(module);
        }
    }

    fn mark_kept(&mut self, module: usize) {
        if self.kept.insert(module) {
            self.mark_kept(self.modules[module].parent);
        }
    }

    fn visit(&mut self, at: usize) {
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
            for Trait { name, members } in modules.iter().flat_map(|module| &module.traits) {
                if path.iter().any(|part| members.contains(part)) {
                    self.look_up(at, name);
                }
            }
        }
    }

    fn resolve(&mut self, from: usize, path: &[String]) -> Vec<Resolution> {
        let mut found = vec![Resolution::Module(from)];
        for (index, part) in path.iter().enumerate().filter(|(_, part)| *part != "*") {
            let mut next = Vec::new();
            for resolution in found {
                match (resolution, part.as_str()) {
                    (Resolution::Item(_), _) | (_, "self") => next.push(resolution),
                    (_, "crate") => next.push(Resolution::Module(ROOT)),
                    (Resolution::Module(module), "super") => {
                        next.push(Resolution::Module(self.modules[module].parent))
                    }
                    (Resolution::Module(module), name) => {
                        let matches = self.look_up(module, name);
                        // A macro may have defined the name.
                        if matches.is_empty() && index > 0 {
                            self.mark_needed(module);
                        }
                        next.extend(matches);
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
                    self.mark_needed(at);
                    found.push(Resolution::Item(at));
                }
            }
        }
        found
    }

    /// Everything that `name` may mean in a module. Marks the imports and modules on the way.
    fn look_up(&mut self, at: usize, name: &str) -> Vec<Resolution> {
        let modules = self.modules;
        let name = name.trim_start_matches("r#");
        if !self.in_progress.insert((at, name.to_owned())) {
            return Vec::new();
        }
        let children = (0..modules.len()).filter(|&child| {
            child != ROOT && modules[child].parent == at && modules[child].name == name
        });
        let mut found: Vec<Resolution> = children.map(Resolution::Module).collect();
        if modules[at].defines.contains(name) {
            found.push(Resolution::Item(at));
        }
        let imports = self.imports(at);
        for &(id, import) in &imports {
            if import.name() == Some(name) {
                self.used.insert(id);
                let targets = self.resolve(at, &import.path);
                // An import from another crate has no target here, but still resolves the name.
                found.extend(if targets.is_empty() {
                    vec![Resolution::Item(ROOT)]
                } else {
                    targets
                });
            }
        }
        for &(id, glob) in imports.iter().filter(|(_, import)| import.is_glob()) {
            found.extend(self.look_up_in_glob(id, glob, name));
        }
        for resolution in &found {
            match *resolution {
                Resolution::Module(module) => self.mark_kept(module),
                Resolution::Item(module) => self.mark_needed(module),
            }
        }
        self.in_progress.remove(&(at, name.to_owned()));
        found
    }

    /// Resolves `name` through a glob import. The glob is kept only if it provides the name, or if
    /// it may lead to another crate and needs no further module.
    fn look_up_in_glob(&mut self, id: ImportId, glob: &Import, name: &str) -> Vec<Resolution> {
        let mut trial = self.clone();
        let targets = trial.resolve(id.module, &glob.path);
        let is_external = targets.iter().all(|target| matches!(target, Resolution::Item(_)));
        let mut found = Vec::new();
        for target in targets {
            match target {
                Resolution::Module(module) => found.extend(trial.look_up(module, name)),
                // The variants of an enum.
                Resolution::Item(module) if self.modules[module].defines.contains(name) => {
                    found.push(target);
                }
                Resolution::Item(_) => {}
            }
        }
        if !found.is_empty() || (is_external && trial.needed.len() == self.needed.len()) {
            *self = trial;
            self.used.insert(id);
        }
        found
    }

    /// Whether a module may implement something for a needed item: it passes such an item to a
    /// macro, or has an `impl` whose header names such an item and needs no further module.
    fn extends_needed(&self, at: usize) -> bool {
        let is_needed = |resolution: &Resolution| match *resolution {
            Resolution::Item(module) => module != ROOT && self.needed.contains(&module),
            Resolution::Module(_) => false,
        };
        let mut arguments = self.modules[at].macro_arguments.iter();
        if arguments.any(|path| self.clone().resolve(at, path).iter().any(is_needed)) {
            return true;
        }
        self.modules[at].impl_headers.iter().any(|header| {
            let mut trial = self.clone();
            let found: Vec<Resolution> =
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
                    used[id.declaration].push(import.to_source());
                }
            }
            for (declaration, used) in module.uses.iter().zip(used) {
                let Some(location) = &declaration.location else { continue };
                if used.is_empty() {
                    edits.push(removal(text, location.range.clone()));
                } else if used.len() < declaration.imports.len() {
                    let shortened = format!("use {{{}}};", used.join(", "));
                    edits.push((location.keyword..location.range.end, shortened));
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
