//! Zip files of cases and packages, which are unpacked once into the cache.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use ::zip::ZipArchive;
use walkdir::WalkDir;

use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, ScratchFolder, Stamp};
use crate::support::limits::Bytes;
use crate::support::text::shown;

const MOST_ENTRIES: usize = 100_000;
const LARGEST: Bytes = Bytes::mib(4096);

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip")) && !path.is_dir()
}

/// A zip, or one under the name that Kattis gives it.
pub fn is_archive(path: &Path) -> bool {
    is_zip(path) || (path.extension().is_some_and(|end| end == "kpp") && !path.is_dir())
}

/// The folder that holds what is in the archive.
pub fn unpack(path: &Path, cache: &Cache) -> Result<PathBuf> {
    let file = File::open(path).on_file("read", path)?;
    let name = format!("{:016x}", files::fingerprint(Stamp::of(path)));
    let folder = cache.archives().join(name);
    if files::is_intact(&folder) {
        return Ok(folder);
    }
    let staging = ScratchFolder::new_in(&cache.scratch())?;
    extract(file, staging.path())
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

fn extract(file: File, folder: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let places = check_listing(&mut archive)?;
    let mut links = Vec::new();
    for (index, place) in places.iter().enumerate() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        if entry.is_dir() || place.as_os_str().is_empty() {
            continue;
        }
        let (path, size) = (folder.join(place), entry.size());
        let is_reserved = |name: &OsStr| files::is_reserved_on_windows(&name.to_string_lossy());
        if cfg!(windows) && place.iter().any(is_reserved) {
            return Err(refusal(format!("Windows cannot have a file called {}", place.display())));
        } else if path.exists() && !places[..index].contains(place) {
            return Err(refusal(format!(
                "{} differs from another of its files only in letter case",
                place.display()
            )));
        }
        files::create_parent(&path)?;
        if entry.is_symlink() {
            links.push((place, io::read_to_string(entry.by_ref().take(4096)).map_err(damaged)?));
            continue;
        }
        // The size in the listing is only a claim.
        let copied = io::copy(&mut entry.by_ref().take(size + 1), &mut files::recreate(&path)?);
        if copied.map_err(|cause| damaged(format!("{}: {cause}", place.display())))? > size {
            return Err(damaged(format!("{} is larger than the archive says", place.display())));
        }
    }
    make_links(links, folder)
}

/// No symlink is ever made, so no entry can be written through one. A link to a folder becomes a
/// folder of hard links, and one that leads to another link waits for that.
fn make_links(mut links: Vec<(&PathBuf, String)>, folder: &Path) -> Result<()> {
    let real = |(place, target): &(&PathBuf, String)| {
        inside(&format!("{}/../{target}", place.display()))
            .filter(|real| !target.starts_with('/') && !place.starts_with(real))
    };
    let mut room = MOST_ENTRIES;
    while let Some(first) = links.first() {
        let is_ready = |real: &PathBuf| {
            let path = folder.join(real);
            path.is_file()
                || (path.is_dir() && !links.iter().any(|(place, _)| place.starts_with(real)))
        };
        let (place, target) = (first.0.display(), &first.1);
        let unresolved = || refusal(format!("{place} links to {target}, which is no file in it"));
        let mut ready = links
            .iter()
            .enumerate()
            .filter_map(|(at, link)| Some((at, real(link).filter(is_ready)?)));
        let (at, real) = ready.next().ok_or_else(unresolved)?;
        let (from, to) = (folder.join(real), folder.join(links.swap_remove(at).0));
        for file in
            WalkDir::new(&from).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            room = room
                .checked_sub(1)
                .ok_or_else(|| refusal(format!("its links come to over {MOST_ENTRIES} files")))?;
            let link: PathBuf =
                to.iter().chain(file.path().strip_prefix(&from).unwrap_or(Path::new(""))).collect();
            files::create_parent(&link)?;
            fs::hard_link(file.path(), &link).on_file("create", &link)?;
        }
    }
    Ok(())
}

/// Where each entry goes. Whatever the listing alone shows to be wrong is refused before any work.
fn check_listing(archive: &mut ZipArchive<BufReader<File>>) -> Result<Vec<PathBuf>> {
    if archive.len() > MOST_ENTRIES {
        return Err(refusal(format!(
            "it has {} entries, over the limit of {MOST_ENTRIES}",
            archive.len()
        )));
    }
    let (mut places, mut total) = (Vec::new(), Bytes(0));
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = entry.name();
        places.push(
            inside(name).ok_or_else(|| refusal(format!("{name} would land outside its folder")))?,
        );
        total = Bytes(total.0.saturating_add(entry.size()));
    }
    if total > LARGEST {
        return Err(refusal(format!("it holds {total}, over the limit of {LARGEST}")));
    }
    Ok(places)
}

fn refusal(reason: String) -> Error {
    Error::new(reason).help("if you trust it, unpack it yourself and name the folder")
}

/// An entry's name as a path that stays below its folder. Windows may have written backslashes.
fn inside(name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    let has_drive = matches!(name.as_bytes(), [_, b':', ..]);
    for part in Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    (!has_drive).then_some(path)
}
