//! What a run of the judge gave, and what a test may demand of it.

use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }

    pub fn from(Output { status, stdout, stderr }: Output) -> Self {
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

    /// The command that the first failure's screen offers.
    #[track_caller]
    pub fn rerun(&self) -> &str {
        self.stdout.lines().find_map(|line| line.strip_prefix("rerun")).unwrap().trim()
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
        let text = std::fs::read_to_string(format!("/proc/{}/{file}", self.0.id())).unwrap();
        text.split_once(label).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// Sends a signal, and checks that the judge ends by that same signal.
    #[cfg(unix)]
    pub fn end_by(&mut self, signal: rustix::process::Signal) {
        use std::os::unix::process::ExitStatusExt;
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
        assert_eq!(self.0.wait().unwrap().signal(), Some(signal.as_raw()));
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
