//! Makes each library a module of `crate::bundled`.
//!
//! An exported macro lands in the root of whatever crate holds it. So it gets its library's name as
//! a prefix, and the library exports it again under the old name.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use proc_macro2::TokenTree;

use super::cfg::Configuration;
use super::exports::{Exports, GlobalNames, PARENT_MODULE};
use super::hosts::{Host, HostParts};
use super::outline::{Outline, ROOT};
use super::resolve::{Resolver, Target};
use super::rewrite::Rewriter;
use super::syntax::{self, items};
use super::{Library, SOLUTION};
use crate::build::Crate;
use crate::support::error::{Error, Result};

/// The solution and its libraries, and the one text that they make.
#[derive(Default)]
pub struct Crates<'a> {
    graph: &'a [Crate],
    /// Each crate's index in the graph, text and tokens.
    parsed: Vec<(usize, &'a str, Vec<TokenTree>)>,
    exports: BTreeMap<usize, Exports>,
    solution_macros: Vec<String>,
    globals: GlobalNames,
    /// The exported macros that depend on their host, by the bundle's names for them.
    hosted: BTreeMap<String, HostedMacro>,
    joined: String,
}

struct HostedMacro {
    name: String,
    parts: HostParts,
    /// The crates that are known to call it, by index in the graph.
    callers: BTreeSet<usize>,
}

impl<'a> Crates<'a> {
    /// `texts` is keyed by index in `graph`.
    pub fn new(texts: &'a BTreeMap<usize, String>, graph: &'a [Crate]) -> Result<Self> {
        let mut crates = Self { graph, ..Self::default() };
        for (&index, text) in texts {
            crates.add(index, text)?;
        }
        crates.joined = crates.join()?;
        // Only the whole text shows whether imports bring in a macro, or a module with a crate's
        // name.
        let names =
            texts.keys().flat_map(|&index| &graph[index].dependencies).map(|(name, _)| name);
        let is_reused = |name: &&String| {
            let forms = [format!("mod {name} "), format!("as {name}")];
            texts.values().any(|text| forms.iter().any(|form| text.contains(form)))
        };
        let reused: HashSet<&String> = names.filter(is_reused).collect();
        if !reused.is_empty() || texts.values().any(|text| text.contains("extern crate")) {
            let outline = outline_of(&crates.joined)?;
            let resolver = Resolver::new(&outline);
            crates.globals.hidden_crates = hidden_crates(&resolver, &reused);
            crates.globals.offered_macros = offered_macros(&resolver);
            crates.joined = crates.join()?;
        }
        Ok(crates)
    }

    fn add(&mut self, index: usize, text: &'a str) -> Result<()> {
        let package = &self.graph[index].package;
        let tokens = syntax::lex(text, package)?;
        let name = package.replace('-', "_");
        let is_taken = self.exports.values().any(|other| other.module == name);
        let module = if is_taken { format!("{name}_{index}") } else { name };
        let mut exports = Exports { module, macros: BTreeSet::new() };
        let mut bodies: HashMap<String, Vec<TokenTree>> = HashMap::new();
        syntax::each_macro(&tokens, &mut |name, item| {
            *self.globals.definitions.entry(name.clone()).or_default() += 1;
            if syntax::starts_path_with_argument(item.tokens) {
                self.globals.path_macros.insert(name.clone());
            }
            if index == SOLUTION {
                self.solution_macros.push(name);
            } else if item.attribute("macro_export").is_some() {
                bodies.entry(name).or_default().extend_from_slice(item.tokens);
            }
        });
        for (name, body) in bodies {
            if let Some(parts) = HostParts::of(&body) {
                let hosted = HostedMacro { name: name.clone(), parts, callers: BTreeSet::new() };
                self.hosted.insert(exports.macro_name(&name), hosted);
            }
            exports.macros.insert(name);
        }
        self.exports.extend((index != SOLUTION).then_some((index, exports)));
        self.parsed.push((index, text, tokens));
        Ok(())
    }

    pub fn libraries(&self) -> Vec<Library> {
        let library = |(&index, exports): (&usize, &Exports)| Library {
            package: self.graph[index].package.clone(),
            module: exports.module.clone(),
            edition: self.graph[index].edition.clone(),
        };
        self.exports.iter().map(library).collect()
    }

