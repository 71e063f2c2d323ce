//! What files and folders are like on Windows.

use std::fs::{self, File, Metadata};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Security::{
    CheckTokenMembership, EqualSid, GetFileSecurityW, GetSecurityDescriptorOwner,
    GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES};

use super::Lock;

/// Copying over a file keeps the source's modification time and the target's creation time.
pub const STAMPS_SHOW_EVERY_WRITE: bool = false;

/// The creation time, which a new save usually changes. The real file id needs an open handle.
pub fn file_id(file: &Metadata) -> u64 {
    file.creation_time()
}

pub fn change_time(file: &Metadata) -> Option<SystemTime> {
    file.modified().ok()
}

/// A path as a tool printed it, or as `as_encoded_bytes` gave it.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Where this user's programs keep their caches.
pub fn user_caches() -> Option<PathBuf> {
    folder_in("XDG_CACHE_HOME").or_else(|| folder_in("LOCALAPPDATA"))
}

pub fn user_settings() -> Option<PathBuf> {
    folder_in("XDG_CONFIG_HOME").or_else(|| folder_in("APPDATA"))
}

/// Not needed on Windows, where linkers report a full disk themselves.
pub fn free_space(_path: &Path) -> Option<u64> {
    None
}

/// The temporary folder is the user's own already.
pub fn private_temp_folder() -> Option<PathBuf> {
    Some(env::temp_dir().join("knight-judge"))
}

/// A folder that is marked read-only can be written in all the same.
pub fn is_accessible(folder: &Path) -> bool {
    folder.is_dir()
}

pub fn make_accessible(_path: &Path) {}

pub fn touch(folder: &Path) -> io::Result<()> {
    let handle = File::options()
        .access_mode(FILE_WRITE_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(folder)?;
    handle.set_modified(SystemTime::now())
}

fn is_in_use(error: &io::Error) -> bool {
    error
        .raw_os_error()
        .is_some_and(|code| [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].contains(&(code as u32)))
}

/// Tries again and again, since a virus scanner or an indexer opens new files for a moment.
fn retry_for<T>(seconds: u32, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..50 * seconds {
        match attempt() {
            Err(error) if is_in_use(&error) => thread::sleep(Duration::from_millis(20)),
            done => return done,
        }
    }
    attempt().map_err(|error| match is_in_use(&error) {
        true => io::Error::new(
            io::ErrorKind::ResourceBusy,
            "it is open in another program, or read-only",
        ),
        false => error,
    })
}

pub fn retry_while_in_use<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry_for(1, attempt)
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // A folder cannot be moved until the scanner is done with every program in it.
    let seconds = if from.is_dir() && !to.exists() { 30 } else { 1 };
    retry_for(seconds, || fs::rename(from, to))
}

/// Locks a file or a folder until the result is closed, however its holder ends.
///
/// An open handle is the lock. Opening with no sharing tests whether anyone else holds one.
pub fn lock(path: &Path, lock: Lock) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    if let Lock::ExclusiveOrFail = lock {
        let alone = options.clone().share_mode(0).open(path);
        alone.map_err(
            |error| if is_in_use(&error) { io::ErrorKind::WouldBlock.into() } else { error },
        )?;
    }
    retry_while_in_use(|| options.open(path))
}

/// Creates a file if need be, and locks it. Fails with `WouldBlock` if anyone else has done so.
pub fn lock_file(path: &Path) -> io::Result<File> {
    let is_shared =
        |error: &io::Error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32);
    let alone = File::options().create(true).append(true).share_mode(0).open(path);
    alone.map_err(|error| if is_shared(&error) { io::ErrorKind::WouldBlock.into() } else { error })
}

/// Whether the file has an owner that is neither the user who runs the judge nor one of their groups.
#[allow(unsafe_code)]
pub fn is_another_users(path: &Path) -> bool {
    let name = Vec::from_iter(path.as_os_str().encode_wide().chain([0]));
    // A descriptor with nothing but an owner takes under 100 bytes.
    let mut buffer = [0_u64; 64];
    let (size, descriptor) = (size_of_val(&buffer) as u32, buffer.as_mut_ptr().cast());
    let (mut owner, mut needed, mut is_default, mut is_member) = (ptr::null_mut(), 0, 0, 0);
    // SAFETY: `name` ends in a zero, `descriptor` has `size` aligned bytes, and `owner` points into
    // it. Each call runs only if the one before it has filled in what it reads.
    unsafe {
        GetFileSecurityW(name.as_ptr(), OWNER_SECURITY_INFORMATION, descriptor, size, &mut needed)
            != 0
            && GetSecurityDescriptorOwner(descriptor, &mut owner, &mut is_default) != 0
            && !owner.is_null()
            && CheckTokenMembership(ptr::null_mut(), owner, &mut is_member) != 0
            && is_member == 0
            && !is_own_user(owner)
    }
}

/// Wine does not count the user as a member of their own token, as Windows does.
///
/// # Safety
///
/// `owner` must point to a valid SID.
#[allow(unsafe_code)]
unsafe fn is_own_user(owner: PSID) -> bool {
    // What `GetCurrentProcessToken` gives, which is no function of any library.
    let token = ptr::without_provenance_mut(-4_isize as usize);
    let (mut buffer, mut needed) = ([0_u64; 32], 0);
    let (size, user) = (size_of_val(&buffer) as u32, buffer.as_mut_ptr().cast::<TOKEN_USER>());
    // SAFETY: `user` has `size` aligned bytes, and is read only once the call has filled them.
    unsafe {
        GetTokenInformation(token, TokenUser, user.cast(), size, &mut needed) != 0
            && EqualSid(owner, (*user).User.Sid) != 0
    }
}
