//! Each pattern has the property for which it is there.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::*;

fn numbers(text: &str) -> Vec<usize> {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

#[test]
fn a_pattern_that_cannot_differ_is_left_out() {
    let names = |text| Vec::from_iter(parsed(text).patterns().iter().map(|pattern| pattern.name));
    assert_eq!(names("n:1..2e5; p[n]:1..n distinct"), ["random", "sorted", "reversed"]);
    assert_eq!(names("n:1..9"), ["random", "extremes, low"]);
    assert!(!names("n:2..2e5; tree(n) w:1..1e9").contains(&"a narrow grid"));
    assert!(!names("n:1..2e5; a[n]:1..100").contains(&"anti-dict"));
}

#[test]
fn single_numbers_take_special_forms() {
    let shape = parsed("n:1..1e12");
    for (name, number) in [
        ("primes", 999_999_999_989),
        ("squares of primes", 999_983 * 999_983),
        ("products of two primes", 999_983 * 999_979),
        ("many divisors", 963_761_198_400),
        ("powers of two", 1 << 39),
        ("powers of two, less 1", (1 << 39) - 1),
        ("powers of two, plus 1", (1_u64 << 39) + 1),
    ] {
        assert_eq!(largest(&shape, name), format!("{number}\n"), "{name}");
    }
    assert_eq!(largest(&parsed("n:1..1e18"), "primes"), "999999999999999989\n");
}

#[test]
fn words_repeat_and_a_shared_sum_leaves_long_rows() {
    assert!(largest(&parsed("a[40]:0..1e9"), "consecutive values").starts_with("0 1 2 3 "));
    let shape = parsed("s[1..16]:\"a-z\"");
    assert_eq!(largest(&shape, "periodic"), "aaabaaabaaabaaab\n");
    assert_eq!(largest(&shape, "a Fibonacci word"), "abaababaabaababa\n");
    assert_eq!(largest(&shape, "a Thue-Morse word"), "abbabaabbaababba\n");
    let shape = parsed("n:1..900; repeat n { s[1..900]:\"a-z\" }; sum s <= 900");
    let lengths = |name| Vec::from_iter(largest(&shape, name).lines().skip(1).map(str::len));
    assert_eq!(lengths("a few long rows"), [450; 2]);
    assert_eq!(lengths("as many rows as columns"), [30; 30]);
}

#[test]
fn keys_share_a_bucket_of_the_table_that_holds_them() {
    for (text, buckets) in [("repeat 7e4 { x:1..1e18 }", 85_229), ("a[7e4]:1..1e9", 20_753)] {
        let keys =
            HashSet::<usize>::from_iter(numbers(&largest(&parsed(text), "anti-unordered_map")));
        assert!((buckets / 2..buckets).contains(&keys.len()), "{text}");
        assert!(keys.iter().all(|key| key % buckets == 1), "{text}");
    }
}

#[test]
fn graphs_make_careless_searches_quadratic() {
    let shape = parsed("n:2..2000 m:1..2000; graph(n,m) connected w:1..1e9");
    let neighbours = |name| {
        let all = numbers(&largest(&shape, name));
        let mut lists = vec![Vec::new(); all[0] + 1];
        for edge in all[2..].chunks(3) {
            lists[edge[0]].push((edge[1], edge[2]));
            lists[edge[1]].push((edge[0], edge[2]));
        }
        lists
    };
    // How many edges a search from vertex 1 scans: Dijkstra with no stale check, or else SPFA.
    let scans = |name, is_dijkstra: bool| {
        let lists = neighbours(name);
        let (mut distances, mut is_queued) =
            (vec![usize::MAX; lists.len()], vec![false; lists.len()]);
        let (mut queue, mut scans) = (BinaryHeap::from([Reverse((0, 1))]), 0);
        distances[1] = 0;
        while let Some(Reverse((_, from))) = queue.pop() {
            is_queued[from] = false;
            for &(to, weight) in &lists[from] {
                scans += 1;
                if distances[from] + weight < distances[to] {
                    distances[to] = distances[from] + weight;
                    if !std::mem::replace(&mut is_queued[to], true) || is_dijkstra {
                        queue.push(Reverse((if is_dijkstra { distances[to] } else { scans }, to)));
                    }
                }
            }
        }
        scans
    };
    assert!(scans("a funnel", true) > 50 * scans("random", true));
    assert!(scans("a narrow grid", false) > 3 * scans("random", false));
}

#[test]
fn one_value_has_a_bare_majority_and_two_words_are_alike() {
    let values = numbers(&largest(&parsed("a[1000]:1..1e9"), "a bare majority"));
    assert_eq!(values.iter().filter(|&&value| value == values[0]).count(), 501);

    let shape = parsed("s[1..100]:\"a-z\"; t[1..100]:\"a-z\"");
    let words = |name| Vec::from_iter(largest(&shape, name).lines().map(str::to_owned));
    let (near, rotated) = (words("near copies"), words("rotations"));
    assert_eq!(near[0].bytes().zip(near[1].bytes()).filter(|(a, b)| a != b).count(), 1);
    assert!(rotated[0] != rotated[1] && rotated[0].repeat(2).contains(&rotated[1]));
}

#[test]
fn short_words_have_every_letter_and_are_often_near_copies() {
    let shape = parsed("n:1..100; s[n]:\"a-z0-9\"; t[n]:\"a-z0-9\"");
    let mut changed_to = HashSet::new();
    for seed in 0..3000 {
        let text = generated(&shape, seed, Aim::Small(8));
        let words = Vec::from_iter(text.lines().skip(1));
        let changes =
            Vec::from_iter(words[0].chars().zip(words[1].chars()).filter(|(a, b)| a != b));
        changed_to.extend(
            changes.first().filter(|_| changes.len() == 1 && words[0].len() > 3).map(|it| it.1),
        );
    }
    assert_eq!(changed_to.len(), 36);
}

#[test]
fn a_bound_past_the_limit_is_refused_when_the_shape_is_read() {
    let error = "w:0.000000000000000000000000000001..1e9".parse::<Shape>().unwrap_err();
    assert!(error.message().contains("too large"));
}
