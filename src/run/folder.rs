//! The scratch folder of one runner, and every file that is kept in it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, ScratchFolder};

#[derive(Clone, Copy, Debug)]
pub enum RunFile {
    /// An input that a generator printed or the shrinker proposed.
    NewInput,
    CleanNewInput,
    /// What the brute force, or the solution in its place, answered to a new input.
    NewAnswer,
    /// A case's input with its encoding and line ends made plain.
    CleanInput,
    /// The copies that a checker or an interactor is given, so that it cannot harm the real ones.
    InputCopy,
    AnswerCopy,
    /// What the solution printed, or what a testlib interactor wrote for the checker.
    Output,
    /// The folder in which a Kattis checker leaves its messages.
    Feedback,
    /// The input of a pass after the first.
    NextInput,
    /// A script of the judge's own.
    Script,
    /// The working folder of an interactor whose files the solution must not see.
    InteractorFolder,
}

/// A file or a folder of which a program finds a fresh copy in its working folder.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkingFile {
    pub original: PathBuf,
    /// The path of the copy within the working folder.
    pub name: PathBuf,
}

impl WorkingFile {
    pub fn contents_of(folder: &Path) -> Self {
        Self { original: folder.to_owned(), name: PathBuf::new() }
    }

    pub(super) fn copy_into(&self, working: &Path) -> Result<()> {
        for entry in WalkDir::new(&self.original).follow_links(true) {
            let entry = entry.map_err(io::Error::from).on_file("read", &self.original)?;
            let below = entry.path().strip_prefix(&self.original).unwrap_or(entry.path());
            let copy = PathBuf::from_iter(working.iter().chain(&self.name).chain(below));
            if entry.file_type().is_dir() {
                files::create_folder(&copy)?;
            } else {
                files::create_parent(&copy)?;
                files::remove(&copy);
                fs::copy(entry.path(), &copy).on_file("copy", entry.path())?;
            }
        }
        Ok(())
    }
}

pub struct RunFolder {
    pub(super) scratch: ScratchFolder,
    /// Where programs run. Nothing else in the folder can be reached from it by accident.
    pub(super) working: PathBuf,
}

impl RunFolder {
    pub(super) fn new_in(parent: &Path) -> Result<Self> {
        let scratch = ScratchFolder::new_in(parent)?;
        let working = scratch.path().join("run");
        files::create_folder(&working)?;
        Ok(Self { scratch, working })
    }

    pub fn path(&self, file: RunFile) -> PathBuf {
        self.scratch.path().join(match file {
            RunFile::NewInput => "new-input",
            RunFile::CleanNewInput => "clean-new-input",
            RunFile::NewAnswer => "new-answer",
            RunFile::CleanInput => "clean-input",
            RunFile::InputCopy => "input",
            RunFile::AnswerCopy => "answer",
            RunFile::Output => "output",
            RunFile::Feedback => "feedback/",
            RunFile::NextInput => "next-input",
            RunFile::Script => "script",
            RunFile::InteractorFolder => "interactor",
        })
    }

    pub fn write(&self, file: RunFile, content: &[u8]) -> Result<PathBuf> {
        let path = self.path(file);
        files::recreate(&path)?.write_all(content).on_file("write", &path)?;
        Ok(path)
    }

    /// Copies files into the working folder. Returns the names of what it then holds.
    pub(super) fn fill(&self, working_files: &[WorkingFile]) -> Result<Vec<PathBuf>> {
        if working_files.is_empty() {
            return Ok(Vec::new());
        }
        working_files.iter().try_for_each(|file| file.copy_into(&self.working))?;
        Ok(self.working_names())
    }

    /// In sorted order.
    fn working_names(&self) -> Vec<PathBuf> {
        let paths = files::children(&self.working);
        paths.iter().filter_map(|path| path.file_name()).map(PathBuf::from).collect()
    }

    /// Empties the working folder, since what one run leaves behind must not change the verdict
    /// of the next. Returns the names of what was there.
    ///
    /// It is an error if the disk is full, since the program may then have failed to write.
    pub(super) fn sweep(&self) -> Result<Vec<PathBuf>> {
        const NEARLY_NOTHING: u64 = 64 * 1024;
        let leftovers = self.working_names();
        let is_full =
            |folder| files::os::free_space(folder).is_some_and(|free| free < NEARLY_NOTHING);
        let was_full = !leftovers.is_empty() && is_full(&self.working);
        // Making the folder anew takes far longer than removing a few plain files does.
        let is_emptied =
            leftovers.iter().all(|name| fs::remove_file(self.working.join(name)).is_ok());
        if !is_emptied || !files::os::is_accessible(&self.working) {
            files::remove(&self.working);
            let _ = files::create_folder(&self.working);
        }
        if was_full {
            return Err(Error::file("write in", &self.working, &io::ErrorKind::StorageFull.into()));
        }
        Ok(leftovers)
    }
}
