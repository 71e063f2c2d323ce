//! A package's programs: files or folders, with their scripts, included files and constants.
//!
//! A plain file or folder is built where it lies. Anything else is first put together in the cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{dialect, entries};
use crate::load::kattis::{Assembler, Restrictions};
use crate::load::naming;
use crate::problem::settings::{Family, Language, Settings};
use crate::problem::{Role, Source};
use crate::run::WorkingFile;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::TextFile;
use crate::support::files::name_of;
use crate::support::text::{matches_any, shown};

/// The files of a program: from the path within it to the path on disk.
pub type Files = BTreeMap<PathBuf, PathBuf>;

pub struct ProgramLoader<'a> {
    settings: &'a Settings,
    /// The package's folder.
    pub folder: &'a Path,
    /// `None` outside Kattis packages, where programs are built as they are.
    kattis: Option<(Assembler<'a>, &'a Restrictions)>,
}

/// The language and the entry point that a package declares for a program.
#[derive(Default)]
pub struct Declared {
    pub language: Option<String>,
    pub entry: Option<String>,
}

impl<'a> ProgramLoader<'a> {
    pub fn plain(settings: &'a Settings, folder: &'a Path) -> Self {
        Self { settings, folder, kattis: None }
    }

    pub fn for_kattis(
        settings: &'a Settings,
        assembler: Assembler<'a>,
        restrictions: &'a Restrictions,
    ) -> Self {
        Self { settings, folder: assembler.folder, kattis: Some((assembler, restrictions)) }
    }

    pub fn load(&self, path: &Path, role: Role, declared: &Declared) -> Result<Source> {
        let path = &std::path::absolute(path).on_file("read", path)?;
        path.metadata().on_file("read", path)?;
        let mut files = self.files_of(path);
        let scripts = files.keys().filter(|file| file.ends_with("build") || file.ends_with("run"));
        if let Some((assembler, _)) = &self.kattis
            && path.is_dir()
            && role != Role::Main
            && let Some(script) = scripts.min_by_key(|file| file.iter().count())
        {
            let copy = assembler.assemble(&files)?.join(script);
            let source = Source::in_language(&copy, Language::of_scripts(), role, self.settings);
            let working_files = Vec::from_iter(copy.parent().map(WorkingFile::contents_of));
            return Ok(Source { working_files, ..source });
        }

        let (code, mut language) = self.language(path, &files, declared)?;
        let mut included = Files::new();
        if let Some((_, restrictions)) = self.kattis
            && role == Role::Main
        {
            restrictions.check(path, &code, &files)?;
            included = self.included(&code);
        }
        let mut own = entry(&files, &language, declared.entry.as_deref());
        if own.is_none()
            && matches_any("java kotlin", &language.name)
            && let Some(class) = &declared.entry
        {
            own = file_of_class(&files, &language, class);
            dialect::start_at_class(&mut language, class);
        }
        // An included main file is a driver that calls the submission, so it is the entry point.
        let driver = entry(&included, &language, None).filter(|file| is_main(file));
        let entry = driver.or(own).ok_or_else(|| no_entry(path, declared))?;
        // A source outside the package is built in place, so that it finds the user's library,
        // unless the included code has to import it from the copy.
        let is_imported_by_included =
            language.family != Family::C && included.keys().any(|file| language.covers(file));
        let builds_in_place = !path.starts_with(self.folder) && !is_imported_by_included;
        let mut copied = if builds_in_place { Files::new() } else { files.clone() };
        copied.extend(included.clone());
        files.extend(included.clone());
        let assembler = self.kattis.as_ref().map(|(assembler, _)| assembler);
        let assembler =
            assembler.filter(|assembler| !included.is_empty() || assembler.alters(&copied));
        let copy = assembler.map(|assembler| assembler.assemble(&copied)).transpose()?;
        let real = |file: &PathBuf| match &copy {
            Some(folder) if copied.contains_key(file) => folder.join(file),
            _ => files[file].clone(),
        };
        let mut source = Source::in_language(&real(&entry), language, role, self.settings);
        // The compilers of other languages find a program's other files for themselves.
        if source.language.family == Family::C || matches_any("go kotlin", &source.language.name) {
            let others =
                files.keys().filter(|file| **file != entry && source.language.covers(file));
            let others: Vec<String> =
                others.map(|file| real(file).to_string_lossy().into_owned()).collect();
            source.language.reads.iter_mut().for_each(|reads| reads.extend(others.clone()));
            source.language.flags.splice(0..0, others);
        }
        if let Some(folder) = copy.as_ref().filter(|_| source.language.family == Family::C) {
            source.language.flags.push(format!("-I{}", folder.display()));
        }
        // Kattis promises these two kinds of program their own files.
        if self.kattis.is_some() && matches!(role, Role::Main | Role::Validator) {
            let in_place =
                |name: &PathBuf| WorkingFile { original: real(name), name: name.clone() };
            source.working_files = files.keys().map(in_place).collect();
        }
        Ok(source)
    }

