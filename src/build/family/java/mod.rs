//! Java. The compiler is given copies of the source and of every class that it could use.
//!
//! That lets a file have another name than its public class, as on online judges, and lie in a
//! folder whose name would split a class path. It also means that javac can read nothing that the
//! judge does not know of.

mod class;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use class::{JavaOutline, as_path};
use walkdir::WalkDir;

use super::Compiler;
use crate::build::Build;
use crate::build::command::{Placeholders, option_values};
use crate::build::compilation::Compilation;
use crate::build::inputs::Inputs;
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::text::{matches_pattern, shown};

#[derive(Default)]
pub struct Java {
    /// Every file that would be used if it existed.
    candidates: BTreeSet<PathBuf>,
    /// Pairs of a copy and its original.
    copies: Vec<(PathBuf, PathBuf)>,
    /// The files beside the source that the compiler has not been given. A class there would win
    /// over one that `import java.util.*` supplies.
    held_back: Vec<Neighbour>,
}

struct Neighbour {
    path: PathBuf,
    copy: PathBuf,
    /// It has a `main`, so it is most likely another problem's solution.
    is_program: bool,
}

fn outline(path: &Path) -> Result<JavaOutline> {
    Ok(JavaOutline::of(&TextFile::clean(path).read_to_string()?))
}

/// Where the classes of each package are, around one source.
struct PackageFolders<'a> {
    package: PathBuf,
    /// The folder of the source's own package, even if it is not named after the package.
    folder: &'a Path,
}

impl PackageFolders<'_> {
    /// The real file for a path below the root of the packages.
    fn locate(&self, class_file: &Path) -> PathBuf {
        let levels =
            if self.folder.ends_with(&self.package) { self.package.iter().count() } else { 0 };
        match class_file.strip_prefix(&self.package) {
            Ok(inside) => self.folder.join(inside),
            Err(_) => self.folder.ancestors().nth(levels).unwrap_or(self.folder).join(class_file),
        }
    }
}

/// The files, below the root of the packages, that could declare a class which the code mentions.
fn class_files(outline: &JavaOutline) -> Vec<PathBuf> {
    let packages = || outline.imported_packages.iter().chain([&outline.package]);
    let mut classes = Vec::new();
    for name in outline.names.iter().map(|name| as_path(name)) {
        // In `a.b.c`, the class may be a, or b in the package a, or c in the package a.b.
        let first = name.iter().next().unwrap_or_default();
        classes.extend(packages().map(|package| as_path(package).join(first)));
        classes
            .extend(name.ancestors().filter(|start| start.iter().count() > 1).map(Path::to_owned));
    }
    classes.into_iter().map(|class| class.with_extension("java")).collect()
}

/// Where letter case is ignored, a variable `graph` must not pass for the class in `Graph.java`.
fn is_file_spelt_so(path: &Path) -> bool {
    path.is_file() && files::children(&path.with_file_name("")).iter().any(|entry| entry == path)
}

impl Java {
    fn copy(&mut self, original: &Path, copy: PathBuf) -> Result<()> {
        files::create_parent(&copy)?;
        TextFile::clean(original).copy_to(&copy)?;
        self.copies.push((copy, original.to_owned()));
        Ok(())
    }

    /// Copies the source and the classes of other folders that it may use.
    fn stage(&mut self, source: &Path, staging: &Path, values: &mut Placeholders) -> Result<()> {
        let main = outline(source)?;
        let folder = source.parent().unwrap_or(source);
        let folders = PackageFolders { package: as_path(&main.package), folder };
        let root = staging.join("classes");
        let copy = staging.join("main").join(main.file_stem()).with_extension("java");
        values.set("source", &copy);
        values.set("sourcepath", &root);
        self.copy(source, copy)?;

        self.candidates.insert(source.to_owned());
        let mut unread = vec![main];
        while let Some(mentioning) = unread.pop() {
            for class_file in class_files(&mentioning) {
                let (path, copy) = (folders.locate(&class_file), root.join(&class_file));
                if !self.candidates.insert(path.clone()) || !is_file_spelt_so(&path) {
                    continue;
                }
                let found = outline(&path)?;
                if path.parent() != Some(folder) {
                    self.copy(&path, copy)?;
                } else if found.classes.contains(&files::stem_of(&path)) {
                    self.held_back.push(Neighbour { path, copy, is_program: found.is_program() });
                }
                unread.push(found);
            }
        }
        Ok(())
    }

