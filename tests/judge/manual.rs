//! Runs the manual, so that it cannot rot.
//!
//! Each page gets a copy of the shipped problems. In a `console` block, a line after `$ ` is run
//! and the lines below it are its output, where `...` stands for any lines. A block after
//! `<!-- save as PATH -->` is written to that file, and `<!-- run: COMMAND -->` is run unseen.

use crate::picture::without_figures;
use crate::sandbox::{Sandbox, have};

fn lines_match(shown: &[&str], real: &[&str]) -> bool {
    match (shown, real) {
        (["...", rest @ ..], _) => {
            (0..=real.len()).any(|skipped| lines_match(rest, &real[skipped..]))
        }
        ([line, shown @ ..], [other, real @ ..]) => {
            without_figures(line) == without_figures(other) && lines_match(shown, real)
        }
        _ => shown.is_empty() && real.is_empty(),
    }
}

fn run_page(page: &str) {
    let sandbox = Sandbox::shipped().unoptimised();
    // Cargo has built the judge already, and is busy running this test.
    let cargo = r#"#!/bin/sh
        [ "$1 $2 $3" = 'run --bin judge' ] || exit 9
        shift 3; [ $# = 0 ] || shift
        CARGO_PKG_NAME=knight-judge CARGO_MANIFEST_DIR=$PWD exec judge "$@""#;
    sandbox.executable("bin/cargo", cargo);
    let mut commands = 0;
    let pieces: Vec<&str> = page.split("```").collect();
    for (prose, block) in pieces.chunks_exact(2).map(|pair| (pair[0], pair[1])) {
        let (kind, body) = block.split_once('\n').unwrap();
        for directive in
            prose.lines().filter_map(|line| line.strip_prefix("<!-- ")?.strip_suffix(" -->"))
        {
            match directive.strip_prefix("save as ") {
                Some(path) => _ = sandbox.write(path, body),
                None => _ = sandbox.shell(directive.strip_prefix("run: ").unwrap()).exits(0),
            }
        }
        for exchange in format!("\n{body}").split("\n$ ").skip(1).filter(|_| kind == "console") {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let real = sandbox.shell(&format!("exec 2>&1; {command}")).stdout;
            let [shown_lines, real_lines] =
                [shown, &real].map(|text| text.trim_end().lines().collect::<Vec<_>>());
            assert!(
                lines_match(&shown_lines, &real_lines),
                "$ {command}\nthe manual shows:\n{shown}\nbut it prints:\n{real}"
            );
            commands += 1;
        }
    }
    assert!(commands > 0, "the page has no commands");
}

#[test]
fn readme() {
    run_page(include_str!("../../README.md"));
}

#[test]
fn commands() {
    run_page(include_str!("../../docs/commands.md"));
}

#[test]
fn shapes() {
    run_page(include_str!("../../docs/shapes.md"));
}

#[test]
fn packages() {
    run_page(include_str!("../../docs/packages.md"));
}

#[test]
fn submitting() {
    run_page(include_str!("../../docs/submitting.md"));
}

#[test]
fn checkers_and_interaction() {
    if have("python3") {
        run_page(include_str!("../../docs/checkers.md"));
    }
}

#[test]
fn running_and_debugging() {
    if have("g++") {
        run_page(include_str!("../../docs/debugging.md"));
    }
}

#[test]
fn scores() {
    if have("python3") {
        run_page(include_str!("../../docs/scores.md"));
    }
}

#[test]
fn a_flat_folder() {
    if have("python3") {
        run_page(include_str!("../../docs/flat-folders.md"));
    }
}

#[test]
fn a_contest_problem() {
    if have("g++") && have("python3") {
        run_page(include_str!("../../docs/contest.md"));
    }
}
