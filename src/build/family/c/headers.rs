//! The places in which a preprocessor looked for headers, including those where it found none.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use crate::build::inputs::Inputs;
use crate::support::files::os::path_from_bytes;

/// How a line names a header. Comments and `#if` are ignored: extra names do no harm.
enum Request<'a> {
    Quoted(&'a [u8]),
    Angled(&'a [u8]),
    /// Through a macro.
    Computed,
}

/// `read` are the files that the compiler listed, and `search` is its include path.
pub fn add_searched(inputs: &mut Inputs, read: &[PathBuf], search: &[PathBuf]) {
    let mut names: BTreeSet<PathBuf> = BTreeSet::new();
    // Each name is tried in all of these.
    let mut folders: BTreeSet<PathBuf> = search.iter().cloned().collect();
    let mut places: Vec<PathBuf> = Vec::new();
    for file in read {
        let folder = file.parent().unwrap_or(file);
        let text = fs::read(file).unwrap_or_default();
        for line in text.split(|&byte| byte == b'\n') {
            // The files behind `.incbin` and a computed `__has_include` cannot be tracked.
            let mut is_untraceable = find(line, b".incbin").is_some();
            let tests: Vec<Request> = existence_tests(line).collect();
            is_untraceable |= tests.iter().any(|test| matches!(test, Request::Computed));
            inputs.is_incomplete |= is_untraceable;
            for request in directive(line).into_iter().chain(tests) {
                match request {
                    Request::Computed => drop(folders.insert(folder.to_owned())),
                    Request::Angled(name) => drop(names.insert(path_from_bytes(name))),
                    Request::Quoted(name) => {
                        names.insert(path_from_bytes(name));
                        places.push(folder.join(path_from_bytes(name)));
                    }
                }
            }
        }
        // A macro may have named this file, so add its name relative to each include folder.
        names.extend(search.iter().flat_map(|folder| file.strip_prefix(folder)).map(PathBuf::from));
    }
    places.extend(folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))));
    for place in places {
        // GCC prefers a precompiled header of the same name.
        let mut precompiled = place.clone().into_os_string();
        precompiled.push(".gch");
        inputs.paths.extend([place, precompiled.into()]);
    }
}

fn directive(line: &[u8]) -> Option<Request<'_>> {
    // A byte order mark or a comment may come first.
    let rest = line[find(line, b"#")? + 1..].trim_ascii_start();
    let keywords = [&b"include_next"[..], b"include", b"import", b"embed"];
    keywords.iter().find_map(|keyword| rest.strip_prefix(*keyword)).map(request)
}

/// The arguments of `__has_include`, unless the line only supplies it for an old compiler.
fn existence_tests(line: &[u8]) -> impl Iterator<Item = Request<'_>> {
    const TEST: &[u8] = b"__has_include";
    let mut rest = line;
    let after_each = std::iter::from_fn(move || {
        let (before, after) = rest.split_at(find(rest, TEST)?);
        rest = &after[TEST.len()..];
        Some((before, rest.strip_prefix(b"_next").unwrap_or(rest)))
    });
    let uses = after_each.filter(|(before, _)| !before.trim_ascii_end().ends_with(b"define"));
    uses.filter_map(|(_, after)| after.trim_ascii_start().strip_prefix(b"(")).map(request)
}

fn request(text: &[u8]) -> Request<'_> {
    let until = |end: u8, rest: &[u8]| rest.iter().position(|&byte| byte == end);
    match text.trim_ascii_start() {
        [b'"', rest @ ..] => until(b'"', rest).map(|end| Request::Quoted(&rest[..end])),
        [b'<', rest @ ..] => until(b'>', rest).map(|end| Request::Angled(&rest[..end])),
        _ => None,
    }
    .unwrap_or(Request::Computed)
}

fn find(line: &[u8], wanted: &[u8]) -> Option<usize> {
    line.windows(wanted.len()).position(|window| window[0] == wanted[0] && window == wanted)
}
