//! Typical bugs. Each is found within the default runs, and shrinks to the fewest tokens that can
//! show it. The comment on each says why there can be no fewer.

use super::*;

type NumberRows = Vec<Vec<i64>>;

fn rows(text: &str) -> NumberRows {
    text.lines().map(|line| line.split(' ').flat_map(str::parse).collect()).collect()
}

/// `minimum` counts the numbers, and the characters of words.
fn assert_shrinks_to(shape: &str, minimum: usize, fails: impl Fn(&str) -> bool) {
    let shape = parsed(shape);
    for first_seed in [0, 10_000, 20_000, 30_000] {
        // As in `judge stress`, the size climbs from 1 to 100 over a thousand runs.
        let mut inputs = (0..1000)
            .map(|run| generated(&shape, first_seed + run as u64, Aim::Small(1 + 99 * run / 999)));
        let found = inputs.find(|input| fails(input)).expect("the bug shows");
        let (best, _) = shrunk_by(&found, FormatKnowledge::Given(&shape), &fails);
        let size = |token: &str| if token.parse::<i64>().is_ok() { 1 } else { token.len() };
        assert_eq!(
            best.split_whitespace().map(size).sum::<usize>(),
            minimum,
            "seed {first_seed}:\n{best}"
        );
    }
}

fn assert_array_shrinks_to(shape: &str, length: usize, fails: impl Fn(&[i64]) -> bool) {
    assert_shrinks_to(shape, 1 + length, |text| fails(&rows(text)[1]));
}

const ARRAY: &str = "n:1..2e5; a[n]:1..1e9";

fn distances(vertices: i64, edges: &[Vec<i64>], rounds: i64) -> Vec<i64> {
    let mut distance = vec![i64::MAX / 2; vertices as usize + 1];
    distance[1] = 0;
    for edge in (0..rounds).flat_map(|_| edges) {
        let (a, b, weight) = (edge[0] as usize, edge[1] as usize, *edge.get(2).unwrap_or(&1));
        (distance[a], distance[b]) =
            (distance[a].min(distance[b] + weight), distance[b].min(distance[a] + weight));
    }
    distance.split_off(1)
}

#[test]
fn a_sum_in_32_bits() {
    // Two values reach only 2e9.
    assert_array_shrinks_to(ARRAY, 3, |values| values.iter().sum::<i64>() > i32::MAX.into());
}

#[test]
fn a_maximum_that_skips_the_last_value() {
    // The maximum starts from the first value, so a single value gives the right answer.
    assert_array_shrinks_to(ARRAY, 2, |values| {
        values[..(values.len() - 1).max(1)].iter().max() != values.iter().max()
    });
}

#[test]
fn a_best_sum_that_starts_at_zero() {
    assert_array_shrinks_to("n:1..2e5; a[n]:-1e9..1e9", 1, |values| {
        values.iter().all(|&value| value < 0)
    });
}

#[test]
fn duplicates_that_are_sought_only_side_by_side() {
    // Something must stand between the two.
    assert_array_shrinks_to(ARRAY, 3, |values| {
        let has_any = (0..values.len()).any(|at| values[..at].contains(&values[at]));
        has_any && !values.windows(2).any(|pair| pair[0] == pair[1])
    });
}

#[test]
fn a_permutation_whose_cycles_are_taken_to_be_short() {
    assert_array_shrinks_to("n:1..2e5; p[n]:1..n distinct", 4, |next| {
        let cycle = |start: i64| {
            std::iter::successors(Some(start), move |&at| {
                Some(next[at as usize - 1]).filter(|&to| to != start)
            })
        };
        next.iter().any(|&start| cycle(start).count() > 3)
    });
}

#[test]
fn a_maximum_that_is_left_over_between_tests() {
    // Two tests of one value each.
    assert_shrinks_to("t:1..1e4; tests t { n:1..2e5; a[n]:1..1e9 }; sum n <= 2e5", 5, |text| {
        !rows(text)[1..].chunks(2).map(|test| test[1].iter().max().copied()).is_sorted()
    });
}

