//! Copies the text of a solution, with its headers in place of their includes.
//!
//! An include is dropped only if its header has been read whichever way each `#if` goes, since the
//! online judge may take another branch. So a header can be there twice, and is then guarded.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::branches::{Branches, include_guard};
use super::trace::{FORCED, Include, Visit};
use crate::bundle::{Bundle, decode_latin1, encode_latin1, read_source};
use crate::support::error::{Error, Result};
use crate::support::files::RealPath;
use crate::support::files::os::path_from_bytes;
use crate::support::limits::Bytes;
use crate::support::text::{
    Dialect, blank_comments_and_literals, escape, logical_lines, shown, without_comments,
};

/// Each level of conditional includes can double a bundle.
const MAX_REPEATED_TEXT: Bytes = Bytes::mib(2);

const ONCE_OPERATOR: &str = "_Pragma(\"once\")";

/// The headers in `system_folders` and those of the `provided` libraries stay as includes.
pub fn inline(
    mut main: Visit,
    search_path: Vec<PathBuf>,
    system_folders: &[PathBuf],
    provided: &[String],
) -> Result<Bundle> {
    let mut inliner = Inliner {
        main: real(&main.path),
        search_path,
        system_folders: system_folders.iter().map(|folder| real(folder)).collect(),
        provided,
        headers: HashMap::new(),
        open: Vec::new(),
        macros: HashMap::new(),
        branches: Branches::default(),
        repeated_text: 0,
        unguarded_repeat: None,
        includes_itself: false,
        bundle: Bundle::default(),
    };
    inliner.merge_passes(&mut main);
    let code = inliner.forced_headers(&main)? + &inliner.file(&main, 0)?;
    if let Some(header) = inliner.unguarded_repeat.filter(|_| may_expand_to_once(&code)) {
        return Err(Error::new(format!(
            "{} is included twice, and a macro may give it `_Pragma(\"once\")`, which one file cannot express",
            shown(&header)
        ))
        .help("write `#pragma once` itself in each header that is to be read once"));
    }
    Ok(Bundle { code: encode_latin1(&code), ..inliner.bundle })
}

fn may_expand_to_once(text: &str) -> bool {
    let code = without_comments(text, Dialect::C);
    let is_in_macro = |line: &&str| line.contains("_Pragma") && directive(line).is_some();
    code.replace("\\\n", "").lines().any(|line| is_in_macro(&line))
        && code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "once")
}

fn real(path: &Path) -> PathBuf {
    path.real().unwrap_or_else(|_| path.to_owned())
}

struct Inliner<'a> {
    main: PathBuf,
    search_path: Vec<PathBuf>,
    system_folders: Vec<PathBuf>,
    provided: &'a [String],
    /// The files that have been copied so far.
    headers: HashMap<PathBuf, Header>,
    /// Those that are being copied.
    open: Vec<PathBuf>,
    /// The body of each macro so far, or `None` if it has had several.
    macros: HashMap<String, Option<String>>,
    branches: Branches,
    /// The size of the copies after each header's first.
    repeated_text: u64,
    /// A header that was copied twice, and in which no guard was seen.
    unguarded_repeat: Option<PathBuf>,
    includes_itself: bool,
    bundle: Bundle,
}

#[derive(Clone, Copy)]
struct Header {
    number: usize,
    /// It has `#pragma once` or an include guard.
    is_read_once: bool,
}

