//! A scratch project, and the files that the benchmarks run on.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::timing::{command, run};

const LIMIT: u64 = 1_000_000_000_000_000_000;

const TINY_SOLUTION: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|n| n.parse::<u64>().unwrap()).sum::<u64>());
}"#;

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn testdata(&self, problem: &str) -> PathBuf {
        self.folder("testdata", problem)
    }

    fn folder(&self, parent: &str, name: &str) -> PathBuf {
        let folder = self.root().join(parent).join(name);
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// The solution of the tiny problems, built as the judge builds it.
    pub fn tiny_solution(&self) -> PathBuf {
        fs::write(self.root().join("tiny.rs"), TINY_SOLUTION).unwrap();
        run(&mut command("rustc", &["-Copt-level=3", "-Cstrip=debuginfo", "tiny.rs"], self.root()));
        self.root().join("tiny")
    }

    /// Writes a file of a problem.
    pub fn program(&self, problem: &str, file: &str, code: &str) -> PathBuf {
        // A project needs both folders, even if this group is the only one that runs.
        self.testdata(problem);
        let path = self.folder("problems", problem).join(file);
        fs::write(&path, code).unwrap();
        path
    }

    pub fn case(&self, problem: &str, input: &str, expected: &str) {
        fs::write(self.testdata(problem).join("a.in"), input).unwrap();
        fs::write(self.testdata(problem).join("a.out"), expected).unwrap();
    }

    /// Sums of two numbers. Returns the inputs.
    pub fn tiny_problem(&self, name: &str, cases: u64) -> Vec<PathBuf> {
        fs::write(self.folder("problems", name).join("main.rs"), TINY_SOLUTION).unwrap();
        let folder = self.testdata(name);
        let write_case = |case: u64| {
            let input = folder.join(format!("{case}.in"));
            fs::write(&input, format!("{case} 7\n")).unwrap();
            fs::write(input.with_extension("out"), format!("{}\n", case + 7)).unwrap();
            input
        };
        settled((0..cases).map(write_case).collect())
    }

    /// A case for `cat`: a six-digit number a line, with these line ends in the input and the
    /// expected file.
    pub fn echo_problem(&self, name: &str, megabytes: usize, endings: [&str; 2]) {
        self.folder("problems", "");
        for (file, ending) in ["big.in", "big.out"].into_iter().zip(endings) {
            let lines = (0..1_000_000 / 7)
                .map(|line| format!("{}{ending}", 100_000 + scramble(line) % 900_000));
            let block: String = lines.collect();
            let mut file = File::create(self.testdata(name).join(file)).unwrap();
            (0..megabytes).for_each(|_| file.write_all(block.as_bytes()).unwrap());
        }
        settled(());
    }

    pub fn queries(&self, name: &str, query: Query) -> PathBuf {
        let path = self.root().join(format!("{name}.in"));
        let mut file = BufWriter::new(File::create(&path).unwrap());
        let mut counter = 0..;
        let mut below_limit = || scramble(counter.next().unwrap()) % LIMIT;
        for _ in 0..1_000_000 {
            writeln!(file, "{}", query(&mut below_limit)).unwrap();
        }
        file.flush().unwrap();
        settled(path)
    }

    /// Copies in the two knight problems, and returns their names.
    pub fn shipped_problems(&self) -> [&'static str; 2] {
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        run(command("cp", &["-R", "problems", "testdata"], package).arg(self.root()));
        ["knight-walk", "knight-reach"]
    }
}

/// Makes one query from a source of numbers below 10^18.
pub type Query = fn(&mut dyn FnMut() -> u64) -> String;

pub fn walk_query(number: &mut dyn FnMut() -> u64) -> String {
    let [sx, sy, dx, dy] = [(); 4].map(|()| number() + 1);
    format!("{LIMIT} {LIMIT} {sx} {sy} {dx} {dy}")
}

pub fn reach_query(number: &mut dyn FnMut() -> u64) -> String {
    format!("{} {} {} {LIMIT}", number(), number(), number() / 2)
}

fn scramble(index: u64) -> u64 {
    let product = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product ^ (product >> 31)).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

/// Waits for new files to reach the disk, so that writing them back disturbs no measurement.
fn settled<T>(result: T) -> T {
    run(&mut command("sync", &[], Path::new(".")));
    result
}