#[test]
fn prefix_sums_that_an_update_leaves_stale() {
    // One value, an update and a query.
    let shape = r#"n:1..2e5 q:1..2e5; a[n]:1..1e9
        repeat q { either { "1" i:1..n x:1..1e9 | "2" l:1..n r:l..n } }"#;
    assert_shrinks_to(shape, 2 + 1 + 3 + 3, |text| {
        let rows = rows(text);
        let mut values = rows[1].clone();
        rows[2..].iter().any(|query| {
            let (a, b) = (query[1] as usize - 1, query[2]);
            if query[0] == 1 {
                values[a] = b;
            }
            let sum = |values: &[i64]| values[a..b as usize].iter().sum::<i64>();
            query[0] == 2 && sum(&values) != sum(&rows[1])
        })
    });
}

#[test]
fn a_pattern_whose_overlaps_are_missed() {
    // "aaa" and "aa".
    assert_shrinks_to(r#"s[1..1e5]:"a-z"; p[1..1e5]:"a-z""#, 5, |text| {
        let (text, pattern) = text.trim().split_once('\n').unwrap();
        (0..text.len()).filter(|&at| text[at..].starts_with(pattern)).count()
            != text.matches(pattern).count()
    });
}

#[test]
fn brackets_that_are_only_counted() {
    // ")(".
    assert_shrinks_to(r#"n:1..1e6; s[n]:"()""#, 3, |text| {
        let word = text.lines().nth(1).unwrap();
        let depth = |end: usize| 2 * word[..end].matches('(').count() as i64 - end as i64;
        depth(word.len()) == 0 && (0..word.len()).any(|end| depth(end) < 0)
    });
}

#[test]
fn a_grid_whose_cells_touch_at_a_corner() {
    assert_shrinks_to(r#"n:1..1000 m:1..1000; repeat n { row[m]:".#" }"#, 2 + 4, |text| {
        let grid: Vec<&str> = text.lines().skip(1).collect();
        let has_corner = |pair: &[&str]| {
            (1..pair[0].len())
                .any(|at| (&pair[0][at - 1..=at], &pair[1][at - 1..=at]) == ("#.", ".#"))
        };
        grid.windows(2).any(has_corner)
    });
}

#[test]
fn a_tree_with_a_vertex_of_degree_four() {
    assert_shrinks_to("n:2..2e5; tree(n)", 1 + 4 * 2, |text| {
        let rows = rows(text);
        (1..=rows[0][0])
            .any(|vertex| rows[1..].iter().filter(|edge| edge.contains(&vertex)).count() >= 4)
    });
}

#[test]
fn a_tree_that_is_six_deep() {
    assert_shrinks_to("n:2..2e5; tree(n)", 1 + 6 * 2, |text| {
        let rows = rows(text);
        distances(rows[0][0], &rows[1..], rows[0][0]).contains(&6)
    });
}

#[test]
fn a_path_whose_length_overflows() {
    // Three edges in a row.
    assert_shrinks_to("n:2..2e5; tree(n) w:1..1e9", 1 + 3 * 3, |text| {
        let rows = rows(text);
        distances(rows[0][0], &rows[1..], rows[0][0])
            .iter()
            .any(|&distance| distance > i32::MAX.into())
    });
}

#[test]
fn parents_that_are_five_deep() {
    assert_array_shrinks_to("n:2..2e5; parents(n)", 5, |parents| {
        let above = |vertex: &i64| (*vertex > 1).then(|| parents[*vertex as usize - 2]);
        parents.iter().any(|&parent| std::iter::successors(Some(parent), above).count() >= 5)
    });
}

#[test]
fn a_direct_edge_that_is_taken_for_the_shortest_path() {
    // A triangle.
    assert_shrinks_to("n:2..1e5 m:1..2e5; graph(n,m) connected w:1..1e9", 2 + 3 * 3, |text| {
        let rows = rows(text);
        let distance = distances(rows[0][0], &rows[1..], rows[0][0]);
        rows[1..].iter().any(|edge| {
            edge[..2].contains(&1) && distance[(edge[0] + edge[1]) as usize - 2] < edge[2]
        })
    });
}

#[test]
fn edges_that_are_relaxed_only_once() {
    // A path of two edges, the far one first.
    assert_shrinks_to("n:2..1e5 m:1..2e5; graph(n,m)", 2 + 2 * 2, |text| {
        let rows = rows(text);
        distances(rows[0][0], &rows[1..], 1) != distances(rows[0][0], &rows[1..], rows[0][0])
    });
}
