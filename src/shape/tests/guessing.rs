//! Shrinking with no shape, where the format has to be guessed.

use std::collections::HashSet;

use super::*;

type NumberRows = Vec<Vec<i64>>;

fn rows(text: &str) -> Option<NumberRows> {
    text.lines()
        .map(|line| line.split_whitespace().map(|token| token.parse().ok()).collect())
        .collect()
}

fn text(rows: &[Vec<i64>]) -> String {
    rows.iter()
        .map(|row| row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// Scattered values from 1 to `most`.
fn scattered(count: i64, most: i64) -> Vec<i64> {
    (1..=count).map(|at| 1 + (at * at * 7919 + at * 104_729) % most).collect()
}

fn shrunk_text(input: &str, format: FormatKnowledge, fails: impl FnMut(&str) -> bool) -> String {
    let (best, candidates) = shrunk_by(input, format, fails);
    assert!(candidates < 3000, "{candidates} candidates to reach {best:?}");
    best
}

fn shrunk(input: &[Vec<i64>], fails: impl Fn(&[Vec<i64>]) -> bool) -> String {
    shrunk_text(&text(input), FormatKnowledge::KnownToValidator, |candidate| {
        rows(candidate).is_some_and(|rows| fails(&rows))
    })
}

fn array(rows: &[Vec<i64>]) -> Option<&[i64]> {
    let [header, values] = rows else { return None };
    (*header == [values.len() as i64] && values.iter().all(|&value| value >= 1)).then_some(values)
}

fn has_duplicate(values: &[i64]) -> bool {
    values.iter().collect::<HashSet<_>>().len() < values.len()
}

fn is_simple_graph(vertices: i64, edges: &[Vec<i64>]) -> bool {
    let is_edge = |edge: &Vec<i64>| matches!(edge[..], [a, b] if 1 <= a && a < b && b <= vertices);
    edges.iter().all(is_edge) && edges.iter().collect::<HashSet<_>>().len() == edges.len()
}

fn is_connected(vertices: i64, edges: &[Vec<i64>]) -> bool {
    let mut reached = HashSet::from([1]);
    while let Some(edge) =
        edges.iter().find(|edge| reached.contains(&edge[0]) != reached.contains(&edge[1]))
    {
        reached.extend(edge);
    }
    reached.len() as i64 == vertices
}

fn has_triangle(edges: &[Vec<i64>]) -> bool {
    edges.iter().any(|a| edges.iter().any(|b| a[1] == b[0] && edges.contains(&vec![a[0], b[1]])))
}

#[test]
fn equal_numbers_move_together() {
    let mut values: Vec<i64> = (1000..1200).collect();
    values[17] = values[150];
    assert_eq!(
        shrunk(&[vec![200], values], |rows| array(rows).is_some_and(has_duplicate)),
        "2\n1 1\n"
    );
}

#[test]
fn a_threshold_is_found_exactly() {
    let fails = |rows: &[Vec<i64>]| {
        array(rows).is_some_and(|values| values.iter().any(|&value| value > 46_340))
    };
    assert_eq!(shrunk(&[vec![200], scattered(200, 1_000_000_000)], fails), "1\n46341\n");
}

#[test]
fn an_overflowing_sum_ends_with_the_fewest_terms() {
    let mut values =
        scattered(200, 1000).into_iter().map(|value| value * 100_000).collect::<Vec<_>>();
    values[3] = 1_000_000_000;
    let overflows = |values: &[i64]| values.iter().sum::<i64>() > i32::MAX.into();
    let best = shrunk(&[vec![200], values], |rows| array(rows).is_some_and(overflows));
    assert!(best.starts_with("3\n"), "{best}");
}

#[test]
fn a_graph_keeps_only_its_triangle_connected_or_not() {
    let mut input = vec![vec![60, 90], vec![21, 23]];
    input.extend((1..60).map(|a| vec![a, a + 1]).chain((1..=30).map(|a| vec![a, a + 29])));
    for must_be_connected in [false, true] {
        let best = shrunk(&input, |rows| {
            let [header, edges @ ..] = rows else { return false };
            let [n, m] = header[..] else { return false };
            let is_valid = m == edges.len() as i64 && is_simple_graph(n, edges);
            is_valid && (!must_be_connected || is_connected(n, edges)) && has_triangle(edges)
        });
        assert!(best.starts_with("3 3\n"), "{best}");
    }
}

#[test]
fn a_weighted_tree_stays_a_tree() {
    let mut input = vec![vec![50], scattered(50, 99)];
    input.extend((2..=50).map(|child| vec![child / 2, child]));
    let best = shrunk(&input, |rows| {
        let [header, weights, edges @ ..] = rows else { return false };
        let n = weights.len() as i64;
        let degree = |vertex| edges.iter().filter(|edge| edge.contains(&vertex)).count();
        *header == [n]
            && edges.len() as i64 == n - 1
            && is_simple_graph(n, edges)
            && is_connected(n, edges)
            && (1..=n).any(|vertex| degree(vertex) >= 3)
    });
    assert!(best.starts_with("4\n0 0 0 0\n"), "{best}");
}

#[test]
fn a_permutation_is_renumbered() {
    let values: Vec<i64> = (1..=100).map(|at| at * 37 % 101).collect();
    let is_permutation = |values: &[i64]| {
        !has_duplicate(values) && values.iter().all(|&value| value <= values.len() as i64)
    };
    let falls_twice =
        |values: &[i64]| values.windows(2).filter(|pair| pair[0] > pair[1]).count() >= 2;
    let fails = |rows: &[Vec<i64>]| {
        array(rows).is_some_and(|values| is_permutation(values) && falls_twice(values))
    };
    assert_eq!(shrunk(&[vec![100], values], fails), "3\n3 2 1\n");
}

#[test]
fn one_of_many_tests_is_kept() {
    let mut input = vec![vec![12]];
    for length in 5..17 {
        input.extend([vec![length], (1..=length).map(|value| value * 8).collect()]);
    }
    let best = shrunk(&input, |rows| {
        let [header, tests @ ..] = rows else { return false };
        let arrays: Option<Vec<&[i64]>> = tests.chunks(2).map(array).collect();
        arrays.is_some_and(|arrays| {
            *header == [arrays.len() as i64] && arrays.iter().any(|values| values.contains(&112))
        })
    });
    assert_eq!(best, "1\n1\n112\n");
}

#[test]
fn a_square_grid_loses_rows_and_columns_separately() {
    let mut grid = vec![".".repeat(20); 20];
    grid[11].replace_range(7..9, "##");
    let best = shrunk_text(
        &format!("20 20\n{}\n", grid.join("\n")),
        FormatKnowledge::KnownToValidator,
        |text| {
            let lines: Vec<&str> = text.lines().collect();
            let [header, first, ..] = lines[..] else { return false };
            header == format!("{} {}", lines.len() - 1, first.len())
                && lines[1..].iter().all(|row| row.len() == first.len())
                && text.contains("##")
        },
    );
    assert_eq!(best, "1 2\n##\n");
}

#[test]
fn a_string_is_shortened() {
    for format in [FormatKnowledge::KnownToValidator, FormatKnowledge::Unknown] {
        assert_eq!(
            shrunk_text("thequickbrownfoxjumps\n", format, |text| text.contains("ox")),
            "ox\n"
        );
    }
}

#[test]
fn without_a_validator_every_candidate_keeps_the_shape() {
    let best =
        shrunk_text(&text(&[vec![200], scattered(200, 90)]), FormatKnowledge::Unknown, |text| {
            has_duplicate(
                array(&rows(text).unwrap()).unwrap_or_else(|| panic!("malformed: {text}")),
            )
        });
    assert_eq!(best, "2\n1 1\n");
}

/// Formats as their lines: `n k` is a header, `a:n` a row of n values, `m*2` m lines of two,
/// `n*m` a matrix, and `n-*2` a tree. A leading `t` repeats the rest.
const FORMATS: [&str; 13] = [
    "n / a:n",
    "n k / a:n",
    "n k / a:n / a:n",
    "n m / m*2",
    "n m / m*3",
    "n m / n*m",
    "n / n*n",
    "n / n-*2",
    "n / a:n / q / q*2",
    "n q / a:n / q*2",
    "t / n / a:n",
    "t / n k / a:n",
    "t / n / n-*2",
];

/// Walks a format, asking `line` for each line with the width that it must have.
fn walk(format: &str, line: &mut impl FnMut(usize, bool) -> Option<Vec<i64>>) -> Option<()> {
    if let Some(test) = format.strip_prefix("t / ") {
        return (0..line(1, true)?[0]).try_for_each(|_| walk(test, line));
    }
    let mut sizes = std::collections::HashMap::from([("2", 2), ("3", 3)]);
    for part in format.split(" / ") {
        let (count, width) = match (part.strip_prefix("a:"), part.split_once('*')) {
            (Some(width), _) => (1, sizes[width]),
            (_, Some(("n-", width))) => (sizes["n"] - 1, sizes[width]),
            (_, Some((count, width))) => (sizes[count], sizes[width]),
            _ => {
                sizes.extend(part.split(' ').zip(line(part.split(' ').count(), true)?));
                continue;
            }
        };
        (0..count).try_for_each(|_| line(width as usize, false).map(drop))?;
    }
    Some(())
}

#[test]
fn without_a_validator_common_formats_stay_well_formed() {
    std::thread::scope(|scope| {
        for (seed, format) in (7..).zip(FORMATS) {
            scope.spawn(move || stays_well_formed(format, seed));
        }
    });
}

fn stays_well_formed(format: &str, mut state: u64) {
    let mut up_to = |most: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (1 + (state >> 33) % most) as i64
    };
    let mut shrank = 0;
    // Small sizes match one another by chance most often.
    for most in [2, 3, 4, 6, 12].repeat(40) {
        let mut input = NumberRows::new();
        walk(format, &mut |width, is_header| {
            input
                .push((0..width).map(|_| up_to(if is_header { most } else { 2 * most })).collect());
            input.last().cloned()
        });
        let input = text(&input);
        let best = shrunk_text(&input, FormatKnowledge::Unknown, |candidate| {
            let mut lines = rows(candidate).unwrap().into_iter();
            let fits =
                walk(format, &mut |width, _| lines.next().filter(|line| line.len() == width));
            assert!(
                fits.is_some() && lines.next().is_none(),
                "{format}: {input:?} to {candidate:?}"
            );
            candidate == input || up_to(3) > 1
        });
        shrank += usize::from(best != input);
    }
    assert!(shrank > 0 || format.ends_with("n / n-*2"), "{format} never shrank");
}

#[test]
fn without_a_validator_equal_sizes_and_inline_counts_still_shrink() {
    let always = |input: &str| shrunk_text(input, FormatKnowledge::Unknown, |_| true);
    assert_eq!(always(&format!("12 12\n{}", "............\n".repeat(12))), "1 1\n.\n");
    assert_eq!(
        always(&format!("9\n{}\n9\n{}", "5 ".repeat(9), "2 3\n".repeat(9))),
        "1\n1\n1\n1 1\n"
    );
    assert_eq!(always(&format!("50 7 {}", "9 ".repeat(50))), "1 1 1\n");
    assert_eq!(
        shrunk_text("2.25\n", FormatKnowledge::Unknown, |text| text.contains('.')),
        "0.01\n"
    );
}
