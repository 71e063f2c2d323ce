//! Running a compiler, unless the store already has what it would produce.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::command::Placeholders;
use super::family::{self, Compiler};
use super::inputs::{Inputs, Record};
use super::store::Store;
use super::uses::{folders_near, neighbours};
use super::{Build, BuildTarget, Profile, toolchain, warnings};
use crate::run::{End, HeadAndTail, Program, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::os::{self, path_from_bytes};
use crate::support::files::{self, ScratchFolder};
use crate::support::limits::Bytes;
use crate::support::text::{printable, shown, with_slashes};

pub struct Compilation<'a> {
    pub cache: &'a Cache,
    pub target: &'a BuildTarget<'a>,
    /// Where the compiler runs.
    pub base: &'a Path,
    /// The compiler's command line, with the places of its results still as placeholders.
    pub command: Vec<OsString>,
    /// Changes when the compiler, or a variable that steers it, does.
    pub compiler: u64,
    staging: ScratchFolder,
}

/// A build in the store.
pub struct Compiled {
    pub folder: PathBuf,
    pub is_fresh: bool,
}

impl Compiled {
    const WARNINGS: &str = "warnings.txt";

    pub fn warnings(&self) -> Vec<String> {
        let text = fs::read_to_string(self.folder.join(Self::WARNINGS)).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }
}

impl<'a> Compilation<'a> {
    pub fn new(
        cache: &'a Cache,
        target: &'a BuildTarget<'a>,
        family: &dyn Compiler,
        values: &Placeholders,
    ) -> Result<Self> {
        let path = &target.source.path;
        let root = target.problem.root.as_deref().filter(|root| path.starts_with(root));
        let base = root.or(path.parent()).unwrap_or(path);
        let command = command(target, values, base)?;
        let compiler =
            toolchain::identity(Path::new(&command[0]), base, family.steering_variables());
        Ok(Self { cache, target, base, command, compiler, staging: cache.staging()? })
    }

    /// One that is not to be run, but to ask the compiler something.
    pub fn for_asking(
        cache: &'a Cache,
        target: &'a BuildTarget<'a>,
    ) -> Result<(Self, Placeholders)> {
        let mut values =
            Placeholders::new(&target.source.path, &target.source.language, "", target.limits);
        let job = Self::new(cache, target, &*family::compiler_for(target.source), &values)?;
        values.set_build_folder(job.staging());
        Ok((job, values))
    }

    pub fn find_or_run(
        &self,
        runner: &mut Runner,
        family: &mut dyn Compiler,
        mut values: Placeholders,
    ) -> Result<Build<Compiled>> {
        let source = &self.target.source.path;
        self.cache.build_log().inputs.remove(source);
        let started = SystemTime::now();
        let text = fs::read(source).on_file("read", source)?;
        let linked = family.link(self, runner)?;
        let language = &self.target.source.language;
        let recipe = files::fingerprint((
            &self.command,
            self.base,
            self.compiler,
            (linked, self.linked_stack().map(|stack| stack.0)),
            &self.target.source.variables,
            &language.reads,
            &text,
        ));
        let store = Store::of(self.cache, source);
        if let Some((folder, record)) = store.find(recipe) {
            self.note_inputs(record.into_paths());
            return Ok(Build::Ready(Compiled { folder, is_fresh: false }));
        }

        let output = self.staging().join("build");
        files::create_folder(&output)?;
        values.set_build_folder(&output);
        values.set("source", slashed(as_argument(source, self.base)));
        let mut said = self.run(runner, family, &mut values)?;
        if let Build::Rejected(complaint) = &said
            && family.gives_up_shortcut(complaint)
        {
            said = self.run(runner, family, &mut values)?;
        }
        let mut inputs = Inputs::default();
        inputs.paths.extend(self.files_in_command().chain([source.clone()]));
        family.list_inputs(self, runner, &values, &mut inputs)?;
        let messages = match said {
            Build::Ready(messages) => messages,
            Build::Rejected(complaint) => {
                self.note_inputs(store.newest_record().map(Record::into_paths).unwrap_or_default());
                self.note_inputs(inputs.paths.into_iter().chain(neighbours(source)));
                // A new file may mend it too, and shows as a change of its folder.
                self.note_inputs(folders_near(source));
                return self.rejection(family, complaint, &text);
            }
        };
        let warnings = warnings::brief(&messages);
        if !warnings.is_empty() {
            files::replace(&output.join(Compiled::WARNINGS), warnings.join("\n").as_bytes())?;
        }
        let record = inputs.record(started);
        let folder = store.publish(&output, recipe, record.as_ref())?;
        self.cache.build_log().folders_to_prune.insert(store.folder);
        match record {
            Some(record) => self.note_inputs(record.into_paths()),
            None => self.note_inputs(inputs.paths.into_iter().chain(neighbours(source))),
        }
        Ok(Build::Ready(Compiled { folder, is_fresh: true }))
    }

    /// The stack that has to be asked of the linker, on Windows.
    pub fn linked_stack(&self) -> Option<Bytes> {
        cfg!(windows).then(|| self.target.profile.relax(self.target.limits).stack)
    }

    pub fn command_with(&self, values: &Placeholders) -> Result<Vec<OsString>> {
        command(self.target, values, self.base)
    }

    /// A folder for this build alone.
    pub fn staging(&self) -> &Path {
        self.staging.path()
    }

