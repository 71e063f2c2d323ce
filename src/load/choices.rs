//! Choosing among problems by a name, or by the start of one.

use super::location::Location;
use crate::support::error::{Error, Result};

/// The problem of this name, in any letter case.
pub fn by_name(locations: &[Location], name: &str) -> Result<Option<Location>> {
    only_match(locations, name, |word, name| word == name)
}

/// The problem of this name, or else the one whose name starts with it.
pub fn by_start(locations: &[Location], start: &str) -> Result<Option<Location>> {
    match by_name(locations, start)? {
        None if !start.is_empty() => only_match(locations, start, |word, it| word.starts_with(it)),
        found => Ok(found),
    }
}

fn only_match(
    locations: &[Location],
    name: &str,
    fits: fn(&str, &str) -> bool,
) -> Result<Option<Location>> {
    let lower = name.to_lowercase();
    let is_match =
        |it: &&Location| it.words().iter().any(|word| fits(&word.to_lowercase(), &lower));
    let mut found: Vec<Location> = locations.iter().filter(is_match).cloned().collect();
    if found.len() > 1 {
        return Err(several(name, &Vec::from_iter(found.iter().map(Location::handle))));
    }
    Ok(found.pop())
}

pub fn several(start: &str, handles: &[String]) -> Error {
    Error::new(format!("several problems start with `{start}`")).help(name_one(handles))
}

pub fn choices_help(locations: &[Location]) -> String {
    name_one(&Vec::from_iter(locations.iter().map(Location::handle)))
}

fn name_one(handles: &[String]) -> String {
    const LISTED: usize = 30;
    let more = if handles.len() > LISTED { ", ..." } else { "" };
    format!("name one: {}{more}", handles[..handles.len().min(LISTED)].join(", "))
}