impl Inliner<'_> {
    /// A solution that includes itself has one text for both passes, so the includes of the inner
    /// pass are moved to the outer.
    fn merge_passes(&mut self, visit: &mut Visit) {
        let mut inner = Vec::new();
        for Include { visit: entered, .. } in &mut visit.includes {
            self.merge_passes(entered);
            if real(&entered.path) == self.main {
                self.includes_itself = true;
                inner.append(&mut entered.includes);
            }
        }
        visit.includes.append(&mut inner);
    }

    /// The headers that `-include` and `-imacros` put before the solution.
    fn forced_headers(&mut self, main: &Visit) -> Result<String> {
        let mut text = String::new();
        for Include { line, visit } in &main.includes {
            // GCC forces stdc-predef.h by itself.
            if *line != FORCED || visit.path.ends_with("stdc-predef.h") {
                continue;
            }
            let name = self.name_of(&visit.path);
            text += &if self.stays_included(&name, &visit.path) {
                format!("#include <{name}>\n")
            } else {
                self.file(visit, 1)?
            };
        }
        Ok(text)
    }

    fn file(&mut self, visit: &Visit, depth: usize) -> Result<String> {
        let text = decode_latin1(&read_source(&visit.path)?);
        let lines = logical_lines(&text, Dialect::C);
        let code = |line: &&str| without_comments(&line.replace("\\\n", ""), Dialect::C);
        let code: Vec<String> = lines.iter().map(code).collect();
        let directives: Vec<_> = code.iter().map(|code| directive(code)).collect();
        let guard = include_guard(&directives);
        let has_pragma_once = directives.contains(&Some(("pragma", "once")))
            || code.iter().any(|code| directive(code).is_none() && has_once_operator(code));
        // `#pragma once` no longer has a file to guard, which matters if the text may come again.
        let needs_guard = has_pragma_once
            && (self.includes_itself
                || self.branches.is_conditional()
                || self.headers.contains_key(&real(&visit.path)));
        let number = self.open_file(&visit.path, text.len(), has_pragma_once || guard.is_some())?;

        let mut inlined = String::new();
        let mut next_number = 1;
        for (at, (line, directive)) in lines.into_iter().zip(directives).enumerate() {
            let numbers = next_number..next_number + line.matches('\n').count();
            next_number = numbers.end;
            if !guard.is_some_and(|ends| ends.contains(&at)) {
                self.branches.follow(directive.unwrap_or_default().0);
            }
            match directive {
                Some(("pragma", "once")) => {}
                Some(("include" | "include_next" | "import", operand)) => {
                    let replacement =
                        self.include(visit, operand, entered_from(visit, numbers), depth)?;
                    inlined += replacement.as_deref().unwrap_or(line);
                }
                Some(("define", rest)) => {
                    self.define(rest);
                    inlined += line;
                }
                // The trace numbers lines as `#line` tells it to.
                Some(("line", rest)) => {
                    let number = rest.split(' ').next().unwrap_or_default();
                    next_number = number.parse().unwrap_or(next_number);
                    inlined += line;
                }
                Some(("if" | "elif", _)) => inlined += &self.condition(line, &visit.path, depth),
                None if code[at].trim() == ONCE_OPERATOR => {}
                _ => inlined += line,
            }
        }
        self.open.pop();
        if needs_guard {
            let guard = format!("BUNDLED_HEADER_{number}");
            return Ok(format!("#ifndef {guard}\n#define {guard}\n{inlined}#endif\n"));
        }
        Ok(inlined)
    }

    fn define(&mut self, definition: &str) {
        let (name, body) = definition.split_once([' ', '\t']).unwrap_or((definition, ""));
        let known = self.macros.entry(name.to_owned()).or_insert(Some(body.trim().to_owned()));
        known.take_if(|known| known != body.trim());
    }

    /// Records that a file is about to be copied, and returns its number.
    fn open_file(&mut self, path: &Path, size: usize, is_read_once: bool) -> Result<usize> {
        let (file, number) = (real(path), self.headers.len());
        if !self.bundle.sources.insert(file.clone()) {
            self.repeated_text += size as u64;
            self.unguarded_repeat =
                self.unguarded_repeat.take().or((!is_read_once).then(|| file.clone()));
        }
        if self.repeated_text > MAX_REPEATED_TEXT.0 {
            return Err(Error::new(format!(
                "the bundle would repeat over {MAX_REPEATED_TEXT} of headers such as {}",
                shown(path)
            ))
            .help("include the headers that several branches share before the first `#if`"));
        }
        self.branches.mark_read(file.clone());
        self.open.push(file.clone());
        Ok(self.headers.entry(file).or_insert(Header { number, is_read_once }).number)
    }

    /// What takes the place of an `#include`, or `None` if it stays.
    fn include(
        &mut self,
        from: &Visit,
        operand: &str,
        entered: Option<&Visit>,
        depth: usize,
    ) -> Result<Option<String>> {
        let traced = entered.map(|visit| visit.path.clone());
        // The trace does not say what a macro names in a branch that was not taken.
        let spelt = self.macros.get(operand).and_then(Option::as_deref).unwrap_or(operand);
        let Some(path) = traced.or_else(|| self.find(spelt, &from.path)) else {
            if literal_name(spelt).is_none() {
                self.bundle.notes.push(format!(
                    "{}: `#include {}` stays as it is, and fails online if it is reached and \
                     names a header of yours; write the header's name out",
                    shown(&from.path),
                    escape(&encode_latin1(operand))
                ));
            }
            return Ok(None);
        };
        let name = literal_name(operand).map_or_else(|| self.name_of(&path), str::to_owned);
        let header = real(&path);
        if header == self.main {
            return Ok(literal_name(operand).map(|_| "#include __FILE__\n".to_owned()));
        }
        if self.stays_included(&name, &path) {
            return Ok(None);
        }
        let has_read = self.branches.has_read(&header);
        let is_read_once = self.headers.get(&header).is_some_and(|header| header.is_read_once);
        Ok(Some(match entered {
            Some(visit) if visit.has_effect || !has_read => self.file(visit, depth + 1)?,
            None if !(has_read && is_read_once || self.open.contains(&header)) => {
                self.file(&Visit { path, ..Visit::default() }, depth + 1)?
            }
            _ => String::new(),
        }))
    }

    /// Rewrites an `#if` or `#elif`, so that it means in the bundle what it meant in its own file.
    fn condition(&mut self, line: &str, file: &Path, depth: usize) -> String {
        const HAS_INCLUDE: &str = "__has_include";
        let mut line = line.to_owned();
        let starts: Vec<usize> = blank_comments_and_literals(&line, Dialect::C)
            .match_indices(HAS_INCLUDE)
            .map(|(at, _)| at)
            .collect();
        for start in starts.into_iter().rev() {
            let Some((inside, _)) = line[start + HAS_INCLUDE.len()..].split_once(')') else {
                continue;
            };
            let operand = inside.trim_start().strip_prefix('(').unwrap_or_default().trim();
            if let Some((name, path)) = literal_name(operand).zip(self.find(operand, file))
                && !self.stays_included(name, &path)
            {
                line.replace_range(start..start + HAS_INCLUDE.len() + inside.len() + 1, "1");
            }
        }
        if depth == 0 {
            line
        } else {
            line.replace("__INCLUDE_LEVEL__", &format!("(__INCLUDE_LEVEL__ + {depth})"))
        }
    }

    fn find(&self, operand: &str, includer: &Path) -> Option<PathBuf> {
        let name = path_from_bytes(&encode_latin1(literal_name(operand)?));
        let beside = operand.starts_with('"').then(|| includer.with_file_name(""));
        beside
            .iter()
            .chain(&self.search_path)
            .map(|folder| folder.join(&name))
            .find(|path| path.is_file())
    }

    /// The shortest name by which the search path finds a header.
    fn name_of(&self, path: &Path) -> String {
        let names = self.search_path.iter().flat_map(|folder| path.strip_prefix(folder));
        let name = names.min_by_key(|name| name.as_os_str().len()).unwrap_or(path);
        decode_latin1(name.as_os_str().as_encoded_bytes())
    }

    /// Whether the online judge has this header. A provided library is recorded as needed.
    fn stays_included(&mut self, name: &str, path: &Path) -> bool {
        // "atcoder/dsu.hpp" belongs to the library `atcoder`, and "testlib.h" to `testlib`.
        let first = name.split('/').next().unwrap_or(name);
        let stem = first.split('.').next().unwrap_or(first);
        let is_named = |library: &&String| {
            [name, first, stem].contains(&library.as_str())
                || (library.ends_with('/') && name.starts_with(*library))
        };
        if let Some(library) = self.provided.iter().find(is_named) {
            self.bundle.needs.insert(library.trim_end_matches('/').to_owned());
            let library_root = path.ancestors().nth(name.matches('/').count());
            self.bundle.provided.extend(library_root.map(Path::to_owned));
            return true;
        }
        let path = real(path);
        self.system_folders.iter().any(|folder| path.starts_with(folder))
    }
}

