//! The settings files and the helpers that go with a lone source.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::listing::{Member, SourceFolder};
use super::owners::Standing;
use crate::problem::{Case, Problem, Role};
use crate::support::error::{Error, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::shown;

/// A source in one of its folders.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub folder: &'a SourceFolder,
    pub member: &'a Member,
}

/// The seats of a source in these folders.
pub fn seats<'a>(folders: &'a [Rc<SourceFolder>], source: &Path) -> Vec<Seat<'a>> {
    let seat = |folder: &'a Rc<SourceFolder>| Some(Seat { folder, member: folder.member(source)? });
    folders.iter().filter_map(seat).collect()
}

impl Seat<'_> {
    fn is_solution(self) -> bool {
        self.member.claimant.standing == Standing::Solution
    }

    /// What its files are named for. A plain `checker.py` or `problem.toml` is the solution's.
    fn owners(self) -> impl Iterator<Item = String> {
        self.is_solution().then(String::new).into_iter().chain([self.member.stem.to_lowercase()])
    }
}

/// The settings files of this source alone, the most specific last. That one need not exist.
pub fn settings_files(seats: &[Seat]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for seat in seats.iter().rev() {
        for files in seat.owners().filter_map(|owner| seat.folder.settings_files.get(&owner)) {
            if let [first, second, ..] = &files[..] {
                let (first, second) = (shown(first), shown(second));
                return Err(Error::new(format!(
                    "both {first} and {second} claim to be the settings"
                ))
                .help("merge them into one"));
            }
            // Reading it without Notepad's `.txt` gives the error that says so.
            let has_txt = files[0].extension().is_some_and(|end| end == "txt");
            found.push(if has_txt { files[0].with_extension("") } else { files[0].clone() });
        }
    }
    if found.is_empty() {
        found.extend(seats.first().map(|seat| own_settings_file(*seat)));
    }
    Ok(found)
}

fn own_settings_file(seat: Seat) -> PathBuf {
    seat.folder.path.join(format!("{}.problem.toml", seat.member.stem))
}

/// Refuses a plain `problem.toml` that may be meant for this source: without its limits, a pass
/// could be false. `has_own_cases` shows that the source is another problem than the solution's.
pub fn check_plain_settings(seat: Seat, has_own_cases: bool) -> Result<()> {
    let files = &seat.folder.settings_files;
    let is_settled = seat.is_solution()
        || files.contains_key(&seat.member.stem.to_lowercase())
        || (has_own_cases && seat.folder.has_solution());
    let Some(plain) = files.get("").filter(|_| !is_settled) else { return Ok(()) };
    let (plain, stem) = (shown(&plain[0]), &seat.member.stem);
    Err(Error::new(format!("{plain} is named for no source, so it may be meant for {stem}")).help(
        format!(
            "if it is {stem}'s, rename it to {}; if it is every source's, to judge.toml",
            shown(&own_settings_file(seat))
        ),
    ))
}

/// The files that are named for each role. Those beside the source win over those further off.
pub fn helpers(seats: &[Seat]) -> BTreeMap<Role, Vec<PathBuf>> {
    let mut by_role = BTreeMap::new();
    for seat in seats.iter().rev() {
        let mut here: BTreeMap<Role, Vec<PathBuf>> = BTreeMap::new();
        for (role, path) in seat.owners().filter_map(|it| seat.folder.helpers.get(&it)).flatten() {
            here.entry(*role).or_default().push(path.clone());
        }
        by_role.extend(here);
    }
    by_role
}

/// A warning for each plain helper that has no solution to go with.
pub fn unused_helpers(seat: Seat, problem: &Problem) -> Vec<String> {
    let plain = seat.folder.helpers.get("").filter(|_| !seat.folder.has_solution());
    let unused =
        plain.into_iter().flatten().filter(|(role, _)| !problem.sources.contains_key(role));
    let warning = |(_, path): &(Role, PathBuf)| {
        let stem = &seat.member.stem;
        let own = path.with_file_name(format!("{stem}_{}", files::name_of(path)));
        format!("ignored {}; if it is {stem}'s, name it {}", shown(path), shown(&own))
    };
    unused.map(warning).collect()
}

/// Makes a JE of each case whose expected file the solution itself may have written, as it does
/// with `freopen`. Passing against that would prove nothing.
pub fn doubt_own_outputs(problem: &mut Problem, source: &Path) {
    let code = LazyCell::new(|| TextFile::clean(source).read_to_string().unwrap_or_default());
    let declared = problem.settings.output_file.0.clone();
    let doubt = |case: &Case| {
        let expected = case.expected.path().filter(|path| path.parent() == source.parent())?;
        let name = files::name_of(expected);
        let at = name.to_ascii_lowercase().rfind("out").filter(|_| !name.ends_with(".ans"))?;
        let is_in_code = || ['"', '\'', '/'].iter().any(|it| code.contains(&format!("{it}{name}")));
        (declared.as_ref() != Some(&name) && is_in_code()).then(|| {
            let answer = format!("{}ans{}", &name[..at], name[at + 3..].trim_start_matches("put"));
            let (expected, answer) = (shown(expected), shown(&expected.with_file_name(answer)));
            Error::new(format!("the solution names {expected}, so that may be its own last output")).help(format!(
                "if it is the right answer, rename it to {answer}; a solution that does not use \
                 stdin and stdout also needs `input-file` and `output-file`"
            ))
        })
    };
    for case in problem.cases.found.iter_mut().filter(|case| case.defect.is_none()) {
        case.defect = doubt(case).map(Box::new);
    }
}
