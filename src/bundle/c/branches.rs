//! Which headers have been read at some point of a bundle, whichever way each `#if` goes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Branches {
    /// The headers that were read on every way to this point.
    read: BTreeSet<PathBuf>,
    open: Vec<Conditional>,
}

/// An `#if` whose `#endif` is yet to come.
struct Conditional {
    before: BTreeSet<PathBuf>,
    /// What all its finished branches have read.
    common: Option<BTreeSet<PathBuf>>,
    has_else: bool,
}

impl Branches {
    pub fn has_read(&self, header: &Path) -> bool {
        self.read.contains(header)
    }

    pub fn mark_read(&mut self, header: PathBuf) {
        self.read.insert(header);
    }

    pub fn is_conditional(&self) -> bool {
        !self.open.is_empty()
    }

    /// Takes note of a directive, given by its name.
    pub fn follow(&mut self, directive: &str) {
        if directive.starts_with("if") {
            self.open.push(Conditional {
                before: self.read.clone(),
                common: None,
                has_else: false,
            });
        } else if (directive.starts_with("el") || directive == "endif")
            && let Some(Conditional { before, common, has_else }) = self.open.pop()
        {
            let branch = std::mem::replace(&mut self.read, before.clone());
            let common = common.map_or_else(|| branch.clone(), |common| &common & &branch);
            if directive != "endif" {
                let has_else = directive == "else";
                self.open.push(Conditional { before, common: Some(common), has_else });
            } else if has_else {
                self.read = common;
            }
        }
    }
}

/// The indices of the lines that open and close a header's include guard, if it has one. Each line
/// is given as the name and the rest of its directive, or as `None` for code. A blank line has an
/// empty name.
pub fn include_guard(lines: &[Option<(&str, &str)>]) -> Option<[usize; 2]> {
    let end = lines.iter().rposition(|line| !matches!(line, Some(("", _))))?;
    let mut depth = 0;
    for (at, line) in lines[..=end].iter().enumerate().rev() {
        match *line {
            Some(("endif", _)) => depth += 1,
            Some((name, _)) if name.starts_with("el") && depth == 1 => return None,
            Some((name, condition)) if name.starts_with("if") && depth == 1 => {
                let guard = match name {
                    "ifndef" => condition,
                    _ => condition.strip_prefix('!')?.trim_start().strip_prefix("defined")?,
                };
                let guard = guard.trim_matches(['(', ')', ' ']);
                let defines_guard = |line: &Option<(&str, &str)>| match line {
                    Some(("define", rest)) => rest.split_whitespace().next() == Some(guard),
                    _ => false,
                };
                let has_no_code_before = lines[..at].iter().all(Option::is_some);
                let is_guard = has_no_code_before && lines[at..].iter().any(defines_guard);
                return is_guard.then_some([at, end]);
            }
            Some((name, _)) if name.starts_with("if") => depth -= 1,
            _ if depth == 0 => return None,
            _ => {}
        }
    }
    None
}
