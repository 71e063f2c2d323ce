//! The cases that a folder's sources have in reach, and each source's share of them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::names::is_test_folder;
use super::owners::{Claim, Claimant, ListedCase, Owners, Place, Standing};
use crate::load::naming;
use crate::problem::{Case, CaseName, Cases, NotJudged, Ownership, Reason};
use crate::support::error::Error;
use crate::support::text::shown;

pub struct Pool {
    /// Each is named by its whole path below the folder.
    cases: Cases,
    /// Its listing has the cases, then the orphans, and then the files that are left out.
    owners: Owners,
    place: Place,
    /// The lower-case names of the cases, and of the folders that they are in.
    taken: HashSet<String>,
    /// The folders that hold a case which is named for a source, or for a letter.
    mixed_folders: HashSet<String>,
}

/// What a source is judged on.
#[derive(Default)]
pub struct Share {
    pub cases: Cases,
    pub supply: Supply,
    /// Whether `cases` says where a new one would join them.
    pub has_home: bool,
}

/// Whether a source has cases, for a run over its folder to go by.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supply {
    /// It has none, or only those of the folder's solution.
    #[default]
    None,
    /// It has only cases that are named for no source.
    Unnamed,
    Own,
}

impl Pool {
    pub fn new(cases: Cases, claimants: &[Claimant], place: Place) -> Self {
        let below = |file: &NotJudged| naming::below(&cases.folder, &file.path).unwrap_or_default();
        let left_out: Vec<String> = cases.left_out.iter().map(below).collect();
        let halves = cases.orphans.iter().map(|(name, _)| name.as_str());
        let halves = halves.chain(left_out.iter().map(String::as_str));
        let found = cases.found.iter().map(|case| (case.name.as_str(), is_whole(case)));
        let listing = found.chain(halves.map(|name| (name, false)));
        let listing = Vec::from_iter(listing.map(|(name, is_whole)| ListedCase { name, is_whole }));
        let owners = Owners::of(claimants, &listing, place);

        let top = |at: usize| outermost(listing[at].name).to_owned();
        let mixed_folders = owners.placed().map(top).collect();
        let names = listing.iter().flat_map(|case| [case.name, outermost(case.name)]);
        let taken = names.map(str::to_lowercase).collect();
        Self { cases, owners, place, taken, mixed_folders }
    }

    pub fn has_solution(&self) -> bool {
        self.owners.has_solution
    }

    pub fn has_given_cases(&self, source: &Claimant) -> bool {
        self.owners.has_given_cases(source)
    }

    /// `has_given_cases` also counts those that the source has elsewhere.
    pub fn share(&self, source: &Claimant, has_given_cases: bool) -> Share {
        let Cases { folder, found, orphans, left_out, zip, .. } = &self.cases;
        // A source's own folder comes first, and then the folder of the sources.
        let mut by_place: BTreeMap<(bool, &str), Cases> = BTreeMap::new();
        let (mut share, mut homes) = (Share::default(), Vec::new());
        for (at, claim) in self.owners.claims_of(source, has_given_cases) {
            let orphan = at.checked_sub(found.len()).and_then(|at| orphans.get(at));
            let Some(name) = found.get(at).map(|case| &case.name).or(orphan.map(|it| &it.0)) else {
                share.cases.left_out.push(left_out[at - found.len() - orphans.len()].clone());
                continue;
            };
            let (place, short) = self.split_place(name.as_str(), source);
            let rank = (place.to_lowercase() != source.key(), place);
            let empty = || Cases { folder: joined(folder, place), ..Cases::default() };
            let cases = by_place.entry(rank).or_insert_with(empty);
            if let Some((_, path)) = orphan {
                cases.orphans.push((CaseName::new(short), path.clone()));
                continue;
            }
            let case = self.as_case_of(source, &found[at], &claim, has_given_cases);
            share.supply = share.supply.max(self.supply(source, &case, &claim));
            let prefix = prefix_beside(short, usize::from(!place.is_empty()), &claim, source);
            homes.extend(prefix.map(|prefix| (claim == Claim::Unnamed, rank, prefix)));
            cases.found.push(Case { name: CaseName::new(short), ..case });
        }
        by_place.into_values().for_each(|cases| share.cases.append(cases));
        let not_begun = self.owners.not_begun.iter().filter_map(|&at| found.get(at));
        let files =
            not_begun.flat_map(|it| [Some(it.input.as_path()), it.expected.path()]).flatten();
        share.cases.left_out.extend(files.map(|it| Reason::NotBegun.of(it.to_owned())));

        let home = homes.into_iter().min();
        share.has_home = home.is_some();
        (share.cases.folder, share.cases.prefix) = match home {
            Some((_, (_, place), prefix)) => (joined(folder, place), prefix),
            None => (folder.clone(), format!("{}-", source.name)),
        };
        share.cases.zip.clone_from(zip);
        share
    }

