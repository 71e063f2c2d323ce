//! What the screen shows when a person types, under a real pseudo-terminal.

use crate::program::{REACH, WALK};
use crate::pty::Terminal;
use std::process::Command;

const CTRL_D: &str = "\x04";

#[test]
fn knight_walk_prompts_answers_once_and_exits() {
    let mut terminal = Terminal::start(Command::new(WALK));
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
    let mut terminal = Terminal::start(Command::new(WALK));
    terminal.reply("Row: ", "2.5\n");
    let screen = "Row: 2.5\nerror: query 1: rows must be a whole number up to 10^18, not \"2.5\"\n";
    assert_eq!(terminal.finish(), (screen.into(), Some(2)));
}

#[test]
fn knight_walk_stops_at_ctrl_d() {
    let mut terminal = Terminal::start(Command::new(WALK));
    terminal.reply("Row: ", "5\n");
    terminal.reply("Col: ", CTRL_D);
    let (screen, status) = terminal.finish();
    assert!(screen.ends_with("the input ends before cols\n"), "{screen}");
    assert_eq!(status, Some(2));
}

#[test]
fn knight_reach_answers_each_line_as_it_is_typed() {
    let mut terminal = Terminal::start(Command::new(REACH));
    terminal.reply("Ctrl-D ends.\n", "5 5 1 10\n");
    terminal.reply("\n8\n", "0 0 2 10\n");
    terminal.reply("\n10\n", CTRL_D);
    let (screen, status) = terminal.finish();
    let (advice, screen) = screen.split_once('\n').unwrap();
    assert!(advice.contains("i j k n"), "{advice}");
    assert!(screen.starts_with("5 5 1 10\n8\n0 0 2 10\n10\n"), "{screen}");
    assert_eq!(status, Some(0));
}
