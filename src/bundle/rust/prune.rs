//! Removes the modules that a solution does not reach, and the re-exports that it does not use.
//!
//! Every name in a needed module is followed as if it were a path, and the module that defines it
//! is then needed whole. A missing item is a compile error, but a missing `impl` or trait can send
//! a call to another method of the same name. So an `impl` goes only with the type or the trait
//! that it is for, and a trait stays in scope wherever one of its members is named.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::TokenTree;

use super::contents::{Contents, Impl, Path};
use super::outline::{Outline, ROOT};
use super::resolve::{Resolver, Target};
use super::syntax::{self, Edit, removal};
use crate::support::text::matches_any;

pub fn prune(text: &str, tokens: &[TokenTree]) -> String {
    let outline = with_expansions(Outline::of(tokens));
    let resolver = Resolver::new(&outline);
    let mut reachability = Reachability::new(&resolver);
    let mut waiting: Vec<(usize, Vec<KeepCondition>)> =
        (0..outline.modules.len()).map(|at| (at, conditions(&resolver, at))).collect();
    loop {
        let is_due = |(_, conditions): &mut (usize, Vec<KeepCondition>)| {
            conditions.iter().any(|condition| condition.holds(&reachability.needed))
        };
        let due: Vec<_> = waiting.extract_if(.., is_due).collect();
        if due.is_empty() {
            return syntax::apply(text, reachability.edits(text));
        }
        due.into_iter().for_each(|(module, _)| reachability.mark_needed(module));
        reachability.follow();
    }
}

/// Names in a macro's body are resolved where it is called, and its items are defined there.
fn with_expansions(mut outline: Outline) -> Outline {
    let resolver = Resolver::new(&outline);
    let mut expansions = Vec::new();
    for (at, module) in outline.modules.iter().enumerate() {
        for call in &module.contents.calls {
            let run = resolver.macros_run_by(at, call);
            // A macro may pass names of its own to the next.
            let inner = run.iter().flat_map(|&index| &outline.macros[index].body.calls);
            let mut call = call.clone();
            call.arguments.extend(inner.flat_map(|inner| inner.arguments.iter().cloned()));
            expansions.push((at, run, call));
        }
    }
    for (at, run, call) in expansions {
        for index in run {
            outline.add_expansion(at, index, &call);
        }
    }
    outline
}

/// A reason to keep a module that no path names: of each set of modules, one is needed.
struct KeepCondition(Vec<BTreeSet<usize>>);

impl KeepCondition {
    const ALWAYS: Self = Self(Vec::new());

    fn holds(&self, needed: &BTreeSet<usize>) -> bool {
        self.0.iter().all(|modules| !modules.is_disjoint(needed))
    }
}

/// The modules in which the types that some paths name may be defined.
#[derive(Default)]
struct Owners {
    modules: BTreeSet<usize>,
    /// One of the paths names a type or a trait of the bundle, and is no mere guess.
    is_certain: bool,
    /// One of them is an alias of a projection, and so may stand for any type.
    is_computed: bool,
}

impl Owners {
    fn of<'a>(resolver: &Resolver<'a>, at: usize, paths: impl Iterator<Item = &'a Path>) -> Self {
        let (mut owners, mut seen) = (Self::default(), BTreeSet::new());
        let mut unread: Vec<(usize, &Path)> = paths.map(|path| (at, path)).collect();
        while let Some((from, path)) = unread.pop() {
            let mut targets = resolver.resolve(from, path).targets;
            // A type may be local to a function.
            let local = resolver.outline.modules[from].contents.types.get(&path[0]);
            targets.extend(local.map(|name| Target::Item(from, name)));
            for target in targets.into_iter().filter(|target| seen.insert(*target)) {
                let Target::Item(module, name) = target else { continue };
                let contents = &resolver.outline.modules[module].contents;
                owners.modules.insert(module);
                owners.is_certain |= contents.types.contains(name);
                owners.is_computed |= contents.computed_aliases.contains(name);
                let aliased = contents.aliases.get(name).into_iter().flatten();
                unread.extend(aliased.map(|path| (module, path)));
            }
        }
        owners
    }
}

fn conditions<'a>(resolver: &Resolver<'a>, at: usize) -> Vec<KeepCondition> {
    let module = &resolver.outline.modules[at];
    if at == ROOT || module.has_implicit_effect {
        return vec![KeepCondition::ALWAYS];
    }
    let Contents { impls, calls, .. } = &module.contents;
    let mut conditions: Vec<_> =
        impls.iter().map(|header| condition_of_impl(resolver, at, header)).collect();
    // A macro from another crate may implement anything for its arguments.
    for call in calls.iter().filter(|call| call.is_item) {
        if resolver.macros_run_by(at, call).is_empty() {
            let owners = Owners::of(resolver, at, call.arguments.iter());
            conditions.push(KeepCondition(vec![owners.modules]));
        }
    }
    conditions
}

