//! `gen`, `stress` and `shrink`, with their flags and exit statuses.

use super::*;

/// Wrong on numbers from 5 up, where the right answer is the number itself.
const WRONG_FROM_5: &str = "read n; echo $((n < 5 ? n : 0))";

/// The solution is wrong, and the files that flags may name lie beside the project.
fn with_a_bug() -> Sandbox {
    project(&[
        (MAIN, WRONG_FROM_5),
        ("right.sh", "cat"),
        ("size.sh", "echo \"$*\" >> \"$BOX/arguments\"; echo $2"),
        ("yes.sh", "exit 0"),
    ])
}

#[test]
fn gen_passes_the_seed_and_the_size() {
    let sandbox = project(&[("both.sh", "echo $1 $2")]);
    let input = |args: &str| sandbox.judge(&format!("gen p {args}")).exits(0).stdout;
    assert_eq!(input("--gen both.sh --seed 7"), "7 10\n");
    assert_eq!(input("--gen both.sh --seed 7 --size 3"), "7 3\n");
    // Only that it is larger than the default size allows.
    assert!(input("--max --seed 1 --shape 'n:1..500; a[n]:1..9'").split(' ').count() > 10);
}

#[test]
fn stress_counts_seeds_up_and_saves_the_failure() {
    let sandbox = with_a_bug();
    let stress = "stress p --brute right.sh --gen size.sh --seed 7 --runs 4";
    sandbox.judge(&format!("{stress} --size 4 -j 1")).exits(0);
    assert_eq!(sandbox.read("arguments"), "7 1\n8 2\n9 3\n10 4\n");
    for forgiving in
        ["--solution right.sh --debug", "--command cat", "--checker yes.sh", "--interactor yes.sh"]
    {
        assert_statuses(&sandbox, &[(&format!("{stress} {forgiving}"), 0)]);
    }
    assert_statuses(&sandbox, &[("stress p", 2), (&format!("{stress} --shape n:1..100"), 1)]);
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "5\n");
    assert_eq!(sandbox.read("testdata/p/stress-1.out"), "5\n");
}

#[test]
fn stress_max_looks_for_crashes_and_checks_no_answer() {
    let largest = "stress p --max --shape n:1..100";
    assert_statuses(&with_a_bug(), &[(largest, 0), (&format!("{largest} --command false"), 1)]);
}

#[test]
fn shrink_saves_a_smaller_case_if_the_given_one_fails() {
    let sandbox = with_a_bug();
    sandbox.case("large", "90\n", "90\n");
    let shrink = "shrink p/large --brute right.sh --shape n:1..100";
    for forgiving in
        ["--solution right.sh --debug", "--command cat", "--checker yes.sh", "--interactor yes.sh"]
    {
        assert_statuses(&sandbox, &[(&format!("{shrink} {forgiving}"), 0)]);
    }
    assert_statuses(&sandbox, &[("shrink p/nothing", 2), (shrink, 1)]);
    let mut inputs: Vec<_> =
        sandbox.find("testdata/p", ".in").iter().map(|file| sandbox.read(file)).collect();
    inputs.sort();
    assert_eq!(inputs, ["1\n", "5\n", "90\n"]);
}