    /// The declared language, or else the most common one among the program's files. It comes with
    /// its code in Kattis's table of languages.
    fn language(
        &self,
        path: &Path,
        files: &Files,
        declared: &Declared,
    ) -> Result<(String, Language)> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for code in files.iter().filter_map(|(file, real)| self.language_of(file, real)) {
            *counts.entry(code).or_default() += 1;
        }
        let most_common = counts.into_iter().max_by_key(|&(_, count)| count).map(|(code, _)| code);
        let code = match declared.language.as_deref().or(most_common) {
            Some("python") => "python3",
            Some(code) => code,
            None => {
                let extension = files.keys().find_map(|file| file.extension()).unwrap_or_default();
                return Err(dialect::not_set_up(&format!(".{} files", extension.display())));
            }
        };
        let mut language = dialect::named(&self.settings.solution_languages, code)?;
        if language.family == Family::Python {
            language.extensions.extend(["py2", "py3"].map(str::to_owned));
        }
        if self.kattis.is_some() && path.starts_with(self.folder) {
            dialect::as_on_kattis(&mut language);
        }
        Ok((code.to_owned(), language))
    }

    /// The name of one file's language.
    fn language_of(&self, file: &Path, real: &Path) -> Option<&str> {
        Some(match file.extension()?.to_str()? {
            "py" if asks_for_python_2(real) => "python2",
            "py2" => "python2",
            "py3" => "python",
            _ => &self.settings.languages.for_source(file).ok()?.name,
        })
    }

    /// The files in `include/` that a Kattis package adds to every submission in this language.
    fn included(&self, code: &str) -> Files {
        let folders = [code, "default"].map(|name| self.folder.join("include").join(name));
        let folder = folders.iter().find(|folder| folder.is_dir());
        folder.map(|folder| self.files_of(folder)).unwrap_or_default()
    }

    fn files_of(&self, program: &Path) -> Files {
        let base = if program.is_dir() { program } else { program.parent().unwrap_or(program) };
        let counts = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !naming::is_hidden_or_backup(&name_of(entry.path()))
        };
        let walk = WalkDir::new(program).follow_links(true).into_iter().filter_entry(counts);
        let files = walk.flatten().filter(|entry| entry.file_type().is_file());
        let paths = files.map(walkdir::DirEntry::into_path);
        paths.filter_map(|file| Some((file.strip_prefix(base).ok()?.to_owned(), file))).collect()
    }

    /// The programs in a folder such as `input_validators`, apart from stray files.
    pub fn programs_in(&self, folder: &Path) -> Vec<PathBuf> {
        let is_stray = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            let is_note =
                matches_any("template md txt yaml h hpp pyc class o exe desc", &extension);
            if path.is_dir() {
                entries(path).is_empty() || path.ends_with("__pycache__")
            } else {
                is_note || extension.is_empty()
            }
        };
        entries(folder)
            .into_iter()
            .filter(|path| !naming::is_hidden_or_backup(&name_of(path)) && !is_stray(path))
            .collect()
    }
}

fn asks_for_python_2(script: &Path) -> bool {
    let text = TextFile::clean(script).read_to_string().unwrap_or_default();
    text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

fn is_main(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem == "__main__" || stem.eq_ignore_ascii_case("main"))
}

/// The file that the compiler or the interpreter is given.
fn entry(files: &Files, language: &Language, declared: Option<&str>) -> Option<PathBuf> {
    let sources = files.iter().filter(|(file, _)| language.covers(file) || files.len() == 1);
    let is_declared = |file: &Path| {
        declared.is_none_or(|name| {
            file == Path::new(name) || file.with_extension("") == Path::new(name)
        })
    };
    let has_main = |real: &Path| {
        TextFile::clean(real).read_to_string().is_ok_and(|text| text.contains("main"))
    };
    let rank = |(file, real): &(&PathBuf, &PathBuf)| {
        (!is_main(file), !has_main(real), file.iter().count())
    };
    sources.filter(|(file, _)| is_declared(file)).min_by_key(rank).map(|(file, _)| file.clone())
}

/// The source of a JVM class such as `solver.Main`. Kotlin names that of `main.kt` `MainKt`.
fn file_of_class(files: &Files, language: &Language, class: &str) -> Option<PathBuf> {
    let name = class.rsplit('.').next()?;
    let is_named = |file: &Path| {
        let stem = file.file_stem().unwrap_or_default();
        stem.eq_ignore_ascii_case(name.strip_suffix("Kt").unwrap_or(name))
    };
    let mentions = |real: &Path| {
        TextFile::clean(real).read_to_string().is_ok_and(|text| {
            ["class", "object"].iter().any(|keyword| text.contains(&format!("{keyword} {name}")))
        })
    };
    let sources = files.iter().filter(|(file, _)| language.covers(file));
    let candidates = sources.filter(|(file, real)| is_named(file) || mentions(real));
    candidates.min_by_key(|(file, _)| !is_named(file)).map(|(file, _)| file.clone())
}

fn no_entry(path: &Path, declared: &Declared) -> Error {
    let file = declared.entry.as_deref().unwrap_or("source file");
    Error::new(format!("{} has no {file}", shown(path)))
        .help("check its language and its entry point")
}
