//! As much of Rust's syntax as bundling needs: items, attributes and `use` trees. They are read
//! from tokens, and changed by edits to the text, so that the rest keeps its comments and layout.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use crate::support::error::{Error, Result};

/// A byte range of a text, and its replacement.
pub type Edit = (Range<usize>, String);

/// `name` is what to call the text in an error.
pub fn lex(text: &str, name: &str) -> Result<Vec<TokenTree>> {
    const MAX_DEPTH: usize = 500;
    let stream: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        Error::new(format!("{name}, line {}: this is not valid Rust", error.span().start().line))
            .help("look for an unclosed bracket, string or comment")
    })?;
    // Every later pass recurses into brackets, and must not overflow the stack.
    let mut open = vec![stream.clone().into_iter()];
    while let Some(tokens) = open.last_mut() {
        match tokens.next() {
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
        if open.len() > MAX_DEPTH {
            return Err(Error::new(format!("{name} has brackets nested over {MAX_DEPTH} deep"))
                .help("flatten them"));
        }
    }
    Ok(stream.into_iter().collect())
}

/// Applies edits to a text. An edit that lies within an earlier one is dropped.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut edited, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            edited.extend([&text[copied..range.start], &replacement]);
            copied = range.end;
        }
    }
    edited + &text[copied..]
}

/// Removes a piece together with the white space after it.
pub fn removal(text: &str, range: Range<usize>) -> Edit {
    (range.start..text.len() - text[range.end..].trim_start().len(), String::new())
}

