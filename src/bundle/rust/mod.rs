//! Rust: the solution and each local crate are expanded to one text, the crates are embedded as
//! modules, and what the solution does not reach is pruned.

mod cfg;
mod embed;
mod expand;
mod outline;
mod prune;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};

use cfg::Configuration;
use embed::{Embedding, Exports, HOME};
use proc_macro2::TokenTree;

use super::Bundle;
use crate::build::{self, Build, Crate, Profile, Target};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::problem::{Problem, Role, Source};
use crate::process::Runner;
use crate::settings::{Dependency, toml_string};
use crate::text::matches_any;

pub fn drafts(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Vec<Bundle>>> {
    let (source, toolchain, limits) =
        (problem.required(Role::Main)?, &problem.toolchain, problem.settings.solution_limits);
    let graph = build::crate_graph(
        runner,
        cache,
        &Target { source, toolchain, profile: Profile::Judge, is_local: false, limits },
    )?;
    Ok(match assemble(source, &graph, &problem.settings.provided) {
        Ok(drafts) => Build::Ready(drafts),
        Err(error) => Build::Rejected(error.to_string()),
    })
}

/// `graph[0]` stands for the solution.
fn assemble(source: &Source, graph: &[Crate], provided: &[String]) -> Result<Vec<Bundle>> {
    let is_provided = |name: &str| {
        provided.iter().any(|library| library.replace('-', "_") == name.replace('-', "_"))
    };
    let mut bundle = Bundle::default();
    let mut texts = BTreeMap::from([(
        0,
        expand::expand(&source.path, Configuration::Solution, &mut bundle.sources)?,
    )]);
    // The crates that stay outside, by the names that the code uses.
    let mut external: BTreeMap<&str, &Crate> = BTreeMap::new();
    let mut unread = vec![0];
    while let Some(user) = unread.pop() {
        for (name, index) in &graph[user].dependencies {
            let library = &graph[*index];
            match library
                .local_root
                .as_ref()
                .filter(|_| !is_provided(name) && !is_provided(&library.package))
            {
                None => drop(external.insert(name, library)),
                Some(_) if texts.contains_key(index) || !texts[&user].contains(name.as_str()) => {}
                Some(_) if library.is_macro => {
                    return Err(Error::new(format!(
                        "`{name}` is a procedural macro, which cannot be inlined"
                    ))
                    .help("do without it, or name it in `provided` if the online judge has it"));
                }
                Some(root) => {
                    let configuration = Configuration::Library { features: &library.features };
                    texts.insert(*index, expand::expand(root, configuration, &mut bundle.sources)?);
                    unread.push(*index);
                }
            }
        }
    }
    let edition = super::alone::without_library(source)?.language.standard;
    for library in texts
        .keys()
        .skip(1)
        .map(|&index| &graph[index])
        .filter(|library| library.edition != edition)
    {
        bundle.notes.push(format!(
            "{} has edition {}, but a bundle has the solution's, {edition}",
            library.package, library.edition
        ));
    }
    let whole = join(&texts, graph)?;
    let pruned = prune::prune(&whole, &syntax::lex(&whole, "the bundle")?);
    let mut codes = vec![pruned, whole];
    codes.dedup();
    // Unless the first draft is at fault, it is the one whose error is worth hearing.
    let mut drafts = codes.into_iter().map(|code| finish(bundle.clone(), code, source, &external));
    Ok(drafts.next().transpose()?.into_iter().chain(drafts.flatten()).collect())
}

/// The solution, and then its libraries.
fn join(texts: &BTreeMap<usize, String>, graph: &[Crate]) -> Result<String> {
    let mut exports: BTreeMap<usize, Exports> = BTreeMap::new();
    for (&index, text) in texts.iter().skip(1) {
        let name = graph[index].package.replace('-', "_");
        let is_taken = exports.values().any(|other| other.module == name);
        let module = if is_taken { format!("{name}_{index}") } else { name };
        exports.insert(index, Exports::of(module, &syntax::lex(text, &graph[index].package)?));
    }
    let (mut code, mut libraries) = (String::new(), String::new());
    for (index, text) in texts {
        let (own, Crate { features, dependencies, package, .. }) =
            (exports.get(index), &graph[*index]);
        let tokens = syntax::lex(text, package)?;
        let own_names =
            own.into_iter().flat_map(|own| embed::own_names(&tokens).map(move |name| (name, own)));
        let embedding = Embedding {
            text,
            configuration: own
                .map_or(Configuration::Solution, |_| Configuration::Library { features }),
            own,
            dependencies: dependencies
                .iter()
                .filter_map(|(name, index)| Some((name.clone(), exports.get(index)?)))
                .chain(own_names)
                .collect(),
        };
        let rewritten = embedding.rewrite(&tokens);
        match own {
            None => code = rewritten,
            Some(own) => libraries += &format!("pub mod {} {{\n{rewritten}}}\n", own.module),
        }
    }
    // Only a crate's root can bring `alloc` into scope everywhere.
    if libraries.contains("extern crate alloc") && !code.contains("extern crate alloc") {
        code += "extern crate alloc;\n";
    }
    if !libraries.is_empty() {
        code += &format!(
            "\n#[allow(warnings, static_mut_refs, clippy::all)]\nmod {HOME} {{\n{libraries}}}\n"
        );
    }
    Ok(code)
}

fn finish(
    mut bundle: Bundle,
    code: String,
    source: &Source,
    external: &BTreeMap<&str, &Crate>,
) -> Result<Bundle> {
    let tokens = syntax::lex(&code, "the bundle")?;
    let mut names = BTreeSet::new();
    survey(&tokens, &mut names)?;
    // With the same registry crates as the solution has, their build is shared.
    bundle.crates = source.crates.clone();
    bundle.crates.retain(|_, dependency| !dependency.is_local);
    for (name, library) in external.iter().filter(|(name, _)| names.contains(**name)) {
        bundle.needs.insert(library.package.clone());
        let spellings = [(*name).to_owned(), name.replace('_', "-"), library.package.clone()];
        if let Some((key, own)) = spellings.iter().find_map(|key| source.crates.get_key_value(key))
        {
            bundle.crates.insert(key.clone(), own.clone());
        } else {
            let features: Vec<String> =
                library.features.iter().map(|feature| toml_string(feature)).collect();
            let specification = format!(
                "{{ package = {}, {}, features = [{}] }}",
                toml_string(&library.package),
                library.origin,
                features.join(", ")
            );
            bundle.crates.insert(
                (*name).to_owned(),
                Dependency { specification, is_local: library.local_root.is_some() },
            );
        }
    }
    let mut minified = String::new();
    syntax::without_comments(&code, &tokens, &mut minified, &mut 0);
    Ok(Bundle { code: code.into(), minified: Some((minified + "\n").into()), ..bundle })
}

/// Collects every name, and refuses what would build here and nowhere else.
fn survey(tokens: &[TokenTree], names: &mut BTreeSet<String>) -> Result<()> {
    for at in 0..tokens.len() {
        names.extend(syntax::word(tokens, at));
        let Some(content) = syntax::group(tokens, at).map(syntax::inside) else { continue };
        let called =
            syntax::word(tokens, at.wrapping_sub(2)).filter(|_| syntax::is(tokens, at - 1, "!"));
        let argument = content.first().and_then(syntax::string).unwrap_or_default();
        let is_include = called
            .as_ref()
            .is_some_and(|name| matches_any("include include_str include_bytes", name));
        let leaves_folder = argument.starts_with('/') || argument.contains("..");
        if let Some(name) =
            called.filter(|name| name == "env" || (name.starts_with("include_") && leaves_folder))
        {
            return Err(Error::new(format!(
                "the bundle would need `{name}!({argument:?})`, which only this machine can answer"
            ))
            .help("write the value into the code"));
        }
        let is_computed_path = syntax::is(tokens, at.wrapping_sub(1), "#")
            && syntax::is(&content, 0, "path")
            && syntax::is(&content, 2, "$");
        if is_computed_path || (is_include && argument.is_empty()) {
            return Err(Error::new("a macro names a file, which therefore cannot be inlined")
                .help("give `include!` and `#[path]` a plain string"));
        }
        survey(&content, names)?;
    }
    Ok(())
}
