//! Hands a file to the cph-submit extension, which submits it from the user's own browser.
//!
//! The extension polls a port on loopback, and submits every file that it is given. It takes an
//! unknown site for Codeforces and, on CSES, an unknown language for C++, so both are checked here.

use std::io;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use crate::problem::settings::Language;
use crate::problem::{Problem, Role};
use crate::report::Console;
use crate::support::error::{Error, Result};
use crate::support::text::{escape, matches_any};
use crate::tools::bundle::isolated;
use crate::tools::import::http::{self, Connection, Loopback, Refusal};

/// The extension has no settings, so these are only for tests.
#[derive(Args)]
pub struct BrowserFlags {
    #[arg(long, hide = true, default_value_t = 27121)]
    browser_port: u16,
    #[arg(long, hide = true, default_value_t = 15)]
    browser_seconds: u16,
}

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
    url: String,
    /// On Codeforces, the contest and the index, such as `1234A`.
    name: String,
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
pub struct Destination {
    page: Page,
    language_id: u32,
}

/// The extension's `CphSubmitResponse`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Submission<'a> {
    empty: bool,
    url: &'a str,
    problem_name: &'a str,
    source_code: &'a str,
    language_id: u32,
}

impl Destination {
    pub fn of(problem: &Problem) -> Result<Self> {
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
        let language = isolated::without_library(problem.required(Role::Main)?)?.language;
        let own = &problem.required(Role::Main)?.language;
        let language_id = own.codeforces_id.or(id_by_standard(&language)).ok_or_else(|| {
            Error::new(format!("the language {} has no `codeforces-id`", own.name)).help(format!(
                "give Codeforces's number for its compiler in [languages.{}]",
                own.name
            ))
        })?;
        if page.is_cses && !CSES_IDS.contains(&language_id) {
            let message = format!("cph-submit cannot send {} to CSES", own.name);
            return Err(Error::new(format!("{message}: it would take it for C++")).help(OTHERWISE));
        }
        Ok(Self { page, language_id })
    }

    /// Waits until the extension has taken `code`.
    pub fn send(&self, code: &[u8], flags: &BrowserFlags, console: &Console) -> Result<()> {
        let source_code = str::from_utf8(code).map_err(|_| {
            Error::new("the bundle is not UTF-8, so the browser would send other bytes")
                .help("save the solution and its library as UTF-8")
        })?;
        let Self { page: Page { url, name, .. }, language_id } = self;
        let submission = Submission {
            empty: false,
            url,
            problem_name: name,
            source_code,
            language_id: *language_id,
        };
        let json = serde_json::to_string(&submission).map_err(io::Error::from)?;
        let waiting = Arc::new(Mutex::new(Some(json)));

        let loopback = Loopback::bind(flags.browser_port)
            .map_err(|cause| cannot_listen(flags.browser_port, cause))?;
        console.eprintln(format!("waiting on 127.0.0.1:{} for cph-submit", loopback.port));
        let (sender, events) = mpsc::channel();
        let offered = Arc::clone(&waiting);
        loopback.serve(move |connection| {
            answer(connection, &offered).into_iter().for_each(|event| drop(sender.send(event)));
        })?;

        let patience = Duration::from_secs(flags.browser_seconds.into());
        let deadline = Instant::now() + patience;
        loop {
            let event =
                match events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                    Ok(event) => event,
                    // The file is withdrawn first, so that it cannot be taken after this message.
                    Err(_) if take(&waiting).is_some() => {
                        return Err(Error::new(format!(
                        "nothing asked for the file within {patience:?}, so it was not submitted"
                    ))
                    .help("open a browser that has the cph-submit extension, and try again"));
                    }
                    Err(_) => events.recv().map_err(io::Error::other)?,
                };
            match event {
                Event::Refused(refusal) => {
                    console.eprintln(console.err.warning(&refusal.to_string()))
                }
                Event::Taken(Ok(())) => break,
                Event::Taken(Err(cause)) => {
                    return Err(Error::from(cause)
                        .during("the browser hung up while it took the file:")
                        .help("look at your submissions before you try again"));
                }
            }
        }
        console.eprintln(format!("handed to the browser for {url}; the verdict will be there"));
        Ok(())
    }
}

/// Codeforces has a compiler for each standard of C++, and for each edition of Rust.
fn id_by_standard(language: &Language) -> Option<u32> {
    const IDS: [(&str, &str, u32); 5] = [
        ("cpp", "*++20 *++2a", 89),
        ("cpp", "*++2*", 91),
        ("cpp", "*", 54),
        ("rust", "2024", 98),
        ("rust", "*", 75),
    ];
    let fits = |(name, standards, _): &&(&str, &str, u32)| {
        *name == language.name && matches_any(standards, &language.standard)
    };
    IDS.iter().find(fits).map(|(.., id)| *id)
}

fn cannot_listen(port: u16, cause: io::Error) -> Error {
    let is_taken = cause.kind() == io::ErrorKind::AddrInUse;
    let error = http::cannot_listen(port, cause);
    if !is_taken {
        return error;
    }
    error.help(
        "cph-submit asks on no other, so close what has it: VS Code with CPH, or another judge",
    )
}

enum Event {
    Taken(io::Result<()>),
    Refused(Refusal),
}

fn take(waiting: &Mutex<Option<String>>) -> Option<String> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner).take()
}

fn answer(connection: &mut Connection, waiting: &Mutex<Option<String>>) -> Option<Event> {
    let poll = connection.read_head().and_then(|request| {
        // A page's own GET has no Origin, but it cannot have this header either, unless the page's
        // host name has been made to lead here.
        let host = request.header("host").unwrap_or("localhost");
        let is_local = |name: &&str| {
            host.strip_prefix(name).is_some_and(|port| port.is_empty() || port.starts_with(':'))
        };
        if !["localhost", "127.0.0.1", "[::1]"].iter().any(is_local) {
            return http::refuse(
                "403 Forbidden",
                format!("it came from a web page (Host: {host})"),
            );
        }
        if (&*request.method, &*request.path) != ("GET", "/getSubmit")
            || request.header("cph-submit") != Some("true")
        {
            return http::refuse("403 Forbidden", "it is not from cph-submit");
        }
        Ok(())
    });
    if let Err(refusal) = poll {
        return connection.turn_away(refusal).map(Event::Refused);
    }
    let json = take(waiting);
    let sent =
        connection.respond("200 OK", http::JSON, json.as_deref().unwrap_or(r#"{"empty":true}"#));
    json.map(|_| Event::Taken(sent))
}
