//! Patterns in which `*` stands for any text.

pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty();
    };
    // Taking the first place where a piece fits never hurts the later ones, so nothing is retried.
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// `patterns` are separated by spaces.
pub fn matches_any(patterns: &str, text: &str) -> bool {
    patterns.split(' ').any(|pattern| matches_pattern(pattern, text))
}

/// Whether a path, or a folder above it, fits a pattern in which `*` stays within one name and
/// `{a,b}` stands for either.
pub fn matches_glob(pattern: &str, path: &str) -> bool {
    let braced =
        pattern.split_once('}').and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
    if let Some(((before, choices), after)) = braced {
        return choices
            .split(',')
            .any(|choice| matches_glob(&format!("{before}{choice}{after}"), path));
    }
    let mut names = path.split('/');
    pattern
        .trim_end_matches('/')
        .split('/')
        .all(|part| names.next().is_some_and(|name| matches_pattern(part, name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_match_in_order_and_never_overlap() {
        for (pattern, text) in
            [("a", "a"), ("*", ""), ("a*a", "aa"), ("*b*b", "abcbb"), ("a**", "a")]
        {
            assert!(matches_pattern(pattern, text), "{pattern} {text}");
        }
        let long = "a".repeat(100_000);
        for (pattern, text) in
            [("a", "ab"), ("a*a", "a"), ("*b*a", "ab"), ("*a*a*a*a*a*a*b", &long)]
        {
            assert!(!matches_pattern(pattern, text), "{pattern}");
        }
    }
}
