//! Stored shapes still parse, and the cases that were stored with them still fit.

use super::*;

/// Shapes, each followed by an input that fits it.
const STORED: &str = include_str!("../../fixtures/version-2/shapes.txt");

#[test]
fn a_stored_shape_accepts_its_stored_input_and_generates_others() {
    let sandbox = project(&[]);
    let shapes: Vec<&str> = STORED.split("shape: ").skip(1).collect();
    assert!(shapes.len() >= 28, "the file has lost shapes");
    for stored in shapes {
        let (shape, input) = stored.split_once('\n').unwrap();
        sandbox.write(PROBLEM_SETTINGS, format!("shape = '{shape}'"));
        let generated = sandbox.judge("gen --seed 1").exits(0).stdout;
        for input in [input, &generated] {
            sandbox.feed(input, "add p --expected testdata/p/a.out").exits(0);
        }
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
    sandbox.feed(&sandbox.judge("gen --seed 6").exits(0).stdout, "add p generated").exits(0);
    sandbox.feed(input, "add p fits").exits(0);
    sandbox.feed(&input.replace("1 2 5", "1 3 5"), "add p index-too-large").exits(2);
}
