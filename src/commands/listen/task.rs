//! The JSON that the extension sends for one problem.

use serde::Deserialize;
use serde_json::Value;

use crate::commands::new::Origin;
use crate::problem::settings::FileName;
use crate::support::error::{Error, Result};

pub struct Task {
    pub origin: Origin,
    /// The contest's title without the site's, or empty.
    pub contest: String,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mib: Option<u64>,
    pub interactive: bool,
    pub samples: Vec<Sample>,
    /// The file that the online judge uses in place of stdin, if any.
    pub input_file: Option<NamedFile>,
    pub output_file: Option<NamedFile>,
    /// The contestant downloads an input and uploads what the program printed, as in Meta Hacker Cup.
    pub is_answered_by_upload: bool,
}

pub enum NamedFile {
    Exactly(String),
    /// A file given by a pattern, or by a name that is not a valid file name.
    Described(String),
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl NamedFile {
    /// `None` for stdin or stdout.
    fn parse(stream: &Value) -> Option<Self> {
        let name = stream["fileName"].as_str().or(stream["pattern"].as_str());
        let usable = name.and_then(|name| name.parse::<FileName>().ok()?.0);
        match (stream["type"].as_str()?, usable) {
            ("file", Some(name)) => Some(Self::Exactly(name)),
            ("file" | "regex", _) => {
                Some(Self::Described(name.unwrap_or("a named file").to_owned()))
            }
            _ => None,
        }
    }
}

impl Task {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let task: Value = serde_json::from_slice(body)
            .map_err(|error| Error::new(format!("it is not JSON: {error}")))?;
        let wrong = |what| Error::new(format!("it is not a Competitive Companion task: {what}"));
        let text = |key: &str| task[key].as_str().map(str::to_owned);
        let title = text("name").ok_or_else(|| wrong("\"name\" must be a string".to_owned()))?;
        let samples = Option::<Vec<Sample>>::deserialize(&task["tests"])
            .map_err(|error| wrong(format!("in \"tests\", {error}")))?;
        // A page that states no limit gives null or nonsense, and then the default is better.
        let limit = |key: &str| {
            let limit = task[key].as_f64().filter(|limit| (1.0..=86_400_000.0).contains(limit));
            limit.map(|limit| limit.ceil() as u64)
        };
        let group = text("group").unwrap_or_default();
        let is_answered_by_upload = task["input"]["type"] == "regex";
        let file = |key: &str| NamedFile::parse(&task[key]).filter(|_| !is_answered_by_upload);
        Ok(Self {
            origin: Origin { title, url: text("url").unwrap_or_default() },
            contest: group.split_once(" - ").map_or(&*group, |(_, contest)| contest).to_owned(),
            time_limit_ms: limit("timeLimit"),
            memory_limit_mib: limit("memoryLimit"),
            interactive: task["interactive"] == true,
            samples: samples.unwrap_or_default(),
            input_file: file("input"),
            output_file: file("output"),
            is_answered_by_upload,
        })
    }
}
