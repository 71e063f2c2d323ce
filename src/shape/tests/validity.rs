//! Whatever is generated or shrunk passes a check that knows nothing of shapes.

use std::collections::HashSet;

use super::*;

struct LineReader<'a>(std::str::Lines<'a>);

impl<'a> LineReader<'a> {
    fn words(&mut self) -> Vec<&'a str> {
        let line = self.0.next().expect("another line");
        line.split(' ').filter(|_| !line.is_empty()).collect()
    }

    fn row(&mut self, count: i64, least: i64, most: i64) -> Vec<i64> {
        let row: Vec<i64> = self.words().iter().map(|word| word.parse().unwrap()).collect();
        assert!(
            row.len() as i64 == count && row.iter().all(|value| (least..=most).contains(value))
        );
        row
    }

    fn numbers<const N: usize>(&mut self, bounds: [(i64, i64); N]) -> [i64; N] {
        let row = self.row(N as i64, i64::MIN, i64::MAX);
        assert!(
            row.iter().zip(bounds).all(|(value, (least, most))| (least..=most).contains(value))
        );
        row.try_into().unwrap()
    }

    fn word(&mut self, alphabet: &str) -> i64 {
        let [word] = self.words()[..] else { panic!("not one word") };
        assert!(word.chars().all(|c| alphabet.contains(c)));
        word.len() as i64
    }
}

fn are_distinct<T: std::hash::Hash + Eq>(items: impl ExactSizeIterator<Item = T>) -> bool {
    items.len() == items.collect::<HashSet<_>>().len()
}

fn is_simple(edges: &[[i64; 2]]) -> bool {
    edges.iter().all(|[a, b]| a != b)
        && are_distinct(edges.iter().map(|&[a, b]| (a.min(b), a.max(b))))
}

fn components(vertices: i64, edges: &[[i64; 2]]) -> usize {
    let mut colours: Vec<i64> = (0..=vertices).collect();
    for &[a, b] in edges {
        let (old, new) = (colours[a as usize], colours[b as usize]);
        colours.iter_mut().filter(|colour| **colour == old).for_each(|colour| *colour = new);
    }
    colours[1..].iter().collect::<HashSet<_>>().len()
}

type Validator = fn(&mut LineReader);

