//! Expands the macros that only declare modules and imports, such as `reexport!(a, b)`.
//!
//! The bundler has to see such declarations, to inline a file or to move a path. They have no local
//! variables, so plain substitution is all that hygiene asks for.

use std::collections::HashMap;

use proc_macro2::{Spacing, TokenTree};

use super::syntax::{self, SyntaxItem, group, group_tokens, ident, is, is_any, items};

/// The rules of each macro by its name, or `None` if the name has several definitions.
#[derive(Clone, Default)]
pub struct Macros(HashMap<String, Option<Vec<TokenTree>>>);

/// What the variables of a matcher, or of one round of a repetition, stand for.
#[derive(Default)]
struct Bindings {
    tokens: HashMap<String, String>,
    repetitions: Vec<Vec<Bindings>>,
}

/// `$( inner ) separator operator`
struct MacroRepetition {
    inner: Vec<TokenTree>,
    separator: Option<String>,
    /// The number of tokens, from the `$` on.
    length: usize,
}

impl Macros {
    pub fn define(&mut self, name: String, definition: &SyntaxItem) {
        let rules = group(definition.tokens, 3).map(group_tokens);
        self.0.entry(name).and_modify(|earlier| *earlier = None).or_insert(rules);
    }

    /// The declarations that an item stands for, if it calls a macro that makes nothing else.
    pub fn expand(&self, item: &SyntaxItem) -> Option<String> {
        let (name, arguments) = item.macro_call().filter(|_| item.attributes.is_empty())?;
        // Each rule is `(matcher) => {transcriber};`.
        for rule in self.0.get(&name)?.as_ref()?.chunks(5) {
            let (matcher, mut bindings) = (group_tokens(group(rule, 0)?), Bindings::default());
            if !has_only_plain_fragments(&matcher) {
                return None;
            }
            if bindings.take(&matcher, &arguments).is_some_and(<[_]>::is_empty) {
                let text = transcribe(&group_tokens(group(rule, 3)?), &[&bindings])?;
                let tokens = syntax::lex(&text, &name).ok()?;
                let is_declaration = |item: &SyntaxItem| {
                    item.is("use") || (item.is("mod") && is(item.tokens, 2, ";"))
                };
                return items(&tokens).iter().all(is_declaration).then_some(text);
            }
        }
        None
    }
}

/// Whether each fragment is one token, so that matching needs no parser.
fn has_only_plain_fragments(matcher: &[TokenTree]) -> bool {
    (0..matcher.len()).all(|at| match group(matcher, at) {
        Some(group) => has_only_plain_fragments(&group_tokens(group)),
        None if is(matcher, at, "$") && is(matcher, at + 2, ":") => {
            is_any(matcher, at + 3, &["ident", "tt"])
        }
        None => true,
    })
}

impl MacroRepetition {
    fn at_start_of(tokens: &[TokenTree]) -> Option<Self> {
        let inner = group_tokens(group(tokens, 1).filter(|_| is(tokens, 0, "$"))?);
        let operator = (2..4).find(|&at| is_any(tokens, at, &["*", "+", "?"]))?;
        let separator = (operator == 3).then(|| tokens[2].to_string());
        Some(Self { inner, separator, length: operator + 1 })
    }
}

impl Bindings {
    /// Matches the start of `input`, and returns the rest.
    fn take<'a>(
        &mut self,
        mut matcher: &[TokenTree],
        mut input: &'a [TokenTree],
    ) -> Option<&'a [TokenTree]> {
        while let Some(expected) = matcher.first() {
            if let Some(repetition) = MacroRepetition::at_start_of(matcher) {
                input = self.take_rounds(&repetition, input);
                matcher = &matcher[repetition.length..];
                continue;
            }
            let (token, mut length) = (input.first()?, 1);
            let fits = if is(matcher, 0, "$") {
                length = 4;
                self.tokens.insert(ident(matcher, 1)?, token.to_string());
                // To rustc a `tt` such as `::` is one token, and here it is two.
                ident(input, 0).is_some() || (is(matcher, 3, "tt") && group(input, 0).is_some())
            } else if let Some((ours, theirs)) = group(matcher, 0).zip(group(input, 0)) {
                ours.delimiter() == theirs.delimiter()
                    && self.take(&group_tokens(ours), &group_tokens(theirs))?.is_empty()
            } else {
                expected.to_string() == token.to_string()
            };
            (matcher, input) = (matcher.get(length..).filter(|_| fits)?, &input[1..]);
        }
        Some(input)
    }

    fn take_rounds<'a>(
        &mut self,
        repetition: &MacroRepetition,
        mut input: &'a [TokenTree],
    ) -> &'a [TokenTree] {
        let mut rounds = Vec::new();
        loop {
            let start = match (&repetition.separator, input) {
                (Some(separator), [first, rest @ ..]) if !rounds.is_empty() => {
                    if first.to_string() == *separator { rest } else { &[] }
                }
                _ => input,
            };
            let mut round = Self::default();
            match round.take(&repetition.inner, start) {
                Some(rest) if rest.len() < start.len() => input = rest,
                _ => break,
            }
            rounds.push(round);
        }
        self.repetitions.push(rounds);
        input
    }

    fn binds_any_in(&self, tokens: &[TokenTree]) -> bool {
        let is_bound = |at: usize| match group(tokens, at) {
            Some(group) => self.binds_any_in(&group_tokens(group)),
            None => {
                is(tokens, at, "$")
                    && ident(tokens, at + 1).is_some_and(|name| self.tokens.contains_key(&name))
            }
        };
        (0..tokens.len()).any(is_bound)
    }
}

/// `scopes` has the bindings of the matcher, and then of each repetition around the tokens.
/// `$crate` is not among them, so a macro that uses it is left to rustc.
fn transcribe(mut tokens: &[TokenTree], scopes: &[&Bindings]) -> Option<String> {
    let mut text = String::new();
    while let Some(token) = tokens.first() {
        let mut length = 1;
        if let Some(MacroRepetition { inner, separator, length: whole }) =
            MacroRepetition::at_start_of(tokens)
        {
            let mut repetitions = scopes.last()?.repetitions.iter();
            let rounds = repetitions
                .find(|rounds| rounds.first().is_some_and(|round| round.binds_any_in(&inner)))?;
            let pieces =
                rounds.iter().map(|round| transcribe(&inner, &[scopes, &[round]].concat()));
            text += &pieces.collect::<Option<Vec<_>>>()?.join(&separator.unwrap_or_default());
            length = whole;
        } else if is(tokens, 0, "$") {
            let name = ident(tokens, 1)?;
            text += scopes.iter().find_map(|scope| scope.tokens.get(&name))?;
            length = 2;
        } else if let TokenTree::Group(group) = token {
            let written = group.to_string();
            let (open, close) = (written.get(..1)?, written.get(written.len() - 1..)?);
            text.extend([open, &transcribe(&group_tokens(group), scopes)?, close]);
        } else {
            text += &token.to_string();
        }
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ';' => text.push('\n'),
            TokenTree::Punct(mark) if length == 1 && mark.spacing() == Spacing::Joint => {}
            _ => text.push(' '),
        }
        tokens = &tokens[length..];
    }
    Some(text)
}
