//! Verdicts from runs that are only written down.

use super::*;
use crate::judge::Points;
use crate::problem::settings::Settings;
use crate::run::Stderr;
use crate::support::error::Error;
use crate::support::limits::Usage;
use crate::support::verdict::Verdict::*;

const FINE: End = End::Exited(0);
const ENDS: [End; 8] = [
    FINE,
    End::Exited(1),
    End::Signalled(11),
    End::Exceeded(Limit::Time),
    End::Exceeded(Limit::Idle),
    End::Exceeded(Limit::Memory),
    End::Exceeded(Limit::Output),
    End::Stopped,
];

fn run(end: End, stderr: &str) -> Run {
    Run {
        end,
        usage: Usage { cpu: Duration::from_secs(1), ..Usage::default() },
        limits: Settings::default().solution_limits(),
        stderr: Stderr { kept: stderr.into(), size: stderr.len() as u64, ..Stderr::default() },
        printed: 0,
        printed_instead_of_file: false,
        file_created: None,
    }
}

fn rejected() -> Ruling {
    Ruling::Rejected(String::new())
}

fn verdict(run: &Run, ruling: &Ruling, talk: Talk) -> Verdict {
    decide(run, ruling, talk, Strictness::default()).verdict
}

#[test]
fn a_pass_takes_both_a_clean_end_and_an_acceptance() {
    let rulings = [
        Ruling::ACCEPTED,
        rejected(),
        Ruling::Partial(String::new(), Points::Share(0.5)),
        Ruling::AnotherPass,
        Ruling::HelperFailed(Error::new("")),
        Ruling::NotGiven,
    ];
    for end in ENDS {
        for (at, ruling) in rulings.iter().enumerate() {
            for talk in [Talk::Ordinary, Talk::InteractorLeftFirst, Talk::Deadlock] {
                let should_pass = end == FINE && at == 0 && talk != Talk::Deadlock;
                let passes = verdict(&run(end, ""), ruling, talk) == Accepted;
                assert_eq!(passes, should_pass, "{end:?}, ruling {at}, {talk:?}");
            }
        }
    }
}

#[test]
fn each_end_has_its_verdict_whatever_was_printed() {
    let verdicts =
        [RuntimeError, RuntimeError, TimeLimit, TimeLimit, MemoryLimit, OutputLimit, JudgeError];
    for (&end, expected) in ENDS[1..].iter().zip(verdicts) {
        for ruling in [Ruling::ACCEPTED, rejected(), Ruling::NotGiven] {
            assert_eq!(verdict(&run(end, ""), &ruling, Talk::Ordinary), expected, "{end:?}");
        }
    }
    assert_eq!(
        verdict_of_run(&Run { printed_instead_of_file: true, ..run(FINE, "") }),
        WrongAnswer
    );
}

#[test]
fn in_a_dialogue_whoever_failed_first_is_to_blame() {
    let crash = run(End::Exited(1), "");
    assert_eq!(verdict(&crash, &rejected(), Talk::InteractorLeftFirst), WrongAnswer);
    assert_eq!(verdict(&crash, &rejected(), Talk::Ordinary), RuntimeError);
    assert_eq!(verdict(&crash, &Ruling::HelperFailed(Error::new("")), Talk::Ordinary), JudgeError);
    assert_eq!(verdict(&run(End::Stopped, ""), &Ruling::NotGiven, Talk::Deadlock), TimeLimit);
}

#[test]
fn a_failed_allocation_is_an_mle_unless_the_answer_is_right() {
    assert_eq!(verdict_of_run(&run(End::Exited(1), "MemoryError\n")), MemoryLimit);
    let lost = run(FINE, "Exception in thread \"a\" java.lang.OutOfMemoryError: Java heap space\n");
    assert_eq!(verdict(&lost, &rejected(), Talk::Ordinary), MemoryLimit);
    assert_eq!(verdict(&lost, &Ruling::ACCEPTED, Talk::Ordinary), Accepted);
}

#[test]
fn a_run_is_held_to_the_real_time_limit_when_it_was_given_longer() {
    for (millis, ruling, talk, expected) in [
        (1000, Ruling::ACCEPTED, Talk::Ordinary, Accepted),
        (999, Ruling::ACCEPTED, Talk::Ordinary, TimeLimit),
        (999, rejected(), Talk::InteractorLeftFirst, TimeLimit),
    ] {
        let time_limit = Some(Duration::from_millis(millis));
        let strictness = Strictness { time_limit, ..Strictness::default() };
        assert_eq!(decide(&run(FINE, ""), &ruling, talk, strictness).verdict, expected);
    }
}

#[test]
fn stderr_counts_towards_the_output_limit_only_where_the_rules_say_so() {
    for (stderr, counts_stderr, expected) in
        [("", true, Accepted), ("x", true, OutputLimit), ("x", false, Accepted)]
    {
        let run = run(FINE, stderr);
        let full = Run { printed: run.limits.output.0, ..run };
        let strictness = Strictness { counts_stderr, ..Strictness::default() };
        assert_eq!(decide(&full, &Ruling::ACCEPTED, Talk::Ordinary, strictness).verdict, expected);
    }
}
