//! Receives problems from the Competitive Companion browser extension, on loopback only.

mod http;
pub mod listen;
mod name;
mod problem;
mod task;

use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

pub use problem::{Imported, import};
pub use task::Task;

use crate::support::error::{Error, Result};

pub struct Listener {
    pub port: u16,
    /// Each task, or the reason why a request was refused.
    pub arrivals: Receiver<Result<Task>>,
}

impl Listener {
    /// Starts accepting in the background. Port 0 picks a free one.
    pub fn start(port: u16) -> Result<Self> {
        let (sockets, port) = bind(port).map_err(|cause| cannot_listen(port, cause))?;
        let (sender, arrivals) = mpsc::channel();
        for socket in sockets {
            let sender = sender.clone();
            let accepting = thread::Builder::new().spawn(move || accept(&socket, sender));
            accepting.map_err(|cause| Error::from(cause).during("cannot start to listen:"))?;
        }
        Ok(Self { port, arrivals })
    }
}

fn cannot_listen(port: u16, cause: io::Error) -> Error {
    const KNOWN_PORTS: &str = "1327, 4244, 6174, 10042, 10043, 10045 or 27121";
    let is_taken = cause.kind() == io::ErrorKind::AddrInUse;
    let first = if is_taken { "stop the program that has it, or " } else { "" };
    Error::new(format!("cannot listen on port {port}: {}", Error::from(cause)))
        .help(format!("{first}give --port one that the extension tries: {KNOWN_PORTS}"))
}

/// The browser may resolve `localhost` to either loopback address, so both are needed.
fn bind(wanted: u16) -> io::Result<(Vec<TcpListener>, u16)> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted))?;
    let port = v4.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(v6) => Ok((vec![v4, v6], port)),
        // This machine has no IPv6.
        Err(error) if error.kind() != io::ErrorKind::AddrInUse => Ok((vec![v4], port)),
        Err(_) if wanted == 0 => bind(0),
        Err(error) => Err(error),
    }
}

/// Each connection gets a thread, so that a stalled client holds up nobody else.
fn accept(socket: &TcpListener, sender: Sender<Result<Task>>) {
    const MAX_CONNECTIONS: usize = 128;
    const PAUSE: Duration = Duration::from_millis(20);
    // Each connection holds a clone, so the reference count tracks the open connections.
    let sender = Arc::new(sender);
    loop {
        while Arc::strong_count(&sender) > MAX_CONNECTIONS {
            thread::sleep(PAUSE);
        }
        let Ok((stream, _)) = socket.accept() else {
            thread::sleep(PAUSE);
            continue;
        };
        let sender = Arc::clone(&sender);
        let _ = thread::Builder::new().spawn(move || {
            http::serve(stream, Task::parse, |arrival| drop(sender.send(arrival)));
        });
    }
}
