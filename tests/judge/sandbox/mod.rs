//! A scratch folder in which to run the judge.

mod outcome;
mod tools;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub use outcome::{Ran, Report, Running, assert_contains, eventually};
use tempfile::TempDir;
#[cfg(target_os = "linux")]
pub use tools::skip;
pub use tools::{ACTOR, JUDGE, OLDER_STANDARD, PYTHON, have, wine_lacks};
use walkdir::WalkDir;

/// Prints its input.
pub const ECHO_RS: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

/// Makes the scripts of `fixtures/actor.rs` a language, for tests that are not about compilers.
pub const ACTOR_LANGUAGE: &str =
    "[languages.act]\nextensions = [\"act\"]\nrun = \"actor {source}\"\n";

/// How the judge names the end of a program that used an invalid address.
pub const INVALID_ACCESS: &str = if cfg!(windows) { "access violation" } else { "SIGSEGV" };

/// The clipboard command that the judge tries first.
pub const CLIPBOARD: &str = if cfg!(windows) { "clip" } else { "pbcopy" };

/// Flags for a quick run of rustc. Overflow still wraps, as it does with the judge's own flags.
pub const UNOPTIMISED: &str = "-C opt-level=0 -C debug-assertions=off";

const USER_SETTINGS: &str = "../config/knight-judge/judge.toml";

pub struct Sandbox {
    _home: TempDir,
    pub root: PathBuf,
}

impl Sandbox {
    pub fn empty() -> Self {
        let home = TempDir::new().unwrap();
        let root = dunce::canonicalize(&home).unwrap().join("my contest");
        fs::create_dir(&root).unwrap();
        let sandbox = Self { _home: home, root };
        // Otherwise each new C++ problem would leave a compiler running for seconds.
        sandbox.write(USER_SETTINGS, format!("languages.cpp.precompile = []\n{}", *OLDER_STANDARD));
        sandbox
    }

    /// A project whose problem `p` has this solution and no cases yet.
    pub fn with_solution(file: &str, code: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.write("judge.toml", ACTOR_LANGUAGE).write(&format!("problems/p/{file}"), code);
        fs::create_dir_all(sandbox.path("testdata/p")).unwrap();
        sandbox
    }

    /// The solution prints its input.
    pub fn echoing() -> Self {
        Self::with_solution("main.act", "cat")
    }

    /// The solution runs its input as a script, so each case can misbehave in its own way.
    pub fn scripted() -> Self {
        Self::with_solution("main.act", "obey")
    }

    /// A copy of the two knight problems, and of the examples.
    pub fn shipped() -> Self {
        let sandbox = Self::empty();
        let checkout = std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap();
        for folder in ["problems", "testdata", "examples"] {
            sandbox.copy(checkout.join(folder).to_str().unwrap(), folder);
        }
        sandbox
    }

