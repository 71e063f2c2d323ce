//! A compiler's warnings, a line each.

pub fn brief(messages: &str) -> Vec<String> {
    let lines: Vec<&str> = messages.lines().collect();
    let mut warnings = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        // rustc gives the location on the next line; GCC, Clang, javac and Python give it first.
        let place = lines.get(at + 1).and_then(|next| next.trim_start().strip_prefix("--> "));
        let before_words =
            [": warning: ", "Warning: "].iter().find_map(|mark| line.split_once(mark));
        warnings.extend(match (line.strip_prefix("warning: "), place, before_words) {
            (Some(words), Some(place), _) => Some(format!("{place}: {words}")),
            (None, _, Some((place, words))) if !line.starts_with(' ') => {
                let place = place.split(": ").next().unwrap_or(place);
                place.ends_with(|c: char| c.is_ascii_digit()).then(|| format!("{place}: {words}"))
            }
            _ => None,
        });
    }
    warnings.dedup();
    // Only the first few warnings are shown, and "unused" ones seldom explain a failure.
    warnings.sort_by_key(|warning| warning.contains("unused"));
    warnings
}
