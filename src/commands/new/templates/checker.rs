// Run as `checker INPUT OUTPUT ANSWER`. ANSWER is an empty file if the case has none.
// Exit with 0 if OUTPUT is right, 1 if it is wrong, and 3 if it cannot be judged.
// What goes to stderr is shown with the verdict.

use std::{env, fs, process};

fn tokens(argument: usize) -> Vec<String> {
    let bytes = fs::read(env::args_os().nth(argument).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn quit(status: i32, message: &str) -> ! {
    eprintln!("{message}");
    process::exit(status)
}

fn main() {
    let (_input, output, answer) = (tokens(1), tokens(2), tokens(3));

    // As it stands, only the expected answer passes.
    if answer.is_empty() {
        quit(3, "there is no answer to compare with");
    }
    if output != answer {
        quit(1, "the output is not the expected answer");
    }
}
