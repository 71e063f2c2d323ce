//! Which cases a lone source is judged on. docs/flat-folders.md states the rule.
//!
//! Every case in reach is judged, or is named for another solution, or is named in a warning.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use super::listing::{CasePlace, SourceFolder};
use super::names::may_be_another_problems;
use crate::load::cases::discover;
use crate::problem::{Case, Cases, Ownership};
use crate::support::files::RealPath;
use crate::support::put_first;
use crate::support::text::{counted, shell_word, shown};

/// A folder in which a source's cases may be, and the source's name there.
pub struct SearchFolder {
    pub folder: Rc<SourceFolder>,
    pub name: String,
    pub kind: FolderKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FolderKind {
    /// The one that holds the source.
    Own,
    CargoRoot,
    /// The one above a task's folder. What it holds is only warned of.
    Contest,
}

#[derive(Default)]
pub struct ChosenCases {
    pub cases: Cases,
    pub warnings: Vec<String>,
    /// The source is a variant, such as `A_v2`, that is judged as its original is.
    pub follows_original: bool,
    pub supply: CaseSupply,
}

/// Whether a source has cases, for a bare `judge` to go by.
#[derive(Default)]
pub enum CaseSupply {
    #[default]
    None,
    /// It has no case that the other sources in its folder do not have too.
    OnlyShared,
    Own,
}

impl SearchFolder {
    pub fn key(&self) -> String {
        self.name.to_lowercase()
    }

    pub fn original(&self) -> Option<&str> {
        self.folder.names.original_of(&self.key())
    }

    pub fn is_only_solution(&self) -> bool {
        self.folder.names.is_only(&self.key())
    }

    /// The cases that are named for `owner`, a group for each place. Each group says where a new
    /// case of this source would join it.
    fn cases_named_for(&self, owner: &str) -> Vec<Cases> {
        let in_place = |place: &CasePlace| {
            let cases = place.named.get(owner)?.clone();
            let subfolder = cases.found.first().and_then(|case| case.name.as_str().split_once('/'));
            let prefix =
                subfolder.map_or(format!("{}-", self.name), |(folder, _)| format!("{folder}/"));
            Some(Cases { prefix, ..cases })
        };
        let mut places: Vec<&CasePlace> = self.folder.places.iter().collect();
        put_first(&mut places, |place| !place.is_test_folder);
        let own_folder = self.folder.own_folders.get(owner).map(|folder| discover(folder));
        own_folder.into_iter().chain(places.into_iter().filter_map(in_place)).collect()
    }

    /// Where the first case of a source goes. A Cargo package's `src/` is no place for it.
    fn empty_cases(&self) -> Cases {
        let (folder, separator) = match self.kind {
            FolderKind::CargoRoot => (self.folder.path.join("testcases"), '/'),
            _ => (self.folder.path.clone(), '-'),
        };
        Cases { folder, prefix: format!("{}{separator}", self.name), ..Cases::default() }
    }

