//! A scratch folder in which to run the judge.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Prints its input.
pub const ECHO_RS: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

/// Makes `.sh` a language, for tests that are not about compilers.
pub const SHELL_LANGUAGE: &str = "[languages.sh]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n";

pub struct Sandbox {
    home: TempDir,
    pub root: PathBuf,
}

impl Sandbox {
    pub fn empty() -> Self {
        let home = TempDir::new().unwrap();
        let root = home.path().canonicalize().unwrap().join("my contest");
        fs::create_dir(&root).unwrap();
        let sandbox = Self { home, root };
        // Otherwise each new C++ problem would leave a compiler running for seconds.
        sandbox.write("../config/knight-judge/judge.toml", "languages.cpp.precompile = []");
        sandbox
    }

    /// A project whose problem `p` has this solution and no cases yet.
    pub fn with_solution(file: &str, code: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.write("judge.toml", SHELL_LANGUAGE).write(&format!("problems/p/{file}"), code);
        fs::create_dir_all(sandbox.path("testdata/p")).unwrap();
        sandbox
    }

    /// The solution prints its input.
    pub fn echoing() -> Self {
        Self::with_solution("main.sh", "exec cat")
    }

    /// The solution runs its input as a shell script, so each case can misbehave in its own way.
    pub fn scripted() -> Self {
        Self::with_solution("main.sh", "exec sh")
    }

    /// A copy of the two knight problems.
    pub fn shipped() -> Self {
        let sandbox = Self::empty();
        let mut copy = Command::new("cp");
        copy.args(["-R", "problems", "testdata"])
            .arg(&sandbox.root)
            .current_dir(env!("CARGO_MANIFEST_DIR"));
        assert!(copy.status().unwrap().success());
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn write_executable(&self, relative: &str, script: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        self.write(relative, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    pub fn has(&self, relative: &str) -> bool {
        self.path(relative).exists()
    }

    /// Adds a case to the problem `p`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("testdata/p/{name}.in"), input)
            .write(&format!("testdata/p/{name}.out"), expected)
    }

    /// Any program, with `bin/` and the judge on its PATH and the sandbox in `$BOX`.
    pub fn program(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let ours = [self.path("bin"), Path::new(JUDGE).with_file_name("")];
        let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)))
            .unwrap();
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("PATH", path)
            .env("BOX", &self.root)
            .stdin(Stdio::null());
        command
            .env("XDG_CACHE_HOME", self.home.path().join("cache"))
            .env("XDG_CONFIG_HOME", self.home.path().join("config"))
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        command
    }

    /// The judge, with arguments written as in a shell.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program("judge");
        command.args(shlex::split(args).unwrap());
        command
    }

    pub fn judge(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    pub fn shell(&self, script: &str) -> Ran {
        Ran::of(self.program("sh").args(["-c", script]))
    }

    /// Starts the judge, with stdout and stderr going to the file `log`.
    pub fn start(&self, args: &str) -> Running {
        let log = fs::File::create(self.path("log")).unwrap();
        Running(self.command(args).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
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

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Each part is somewhere on stdout or stderr.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        assert_contains(&format!("{}{}", self.stdout, self.stderr), parts);
        self
    }
}

pub struct Report {
    pub json: Value,
    pub ran: Ran,
}

impl Report {
    pub fn cases(&self) -> Vec<&Value> {
        let problems = self.json["problems"].as_array().unwrap();
        problems.iter().flat_map(|problem| problem["cases"].as_array().unwrap()).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.cases().iter().map(|case| case["name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn case(&self, name: &str) -> &Value {
        let found = self.cases().into_iter().find(|case| case["name"] == name);
        found.unwrap_or_else(|| panic!("no case {name} in {}", self.ran.stdout))
    }

    /// The case has this verdict, and its message has each of `parts`.
    #[track_caller]
    pub fn has(&self, name: &str, verdict: &str, parts: &[&str]) -> &Self {
        let case = self.case(name);
        assert_eq!(case["verdict"], verdict, "{case}");
        assert_contains(case["message"].as_str().unwrap_or_default(), parts);
        self
    }
}

/// A judge in the background. A failed test does not leave it running.
pub struct Running(pub Child);

impl Running {
    /// The number after `label` in one of its files under /proc.
    #[cfg(target_os = "linux")]
    pub fn figure(&self, file: &str, label: &str) -> u64 {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.0.id())).unwrap();
        text.split_once(label).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    pub fn end_by(&mut self, signal: Signal) -> ExitStatus {
        rustix::process::kill_process(Pid::from_child(&self.0), signal).unwrap();
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The deadline only turns a hang into a failure. It is no measure of speed.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool, awaited: impl Fn() -> String) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {}", awaited());
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Whether a test can use `tool`. If not, it says that it is skipped, or fails under CI.
pub fn have(tool: &str) -> bool {
    let found = Command::new("sh")
        .args(["-c", "command -v \"$0\"", tool])
        .output()
        .unwrap()
        .status
        .success();
    assert!(found || std::env::var_os("CI").is_none(), "{tool} is missing, and CI is set");
    if !found {
        // Written directly, since the test harness hides what a passing test prints.
        let test = std::thread::current();
        let _ = writeln!(
            std::io::stderr(),
            "skipped {}: {tool} is not installed",
            test.name().unwrap_or("a test")
        );
    }
    found
}