    /// Rewrites the compiler's messages to name the user's files instead of their copies.
    fn reword(&self, message: String) -> String {
        self.copies.iter().fold(message, |message, (copy, original)| {
            message.replace(&*copy.to_string_lossy(), &shown(original))
        })
    }
}

/// Whether javac's errors say that there is nothing of this name.
fn is_missing(name: &str, errors: &str) -> bool {
    let forms = [format!("*symbol: * {name}"), format!("*: package {name} does not exist")];
    errors.lines().any(|line| forms.iter().any(|form| matches_pattern(form, line)))
}

/// Makes stack traces name `source` and not its copy. A class file holds that name as a constant
/// with its length before it, and has no offsets that a longer one would upset.
fn rename_in_classes(build: &Path, copy: &Path, source: &Path) -> Result<()> {
    let constant =
        |name: &str| [&[1], &(name.len() as u16).to_be_bytes()[..], name.as_bytes()].concat();
    let (old, new) = (files::name_of(copy), files::name_of(source));
    // A class file spells the characters beyond 16 bits in a way of its own.
    if old == new || new.chars().any(|c| c.len_utf16() > 1) {
        return Ok(());
    }
    let (old, new) = (constant(&old), constant(&new));
    for class in WalkDir::new(build).into_iter().flatten().map(walkdir::DirEntry::into_path) {
        let mut bytes = fs::read(&class).unwrap_or_default();
        if let Some(at) = bytes.windows(old.len()).position(|part| part == old) {
            bytes.splice(at..at + old.len(), new.iter().copied());
            files::replace(&class, bytes.as_slice())?;
        }
    }
    Ok(())
}

impl Compiler for Java {
    fn relevant_variables(&self) -> Option<&'static str> {
        Some("CLASSPATH JAVA_HOME JAVA_VERSION")
    }

    fn class(&self, source: &Path) -> Result<String> {
        Ok(outline(source)?.main_class(source))
    }

    fn file_name(&self, source: &Path) -> Result<OsString> {
        Ok(format!("{}.java", outline(source)?.stem_for_upload(source)).into())
    }

    fn compile(
        &mut self,
        compilation: &Compilation,
        runner: &mut Runner,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        let source = &compilation.target.source.path;
        if self.copies.is_empty() {
            self.stage(source, compilation.staging(), values)?;
        }
        let messages =
            compilation.run(runner, &compilation.program(compilation.command_with(values)?))?;
        rename_in_classes(&values.build_folder(), &self.copies[0].0, source)?;
        Ok(messages.map_text(|text| self.reword(text)))
    }

    fn should_retry(&mut self, _compilation: &Compilation, errors: &str) -> bool {
        let is_needed =
            |it: &mut Neighbour| !it.is_program || is_missing(&files::stem_of(&it.path), errors);
        let needed = Vec::from_iter(self.held_back.extract_if(.., is_needed));
        !needed.is_empty() && needed.into_iter().all(|it| self.copy(&it.path, it.copy).is_ok())
    }

    fn list_inputs(
        &mut self,
        compilation: &Compilation,
        _runner: &mut Runner,
        _values: &Placeholders,
        inputs: &mut Inputs,
    ) -> Result<()> {
        const PATHS: [&str; 8] = [
            "-cp",
            "-classpath",
            "--class-path",
            "-sourcepath",
            "--source-path",
            "-processorpath",
            "--processor-path",
            "--module-path",
        ];
        inputs.paths.append(&mut self.candidates);
        // Whatever is on a path that the user gave may have been read.
        let mut lists = option_values(&compilation.command, &PATHS);
        if option_values(&compilation.command, &PATHS[..3]).is_empty() {
            lists.push(std::env::var_os("CLASSPATH").unwrap_or(".".into()).into());
        }
        for entry in lists.iter().flat_map(std::env::split_paths) {
            let folder = entry.parent().filter(|_| entry.ends_with("*")).unwrap_or(&entry);
            inputs.add_tree(&compilation.base.join(folder));
        }
        inputs.is_incomplete |= compilation.has_response_file();
        Ok(())
    }
}
