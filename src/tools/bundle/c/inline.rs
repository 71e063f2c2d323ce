//! Copies the text of a solution, with its headers in place of their includes.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::trace::{FORCED, Include, Visit};
use crate::support::error::Result;
use crate::support::files::os::path_from_bytes;
use crate::support::files::{self, RealPath};
use crate::support::text::{blank_comments_and_literals, logical_lines, without_comments};
use crate::tools::bundle::{Bundle, decode_latin1, encode_latin1, minify_c_like, read_source};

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
        followed: HashSet::new(),
        includes_itself: false,
        bundle: Bundle::default(),
    };
    inliner.record_followed(&mut main);
    let code = encode_latin1(&(inliner.forced_headers(&main)? + &inliner.file(&main, 0)?));
    Ok(Bundle { minified: Some(minify_c_like(&code)), code, ..inliner.bundle })
}

fn real(path: &Path) -> PathBuf {
    path.real().unwrap_or_else(|_| path.to_owned())
}

struct Inliner<'a> {
    main: PathBuf,
    search_path: Vec<PathBuf>,
    system_folders: Vec<PathBuf>,
    provided: &'a [String],
    /// Every header that the preprocessor entered.
    followed: HashSet<PathBuf>,
    includes_itself: bool,
    bundle: Bundle,
}

impl Inliner<'_> {
    /// Records the headers that were followed. A solution that includes itself has one text for
    /// both passes, so the includes of the inner pass are moved to the outer.
    fn record_followed(&mut self, visit: &mut Visit) {
        self.followed.insert(real(&visit.path));
        let mut inner = Vec::new();
        for Include { visit: entered, .. } in &mut visit.includes {
            self.record_followed(entered);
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
        self.bundle.sources.insert(real(&visit.path));
        let mut inlined = String::new();
        let mut next_number = 1;
        let mut has_pragma_once = false;
        for line in logical_lines(&text) {
            let numbers = next_number..next_number + line.matches('\n').count();
            next_number = numbers.end;
            let code = without_comments(&line.replace("\\\n", ""));
            match directive(&code) {
                Some(("pragma", "once")) => has_pragma_once = true,
                Some(("include" | "include_next" | "import", operand)) => {
                    let replacement =
                        self.include(visit, operand, entered_from(visit, numbers), depth)?;
                    inlined += replacement.as_deref().unwrap_or(line);
                }
                // The trace numbers lines as `#line` tells it to.
                Some(("line", rest)) => {
                    let number = rest.split(' ').next().unwrap_or_default();
                    next_number = number.parse().unwrap_or(next_number);
                    inlined += line;
                }
                Some(("if" | "elif", _)) => inlined += &self.condition(line, &visit.path, depth),
                _ => inlined += line,
            }
        }
        // The bundle will be read twice, and `#pragma once` no longer has a file to guard.
        if has_pragma_once && self.includes_itself {
            let guard = format!("BUNDLED_HEADER_{:08x}", files::fingerprint(&text) as u32);
            return Ok(format!("#ifndef {guard}\n#define {guard}\n{inlined}#endif\n"));
        }
        Ok(inlined)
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
        let Some(path) = traced.or_else(|| self.find(operand, &from.path)) else {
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
        let is_first = !self.bundle.sources.contains(&header);
        Ok(Some(match entered {
            Some(visit) if is_first || visit.has_effect => self.file(visit, depth + 1)?,
            None if is_first && !self.followed.contains(&header) => {
                self.file(&Visit { path, ..Visit::default() }, depth + 1)?
            }
            _ => String::new(),
        }))
    }

    /// Rewrites an `#if` or `#elif`, so that it means in the bundle what it meant in its own file.
    fn condition(&mut self, line: &str, file: &Path, depth: usize) -> String {
        const HAS_INCLUDE: &str = "__has_include";
        let mut line = line.to_owned();
        let starts: Vec<usize> = blank_comments_and_literals(&line)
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
        let is_named = |library: &&String| [name, first, stem].contains(&library.as_str());
        if let Some(library) = self.provided.iter().find(is_named) {
            self.bundle.needs.insert(library.clone());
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

/// Splits `#name rest` into the name and the rest.
fn directive(code: &str) -> Option<(&str, &str)> {
    let line = code.trim().strip_prefix('#')?.trim_start();
    let is_in_name = |c: char| c.is_ascii_alphabetic() || c == '_';
    let (name, rest) = line.split_at(line.find(|c| !is_in_name(c)).unwrap_or(line.len()));
    Some((name, rest.trim()))
}

/// The name in `"name"` or `<name>`.
fn literal_name(operand: &str) -> Option<&str> {
    let end = if operand.starts_with('<') { '>' } else { '"' };
    Some(operand.strip_prefix(['"', '<'])?.split_once(end)?.0)
}
