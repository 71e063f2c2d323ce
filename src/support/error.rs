//! The judge's own failures. A solution that fails is not an error: it has a verdict.

use std::path::Path;
use std::{fmt, io};

use crate::support::text::{shown, without_controls};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and, where we know it, what to do about it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
}

/// The failures that some caller treats differently from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ErrorKind {
    /// Ctrl-C, or a newer save, made the work pointless.
    Cancelled,
    /// A compiler or an interpreter is not installed.
    MissingTool,
    /// A script was saved while it ran, so that run counts for nothing. The next one will.
    ScriptSaved,
    Other,
}

impl Error {
    pub fn new(message: impl AsRef<str>) -> Self {
        Self { kind: ErrorKind::Other, message: without_controls(message.as_ref()), help: None }
    }

    pub fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, ..Self::new("interrupted") }
    }

    pub fn missing_tool(message: impl AsRef<str>) -> Self {
        Self { kind: ErrorKind::MissingTool, ..Self::new(message) }
    }

    pub fn script_saved(script: &Path) -> Self {
        let error = Self::new(format!("{} was saved while it ran", shown(script)));
        Self { kind: ErrorKind::ScriptSaved, ..error.help("run the command again") }
    }

    pub fn is_cancelled(&self) -> bool {
        self.kind == ErrorKind::Cancelled
    }

    pub fn is_missing_tool(&self) -> bool {
        self.kind == ErrorKind::MissingTool
    }

    pub fn help(self, help: impl AsRef<str>) -> Self {
        if self.is_cancelled() {
            return self;
        }
        Self { help: Some(without_controls(help.as_ref())), ..self }
    }

    /// Prefixes the message with what was being done.
    pub fn during(self, words: &str) -> Self {
        if self.is_cancelled() {
            return self;
        }
        Self { message: format!("{} {}", without_controls(words), self.message), ..self }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn advice(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// A failed operation on a file: `verb` is what we tried, such as "read".
    pub fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let error = Self::new(format!("cannot {verb} {}: {}", shown(path), reason(cause)));
        match cause.kind() {
            io::ErrorKind::NotFound => error.help("check the path, and any symlink on it"),
            io::ErrorKind::PermissionDenied => error.help("check its owner and permissions"),
            io::ErrorKind::ResourceBusy => error.help("close whatever has it open, and try again"),
            io::ErrorKind::StorageFull => error.help("free some disk space"),
            _ => error,
        }
    }

    /// Helps with an unknown name, by giving the nearest known one or else a list of them.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 16;
        let known: Vec<&str> = known.into_iter().collect();
        match nearest(name, &known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if known.is_empty() => self,
            None if known.len() <= LISTED => self.help(format!("try {}", known.join(", "))),
            None => self.help(format!("try {}, ...", known[..LISTED].join(", "))),
        }
    }
}

/// Repeats `work` if a script was saved while it ran. Each script can cause that only once, since
/// later runs use a copy.
pub fn retry_if_script_saved<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match work() {
            Err(error) if error.kind == ErrorKind::ScriptSaved => {}
            result => return result,
        }
    }
}

pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&name, &candidate.to_lowercase());
    let closest = known.iter().min_by_key(|candidate| distance(candidate));
    closest
        .filter(|candidate| distance(candidate) <= name.len().div_ceil(3))
        .or_else(|| known.iter().find(|candidate| candidate.contains(&name)))
        .copied()
}

/// The OS error text without its number, which tells a reader nothing.
fn reason(cause: &io::Error) -> String {
    let text = cause.to_string();
    match text.split_once(" (os error") {
        Some((words, _)) => words.to_owned(),
        None => text,
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        match self.advice() {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        // Readers and writers pass an error that names its file through `io::Error`.
        match cause.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            Some(named) => named.clone(),
            None => Self::new(reason(&cause)),
        }
    }
}

impl std::error::Error for Error {}

/// Attaches the file's name to an I/O error.
pub trait FileContext<T> {
    fn on_file(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> FileContext<T> for io::Result<T> {
    fn on_file(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::file(verb, path, &cause))
    }
}
