//! Zip files of cases and packages, which are unpacked once into the cache.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use ::zip::ZipArchive;
use walkdir::WalkDir;

use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, ScratchFolder, Stamp};
use crate::support::limits::Bytes;
use crate::support::text::{escape, shown};

const MOST_ENTRIES: usize = 100_000;
/// As on Linux, which follows no more.
const LONGEST_CHAIN: usize = 40;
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
    let open = || File::open(zip).map(BufReader::new).on_file("read", zip);
    let mut archive = ZipArchive::new(open()?).map_err(damaged)?;
    let places = check_listing(&mut archive)?;
    check_names_differ(open()?, archive.central_directory_start())?;
    let mut links = BTreeMap::new();
    for (index, place) in places.iter().enumerate() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        if entry.is_dir() || place.as_os_str().is_empty() {
            continue;
        }
        let (path, size) = (folder.join(place), entry.size());
        let is_reserved = |name: &OsStr| files::is_reserved_on_windows(&name.to_string_lossy());
        if cfg!(windows) && place.iter().any(is_reserved) {
            return Err(refusal(format!("Windows cannot have a file called {}", place.display())));
        } else if path.exists() {
            let place = place.display();
            return Err(refusal(format!("it holds two files called {place}, letter case aside")));
        }
        files::create_parent(&path)?;
        if entry.is_symlink() {
            let target = io::read_to_string(entry.by_ref().take(4096)).map_err(damaged)?;
            links.insert(place.as_path(), target);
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

/// Refuses two files of one name, as an append leaves them. `ZipArchive` shows only the later one,
/// so the names are read from the central directory, which begins at `start`.
fn check_names_differ(mut directory: BufReader<File>, start: u64) -> Result<()> {
    let (mut header, mut seen) = ([0; 46], HashSet::new());
    directory.seek(SeekFrom::Start(start))?;
    while directory.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name.into()];
        directory.read_exact(&mut name)?;
        directory.seek_relative(i64::from(extra) + i64::from(comment))?;
        let is_folder = name.ends_with(b"/") || name.ends_with(b"\\");
        if !is_folder && let Some(name) = seen.replace(name) {
            return Err(refusal(format!("it holds two files called {}", escape(&name))));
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
