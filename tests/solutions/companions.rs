//! Each problem's brute force, generator and validator, built by bare `rustc`.

use crate::cases::cases;
use crate::program::{REACH, WALK, complaint, run, success};
use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn compile(problem: &str, role: &str, folder: &Path) -> PathBuf {
    let executable = folder.join(role).with_extension(EXE_EXTENSION);
    let output = Command::new("rustc")
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["--edition", "2024", "--crate-name", "main", "-D", "warnings"])
        .arg(format!("problems/{problem}/{role}.rs"))
        .arg("-o")
        .arg(&executable)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    executable
}

fn generate(generator: &Path, arguments: &str) -> Output {
    Command::new(generator).args(arguments.split_whitespace()).output().unwrap()
}

fn assert_companions_work(problem: &str, solution: &str, too_large: &str, off_board: &str) {
    let folder = tempfile::tempdir().unwrap();
    let [brute, generator, validator] =
        ["brute", "gen", "validator"].map(|role| compile(problem, role, folder.path()));

    for case in cases(problem) {
        assert_eq!(success(run(&validator, case.input)), "");
    }
    assert!(complaint(&run(&validator, off_board)).contains("on the board"));
    assert!(complaint(&run(&brute, too_large)).contains("too large to search"));

    for arguments in ["0 1", "1 2", "2 10", "3 40", "18446744073709551615 100"] {
        let input = success(generate(&generator, arguments));
        assert_eq!(success(run(&validator, &input)), "");
        assert_eq!(success(run(&brute, &input)), success(run(solution, &input)), "{input}");
    }
    let [first, again, other] =
        ["1 9", "1 9", "2 9"].map(|arguments| success(generate(&generator, arguments)));
    assert_eq!(first, again);
    assert_ne!(first, other);
    for arguments in ["", "1", "1 0", "1 101", "x 5", "1 2 3"] {
        assert!(complaint(&generate(&generator, arguments)).starts_with("usage: gen SEED SIZE"));
    }
}

#[test]
fn knight_walk_companions_work_together() {
    let too_large = "1000000000000000000 1000000000000000000 1 1 2 3";
    assert_companions_work("knight-walk", WALK, too_large, "8 8 1 1 9 1");
}

#[test]
fn knight_reach_companions_work_together() {
    let too_large = "0 0 1000000000000000000 1000000000000000000";
    assert_companions_work("knight-reach", REACH, too_large, "0 8 1 8");
}
