//! The name of an imported problem, which any system accepts and no other problem has.

use std::path::Path;

use crate::commands::new::{Destination, DestinationKind};
use crate::commands::scaffold::is_reserved;
use crate::support::files;

pub fn free_name(destination: &Destination, title: &str) -> String {
    let slug = slug(title);
    let free = match &destination.kind {
        DestinationKind::Project(project) => numbered(&slug, "-").find(|name| {
            [project.problems(), project.testdata()]
                .iter()
                .all(|parent| parent.join(name).symlink_metadata().is_err())
        }),
        // With a hyphen, the cases of `a-climb` would start with the name of `A`.
        DestinationKind::Flat(folder) => {
            let joined: String = slug.split('-').map(capitalised).collect();
            let mut names = index_in(title).into_iter().chain(numbered(&joined, ""));
            names.find(|name| !is_used_in(folder, name))
        }
    };
    free.unwrap_or(slug)
}

pub fn numbered(base: &str, separator: &str) -> impl Iterator<Item = String> {
    let others = (2..).map(move |number: u64| format!("{base}{separator}{number}"));
    std::iter::once(base.to_owned()).chain(others)
}

/// The `B` of "B. Climb" or "B - Climb", or the `C2` of "C2. Climb (hard)".
pub fn index_in(title: &str) -> Option<String> {
    let (index, _) = title
        .split_once(". ")
        .into_iter()
        .chain(title.split_once(" - "))
        .min_by_key(|(index, _)| index.len())?;
    let is_index = index.len() <= 2
        && index.starts_with(|c: char| c.is_ascii_uppercase())
        && index.chars().all(|c| c.is_ascii_alphanumeric());
    is_index.then(|| index.to_owned())
}

/// Whether any file here would count as named for a source of this name.
pub fn is_used_in(folder: &Path, name: &str) -> bool {
    files::children(folder).iter().any(|path| {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let rest = file_name.strip_prefix(&name.to_lowercase());
        // A compiled `a.out` is nobody's.
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic)) && !files::is_binary(path)
    })
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn slug(title: &str) -> String {
    const MAX_CHARS: usize = 48;

    let lower = title.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(MAX_CHARS).collect();
    match slug.trim_end_matches('-') {
        "" => "problem".to_owned(),
        slug if files::is_reserved_on_windows(slug) || is_reserved(slug) => {
            format!("{slug}-problem")
        }
        slug => slug.to_owned(),
    }
}