    /// A command line, to be run as the compiler is.
    pub fn program(&self, argv: Vec<OsString>) -> Program {
        // A compiler that is killed then leaves nothing in the temporary folder.
        let temporary = ["TMPDIR", "TMP"].map(|name| (name.into(), self.staging().into()));
        // Microsoft's linkers would otherwise share a server, which dies with the first to end.
        let server =
            cfg!(windows).then(|| ("_MSPDBSRV_ENDPOINT_".into(), files::unique_name().into()));
        Program {
            env: temporary
                .into_iter()
                .chain(server)
                .chain(self.target.source.variables.clone())
                .collect(),
            ..Program::new(argv, self.target.problem.settings.compiler_limits())
                .in_folder(self.base)
        }
    }

    /// Tells `--watch` of paths at which a change matters to this source.
    pub fn note_inputs(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let source = self.target.source.path.clone();
        self.cache.build_log().inputs.entry(source).or_default().extend(paths);
    }

    /// Runs the compiler, and gives what it said.
    fn run(
        &self,
        runner: &mut Runner,
        family: &mut dyn Compiler,
        values: &mut Placeholders,
    ) -> Result<Build<String>> {
        let extra = family.prepare(self, runner, values)?;
        let argv = [self.command_with(values)?, extra].concat();
        let mut stdout = HeadAndTail::default();
        let run = runner.run(&self.program(argv), None, &mut stdout)?;
        let said = family.reword(printable(&[&stdout.into_bytes()[..], &run.stderr.kept].concat()));
        let said = without_base(&said, self.base);
        Ok(match run.end {
            End::Exited(0) => Build::Ready(said),
            // How a launch script, or the Microsoft Store's stand-in, says that the real compiler
            // is missing.
            End::Exited(126 | 127 | 9009) => {
                let compiler = self.command[0].display();
                let message = format!("the compiler {compiler} could not start\n{said}");
                return Err(Error::missing_tool(message).help("check that it runs in this shell"));
            }
            End::Exited(_) if !said.is_empty() => Build::Rejected(said),
            _ => Build::Rejected(format!("the compiler {run}\n{said}").trim_end().to_owned()),
        })
    }

    /// A compiler that ran out of disk, or that falls short, has said nothing about the source.
    fn rejection(
        &self,
        family: &dyn Compiler,
        message: String,
        source: &[u8],
    ) -> Result<Build<Compiled>> {
        const FULL: [&str; 3] =
            ["No space left on device", "Disk quota exceeded", "not enough space on the disk"];
        let path = shown(&self.target.source.path);
        if let Some(advice) = family.shortcoming(&message) {
            return Err(
                Error::new(format!("this compiler cannot build {path}\n{message}")).help(advice)
            );
        }
        let source = String::from_utf8_lossy(source);
        // A linker that maps its output into memory only dies of SIGBUS.
        let is_tight = os::free_space(self.staging()).is_some_and(|free| free < Bytes::mib(64).0);
        if FULL.iter().any(|words| message.contains(words) && !source.contains(words))
            || (is_tight && message.contains("Bus error"))
        {
            let folder = shown(&self.cache.builds());
            return Err(Error::new(format!("the disk is too full to compile {path}\n{message}"))
                .help(format!("free some space for {folder}")));
        }
        Ok(Build::Rejected(message))
    }

    /// Any word of the command, or part of one, that names a file: a script, an object, a library.
    fn files_in_command(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.command[1..].iter().map(|word| word.as_encoded_bytes());
        let parts = words.flat_map(|word| word.split(|byte| b"=,:@".contains(byte)).chain([word]));
        parts.map(|part| self.base.join(path_from_bytes(part))).filter(|path| path.is_file())
    }
}

fn command(target: &BuildTarget, values: &Placeholders, base: &Path) -> Result<Vec<OsString>> {
    let language = &target.source.language;
    let checks = if target.profile == Profile::Debug { &language.debug_flags[..] } else { &[] };
    let local = if target.is_local { &language.local_flags[..] } else { &[] };
    // `-Wl,` and its like only pass options on.
    let is_on_warnings =
        |word: &String| word == "-w" || (word.starts_with("-W") && !word.contains(','));
    let has_own_warnings = language.flags.iter().any(is_on_warnings);
    let warnings = if has_own_warnings { &[] } else { &language.warning_flags[..] };
    let words = [&language.compile, warnings, &language.flags, local, checks, &language.deps_flags];
    values.command(&target.adapt(&words.concat()), language, base)
}

/// Shortens the absolute paths below the folder in which the compiler ran.
pub fn without_base(message: &str, base: &Path) -> String {
    match base.parent() {
        Some(_) => {
            let prefix = base.join("").to_string_lossy().into_owned();
            message.replace(&prefix, "").replace(&with_slashes(&prefix), "")
        }
        None => message.to_owned(),
    }
}

/// With forward slashes, which the compiler will then use in its messages too.
pub fn slashed(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.to_owned(), |text| with_slashes(text).into())
}

/// The source as seen from `base`, in a form that cannot be taken for an option.
fn as_argument<'a>(source: &'a Path, base: &Path) -> &'a Path {
    let relative = source.strip_prefix(base).unwrap_or(source);
    let is_plain = !matches!(relative.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if is_plain { relative } else { source }
}
