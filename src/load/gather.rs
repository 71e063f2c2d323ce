//! Loads all that a command's arguments reach, and accounts for what is not judged.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::catalogue::{Selector, Target, without_asides};
use super::folder::{LoneSource, Supply, Tree};
use super::location::Location;
use super::{Loader, filter, naming};
use crate::problem::{CaseName, NotJudged, Problem, Reason, Selected, Selection};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{shell_word, shown};

/// A problem that some argument reaches.
struct Wanted {
    location: Location,
    /// One for each argument. `None` asks for every case.
    filters: Vec<Option<String>>,
    /// It only lies in a folder that is judged, so it may not be begun.
    is_optional: bool,
}

/// A selection, and its source if that is judged only for want of any other claim to its cases.
type Loaded = (Selection, Option<LoneSource>);

impl Loader<'_> {
    pub(super) fn gather(&self, targets: Vec<Target>) -> Result<Selected> {
        let top = if let [Target::Folder(top)] = &targets[..] { Some(top.clone()) } else { None };
        let mut wanted: BTreeMap<CaseName, Wanted> = BTreeMap::new();
        // Each tree, and the handles in it if its argument has nothing else to judge.
        let mut trees: Vec<(Tree, Option<Vec<Location>>)> = Vec::new();
        for target in targets {
            let (selector, folder) = match target {
                Target::Problem(selector) => (Some(selector), None),
                Target::Folder(folder) => (None, Some(folder)),
                Target::Both(selector, folder) => (Some(selector), Some(folder)),
            };
            if let Some(tree) = folder.as_deref().map(Tree::walk).transpose()? {
                let locations = self.locations_to_judge(&tree);
                locations
                    .iter()
                    .for_each(|it| want(&mut wanted, Selector::whole(it.clone()), true));
                trees.push((tree, selector.is_none().then_some(locations)));
            }
            selector.into_iter().for_each(|selector| want(&mut wanted, selector, false));
        }

        let names =
            self.names(&Vec::from_iter(wanted.values().map(|it| &it.location)), top.as_deref());
        let (mut loaded, mut passed_over) = (Vec::new(), HashMap::new());
        for (wanted, name) in wanted.values().zip(names) {
            match self.load_if_begun(wanted, &name)? {
                Some(selection) => loaded.push(selection),
                None => _ = passed_over.insert(wanted.location.handle(), name),
            }
        }
        for (tree, locations) in &trees {
            let Some(locations) = locations else { continue };
            if locations.iter().all(|location| passed_over.contains_key(&location.handle()))
                && self.broken_folders(tree).next().is_none()
            {
                let only = self.only_one_without_cases(tree, locations)?;
                let name = passed_over.remove(&only.handle()).unwrap_or_default();
                loaded.push((self.select(&only, &name, &[None])?, None));
            }
        }

        let mut not_judged = remove_programs_among_cases(&mut loaded);
        let sources = wanted.values().filter(|it| passed_over.contains_key(&it.location.handle()));
        let sources = sources.filter_map(|it| it.location.source()).filter(|it| !it.is_aside());
        not_judged.extend(sources.map(|source| Reason::NoCases.of(source.path.clone())));
        let problems = loaded.into_iter().map(|(selection, _)| selection).collect();
        let mut selected = Selected { problems, not_judged, covers_folder: !trees.is_empty() };
        self.account(&mut selected, &Vec::from_iter(trees.into_iter().map(|it| it.0)));
        Ok(selected)
    }

    /// A folder of a Cargo package that has no source, such as `testcases`, stands for the package.
    fn locations_to_judge(&self, tree: &Tree) -> Vec<Location> {
        let below = self.locations_below(tree);
        if below.is_empty() && tree.top == self.here {
            return self.sources_at(&tree.top).into_iter().map(Location::Lone).collect();
        }
        below
    }

    /// `None` for a source that only came with its folder, and has no cases to be judged on.
    fn load_if_begun(&self, wanted: &Wanted, name: &str) -> Result<Option<Loaded>> {
        let Some(source) = wanted.location.source().filter(|_| wanted.is_optional) else {
            let filters = Vec::from_iter(wanted.filters.iter().map(Option::as_deref));
            return Ok(Some((self.select(&wanted.location, name, &filters)?, None)));
        };
        let survey = self.survey(source);
        let supply = match &survey {
            Ok(survey) => survey.supply,
            Err(_) if source.is_aside() => Supply::None,
            Err(_) => Supply::Own,
        };
        if supply == Supply::None {
            return Ok(None);
        }
        let problem = survey.and_then(|survey| self.load_source(source, name, survey));
        let is_by_default = supply == Supply::Unnamed && !source.stands_for_folder();
        Ok(Some((Selection::whole(name, problem), is_by_default.then(|| source.clone()))))
    }

    fn select(
        &self,
        location: &Location,
        name: &str,
        filters: &[Option<&str>],
    ) -> Result<Selection> {
        let mut problem = self.load(location, name);
        if let (Ok(problem), Some(source)) = (&mut problem, location.source())
            && problem.cases.found.is_empty()
            && problem.cases.where_else.is_none()
        {
            problem.cases.where_else = self.where_else(source, problem);
        }
        filter::select(name, problem, filters)
    }

    /// For a folder in which nothing has cases: the problem whose JE will say so.
    fn only_one_without_cases(&self, tree: &Tree, locations: &[Location]) -> Result<Location> {
        let locations = without_asides(locations.to_vec());
        let is_in_package = super::package::advice_on_path(&tree.top).is_some();
        let Some(first) = locations.first().filter(|_| !is_in_package) else {
            return Err(self.no_problems_error(&tree.top));
        };
        self.only_problem_in(&tree.top).map(|only| only.location).map_err(|_| {
            let place = if tree.top == self.here {
                "here".to_owned()
            } else {
                format!("in {}", shown(&tree.top))
            };
            let handle = shell_word(&first.handle());
            let advice =
                self.load(first, "").ok().and_then(|it| self.where_else(first.source()?, &it));
            let advice = advice.map_or_else(String::new, |advice| format!("{advice}; otherwise "));
            Error::new(format!("no source {place} has cases"))
                .help(format!("{advice}add one with `judge add {handle}`"))
        })
    }

    /// Lists what each problem and each tree leaves out, and makes a JE of an unreadable folder.
    fn account(&self, selected: &mut Selected, trees: &[Tree]) {
        let Selected { problems, not_judged, .. } = selected;
        let loaded = || problems.iter().flat_map(|selection| &selection.problem);
        let judged: HashSet<&Path> = loaded().flat_map(files_of).collect();
        let left_out = loaded().flat_map(|problem| problem.cases.not_judged());
        not_judged.extend(left_out.filter(|file| !judged.contains(file.path.as_path())));

        let (mut leftovers, mut unreadable) = (Vec::new(), Vec::new());
        if !trees.is_empty() {
            let listed = not_judged.iter().map(|file| file.path.as_path());
            let accounted = judged.iter().copied().chain(listed).collect();
            for tree in trees {
                leftovers.extend(tree.leftovers(&accounted, |folder| self.has_sources(folder)));
                leftovers.extend(
                    tree.contest_packages.iter().cloned().map(|it| Reason::ContestPackage.of(it)),
                );
                let broken =
                    self.broken_folders(tree).filter(|(it, _)| !judged.contains(it.as_path()));
                unreadable.extend(broken.map(|(folder, error)| {
                    let name = naming::below(&tree.top, &folder).filter(|name| !name.is_empty());
                    Selection::whole(
                        &format!("{}/", name.unwrap_or_else(|| files::name_of(&folder))),
                        Err(error),
                    )
                }));
            }
        }
        problems.extend(unreadable);
        not_judged.extend(leftovers);
        not_judged.sort();
        not_judged.dedup();
    }

    /// The folders that may hide problems: one that cannot be read, and one whose judge.toml is
    /// broken, since that may define the language of its sources.
    fn broken_folders(&self, tree: &Tree) -> impl Iterator<Item = (PathBuf, Error)> {
        let broken_settings = tree.folders.iter().filter_map(|folder| {
            let error = self.settings_files.layers(&[folder]).err()?;
            let is_first =
                folder == &tree.top || self.settings_files.layers(&[folder.parent()?]).is_ok();
            (is_first && !self.has_sources(folder)).then(|| (folder.clone(), error))
        });
        tree.unreadable.iter().cloned().chain(broken_settings)
    }
}