    /// Builds Rust in a third of the time, for a test in which a program's speed plays no part.
    pub fn unoptimised(self) -> Self {
        let flags = format!("languages.rust.flags = '{UNOPTIMISED}'\n");
        self.write(USER_SETTINGS, self.read(USER_SETTINGS) + &flags);
        self
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        std::path::absolute(self.root.join(relative)).unwrap()
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Puts a program on PATH that plays this script.
    pub fn tool(&self, name: &str, script: &str) -> &Self {
        #[cfg(unix)]
        self.executable(&format!("bin/{name}"), &format!("#!/usr/bin/env actor\n{script}"));
        #[cfg(windows)]
        {
            let stem = name.trim_end_matches(".exe");
            self.write(&format!("bin/{stem}.exe"), fs::read(&*ACTOR).unwrap());
            self.write(&format!("bin/{stem}.act"), script);
        }
        self
    }

    #[cfg(unix)]
    pub fn executable(&self, relative: &str, content: &str) -> &Self {
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(self.write(relative, content).path(relative), mode).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    pub fn has(&self, relative: &str) -> bool {
        self.path(relative).exists()
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = WalkDir::new(self.path(folder)).min_depth(1).max_depth(1).sort_by_file_name();
        entries.into_iter().flatten().map(|it| it.file_name().to_str().unwrap().into()).collect()
    }

    /// The files at any depth below a folder whose paths end in `ending`, sorted.
    pub fn find(&self, folder: &str, ending: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        let paths = files.map(|file| format!("{folder}/{}", name(file.path())));
        paths.map(|path| path.replace('\\', "/")).filter(|path| path.ends_with(ending)).collect()
    }

    /// Copies what a folder holds.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        for file in self.find(from, "") {
            self.write(
                &format!("{to}{}", &file[from.len()..]),
                fs::read(self.path(&file)).unwrap(),
            );
        }
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    /// Gives the problem `p` another name.
    pub fn rename_problem(&self, name: &str) -> &Self {
        self.rename("problems/p", &format!("problems/{name}"))
            .rename("testdata/p", &format!("testdata/{name}"))
    }

    /// Removes a file, or a folder with all in it.
    pub fn remove(&self, relative: &str) -> &Self {
        let path = self.path(relative);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    /// Changes a file's content, but not its time of modification.
    pub fn rewrite_unnoticed(&self, relative: &str, content: &str) -> &Self {
        let before = self.path(relative).metadata().unwrap().modified().unwrap();
        let mut file = fs::File::create(self.path(relative)).unwrap();
        file.write_all(content.as_bytes()).unwrap();
        file.set_modified(before).unwrap();
        self
    }

    /// Adds a case to the problem `p`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("testdata/p/{name}.in"), input)
            .write(&format!("testdata/p/{name}.out"), expected)
    }

    /// Any program, with `bin/`, the judge and the actor on its PATH and the sandbox in `$BOX`.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let inherited = env::var_os("PATH").unwrap();
        let ours = [
            self.path("bin"),
            Path::new(JUDGE).with_file_name(""),
            ACTOR.with_file_name(""),
            #[cfg(unix)]
            tools::PYTHON_FOLDER.clone(),
        ];
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .env(
                "PATH",
                env::join_paths(ours.into_iter().chain(env::split_paths(&inherited))).unwrap(),
            )
            .env("BOX", &self.root)
            .env("XDG_CACHE_HOME", self.root.with_file_name("cache"))
            .env("XDG_CONFIG_HOME", self.root.with_file_name("config"))
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        command
    }

    /// The judge. Its arguments are quoted as in a POSIX shell, and may follow `NAME=value` words.
    pub fn command(&self, args: &str) -> Command {
        let words = shlex::split(args).unwrap();
        let is_variable =
            |word: &&String| word.contains('=') && word.starts_with(char::is_uppercase);
        let (variables, args) = words.split_at(words.iter().take_while(is_variable).count());
        let mut command = self.program("judge");
        command.envs(variables.iter().filter_map(|word| word.split_once('='))).args(args);
        command
    }

    pub fn judge(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// The judge, started in another folder.
    pub fn judge_in(&self, folder: &str, args: &str) -> Ran {
        Ran::of(self.command(args).current_dir(self.path(folder)))
    }

    /// The judge, with `input` piped to it.
    pub fn feed(&self, input: &str, args: &str) -> Ran {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(input.as_bytes()).unwrap();
        drop(writer);
        Ran::of(self.command(args).stdin(reader))
    }

    /// A tool on PATH, such as a compiler.
    pub fn run(&self, line: &str) -> Ran {
        let words = shlex::split(line).unwrap();
        Ran::of(self.program(&words[0]).args(&words[1..]))
    }

    /// A command line for the system's own shell.
    pub fn shell(&self, line: &str) -> Ran {
        #[cfg(unix)]
        return Ran::of(self.program("sh").args(["-c", line]));
        #[cfg(windows)]
        Ran::of(std::os::windows::process::CommandExt::raw_arg(
            &mut self.program("cmd"),
            format!("/d /s /c \"{line}\""),
        ))
    }

    /// Starts the judge, with stdout and stderr going to the file `log`.
    pub fn start(&self, args: &str) -> Running {
        self.start_on(Stdio::null(), args)
    }

    /// Starts the judge likewise, with this as its stdin.
    pub fn start_on(&self, stdin: impl Into<Stdio>, args: &str) -> Running {
        let log = fs::File::create(self.path("log")).unwrap();
        let mut judge = self.command(args);
        Running(judge.stdin(stdin).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    /// Waits until a file holds `text` at least `count` times, and returns its content.
    pub fn wait_for(&self, relative: &str, text: &str, count: usize) -> String {
        let content = || fs::read_to_string(self.path(relative)).unwrap_or_default();
        eventually(
            || content().matches(text).count() >= count,
            || format!("{count} × {text:?} in:\n{}", content()),
        );
        content()
    }

    pub fn report(&self, args: &str) -> Report {
        let ran = self.judge(&format!("{args} --format json"));
        let json =
            serde_json::from_str(&ran.stdout).unwrap_or_else(|error| panic!("{error}: {ran:?}"));
        Report { json, ran }
    }
}
