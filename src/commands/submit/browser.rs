//! Hands a file to the cph-submit extension, which submits it from the user's own browser.
//!
//! The extension polls a port on loopback, and submits every file that it is given.

use std::io;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::target::{Page, SubmitTarget};
use crate::report::Console;
use crate::run::Cancel;
use crate::support::error::{Error, Result};
use crate::support::http::{self, Connection, Loopback, Refusal};

/// The extension has no settings, so these are only for tests.
#[derive(Args)]
pub struct BrowserFlags {
    #[arg(long, hide = true, default_value_t = 27121)]
    browser_port: u16,
    #[arg(long, hide = true, default_value_t = 15)]
    browser_seconds: u16,
}

/// The answer to a poll, under the name that the extension has for it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CphSubmitResponse<'a> {
    empty: bool,
    url: &'a str,
    problem_name: &'a str,
    source_code: &'a str,
    language_id: u32,
}

/// Waits until the extension has taken `code`.
pub fn send(
    target: &SubmitTarget,
    code: &[u8],
    flags: &BrowserFlags,
    console: &Console,
) -> Result<()> {
    let source_code = str::from_utf8(code).map_err(|_| {
        Error::new("the bundle is not UTF-8, so the browser would send other bytes")
            .help("save the solution and its library as UTF-8")
    })?;
    let SubmitTarget { page: Page { url, name, .. }, language_id, .. } = target;
    let response = CphSubmitResponse {
        empty: false,
        url,
        problem_name: name,
        source_code,
        language_id: *language_id,
    };
    let json = serde_json::to_string(&response).map_err(io::Error::from)?;
    let waiting = Arc::new(Mutex::new(Some(json)));

    let loopback = Loopback::bind(flags.browser_port)
        .map_err(|cause| cannot_listen(flags.browser_port, cause))?;
    console.eprintln(format!("waiting on 127.0.0.1:{} for cph-submit", loopback.port));
    let (sender, outcomes) = mpsc::channel();
    let offered = Arc::clone(&waiting);
    loopback.serve(move |connection| {
        if let Some(outcome) = answer(connection, &offered) {
            let _ = sender.send(outcome);
        }
    })?;

    let timeout = Duration::from_secs(flags.browser_seconds.into());
    let deadline = Instant::now() + timeout;
    loop {
        let outcome = match outcomes.recv_timeout(Duration::from_millis(20)) {
            Ok(outcome) => outcome,
            Err(_) if Cancel::default().is_set() => return Err(Error::cancelled()),
            // The file is withdrawn first, so that it cannot be taken after this message.
            Err(_) if Instant::now() >= deadline && take(&waiting).is_some() => {
                return Err(never_asked(timeout));
            }
            Err(_) => continue,
        };
        match outcome {
            PollOutcome::Refused(refusal) => {
                console.eprintln(console.err.warning(&refusal.to_string()))
            }
            PollOutcome::Taken(Ok(())) => break,
            PollOutcome::Taken(Err(cause)) => {
                return Err(Error::from(cause)
                    .during("the browser hung up while it took the file:")
                    .help("look at your submissions before you try again"));
            }
        }
    }
    Ok(())
}

fn never_asked(timeout: Duration) -> Error {
    Error::new(format!("nothing asked for the file within {timeout:?}, so it was not submitted"))
        .help("open a browser that has the cph-submit extension, and try again")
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

enum PollOutcome {
    Taken(io::Result<()>),
    Refused(Refusal),
}

fn take(waiting: &Mutex<Option<String>>) -> Option<String> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner).take()
}

fn answer(connection: &mut Connection, waiting: &Mutex<Option<String>>) -> Option<PollOutcome> {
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
        return connection.turn_away(refusal).map(PollOutcome::Refused);
    }
    let json = if Cancel::default().is_set() { None } else { take(waiting) };
    let sent =
        connection.respond("200 OK", http::JSON, json.as_deref().unwrap_or(r#"{"empty":true}"#));
    json.map(|_| PollOutcome::Taken(sent.and_then(|()| connection.await_close())))
}
