//! Writing files so that nobody ever sees half of one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::scratch::unique_name;
use crate::error::{Error, FileContext, Result};
use crate::text::shown;

/// Writes a file that must not exist yet.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    let staged = stage(path, content)?;
    // Unlike a rename, a link refuses to replace its target. Some file systems have none.
    let linked = fs::hard_link(&staged, path);
    let published = match linked {
        Ok(()) => Ok(()),
        Err(_) if path.symlink_metadata().is_ok() => {
            Err(Error::new(format!("{} already exists", shown(path)))
                .help("move or delete it first, or choose another name"))
        }
        Err(_) => fs::rename(&staged, path).on_file("write", path),
    };
    let _ = fs::remove_file(&staged);
    published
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
    // Likewise, write through a symlink rather than over it.
    let path = if path.is_symlink() {
        path.canonicalize().on_file("write", path)?
    } else {
        path.to_owned()
    };
    let staged = stage(&path, content)?;
    if let Some(old) = old {
        let _ = fs::set_permissions(&staged, old.permissions());
    }
    fs::rename(&staged, &path)
        .on_file("write", &path)
        .inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// Writes `content` to a hidden neighbour of `path`.
fn stage(path: &Path, mut content: impl Read) -> Result<PathBuf> {
    let staged = path.with_file_name(format!(".judge-{}", unique_name()));
    create_parent(path)?;
    File::create_new(&staged)
        .and_then(|mut file| io::copy(&mut content, &mut file))
        .on_file("write", path)
        .inspect_err(|_| drop(fs::remove_file(&staged)))?;
    Ok(staged)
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