/// An `impl` can take effect only if the bundle has its trait and every part of its type.
fn condition_of_impl<'a>(resolver: &Resolver<'a>, at: usize, header: &'a Impl) -> KeepCondition {
    let Impl { trait_path, trait_arguments, of_type, arguments, .. } = header;
    let owners = |path| Owners::of(resolver, at, [path].into_iter());
    let mut parts: Vec<Owners> = of_type.iter().chain(trait_path).map(owners).collect();
    // A call such as `x.as_ref()` can reach a type that nothing names, through the `impl` alone.
    let may_infer_arguments = trait_path.as_ref().is_some_and(|path| {
        owners(path).is_certain || path.iter().any(|name| matches_any("As* Borrow* *Into", name))
    });
    if !may_infer_arguments || !parts.iter().any(|part| part.is_certain) {
        parts.extend(trait_arguments.iter().map(owners));
    }
    if !arguments.is_empty() {
        let is_certain = arguments.iter().all(|path| owners(path).is_certain);
        parts.push(Owners { is_certain, ..Owners::of(resolver, at, arguments.iter()) });
    }
    if parts.iter().any(|part| part.is_computed) {
        parts = trait_path.iter().map(owners).collect();
    }
    if parts.iter().any(|part| part.is_certain) {
        parts.retain(|part| part.is_certain);
        return KeepCondition(parts.into_iter().map(|part| part.modules).collect());
    }
    let guessed: BTreeSet<usize> = parts.into_iter().flat_map(|part| part.modules).collect();
    // Some part of every `impl` is its crate's own, so with no guess the resolver has missed it.
    if guessed.is_empty() { KeepCondition::ALWAYS } else { KeepCondition(vec![guessed]) }
}

/// What has been reached so far.
struct Reachability<'a> {
    resolver: &'a Resolver<'a>,
    traits_by_member: HashMap<&'a str, BTreeSet<&'a str>>,
    /// The names that are re-exported from other crates. Any of them may be a trait.
    foreign_names: BTreeSet<&'a str>,
    /// Modules whose items all stay.
    needed: BTreeSet<usize>,
    /// Modules that a path goes through, which may be needed for nothing else.
    kept: BTreeSet<usize>,
    used_imports: BTreeSet<usize>,
    /// The paths that have yet to be followed, each from its module.
    worklist: Vec<(usize, Path)>,
}

impl<'a> Reachability<'a> {
    fn new(resolver: &'a Resolver<'a>) -> Self {
        let imports = resolver.outline.imports.iter().enumerate();
        let foreign = imports.filter(|(at, import)| import.is_public && resolver.is_external(*at));
        Self {
            resolver,
            traits_by_member: resolver.outline.traits_by_member(),
            foreign_names: foreign.filter_map(|(_, import)| import.tree.name()).collect(),
            needed: BTreeSet::new(),
            kept: BTreeSet::new(),
            used_imports: BTreeSet::new(),
            worklist: Vec::new(),
        }
    }

    fn mark_needed(&mut self, at: usize) {
        if !self.needed.insert(at) {
            return;
        }
        self.mark_kept(at);
        let outline = self.resolver.outline;
        let module = &outline.modules[at];
        for &import in module.imports.values().flatten() {
            // A re-export stays only if a path goes through it.
            if at == ROOT || !outline.imports[import].is_public {
                self.mark_used(import);
            }
        }
        let words = module.contents.paths.iter().flatten();
        let traits = words.filter_map(|word| self.traits_by_member.get(word.as_str())).flatten();
        let traits: BTreeSet<_> = traits.chain(&self.foreign_names).copied().collect();
        self.worklist.extend(traits.into_iter().map(|name| (at, vec![name.to_string()])));
        self.worklist.extend(module.contents.paths.iter().map(|path| (at, path.clone())));
        for call in &module.contents.calls {
            let run = self.resolver.macros_run_by(at, call);
            if run.into_iter().any(|index| outline.macros[index].takes_module) {
                call.arguments.iter().for_each(|path| self.mark_whole(at, path));
            }
        }
    }

