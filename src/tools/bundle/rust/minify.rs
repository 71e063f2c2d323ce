//! Drops comments, blank lines and indentation.

use proc_macro2::{Span, TokenTree};

use super::syntax::{Attribute, group_tokens};

/// The tokens with one space or line break wherever the text had white space or a comment.
pub fn minify(text: &str, tokens: &[TokenTree]) -> String {
    let mut minifier = Minifier { text, minified: String::new(), copied: 0 };
    minifier.copy_tokens(tokens);
    minifier.minified + "\n"
}

struct Minifier<'a> {
    text: &'a str,
    minified: String,
    /// The offset in `text` after the last token.
    copied: usize,
}

impl Minifier<'_> {
    fn copy_tokens(&mut self, tokens: &[TokenTree]) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some((attribute, length)) = Attribute::at(tokens, at)
                && attribute.is("doc")
            {
                at += length;
                continue;
            }
            if let TokenTree::Group(group) = token {
                self.copy(group.span_open());
                self.copy_tokens(&group_tokens(group));
                self.copy(group.span_close());
            } else {
                self.copy(token.span());
            }
            at += 1;
        }
    }

    fn copy(&mut self, span: Span) {
        let piece = span.byte_range();
        let start = piece.start.max(self.copied);
        let gap = &self.text[self.copied..start];
        if !gap.is_empty() && !self.minified.is_empty() {
            self.minified.push(if gap.contains('\n') { '\n' } else { ' ' });
        }
        self.minified += &self.text[start..piece.end];
        self.copied = piece.end;
    }
}
