//! Replaces each `mod x;` by `mod x { ... }`, so that no path or macro needs rewriting.
//! Comments stay, and `#[cfg(test)]` modules go.

use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::Bundle;
use crate::error::{Error, Result};
use crate::text::shown;

pub fn inline(solution: &Path, bundle: &mut Bundle) -> Result<String> {
    Inliner { bundle, open_files: Vec::new() }.file(solution, solution.with_file_name(""))
}

struct Inliner<'a> {
    bundle: &'a mut Bundle,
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
}

type Edit = (Range<usize>, String);

impl Inliner<'_> {
    fn file(&mut self, file: &Path, by_name: PathBuf) -> Result<String> {
        let (canonical, mut text) = self.bundle.read(file)?;
        if self.open_files.contains(&canonical) {
            return Err(Error::new(format!("{} includes itself as a module", shown(file))));
        }
        let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
            Error::new(format!(
                "{}, line {}: this is not valid Rust",
                shown(file),
                error.span().start().line
            ))
            .help("look for an unclosed bracket, string or comment")
        })?;
        let scope = Scope { file, text: &text, by_name, by_path: file.with_file_name("") };
        let mut edits = Vec::new();
        self.open_files.push(canonical);
        self.scan(tokens, &scope, &mut edits)?;
        self.open_files.pop();
        edits.sort_by_key(|(range, _)| range.start);
        for (range, replacement) in edits.into_iter().rev() {
            text.replace_range(range, &replacement);
        }
        Ok(text.trim_end().to_owned() + "\n")
    }

    fn scan(&mut self, tokens: TokenStream, scope: &Scope, edits: &mut Vec<Edit>) -> Result<()> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let Some(first) = rest.first() {
            if let Some(module) = Module::parse(&mut rest) {
                self.module(&module, scope, edits)?;
                continue;
            }
            match first {
                TokenTree::Group(group) => self.scan(group.stream(), scope, edits)?,
                TokenTree::Ident(name) => drop(self.bundle.identifiers.insert(name.to_string())),
                _ => {}
            }
            rest = &rest[1..];
        }
        Ok(())
    }

    fn module(&mut self, module: &Module, scope: &Scope, edits: &mut Vec<Edit>) -> Result<()> {
        let with_following_space = |range: Range<usize>| {
            range.start..scope.text.len() - scope.text[range.end..].trim_start().len()
        };
        if module.attribute("cfg").is_some_and(|cfg| cfg.text.replace(' ', "") == "(test)") {
            edits.push((with_following_space(module.range.clone()), String::new()));
            return Ok(());
        }
        let path_attribute = module.attribute("path");
        let explicit = path_attribute.map(|path| scope.by_path.join(path.string_value()));
        let own_folder = scope.by_name.join(&module.name);
        if let Some(body) = module.body {
            let folder = explicit.unwrap_or(own_folder);
            let inner = Scope { by_name: folder.clone(), by_path: folder, ..scope.clone() };
            return self.scan(body.stream(), &inner, edits);
        }

        let candidates = match explicit {
            Some(file) => vec![(file.with_file_name(""), file)],
            None => [scope.by_name.join(format!("{}.rs", module.name)), own_folder.join("mod.rs")]
                .map(|file| (own_folder.clone(), file))
                .to_vec(),
        };
        let Some((by_name, file)) = candidates.iter().find(|(_, file)| file.is_file()) else {
            // Probably configured out; if not, the check of the bundle will say so.
            if module.attribute("cfg").is_some() {
                return Ok(());
            }
            return Err(Error::new(format!(
                "{}: the module `{}` has no file",
                shown(scope.file),
                module.name
            ))
            .help(format!("create {}", shown(&candidates[0].1))));
        };
        let body = self.file(file, by_name.clone())?;
        edits.extend(
            path_attribute.map(|path| (with_following_space(path.range.clone()), String::new())),
        );
        let semicolon = module.range.end - 1..module.range.end;
        edits.push((semicolon, format!(" {{\n{body}}} // mod {}\n", module.name)));
        Ok(())
    }
}

/// `#[attribute]... pub(...) mod name`, then `;` or a body.
struct Module<'a> {
    attributes: Vec<Attribute>,
    name: String,
    body: Option<&'a Group>,
    range: Range<usize>,
}

struct Attribute {
    name: String,
    /// Whatever follows the name.
    text: String,
    range: Range<usize>,
}

impl<'a> Module<'a> {
    /// Takes a module declaration off the front of `tokens`, if one is there.
    fn parse(tokens: &mut &'a [TokenTree]) -> Option<Self> {
        use TokenTree::{Group, Ident, Punct};
        let start = tokens.first()?.span().byte_range().start;
        let mut rest = *tokens;
        let mut attributes = Vec::new();
        while let [Punct(hash), Group(inside), after @ ..] = rest
            && hash.as_char() == '#'
        {
            let mut words = inside.stream().into_iter();
            attributes.push(Attribute {
                name: words.next()?.to_string(),
                text: words.collect::<TokenStream>().to_string(),
                range: hash.span().byte_range().start..inside.span().byte_range().end,
            });
            rest = after;
        }
        rest = match rest {
            [Ident(word), Group(_), after @ ..] | [Ident(word), after @ ..] if word == "pub" => {
                after
            }
            _ => rest,
        };
        let [Ident(keyword), Ident(name), last, after @ ..] = rest else {
            return None;
        };
        let body = match last {
            _ if keyword != "mod" => return None,
            Punct(semicolon) if semicolon.as_char() == ';' => None,
            Group(body) if body.delimiter() == Delimiter::Brace => Some(body),
            _ => return None,
        };
        *tokens = after;
        Some(Self {
            attributes,
            name: name.to_string().trim_start_matches("r#").to_owned(),
            body,
            range: start..last.span().byte_range().end,
        })
    }

    fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }
}

impl Attribute {
    /// The `x` of `= "x"` or `= r"x"`.
    fn string_value(&self) -> &str {
        let after_quote = self.text.split_once('"').map_or("", |(_, rest)| rest);
        after_quote.rsplit_once('"').map_or("", |(value, _)| value)
    }
}
