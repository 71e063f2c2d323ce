//! Drops comments, blank lines and indentation.

use proc_macro2::{Span, TokenTree};

use super::syntax::{self, group_tokens};
use crate::bundle::Minified;

pub fn minify(text: &str) -> Minified {
    with_same_tokens(text).map_or(Minified::Changes("tokens"), |text| Minified::Same(text.into()))
}

/// `None` if the result does not have the same tokens, documentation aside.
fn with_same_tokens(text: &str) -> Option<String> {
    let lex = |text: &str| syntax::lex(text, "the bundle").ok();
    let docs = syntax::docs(&lex(text)?).into_iter().map(|doc| (doc, " ".to_owned()));
    let text = &syntax::apply(text, docs.collect());
    let tokens = lex(text)?;
    let mut minifier = Minifier { text, minified: String::new(), copied: 0 };
    minifier.copy_tokens(&tokens);
    let minified = minifier.minified + "\n";
    are_same(&tokens, &lex(&minified)?).then_some(minified)
}

fn are_same(ours: &[TokenTree], theirs: &[TokenTree]) -> bool {
    ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|pair| match pair {
            (TokenTree::Group(a), TokenTree::Group(b)) => {
                a.delimiter() == b.delimiter() && are_same(&group_tokens(a), &group_tokens(b))
            }
            (TokenTree::Punct(a), TokenTree::Punct(b)) => {
                (a.as_char(), a.spacing()) == (b.as_char(), b.spacing())
            }
            (a, b) => a.to_string() == b.to_string(),
        })
}

/// Copies tokens, with one space or line break wherever the text had white space or a comment.
struct Minifier<'a> {
    text: &'a str,
    minified: String,
    /// The offset in `text` after the last token.
    copied: usize,
}

impl Minifier<'_> {
    fn copy_tokens(&mut self, tokens: &[TokenTree]) {
        for token in tokens {
            if let TokenTree::Group(group) = token {
                self.copy(group.span_open());
                self.copy_tokens(&group_tokens(group));
                self.copy(group.span_close());
            } else {
                self.copy(token.span());
            }
        }
    }

    fn copy(&mut self, span: Span) {
        let piece = span.byte_range();
        // All the tokens of a doc comment share its text.
        if piece.start < self.copied {
            return;
        }
        let gap = &self.text[self.copied..piece.start];
        if !gap.is_empty() && !self.minified.is_empty() {
            self.minified.push(if gap.contains('\n') { '\n' } else { ' ' });
        }
        self.copied = piece.end;
        self.minified += &self.text[piece];
    }
}
