use super::*;
use crate::shape::Random;

const SOURCES: [&str; 9] = ["A", "A2", "A_v2", "B", "C1", "p1", "sum", "main", "2"];
const FOLDERS: [&str; 6] = ["", "", "", "tests/", "more/", "tests/big/"];
const CASES: [&str; 22] = [
    "1", "2", "3", "sample-1", "x", "A", "A1", "A2", "A3", "a-case-1", "A/3", "A2-1", "A_v2-1",
    "B1", "b/2", "C1-1", "C2-1", "D1", "p1", "p10", "sum_2", "summary",
];

fn claimant(name: &str) -> Claimant {
    Claimant::of_problem(name, if name == "main" { Standing::Solution } else { Standing::Source })
}

struct Folder {
    sources: Vec<Claimant>,
    cases: Vec<String>,
}

impl Folder {
    fn new(sources: &str, cases: &str) -> Self {
        let cases = cases.split(' ').map(str::to_owned).collect();
        Self { sources: sources.split(' ').map(claimant).collect(), cases }
    }

    fn random(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut sources = SOURCES;
        random.shuffle(&mut sources);
        let sources = sources[..1 + random.below(4)].iter().map(|name| claimant(name)).collect();
        let count = 1 + random.below(7);
        let case = |_| [random.pick(&FOLDERS), random.pick(&CASES)].concat();
        Self { sources, cases: (0..count).map(case).collect() }
    }

    fn owners(&self) -> Owners {
        let cases = self.cases.iter().map(|name| ListedCase { name, is_whole: true });
        Owners::of(&self.sources, &Vec::from_iter(cases), Place::BesideSources)
    }

    fn claims(&self, source: &Claimant) -> HashMap<usize, Claim> {
        let owners = self.owners();
        owners.claims_of(source, owners.has_given_cases(source)).into_iter().collect()
    }

    /// The cases of the first source, with a `?` after each that is a JE.
    fn first_share(&self) -> String {
        let claims = self.claims(&self.sources[0]);
        let mark = |(at, name): (usize, &String)| match claims.get(&at)? {
            Claim::Named(_) | Claim::Unnamed => Some(name.clone()),
            Claim::Disputed { .. } | Claim::Unclear => Some(format!("{name}?")),
        };
        Vec::from_iter(self.cases.iter().enumerate().filter_map(mark)).join(" ")
    }
}

#[test]
fn each_rule_gives_the_cases_that_the_manual_says() {
    for (sources, cases, share) in [
        ("A B", "A1 a_2 A/3 tests/A/4 B1 tests/b/2", "A1 a_2 A/3 tests/A/4"),
        ("A A_v2", "A1 A_v2-1", "A1"),
        ("p1 p10", "p1 p10", "p1"),
        ("A A2", "A1 A2 A3", "A1 A2? A3"),
        ("A2 A", "A1 A2 A3", "A2?"),
        ("A1 A2", "A1 A2", "A1"),
        ("main 2", "1 2 3", "1 2? 3"),
        ("A", "A1 C1 c/1 tests/c/2", "A1"),
        ("C1", "C1-1 C2-1", "C1-1"),
        ("main", "a b C1", "a b C1"),
        ("A B", "1 B1", "1"),
        ("A B", "1 A1", "1? A1"),
        ("A B", "1 A-case-1 A/stress-2", "1 A-case-1 A/stress-2"),
        ("A B", "1 A-testcase-1", "1? A-testcase-1"),
        ("A main", "1 A1", "A1"),
        ("main A", "1 A1 main2", "1 main2"),
        ("A_v2 A", "A1", ""),
        ("A_Sum B_Max", "A1 B1", "A1"),
    ] {
        assert_eq!(Folder::new(sources, cases).first_share(), share, "{sources}: {cases}");
    }
}

/// Whether a reader would take the case for that source's, by its name alone.
fn looks_named_for(case: &str, source: &str) -> bool {
    case.to_lowercase().split('/').any(|part| part.starts_with(&source.to_lowercase()))
}

#[test]
fn a_source_passes_over_only_what_is_plainly_anothers() {
    let mut passed_over = 0;
    for seed in 0..3000 {
        let folder = Folder::random(seed);
        let all: Vec<_> = folder.sources.iter().map(|source| folder.claims(source)).collect();
        for (at, case) in folder.cases.iter().enumerate() {
            let is_plainly_taken = folder.sources.iter().zip(&all).any(|(other, claims)| {
                let is_solution = other.standing == Standing::Solution;
                let name = other.index.as_ref().unwrap_or(&other.name);
                claims.contains_key(&at) && (is_solution || looks_named_for(case, name))
            });
            let is_lettered = ["A", "B", "C", "D"].iter().any(|it| looks_named_for(case, it));
            let is_listed = is_lettered && folder.owners().not_begun.contains(&at);
            let is_passed_over = all.iter().any(|claims| !claims.contains_key(&at));
            assert!(!is_passed_over || is_plainly_taken || is_listed, "seed {seed}: {case}");
            passed_over += usize::from(is_passed_over);
        }
    }
    assert!(passed_over > 1000);
}

#[test]
fn an_unrelated_file_takes_no_case_from_a_source() {
    for seed in 0..3000 {
        let mut folder = Folder::random(seed);
        let before: Vec<_> = folder.sources.iter().map(|source| folder.claims(source)).collect();
        folder.sources.push(claimant(["scratch", "test", "sample"][seed as usize % 3]));
        folder.cases.extend(seed.is_multiple_of(2).then(|| "scratch-1".to_owned()));
        for (source, before) in folder.sources.iter().zip(before) {
            let after = folder.claims(source);
            assert!(before.keys().all(|at| after.contains_key(at)), "seed {seed}: {}", source.name);
        }
    }
}
