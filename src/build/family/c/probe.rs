//! Asking a C or C++ compiler about itself, with the very options that a build uses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{checked, stand_in};
use crate::build::command::Placeholders;
use crate::build::compilation::{Compilation, without_base};
use crate::build::stack::Linker;
use crate::build::{Build, BuildTarget, family};
use crate::run::{Run, Runner, find_executable};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files;
use crate::support::files::os::path_from_bytes;
use crate::support::text::{matches_any, printable};

#[derive(Hash)]
pub struct Installation {
    /// In the order in which they are searched, with those that do not exist yet at the end.
    pub include_folders: Vec<PathBuf>,
    pub library_folders: Vec<PathBuf>,
    /// The executables behind the compiler command, which may be only a wrapper.
    pub programs: Vec<PathBuf>,
    pub linker: Linker,
    /// What the judge adds to every command that reads headers.
    pub options: Vec<OsString>,
}

impl Installation {
    /// Keeps the checks of a debug build from changing how a program scales.
    pub fn bound_checks(&mut self, compilation: &Compilation) -> Result<()> {
        if let Some(folder) = checked::folder_if_needed(compilation, &self.include_folders)? {
            self.options.extend(["-isystem".into(), folder.clone().into()]);
            self.include_folders.insert(0, folder);
        }
        Ok(())
    }
}

/// The sources that the user's options add to the build.
pub fn other_sources(compilation: &Compilation) -> Vec<PathBuf> {
    let words = compilation.command[1..].iter().filter(|word| is_other_source(compilation, word));
    words.map(|word| compilation.base.join(word)).collect()
}

fn is_other_source(compilation: &Compilation, word: &OsString) -> bool {
    const SOURCES: [&str; 9] = ["c", "cc", "cp", "cpp", "cxx", "c++", "C", "CPP", "S"];
    let path = compilation.base.join(word);
    let is_source = path.extension().is_some_and(|end| SOURCES.iter().any(|known| end == *known));
    let is_force_included =
        compilation.command.windows(2).any(|pair| pair[0] == "-include" && pair[1] == *word);
    is_source && !is_force_included && path.is_file() && path != compilation.target.source.path
}

/// The build's command with `source` as its only source file.
pub fn command_for(
    compilation: &Compilation,
    values: &Placeholders,
    source: &Path,
) -> Result<Vec<OsString>> {
    let mut values = values.clone();
    values.set("source", source);
    values.set("binary", compilation.staging().join("scrap"));
    let mut argv = compilation.command_with(&values)?;
    let mut is_first = true;
    argv.retain(|word| {
        let is_wanted = word == source.as_os_str() && std::mem::take(&mut is_first);
        is_wanted || !is_other_source(compilation, word)
    });
    Ok(argv)
}

/// Runs only the preprocessor, which writes the depfile and prints its search paths to stderr.
pub fn run_preprocessor(
    compilation: &Compilation,
    runner: &mut Runner,
    values: &Placeholders,
    source: &Path,
    installation: Option<&Installation>,
) -> Result<Run> {
    files::remove(&values.deps_file());
    let argv = [
        command_for(compilation, values, source)?,
        installation.map(|found| found.options.clone()).unwrap_or_default(),
        ["-E", "-dD", "-v", "-w"].map(OsString::from).into(),
    ];
    runner.run(&compilation.program(argv.concat()), None, &mut std::io::sink())
}

pub fn installation(
    compilation: &Compilation,
    runner: &mut Runner,
    values: &Placeholders,
) -> Result<Option<Installation>> {
    let extension = compilation.target.source.path.extension().unwrap_or_default();
    let empty = compilation.staging().join("empty").with_extension(extension);
    files::recreate(&empty)?;
    let run = run_preprocessor(compilation, runner, values, &empty, None)?;
    files::remove(&values.deps_file());
    let Some(mut installation) = parse(&run.stderr.kept, compilation.base) else {
        return Ok(None);
    };
    if let Some(folder) = stand_in::folder_if_needed(compilation, &installation.include_folders)? {
        installation.options = vec!["-idirafter".into(), folder.clone().into()];
        installation.include_folders.push(folder);
    }
    Ok(Some(installation))
}

/// A source after the preprocessor, with its line markers and macro definitions.
pub struct Preprocessed {
    pub output: Vec<u8>,
    /// What the paths in it are relative to.
    pub base: PathBuf,
    pub include_folders: Vec<PathBuf>,
}

pub fn preprocess(
    runner: &mut Runner,
    cache: &Cache,
    target: &BuildTarget,
) -> Result<Build<Preprocessed>> {
    const END_OF_SEARCH_LIST: &str = "End of search list.\n";
    let (compilation, values) = family::query(cache, target)?;
    let found = installation(&compilation, runner, &values)?;
    let run = run_preprocessor(&compilation, runner, &values, &target.source.path, found.as_ref())?;
    let output = std::fs::read(compilation.staging().join("scrap"));
    Ok(match (parse(&run.stderr.kept, compilation.base), output) {
        (Some(Installation { include_folders, .. }), Ok(output)) if run.succeeded() => {
            Build::Ready(Preprocessed {
                output,
                base: compilation.base.to_owned(),
                include_folders,
            })
        }
        _ => {
            let messages = without_base(&printable(&run.stderr.kept), compilation.base);
            compilation.check_machine(&messages)?;
            Build::Rejected(
                messages.rsplit(END_OF_SEARCH_LIST).next().unwrap_or_default().to_owned(),
            )
        }
    })
}

pub fn include_folders(
    runner: &mut Runner,
    cache: &Cache,
    target: &BuildTarget,
) -> Result<Vec<PathBuf>> {
    let (compilation, values) = family::query(cache, target)?;
    Ok(installation(&compilation, runner, &values)?
        .map(|found| found.include_folders)
        .unwrap_or_default())
}

fn parse(messages: &[u8], base: &Path) -> Option<Installation> {
    let lines: Vec<&[u8]> =
        messages.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    let start = lines.iter().position(|line| line.ends_with(b"search starts here:"))?;
    let end = lines.iter().position(|line| *line == b"End of search list.")?;
    let after =
        |prefix: &'static [u8]| lines.iter().filter_map(move |line| line.strip_prefix(prefix));

    let searched = lines.get(start..end)?.iter().filter_map(|line| line.strip_prefix(b" "));
    let missing =
        after(b"ignoring nonexistent directory \"").filter_map(|rest| rest.strip_suffix(b"\""));
    let libraries = after(b"LIBRARY_PATH=")
        .flat_map(|list| std::env::split_paths(&path_from_bytes(list)).collect::<Vec<_>>());
    let commands = lines[..start].iter().filter_map(|line| line.strip_prefix(b" "));
    let programs = commands.filter_map(|line| shlex::bytes::Shlex::new(line).next());
    let tools = ["as", "ld"].into_iter().filter_map(|tool| find_executable(Path::new(tool)));
    let path = |bytes: &[u8]| base.join(path_from_bytes(bytes));
    let target = String::from_utf8_lossy(after(b"Target: ").next().unwrap_or_default());
    Some(Installation {
        linker: Linker::new(target.ends_with("-msvc"), matches_any("mingw32 i*86-*", &target)),
        options: Vec::new(),
        include_folders: searched.chain(missing).map(path).collect(),
        library_folders: libraries.map(|folder| base.join(folder)).collect(),
        programs: programs
            .map(|word| path(&word))
            .filter(|path| path.is_file())
            .chain(tools)
            .collect(),
    })
}
