//! The problem and the compiler for which cph-submit is to submit a file.
//!
//! The extension takes an unknown site for Codeforces and, on CSES, an unknown language for C++, so
//! both are checked here.

use crate::commands::checked_bundle::Destination;
use crate::problem::Problem;
use crate::problem::settings::Site;
use crate::support::error::{Error, Result};
use crate::support::text::escape;

/// The paths in which the extension finds a problem. `#` is its contest, and `@` its index.
const CODEFORCES_PATHS: [&str; 7] = [
    "contest/#/problem/@",
    "gym/#/problem/@",
    "group/*/contest/#/problem/@",
    "edu/course/*/lesson/*/*/practice/contest/#/problem/@",
    "problemset/problem/#/@",
    "problemset/gymProblem/#/@",
    "problemsets/acmsguru/problem/#/@",
];

/// The compilers whose language the extension can name to CSES.
const CSES_IDS: [u32; 28] = [
    2, 3, 4, 7, 12, 20, 31, 34, 36, 40, 41, 42, 43, 50, 51, 52, 54, 55, 59, 60, 61, 67, 70, 75, 87,
    89, 91, 98,
];

/// A problem's page on a site that the extension serves.
pub struct Page {
    pub url: String,
    /// On Codeforces, the contest and the index, such as `1234A`.
    pub name: String,
    is_cses: bool,
}

impl Page {
    pub fn parse(url: &str) -> Option<Self> {
        let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
        let (host, path) = rest.split(['?', '#']).next()?.trim_end_matches('/').split_once('/')?;
        let host = host.trim_start_matches("www.");
        let name = match host {
            "codeforces.com" => CODEFORCES_PATHS.iter().find_map(|form| name_in(path, form))?,
            "cses.fi" => name_in(path, "*/task/@")?,
            _ => return None,
        };
        // The extension has permission for this spelling of each site, and no other.
        Some(Self { url: format!("https://{host}/{path}"), name, is_cses: host == "cses.fi" })
    }
}

fn name_in(path: &str, form: &str) -> Option<String> {
    let pairs = || form.split('/').zip(path.split('/'));
    let fits = |(wanted, part): (&str, &str)| match wanted {
        _ if part.is_empty() => false,
        "#" => part.chars().all(|c| c.is_ascii_digit()),
        "@" | "*" => part.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
        _ => wanted == part,
    };
    let name = pairs().filter(|(wanted, _)| matches!(*wanted, "#" | "@")).map(|(_, part)| part);
    (form.split('/').count() == path.split('/').count() && pairs().all(fits))
        .then(|| name.collect())
}

/// Where a file is to go, and for which compiler.
pub struct SubmitTarget {
    pub page: Page,
    pub language_id: u32,
    /// The site and the compiler, in words.
    pub description: String,
}

impl SubmitTarget {
    pub fn of(problem: &Problem, destination: &Destination) -> Result<Self> {
        const OTHERWISE: &str = "use `submit-command` or the clipboard, with --browser=false";
        let (name, url) = (&problem.name, &problem.settings.url);
        if url.is_empty() {
            return Err(Error::new(format!("the browser needs a URL, and {name} has none"))
                .help("add `url = \"...\"` to its settings"));
        }
        let page = Page::parse(url).ok_or_else(|| {
            let url = escape(url.as_bytes());
            Error::new(format!(
                "cph-submit takes problems on codeforces.com and cses.fi, and {url} is not one"
            ))
            .help(format!("correct the `url` of {name}, or {OTHERWISE}"))
        })?;
        let language = &destination.language;
        // The extension goes by Codeforces's numbers on CSES too.
        let of_site = || Site::named(Site::CODEFORCES).compiler_for(language)?.id;
        let language_id = destination.codeforces_id.or_else(of_site).ok_or_else(|| {
            Error::new(format!("the language {} has no `codeforces-id`", language.name)).help(
                format!(
                    "give Codeforces's number for its compiler in [languages.{}]",
                    language.name
                ),
            )
        })?;
        if page.is_cses && !CSES_IDS.contains(&language_id) {
            let message = format!("cph-submit cannot send {} to CSES", language.name);
            return Err(Error::new(format!("{message}: it would take it for C++")).help(OTHERWISE));
        }
        let description = match page.is_cses {
            true => format!(
                "for CSES, {destination}; the site chooses its compiler for {}",
                language.name
            ),
            false => destination.to_string(),
        };
        Ok(Self { page, language_id, description })
    }
}
