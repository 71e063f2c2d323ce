//! A bundle has one edition, and its crates may have been written for others. Nearly every
//! difference is an error, which the build shows. rustc's lints for migrating find the silent ones.

use std::ops::Range;

use super::exports::PARENT_MODULE;
use super::syntax::{self, SyntaxItem};
use crate::build::{self, Build};
use crate::bundle::{Bundle, isolated, online_target};
use crate::problem::{Problem, Role};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::printable;

/// Each edition, with the lints for code that compiles both there and before it, to other programs.
const SILENT_CHANGES: [(&str, &str); 2] = [
    (
        "2021",
        "array_into_iter rust_2021_prelude_collisions rust_2021_incompatible_closure_captures",
    ),
    (
        "2024",
        "boxed_slice_into_iter rust_2024_prelude_collisions if_let_rescope tail_expr_drop_order",
    ),
];

/// A crate that is inlined.
#[derive(Clone)]
pub struct Library {
    pub package: String,
    pub module: String,
    pub edition: String,
}

/// The code of one crate.
struct Part<'a> {
    title: &'a str,
    edition: &'a str,
    ranges: Vec<Range<usize>>,
}

/// Refuses a bundle with code whose meaning the edition changes. `own_edition` is the one with which
/// the solution was written.
pub fn check_editions(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
    own_edition: &str,
) -> Result<Build<()>> {
    let edition = problem.required(Role::Main)?.language.effective_standard();
    let code = String::from_utf8_lossy(&bundle.code);
    let tokens = syntax::lex(&code, "the bundle")?;
    let items = syntax::items(&tokens);
    let parent = items.iter().find(|item| item.module_name().as_deref() == Some(PARENT_MODULE));
    let of_libraries = parent.map_or(0..0, |item| item.range.clone());
    let solution = vec![0..of_libraries.start, of_libraries.end..code.len()];
    let mut parts = vec![Part { title: "the solution", edition: own_edition, ranges: solution }];
    parts.extend(parent.into_iter().flat_map(|parent| libraries_in(parent, &bundle.libraries)));

    for part in parts.iter().filter(|part| part.edition != edition) {
        let (older, newer) = (part.edition.min(edition), part.edition.max(edition));
        let crossed = SILENT_CHANGES.iter().filter(|(year, _)| older < *year && *year <= newer);
        let lints = Vec::from_iter(crossed.flat_map(|(_, lints)| lints.split(' ')));
        let mut lint = |text: &str| warnings(runner, cache, problem, bundle, text, older, &lints);
        // The solution may need the newer edition, and a library still be checked without it.
        let found = match lint(&code)? {
            None => lint(&only(&code, &of_libraries))?,
            found => found,
        };
        let Part { title, edition: written_for, .. } = part;
        let cause = match found.as_deref().map(|warnings| first_in(part, warnings, &code)) {
            Some(None) => continue,
            Some(Some(line)) => format!("this line means something else there: {line}"),
            None => format!("it does not compile as {older}, so rustc cannot compare the two"),
        };
        let error = Error::new(format!(
            "{title} has edition {written_for}, but the bundle has {edition}, and {cause}"
        ));
        let help = format!(
            "rewrite that code, or give {title} edition {edition}, as `cargo fix --edition` helps to"
        );
        return Ok(Build::Rejected(error.help(help).to_string()));
    }
    Ok(Build::Ready(()))
}

fn libraries_in<'a>(parent: &SyntaxItem, libraries: &'a [Library]) -> Vec<Part<'a>> {
    let body = syntax::group(parent.tokens, parent.tokens.len() - 1).map(syntax::group_tokens);
    let part = |item: &SyntaxItem| {
        let library =
            libraries.iter().find(|it| item.module_name().as_ref() == Some(&it.module))?;
        let ranges = vec![item.range.clone(); 1];
        Some(Part { title: &library.package, edition: &library.edition, ranges })
    };
    syntax::items(&body.unwrap_or_default()).iter().filter_map(part).collect()
}

/// A program with only this range of the code, on the lines that it had.
fn only(code: &str, range: &Range<usize>) -> String {
    let line_breaks = "\n".repeat(code[..range.start].matches('\n').count());
    format!("{line_breaks}{}\nextern crate alloc;\nfn main() {{}}\n", &code[range.clone()])
}

/// What these lints say of `text` under an edition. `None` if it does not compile.
fn warnings(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
    text: &str,
    edition: &str,
    lints: &[&str],
) -> Result<Option<String>> {
    let problem =
        isolated::problem(problem, &Bundle { code: text.into(), ..bundle.clone() }, cache)?;
    let mut source = problem.required(Role::Main)?.clone();
    source.language.set_standard(edition);
    source.language.flags.extend(["-Copt-level=0", "--cap-lints=allow"].map(str::to_owned));
    source.language.flags.extend(lints.iter().map(|lint| format!("--force-warn={lint}")));
    Ok(match build::build(runner, cache, &online_target(&problem, &source))? {
        Build::Ready(built) => Some(built.messages()),
        Build::Rejected(_) => None,
    })
}

/// The first line of a part that has a warning, and then that warning's title.
fn first_in(part: &Part, messages: &str, code: &str) -> Option<String> {
    let messages = format!("\n{messages}");
    messages.split("\nwarning: ").filter(|warning| matters(warning)).find_map(|warning| {
        let mut lines = warning.lines();
        // The place is like `--> a.rs:7:12`.
        let (title, place) = (lines.next()?, lines.next()?);
        let number: usize = place.rsplit(':').nth(1)?.parse().ok()?;
        let start = code.split_inclusive('\n').take(number.checked_sub(1)?).map(str::len).sum();
        let line = code[start..].lines().next()?;
        let overlaps = |range: &Range<usize>| start < range.end && range.start < start + line.len();
        let shown = || format!("{}\n{title}", printable(line.trim().as_bytes()));
        part.ranges.iter().any(overlaps).then(shown)
    })
}

/// rustc also warns of the order of drops for any type parameter, of which a library has many.
fn matters(warning: &str) -> bool {
    let is_about_drops =
        ["relative drop order", "`if let`"].iter().any(|it| warning.starts_with(it));
    !is_about_drops || warning.contains("invokes this custom destructor")
}
