//! The names of a folder's solutions, and which of them a file is named for. Letter case is ignored.

use std::collections::HashSet;
use std::path::Path;

use crate::load::naming::SEPARATORS;
use crate::problem::Role;
use crate::support::text::matches_any;

pub struct SolutionNames {
    all: HashSet<String>,
    /// Without variants, templates and bundles, which are no problems of their own.
    distinct: HashSet<String>,
}

impl SolutionNames {
    pub fn new(names: impl Iterator<Item = String>) -> Self {
        const NOT_SOLUTIONS: &str = "template* submit* submission* bundle*";
        let all = names.map(|name| name.to_lowercase()).collect();
        let mut names = Self { all, distinct: HashSet::new() };
        let is_distinct =
            |name: &&String| !matches_any(NOT_SOLUTIONS, name) && names.original_of(name).is_none();
        names.distinct = names.all.iter().filter(is_distinct).cloned().collect();
        names
    }

    pub fn contains(&self, name: &str) -> bool {
        self.all.contains(name)
    }

    pub fn is_distinct(&self, name: &str) -> bool {
        self.distinct.contains(name)
    }

    /// The longest name that starts `file_name` and is not followed by a letter.
    pub fn owner_of(&self, file_name: &str) -> Option<&str> {
        let file_name = file_name.to_lowercase();
        let ends = file_name.match_indices(|c: char| !c.is_alphabetic()).map(|(at, _)| at);
        let mut prefixes = ends.chain([file_name.len()]).rev().map(|end| &file_name[..end]);
        prefixes.find_map(|prefix| self.all.get(prefix)).map(String::as_str)
    }

    /// The solution of which this one is a variant: `a` for `a_v2`.
    pub fn original_of(&self, name: &str) -> Option<&str> {
        let mut prefixes = name.match_indices(SEPARATORS).map(|(at, _)| &name[..at]);
        prefixes.find_map(|prefix| self.all.get(prefix)).map(String::as_str)
    }

    /// Whether every solution here is this one, or a variant of the same.
    pub fn is_only(&self, name: &str) -> bool {
        let original = self.original_of(name).unwrap_or(name);
        self.distinct.len() == usize::from(self.distinct.contains(original))
    }
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Splits a name such as `A_brute.py` into the solution's lower-case name and the role.
pub fn helper_role(path: &Path) -> Option<(String, Role)> {
    let stem = stem(path);
    let (owner, word) = stem.rsplit_once(SEPARATORS).unwrap_or(("", &stem));
    let role = Role::of(&path.with_file_name(format!("{word}.{}", path.extension()?.to_str()?)))?;
    (role != Role::Main).then(|| (owner.to_lowercase(), role))
}

/// Like [`helper_role`], for a name that only resembles a helper's, such as `checker_A.py` or
/// `A_check2.py`. Only the roles that decide a verdict are looked for.
pub fn resembled_role(path: &Path) -> Option<(String, Role)> {
    let stem = stem(path).to_lowercase();
    let words: Vec<&str> = stem.split(|c: char| !c.is_alphanumeric()).collect();
    let role_of = |word: &str| match word.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "check" | "checker" | "chk" => Some(Role::Checker),
        "interact" | "interactor" => Some(Role::Interactor),
        _ => None,
    };
    match words[..] {
        [word] => Some((String::new(), role_of(word)?)),
        [first, second] => [(first, second), (second, first)]
            .into_iter()
            .find_map(|(owner, word)| Some((owner.to_owned(), role_of(word)?))),
        _ => None,
    }
}

/// Whether a case that this solution is judged on could be another problem's, whose source is not
/// here: `B1` for `A`, or `p10` for `p1`.
pub fn may_be_another_problems(solution: &str, case: &str) -> bool {
    let letter = |name: &str| {
        let letters = name.split(|c: char| !c.is_alphabetic()).next()?;
        (letters.len() == 1).then(|| letters.to_owned())
    };
    let case = case.to_lowercase();
    match case.strip_prefix(solution) {
        Some(rest) => solution.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric),
        None => letter(solution).is_some() && letter(&case).is_some(),
    }
}

/// The lower-case name of the solution in `A.problem.toml`, which is empty in `problem.toml`.
pub fn settings_owner(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    // Notepad adds `.txt`, which reading the file then points out.
    match name.trim_end_matches(".txt").strip_suffix("problem.toml")? {
        "" => Some(String::new()),
        prefix => prefix.strip_suffix(SEPARATORS).map(str::to_owned),
    }
}
