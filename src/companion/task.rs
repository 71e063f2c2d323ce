//! The JSON that the extension sends for one problem.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::settings::Origin;

pub struct Task {
    pub origin: Origin,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mib: Option<u64>,
    pub interactive: bool,
    pub samples: Vec<Sample>,
    /// The file that the online judge uses in place of stdin, if any.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Task {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let task: Value = serde_json::from_slice(body)
            .map_err(|error| Error::new(format!("it is not JSON: {error}")))?;
        let text = |value: &Value, key: &str| {
            let text = value[key].as_str().map(str::to_owned);
            text.ok_or_else(|| {
                Error::new(format!(
                    "it is not a Competitive Companion task: \"{key}\" must be a string"
                ))
            })
        };
        // A page that states no limit gives null or nonsense, and then the default is better.
        let limit = |key: &str| {
            task[key]
                .as_f64()
                .filter(|limit| (1.0..=86_400_000.0).contains(limit))
                .map(|limit| limit.ceil() as u64)
        };
        let named_file = |stream: &Value| {
            let name = stream["fileName"].as_str().or(stream["pattern"].as_str());
            matches!(stream["type"].as_str(), Some("file" | "regex"))
                .then(|| name.unwrap_or("a named file").to_owned())
        };
        let tests = match &task["tests"] {
            Value::Null => &[][..],
            Value::Array(tests) => tests,
            _ => {
                return Err(Error::new(
                    "it is not a Competitive Companion task: \"tests\" must be a list",
                ));
            }
        };
        let sample =
            |test| Ok(Sample { input: text(test, "input")?, output: text(test, "output")? });
        Ok(Self {
            origin: Origin {
                title: text(&task, "name")?,
                url: text(&task, "url").unwrap_or_default(),
            },
            time_limit_ms: limit("timeLimit"),
            memory_limit_mib: limit("memoryLimit"),
            interactive: task["interactive"] == true,
            samples: tests.iter().map(sample).collect::<Result<_>>()?,
            input_file: named_file(&task["input"]),
            output_file: named_file(&task["output"]),
        })
    }
}
