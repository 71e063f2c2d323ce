//! Cases that are the same, as when several subtasks share a test. Only the first is run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::problem::settings::Protocol;
use crate::problem::{Arguments, Case, Problem};
use crate::support::files::{self, RealPath, TextFile};

/// For each case, the index of the first with the same input, answer and arguments.
pub fn originals(problem: &Problem) -> Vec<usize> {
    let cases = &problem.cases.found;
    let mut count_by_sizes: HashMap<_, usize> = HashMap::new();
    cases.iter().for_each(|case| *count_by_sizes.entry(sizes(case)).or_default() += 1);

    let mut fingerprints = Fingerprints::default();
    let mut first_like = HashMap::new();
    let original_of = |(index, case): (usize, &Case)| {
        // A file is read only if another has its size.
        let may_repeat = count_by_sizes[&sizes(case)] > 1
            && case.defect.is_none()
            && case.arguments.files.is_none();
        let Some(content) = may_repeat.then(|| fingerprints.of_case(case)).flatten() else {
            return index;
        };
        let Arguments { rules, full_points, .. } = case.arguments;
        // Under testlib, what a case is worth decides whether its points are a pass.
        let full_points = (problem.settings.protocol == Protocol::Testlib).then_some(full_points);
        // Both hold floats, which can be hashed only as text.
        *first_like.entry((content, format!("{rules:?} {full_points:?}"))).or_insert(index)
    };
    cases.iter().enumerate().map(original_of).collect()
}

fn sizes(case: &Case) -> [Option<u64>; 2] {
    [Some(case.input.as_path()), case.expected.path()]
        .map(|path| Some(path?.metadata().ok()?.len()))
}

/// Content hashes, cached by real path because most duplicates are symlinks.
#[derive(Default)]
struct Fingerprints(HashMap<PathBuf, Option<u64>>);

impl Fingerprints {
    /// `None` if one of the case's files cannot be read.
    fn of_case(&mut self, case: &Case) -> Option<u64> {
        let answer = match case.expected.path() {
            Some(path) => Some(self.of_file(path)?),
            None => None,
        };
        let Arguments { solution, checker, .. } = &case.arguments;
        Some(files::fingerprint((self.of_file(&case.input)?, answer, solution, checker)))
    }

    fn of_file(&mut self, path: &Path) -> Option<u64> {
        let read = |path: &PathBuf| TextFile::raw(path).read_all().ok().map(files::fingerprint);
        *self.0.entry(path.real().ok()?).or_insert_with_key(read)
    }
}
