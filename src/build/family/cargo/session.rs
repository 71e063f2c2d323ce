//! Running Cargo for one source. A session has the shared target folder to itself.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::manifests_for;
use super::messages::{MessageReader, Messages};
use super::metadata::{MANIFEST, cause_in};
use crate::build::command::{BINARY, Placeholders};
use crate::build::compilation::Compilation;
use crate::build::family::rust;
use crate::build::inputs::Inputs;
use crate::problem::settings::Dependencies;
use crate::problem::{CargoTarget, Crates};
use crate::run::{End, Program, Run, Runner, find_executable};
use crate::support::activity::Activity;
use crate::support::error::{Error, Result};
use crate::support::files::{self, fingerprint, os};
use crate::support::limits::{Bytes, Limits};
use crate::support::text::{printable, shown};

/// Workers wait here, and so take their turns roughly in the order of the report.
static QUEUE: Mutex<()> = Mutex::new(());

pub struct Session<'a> {
    compilation: &'a Compilation<'a>,
    target: CargoTarget,
    /// The folder in which Cargo runs rustc.
    pub workspace_root: PathBuf,
    pub target_folder: PathBuf,
    _locks: (Option<File>, MutexGuard<'static, ()>),
}

impl<'a> Session<'a> {
    pub fn open(compilation: &'a Compilation<'a>, runner: &Runner) -> Result<Self> {
        let turn = QUEUE.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = await_lock(&compilation.cache.crates().join("lock"), runner)?;
        let target = match &compilation.target.source.crates {
            Crates::OfPackage(target) => target.clone(),
            Crates::Declared { dependencies, lock } => {
                write_package(compilation, dependencies, lock.as_deref())?
            }
        };
        Ok(Self {
            compilation,
            workspace_root: target.workspace_root.clone(),
            target,
            target_folder: compilation.cache.crates().join("target"),
            _locks: (lock, turn),
        })
    }

    /// It is the same for every source, since Cargo keeps files for each set of options.
    pub fn output_folder(&self) -> PathBuf {
        self.target_folder.join("solution")
    }

    pub fn depfile(&self) -> PathBuf {
        self.target_folder.join("solution.d")
    }

    pub fn lock_file(&self) -> PathBuf {
        self.workspace_root.join("Cargo.lock")
    }

    /// Whether the manifest is the user's, and not one that the judge has written.
    fn is_of_package(&self) -> bool {
        self.compilation.target.source.crates.target().is_some()
    }

    /// rustup and Cargo find their settings from the folder in which they are run.
    fn working_folder(&self) -> &Path {
        let of_package = self.target.manifest.parent().filter(|_| self.is_of_package());
        of_package.unwrap_or(self.compilation.base)
    }

