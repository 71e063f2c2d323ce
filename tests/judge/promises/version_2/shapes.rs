//! A shape, a seed and a size name one input for good, since people note them down to repeat a run.

use super::*;

/// Command lines, each followed by what it printed.
const TRANSCRIPT: &str = include_str!("../../fixtures/version-2/generated.txt");

#[test]
fn a_seed_and_a_size_give_the_same_input() {
    let sandbox = project(&[]);
    let runs: Vec<&str> = TRANSCRIPT.split("$ judge ").skip(1).collect();
    assert!(runs.len() >= 84, "the transcript has lost runs");
    for run in runs {
        let (command, input) = run.split_once('\n').unwrap();
        assert_eq!(sandbox.judge(command).exits(0).stdout, input, "{command}");
    }
}

#[test]
fn a_stored_shape_of_many_lines_generates_and_validates() {
    let settings = r#"shape = """
t:1..1e4  # the number of tests
tests t {
  n:1..2e5 q:1..2e5
  a[n]:1..1e9
  repeat q { either { "1" i:1..n x:1..1e9 | '2' l:1..n r:l..n } }
}
sum n <= 2e5; sum q <= 2e5
""""#;
    let sandbox = project(&[(PROBLEM_SETTINGS, settings)]);
    let input = "1\n2 2\n159655961 766503969\n1 2 508870380\n1 1 415273082\n";
    assert_eq!(sandbox.judge("gen --seed 6 --size 3").exits(0).stdout, input);
    sandbox.feed(input, "add p fits").exits(0);
    sandbox.feed(&input.replace("1 2 5", "1 3 5"), "add p index-too-large").exits(2);
}
