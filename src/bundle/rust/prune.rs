//! Removes the modules that a solution does not reach, and the re-exports that it does not use.
//!
//! Every name in a needed module is followed as if it were a path, through modules, imports and
//! globs, and the module that defines it is then needed whole. This knows no types, so it can miss
//! something, and whoever calls it has to compile the result.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use proc_macro2::TokenTree;

use super::outline::{Module, ROOT, outline};
use super::syntax::{self, Edit, removal};

pub fn prune(text: &str, tokens: &[TokenTree]) -> String {
    let modules = outline(tokens);
    let mut reach = Reach {
        modules: &modules,
        needed: HashSet::new(),
        kept: HashSet::new(),
        used: HashSet::new(),
        unread: Vec::new(),
        open: HashSet::new(),
    };
    (0..modules.len())
        .filter(|&at| at == ROOT || modules[at].acts_unnamed)
        .for_each(|at| reach.need(at));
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

/// A module, one of its `use` declarations, and one import of that.
type ImportId = (usize, usize, usize);

#[derive(Clone)]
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

impl Reach<'_> {
    fn need(&mut self, module: usize) {
        self.keep(module);
        self.unread.extend(self.needed.insert(module).then_some(module));
    }

    fn keep(&mut self, module: usize) {
        if self.kept.insert(module) {
            self.keep(self.modules[module].parent);
        }
    }

    fn read(&mut self, at: usize) {
        let modules = self.modules;
        for (id, import, is_public) in modules[at].imports(at) {
            if !is_public || at == ROOT {
                self.used.insert(id);
                self.resolve(at, &import.path);
            }
        }
        for path in &modules[at].paths {
            self.resolve(at, path);
            // A method is enough to use a trait, which must then be in scope.
            for name in modules
                .iter()
                .flat_map(|module| &module.traits)
                .filter(|(_, methods)| path.iter().any(|part| methods.contains(part)))
            {
                self.look_up(at, &name.0);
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
        let definers = (0..self.modules.len())
            .filter(|&at| path.last().is_some_and(|name| self.modules[at].macros.contains(name)));
        for definer in definers.filter(|_| path.len() <= 2).collect::<Vec<_>>() {
            self.need(definer);
            found.push(Found::Item(definer));
        }
        found
    }

    /// Everything that `name` may mean in a module. Whatever leads there is marked.
    fn look_up(&mut self, at: usize, name: &str) -> Vec<Found> {
        let (modules, name) = (self.modules, name.trim_start_matches("r#"));
        if !self.open.insert((at, name.to_owned())) {
            return Vec::new();
        }
        let children = (0..modules.len()).filter(|&child| {
            child != ROOT && modules[child].parent == at && modules[child].name == name
        });
        let mut found: Vec<Found> = children.map(Found::Module).collect();
        found.extend(modules[at].defines.contains(name).then_some(Found::Item(at)));
        for (id, import, _) in modules[at].imports(at) {
            let own_name =
                import.alias.as_ref().filter(|alias| *alias != "_").or(import.path.last());
            if own_name.is_some_and(|own| own.trim_start_matches("r#") == name) {
                self.used.insert(id);
                let targets = self.resolve(at, &import.path);
                // What comes from another crate is found all the same.
                found.extend(if targets.is_empty() { vec![Found::Item(ROOT)] } else { targets });
            }
        }
        for (id, import, _) in modules[at]
            .imports(at)
            .filter(|(_, import, _)| import.path.last().is_some_and(|last| last == "*"))
        {
            let mut trial = self.clone();
            let targets = trial.resolve(at, &import.path);
            let is_foreign = targets.iter().all(|target| matches!(target, Found::Item(_)));
            let inside: Vec<Found> = targets
                .into_iter()
                .flat_map(|target| match target {
                    Found::Module(module) => trial.look_up(module, name),
                    Found::Item(module) => modules[module]
                        .defines
                        .contains(name)
                        .then_some(target)
                        .into_iter()
                        .collect(),
                })
                .collect();
            if !inside.is_empty() || (is_foreign && trial.needed.len() == self.needed.len()) {
                *self = trial;
                self.used.insert(id);
            }
            found.extend(inside);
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

    /// Whether a module hands something needed to a macro, or has an `impl` that names only things
    /// which are needed, and some of them ours.
    fn extends_needed(&self, at: usize) -> bool {
        let is_needed = |place: &Found| matches!(place, Found::Item(module) if *module != ROOT && self.needed.contains(module));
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
        let mut remove = |range: &Range<usize>| edits.push(removal(text, range.clone()));
        let mut shortened = BTreeMap::new();
        for (at, module) in self.modules.iter().enumerate() {
            if !self.kept.contains(&at) {
                remove(&module.range);
                continue;
            }
            module.other_items.iter().filter(|_| !self.needed.contains(&at)).for_each(&mut remove);
            for (index, declaration) in module.uses.iter().enumerate() {
                let imports = declaration
                    .imports
                    .iter()
                    .enumerate()
                    .filter(|(number, _)| self.used.contains(&(at, index, *number)));
                let written: Vec<String> = imports
                    .map(|(_, import)| {
                        import.path.join("::")
                            + &import
                                .alias
                                .as_ref()
                                .map_or_else(String::new, |alias| format!(" as {alias}"))
                    })
                    .collect();
                if written.is_empty() {
                    remove(&declaration.range);
                } else if written.len() < declaration.imports.len() {
                    shortened.insert(
                        (declaration.keyword, declaration.range.end),
                        format!("use {{{}}};", written.join(", ")),
                    );
                }
            }
        }
        edits
            .into_iter()
            .chain(shortened.into_iter().map(|((start, end), text)| (start..end, text)))
            .collect()
    }
}