    /// The files that tell rustup and Cargo how to build.
    pub fn settings_inputs(&self) -> Inputs {
        const FILES: [&str; 4] =
            [".cargo/config", ".cargo/config.toml", "rust-toolchain", "rust-toolchain.toml"];
        let mut inputs = Inputs::default();
        inputs.paths.extend(
            self.working_folder().ancestors().flat_map(|it| FILES.map(|file| it.join(file))),
        );
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(files::home()?.join(".cargo")));
        inputs
            .paths
            .extend(home.iter().flat_map(|it| ["config", "config.toml"].map(|file| it.join(file))));
        if self.is_of_package() {
            inputs.paths.extend(manifests_for(&self.target.manifest));
            inputs.paths.insert(self.target.manifest.with_file_name("build.rs"));
            inputs.paths.insert(self.target.manifest.with_file_name("src").join("lib.rs"));
        }
        inputs.updated.insert(self.lock_file());
        inputs
    }

    pub fn build(&self, runner: &mut Runner, values: &Placeholders) -> Result<Messages> {
        files::remove(&self.depfile());
        files::remove(&self.output_folder());
        files::create_folder(&self.output_folder())?;
        let mut argv = self.compilation.command_with(values)?;
        let kind = if self.target.is_example { "--example" } else { "--bin" };
        let own = [kind, &self.target.name, "--message-format=json"].map(OsString::from);
        let end = argv.iter().position(|word| word == "--").unwrap_or(argv.len());
        argv.splice(end..end, own.into_iter().chain(self.common_options()));
        argv.push(joined("--emit=link=", &self.output_folder().join(BINARY)));
        argv.push(joined("--emit=dep-info=", &self.depfile()));
        argv.extend(rust::stack_option(self.compilation, runner, &self.rustc())?);

        let name = shown(&self.compilation.target.source.path);
        let mut reader = MessageReader::new(Activity::begin(format!("Cargo is building {name}")));
        let run = runner.run(&self.program(argv), None, &mut reader)?;
        Ok(reader.finish((!run.succeeded()).then(|| self.failure(&run))))
    }

    /// The compiler's messages if it rejected the user's own code. Any other failure is an error.
    pub fn errors(&self, messages: &Messages) -> Result<Option<String>> {
        match (&messages.failure, messages.errors(true)) {
            (None, _) => Ok(None),
            (Some(_), own) if !own.is_empty() => Ok(Some(own)),
            (Some(failure), _) => {
                let message = format!("{}\n{}", failure.message(), messages.errors(false));
                self.compilation.check_machine(&message)?;
                Err(Error::new(message.trim_end()).help(failure.advice().unwrap_or_default()))
            }
        }
    }

    /// The answer of `cargo metadata` on all crates, with those of other systems left out.
    pub fn metadata(&self, runner: &mut Runner) -> Result<Vec<u8>> {
        let version = self.output_of(runner, &self.rustc().with_args(["-vV"]))?;
        let version = String::from_utf8_lossy(&version);
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
        let cargo = self.compilation.command.iter().take_while(|word| *word != "rustc");
        let cargo = self.program(cargo.cloned().collect());
        let question =
            cargo.with_args(["metadata", "--format-version=1", "--filter-platform", host]);
        self.output_of(runner, &question.with_args(self.common_options()))
    }

    fn output_of(&self, runner: &mut Runner, program: &Program) -> Result<Vec<u8>> {
        let mut output = Vec::new();
        let run = runner.run(program, None, &mut output)?;
        if run.succeeded() { Ok(output) } else { Err(self.failure(&run)) }
    }

    fn common_options(&self) -> [OsString; 3] {
        [
            "--quiet".into(),
            "--color=never".into(),
            joined("--manifest-path=", &self.target.manifest),
        ]
    }

    fn rustc(&self) -> Program {
        self.program(vec![find_executable(Path::new("rustc")).unwrap_or("rustc".into()).into()])
    }

    fn program(&self, argv: Vec<OsString>) -> Program {
        let mut program = self.compilation.program(argv).in_folder(self.working_folder());
        // Cargo may have a hundred crates to download and build, on every core at once.
        let time = program.limits.time.max(Duration::from_secs(30 * 60));
        program.limits = Limits { time, memory: Bytes::mib(32 * 1024), ..program.limits };
        let folders = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];
        program.env.extend(folders.map(|name| (name.into(), self.target_folder.clone().into())));
        if !self.is_of_package() {
            // The newest version of a crate may need a newer compiler than the user has.
            program
                .env
                .push(("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS".into(), "fallback".into()));
        }
        program
    }

    fn failure(&self, run: &Run) -> Error {
        let what = if self.is_of_package() {
            shown(&self.target.manifest)
        } else {
            "[dependencies]".to_owned()
        };
        let stderr = printable(&run.stderr.kept);
        let cause = match run.end {
            End::Exited(_) => cause_in(&stderr).to_owned(),
            _ => format!("it {run}"),
        };
        Error::new(format!("Cargo could not build {what}: {cause}"))
            .help("mend what Cargo names; the first build of a crate needs the network")
    }
}

fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}

/// Waits for any other judge that is using Cargo. `None` on a file system that has no locks.
fn await_lock(path: &Path, runner: &Runner) -> Result<Option<File>> {
    files::create_parent(path)?;
    let mut waiting = None;
    loop {
        match os::lock_file(path) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => runner.check_cancelled()?,
            locked => return Ok(locked.ok()),
        }
        waiting.get_or_insert_with(|| Activity::begin("another judge is using Cargo".to_owned()));
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The package for a source that has none. All sources with the same dependencies take turns in
/// one, so that their versions are chosen only once.
fn write_package(
    compilation: &Compilation,
    dependencies: &Dependencies,
    lock: Option<&Path>,
) -> Result<CargoTarget> {
    let source = compilation.target.source;
    let lock = lock.and_then(|path| fs::read(path).ok());
    let key = fingerprint((dependencies, &lock, compilation.compiler));
    let folder = compilation.cache.crates().join(format!("{key:016x}"));
    if let Some(lock) = lock.filter(|_| !folder.join("Cargo.lock").exists()) {
        files::replace(&folder.join("Cargo.lock"), lock.as_slice())?;
    }
    let edition = toml_edit::value(source.language.effective_standard());
    let path = toml_edit::value(&*source.path.to_string_lossy());
    let mut text = format!(
        "[package]\nname = 'judge-solution'\nversion = '0.0.0'\nedition = {edition}\n\
         [[bin]]\nname = 'main'\npath = {path}\n[workspace]\nresolver = '2'\n[dependencies]\n"
    );
    text.extend(
        dependencies.iter().map(|(name, it)| format!("{} = {it}\n", toml_edit::Key::new(name))),
    );
    let manifest = folder.join(MANIFEST);
    files::write_if_different(&manifest, text.as_bytes())?;
    Ok(CargoTarget { manifest, workspace_root: folder, name: "main".to_owned(), is_example: false })
}
