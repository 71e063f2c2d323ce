//! What the screen shows when a person types, under a real pseudo-terminal.

use crate::program::{REACH, WALK};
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
const CTRL_D: &str = "\x04";

struct Terminal {
    child: Child,
    keyboard: File,
    display: Receiver<u8>,
    screen: String,
}

impl Terminal {
    fn start(program: &str) -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&master).unwrap();
        pty::unlockpt(&master).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(name, flags, Mode::empty()).unwrap();
        let child = Command::new(program)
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
    fn reply(&mut self, prompt: &str, keys: &str) {
        while !self.screen.ends_with(prompt) {
            assert!(self.read_more(), "no {prompt:?} after {:?}", self.screen);
        }
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// The whole screen and the exit status, once the program ends by itself.
    fn finish(mut self) -> (String, Option<i32>) {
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

#[test]
fn knight_walk_prompts_answers_once_and_exits() {
    let mut terminal = Terminal::start(WALK);
    terminal.reply("Row: ", "5\n");
    terminal.reply("Col: ", "5\n");
    terminal.reply("Staring position : ", "5 5\n");
    terminal.reply("Destination position : ", "3 2\n");
    let transcript =
        "Row: 5\nCol: 5\nStaring position : 5 5\nDestination position : 3 2\nSteps :3\n";
    assert_eq!(terminal.finish(), (transcript.into(), Some(0)));
}

#[test]
fn knight_walk_stops_at_a_typing_mistake() {
    let mut terminal = Terminal::start(WALK);
    terminal.reply("Row: ", "2.5\n");
    let screen = "Row: 2.5\nerror: query 1: rows must be a whole number up to 10^18, not \"2.5\"\n";
    assert_eq!(terminal.finish(), (screen.into(), Some(2)));
}

#[test]
fn knight_walk_stops_at_ctrl_d() {
    let mut terminal = Terminal::start(WALK);
    terminal.reply("Row: ", "5\n");
    terminal.reply("Col: ", CTRL_D);
    let (screen, status) = terminal.finish();
    assert!(screen.ends_with("the input ends before cols\n"), "{screen}");
    assert_eq!(status, Some(2));
}

#[test]
fn knight_reach_answers_each_line_as_it_is_typed() {
    let mut terminal = Terminal::start(REACH);
    terminal.reply("", "5 5 1 10\n");
    terminal.reply("\n8\n", "0 0 2 10\n");
    terminal.reply("\n10\n", CTRL_D);
    let (screen, status) = terminal.finish();
    assert!(screen.starts_with("5 5 1 10\n8\n0 0 2 10\n10\n"), "{screen}");
    assert_eq!(status, Some(0));
}
