//! As much of Rust's syntax as bundling needs: items, attributes and `use` trees. They are read from
//! tokens, and changed by edits to the text, so that the rest keeps its comments and its layout.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::error::{Error, Result};

pub type Edit = (Range<usize>, String);

/// `name` is what to call the text in an error.
pub fn lex(text: &str, name: &str) -> Result<Vec<TokenTree>> {
    const DEEPEST: usize = 500;
    let stream: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        Error::new(format!("{name}, line {}: this is not valid Rust", error.span().start().line))
            .help("look for an unclosed bracket, string or comment")
    })?;
    let mut open = vec![stream.clone().into_iter()];
    while let Some(tokens) = open.last_mut() {
        match tokens.next() {
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
        if open.len() > DEEPEST {
            return Err(Error::new(format!("{name} has brackets nested over {DEEPEST} deep"))
                .help("flatten them"));
        }
    }
    Ok(stream.into_iter().collect())
}

/// An edit that lies within an earlier one is dropped.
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

pub fn inside(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

pub fn range(tokens: &[TokenTree]) -> Range<usize> {
    let of = |token: Option<&TokenTree>| token.map_or(0..0, |token| token.span().byte_range());
    of(tokens.first()).start..of(tokens.last()).end
}

/// Whether the token at this index is this word or this punctuation mark.
pub fn is(tokens: &[TokenTree], at: usize, text: &str) -> bool {
    match tokens.get(at) {
        Some(TokenTree::Ident(word)) => word == text,
        Some(TokenTree::Punct(mark)) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

pub fn is_path_separator(tokens: &[TokenTree], at: usize) -> bool {
    let is_joined = matches!(tokens.get(at), Some(TokenTree::Punct(mark)) if mark.spacing() == proc_macro2::Spacing::Joint);
    is_joined && is(tokens, at, ":") && is(tokens, at + 1, ":")
}

pub fn word(tokens: &[TokenTree], at: usize) -> Option<String> {
    match tokens.get(at)? {
        TokenTree::Ident(word) => Some(word.to_string().trim_start_matches("r#").to_owned()),
        _ => None,
    }
}

pub fn group(tokens: &[TokenTree], at: usize) -> Option<&Group> {
    if let TokenTree::Group(group) = tokens.get(at)? { Some(group) } else { None }
}

/// The content of `"x"` or `r#"x"#`.
pub fn string(token: &TokenTree) -> Option<String> {
    let text =
        if let TokenTree::Literal(literal) = token { literal.to_string() } else { return None };
    Some(text.split_once('"')?.1.rsplit_once('"')?.0.replace("\\\\", "\\"))
}

pub struct Attribute {
    /// What is in its brackets. A doc comment is `doc = "..."`.
    pub tokens: Vec<TokenTree>,
    pub range: Range<usize>,
    pub is_inner: bool,
}

impl Attribute {
    /// The one that starts at this index, and its length in tokens.
    pub fn at(tokens: &[TokenTree], at: usize) -> Option<(Self, usize)> {
        let is_inner = is(tokens, at + 1, "!");
        let length = 2 + usize::from(is_inner);
        let brackets = group(tokens, at + length - 1)
            .filter(|group| is(tokens, at, "#") && group.delimiter() == Delimiter::Bracket)?;
        Some((
            Self { tokens: inside(brackets), range: range(&tokens[at..at + length]), is_inner },
            length,
        ))
    }

    pub fn is(&self, name: &str) -> bool {
        is(&self.tokens, 0, name)
    }

    /// What is in its parentheses.
    pub fn arguments(&self) -> Vec<TokenTree> {
        group(&self.tokens, 1).map(inside).unwrap_or_default()
    }
}

pub struct Item<'a> {
    pub attributes: Vec<Attribute>,
    pub is_public: bool,
    /// From its keyword on. An inner attribute is an item that has none.
    pub tokens: &'a [TokenTree],
    pub range: Range<usize>,
}

impl Item<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        is(self.tokens, 0, keyword)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.is(name))
    }

    pub fn module_name(&self) -> Option<String> {
        word(self.tokens, 1).filter(|_| self.is("mod") && self.tokens.len() == 3)
    }

    pub fn macro_name(&self) -> Option<String> {
        word(self.tokens, 2).filter(|_| self.is("macro_rules"))
    }
}

