//! The two shipped problems, built with the judge's own flags.

use crate::sandbox::*;

/// One test, so that the three commands share their builds, which take most of the time.
#[test]
fn they_pass_agree_with_their_brute_forces_and_prove_their_cases() {
    let sandbox = Sandbox::shipped();
    sandbox.judge("").exits(0).says(&["knight-walk", "knight-reach", "passed:"]);
    for problem in ["knight-walk", "knight-reach"] {
        sandbox.judge(&format!("stress {problem} --runs 100 --seed 1")).exits(0);
    }
    // A second worker would only run each slow submission to its limit on a second case.
    sandbox.judge("verify -j 1").exits(0).says(&["9 submissions as expected in"]);
}