/// The visit to the header that these lines include, preferring a visit that had an effect.
fn entered_from(includer: &Visit, lines: Range<usize>) -> Option<&Visit> {
    let on_lines = includer.includes.iter().filter(|include| lines.contains(&include.line));
    let mut visits = on_lines.map(|include| &include.visit);
    visits.clone().find(|visit| visit.has_effect).or(visits.next())
}

/// Splits `#name rest` into the name and the rest. A blank line counts as the empty directive.
fn directive(code: &str) -> Option<(&str, &str)> {
    let code = code.trim();
    let line = if code.is_empty() { code } else { code.strip_prefix('#')?.trim_start() };
    let is_in_name = |c: char| c.is_ascii_alphabetic() || c == '_';
    let (name, rest) = line.split_at(line.find(|c| !is_in_name(c)).unwrap_or(line.len()));
    Some((name, rest.trim()))
}

/// Whether a line has the operator that means `#pragma once`.
fn has_once_operator(code: &str) -> bool {
    code.contains("_Pragma") && code.replace([' ', '\t'], "").contains(ONCE_OPERATOR)
}

/// The name in `"name"` or `<name>`.
fn literal_name(operand: &str) -> Option<&str> {
    let end = if operand.starts_with('<') { '>' } else { '"' };
    Some(operand.strip_prefix(['"', '<'])?.split_once(end)?.0)
}
