//! The two shipped problems.

use crate::sandbox::*;

/// A `rustc` that optimises only where speed counts. The solutions, the brute forces and the
/// submissions that must be too slow keep the judge's own flags.
fn optimise_only_timed_programs(sandbox: &Sandbox) {
    let untimed = ["gen.rs", "validator.rs", "wrong_answer"]
        .map(|name| format!("if $args has {name} {{ hidden rustc $* {UNOPTIMISED}; exit 0 }}"));
    let read_args = "echo $* > $BOX/args$pid; load args < $BOX/args$pid";
    sandbox.tool("rustc", &format!("{read_args}; {}; hidden rustc $*", untimed.join("; ")));
}

/// One test, so that the three commands share their builds, which take most of the time.
#[test]
fn they_pass_agree_with_their_brute_forces_and_prove_their_cases() {
    let sandbox = Sandbox::shipped();
    optimise_only_timed_programs(&sandbox);
    sandbox.judge("").exits(0).says(&["knight-walk", "knight-reach", "passed:"]);
    for problem in ["knight-walk", "knight-reach"] {
        sandbox.judge(&format!("stress {problem} --runs 100 --seed 1")).exits(0);
    }
    // A second worker would only run each slow submission to its limit on a second case.
    sandbox.judge("verify -j 1").exits(0).says(&["9 submissions as expected in"]);
}
