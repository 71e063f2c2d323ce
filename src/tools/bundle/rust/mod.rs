//! Rust: the solution and each local crate are expanded to one text, the crates are embedded as
//! modules, and what the solution does not reach is pruned.

mod cfg;
mod embed;
mod expand;
mod minify;
mod outline;
mod prune;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use proc_macro2::TokenTree;

use cfg::Configuration;

use super::{Bundle, isolated, online_target};
use crate::build::{self, Build, Crate};
use crate::problem::settings::{Dependency, toml_string};
use crate::problem::{Problem, Role, Source};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::matches_any;

/// The index of the solution in the graph of crates.
const SOLUTION: usize = 0;

pub fn drafts(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Vec<Bundle>>> {
    let source = problem.required(Role::Main)?;
    let graph = build::crate_graph(runner, cache, &online_target(problem, source))?;
    Ok(match assemble(source, &graph, &problem.settings.provided_libraries()) {
        Ok(drafts) => Build::Ready(drafts),
        Err(error) => Build::Rejected(error.to_string()),
    })
}

fn assemble(source: &Source, graph: &[Crate], provided: &[String]) -> Result<Vec<Bundle>> {
    let ExpandedCrates { texts, sources, external } =
        ExpandedCrates::gather(source, graph, provided)?;
    let mut bundle = Bundle { sources, ..Bundle::default() };
    let edition = isolated::without_library(source)?.language.standard;
    for &index in texts.keys() {
        let library = &graph[index];
        if index != SOLUTION && library.edition != edition {
            bundle.notes.push(format!(
                "{} has edition {}, but a bundle has the solution's, {edition}",
                library.package, library.edition
            ));
        }
    }
    let whole = embed::join(&texts, graph)?;
    let pruned = prune::prune(&whole, &syntax::lex(&whole, "the bundle")?);
    let mut drafts = vec![finish(bundle.clone(), &pruned, source, &external)?];
    // The whole text is only a fallback, so a fault in a part that was pruned is no error.
    if pruned != whole
        && let Ok(fallback) = finish(bundle, &whole, source, &external)
    {
        drafts.push(fallback);
    }
    Ok(drafts)
}

#[derive(Default)]
struct ExpandedCrates<'a> {
    /// The text of the solution and of each crate to inline, by index in the graph.
    texts: BTreeMap<usize, String>,
    sources: BTreeSet<PathBuf>,
    /// The crates that stay outside, by the names that the code uses.
    external: BTreeMap<&'a str, &'a Crate>,
}

impl<'a> ExpandedCrates<'a> {
    fn gather(source: &Source, graph: &'a [Crate], provided: &[String]) -> Result<Self> {
        let is_provided = |name: &str| {
            provided.iter().any(|library| library.replace('-', "_") == name.replace('-', "_"))
        };
        let mut crates = Self::default();
        let text = expand::expand(&source.path, Configuration::Solution, &mut crates.sources)?;
        crates.texts.insert(SOLUTION, text);
        let mut worklist = vec![SOLUTION];
        while let Some(dependent) = worklist.pop() {
            for (name, index) in &graph[dependent].dependencies {
                let library = &graph[*index];
                let root = match &library.local_root {
                    Some(root) if !is_provided(name) && !is_provided(&library.package) => root,
                    _ => {
                        crates.external.insert(name, library);
                        continue;
                    }
                };
                let is_mentioned = crates.texts[&dependent].contains(name.as_str());
                if !is_mentioned || crates.texts.contains_key(index) {
                    continue;
                }
                if library.is_macro {
                    let message =
                        format!("`{name}` is a procedural macro, which cannot be inlined");
                    let help = "do without it, or name it in `provided` if the online judge has it";
                    return Err(Error::new(message).help(help));
                }
                let configuration = Configuration::Library { features: &library.features };
                let text = expand::expand(root, configuration, &mut crates.sources)?;
                crates.texts.insert(*index, text);
                worklist.push(*index);
            }
        }
        Ok(crates)
    }
}

/// Gives a bundle its code, and the outside crates that this code names.
fn finish(
    mut bundle: Bundle,
    code: &str,
    source: &Source,
    external: &BTreeMap<&str, &Crate>,
) -> Result<Bundle> {
    let tokens = syntax::lex(code, "the bundle")?;
    let mut names = BTreeSet::new();
    collect_names(&tokens, &mut names)?;
    // With the same registry crates as the solution has, their build is shared.
    bundle.crates = source.crates.clone();
    bundle.crates.retain(|_, dependency| !dependency.is_local);
    for (&name, library) in external.iter().filter(|(name, _)| names.contains(**name)) {
        bundle.needs.insert(library.package.clone());
        let spellings = [name.to_owned(), name.replace('_', "-"), library.package.clone()];
        match spellings.iter().find_map(|key| source.crates.get_key_value(key)) {
            Some((key, own)) => bundle.crates.insert(key.clone(), own.clone()),
            None => bundle.crates.insert(name.to_owned(), dependency_on(library)),
        };
    }
    let minified = Some(minify::minify(code, &tokens).into());
    Ok(Bundle { code: code.into(), minified, ..bundle })
}

/// The manifest entry for a crate that the solution used only through a library.
fn dependency_on(library: &Crate) -> Dependency {
    let features: Vec<_> = library.features.iter().map(|feature| toml_string(feature)).collect();
    let specification = format!(
        "{{ package = {}, {}, features = [{}] }}",
        toml_string(&library.package),
        library.origin,
        features.join(", ")
    );
    Dependency { specification, is_local: library.local_root.is_some() }
}

/// Collects every name, and rejects the macros that would build only on this machine.
fn collect_names(tokens: &[TokenTree], names: &mut BTreeSet<String>) -> Result<()> {
    for at in 0..tokens.len() {
        names.extend(syntax::ident(tokens, at));
        let Some(content) = syntax::group(tokens, at).map(syntax::group_tokens) else { continue };
        let called = syntax::called_macro(tokens, at).unwrap_or_default();
        let argument = content.first().and_then(syntax::string_literal).unwrap_or_default();
        let leaves_folder = argument.starts_with('/') || argument.contains("..");
        if called == "env" || (called.starts_with("include_") && leaves_folder) {
            let call = format!("{called}!({argument:?})");
            let message =
                format!("the bundle would need `{call}`, which only this machine can answer");
            return Err(Error::new(message).help("write the value into the code"));
        }
        let is_attribute = at > 0 && syntax::is(tokens, at - 1, "#");
        let is_computed_path =
            is_attribute && syntax::is(&content, 0, "path") && syntax::is(&content, 2, "$");
        let is_include = matches_any("include include_str include_bytes", &called);
        if is_computed_path || (is_include && argument.is_empty()) {
            return Err(Error::new("a macro names a file, which therefore cannot be inlined")
                .help("give `include!` and `#[path]` a plain string"));
        }
        collect_names(&content, names)?;
    }
    Ok(())
}
