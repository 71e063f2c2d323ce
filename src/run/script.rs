//! A source that its interpreter reads anew on each run, and that an editor may save meanwhile.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{ScratchFile, Stamp, TextFile};
use crate::support::text::shown;

#[derive(Debug)]
pub struct Script {
    pub(super) path: PathBuf,
    stamp: Option<Stamp>,
    text: Vec<u8>,
    /// The files that it imports as it runs, of which there are no copies.
    modules: Vec<(Option<Stamp>, PathBuf)>,
    /// Is made only once the file has been saved.
    copy: OnceLock<Result<ScratchFile>>,
}

impl Script {
    pub fn read(path: &Path, modules: Vec<PathBuf>) -> Result<Self> {
        let stamp = Stamp::of(path);
        let text = TextFile::raw(path).read_all()?;
        let modules = modules.into_iter().map(|module| (Stamp::of(&module), module)).collect();
        Ok(Self { path: path.to_owned(), stamp, text, modules, copy: OnceLock::new() })
    }

    pub(super) fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp
    }

    pub(super) fn check_modules(&self) -> Result<()> {
        match self.modules.iter().find(|(stamp, module)| Stamp::of(module) != *stamp) {
            Some((_, module)) => {
                Err(Error::new(format!("{} was saved during the run", shown(module)))
                    .help("run the command again"))
            }
            None => Ok(()),
        }
    }

    /// A hidden file with the text as it was read. It lies beside the source, where it finds the
    /// same modules and files.
    pub(super) fn original(&self) -> Result<&Path> {
        let write = || {
            let folder = self.path.parent().unwrap_or(&self.path);
            let extension = self.path.extension().unwrap_or_default();
            let mut copy =
                ScratchFile::with_extension(folder, extension).on_file("write in", folder)?;
            copy.file.write_all(&self.text).on_file("write in", folder).map(|()| copy)
        };
        self.copy.get_or_init(write).as_ref().map(|copy| copy.file.path()).map_err(Error::clone)
    }
}
