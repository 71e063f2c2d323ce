//! Replaces each `#include "local.h"` by the header's text. Headers in angle brackets stay.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Bundle;
use crate::error::Result;
use crate::text::blank_comments_and_literals;

pub fn inline(solution: &Path, include_folders: &[PathBuf], bundle: &mut Bundle) -> Result<String> {
    let mut inliner = Inliner {
        bundle,
        include_folders,
        open_files: Vec::new(),
        settled: HashSet::new(),
        guards: HashMap::new(),
    };
    inliner.file(solution, 0)
}

struct Inliner<'a> {
    bundle: &'a mut Bundle,
    include_folders: &'a [PathBuf],
    open_files: Vec<PathBuf>,
    /// Include-once headers that the compiler is sure to have seen by now.
    settled: HashSet<PathBuf>,
    /// The number of the guard that stands in for a header's `#pragma once`.
    guards: HashMap<PathBuf, usize>,
}

/// How a header keeps from being included twice.
#[derive(Clone, Copy, PartialEq)]
enum Once {
    Pragma,
    Guard,
}

impl Inliner<'_> {
    /// `conditions` counts the `#if`s around the place where the file is included.
    fn file(&mut self, path: &Path, conditions: usize) -> Result<String> {
        let (canonical, text) = self.bundle.read(path)?;
        if self.settled.contains(&canonical) || self.open_files.contains(&canonical) {
            return Ok(String::new());
        }
        let code = blank_comments_and_literals(&text);
        let once = include_once(&code).filter(|_| !self.open_files.is_empty());
        if once.is_some() && conditions == 0 {
            self.settled.insert(canonical.clone());
        }

        self.open_files.push(canonical.clone());
        let mut inlined = String::new();
        let mut depth = 0_usize;
        for (line, code_line) in text.split_inclusive('\n').zip(code.split_inclusive('\n')) {
            match directive(code_line) {
                Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
                Some(("endif", _)) => depth = depth.saturating_sub(1),
                Some(("pragma", "once")) => continue,
                Some(("include", _)) => {
                    if let Some((header, after)) = self.local_header(path, line, code_line) {
                        let own = depth.saturating_sub(usize::from(once == Some(Once::Guard)));
                        // What shares the line may open or close a comment.
                        let before = &line[..code_line.find('#').unwrap_or(0)];
                        inlined.extend([before].into_iter().filter(|text| !text.trim().is_empty()));
                        inlined += &self.file(&header, conditions + own)?;
                        inlined.extend([after].into_iter().filter(|text| !text.trim().is_empty()));
                        continue;
                    }
                }
                _ => {}
            }
            inlined += line;
        }
        self.open_files.pop();

        // A conditional copy may be configured out, so later ones stay, all under one guard.
        if once == Some(Once::Pragma) && (conditions > 0 || self.guards.contains_key(&canonical)) {
            let unused = self.guards.len();
            let guard =
                format!("BUNDLED_HEADER_{}", self.guards.entry(canonical).or_insert(unused));
            return Ok(format!("#ifndef {guard}\n#define {guard}\n{inlined}#endif\n"));
        }
        Ok(inlined)
    }

    /// The file that an `#include "name"` line means, and the rest of that line.
    fn local_header<'l>(
        &self,
        includer: &Path,
        line: &'l str,
        code_line: &str,
    ) -> Option<(PathBuf, &'l str)> {
        let (name, after) = line.get(code_line.find('"')? + 1..)?.split_once('"')?;
        let beside = includer.with_file_name("");
        let folders = [&beside].into_iter().chain(self.include_folders);
        Some((folders.map(|folder| folder.join(name)).find(|path| path.is_file())?, after))
    }
}

/// `#name rest`.
fn directive(code_line: &str) -> Option<(&str, &str)> {
    let line = code_line.trim().strip_prefix('#')?.trim_start();
    let (name, rest) =
        line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    Some((name, rest.trim()))
}

fn include_once(code: &str) -> Option<Once> {
    let lines: Vec<_> =
        code.lines().filter(|line| !line.trim().is_empty()).map(directive).collect();
    if lines.contains(&Some(("pragma", "once"))) {
        return Some(Once::Pragma);
    }
    let [Some(("ifndef", tested)), Some(("define", defined)), inside @ .., Some(("endif", _))] =
        lines.as_slice()
    else {
        return None;
    };
    // It is a guard only if that first `#ifndef` reaches to the last line.
    let mut depth = 0_usize;
    for (name, _) in inside.iter().flatten() {
        match *name {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" => depth = depth.checked_sub(1)?,
            "else" | "elif" if depth == 0 => return None,
            _ => {}
        }
    }
    (defined.split_whitespace().next() == Some(tested)).then_some(Once::Guard)
}