pub fn group_tokens(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

pub fn range(tokens: &[TokenTree]) -> Range<usize> {
    let of = |token: Option<&TokenTree>| token.map_or(0..0, |token| token.span().byte_range());
    of(tokens.first()).start..of(tokens.last()).end
}

/// Whether the token at this index is this word or this punctuation mark.
pub fn is(tokens: &[TokenTree], at: usize, text: &str) -> bool {
    match tokens.get(at) {
        Some(TokenTree::Ident(ident)) => ident == text,
        Some(TokenTree::Punct(mark)) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

pub fn is_any(tokens: &[TokenTree], at: usize, texts: &[&str]) -> bool {
    texts.iter().any(|text| is(tokens, at, text))
}

pub fn is_path_separator(tokens: &[TokenTree], at: usize) -> bool {
    let Some(TokenTree::Punct(first)) = tokens.get(at) else { return false };
    first.as_char() == ':' && first.spacing() == Spacing::Joint && is(tokens, at + 1, ":")
}

pub fn follows_path_separator(tokens: &[TokenTree], at: usize) -> bool {
    at >= 2 && is_path_separator(tokens, at - 2)
}

/// Whether the token at this index is `b` in `a::b`.
pub fn is_qualified(tokens: &[TokenTree], at: usize) -> bool {
    at >= 3 && follows_path_separator(tokens, at) && ident(tokens, at - 3).is_some()
}

pub fn is_braced(tokens: &[TokenTree], at: usize) -> bool {
    group(tokens, at).is_some_and(|group| group.delimiter() == Delimiter::Brace)
}

/// The content of the parentheses, if `pub(crate)` or `pub(in crate)` starts at this index.
pub fn crate_visibility(tokens: &[TokenTree], at: usize) -> Option<Vec<TokenTree>> {
    let limit = group_tokens(group(tokens, at + 1).filter(|_| is(tokens, at, "pub"))?);
    let path = &limit[usize::from(is(&limit, 0, "in"))..];
    (path.len() == 1 && is(path, 0, "crate")).then_some(limit)
}

/// The name of the macro whose arguments are at this index.
pub fn called_macro(tokens: &[TokenTree], at: usize) -> Option<String> {
    if at >= 2 && is(tokens, at - 1, "!") { ident(tokens, at - 2) } else { None }
}

/// Where the documentation is, other than in a macro or its arguments, which may match on it.
pub fn docs(tokens: &[TokenTree]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let is_definition = at >= 3 && is(tokens, at - 3, "macro_rules");
        if let Some((attribute, _)) = Attribute::at(tokens, at) {
            found.extend(attribute.is("doc").then_some(attribute.range));
        } else if let Some(group) = group(tokens, at)
            && !is_definition
            && called_macro(tokens, at).is_none()
        {
            found.extend(docs(&group_tokens(group)));
        }
    }
    found
}

/// Visits every `macro_rules!`, at any depth, with its name.
pub fn each_macro(tokens: &[TokenTree], visit: &mut impl FnMut(String, &SyntaxItem)) {
    for item in items(tokens) {
        if let Some(name) = item.macro_name() {
            visit(name, &item);
        }
        for group in (0..item.tokens.len()).filter_map(|at| group(item.tokens, at)) {
            each_macro(&group_tokens(group), visit);
        }
    }
}

/// Whether a macro has `$name::` or `use $name`.
pub fn starts_path_with_argument(tokens: &[TokenTree]) -> bool {
    (0..tokens.len()).any(|at| match group(tokens, at) {
        Some(group) => starts_path_with_argument(&group_tokens(group)),
        None => {
            let is_imported = at > 0 && is(tokens, at - 1, "use");
            is(tokens, at, "$")
                && !is(tokens, at + 1, "crate")
                && (is_imported || is_path_separator(tokens, at + 2))
        }
    })
}

pub fn split_at_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split(|token| is(std::slice::from_ref(token), 0, ",")).filter(|part| !part.is_empty())
}

pub fn ident(tokens: &[TokenTree], at: usize) -> Option<String> {
    match tokens.get(at)? {
        TokenTree::Ident(ident) => Some(ident.to_string().trim_start_matches("r#").to_owned()),
        _ => None,
    }
}

pub fn group(tokens: &[TokenTree], at: usize) -> Option<&Group> {
    if let TokenTree::Group(group) = tokens.get(at)? { Some(group) } else { None }
}

/// The content of `"x"` or `r#"x"#`.
pub fn string_literal(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else { return None };
    let text = literal.to_string();
    Some(text.split_once('"')?.1.rsplit_once('"')?.0.replace("\\\\", "\\"))
}

pub struct Attribute {
    /// The tokens in the square brackets. A doc comment is `doc = "..."`.
    pub tokens: Vec<TokenTree>,
    pub range: Range<usize>,
    is_inner: bool,
}

impl Attribute {
    /// The attribute that starts at this index, and its length in tokens.
    pub fn at(tokens: &[TokenTree], at: usize) -> Option<(Self, usize)> {
        let is_inner = is(tokens, at + 1, "!");
        let length = 2 + usize::from(is_inner);
        let brackets = group(tokens, at + length - 1)?;
        if !is(tokens, at, "#") || brackets.delimiter() != Delimiter::Bracket {
            return None;
        }
        let range = range(&tokens[at..at + length]);
        Some((Self { tokens: group_tokens(brackets), range, is_inner }, length))
    }

    pub fn is(&self, name: &str) -> bool {
        is(&self.tokens, 0, name)
    }

    /// The tokens in the attribute's parentheses.
    pub fn arguments(&self) -> Vec<TokenTree> {
        group(&self.tokens, 1).map(group_tokens).unwrap_or_default()
    }
}

pub struct SyntaxItem<'a> {
    pub attributes: Vec<Attribute>,
    pub is_public: bool,
    /// The tokens from the keyword on. An inner attribute is an item with no tokens.
    pub tokens: &'a [TokenTree],
    pub range: Range<usize>,
    /// The number of tokens, with the attributes and the visibility.
    pub length: usize,
}

impl<'a> SyntaxItem<'a> {
    /// The item that `tokens` start with.
    fn first(tokens: &'a [TokenTree]) -> Self {
        let mut attributes = Vec::new();
        let mut start = 0;
        while let Some((attribute, length)) = Attribute::at(tokens, start) {
            let is_inner = attribute.is_inner;
            attributes.push(attribute);
            start += length;
            if is_inner {
                let range = range(&tokens[..start]);
                return Self { attributes, is_public: false, tokens: &[], range, length: start };
            }
        }
        let is_public = is(tokens, start, "pub");
        if is_public {
            let is_restricted = group(tokens, start + 1).is_some();
            start += if is_restricted { 2 } else { 1 };
        }
        let end = start + item_length(&tokens[start..]);
        let range = range(&tokens[..end]);
        Self { attributes, is_public, tokens: &tokens[start..end], range, length: end }
    }

