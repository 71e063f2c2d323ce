//! A brute force that the user has written and the search would not use. It would pass a wrong
//! solution, since nothing else checks the answers.

use crate::load::naming::SEPARATORS;
use crate::problem::{Problem, Role};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{matches_any, shell_word, shown};

/// Refuses to go on beside a file such as `brute.py` or `brute_force_A.cpp`.
pub fn refuse_unused_brute(problem: &Problem) -> Result<()> {
    if problem.sources.contains_key(&Role::Brute) || problem.has_no_answers() {
        return Ok(());
    }
    let solution = problem.source(Role::Main).ok().flatten().map(|it| it.path.as_path());
    let own = solution.map(files::stem_of).unwrap_or_default().to_lowercase();
    let is_marker = |word: &&str| {
        matches_any("brute bruteforce force", word.trim_end_matches(char::is_numeric))
    };
    let mut files = files::children(&problem.folder.join(".")).into_iter();
    let unused = files.find(|file| {
        let stem = files::stem_of(file).to_lowercase();
        let (markers, others): (Vec<&str>, Vec<&str>) = stem.split(SEPARATORS).partition(is_marker);
        markers.iter().any(|word| word.starts_with("brute"))
            && (others.is_empty() || others.into_iter().eq(own.split(SEPARATORS)))
            && problem.settings.languages.covers(file)
            && stem != own
    });
    let Some(file) = unused.map(|file| shown(&problem.folder.join(files::name_of(&file)))) else {
        return Ok(());
    };
    Err(Error::new(format!("{file} looks like a brute force, and would not be used")).help(
        format!(
            "add --brute {}; if it is another problem's, put that source's name before it",
            shell_word(&file)
        ),
    ))
}
