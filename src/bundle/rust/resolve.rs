//! What a path may refer to. The resolver knows no types and no namespaces, so where rustc would
//! choose one meaning, it gives them all.

use std::collections::{BTreeSet, HashMap};

use super::contents::MacroCall;
use super::outline::{Outline, ROOT};

/// Modules, imports and macros are given by their indices in the outline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target<'a> {
    Module(usize),
    /// Something that this module defines, and its name there.
    Item(usize, &'a str),
    Macro(usize),
}

#[derive(Default)]
pub struct Resolution<'a> {
    pub targets: BTreeSet<Target<'a>>,
    /// The imports that the path goes through.
    pub imports: Vec<usize>,
    /// The modules that the path goes through.
    pub modules: Vec<usize>,
    /// The modules in which a segment was not found, so that a macro must have defined it.
    pub dead_ends: Vec<usize>,
}

pub struct Resolver<'a> {
    pub outline: &'a Outline,
    /// What each import refers to. It is empty for one from another crate.
    imported: Vec<BTreeSet<Target<'a>>>,
    macros: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Resolver<'a> {
    /// Imports depend on each other, in cycles too, so they are resolved until nothing changes.
    pub fn new(outline: &'a Outline) -> Self {
        let imported = vec![BTreeSet::new(); outline.imports.len()];
        let mut resolver = Self { outline, imported, macros: HashMap::new() };
        for (at, definition) in outline.macros.iter().enumerate() {
            resolver.macros.entry(&definition.name).or_default().push(at);
        }
        let mut order: Vec<usize> = (0..outline.imports.len()).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &at in &order {
                let import = &outline.imports[at];
                for target in resolver.resolve(import.module, &import.tree.path).targets {
                    has_changed |= resolver.imported[at].insert(target);
                }
            }
            // A chain of re-exports then takes two rounds, whichever way it runs.
            order.reverse();
        }
        resolver
    }

    pub fn is_external(&self, import: usize) -> bool {
        self.imported[import].is_empty()
    }

    pub fn resolve(&self, from: usize, path: &[String]) -> Resolution<'a> {
        let mut found = Resolution { targets: [Target::Module(from)].into(), ..Default::default() };
        for (index, part) in path.iter().enumerate().filter(|(_, part)| *part != "*") {
            for target in std::mem::take(&mut found.targets) {
                let Target::Module(module) = target else {
                    found.targets.insert(target);
                    continue;
                };
                found.modules.push(module);
                let name = part.trim_start_matches("r#");
                let targets = match name {
                    "self" => vec![target],
                    "crate" => vec![Target::Module(ROOT)],
                    "super" => vec![Target::Module(self.outline.modules[module].parent)],
                    _ => match self.outline.modules[module].children.get(name) {
                        // Only a module can go on, and one that is declared here hides any other.
                        Some(children) if index + 1 < path.len() => {
                            children.iter().copied().map(Target::Module).collect()
                        }
                        _ => self.look_up(from, module, name, &mut found.imports),
                    },
                };
                if targets.is_empty() && index > 0 {
                    found.dead_ends.push(module);
                }
                found.targets.extend(targets);
            }
        }
        // A macro is in scope by its place in the text of its crate.
        if let [name] = path {
            let crate_of = |module: usize| self.outline.modules[module].crate_root;
            let is_near = |&at: &usize| crate_of(self.outline.macros[at].module) == crate_of(from);
            found.targets.extend(self.macros_named(name).filter(is_near).map(Target::Macro));
        }
        found
    }

    fn macros_named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.macros.get(name).into_iter().flatten().copied()
    }

    /// What `name` may mean in `start`, to code in `viewer`. Each module that globs lead to is
    /// searched once, and the imports on any way to the name are added to `used`.
    fn look_up(
        &self,
        viewer: usize,
        start: usize,
        name: &str,
        used: &mut Vec<usize>,
    ) -> Vec<Target<'a>> {
        let (mut targets, mut providers) = (Vec::new(), Vec::new());
        // For each module that was reached, the globs that lead to it.
        let mut reached: HashMap<usize, Vec<usize>> = [(start, Vec::new())].into();
        let mut unread = vec![start];
        while let Some(at) = unread.pop() {
            let module = &self.outline.modules[at];
            let is_visible = |is_public: bool| is_public || self.outline.is_within(viewer, at);
            let imports = |name: &str| {
                let named = module.imports.get(name).into_iter().flatten().copied();
                named.filter(|&import| is_visible(self.outline.imports[import].is_public))
            };
            let before = (targets.len(), used.len());
            let children = module.children.get(name).into_iter().flatten().copied();
            let children =
                children.filter(|&child| is_visible(self.outline.modules[child].is_public));
            targets.extend(children.map(Target::Module).chain(self.item(at, name)));
            if at == ROOT {
                let is_exported = |&at: &usize| self.outline.macros[at].is_exported;
                targets.extend(self.macros_named(name).filter(is_exported).map(Target::Macro));
            }
            for import in imports(name) {
                used.push(import);
                targets.extend(&self.imported[import]);
            }
            for glob in imports("*") {
                // A glob from another crate may have any name.
                used.extend(self.is_external(glob).then_some(glob));
                for &target in &self.imported[glob] {
                    match target {
                        Target::Module(next) => {
                            unread.extend((!reached.contains_key(&next)).then_some(next));
                            reached.entry(next).or_default().push(glob);
                        }
                        // The variants of an enum.
                        Target::Item(owner, _) if self.item(owner, name).is_some() => {
                            used.push(glob);
                            targets.push(target);
                        }
                        Target::Item(..) | Target::Macro(_) => {}
                    }
                }
            }
            providers.extend((before != (targets.len(), used.len())).then_some(at));
        }
        reached.remove(&start);
        while let Some(provider) = providers.pop() {
            for glob in reached.remove(&provider).unwrap_or_default() {
                used.push(glob);
                providers.push(self.outline.imports[glob].module);
            }
        }
        targets
    }

    fn item(&self, module: usize, name: &str) -> Option<Target<'a>> {
        Some(Target::Item(module, self.outline.modules[module].contents.defines.get(name)?))
    }

    /// The macros that a call in this module may run, with those that they call in turn.
    pub fn macros_run_by(&self, module: usize, call: &MacroCall) -> BTreeSet<usize> {
        let (mut found, mut unread) = (BTreeSet::new(), vec![call]);
        while let Some(call) = unread.pop() {
            for target in self.resolve(module, &call.path).targets {
                if let Target::Macro(at) = target
                    && found.insert(at)
                {
                    unread.extend(&self.outline.macros[at].body.calls);
                }
            }
        }
        found
    }
}