    /// What `keep` leaves of the text, with each macro written for the crates that call it there.
    pub fn text(&mut self, keep: impl Fn(&str) -> Result<String>) -> Result<String> {
        // A macro that is written for its host may reach more code, which may call more macros.
        loop {
            let kept = keep(&self.joined)?;
            if !self.find_more_callers(&kept)? {
                return self.check_shared_macros().map(|()| kept);
            }
            self.joined = self.join()?;
        }
    }

    fn find_more_callers(&mut self, text: &str) -> Result<bool> {
        if !self.hosted.keys().any(|name| text.contains(name)) {
            return Ok(false);
        }
        let outline = outline_of(text)?;
        let resolver = Resolver::new(&outline);
        let root = |&(index, ..): &(usize, _, _)| Some((self.host(index).root(&outline)?, index));
        let crates: HashMap<usize, usize> = self.parsed.iter().filter_map(root).collect();
        let mut has_more = false;
        for (at, module) in outline.modules.iter().enumerate() {
            for run in macros_expanded_in(&resolver, at) {
                let hosted = self.hosted.get_mut(&outline.macros[run].name);
                if let Some((hosted, &caller)) = hosted.zip(crates.get(&module.crate_root)) {
                    has_more |= hosted.callers.insert(caller);
                }
            }
        }
        Ok(has_more)
    }

    fn check_shared_macros(&self) -> Result<()> {
        let shared: Vec<_> = self.hosted.values().filter(|it| it.callers.len() > 1).collect();
        if shared.is_empty() {
            return Ok(());
        }
        let outline = outline_of(&self.joined)?;
        let resolver = Resolver::new(&outline);
        for hosted in shared {
            let (chosen, HostedMacro { name, parts, callers }) = (self.host_of(hosted), hosted);
            let mut others = callers.iter().rev().skip(1).map(|&index| self.host(index));
            if let Some(part) = others.find_map(|other| parts.difference(chosen, other, &resolver))
            {
                return Err(Error::new(format!(
                    "`{name}!` is called from several crates, and {part} in it means something \
                     else in each, which one file cannot express"
                ))
                .help("write `$crate` if its library is meant, or `pub`, or give the library a macro of its own"));
            }
        }
        Ok(())
    }

    fn host(&self, index: usize) -> Host<'_> {
        let configuration = Configuration::of(index, self.graph);
        Host { library: self.exports.get(&index), configuration, is_shared: false }
    }

    /// The crate that a macro is written for, which is a library if any calls it.
    fn host_of(&self, HostedMacro { callers, .. }: &HostedMacro) -> Host<'_> {
        let host = callers.last().map_or(Host::UNKNOWN, |&index| self.host(index));
        Host { is_shared: callers.len() > 1, ..host }
    }

    fn join(&self) -> Result<String> {
        let hosts = self.hosted.iter().map(|(name, it)| (name.clone(), self.host_of(it))).collect();
        let (mut code, mut libraries) = (String::new(), String::new());
        for (index, text, tokens) in &self.parsed {
            let (host, own) = (self.host(*index), self.exports.get(index));
            let mut dependencies: HashMap<String, &Exports> = self.graph[*index]
                .dependencies
                .iter()
                .filter_map(|(name, index)| Some((name.clone(), self.exports.get(index)?)))
                .collect();
            dependencies.extend(own.map(|own| ("self".to_owned(), own)));
            let body = Rewriter::rewrite(text, tokens, host, &hosts, dependencies, &self.globals);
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

/// The macros that a module may expand, among them those that one macro is handed by another.
fn macros_expanded_in(resolver: &Resolver, module: usize) -> BTreeSet<usize> {
    let Outline { modules, macros, .. } = resolver.outline;
    let (mut found, mut unread) =
        (BTreeSet::new(), Vec::from_iter(&modules[module].contents.calls));
    while let Some(call) = unread.pop() {
        for path in call.arguments.iter().chain([&call.path]) {
            for target in resolver.resolve(module, path).targets {
                if let Target::Macro(at) = target
                    && found.insert(at)
                {
                    unread.extend(&macros[at].body.calls);
                }
            }
        }
    }
    found
}

fn outline_of(text: &str) -> Result<Outline> {
    Ok(Outline::of(&syntax::lex(text, "the bundle")?))
}

fn offered_macros(resolver: &Resolver) -> HashMap<String, Vec<String>> {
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

fn hidden_crates(resolver: &Resolver, names: &HashSet<&String>) -> BTreeSet<Vec<String>> {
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
