//! Makes each library a module of `crate::bundled`.
//!
//! An exported macro lands in the root of whatever crate holds it. So it gets its library's name as
//! a prefix, and the library exports it again under the old name.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenTree;

use super::SOLUTION;
use super::cfg::Configuration;
use super::exports::{Exports, GlobalNames, PARENT_MODULE};
use super::outline::{Outline, ROOT};
use super::resolve::{Resolver, Target};
use super::rewrite::Rewriter;
use super::syntax::{self, items};
use crate::build::Crate;
use crate::support::error::Result;

/// The solution and its libraries. `texts` is keyed by index in `graph`.
pub fn join(texts: &BTreeMap<usize, String>, graph: &[Crate]) -> Result<String> {
    let (mut crates, mut globals) = (Crates::default(), GlobalNames::default());
    for (&index, text) in texts {
        let package = &graph[index].package;
        let tokens = syntax::lex(text, package)?;
        let mut macros = BTreeSet::new();
        syntax::each_macro(&tokens, &mut |name, item| {
            *globals.definitions.entry(name.clone()).or_default() += 1;
            if syntax::starts_path_with_argument(item.tokens) {
                globals.path_macros.insert(name.clone());
            }
            if index == SOLUTION {
                crates.solution_macros.push(name);
            } else if item.attribute("macro_export").is_some() {
                macros.insert(name);
            }
        });
        let name = package.replace('-', "_");
        let is_taken = crates.exports.values().any(|other| other.module == name);
        let module = if is_taken { format!("{name}_{index}") } else { name };
        crates.exports.extend((index != SOLUTION).then_some((index, Exports { module, macros })));
        crates.parsed.push((index, text, tokens));
    }
    let joined = crates.join(graph, &globals)?;
    // Only the whole text shows whether imports bring in a macro, or a module with a crate's name.
    let names = texts.keys().flat_map(|&index| &graph[index].dependencies).map(|(name, _)| name);
    let is_reused = |name: &&String| {
        let forms = [format!("mod {name} "), format!("as {name}")];
        texts.values().any(|text| forms.iter().any(|form| text.contains(form)))
    };
    let reused: BTreeSet<&String> = names.filter(is_reused).collect();
    if reused.is_empty() && !texts.values().any(|text| text.contains("extern crate")) {
        return Ok(joined);
    }
    let outline = Outline::of(&syntax::lex(&joined, "the bundle")?);
    let resolver = Resolver::new(&outline);
    globals.hidden_crates = hidden_crates(&resolver, &reused);
    globals.offered_macros = offered_macros(&resolver);
    crates.join(graph, &globals)
}

fn offered_macros(resolver: &Resolver) -> BTreeMap<String, Vec<String>> {
    let Outline { modules, imports, macros } = resolver.outline;
    let is_exported =
        |target: &Target| matches!(*target, Target::Macro(at) if macros[at].is_exported);
    let leads_to_macro =
        |from, path: &[String]| resolver.resolve(from, path).targets.iter().any(is_exported);
    let of_macros =
        imports.iter().filter(|import| leads_to_macro(import.module, &import.tree.path));
    let names: BTreeSet<&str> = of_macros.filter_map(|import| import.tree.name()).collect();
    let parents = modules[ROOT].children.get(PARENT_MODULE).into_iter().flatten();
    let offered = |library: &String| {
        let is_offered =
            |name: &&&str| leads_to_macro(ROOT, &[PARENT_MODULE, library, name].map(str::to_owned));
        (library.clone(), names.iter().filter(is_offered).map(|name| name.to_string()).collect())
    };
    parents.flat_map(|&parent| modules[parent].children.keys()).map(offered).collect()
}

fn hidden_crates(resolver: &Resolver, names: &BTreeSet<&String>) -> BTreeSet<Vec<String>> {
    let modules = &resolver.outline.modules;
    let is_inner_module =
        |target: &Target| matches!(*target, Target::Module(at) if modules[at].crate_root != at);
    let (mut hidden, mut unread) = (BTreeSet::new(), vec![(ROOT, Vec::new())]);
    while let Some((at, path)) = unread.pop() {
        let below = |name: &String| [&path[..], std::slice::from_ref(name)].concat();
        for &name in names {
            if resolver.resolve(at, std::slice::from_ref(name)).targets.iter().any(is_inner_module)
            {
                hidden.insert(below(name));
            }
        }
        for (name, children) in &modules[at].children {
            unread.extend(children.iter().map(|&child| (child, below(name))));
        }
    }
    hidden
}

#[derive(Default)]
struct Crates<'a> {
    /// Each crate's index in the graph, text and tokens.
    parsed: Vec<(usize, &'a str, Vec<TokenTree>)>,
    exports: BTreeMap<usize, Exports>,
    solution_macros: Vec<String>,
}

impl Crates<'_> {
    fn join(&self, graph: &[Crate], globals: &GlobalNames) -> Result<String> {
        let (mut code, mut libraries) = (String::new(), String::new());
        for (index, text, tokens) in &self.parsed {
            let (Crate { features, dependencies, .. }, own) =
                (&graph[*index], self.exports.get(index));
            let mut dependencies: BTreeMap<String, &Exports> = dependencies
                .iter()
                .filter_map(|(name, index)| Some((name.clone(), self.exports.get(index)?)))
                .collect();
            dependencies.extend(own.map(|own| ("self".to_owned(), own)));
            let configuration = match own {
                Some(_) => Configuration::Library { features },
                None => Configuration::Solution,
            };
            let body = Rewriter::rewrite(text, tokens, configuration, dependencies, globals);
            match own {
                Some(own) => libraries += &format!("pub mod {} {{\n{body}}}\n", own.module),
                None => code = body,
            }
        }
        // Only a crate's root can bring `alloc` into scope everywhere.
        if libraries.contains("extern crate alloc") && !code.contains("extern crate alloc") {
            code += "extern crate alloc;\n";
        }
        if libraries.is_empty() {
            return Ok(code);
        }
        // The solution comes first for its readers, unless its macros would reach the libraries.
        let tokens = syntax::lex(&code, "the bundle")?;
        let would_leak = self.solution_macros.iter().any(|name| libraries.contains(name));
        let first_item = items(&tokens).into_iter().find(|item| !item.tokens.is_empty());
        let at = first_item.filter(|_| would_leak).map_or(code.len(), |item| item.range.start);
        let allow = "#[allow(warnings, static_mut_refs, clippy::all)]";
        code.insert_str(at, &format!("\n{allow}\nmod {PARENT_MODULE} {{\n{libraries}}}\n"));
        Ok(code)
    }
}
