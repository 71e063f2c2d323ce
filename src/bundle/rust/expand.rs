//! Flattens a crate into one text: inlines each `mod x;` and `include!`, and removes the tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::TokenTree;

use super::cfg::Configuration;
use super::declarations::Macros;
use super::syntax::{
    self, Edit, SyntaxItem, called_macro, group, group_tokens, is, is_any, is_qualified, items,
    range, removal, split_at_commas, string_literal,
};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{RealPath, TextFile};
use crate::support::text::shown;

/// `macros` are those that the crate can use from others.
pub fn expand(
    root: &Path,
    configuration: Configuration,
    macros: Macros,
    sources: &mut BTreeSet<PathBuf>,
) -> Result<String> {
    let mut expander = Expander { configuration, macros, sources, open_files: Vec::new() };
    expander.file(root, root.with_file_name(""), FileRequirement::Required)
}

struct Expander<'a> {
    configuration: Configuration<'a>,
    macros: Macros,
    sources: &'a mut BTreeSet<PathBuf>,
    open_files: Vec<PathBuf>,
}

/// Whether the files that some code names have to exist.
#[derive(Clone, Copy, PartialEq)]
enum FileRequirement {
    Required,
    /// Under a `#[cfg]`, a missing file may do no harm. Otherwise the bundle's check fails.
    Conditional,
}

/// Where rustc looks for the modules declared at some point of a file.
#[derive(Clone)]
struct ModuleScope<'a> {
    file: &'a Path,
    text: &'a str,
    /// The folder of `x.rs` and `x/mod.rs`.
    module_folder: PathBuf,
    /// What `#[path]` is relative to.
    path_base: PathBuf,
    requirement: FileRequirement,
}

impl ModuleScope<'_> {
    /// The file to inline, if the arguments of an `include!` are at this index.
    fn included_file(&self, tokens: &[TokenTree], at: usize) -> Option<PathBuf> {
        if called_macro(tokens, at)? != "include" {
            return None;
        }
        let name = string_literal(group_tokens(group(tokens, at)?).first()?)?;
        let path = self.file.with_file_name("").join(name);
        (self.requirement == FileRequirement::Required || path.is_file()).then_some(path)
    }
}

