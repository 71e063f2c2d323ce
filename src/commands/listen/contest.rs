//! The folder for a contest's problems. Its letters must not meet those of another contest.

use super::import::read_origin;
use super::name::{index_in, is_used_in, numbered, slug};
use super::task::Task;
use crate::commands::new::{Destination, DestinationKind};
use crate::support::files;

/// In a flat folder whose letters are taken, that is a subfolder for this contest alone.
pub fn destination_for(task: &Task, here: &Destination) -> Destination {
    let (DestinationKind::Flat(folder), Some(letter)) = (&here.kind, index_in(&task.origin.title))
    else {
        return here.clone();
    };
    let contest = contest_of(&task.origin.url);
    let subfolders = files::children(folder).into_iter().filter(|path| path.is_dir());
    let mut known = [here.clone()].into_iter().chain(subfolders.map(|it| here.in_folder(it)));
    if let Some(begun) = known.find(|it| contests_in(it).iter().any(|it| it == contest)) {
        return begun;
    }
    if contests_in(here).is_empty() && !is_used_in(folder, &letter) {
        return here.clone();
    }
    let name = slug(if task.contest.is_empty() { "contest" } else { &task.contest });
    let mut new = numbered(&name, "-").map(|name| folder.join(name));
    here.in_folder(new.find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}

/// The contests of the lettered problems that were imported into a folder.
fn contests_in(destination: &Destination) -> Vec<String> {
    let names = destination.problem_names().into_iter();
    let origins = names.filter_map(|name| read_origin(&destination.settings_file(&name)));
    let lettered = origins.filter(|origin| index_in(&origin.title).is_some());
    lettered.map(|origin| contest_of(&origin.url).to_owned()).collect()
}

/// The URLs of a contest's problems differ only in their last part.
fn contest_of(url: &str) -> &str {
    url.trim_end_matches('/').rsplit_once('/').map_or(url, |(contest, _)| contest)
}