    /// If the path names another module, keeps all that can be named through it.
    fn mark_whole(&mut self, from: usize, path: &Path) {
        if matches!(&path[..], [only] if only == "self" || only == "crate") {
            return;
        }
        let outline = self.resolver.outline;
        for target in self.resolver.resolve(from, path).targets {
            let Target::Module(top) = target else { continue };
            for (at, module) in outline.modules.iter().enumerate() {
                if outline.is_within(at, top) {
                    self.mark_needed(at);
                    module.imports.values().flatten().for_each(|&import| self.mark_used(import));
                }
            }
        }
    }

    fn mark_kept(&mut self, module: usize) {
        if self.kept.insert(module) {
            self.mark_kept(self.resolver.outline.modules[module].parent);
        }
    }

    fn mark_used(&mut self, at: usize) {
        if self.used_imports.insert(at) {
            let import = &self.resolver.outline.imports[at];
            self.mark_kept(import.module);
            if import.is_generated {
                self.mark_needed(import.module);
            }
            self.worklist.push((import.module, import.tree.path.clone()));
        }
    }

    fn follow(&mut self) {
        while let Some((from, path)) = self.worklist.pop() {
            let found = self.resolver.resolve(from, &path);
            // A name from another crate has no target, but its import shows that it was found.
            if found.imports.iter().all(|&import| !self.resolver.is_external(import)) {
                found.dead_ends.into_iter().for_each(|module| self.mark_needed(module));
            }
            found.imports.into_iter().for_each(|import| self.mark_used(import));
            found.modules.into_iter().for_each(|module| self.mark_kept(module));
            for target in found.targets {
                match target {
                    Target::Module(module) => self.mark_kept(module),
                    Target::Item(module, _) => self.mark_needed(module),
                    Target::Macro(at) => self.mark_needed(self.resolver.outline.macros[at].module),
                }
            }
        }
    }

    fn edits(&self, text: &str) -> Vec<Edit> {
        let outline = self.resolver.outline;
        let mut edits = Vec::new();
        for (at, module) in outline.modules.iter().enumerate() {
            if !self.kept.contains(&at) {
                edits.push(removal(text, module.range.clone()));
                continue;
            }
            if !self.needed.contains(&at) {
                edits.extend(module.other_items.iter().map(|item| removal(text, item.clone())));
            }
            for declaration in &module.uses {
                let used = self.used_imports.range(declaration.imports.clone());
                let used: Vec<_> = used.map(|&at| outline.imports[at].tree.to_source()).collect();
                if used.is_empty() {
                    edits.push(removal(text, declaration.range.clone()));
                } else if used.len() < declaration.imports.len() {
                    let shortened = format!("use {{{}}};", used.join(", "));
                    edits.push((declaration.keyword..declaration.range.end, shortened));
                }
            }
        }
        edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pruned(text: &str) -> String {
        prune(text, &syntax::lex(text, "").unwrap())
    }

    #[test]
    fn an_import_goes_with_the_function_that_holds_it() {
        let kept = "fn main() { a::f() } mod a { pub use b::f; mod b { pub fn f() {} } ";
        let text = format!("{kept}fn unused() {{ use b::{{f, f as g}}; }} }}");
        assert_eq!(pruned(&text), format!("{kept}}}"));
    }

    #[test]
    fn a_name_in_a_projection_or_a_constant_is_no_part_of_a_type() {
        let kept = |header: &str| {
            let text = format!(
                "fn main() {{ a::M }} mod a {{ pub struct M; }} \
                 mod c {{ pub trait Cfg {{}} pub struct D; pub type Of<C> = <C as Cfg>::V; }} \
                 mod p {{ use super::{{a::*, c::*}}; impl {header} {{ fn pow() {{}} }} }}"
            );
            pruned(&text).contains("fn pow")
        };
        for header in [
            "M<<D as Cfg>::V>",
            "M<(u8, <D as Cfg>::V)>",
            "M<[u64; D::N]>",
            "M<{ D::N }>",
            "M<Of<D>>",
            "M<value_of!(D)>",
            "Neg for <D as Cfg>::V",
        ] {
            assert!(kept(header), "{header}");
        }
        assert!(!kept("M<D>") && !kept("M<[D; 2]>"));
    }

    /// A search that followed each order of the globs would never end.
    #[test]
    fn globs_that_all_lead_to_each_other_are_searched_once() {
        let module = |n| format!("pub mod m{n} {{ pub use super::*; pub fn f{n}() {{}} }} ");
        let modules: String = (0..300).map(|n| module(n) + &format!("pub use m{n}::*;")).collect();
        let code = pruned(&format!("mod lib {{ {modules} }} use lib::*; fn main() {{ f7() }}"));
        assert!(code.contains("fn f7(") && code.matches("fn f").count() == 1, "{code}");
    }
}
