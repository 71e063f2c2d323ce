//! The files that a zip lists. Whatever the listing alone shows to be wrong is refused before any work.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord,
};

use super::{damaged, refusal};
use crate::support::error::{FileContext, Result};
use crate::support::limits::Bytes;

pub const MOST_ENTRIES: usize = 100_000;
const LARGEST: Bytes = Bytes::mib(4096);

pub struct Archive {
    zip: ZipArchive<FileReader>,
    pub members: Vec<Member>,
}

/// A file or a symlink.
pub struct Member {
    /// Its path below the archive's folder.
    pub place: PathBuf,
    pub size: u64,
    pub is_link: bool,
    is_deflated: bool,
    position: ZipArchiveEntryWayfinder,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let file = File::open(path).on_file("read", path)?;
        let zip = ZipArchive::from_file(file, &mut buffer).map_err(damaged)?;
        let (mut entries, mut members) = (zip.entries(&mut buffer), Vec::new());
        let mut count = 0;
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            count += 1;
            if count > MOST_ENTRIES {
                return Err(refusal(format!("its entries are over the limit of {MOST_ENTRIES}")));
            }
            members.extend(Member::of(&entry)?);
        }
        // Without zip64, the count that an archive states wraps at 2^16.
        if count as u16 != zip.entries_hint() as u16 {
            return Err(damaged("its list of files is not as long as it says"));
        }
        let total = Bytes(members.iter().map(|member| member.size).fold(0, u64::saturating_add));
        if total > LARGEST {
            return Err(refusal(format!("it holds {total}, over the limit of {LARGEST}")));
        }
        Ok(Self { zip, members })
    }

    /// Reading to the end checks the size and the checksum.
    pub fn content(&self, member: &Member) -> Result<impl Read> {
        let entry = self.zip.get_entry(member.position).map_err(damaged)?;
        let content: Box<dyn Read> = if member.is_deflated {
            Box::new(DeflateDecoder::new(entry.reader()))
        } else {
            Box::new(entry.reader())
        };
        Ok(entry.verifying_reader(content))
    }
}

impl Member {
    /// `None` for a folder.
    fn of(entry: &ZipFileHeaderRecord) -> Result<Option<Self>> {
        let name = name_of(entry);
        let place = inside(&name)
            .ok_or_else(|| refusal(format!("{name} would land outside its folder")))?;
        if name.ends_with(['/', '\\']) || place.as_os_str().is_empty() {
            return Ok(None);
        }
        let method = entry.compression_method();
        if entry.flags().is_encrypted() {
            return Err(refusal(format!("{name} has a password")));
        } else if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&method) {
            return Err(refusal(format!("{name} is compressed by {method}, and not by deflate")));
        }
        Ok(Some(Self {
            place,
            size: entry.uncompressed_size_hint(),
            // The Unix file type, which tools on Windows give a symlink too.
            is_link: entry.external_attributes() >> 28 == 0o12,
            is_deflated: method == CompressionMethod::DEFLATE,
            position: entry.wayfinder(),
        }))
    }
}

/// A zip does not say which code page a name is in, so a byte that is not UTF-8 is spelled `%E2`.
fn name_of(entry: &ZipFileHeaderRecord) -> String {
    let mut name = String::new();
    for chunk in entry.file_path().as_bytes().utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    name
}

/// An entry's name as a path that stays below its folder. Windows may have written backslashes.
pub fn inside(name: &str) -> Option<PathBuf> {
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
