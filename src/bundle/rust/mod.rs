//! Rust: the solution and each local crate are expanded to one text, the crates are embedded as
//! modules, and what the solution does not reach is pruned.

mod cfg;
mod contents;
mod declarations;
mod editions;
mod embed;
mod expand;
mod exports;
mod hosts;
mod minify;
mod outline;
mod prune;
mod resolve;
mod rewrite;
mod scope;
mod standard_methods;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::TokenTree;

use cfg::Configuration;
use declarations::Macros;
pub use editions::{Library, check_editions};
pub use minify::minify;

use super::{Bundle, online_target};
use crate::build::{self, Build, Crate, CrateGraph};
use crate::problem::{Crates, Problem, Role, Source};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::text::{matches_any, shown};

/// The index of the solution in the graph of crates.
const SOLUTION: usize = 0;

pub fn drafts(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Vec<Bundle>>> {
    let source = problem.required(Role::Main)?;
    let graph = match build::crate_graph(runner, cache, &online_target(problem, source))? {
        Build::Ready(graph) => graph,
        Build::Rejected(errors) => {
            return Ok(Build::Rejected(format!(
                "{} does not compile\n{errors}",
                shown(&source.path)
            )));
        }
    };
    Ok(match assemble(source, &graph, &problem.settings.provided_libraries()) {
        Ok(drafts) => Build::Ready(drafts),
        Err(error) => Build::Rejected(error.to_string()),
    })
}

fn assemble(source: &Source, graph: &CrateGraph, provided: &[String]) -> Result<Vec<Bundle>> {
    let CrateGraph { crates: graph, lock } = graph;
    let mut crates = ExpandedCrates::default();
    crates.add(SOLUTION, &source.path, graph, provided)?;
    let ExpandedCrates { texts, sources, external, .. } = crates;
    let mut joined = embed::Crates::new(&texts, graph)?;
    let libraries = joined.libraries();
    let draft = |code: &str| {
        let bundle =
            Bundle { sources: sources.clone(), libraries: libraries.clone(), ..Bundle::default() };
        finish(bundle, code, &external, lock.clone())
    };
    let pruned =
        joined.text(|whole| Ok(prune::prune(whole, &syntax::lex(whole, "the bundle")?)))?;
    let mut drafts = vec![draft(&pruned)?];
    // The whole text is only a fallback, so a fault in a part that was pruned is no error.
    if let Ok(whole) = joined.text(|whole| Ok(whole.to_owned()))
        && pruned != whole
        && let Ok(mut fallback) = draft(&whole)
    {
        let note = "every module is kept, since the bundle did not compile with fewer";
        fallback.notes.push(note.to_owned());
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
    /// Expands the crate at this index, and the local crates that it names.
    fn add(
        &mut self,
        index: usize,
        root: &Path,
        graph: &'a [Crate],
        provided: &[String],
    ) -> Result<()> {
        let is_provided = |name: &str| {
            provided.iter().any(|library| library.replace('-', "_") == name.replace('-', "_"))
        };
        let configuration = Configuration::of(index, graph);
        let (mut macros, mut inlined) = (Macros::default(), BTreeSet::new());
        // A library's macro may declare a module, which may name another library.
        loop {
            let text = expand::expand(root, configuration, macros.clone(), &mut self.sources)?;
            self.texts.insert(index, text);
            let mut has_new_macros = false;
            for (name, used) in &graph[index].dependencies {
                let library = &graph[*used];
                let root = match &library.local_root {
                    Some(root) if !is_provided(name) && !is_provided(&library.package) => root,
                    _ => {
                        self.external.insert(name, library);
                        continue;
                    }
                };
                if !self.texts[&index].contains(name.as_str()) || !inlined.insert(used) {
                    continue;
                }
                check_inlinable(name, library)?;
                if !self.texts.contains_key(used) {
                    self.add(*used, root, graph, provided)?;
                }
                if self.texts[used].contains("macro_export") {
                    let tokens = syntax::lex(&self.texts[used], name)?;
                    syntax::each_macro(&tokens, &mut |name, item| {
                        if item.attribute("macro_export").is_some() {
                            has_new_macros |= self.texts[&index].contains(&name);
                            macros.define(name, item);
                        }
                    });
                }
            }
            if !has_new_macros {
                return Ok(());
            }
        }
    }
}

/// Gives a bundle its code, and the outside crates that this code names.
fn finish(
    mut bundle: Bundle,
    code: &str,
    external: &BTreeMap<&str, &Crate>,
    lock: Option<PathBuf>,
) -> Result<Bundle> {
    let tokens = syntax::lex(code, "the bundle")?;
    let mut names = BTreeSet::new();
    collect_names(&tokens, &mut names)?;
    let named = external.iter().filter(|(name, _)| names.contains(**name));
    bundle.needs.extend(named.map(|(_, library)| library.package.clone()));
    // With the same registry crates as the solution has, their build is shared.
    let linked =
        external.iter().filter(|(name, it)| names.contains(**name) || it.local_root.is_none());
    let dependencies = linked.map(|(&name, it)| (name.to_owned(), it.specification())).collect();
    Ok(Bundle { code: code.into(), crates: Crates::Declared { dependencies, lock }, ..bundle })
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

fn check_inlinable(name: &str, library: &Crate) -> Result<()> {
    let script = library.build_script.as_deref();
    let script = script.and_then(|path| TextFile::clean(path).read_to_string().ok());
    let obstacle = if library.is_macro {
        "is a procedural macro"
    } else if script.is_some_and(|code| code.contains("rustc-cfg")) {
        "has a build script that sets a cfg"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("`{name}` {obstacle}, which cannot be inlined"))
        .help("do without it, or name it in `provided` if the online judge has it"))
}