    /// A test folder, or the source's own, is left out of the names of the cases in it.
    fn split_place<'a>(&self, name: &'a str, source: &Claimant) -> (&'a str, &'a str) {
        let is_place = |(folder, _): &(&str, &str)| {
            self.place == Place::BesideSources
                && (is_test_folder(folder) || folder.to_lowercase() == source.key())
        };
        name.split_once('/').filter(is_place).unwrap_or(("", name))
    }

    fn supply(&self, source: &Claimant, case: &Case, claim: &Claim) -> Supply {
        match claim {
            Claim::Named(_) => Supply::Own,
            Claim::Disputed { .. } if self.has_given_cases(source) => Supply::Own,
            _ if source.standing == Standing::Solution => Supply::Unnamed,
            _ if !self.owners.has_solution && is_whole(case) => Supply::Unnamed,
            _ => Supply::None,
        }
    }

    fn as_case_of(&self, source: &Claimant, case: &Case, claim: &Claim, has_given: bool) -> Case {
        let is_own = match claim {
            Claim::Named(_) => true,
            Claim::Unnamed => {
                let are_alike =
                    is_lettered(&source.name) && is_lettered(outermost(case.name.as_str()));
                source.standing == Standing::Solution && !has_given && !are_alike
            }
            Claim::Disputed { .. } | Claim::Unclear => false,
        };
        let ownership = if is_own { case.ownership } else { case.ownership.max(Ownership::Shared) };
        let defect = case.defect.clone().or_else(|| self.doubt(source, case, claim).map(Box::new));
        Case { ownership, defect, ..case.clone() }
    }

    /// The JE for a case that may or may not be this source's, with the rename that settles it.
    fn doubt(&self, source: &Claimant, case: &Case, claim: &Claim) -> Option<Error> {
        let (name, input) = (&source.name, shown(&case.input));
        let (message, otherwise) = match claim {
            Claim::Named(_) | Claim::Unnamed => return None,
            Claim::Disputed { rival } => (
                format!("{input} could be a case of {name} or of {rival}"),
                format!("if it is {rival}'s, put that name in the place of {name}"),
            ),
            Claim::Unclear => (
                format!("{input} is named for no source, so it may be a case of {name}"),
                format!("if it is another's, put that source's name in the place of {name}"),
            ),
        };
        let rename = self.rename(name, case);
        Some(Error::new(message).help(format!("if it is {name}'s, rename {rename}; {otherwise}")))
    }

    /// The shortest rename that names a case for a source: of its whole folder, if that will do.
    fn rename(&self, source: &str, case: &Case) -> String {
        let (folder, name) = (&self.cases.folder, case.name.as_str());
        let free = |start: String| {
            let mut names =
                (1..).map(|n| if n == 1 { start.clone() } else { format!("{start}-{n}") });
            names.find(|name| !self.taken.contains(&name.to_lowercase())).unwrap_or_default()
        };
        let top = folder.join(outermost(name));
        if case.input.starts_with(&top)
            && case.input != top
            && !self.mixed_folders.contains(outermost(name))
        {
            let new = folder.join(free(format!("{source}-tests")));
            return format!("{} to {}", shown(&top), shown(&new));
        }
        let new = CaseName::new(free(format!("{source}-test-{}", name.replace('/', "-"))));
        let moved =
            |path: &Path, end| format!("{} to {}", shown(path), shown(&new.file_in(folder, end)));
        let answer = case.expected.path().map(|path| format!(" and {}", moved(path, "ans")));
        moved(&case.input, "in") + &answer.unwrap_or_default()
    }
}

/// How a new case's name starts, to lie with the case `short`, whose path has lost `skipped` parts.
fn prefix_beside(short: &str, skipped: usize, claim: &Claim, source: &Claimant) -> Option<String> {
    let parts: Vec<&str> = short.split('/').collect();
    match *claim {
        Claim::Named(part) if part + 1 - skipped < parts.len() => {
            Some(parts[..part + 1 - skipped].iter().map(|part| format!("{part}/")).collect())
        }
        Claim::Named(_) => Some(format!("{}-", source.name)),
        Claim::Unnamed if source.standing == Standing::Solution => Some(String::new()),
        _ => None,
    }
}

/// A case with a defect may be a folder that cannot be read, which could hide whole ones.
pub fn is_whole(case: &Case) -> bool {
    case.expected.path().is_some() || case.defect.is_some()
}

pub fn outermost(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// Whether a name starts with a single letter, as those of a series of problems do: `p1`, `p10`.
fn is_lettered(name: &str) -> bool {
    name.chars().take_while(|c| c.is_alphabetic()).count() == 1
}

fn joined(folder: &Path, place: &str) -> PathBuf {
    if place.is_empty() { folder.to_owned() } else { folder.join(place) }
}