    /// The advice on cases that are left out, and may be this source's.
    fn advice_on_ignored(&self, test_folder: Option<&Path>) -> String {
        let parent = if self.kind == FolderKind::CargoRoot { "testcases" } else { "" };
        let own_folder = shown(&self.folder.path.join(parent).join(&self.name));
        let flag =
            test_folder.map(|folder| format!(", or write --tests {}", shell_word(&shown(folder))));
        format!(
            "if they are {}'s, move them into {own_folder}/{}",
            self.name,
            flag.unwrap_or_default()
        )
    }
}

/// `folders` starts with the source's own. `foreign` are the cases that other tools keep for it,
/// and `foreign_of_original` those for the solution of which it is a variant.
pub fn choose(
    folders: &[SearchFolder],
    mut foreign: Vec<Cases>,
    foreign_of_original: Vec<Cases>,
) -> ChosenCases {
    let named = |owner: fn(&SearchFolder) -> Option<String>| -> Vec<Cases> {
        folders.iter().filter_map(|at| Some(at.cases_named_for(&owner(at)?))).flatten().collect()
    };
    let own = named(|at| Some(at.key()));
    let of_original = named(|at| at.original().map(str::to_owned));

    let has_own_foreign = has_any(&foreign);
    let original_has_cases = has_given_cases(&of_original) || has_given_cases(&foreign_of_original);
    let follows_original = folders[0].original().is_some()
        && !has_own_foreign
        && !has_given_cases(&own)
        && (!has_any(&own) || original_has_cases);
    let has_given_named_cases =
        has_given_cases(&own) || (follows_original && has_given_cases(&of_original));
    if follows_original {
        foreign = foreign_of_original;
    }

    let mut chosen = ChosenCases { follows_original, ..ChosenCases::default() };
    let mut home = own.first().map(|cases| (cases.folder.clone(), cases.prefix.clone()));
    own.into_iter().for_each(|cases| chosen.cases.append(cases, Ownership::Own));
    for cases in of_original {
        if follows_original {
            chosen.cases.append(cases, Ownership::Shared);
        } else {
            chosen.warn_of(cases.found.iter().collect(), &folders[0].advice_on_ignored(None));
        }
    }

    let places =
        folders.iter().flat_map(|at| at.folder.places.iter().map(move |place| (at, place)));
    let (without_cases, mut places): (Vec<_>, Vec<_>) =
        places.partition(|(_, place)| place.shared.found.is_empty());
    for (_, place) in without_cases {
        chosen.cases.misnamed.extend(place.shared.misnamed.iter().cloned());
    }
    // A scratch input.txt must not hide a folder of whole cases.
    put_first(&mut places, |(_, place)| place.shared.found.iter().any(has_expected_file));
    for (rank, (at, place)) in places.into_iter().enumerate() {
        let is_only = at.is_only_solution();
        let takes_shared_cases =
            rank == 0 && !has_given_named_cases && (is_only || !has_any(&foreign));
        let is_in_its_test_folder =
            is_only && place.is_test_folder && place.named.contains_key(&at.key());
        if takes_shared_cases && is_only && at.original().is_none() {
            home.get_or_insert((place.shared.folder.clone(), String::new()));
            chosen.cases.append(place.shared.clone(), Ownership::Own);
        } else if takes_shared_cases || is_in_its_test_folder {
            chosen.cases.append(place.shared.clone(), Ownership::Shared);
        } else {
            let test_folder = place.is_test_folder.then_some(place.shared.folder.as_path());
            // A file named `1` with no answer is more likely left by a mistyped `2>1`.
            let is_case =
                |case: &&Case| has_expected_file(case) || case.input.extension().is_some();
            chosen.warn_of(
                place.shared.found.iter().filter(is_case).collect(),
                &at.advice_on_ignored(test_folder),
            );
        }
    }
    for at in folders {
        if let Some(folder) = at.folder.other_case_folders.first() {
            let all: Vec<String> =
                at.folder.other_case_folders.iter().take(3).map(|path| shown(path)).collect();
            let more =
                if at.folder.other_case_folders.len() > all.len() { " and others" } else { "" };
            let advice = at.advice_on_ignored(Some(folder));
            chosen
                .warnings
                .push(format!("ignored the cases in {}{more}; {advice}", all.join(", ")));
        }
    }

    let has_own =
        has_own_foreign || chosen.cases.found.iter().any(|case| case.ownership == Ownership::Own);
    if has_own {
        chosen.supply = CaseSupply::Own;
    } else if !chosen.cases.found.is_empty() || has_any(&foreign) {
        chosen.supply = CaseSupply::OnlyShared;
    }
    for case in &mut chosen.cases.found {
        if folders.iter().all(|at| may_be_another_problems(&at.key(), case.name.as_str())) {
            case.ownership = Ownership::Shared;
        }
    }
    for mut cases in foreign {
        // A tool may list files that are the source's own already.
        let known: HashSet<_> =
            chosen.cases.found.iter().flat_map(|case| case.input.real()).collect();
        cases.found.retain(|case| !case.input.real().is_ok_and(|path| known.contains(&path)));
        chosen.cases.append(cases, Ownership::Foreign);
    }
    let Cases { folder, prefix, .. } = folders[folders.len() - 1].empty_cases();
    (chosen.cases.folder, chosen.cases.prefix) = home.unwrap_or((folder, prefix));
    chosen
}

fn has_any(groups: &[Cases]) -> bool {
    groups.iter().any(|cases| !cases.found.is_empty())
}

/// Whether there is a case that was given with the problem. Those that `add` and `stress` made never
/// hide other cases.
fn has_given_cases(groups: &[Cases]) -> bool {
    groups.iter().flat_map(|cases| &cases.found).any(|case| !case.is_added())
}

fn has_expected_file(case: &Case) -> bool {
    case.expected.path().is_some()
}

impl ChosenCases {
    fn warn_of(&mut self, ignored: Vec<&Case>, advice: &str) {
        if let Some(first) = ignored.first() {
            let (count, first) = (counted(ignored.len(), "case"), shown(&first.input));
            self.warnings.push(format!("ignored {count} such as {first}; {advice}"));
        }
    }
}
