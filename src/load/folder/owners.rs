//! Who owns each case of a folder. This is a pure function of names, and is the whole of rules 1 to
//! 3 in docs/flat-folders.md.

use std::collections::{HashMap, HashSet};

use super::names::{contest_index, is_usual_case_name, starts_of};
use crate::load::naming::SEPARATORS;

/// A program, as far as its cases depend on it.
#[derive(Clone, Debug)]
pub struct Claimant {
    /// What the name of a case of its own starts with.
    pub name: String,
    pub standing: Standing,
    /// Its letter in a contest, as [`contest_index`] gives it.
    pub index: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The folder's only source, or one that is called as a solution is.
    Solution,
    Source,
    /// A template, a bundle, the helper of a source that is not there, or a program in a language that
    /// is not set up. It has only the cases that are named for it, which show that it is a source.
    Aside,
}

pub struct ListedCase<'a> {
    /// Its path below the folder, without what marks the kind of file: `tests/A/1`.
    pub name: &'a str,
    /// It has both an input and an expected file.
    pub is_whole: bool,
}

/// Why a case is among those of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The part of its path at this position is named for the source.
    Named(usize),
    /// It is named for no source.
    Unnamed,
    /// It is named for one source, and continues the numbering of another's cases. The rival is
    /// whichever of those this source is not.
    Disputed { rival: String },
    /// It is named for no source, and nothing says whether this one is meant.
    Unclear,
}

/// Where the cases lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    BesideSources,
    /// In a folder that `tests` names.
    Declared,
}

/// Cases are known by their positions in the listing, and sources by their lower-case names.
#[derive(Default)]
pub struct Owners {
    claims: HashMap<String, Vec<(usize, Claim)>>,
    /// The sources with a case that neither `add` nor `stress` wrote.
    with_given_cases: HashSet<String>,
    /// The cases that are named for no source, each with whether it is whole.
    unnamed: Vec<(usize, bool)>,
    /// The named cases that continue the numbering of unnamed ones, each with its source.
    among_unnamed: Vec<(usize, String)>,
    /// The cases of a contest's letters that have no source yet.
    pub not_begun: Vec<usize>,
    pub has_solution: bool,
}

/// The source that a case is named for.
#[derive(Clone, Copy)]
struct Naming<'a> {
    source: &'a Claimant,
    /// The position of the part of the path that starts with its name.
    part: usize,
    /// That part is the name and no more.
    is_exact: bool,
}

impl Owners {
    pub fn of(claimants: &[Claimant], cases: &[ListedCase], place: Place) -> Self {
        let mut by_name = by_letter(claimants);
        by_name.extend(claimants.iter().map(|source| (source.key(), source)));
        let namings: Vec<_> = cases.iter().map(|case| naming_of(case.name, &by_name)).collect();
        let mut owners = Self {
            has_solution: claimants.iter().any(|source| source.standing == Standing::Solution),
            ..Self::default()
        };
        let letters = Letters::of_contest(claimants, &namings, place);
        // For each numbered series, the source whose name its cases start with.
        let mut series: HashMap<String, Option<&Claimant>> = HashMap::new();
        for (at, (case, naming)) in cases.iter().zip(&namings).enumerate() {
            let parts = match naming {
                Some(Naming { is_exact: true, .. }) => continue,
                Some(Naming { part, .. }) => *part..part + 1,
                None if letters.as_ref().is_some_and(|letters| letters.lack(case.name)) => {
                    owners.not_begun.push(at);
                    continue;
                }
                None => {
                    owners.unnamed.push((at, case.is_whole));
                    0..case.name.split('/').count()
                }
            };
            let keys =
                parts.filter(|_| case.is_whole).filter_map(|part| series_of(case.name, part));
            series.extend(keys.map(|key| (key, naming.map(|naming| naming.source))));
        }
        for (at, (case, naming)) in cases.iter().zip(namings).enumerate() {
            let Some(naming) = naming else { continue };
            let key = series_of(case.name, naming.part).filter(|_| naming.is_exact);
            owners.add_named(at, case.name, naming, key.and_then(|key| series.get(&key).copied()));
        }
        owners
    }

    /// `series` is there if the case continues a numbering, and has the source of those cases.
    fn add_named(
        &mut self,
        at: usize,
        case: &str,
        naming: Naming,
        series: Option<Option<&Claimant>>,
    ) {
        let source = naming.source;
        let mut claim = Claim::Named(naming.part);
        match series {
            Some(Some(shorter)) => {
                let disputed = Claim::Disputed { rival: source.name.clone() };
                self.claims.entry(shorter.key()).or_default().push((at, disputed));
                claim = Claim::Disputed { rival: shorter.name.clone() };
            }
            Some(None) => self.among_unnamed.push((at, source.name.clone())),
            None => {}
        }
        self.claims.entry(source.key()).or_default().push((at, claim));
        if !is_added(case, source) {
            self.with_given_cases.insert(source.key());
        }
    }

    /// The cases that are named for a source or for a letter.
    pub fn placed(&self) -> impl Iterator<Item = usize> {
        self.claims.values().flatten().map(|(at, _)| *at).chain(self.not_begun.iter().copied())
    }

