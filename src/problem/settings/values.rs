//! The kinds of value that a setting can have, as they are written in a file or after a flag.

use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::support::limits::{ShouldBe, decimal};
use crate::support::text::split_words;

/// A tolerance, or `none` to disable the tolerance of a lower layer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bound(pub Option<f64>);

impl FromStr for Bound {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        let plain = text.to_lowercase().replace(['−', '–', '⁻'], "-");
        let plain = Vec::from_iter(plain.split('-').map(str::trim)).join("-");
        let plain = plain.trim_matches(|c| BRACKETS.contains(c));
        match power_of_ten(plain).or_else(|| decimal(plain)) {
            Some(bound) if bound.is_finite() && bound >= 0.0 => Ok(Self(Some(bound))),
            _ if plain == "none" => Ok(Self(None)),
            _ => Err(ShouldBe("a number that is not negative, such as 1e-6, or \"none\"")),
        }
    }
}

const BRACKETS: &str = "${}()";

/// A statement's 10^-6, 10^{-6} or, from a page, 10-6. Signs are dropped only from such a power,
/// since `10⁶` and `10 6` have lost their minus, and are not 106.
fn power_of_ten(text: &str) -> Option<f64> {
    let text = text.replace(|c| BRACKETS.contains(c), "");
    let power = ["10^-", "10**-", "10-"].iter().find_map(|start| text.strip_prefix(start))?;
    let lowered = |c: char| {
        let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9').find(|(raised, _)| *raised == c);
        raised.map_or(c, |(_, digit)| digit)
    };
    decimal(&format!("1e-{}", String::from_iter(power.chars().map(lowered))))
}

impl Bound {
    /// A relative tolerance of 1 would pass 0 for any answer.
    pub fn relative(text: &str) -> Result<Self, ShouldBe> {
        let bound = text.parse().ok().filter(|bound: &Self| bound.0.is_none_or(|it| it < 1.0));
        bound.ok_or(ShouldBe(
            "a number that is not negative and is below 1, such as 1e-6, or \"none\"",
        ))
    }
}

/// The name of a file in the working folder. An empty name clears a lower layer's value.
#[derive(Clone, Debug, Default)]
pub struct FileName(pub Option<String>);

impl FromStr for FileName {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        if matches!(text, "." | "..")
            || text.contains(|c: char| c.is_control() || "/\\".contains(c))
        {
            return Err(ShouldBe("the name of a file with no folder, such as \"input.txt\""));
        }
        Ok(Self(Some(text.to_owned()).filter(|name| !name.is_empty())))
    }
}

/// A folder or a zip of cases.
#[derive(Clone, Debug)]
pub struct TestsPath {
    /// The settings file that gives it. `None` for the flag.
    pub file: Option<PathBuf>,
    /// As it was written, perhaps with [`Self::PROBLEM`] in it.
    pub pattern: PathBuf,
}

impl TestsPath {
    pub const PROBLEM: &str = "{problem}";

    /// Whether each problem has a folder of its own.
    pub fn is_per_problem(&self) -> bool {
        self.pattern.to_string_lossy().contains(Self::PROBLEM)
    }
}

/// Arguments, split as a shell would.
#[derive(Clone, Debug, Default)]
pub struct Words(pub Vec<String>);

impl FromStr for Words {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        split_words(text).map(Self).ok_or(ShouldBe("words with balanced quotes"))
    }
}

impl Words {
    /// Splits `text` into words, and rejects any `{placeholder}` that is not `known`.
    pub(super) fn template(text: &str, known: &[&str]) -> Result<Self, String> {
        let words = text.parse::<Self>().map_err(|error| error.to_string())?;
        match unknown_placeholder(&words.0, known) {
            Some(_) => Err(format!("its only placeholders are {{{}}}", known.join("} and {"))),
            None => Ok(words),
        }
    }
}

/// The first `{placeholder}` that is not `known`.
pub(super) fn unknown_placeholder<'a>(words: &'a [String], known: &[&str]) -> Option<&'a str> {
    let braced = words.iter().flat_map(|word| word.split('{').skip(1));
    let is_name =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut inside = braced.filter_map(|rest| Some(rest.split_once('}')?.0));
    inside.find(|text| is_name(text) && !known.contains(text))
}

/// How a checker or an interactor is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// As `vis` and `tester` are in AtCoder's heuristic contests.
    AtCoder,
}

impl FromStr for Protocol {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        match text.trim().to_lowercase().as_str() {
            "testlib" => Ok(Self::Testlib),
            "kattis" => Ok(Self::Kattis),
            "atcoder" => Ok(Self::AtCoder),
            _ => Err(ShouldBe("\"testlib\", \"kattis\" or \"atcoder\"")),
        }
    }
}

/// Which scores are the better ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

/// An objective, or `none` to switch off that of a lower layer.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaybeObjective(pub Option<Objective>);

impl FromStr for MaybeObjective {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        match text.trim().to_lowercase().as_str() {
            "max" | "maximize" | "maximise" => Ok(Self(Some(Objective::Max))),
            "min" | "minimize" | "minimise" => Ok(Self(Some(Objective::Min))),
            "none" => Ok(Self(None)),
            _ => Err(ShouldBe("\"max\" if a high score is better, or \"min\" if a low one is")),
        }
    }
}

/// A shape as it was written. Only the one that wins over the other layers is parsed.
#[derive(Clone, Debug, Default)]
pub struct ShapeText {
    pub text: String,
    /// Where the shape was written, as a prefix for error messages.
    pub place: String,
}

impl From<String> for ShapeText {
    fn from(text: String) -> Self {
        Self { text, place: "in --shape:".to_owned() }
    }
}

/// clap's own parser of paths refuses an empty one, which switches a setting off.
pub(super) fn path_or_empty(text: &str) -> Result<PathBuf, Infallible> {
    text.parse()
}

pub(super) fn boolean(text: &str) -> Result<bool, ShouldBe> {
    text.trim().to_lowercase().parse().map_err(|_| ShouldBe("true or false"))
}
