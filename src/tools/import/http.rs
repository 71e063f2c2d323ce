//! Just enough HTTP to take one POST.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::escape;

const MAX_HEAD_BYTES: usize = 32 * 1024;
const MAX_BODY_SIZE: Bytes = Bytes::mib(64);
/// Covers the whole request, so that a client cannot stay connected by trickling bytes.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

struct Refusal {
    status: &'static str,
    reason: String,
}

fn refuse<T>(status: &'static str, reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, reason: reason.into() })
}

/// Answers as soon as the body is parsed, since the extension gives up after half a second.
pub fn serve<T>(
    stream: TcpStream,
    parse: impl FnOnce(&[u8]) -> Result<T>,
    deliver: impl FnOnce(Result<T>),
) {
    let mut client =
        Client { stream, deadline: Instant::now() + REQUEST_TIMEOUT, received: Vec::new() };
    let parsed = client
        .read_body()
        .and_then(|body| parse(body).or_else(|error| refuse("400 Bad Request", error.message())));
    let (status, text) = match &parsed {
        Ok(_) => ("200 OK", "ok"),
        Err(refusal) => (refusal.status, refusal.reason.as_str()),
    };
    let head = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
    let response = format!(
        "HTTP/1.1 {status}\r\n{head}\r\nContent-Length: {}\r\n\r\n{text}\n",
        text.len() + 1
    );
    let _ = client.stream.write_all(response.as_bytes());
    let _ = client.stream.shutdown(Shutdown::Write);
    // Browsers and port checks open connections that they never use.
    if !client.received.is_empty() {
        deliver(
            parsed.map_err(|refusal| Error::new(format!("refused a request: {}", refusal.reason))),
        );
    }
    // Closing with data unread would reset the connection, and the client could lose our answer.
    while client.read_more().is_ok() {
        client.received.clear();
    }
}

struct Client {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

struct Head {
    length: usize,
    body_length: usize,
    expects_continue: bool,
}

impl Client {
    fn read_body(&mut self) -> Result<&[u8], Refusal> {
        let head = loop {
            self.read_more()?;
            if let Some(head) = parse_head(&self.received)? {
                break head;
            }
        };
        if head.expects_continue {
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        let body = head.length..head.length + head.body_length;
        while self.received.len() < body.end {
            self.read_more()?;
        }
        Ok(&self.received[body])
    }

    fn read_more(&mut self) -> Result<(), Refusal> {
        let mut buffer = [0; 16 * 1024];
        // A timeout of zero is an error, which is what is wanted once the deadline has passed.
        let left = self.deadline.saturating_duration_since(Instant::now());
        let timed = self.stream.set_read_timeout(Some(left));
        match timed.and_then(|()| self.stream.read(&mut buffer)) {
            Ok(0) => {
                refuse("400 Bad Request", "the connection closed before the request was complete")?
            }
            Ok(count) => self.received.extend_from_slice(&buffer[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(_) => {
                let reason = format!("it stalled, and was not complete after {REQUEST_TIMEOUT:?}");
                refuse("408 Request Timeout", reason)?
            }
        }
        Ok(())
    }
}

/// `None` while the head is incomplete.
fn parse_head(received: &[u8]) -> Result<Option<Head>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let length = match request.parse(received) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) if received.len() < MAX_HEAD_BYTES => return Ok(None),
        Ok(httparse::Status::Partial) => {
            return refuse("431 Request Header Fields Too Large", "its headers are too long");
        }
        Err(error) => return refuse("400 Bad Request", format!("it is not HTTP ({error})")),
    };
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| escape(header.value.trim_ascii()))
    };
    // Any web page can POST to localhost, but cannot hide its Origin.
    let is_extension = |origin: &str| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    if let Some(origin) = header("origin").filter(|origin| !is_extension(origin)) {
        let reason = format!("it came from a web page (Origin: {origin}), not from the extension");
        return refuse("403 Forbidden", reason);
    }
    if request.method != Some("POST") {
        let reason = "only a POST from Competitive Companion is accepted";
        return refuse("405 Method Not Allowed", reason);
    }
    match header("content-length").and_then(|length| length.parse::<u128>().ok()) {
        None => refuse("411 Length Required", "it has no valid Content-Length"),
        Some(size) if size > MAX_BODY_SIZE.0.into() => {
            refuse("413 Content Too Large", format!("its body is over {MAX_BODY_SIZE}"))
        }
        Some(size) => Ok(Some(Head {
            length,
            body_length: size as usize,
            expects_continue: header("expect").is_some(),
        })),
    }
}
