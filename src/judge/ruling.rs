//! Interprets the run of a checker or an interactor.

use super::finding::Finding;
use super::grader::CaseFiles;
use super::protocol::{Call, Decision};
use super::{Grader, Helper, Points, crash};
use crate::problem::settings::Protocol;
use crate::problem::{CheckerPoints, ContestRules};
use crate::run::{End, Run};
use crate::support::limits::Limit;
use crate::support::text::printable;

impl Grader {
    /// `stdout` is used as the helper's message if there is none in its feedback or on stderr.
    pub(super) fn ruling(
        &self,
        helper: &Helper,
        case: &CaseFiles,
        call: &Call,
        run: &Run,
        stdout: &[u8],
    ) -> Finding {
        let mut message = call.message(run);
        if message.is_empty() {
            message = printable(stdout);
        }
        let failed =
            |help: &str| Finding::HelperFailed(helper.failure_saying(run, &message).help(help));
        // An uncaught exception exits with 1, which testlib reads as a rejection.
        let may_have_thrown = run.end == End::Exited(1);
        if may_have_thrown && crash::is_programming_error(&message) {
            return Finding::HelperFailed(helper.failure_saying(run, &message));
        }
        let noun = helper.role.noun();
        let said = match crash::python_exception(&message).filter(|_| may_have_thrown) {
            _ if message.is_empty() => String::new(),
            None => format!("the {noun} says: {message}"),
            Some(last) => format!("the {noun} says: {last}\n{message}"),
        };
        let ContestRules { points, passes, .. } = self.contest.unwrap_or_default();
        match (call.decision(run), points) {
            (Decision::Accepted, CheckerPoints::Ignored) => Finding::Accepted(said, None),
            (Decision::Rejected, _) | (Decision::Partial, CheckerPoints::Ignored) => {
                Finding::Rejected(if said.is_empty() {
                    format!("the {noun} rejected it, and {run}")
                } else {
                    said
                })
            }
            (Decision::Accepted | Decision::Partial, given) => match call.points(run) {
                Ok(Some(Points::Absolute(percent))) if given == CheckerPoints::Percent => {
                    self.with_points(helper, said, Points::Share(percent / 100.0))
                }
                Ok(Some(points)) => self.with_points(helper, said, points),
                Ok(None) => Finding::Accepted(said, None),
                Err(why) => failed(&why),
            },
            (Decision::AnotherPass, _) if passes == 1 => {
                failed("it wrote nextpass.in, but only a multi-pass package can have another pass")
            }
            (Decision::AnotherPass, _) if run.end != End::Exited(42) => {
                failed("it wrote nextpass.in, which goes only with the status 42")
            }
            (Decision::AnotherPass, _) if case.pass >= passes => failed(&format!(
                "it asks for more than the {passes} passes of limits.validation_passes"
            )),
            (Decision::AnotherPass, _) => Finding::AnotherPass,
            (Decision::Broken, _) if self.contest.is_some() => {
                failed("the package's own program neither accepted nor rejected")
            }
            (Decision::Broken, _) => failed(advice(run.end, helper.source.protocol)),
        }
    }

    /// Kattis accepts an output with any points, and Polygon only with all of them.
    fn with_points(&self, helper: &Helper, said: String, points: Points) -> Finding {
        if helper.source.protocol == Protocol::Testlib && points.fall_short_of(self.full_points) {
            return Finding::Partial(format!("less than full points; {said}"), points);
        }
        Finding::Accepted(said, Some(points))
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
        (_, Protocol::Testlib) => {
            "under protocol = \"testlib\" it exits with 0 to accept and 1 to reject; \
             if it was written for Kattis, set protocol = \"kattis\""
        }
        (_, Protocol::Kattis) => {
            "under protocol = \"kattis\" it exits with 42 to accept and 43 to reject; \
             if it uses testlib, set protocol = \"testlib\""
        }
    }
}
