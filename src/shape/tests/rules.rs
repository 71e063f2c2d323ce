//! Conditions, distinct rows and sums for each test, and how quickly numbers shrink.

use super::*;

#[test]
fn the_new_words_are_still_names_wherever_a_name_can_stand() {
    let shape = parsed(
        "where:2..2 not:3..3 and:where..where per:1..1; repeat per { \"x\" } distinct:not..not; \
         tree(and) ordered:7..7; sum per <= 1",
    );
    assert!(generated(&shape, 0, Aim::Small(3)).starts_with("2 3 2 1\nx\n3\n"));
    let shape = parsed("not:1..9 where not not < 9");
    assert_eq!(generated(&shape, 0, Aim::Small(3)), "9\n");
}

#[test]
fn the_largest_input_is_as_large_as_the_rules_allow() {
    for (text, start) in [
        ("n:1..1e5; repeat n { x:1..5 y:1..4 } distinct", "20\n"),
        ("n:1..500; repeat n { x:1..n } distinct sorted", "500\n1\n2\n3\n"),
        ("n:1..1001 where n % 4 == 2; a[n]:0..1", "998\n"),
        ("a:1..1e9 b:1..1e9 where a + b == 10^9 + 5", "1000000000 5\n"),
        ("t:1..3; tests t { a[1]:1..1e9 }; sum a <= 7 per test", "3\n"),
    ] {
        let input = largest(&parsed(text), "random");
        assert!(input.starts_with(start), "{text}: {:?}", input.lines().next());
    }
}

#[test]
fn a_rule_that_cannot_be_met_is_an_error() {
    for text in ["a:1..500 where a % 2 == 0 and a % 4 == 1", "repeat 10 { x:1..3 y:1..3 } distinct"]
    {
        let error = parsed(text).generate(0, Aim::Small(5)).unwrap_err();
        assert!(error.message().contains("no input was found"), "{error}");
    }
}

#[test]
fn an_input_that_breaks_a_rule_is_pointed_at() {
    for (text, input, words) in [
        ("a:1..9 b:1..9 where a < b", "4 4\n", "does not fit `where a < b`"),
        ("x:0.0..1.0 where 0.25 < x < 1", "0.2\n", "the condition does not hold"),
        ("repeat 1..9 { x:1..9 y:1..9 } distinct(x)", "1 2\n1 3\n", "this repeats a row"),
        ("repeat 2 { s[1..3]:\"a-z\" } sorted", "b\nab\n", "line 2 does not fit `repeat 2`"),
        ("tree(3) ordered", "1 2\n3 2\n", "the smaller vertex should come first"),
        ("tests 2 { a[2]:1..9 }; sum a <= 9 per test", "4 5\n5 5\n", "line 2 does not fit `sum"),
    ] {
        let error = parsed(text).read(input.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_number_shrinks_in_logarithmic_steps_whatever_its_bounds_mention() {
    type Failure = fn(&[i64]) -> bool;
    let last_is_large: Failure = |numbers| numbers.last() >= Some(&10_000_000_000);
    let cases: [(&str, &str, Failure, &str); 4] = [
        ("n:1..2e5; a[n]:1..1e18/n", "2\n5 123456789012\n", last_is_large, "1\n10000000000\n"),
        (
            "n:2..9 k:1..n*1e17; a[n]:1..1",
            "2 123456789012\n1 1\n",
            |all| all[1] > 999_999,
            "2 1000000\n1 1\n",
        ),
        ("a:1..1e18 where a % 7 == 3", "123456789011\n", last_is_large, "10000000006\n"),
        (
            "l:1..1e18 r:l..1e18",
            "123456789012 123456789014\n",
            |all| all[0] >= 5000 && (1..4).contains(&(all[1] - all[0])),
            "5000 5001\n",
        ),
    ];
    for (text, input, fails, smallest) in cases {
        let shape = parsed(text);
        let (best, candidates) = shrunk_by(input, FormatKnowledge::Given(&shape), |text| {
            fails(&Vec::from_iter(text.split_whitespace().map(|token| token.parse().unwrap())))
        });
        assert_eq!(best, smallest);
        assert!(candidates < 400, "{text}: {candidates}");
    }
}

#[test]
fn a_sum_over_distinct_values_limits_their_count() {
    let shape = parsed("t:1..9; tests t { n:1..99; a[n]:1..99 distinct }; sum a <= 105 per test");
    assert!(largest(&shape, "random").starts_with("9\n14\n"));
    for sum in ["sum a <= 100 per test", "sum a <= 900"] {
        let shape = parsed(&format!("t:30..40; tests t {{ n:6..99; a[n]:1..99 distinct }}; {sum}"));
        for aim in shape.patterns().into_iter().map(Aim::Largest).chain([Aim::Small(99); 1]) {
            shape.read(generated(&shape, 1, aim).as_bytes()).unwrap();
        }
    }
}

#[test]
fn dense_distinct_rows_are_all_found() {
    for (text, start) in [
        ("n:1..1000; repeat n { a:1..n b:1..n } distinct(a) distinct(b)", "1000\n"),
        ("n:2..40 m:1..1e5; repeat m { a:1..n b:1..n where a < b } sorted distinct", "40 780\n"),
        ("n:1..500; repeat 2*n { a:1..n b:0..1 } distinct", "500\n"),
    ] {
        let shape = parsed(text);
        for pattern in ["random", "extremes, high"] {
            let input = largest(&shape, pattern);
            assert!(input.starts_with(start), "{text}: {:?}", input.lines().next());
            shape.read(input.as_bytes()).unwrap();
        }
    }
}

#[test]
fn many_distinct_rows_share_a_sum() {
    let shape = parsed("n:1..2000; repeat n { s[1..2000]:\"ab\" } distinct; sum s <= 2000");
    assert!(largest(&shape, "random").lines().count() > 100);
}