const CHECKED: [(&str, Validator); 20] = [
    ("n:1..200; repeat n { x:1..9 y:1..9 } distinct sorted", |lines| {
        let [n] = lines.numbers([(1, 81)]);
        assert!((0..n).map(|_| lines.numbers([(1, 9); 2])).is_sorted_by(|a, b| a < b));
    }),
    ("repeat 1..40 { x:1..50 y:1..30 } distinct(x) distinct(y) sorted(y)", |lines| {
        let count = lines.0.clone().count();
        let rows: Vec<_> = (0..count).map(|_| lines.numbers([(1, 50), (1, 30)])).collect();
        assert!(are_distinct(rows.iter().map(|[x, _]| x)) && rows.is_sorted_by(|a, b| a[1] < b[1]));
    }),
    (
        "n:1..12 q:1..99; c[n]:0..1
         repeat q { a:1..n b:1..n where a != b and (a + b) % 2 == 1 } distinct",
        |lines| {
            let [n, q] = lines.numbers([(1, 12), (1, 99)]);
            lines.row(n, 0, 1);
            let rows: Vec<_> = (0..q).map(|_| lines.numbers([(1, n); 2])).collect();
            assert!(rows.iter().all(|[a, b]| (a + b) % 2 == 1) && are_distinct(rows.iter()));
        },
    ),
    (
        "t:1..20; tests t {
         n:1..41 k:0..1e9 where n % 2 == 0 and not (k % 1000 > 0 or k < n); a[n]:1..9 }",
        |lines| {
            for _ in 0..lines.numbers([(1, 20)])[0] {
                let [n, k] = lines.numbers([(1, 41), (0, 1_000_000_000)]);
                assert!(n % 2 == 0 && k % 1000 == 0 && k >= n);
                lines.row(n, 1, 9);
            }
        },
    ),
    ("n:2..30 m:0..60; tree(n) ordered; graph(n,m) multi ordered w:1..9", |lines| {
        let [n, m] = lines.numbers([(2, 30), (0, 60)]);
        let tree: Vec<_> = (1..n).map(|_| lines.numbers([(1, n); 2])).collect();
        assert!(tree.iter().all(|[u, v]| u < v) && components(n, &tree) == 1);
        assert!((0..m).map(|_| lines.numbers([(1, n), (1, n), (1, 9)])).all(|[u, v, _]| u < v));
    }),
    ("n:2..30 m:1..90; graph(n,m) directed ordered connected w:0..99", |lines| {
        let [n, m] = lines.numbers([(2, 30), (1, 90)]);
        let rows = (0..m).map(|_| lines.numbers([(1, n), (1, n), (0, 99)]));
        let edges: Vec<_> = rows.map(|[u, v, _]| [u, v]).collect();
        assert!(
            edges.iter().all(|[u, v]| u < v) && is_simple(&edges) && components(n, &edges) == 1
        );
    }),
    ("t:1..20; tests t { n:1..50; a[n]:1..99; sum a <= 100 per test; sum n <= 300 }", |lines| {
        let mut total = 0;
        for _ in 0..lines.numbers([(1, 20)])[0] {
            let [n] = lines.numbers([(1, 50)]);
            total += n;
            assert!(lines.row(n, 1, 99).iter().sum::<i64>() <= 100 && total <= 300);
        }
    }),
    ("n:1..30 k:0..n; h[k]:1..n sorted distinct column; parents(n) column", |lines| {
        let [n, k] = lines.numbers([(1, 30), (0, 30)]);
        assert!((0..k).map(|_| lines.numbers([(1, n)])).is_sorted_by(|a, b| a < b));
        (1..n).for_each(|most| _ = lines.numbers([(1, most)]));
    }),
    ("n:1..50 k:1..n; a[n]:-9..1e9 sorted", |lines| {
        let [n, k] = lines.numbers([(1, 50), (1, 50)]);
        assert!(k <= n && lines.row(n, -9, 1_000_000_000).is_sorted());
    }),
    ("n:1..60; p[n]:1..n distinct; a[n-1]:5..30 distinct", |lines| {
        let [n] = lines.numbers([(1, 60)]);
        assert!(are_distinct(lines.row(n, 1, n).iter()));
        assert!(are_distinct(lines.row(n - 1, 5, 30).iter()));
    }),
    ("n:1..20 m:2..30; repeat n { row[m]:\".#\" }; s[0..5]:\"a-c\" \"END\"", |lines| {
        let [n, m] = lines.numbers([(1, 20), (2, 30)]);
        (0..n).for_each(|_| assert_eq!(lines.word(".#"), m));
        let last = lines.words();
        assert!(matches!(last[..], ["END"] | [_, "END"]) && last[0].len() <= 5);
    }),
    ("n:2..60; tree(n) w:1..9", |lines| {
        let [n] = lines.numbers([(2, 60)]);
        let rows = (1..n).map(|_| lines.numbers([(1, n), (1, n), (1, 9)]));
        let edges: Vec<_> = rows.map(|[a, b, _]| [a, b]).collect();
        assert_eq!(components(n, &edges), 1);
    }),
    ("n:2..12 m:1..200; graph(n,m) connected", |lines| {
        let [n, m] = lines.numbers([(2, 12), (1, 200)]);
        let edges: Vec<_> = (0..m).map(|_| lines.numbers([(1, n); 2])).collect();
        assert!(is_simple(&edges) && components(n, &edges) == 1);
    }),
    ("n:1..40 m:0..60; graph(n,m) directed acyclic zero-based", |lines| {
        let [n, m] = lines.numbers([(1, 40), (0, 60)]);
        let mut edges: Vec<_> = (0..m).map(|_| lines.numbers([(0, n - 1); 2])).collect();
        assert!(is_simple(&edges));
        for _ in 0..n {
            let entered: HashSet<i64> = edges.iter().map(|edge| edge[1]).collect();
            edges.retain(|edge| entered.contains(&edge[0]));
        }
        assert!(edges.is_empty());
    }),
    ("n:1..40 m:0..60; graph(n,m) acyclic", |lines| {
        let [n, m] = lines.numbers([(1, 40), (0, 60)]);
        let edges: Vec<_> = (0..m).map(|_| lines.numbers([(1, n); 2])).collect();
        assert_eq!(components(n, &edges) as i64, n - m);
    }),
    ("n:2..50; parents(n); c[n]:0..1", |lines| {
        let [n] = lines.numbers([(2, 50)]);
        assert!(lines.row(n - 1, 1, n).iter().zip(2..).all(|(&parent, child)| parent < child));
        lines.row(n, 0, 1);
    }),
    (
        "t:1..30; tests t { n:1..50 q:1..50; a[n]:1..9
         repeat q { either { \"1\" i:1..n x:1..9 | \"2\" l:1..n r:l..n } } }
         sum n <= 60; sum q <= 70",
        |lines| {
            let mut sums = (0, 0);
            for _ in 0..lines.numbers([(1, 30)])[0] {
                let [n, q] = lines.numbers([(1, 50); 2]);
                sums = (sums.0 + n, sums.1 + q);
                lines.row(n, 1, 9);
                for _ in 0..q {
                    let [kind, a, b] = lines.numbers([(1, 2), (1, n), (1, 50)]);
                    assert!(if kind == 1 { b <= 9 } else { a <= b && b <= n });
                }
            }
            assert!(sums.0 <= 60 && sums.1 <= 70);
        },
    ),
    ("n:1..30 m:1..30; repeat n { a[m]:0..5 }; sum n*m <= 100", |lines| {
        let [n, m] = lines.numbers([(1, 30); 2]);
        assert!(n * m <= 100);
        (0..n).for_each(|_| drop(lines.row(m, 0, 5)));
    }),
    ("repeat 1..20 { x:0.00..9.99 }", |lines| {
        let all: Vec<&str> = lines.0.by_ref().collect();
        assert!((1..=20).contains(&all.len()));
        for line in all {
            assert!(matches!(line.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9', b'0'..=b'9']));
        }
    }),
    ("n:1..20; repeat n { k:0..n ids[k]:1..n distinct }", |lines| {
        let [n] = lines.numbers([(1, 20)]);
        for _ in 0..n {
            let row: Vec<i64> = lines.words().iter().map(|word| word.parse().unwrap()).collect();
            assert!(row[0] == row.len() as i64 - 1 && are_distinct(row[1..].iter()));
            assert!(row[1..].iter().all(|id| (1..=n).contains(id)));
        }
    }),
];

fn verify(check: Validator, text: &str) {
    let passed = std::panic::catch_unwind(|| {
        let mut lines = LineReader(text.lines());
        check(&mut lines);
        assert!(lines.0.next().is_none() && text.ends_with('\n'));
    });
    assert!(passed.is_ok(), "{text}");
}

#[test]
fn every_generated_input_fits_and_reads_back() {
    for (text, check) in CHECKED {
        let shape = parsed(text);
        let small = (0..300).map(|seed| (seed, Aim::Small(1 + seed as usize / 3)));
        let large = shape
            .patterns()
            .into_iter()
            .flat_map(|pattern| [Aim::Largest(pattern), Aim::Large(pattern, 9)]);
        for (seed, aim) in small.chain((0..).zip(large)) {
            let input = generated(&shape, seed, aim);
            verify(check, &input);
            assert_eq!(shape.print(&shape.read(input.as_bytes()).unwrap()), input.as_bytes());
        }
    }
}

#[test]
fn every_candidate_of_the_shrinker_fits() {
    for (text, check) in CHECKED {
        let (shape, mut candidates) = (parsed(text), 0);
        for seed in 0..6 {
            let (input, mut random) = (generated(&shape, seed, Aim::Small(25)), Random::new(seed));
            let fails = |candidate: &str| {
                verify(check, candidate);
                candidate == input || random.one_in(8)
            };
            candidates += shrunk_by(&input, FormatKnowledge::Given(&shape), fails).1;
        }
        assert!(candidates > 10, "{text}");
    }
}

#[test]
fn an_input_with_one_token_changed_is_read_only_if_it_fits() {
    for (text, check) in CHECKED.into_iter().filter(|(text, _)| !text.contains("9.99")) {
        let shape = parsed(text);
        for seed in 0..100 {
            let (input, mut random) = (generated(&shape, seed, Aim::Small(5)), Random::new(seed));
            let mut tokens: Vec<String> =
                input.split_inclusive([' ', '\n']).map(str::to_owned).collect();
            let at = random.below(tokens.len());
            let gap = tokens[at].pop().unwrap();
            tokens[at] = format!("{}{gap}", random.between(-1, 6));
            if let Ok(read) = shape.read(tokens.concat().as_bytes()) {
                verify(check, str::from_utf8(&shape.print(&read)).unwrap());
            }
        }
    }
}
