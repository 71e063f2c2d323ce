//! Packages of ten times the size.

use std::fs;
use std::path::{Path, PathBuf};

use crate::JUDGE;
use crate::data::Bench;
use crate::timing::{Race, command};

pub fn scale(bench: &Bench) {
    compare("200 Kattis cases of equal size", [200, 2000], |count| kattis(bench, count));
    compare("2,000 Polygon tests, in groups of two", [2000, 20_000], |count| polygon(bench, count));
}

/// Times a solution that fails the first case, so that nearly all the work is the judge's own.
fn compare(title: &str, counts: [usize; 2], write_package: impl Fn(usize) -> PathBuf) {
    let [small, large] = counts.map(|count| {
        let mut judge =
            command(JUDGE, &["--package", ".", "--command", "true"], &write_package(count));
        move || assert_eq!(judge.status().unwrap().code(), Some(1))
    });
    Race::against(title, small).add("ten times as many", Some(12.0), large).report(7);
}

/// Writes an input and an answer of one size, whatever the number is.
fn write_case(folder: &Path, number: usize, extensions: [&str; 2]) {
    fs::create_dir_all(folder).unwrap();
    for extension in extensions {
        fs::write(folder.join(format!("{number}{extension}")), format!("{number:06}\n")).unwrap();
    }
}

fn kattis(bench: &Bench, count: usize) -> PathBuf {
    let folder = bench.root().join(format!("kattis-{count}"));
    (1..=count).for_each(|number| write_case(&folder.join("data/secret"), number, [".in", ".ans"]));
    fs::write(folder.join("problem.yaml"), "limits: {time_limit: 1}").unwrap();
    folder
}

/// Each group depends on the one after it, so all of them have to be reordered.
fn polygon(bench: &Bench, count: usize) -> PathBuf {
    let folder = bench.root().join(format!("polygon-{count}"));
    (1..=count).for_each(|number| write_case(&folder.join("tests"), number, ["", ".a"]));
    let tests =
        String::from_iter((0..count).map(|at| format!("<test group='{}' points='1'/>", at / 2)));
    let groups = String::from_iter((1..count / 2).map(|next| {
        let dependency = format!("<dependencies><dependency group='{next}'/></dependencies>");
        format!("<group name='{}' points-policy='complete-group'>{dependency}</group>", next - 1)
    }));
    let xml = format!(
        "<problem><judging><testset name='tests'><time-limit>1000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>{count}</test-count>
        <input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests>{tests}</tests><groups>{groups}</groups></testset></judging></problem>"
    );
    fs::write(folder.join("problem.xml"), xml).unwrap();
    folder
}
