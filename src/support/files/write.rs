//! Writing files so that nobody ever sees half of one.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::{NamedTempFile, PersistError};

use super::{RealPath, ScratchFile, children, clear_if_abandoned, os};
use crate::support::error::{Error, FileContext, Result};
use crate::support::text::shown;

/// Writes a file that must not exist yet.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    match persist(stage(path, content)?, |file| file.persist_noclobber(path)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(Error::new(format!("{} already exists", shown(path)))
                .help("move or delete it first, or choose another name"))
        }
        persisted => persisted.on_file("write", path),
    }
}

/// Writes a file, replacing what was there.
pub fn replace(path: &Path, mut content: impl Read) -> Result<()> {
    let old = path.metadata().ok();
    // A rename would destroy a device or a pipe, and put a plain file in its place.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        let opened = File::options().write(true).open(path);
        return opened
            .and_then(|mut file| io::copy(&mut content, &mut file))
            .map(drop)
            .on_file("write", path);
    }
    // Write through a symlink, which a rename would replace.
    let path =
        if path.is_symlink() { path.real().on_file("write", path)? } else { path.to_owned() };
    let staged = stage(&path, content)?;
    if let Some(old) = old {
        let _ = staged.file.as_file().set_permissions(old.permissions());
    }
    persist(staged, |file| file.persist(&path)).on_file("write", &path)
}

/// Writes a small file of the cache unless it is there already, and undamaged.
pub fn write_if_different(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content) { Ok(()) } else { replace(path, content) }
}

fn persist(
    staged: ScratchFile,
    rename: impl Fn(NamedTempFile) -> Result<File, PersistError>,
) -> io::Result<()> {
    let mut file = Some(staged.file);
    os::retry_while_in_use(|| {
        let Some(Err(failure)) = file.take().map(&rename) else { return Ok(()) };
        file = Some(failure.file);
        Err(failure.error)
    })
}

/// Writes `content` to a hidden neighbour of `path`.
fn stage(path: &Path, mut content: impl Read) -> Result<ScratchFile> {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    create_folder(folder)?;
    if SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.to_owned())) {
        children(folder).iter().for_each(|neighbour| clear_if_abandoned(neighbour));
    }
    let mut staged = ScratchFile::new_in(folder).on_file("write", path)?;
    io::copy(&mut content, staged.file.as_file_mut()).on_file("write", path)?;
    Ok(staged)
}

/// Moves one of the judge's own files, replacing what was there.
pub fn relocate(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    // Renaming over an existing file would make ext4 flush the new file to disk.
    let _ = fs::remove_file(to);
    os::rename(from, to).on_file("write", to)
}

/// Moves a finished folder to a place that is named for its content.
pub fn publish(staged: &Path, folder: &Path) -> Result<()> {
    create_parent(folder)?;
    match os::rename(staged, folder) {
        // Another judge got there first.
        Err(_) if folder.is_dir() => Ok(()),
        moved => moved.on_file("create", folder),
    }
}

pub fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).on_file("create", path)
}

/// Opens an empty scratch file. Truncating the old one instead would make ext4 flush it to disk.
pub fn recreate(path: &Path) -> Result<File> {
    let _ = fs::remove_file(path);
    File::create(path).on_file("write", path)
}