    pub fn is(&self, keyword: &str) -> bool {
        is(self.tokens, 0, keyword)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.is(name))
    }

    pub fn module_name(&self) -> Option<String> {
        ident(self.tokens, 1).filter(|_| self.is("mod") && self.tokens.len() == 3)
    }

    pub fn macro_name(&self) -> Option<String> {
        ident(self.tokens, 2).filter(|_| self.is("macro_rules"))
    }

    /// The name and the arguments, if the item is `path::name!(...)`.
    pub fn macro_call(&self) -> Option<(String, Vec<TokenTree>)> {
        let tokens = self.tokens;
        let at = (0..tokens.len()).find(|&at| group(tokens, at).is_some())?;
        let is_in_path = |at: usize| is(tokens, at, ":") || ident(tokens, at).is_some();
        let name = called_macro(tokens, at).filter(|_| (0..at - 1).all(is_in_path))?;
        Some((name, group_tokens(group(tokens, at)?)))
    }
}

/// Splits the content of a module or a block.
pub fn items(mut tokens: &[TokenTree]) -> Vec<SyntaxItem<'_>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let item = SyntaxItem::first(tokens);
        tokens = &tokens[item.length..];
        items.push(item);
    }
    items
}

/// The number of tokens from an item's keyword through its semicolon or its body.
fn item_length(tokens: &[TokenTree]) -> usize {
    let needs_semicolon = is_any(tokens, 0, &["use", "static", "type", "let"])
        || (is(tokens, 0, "const") && is(tokens, 2, ":"));
    // Braces may also hold a constant among generic arguments.
    let is_body = |at| is_braced(tokens, at) && !is_any(tokens, at + 1, &[";", ",", ">"]);
    let is_last = |&at: &usize| is(tokens, at, ";") || (!needs_semicolon && is_body(at));
    (0..tokens.len()).find(is_last).map_or(tokens.len(), |last| last + 1)
}

/// One thing that a `use` imports.
#[derive(Clone)]
pub struct UseTree {
    /// The segments as written. The last is `*` for a glob.
    pub path: Vec<String>,
    pub alias: Option<String>,
}

impl UseTree {
    /// The name that the import brings into scope. A trait imported `as _` keeps its own name.
    pub fn name(&self) -> Option<&str> {
        let alias = self.alias.as_ref().filter(|alias| *alias != "_");
        Some(alias.or(self.path.last())?.trim_start_matches("r#"))
    }

    pub fn to_source(&self) -> String {
        let path = self.path.join("::");
        match &self.alias {
            Some(alias) => format!("{path} as {alias}"),
            None => path,
        }
    }
}

/// `tokens` are what follows `use`, and `prefix` is the path that they continue.
pub fn imports(tokens: &[TokenTree], prefix: &[String]) -> Vec<UseTree> {
    let mut all = Vec::new();
    for tree in split_at_commas(tokens) {
        let end = (0..tree.len()).find(|&at| is_any(tree, at, &["as", ";"])).unwrap_or(tree.len());
        let parts = (0..end).filter(|&at| ident(tree, at).is_some() || is(tree, at, "*"));
        let mut path = prefix.to_vec();
        path.extend(parts.map(|at| tree[at].to_string()));
        if let Some(braces) = group(tree, end.saturating_sub(1)) {
            all.extend(imports(&group_tokens(braces), &path));
        } else {
            path.pop_if(|last| last == "self" && !prefix.is_empty());
            all.push(UseTree {
                path,
                alias: tree.get(end + 1).filter(|_| is(tree, end, "as")).map(ToString::to_string),
            });
        }
    }
    all
}
