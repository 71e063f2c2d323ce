//! The README's picture is a real report. `UPDATE_PICTURE=1 cargo test picture` draws it again.

use crate::sandbox::*;

const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/failure.svg");

/// Replaces measured figures, which differ from run to run, and the padding around them.
pub fn without_figures(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_unit = |word: &str| matches!(word.trim_end_matches(','), "ms" | "s" | "MiB" | "KiB");
    let is_figure = |at: usize| words.get(at + 1).is_some_and(|next| is_unit(next));
    let kept = (0..words.len()).filter(|&at| !is_figure(at) && !is_unit(words[at]));
    kept.map(|at| words[at]).collect::<Vec<_>>().join(" ")
}

/// One line of terminal output as SVG text. The judge ends each styled run with a reset.
fn spans(line: &str) -> String {
    let line = line.replace('&', "&amp;").replace('<', "&lt;");
    let mut pieces = line.split("\x1b[");
    let mut svg = pieces.next().unwrap().to_owned();
    let mut classes = String::new();
    for (code, text) in pieces.map(|piece| piece.split_once('m').unwrap()) {
        classes = if code == "0" { String::new() } else { format!("{classes} c{code}") };
        if !text.is_empty() {
            svg += &format!("<tspan class=\"{}\">{text}</tspan>", classes.trim());
        }
    }
    svg
}

fn draw(screen: &str) -> String {
    const STYLE: &str = "text{font:14px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#d8dee9;white-space:pre}\
        .c1{font-weight:bold}.c2{fill:#8891a0}.c7{text-decoration:underline}\
        .c31{fill:#ff7b72}.c32{fill:#7ee787}.c36{fill:#79c0ff}";
    let rows = screen.lines().zip(1..).map(|(line, row)| {
        format!(
            "<text xml:space=\"preserve\" x=\"16\" y=\"{}\">{}</text>\n",
            10 + 19 * row,
            spans(line)
        )
    });
    let height = 28 + 19 * screen.lines().count();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"880\" height=\"{height}\">\n<style>{STYLE}</style>\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#161b22\"/>\n{}</svg>\n",
        rows.collect::<String>()
    )
}

#[test]
fn the_picture_shows_what_the_judge_prints() {
    let sandbox = Sandbox::shipped().unoptimised();
    // A solution that forgets what a corner does to its diagonal neighbour.
    let distance = sandbox.read("problems/knight-walk/distance.rs");
    sandbox.write(
        "problems/knight-walk/distance.rs",
        distance.replace("corners.contains(&true)", "false"),
    );
    let command = "knight-walk/corner-diagonal knight-walk/sample-1";
    let report = sandbox.judge(&format!("{command} --color always")).exits(1).stdout;
    let picture = draw(&format!("$ judge {command}\n{report}"));
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        std::fs::write(PICTURE, &picture).unwrap();
    }
    let comparable =
        |svg: &str| svg.replace(['<', '>'], " ").lines().map(without_figures).collect::<Vec<_>>();
    assert_eq!(comparable(&std::fs::read_to_string(PICTURE).unwrap()), comparable(&picture));
}
