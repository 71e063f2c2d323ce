//! Reading files as people save them, and writing them safely.

mod line_ends;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub mod os;
mod reader;
mod scratch;
mod seal;
mod stamp;
mod write;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use line_ends::LineEndCleaner;
pub use reader::{Form, TextFile, TextReader};
pub use scratch::{
    ScratchFile, ScratchFolder, clear_if_abandoned, remove, remove_unless_locked, unique_name,
};
pub use seal::{is_intact, seal};
pub use stamp::{Stamp, fingerprint};
pub use write::{
    create, create_folder, create_parent, publish, recreate, relocate, replace, write_if_different,
};

#[derive(Clone, Copy)]
pub enum Lock {
    Shared,
    /// Fails with `WouldBlock` if anyone else holds a lock.
    ExclusiveOrFail,
}

pub trait RealPath {
    /// Absolute and without links. On Windows it has no `\\?\` before it, which compilers misread.
    fn real(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Gives [`RealPath::real`] for many files, and resolves each of their folders only once.
#[derive(Default)]
pub struct RealPaths(RefCell<HashMap<PathBuf, Option<PathBuf>>>);

impl RealPaths {
    pub fn of(&self, path: &Path) -> Option<PathBuf> {
        let is_link = path.symlink_metadata().ok()?.is_symlink();
        let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !is_link) else {
            return path.real().ok();
        };
        let mut folders = self.0.borrow_mut();
        let real = folders.entry(folder.to_owned()).or_insert_with(|| folder.join(".").real().ok());
        Some(real.as_ref()?.join(name))
    }
}

/// Whether Windows cannot have a file of this name, or takes it for a device.
pub fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_lowercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    is_port
        || ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || name.ends_with(['.', ' '])
        || name.contains(|c: char| c.is_ascii_control() || "<>:\"|?*".contains(c))
}

/// The paths in a folder, sorted; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn home() -> Option<&'static Path> {
    static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::home_dir()?.real().ok());
    HOME.as_deref()
}

/// An absolute path with no `..` in it. Links are kept where that can be done.
pub fn normal(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.ancestors().find(|above| above.ends_with("..")) {
        Some(detour) => {
            Ok(detour.real()?.iter().chain(path.iter().skip(detour.iter().count())).collect())
        }
        None => Ok(path.iter().collect()),
    }
}

/// The way from `folder` to `path`, as a settings file would give it. Both are [`normal`].
pub fn path_from(folder: &Path, path: &Path) -> String {
    let mut ways = folder.ancestors().enumerate();
    let Some((up, below)) = ways.find_map(|(up, above)| Some((up, path.strip_prefix(above).ok()?)))
    else {
        return path.to_string_lossy().into_owned();
    };
    let parts =
        std::iter::repeat_n("..".into(), up).chain(below.iter().map(|it| it.to_string_lossy()));
    Some(Vec::from_iter(parts).join("/"))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| ".".to_owned())
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths = children(folder);
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    paths
}

pub fn is_script(path: &Path) -> bool {
    first_bytes(path).starts_with(b"#!")
}

/// Whether the file starts with bytes that text would not have.
pub fn is_binary(path: &Path) -> bool {
    first_bytes(path).windows(2).any(|pair| pair == [0, 0])
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // Opening a pipe could block for ever.
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        let _ = file.take(16).read_to_end(&mut start);
    }
    start
}