fn want(
    all: &mut BTreeMap<CaseName, Wanted>,
    Selector { location, cases }: Selector,
    is_optional: bool,
) {
    let new = Wanted { location: location.clone(), filters: Vec::new(), is_optional };
    let wanted = all.entry(CaseName::new(location.handle())).or_insert(new);
    wanted.filters.push(cases);
    if !is_optional {
        (wanted.location, wanted.is_optional) = (location, false);
    }
}

/// A script in a test folder is that folder's only source, and would be judged on its cases. It is
/// no problem if a source further up has them all.
fn remove_programs_among_cases(loaded: &mut Vec<Loaded>) -> Vec<NotJudged> {
    let mut highest: HashMap<PathBuf, PathBuf> = HashMap::new();
    for problem in loaded.iter().flat_map(|(selection, _)| &selection.problem) {
        let root = problem.root.as_ref().unwrap_or(&problem.folder);
        let is_below = |input: &Path| input.starts_with(root) && input.parent() != Some(root);
        for case in problem.cases.found.iter().filter(|case| is_below(&case.input)) {
            let known = highest.entry(case.input.clone()).or_insert_with(|| root.clone());
            if known.starts_with(root) {
                known.clone_from(root);
            }
        }
    }
    let is_among_cases = |(selection, source): &mut Loaded| {
        let (Ok(problem), Some(source)) = (&selection.problem, source) else { return false };
        let is_above = |folder: &PathBuf| {
            source.place.parent().is_some_and(|own| own != folder && own.starts_with(folder))
        };
        problem.cases.found.iter().all(|case| highest.get(&case.input).is_some_and(is_above))
    };
    let removed = loaded.extract_if(.., is_among_cases).filter_map(|(_, source)| source);
    removed.map(|source| Reason::AmongCases.of(source.path)).collect()
}

/// The files of a problem's cases, and those of other tools that hold cases.
fn files_of(problem: &Problem) -> impl Iterator<Item = &Path> {
    let cases = problem.cases.found.iter().flat_map(|it| [it.input.as_path(), it.expected.place()]);
    cases.chain(problem.settings_files.iter().map(PathBuf::as_path))
}
