//! Just enough HTTP to talk to a browser extension, on loopback only.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::escape;

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain";

const MAX_HEAD_BYTES: usize = 32 * 1024;
const MAX_BODY_SIZE: Bytes = Bytes::mib(64);
/// Covers the whole request, so that a client cannot stay connected by trickling bytes.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Loopback {
    pub port: u16,
    sockets: Vec<TcpListener>,
}

impl Loopback {
    /// The browser may resolve `localhost` to either loopback address, so both are needed. Port 0
    /// picks a free one.
    pub fn bind(wanted: u16) -> io::Result<Self> {
        let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted))?;
        let port = v4.local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(v6) => Ok(Self { port, sockets: vec![v4, v6] }),
            // This machine has no IPv6.
            Err(error) if error.kind() != io::ErrorKind::AddrInUse => {
                Ok(Self { port, sockets: vec![v4] })
            }
            Err(_) if wanted == 0 => Self::bind(0),
            Err(error) => Err(error),
        }
    }

    /// Starts accepting in the background.
    pub fn serve(self, handle: impl Fn(&mut Connection) + Send + Sync + 'static) -> Result<()> {
        let handle = Arc::new(handle);
        for socket in self.sockets {
            let handle = Arc::clone(&handle);
            let accepting = thread::Builder::new().spawn(move || accept(&socket, &handle));
            accepting.map_err(|cause| Error::from(cause).during("cannot start to listen:"))?;
        }
        Ok(())
    }
}

pub fn cannot_listen(port: u16, cause: io::Error) -> Error {
    Error::new(format!("cannot listen on port {port}: {}", Error::from(cause)))
}

/// Each connection gets a thread, so that a stalled client holds up nobody else.
fn accept(socket: &TcpListener, handle: &Arc<impl Fn(&mut Connection) + Send + Sync + 'static>) {
    const MAX_CONNECTIONS: usize = 128;
    const PAUSE: Duration = Duration::from_millis(20);
    loop {
        // Each connection holds a clone, so the reference count tracks the open connections.
        while Arc::strong_count(handle) > MAX_CONNECTIONS {
            thread::sleep(PAUSE);
        }
        let Ok((stream, _)) = socket.accept() else {
            thread::sleep(PAUSE);
            continue;
        };
        let handle = Arc::clone(handle);
        let _ = thread::Builder::new().spawn(move || {
            let deadline = Instant::now() + REQUEST_TIMEOUT;
            let mut connection = Connection { stream, deadline, received: Vec::new() };
            handle(&mut connection);
            // Closing with data unread would reset the connection, and could lose our answer.
            while connection.read_more().is_ok() {
                connection.received.clear();
            }
        });
    }
}

pub struct Refusal {
    status: &'static str,
    reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "refused a request: {}", self.reason)
    }
}

pub fn refuse<T>(status: &'static str, reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, reason: reason.into() })
}

pub struct RequestHead {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    length: usize,
}

impl RequestHead {
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(found, _)| found.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// `None` while the head is incomplete.
    fn parse(received: &[u8]) -> Result<Option<Self>, Refusal> {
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
        let pair =
            |header: &httparse::Header| (header.name.into(), escape(header.value.trim_ascii()));
        Ok(Some(Self {
            method: request.method.unwrap_or_default().to_owned(),
            path: request.path.unwrap_or_default().to_owned(),
            headers: request.headers.iter().map(pair).collect(),
            length,
        }))
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

impl Connection {
    /// Any web page can send a request to localhost, but cannot hide its Origin, and is refused.
    pub fn read_head(&mut self) -> Result<RequestHead, Refusal> {
        let request = loop {
            self.read_more()?;
            if let Some(request) = RequestHead::parse(&self.received)? {
                break request;
            }
        };
        let is_extension = |origin: &str| {
            origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
        };
        if let Some(origin) = request.header("origin").filter(|origin| !is_extension(origin)) {
            let reason =
                format!("it came from a web page (Origin: {origin}), not from the extension");
            return refuse("403 Forbidden", reason);
        }
        Ok(request)
    }

    pub fn read_body(&mut self, request: &RequestHead) -> Result<&[u8], Refusal> {
        let size = match request.header("content-length").and_then(|size| size.parse::<u128>().ok())
        {
            None => refuse("411 Length Required", "it has no valid Content-Length")?,
            Some(size) if size > MAX_BODY_SIZE.0.into() => {
                refuse("413 Content Too Large", format!("its body is over {MAX_BODY_SIZE}"))?
            }
            Some(size) => size as usize,
        };
        if request.header("expect").is_some() {
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        let body = request.length..request.length + size;
        while self.received.len() < body.end {
            self.read_more()?;
        }
        Ok(&self.received[body])
    }

    pub fn respond(&mut self, status: &str, kind: &str, text: &str) -> io::Result<()> {
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nCache-Control: no-store\r\n\
             Connection: close\r\nContent-Length: {}",
            text.len() + 1
        );
        self.stream.set_write_timeout(Some(REQUEST_TIMEOUT))?;
        self.stream.write_all(format!("{head}\r\n\r\n{text}\n").as_bytes())?;
        let _ = self.stream.shutdown(Shutdown::Write);
        Ok(())
    }

    /// Fails if the client hangs up without having read the response, which resets the connection.
    pub fn await_close(&mut self) -> io::Result<()> {
        const PATIENCE: Duration = Duration::from_secs(1);
        self.stream.set_read_timeout(Some(PATIENCE))?;
        match self.stream.read(&mut [0]) {
            Err(error) if error.kind() == io::ErrorKind::ConnectionReset => Err(error),
            _ => self.stream.take_error()?.map_or(Ok(()), Err),
        }
    }

    /// Answers with a refusal, and returns it if it is worth telling the user. Browsers and port
    /// checks open connections that they never use.
    pub fn turn_away(&mut self, refusal: Refusal) -> Option<Refusal> {
        let _ = self.respond(refusal.status, TEXT, &refusal.reason);
        (!self.received.is_empty()).then_some(refusal)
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
