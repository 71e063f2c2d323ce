// Run as `interactor INPUT TOUT ANSWER`. INPUT is the case's .in file, which the solution never
// sees. Stdout goes to the solution, so flush each line, and stdin comes from it.
// Exit with 0 if the solution is right, 1 if it is wrong, and 3 if it cannot be judged.
// What goes to stderr is shown with the verdict.

use std::{env, fs, io, process};

fn quit(status: i32, message: &str) -> ! {
    eprintln!("{message}");
    process::exit(status)
}

fn main() {
    let _secret = fs::read_to_string(env::args_os().nth(1).unwrap()).unwrap();
    let _queries = io::stdin().lines().map_while(Result::ok);

    quit(3, "the interactor is not written yet");
}
