//! Zip files of cases and packages, which are unpacked once into the cache.

mod archive;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use archive::{Archive, MOST_ENTRIES, inside};
use walkdir::WalkDir;

use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, ScratchFolder, Stamp};
use crate::support::text::shown;

/// As on Linux, which follows no more.
const LONGEST_CHAIN: usize = 40;

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip")) && !path.is_dir()
}

/// A zip, or one under the name that Kattis gives it.
pub fn is_archive(path: &Path) -> bool {
    is_zip(path) || (path.extension().is_some_and(|end| end == "kpp") && !path.is_dir())
}

/// The folder that holds what is in the archive.
pub fn unpack(path: &Path, cache: &Cache) -> Result<PathBuf> {
    path.metadata().on_file("read", path)?;
    let name = format!("{:016x}", files::fingerprint(Stamp::of(path)));
    let folder = cache.archives().join(name);
    if files::is_intact(&folder) {
        return Ok(folder);
    }
    let staging = ScratchFolder::new_in(&cache.scratch())?;
    extract(path, staging.path())
        .map_err(|error| error.during(&format!("cannot unpack {}:", shown(path))))?;
    files::seal(staging.path())?;
    // Another judge may have unpacked it meanwhile, and be using it.
    if !files::is_intact(&folder) {
        files::remove(&folder);
    }
    cache.build_log().folders_to_prune.insert(cache.archives());
    files::publish(staging.path(), &folder).map(|()| folder)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(cause.to_string())
        .help("download it again, or unpack it yourself and name the folder")
}

fn extract(zip: &Path, folder: &Path) -> Result<()> {
    let archive = Archive::open(zip)?;
    let mut links = BTreeMap::new();
    for member in &archive.members {
        let (place, path) = (member.place.as_path(), folder.join(&member.place));
        let name = place.display();
        let is_reserved = |name: &OsStr| files::is_reserved_on_windows(&name.to_string_lossy());
        if cfg!(windows) && place.iter().any(is_reserved) {
            return Err(refusal(format!("Windows cannot have a file called {name}")));
        } else if path.exists() || links.contains_key(place) {
            return Err(refusal(format!("it holds two files called {name}, letter case aside")));
        }
        files::create_parent(&path)?;
        let unreadable = |cause| damaged(format!("{name}: {cause}"));
        let content = archive.content(member)?;
        if member.is_link {
            links.insert(place, io::read_to_string(content.take(4096)).map_err(unreadable)?);
            continue;
        }
        // The size in the listing is only a claim.
        let copied = io::copy(&mut content.take(member.size + 1), &mut files::recreate(&path)?);
        if copied.map_err(unreadable)? > member.size {
            return Err(damaged(format!("{name} is larger than the archive says")));
        }
    }
    make_links(links, folder)
}

/// No symlink is ever made, so no entry can be written through one. A link to a folder becomes a
/// folder of hard links, and one that leads to another link waits for that.
fn make_links(mut links: BTreeMap<&Path, String>, folder: &Path) -> Result<()> {
    let mut room = MOST_ENTRIES;
    for _ in 0..LONGEST_CHAIN {
        // In path order, the links at or below a place come straight after it.
        let awaits_link = |real: &Path| {
            links.range(real..).next().is_some_and(|(place, _)| place.starts_with(real))
        };
        let ready = links.iter().filter_map(|(&place, target)| {
            let real = inside(&format!("{}/../{target}", place.display()))?;
            let is_ready =
                !target.starts_with('/') && !awaits_link(&real) && folder.join(&real).exists();
            is_ready.then_some((place, real))
        });
        let ready = Vec::from_iter(ready);
        if ready.is_empty() {
            let Some((place, target)) = links.first_key_value() else { return Ok(()) };
            let place = place.display();
            return Err(refusal(format!("{place} links to {target}, which is no file in it")));
        }
        for (place, real) in ready {
            link_files(&folder.join(real), &folder.join(place), &mut room)?;
            links.remove(place);
        }
    }
    Err(refusal(format!("it has a chain of {LONGEST_CHAIN} links or more")))
}

/// Links a file, or each file below a folder. `room` is how many more links may be made.
fn link_files(from: &Path, to: &Path, room: &mut usize) -> Result<()> {
    let too_many = || refusal(format!("its links come to over {MOST_ENTRIES} files"));
    for file in WalkDir::new(from).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        *room = room.checked_sub(1).ok_or_else(too_many)?;
        let below = file.path().strip_prefix(from).unwrap_or(Path::new(""));
        let link: PathBuf = to.iter().chain(below).collect();
        files::create_parent(&link)?;
        fs::hard_link(file.path(), &link).on_file("create", &link)?;
    }
    Ok(())
}

fn refusal(reason: String) -> Error {
    Error::new(reason).help("if you trust it, unpack it yourself and name the folder")
}