impl Expander<'_> {
    fn file(
        &mut self,
        file: &Path,
        module_folder: PathBuf,
        requirement: FileRequirement,
    ) -> Result<String> {
        let mut text = TextFile::clean(file).read_to_string()?;
        let real = file.real().on_file("read", file)?;
        if self.open_files.contains(&real) {
            return Err(Error::new(format!("{} includes itself", shown(file))));
        }
        // A shebang is allowed only on the first line of a file.
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        let tokens = syntax::lex(&text, &shown(file))?;
        let scope = ModuleScope {
            file,
            text: &text,
            module_folder,
            path_base: file.with_file_name(""),
            requirement,
        };
        let mut edits = Vec::new();
        self.sources.insert(real.clone());
        self.open_files.push(real);
        self.scan(&tokens, &scope, &mut edits)?;
        self.open_files.pop();
        Ok(syntax::apply(&text, edits).trim_end().to_owned() + "\n")
    }

    fn scan(
        &mut self,
        tokens: &[TokenTree],
        scope: &ModuleScope,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        for item in items(tokens) {
            let is_disabled = item.attributes.iter().any(|attribute| {
                attribute.is("cfg")
                    && self.configuration.fixed_value(&attribute.arguments()) == Some(false)
            });
            let requirement = if item.attribute("cfg").is_some() {
                FileRequirement::Conditional
            } else {
                scope.requirement
            };
            let scope = &ModuleScope { requirement, ..scope.clone() };
            if (is_disabled || item.attribute("test").is_some()) && is_removable(&item) {
                edits.push(removal(scope.text, item.range));
            } else if let Some(name) = item.module_name() {
                self.module(&item, &name, scope, edits)?;
            } else if let Some(text) = self.macros.expand(&item) {
                let (scope, mut inner) = (ModuleScope { text: &text, ..scope.clone() }, Vec::new());
                self.scan(&syntax::lex(&text, &shown(scope.file))?, &scope, &mut inner)?;
                edits.push((item.range, syntax::apply(&text, inner)));
            } else {
                if let Some(name) = item.macro_name() {
                    self.macros.define(name, &item);
                }
                // The conditions in an exported macro are those of whichever crate calls it.
                let own = self.configuration;
                if item.attribute("macro_export").is_some() {
                    self.configuration = Configuration::UNKNOWN;
                }
                self.includes(item.tokens, scope, edits)?;
                self.configuration = own;
            }
        }
        Ok(())
    }

    fn includes(
        &mut self,
        tokens: &[TokenTree],
        scope: &ModuleScope,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        for at in 0..tokens.len() {
            let Some(content) = group(tokens, at).map(group_tokens) else { continue };
            let Some(path) = scope.included_file(tokens, at) else {
                self.scan(&content, scope, edits)?;
                continue;
            };
            let text = self.file(&path, path.with_file_name(""), scope.requirement)?;
            let name = at - 2;
            // The `std::` of `std::include!` goes too.
            let start = if is_qualified(tokens, name) { name - 3 } else { name };
            let is_whole_item = start == 0 && is(tokens, at + 1, ";");
            if is_whole_item {
                edits.push((range(tokens), text));
            } else {
                edits.push((range(&tokens[start..=at]), format!("(\n{text})")));
            }
        }
        Ok(())
    }

    fn module(
        &mut self,
        item: &SyntaxItem,
        name: &str,
        scope: &ModuleScope,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        let mut explicit = None;
        for attribute in &item.attributes {
            let arguments = attribute.arguments();
            let parts: Vec<&[TokenTree]> = split_at_commas(&arguments).collect();
            let (path, applies) = match parts.as_slice() {
                [condition, inner] if attribute.is("cfg_attr") => {
                    (*inner, self.configuration.holds_on_host(condition))
                }
                _ => (&attribute.tokens[..], true),
            };
            if let Some(path) = path.get(2).and_then(string_literal).filter(|_| is(path, 0, "path"))
            {
                explicit = explicit.or(applies.then(|| scope.path_base.join(path)));
                edits.push(removal(scope.text, attribute.range.clone()));
            }
        }
        let own_folder = scope.module_folder.join(name);
        if let Some(body) = group(item.tokens, 2) {
            let folder = explicit.unwrap_or(own_folder);
            let scope =
                ModuleScope { module_folder: folder.clone(), path_base: folder, ..scope.clone() };
            return self.scan(&group_tokens(body), &scope, edits);
        }
        let submodule_folder =
            explicit.as_ref().map_or(own_folder.clone(), |file| file.with_file_name(""));
        let candidates = match explicit {
            Some(file) => vec![file],
            None => vec![scope.module_folder.join(format!("{name}.rs")), own_folder.join("mod.rs")],
        };
        match candidates.iter().find(|file| file.is_file()) {
            Some(file) => {
                let body = self.file(file, submodule_folder, scope.requirement)?;
                edits.push((range(&item.tokens[2..]), format!(" {{\n{body}}}")));
                Ok(())
            }
            None if scope.requirement == FileRequirement::Conditional => Ok(()),
            None => {
                Err(Error::new(format!("{}: the module `{name}` has no file", shown(scope.file)))
                    .help(format!("create {}", shown(&candidates[0]))))
            }
        }
    }
}

/// Fields and match arms have attributes too, but [`items`] cannot tell where they end.
fn is_removable(item: &SyntaxItem) -> bool {
    const KEYWORDS: &[&str] =
        &["mod", "fn", "use", "impl", "struct", "enum", "trait", "macro_rules", "extern", "const"];
    is_any(item.tokens, 0, KEYWORDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_include_replaces_its_own_path_and_no_more() {
        let folder = tempfile::tempdir().unwrap();
        let main = folder.path().join("main.rs");
        let code = r#"const P: P = P { x: 1, y: include!("n.rs"), z: std::include!("n.rs") };"#;
        std::fs::write(&main, code).unwrap();
        std::fs::write(folder.path().join("n.rs"), "2").unwrap();
        let text =
            expand(&main, Configuration::UNKNOWN, Macros::default(), &mut BTreeSet::new()).unwrap();
        assert_eq!(text.replace('\n', ""), "const P: P = P { x: 1, y: (2), z: (2) };");
    }
}
