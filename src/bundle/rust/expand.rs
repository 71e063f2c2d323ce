//! Makes one text of a crate: each `mod x;` and `include!` is replaced by its file, and tests go.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::TokenTree;

use super::cfg::{Configuration, split_at_commas};
use super::syntax::{self, Edit, Item, group, inside, is, items, range, removal, string};
use crate::error::{Error, FileContext, Result};
use crate::files::RealPath;
use crate::files::TextFile;
use crate::text::shown;

pub fn expand(
    root: &Path,
    configuration: Configuration,
    sources: &mut BTreeSet<PathBuf>,
) -> Result<String> {
    Expander { configuration, sources, open_files: Vec::new() }.file(
        root,
        root.with_file_name(""),
        false,
    )
}

struct Expander<'a> {
    configuration: Configuration<'a>,
    sources: &'a mut BTreeSet<PathBuf>,
    open_files: Vec<PathBuf>,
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
    /// It is under a `#[cfg]`, so a missing file may do no harm. If it does, the check will say so.
    is_conditional: bool,
}

impl Expander<'_> {
    fn file(&mut self, file: &Path, by_name: PathBuf, is_conditional: bool) -> Result<String> {
        let mut text = TextFile::clean(file).read_to_string()?;
        let real = file.real().on_file("read", file)?;
        if self.open_files.contains(&real) {
            return Err(Error::new(format!("{} includes itself", shown(file))));
        }
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        let tokens = syntax::lex(&text, &shown(file))?;
        let scope =
            Scope { file, text: &text, by_name, by_path: file.with_file_name(""), is_conditional };
        let mut edits = Vec::new();
        self.sources.insert(real.clone());
        self.open_files.push(real);
        self.scan(&tokens, &scope, &mut edits)?;
        self.open_files.pop();
        Ok(syntax::apply(&text, edits).trim_end().to_owned() + "\n")
    }

    fn scan(&mut self, tokens: &[TokenTree], scope: &Scope, edits: &mut Vec<Edit>) -> Result<()> {
        const KEYWORDS: [&str; 10] = [
            "mod",
            "fn",
            "use",
            "impl",
            "struct",
            "enum",
            "trait",
            "macro_rules",
            "extern",
            "const",
        ];
        for item in items(tokens) {
            let conditions = || item.attributes.iter().filter(|attribute| attribute.is("cfg"));
            let is_off =
                conditions().any(|cfg| self.configuration.settled(&cfg.arguments()) == Some(false));
            let scope = &Scope {
                is_conditional: scope.is_conditional || conditions().count() > 0,
                ..scope.clone()
            };
            if (is_off || item.attribute("test").is_some())
                && KEYWORDS.iter().any(|keyword| item.is(keyword))
            {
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
            let is_include = at >= 2 && is(tokens, at - 2, "include") && is(tokens, at - 1, "!");
            let path = content
                .first()
                .and_then(string)
                .map(|name| scope.file.with_file_name("").join(name));
            match path.filter(|path| is_include && (path.is_file() || !scope.is_conditional)) {
                None => self.scan(&content, scope, edits)?,
                Some(path) => {
                    let text = self.file(&path, path.with_file_name(""), scope.is_conditional)?;
                    let start = if at >= 5 && is(tokens, at - 3, ":") { at - 5 } else { at - 2 };
                    let is_whole_item = start == 0 && is(tokens, at + 1, ";");
                    edits.push(match is_whole_item {
                        true => (range(tokens), text),
                        false => (range(&tokens[start..=at]), format!("(\n{text})")),
                    });
                }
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
            return self.scan(
                &inside(body),
                &Scope { by_name: folder.clone(), by_path: folder, ..scope.clone() },
                edits,
            );
        }
        let candidates = match explicit {
            Some(file) => vec![(file.with_file_name(""), file)],
            None => [scope.by_name.join(format!("{name}.rs")), own_folder.join("mod.rs")]
                .map(|file| (own_folder.clone(), file))
                .to_vec(),
        };
        match candidates.iter().find(|(_, file)| file.is_file()) {
            Some((by_name, file)) => {
                let body = self.file(file, by_name.clone(), scope.is_conditional)?;
                edits.push((range(&item.tokens[2..]), format!(" {{\n{body}}}")));
                Ok(())
            }
            None if scope.is_conditional => Ok(()),
            None => {
                Err(Error::new(format!("{}: the module `{name}` has no file", shown(scope.file)))
                    .help(format!("create {}", shown(&candidates[0].1))))
            }
        }
    }
}
