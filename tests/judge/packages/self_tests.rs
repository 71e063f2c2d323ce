//! The inputs and outputs with which a Kattis package tests its own validators.

use super::*;

fn with_validator() -> Sandbox {
    let sandbox = kattis(CURRENT, &[("secret/1", "1", "1")]);
    sandbox
        .write("k/submissions/accepted/a.act", "cat")
        .write("k/input_validators/v.act", "read n; if $n = $1 { exit 43 }; exit 42");
    sandbox
}

#[test]
fn an_invalid_input_has_to_be_rejected_or_is_named_as_left_out() {
    let sandbox = with_validator();
    sandbox
        .write("k/data/invalid_input/big.in", "9\n")
        .judge("verify k")
        .exits(2)
        .says(&["accepts k/data/invalid_input/big.in"]);
    sandbox
        .write("k/data/invalid_input/big.yaml", "input_validator_args: ['9']")
        .write("k/data/extra/1.in", "");
    sandbox.judge("verify k").exits(0).says(&["left out k/data/extra"]);
    sandbox
        .remove("k/input_validators/v.act")
        .judge("verify k")
        .exits(0)
        .says(&["left out 1 file such as k/data/invalid_input/big.in"]);
}

#[test]
fn ready_made_outputs_have_to_get_their_verdicts() {
    for (name, output, status) in [
        ("invalid_output/1", "2", 0),
        ("invalid_output/1", "1", 2),
        ("valid_output/1", " 1", 0),
        ("valid_output/1", "2", 2),
        ("sample/1", "2", 2),
    ] {
        let sandbox = with_validator();
        for (extension, text) in [("in", "1"), ("ans", "1"), ("out", output)] {
            sandbox.write(&format!("k/data/{name}.{extension}"), format!("{text}\n"));
        }
        let run = sandbox.judge("verify k").exits(status);
        assert_eq!(run.stdout.contains(&format!("{name}.out")), status == 2);
    }
}

#[test]
fn a_package_without_submissions_is_told_so() {
    let sandbox = kattis("", &[("secret/1", "1", "1")]);
    sandbox.judge("verify k").exits(2).says(&["has no submissions"]);
    sandbox.remove("k/.timelimit").judge("verify k").exits(2).says(&["has no accepted submission"]);
}
