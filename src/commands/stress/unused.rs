//! A brute force that the user has written and the search would not use. It would pass a wrong
//! solution, since nothing else checks the answers.

use crate::load::naming::SEPARATORS;
use crate::problem::{Problem, Role};
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::{matches_any, shell_word, shown};

/// An error beside a file such as `brute.py`, `slow.cpp` or `naive_A.cpp`. It rules out a pass, but
/// not the search, since a crash or a TLE needs no brute force.
pub fn unused_brute(problem: &Problem) -> Option<Error> {
    if problem.sources.contains_key(&Role::Brute) || problem.has_no_answers() {
        return None;
    }
    let solution = problem.source(Role::Main).ok().flatten().map(|it| it.path.as_path());
    let own = solution.map(files::stem_of).unwrap_or_default().to_lowercase();
    let mut files = files::children(&problem.folder.join(".")).into_iter();
    let unused = files.find(|file| {
        is_named_as_brute(&files::stem_of(file).to_lowercase(), &own)
            && problem.settings.languages.covers(file)
    })?;
    let file = shown(&problem.folder.join(files::name_of(&unused)));
    Some(Error::new(format!("{file} looks like a brute force, but is not used")).help(format!(
        "add --brute {}; if it is another problem's, put that source's name before it",
        shell_word(&file)
    )))
}

/// Whether a name is a word for a brute force, alone or with the name of the solution.
fn is_named_as_brute(stem: &str, solution: &str) -> bool {
    const WORDS: &str = "brute bruteforce brute-force bf slow naive stupid";
    let is_word = |rest: &str| {
        let word = rest.trim_matches(SEPARATORS).trim_end_matches(char::is_numeric);
        matches_any(WORDS, &word.replace(SEPARATORS, "-"))
    };
    let readings = [Some(stem), stem.strip_prefix(solution), stem.strip_suffix(solution)];
    stem != solution && readings.into_iter().flatten().any(is_word)
}
