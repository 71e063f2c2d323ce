//! `--package` and `judge verify`, on small packages whose programs are the actor's scripts.

mod dialects;
mod kattis;
mod polygon;
mod programs;
mod scoring;
mod self_tests;
mod verifying;
mod working_folders;

use serde_json::Value;

use crate::sandbox::*;

/// Runs its input, so that each case can go its own way.
const OBEYING: &str = "obey";
const SPIN: &str = "spin";
const CURRENT: &str = "problem_format_version: 2025-09\n";

/// A Kattis package `k` with a time limit of 200 ms. Each case is a name, an input and an answer.
fn kattis(metadata: &str, cases: &[(&str, &str, &str)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("../config/knight-judge/judge.toml", [*OLDER_STANDARD, ACTOR_LANGUAGE].concat());
    sandbox
        .write("k/problem.yaml", metadata)
        .write("k/.timelimit", "0.2\n")
        .write("cat.act", "cat");
    for (name, input, answer) in cases {
        sandbox.write(&format!("k/data/{name}.in"), format!("{input}\n"));
        sandbox.write(&format!("k/data/{name}.ans"), format!("{answer}\n"));
    }
    sandbox
}

impl Sandbox {
    /// The verdict and the score of a script on the package `k`.
    fn marks(&self, solution: &str) -> (String, Option<f64>) {
        let report = self.write("try.act", solution).report("--package k --solution try.act");
        let problem = &report.json["problems"][0];
        (problem["verdict"].as_str().unwrap().to_owned(), problem["score"].as_f64())
    }

    #[track_caller]
    fn gives(&self, solution: &str, verdict: &str, score: Option<f64>) -> &Self {
        assert_eq!(
            self.marks(solution),
            (verdict.to_owned(), score),
            "{}",
            self.judge("--package k --solution try.act").stdout
        );
        self
    }
}

impl Report {
    #[track_caller]
    fn submission(&self, name: &str) -> &Value {
        let all = self.json["problems"][0]["submissions"].as_array().unwrap();
        all.iter()
            .find(|submission| submission["name"] == name)
            .unwrap_or_else(|| panic!("no {name} in {}", self.ran.stdout))
    }
}
