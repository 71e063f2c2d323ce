//! A program under a real pseudo-terminal.

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::pty::{self, OpenptFlags};
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// Turns a prompt that never comes into a failure rather than a hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Child,
    keyboard: File,
    display: Receiver<u8>,
    screen: String,
}

impl Terminal {
    pub fn start(mut command: Command) -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&master).unwrap();
        pty::unlockpt(&master).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(name, flags, Mode::empty()).unwrap();
        let child = command
            .stdin(slave.try_clone().unwrap())
            .stdout(slave.try_clone().unwrap())
            .stderr(slave)
            .spawn()
            .unwrap();

        let keyboard = File::from(master);
        let output = BufReader::new(keyboard.try_clone().unwrap());
        let (sender, display) = mpsc::channel();
        // Linux ends the stream with an error once the program has gone.
        let shown = output.bytes().map_while(Result::ok);
        thread::spawn(move || {
            shown.filter(|&byte| byte != b'\r').try_for_each(|byte| sender.send(byte))
        });
        Terminal { child, keyboard, display, screen: String::new() }
    }

    /// Waits until the screen ends with `prompt`, then types `keys`.
    pub fn reply(&mut self, prompt: &str, keys: &str) {
        while !self.screen.ends_with(prompt) {
            assert!(self.read_more(), "no {prompt:?} after {:?}", self.screen);
        }
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// The whole screen and the exit status, once the program ends by itself.
    pub fn finish(mut self) -> (String, Option<i32>) {
        while self.read_more() {}
        (self.screen, self.child.wait().unwrap().code())
    }

    fn read_more(&mut self) -> bool {
        match self.display.recv_timeout(PATIENCE) {
            Ok(byte) => self.screen.push(byte.into()),
            Err(mpsc::RecvTimeoutError::Disconnected) => return false,
            Err(mpsc::RecvTimeoutError::Timeout) => {
                self.child.kill().unwrap();
                panic!("stuck after {:?}", self.screen);
            }
        }
        true
    }
}