    /// Whether the source has a case that came with its problem.
    pub fn has_given_cases(&self, source: &Claimant) -> bool {
        self.with_given_cases.contains(&source.key())
    }

    /// The cases that concern a source, in the order of the listing. `has_given_cases` also counts
    /// those that it has elsewhere.
    pub fn claims_of(&self, source: &Claimant, has_given_cases: bool) -> Vec<(usize, Claim)> {
        let mut claims = self.claims.get(&source.key()).cloned().unwrap_or_default();
        match source.standing {
            Standing::Aside => {}
            Standing::Source if has_given_cases && self.has_solution => {}
            Standing::Source if has_given_cases => {
                let whole = self.unnamed.iter().filter(|(_, is_whole)| *is_whole);
                claims.extend(whole.map(|&(at, _)| (at, Claim::Unclear)));
            }
            Standing::Source | Standing::Solution => {
                claims.extend(self.unnamed.iter().map(|&(at, _)| (at, Claim::Unnamed)));
                let others =
                    self.among_unnamed.iter().filter(|(_, it)| it.to_lowercase() != source.key());
                claims.extend(others.map(|(at, it)| (*at, Claim::Disputed { rival: it.clone() })));
            }
        }
        claims.sort_by_key(|(at, _)| *at);
        claims
    }
}

impl Claimant {
    /// For a problem that is known by a name other than its file's.
    pub fn of_problem(name: &str, standing: Standing) -> Self {
        let suffix = if is_usual_case_name(name) { ".problem" } else { "" };
        Self { name: format!("{name}{suffix}"), standing, index: contest_index(name) }
    }

    pub fn key(&self) -> String {
        self.name.to_lowercase()
    }
}

/// In a contest's folder, `A1.in` is also named for `A_Sum.py` or `1900A.py`, if that is the only A.
fn by_letter(claimants: &[Claimant]) -> HashMap<String, &Claimant> {
    let sources = || claimants.iter().filter(|source| source.standing != Standing::Aside);
    if !sources().all(|source| source.standing == Standing::Source && source.index.is_some()) {
        return HashMap::new();
    }
    let mut only: HashMap<String, Option<&Claimant>> = HashMap::new();
    for source in sources() {
        let known = only.entry(source.index.clone().unwrap_or_default()).or_insert(Some(source));
        *known = known.filter(|first| first.key() == source.key());
    }
    only.into_iter().filter_map(|(letter, source)| Some((letter, source?))).collect()
}

/// The outermost part of the path that starts with a source's name decides, and the longest name.
fn naming_of<'a>(case: &str, by_name: &HashMap<String, &'a Claimant>) -> Option<Naming<'a>> {
    case.to_lowercase().split('/').enumerate().find_map(|(part, text)| {
        let (start, source) = starts_of(text).find_map(|it| Some((it, *by_name.get(it)?)))?;
        Some(Naming { source, part, is_exact: start == text })
    })
}

/// The path up to the number that ends one of its parts.
fn series_of(case: &str, part: usize) -> Option<String> {
    let path = Vec::from_iter(case.split('/').take(part + 1)).join("/").to_lowercase();
    let without_number = path.trim_end_matches(|c: char| c.is_ascii_digit());
    (without_number.len() < path.len()).then(|| without_number.to_owned())
}

/// Whether `add` or `stress` gave the name: `A-case-1`, or `A/stress-2`.
fn is_added(case: &str, source: &Claimant) -> bool {
    let case = case.to_lowercase();
    let last = case.rsplit('/').next().unwrap_or_default();
    let word = last.strip_prefix(&source.key()).and_then(|rest| rest.strip_prefix(SEPARATORS));
    matches!(
        word.unwrap_or(last).trim_end_matches(|c: char| c.is_ascii_digit()),
        "case-" | "stress-"
    )
}

/// The letters of a contest that have a source.
struct Letters<'a>(HashSet<&'a str>);

impl<'a> Letters<'a> {
    /// `None` unless the folder is a contest's: a lettered source has cases that are named for it,
    /// or every source is lettered. Elsewhere, `b.in` is just a case.
    fn of_contest(
        claimants: &'a [Claimant],
        namings: &[Option<Naming>],
        place: Place,
    ) -> Option<Self> {
        let sources = || claimants.iter().filter(|source| source.standing != Standing::Aside);
        let is_contest = namings.iter().flatten().any(|naming| naming.source.index.is_some())
            || (place == Place::BesideSources && sources().all(|source| source.index.is_some()));
        is_contest.then(|| Self(sources().filter_map(|source| source.index.as_deref()).collect()))
    }

    /// Whether a case, or its folder, is named for another letter. `C2` is another than `C1`.
    fn lack(&self, case: &str) -> bool {
        let Some(index) = case.split('/').take(2).find_map(contest_index) else { return false };
        let has_variant = || index.len() == 1 && self.0.iter().any(|it| it.starts_with(&index));
        !(self.0.contains(index.as_str()) || self.0.contains(&index[..1]) || has_variant())
    }
}

#[cfg(test)]
mod tests;