/// Splits the content of a module or a block. An item ends at a semicolon or after its braces.
pub fn items(mut tokens: &[TokenTree]) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let (mut attributes, mut start) = (Vec::<Attribute>::new(), 0);
        while let Some((attribute, length)) =
            Attribute::at(tokens, start).filter(|_| attributes.iter().all(|a| !a.is_inner))
        {
            attributes.push(attribute);
            start += length;
        }
        let is_bare = attributes.iter().any(|attribute| attribute.is_inner);
        let is_public = !is_bare && is(tokens, start, "pub");
        start +=
            usize::from(is_public) + usize::from(is_public && group(tokens, start + 1).is_some());
        let has_value =
            ["use", "static", "type", "let"].iter().any(|keyword| is(tokens, start, keyword))
                || (is(tokens, start, "const") && is(tokens, start + 2, ":"));
        let is_last = |&at: &usize| {
            let is_body =
                group(tokens, at).is_some_and(|group| group.delimiter() == Delimiter::Brace);
            // Braces may also hold a constant among generic arguments.
            is(tokens, at, ";")
                || (is_body
                    && !has_value
                    && ![";", ",", ">"].iter().any(|mark| is(tokens, at + 1, mark)))
        };
        let end = if is_bare {
            start
        } else {
            (start..tokens.len()).find(is_last).map_or(tokens.len(), |last| last + 1)
        };
        items.push(Item {
            attributes,
            is_public,
            tokens: &tokens[start..end],
            range: range(&tokens[..end]),
        });
        tokens = &tokens[end..];
    }
    items
}

/// One thing that a `use` imports.
pub struct Import {
    /// As it was written, with a last part of `*` for a glob.
    pub path: Vec<String>,
    pub alias: Option<String>,
}

/// `tokens` are what follows `use`, and `prefix` is the path that they continue.
pub fn imports(tokens: &[TokenTree], prefix: &[String]) -> Vec<Import> {
    let mut all = Vec::new();
    for tree in tokens
        .split(|token| is(std::slice::from_ref(token), 0, ","))
        .filter(|tree| !tree.is_empty())
    {
        let end = (0..tree.len())
            .find(|&at| is(tree, at, "as") || is(tree, at, ";"))
            .unwrap_or(tree.len());
        let parts = (0..end).filter(|&at| word(tree, at).is_some() || is(tree, at, "*"));
        let mut path = [prefix, &parts.map(|at| tree[at].to_string()).collect::<Vec<_>>()].concat();
        if let Some(braces) = group(tree, end.saturating_sub(1)) {
            all.extend(imports(&inside(braces), &path));
        } else {
            path.pop_if(|last| last == "self" && !prefix.is_empty());
            all.push(Import {
                path,
                alias: tree.get(end + 1).filter(|_| is(tree, end, "as")).map(ToString::to_string),
            });
        }
    }
    all
}

/// The tokens with one space or line break wherever the text had white space or a comment.
pub fn without_comments(
    text: &str,
    tokens: &[TokenTree],
    minified: &mut String,
    copied: &mut usize,
) {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some((_, length)) =
            Attribute::at(tokens, at).filter(|(attribute, _)| attribute.is("doc"))
        {
            at += length;
            continue;
        }
        let copy = |piece: Range<usize>, minified: &mut String, copied: &mut usize| {
            let gap = &text[(*copied).min(piece.start)..piece.start];
            let space = if gap.contains('\n') { "\n" } else { " " };
            minified.extend([
                if gap.is_empty() || minified.is_empty() { "" } else { space },
                &text[piece.start.max(*copied)..piece.end],
            ]);
            *copied = piece.end;
        };
        if let TokenTree::Group(group) = token {
            copy(group.span_open().byte_range(), minified, copied);
            without_comments(text, &inside(group), minified, copied);
            copy(group.span_close().byte_range(), minified, copied);
        } else {
            copy(token.span().byte_range(), minified, copied);
        }
        at += 1;
    }
}
