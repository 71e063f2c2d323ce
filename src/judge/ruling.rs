//! What the comparer, a checker or an interactor makes of an output.

use super::atcoder::{self, Said};
use super::compare::Difference;
use super::protocol::{Call, Reply};
use super::referee::CaseFiles;
use super::{Helper, Points, Referee, crash};
use crate::problem::settings::Protocol;
use crate::problem::{CheckerPoints, Rules};
use crate::run::{End, Run};
use crate::support::error::Error;
use crate::support::files::TextFile;
use crate::support::limits::Limit;
use crate::support::text::printable;

pub enum Ruling {
    /// With the message of a checker or an interactor, if it left one.
    Accepted(String, Option<Points>),
    /// Any output will do.
    NotCompared,
    /// In a multi-pass problem, the checker or the interactor has written the next pass's input.
    AnotherPass,
    Differs {
        expected: TextFile,
        at: Difference,
    },
    /// By a checker or an interactor, with this message.
    Rejected(String),
    /// A testlib program gave less than full points, which still count towards the score.
    Partial(String, Points),
    HelperFailed(Error),
    /// The run failed before anything could rule on it.
    NotGiven,
}

impl Ruling {
    pub const ACCEPTED: Self = Self::Accepted(String::new(), None);

    /// In a scored problem, an output that is accepted has to have a score.
    pub(super) fn requiring_score(self) -> Self {
        match self {
            Self::Accepted(said, None) => Self::Rejected(format!(
                "it was given no score: no line `Score = N`, no points and no score.txt\n{said}"
            )),
            ruling => ruling,
        }
    }

    /// Whether an output that was made without a run passes. An error if the checker failed.
    pub fn accepts(self) -> Result<bool, Error> {
        match self {
            Self::HelperFailed(error) => Err(error),
            ruling => Ok(matches!(ruling, Self::Accepted(..) | Self::NotCompared)),
        }
    }
}

impl Referee {
    /// `stdout` is used as the helper's message if there is none in its feedback or on stderr.
    pub(super) fn ruling(
        &self,
        helper: &Helper,
        case: &CaseFiles,
        call: &Call,
        run: &Run,
        stdout: &[u8],
    ) -> Ruling {
        if helper.source.protocol == Protocol::AtCoder {
            return atcoder::ruling(helper, run, stdout);
        }
        let mut message = call.message(run);
        if message.is_empty() {
            message = printable(stdout);
        }
        let failed =
            |help: &str| Ruling::HelperFailed(helper.failure_saying(run, &message).help(help));
        // An uncaught exception exits with 1, which testlib reads as a rejection.
        let may_have_thrown = run.end == End::Exited(1);
        if may_have_thrown && crash::is_programming_error(&message) {
            return Ruling::HelperFailed(helper.failure_saying(run, &message));
        }
        let noun = helper.role.noun();
        let said = match crash::python_exception(&message).filter(|_| may_have_thrown) {
            _ if message.is_empty() => String::new(),
            None => format!("the {noun} says: {message}"),
            Some(last) => format!("the {noun} says: {last}\n{message}"),
        };
        let Rules { points, passes, .. } = self.problem_rules;
        match (call.reply(run), points) {
            (Reply::Accepted, CheckerPoints::Ignored) => Ruling::Accepted(said, None),
            (Reply::Rejected, _) | (Reply::Partial, CheckerPoints::Ignored) => {
                Ruling::Rejected(if said.is_empty() {
                    format!("the {noun} rejected it, and {run}")
                } else {
                    said
                })
            }
            (Reply::Accepted | Reply::Partial, given) => match call.points(run) {
                Ok(Some(Points::Absolute(percent))) if given == CheckerPoints::Percent => {
                    self.with_points(helper, said, Points::Share(percent / 100.0))
                }
                Ok(Some(points)) => self.with_points(helper, said, points),
                Ok(None) if self.is_scored => match Said::read(&[stdout, &run.stderr.kept]) {
                    printed if printed.is_objection() => Ruling::Rejected(said),
                    printed => Ruling::Accepted(said, printed.score().map(Points::Absolute)),
                },
                Ok(None) => Ruling::Accepted(said, None),
                Err(why) => failed(&why),
            },
            (Reply::AnotherPass, _) if passes == 1 => {
                failed("it wrote nextpass.in, but only a multi-pass package can have another pass")
            }
            (Reply::AnotherPass, _) if run.end != End::Exited(42) => {
                failed("it wrote nextpass.in, which goes only with the status 42")
            }
            (Reply::AnotherPass, _) if case.pass >= passes => failed(&format!(
                "it asks for more than the {passes} passes of limits.validation_passes"
            )),
            (Reply::AnotherPass, _) => Ruling::AnotherPass,
            // Advice on `protocol` is of use only where there are settings to change.
            (Reply::Broken, _) if self.settings_file.is_none() => {
                failed("the package's own program neither accepted nor rejected")
            }
            (Reply::Broken, _) => failed(advice(run.end, helper.source.protocol)),
        }
    }

    /// Kattis accepts an output with any points, and Polygon only with all of them.
    fn with_points(&self, helper: &Helper, said: String, points: Points) -> Ruling {
        if helper.source.protocol == Protocol::Testlib && points.fall_short_of(self.full_points) {
            return Ruling::Partial(format!("less than full points; {said}"), points);
        }
        Ruling::Accepted(said, Some(points))
    }
}

fn advice(end: End, protocol: Protocol) -> &'static str {
    match (end, protocol) {
        (End::Exceeded(Limit::Time | Limit::Idle), _) => "fix it, or raise helper-time-limit",
        (End::Exited(42 | 43), Protocol::Testlib) => {
            "that is a Kattis exit status: set protocol = \"kattis\""
        }
        (End::Exited(3), Protocol::Testlib) => {
            "3 is testlib's FAIL: it finds fault with itself, the input or the expected file"
        }
        (_, Protocol::Testlib | Protocol::AtCoder) => {
            "under protocol = \"testlib\" it exits with 0 to accept and 1 to reject; \
             if it was written for Kattis, set protocol = \"kattis\""
        }
        (_, Protocol::Kattis) => {
            "under protocol = \"kattis\" it exits with 42 to accept and 43 to reject; \
             if it uses testlib, set protocol = \"testlib\""
        }
    }
}
