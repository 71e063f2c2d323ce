//! Receives problems from the Competitive Companion browser extension, on loopback only.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use super::task::Task;
use crate::support::error::{Error, Result};
use crate::support::http::{self, Connection, Loopback};

pub struct Listener {
    pub port: u16,
    /// Each task, or the reason why a request was refused.
    pub arrivals: Receiver<Result<Task>>,
}

impl Listener {
    /// Starts accepting in the background. Port 0 picks a free one.
    pub fn start(port: u16) -> Result<Self> {
        let loopback = Loopback::bind(port).map_err(|cause| cannot_listen(port, cause))?;
        let (port, (sender, arrivals)) = (loopback.port, mpsc::channel());
        loopback.serve(move |connection| receive(connection, &sender))?;
        Ok(Self { port, arrivals })
    }
}

fn cannot_listen(port: u16, cause: io::Error) -> Error {
    const KNOWN_PORTS: &str = "1327, 4244, 6174, 10042, 10043, 10045 or 27121";
    let is_taken = cause.kind() == io::ErrorKind::AddrInUse;
    let first = if is_taken { "stop the program that has it, or " } else { "" };
    http::cannot_listen(port, cause)
        .help(format!("{first}give --port one that the extension tries: {KNOWN_PORTS}"))
}

/// Answers as soon as the body is parsed, since the extension gives up after half a second.
fn receive(connection: &mut Connection, arrivals: &Sender<Result<Task>>) {
    let task = connection.read_head().and_then(|request| {
        if request.method != "POST" {
            let reason = "only a POST from Competitive Companion is accepted";
            return http::refuse("405 Method Not Allowed", reason);
        }
        let body = connection.read_body(&request)?;
        Task::parse(body).or_else(|error| http::refuse("400 Bad Request", error.message()))
    });
    match task {
        Ok(task) => {
            // Queued before the answer, so that tasks keep the order in which they were sent.
            let _ = arrivals.send(Ok(task));
            let _ = connection.respond("200 OK", http::TEXT, "ok");
        }
        Err(refusal) => {
            if let Some(refusal) = connection.turn_away(refusal) {
                let _ = arrivals.send(Err(Error::new(refusal.to_string())));
            }
        }
    }
}
