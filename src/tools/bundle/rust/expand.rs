//! Makes one text of a crate: each `mod x;` and `include!` is replaced by its file, and tests go.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::TokenTree;

use super::cfg::Configuration;
use super::syntax::{
    self, Edit, Item, called_macro, group, inside, is, is_any, is_qualified, items, range, removal,
    split_at_commas, string,
};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{RealPath, TextFile};
use crate::support::text::shown;

pub fn expand(
    root: &Path,
    configuration: Configuration,
    sources: &mut BTreeSet<PathBuf>,
) -> Result<String> {
    let mut expander = Expander { configuration, sources, open_files: Vec::new() };
    expander.file(root, root.with_file_name(""), Need::Certain)
}

struct Expander<'a> {
    configuration: Configuration<'a>,
    sources: &'a mut BTreeSet<PathBuf>,
    open_files: Vec<PathBuf>,
}

/// Whether the files that some code names have to exist.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Certain,
    /// Under a `#[cfg]`, a missing file may do no harm. If it does, the check will say so.
    Conditional,
}

/// Where rustc looks for the modules declared at some point of a file.
#[derive(Clone)]
struct Scope<'a> {
    file: &'a Path,
    text: &'a str,
    /// The folder of `x.rs` and `x/mod.rs`.
    by_name: PathBuf,
    /// What `#[path]` is relative to.
    by_path: PathBuf,
    need: Need,
}

impl Scope<'_> {
    /// The file to inline, if the arguments of an `include!` are at this index.
    fn included_file(&self, tokens: &[TokenTree], at: usize) -> Option<PathBuf> {
        if called_macro(tokens, at)? != "include" {
            return None;
        }
        let name = string(inside(group(tokens, at)?).first()?)?;
        let path = self.file.with_file_name("").join(name);
        (self.need == Need::Certain || path.is_file()).then_some(path)
    }
}

impl Expander<'_> {
    fn file(&mut self, file: &Path, by_name: PathBuf, need: Need) -> Result<String> {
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
        let scope = Scope { file, text: &text, by_name, by_path: file.with_file_name(""), need };
        let mut edits = Vec::new();
        self.sources.insert(real.clone());
        self.open_files.push(real);
        self.scan(&tokens, &scope, &mut edits)?;
        self.open_files.pop();
        Ok(syntax::apply(&text, edits).trim_end().to_owned() + "\n")
    }

    fn scan(&mut self, tokens: &[TokenTree], scope: &Scope, edits: &mut Vec<Edit>) -> Result<()> {
        for item in items(tokens) {
            let is_off = item.attributes.iter().any(|attribute| {
                attribute.is("cfg")
                    && self.configuration.settled(&attribute.arguments()) == Some(false)
            });
            let need = if item.attribute("cfg").is_some() { Need::Conditional } else { scope.need };
            let scope = &Scope { need, ..scope.clone() };
            if (is_off || item.attribute("test").is_some()) && is_removable(&item) {
                edits.push(removal(scope.text, item.range));
            } else if let Some(name) = item.module_name() {
                self.module(&item, &name, scope, edits)?;
            } else {
                self.includes(item.tokens, scope, edits)?;
            }
        }
        Ok(())
    }

    fn includes(
        &mut self,
        tokens: &[TokenTree],
        scope: &Scope,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        for at in 0..tokens.len() {
            let Some(content) = group(tokens, at).map(inside) else { continue };
            let Some(path) = scope.included_file(tokens, at) else {
                self.scan(&content, scope, edits)?;
                continue;
            };
            let text = self.file(&path, path.with_file_name(""), scope.need)?;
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
        item: &Item,
        name: &str,
        scope: &Scope,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        let mut explicit = None;
        for attribute in &item.attributes {
            let arguments = attribute.arguments();
            let parts: Vec<&[TokenTree]> = split_at_commas(&arguments).collect();
            let (path, applies) = match parts.as_slice() {
                [condition, inner] if attribute.is("cfg_attr") => {
                    (*inner, self.configuration.here(condition))
                }
                _ => (&attribute.tokens[..], true),
            };
            if let Some(path) = path.get(2).and_then(string).filter(|_| is(path, 0, "path")) {
                explicit = explicit.or(applies.then(|| scope.by_path.join(path)));
                edits.push(removal(scope.text, attribute.range.clone()));
            }
        }
        let own_folder = scope.by_name.join(name);
        if let Some(body) = group(item.tokens, 2) {
            let folder = explicit.unwrap_or(own_folder);
            let scope = Scope { by_name: folder.clone(), by_path: folder, ..scope.clone() };
            return self.scan(&inside(body), &scope, edits);
        }
        // Each file, after the folder in which its own modules would be.
        let candidates = match explicit {
            Some(file) => vec![(file.with_file_name(""), file)],
            None => [scope.by_name.join(format!("{name}.rs")), own_folder.join("mod.rs")]
                .map(|file| (own_folder.clone(), file))
                .to_vec(),
        };
        match candidates.iter().find(|(_, file)| file.is_file()) {
            Some((by_name, file)) => {
                let body = self.file(file, by_name.clone(), scope.need)?;
                edits.push((range(&item.tokens[2..]), format!(" {{\n{body}}}")));
                Ok(())
            }
            None if scope.need == Need::Conditional => Ok(()),
            None => {
                Err(Error::new(format!("{}: the module `{name}` has no file", shown(scope.file)))
                    .help(format!("create {}", shown(&candidates[0].1))))
            }
        }
    }
}

/// Fields and match arms have attributes too, but [`items`] cannot tell where they end.
fn is_removable(item: &Item) -> bool {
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
        let text = expand(&main, Configuration::Solution, &mut BTreeSet::new()).unwrap();
        assert_eq!(text.replace('\n', ""), "const P: P = P { x: 1, y: (2), z: (2) };");
    }
}
