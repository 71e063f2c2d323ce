//! Exits 0 if stdin is a valid knight-reach input, and otherwise says why not.

#[path = "../common/console.rs"]
mod console;
#[path = "../common/error.rs"]
mod error;
#[path = "../common/form.rs"]
mod form;
mod query;

use std::process::ExitCode;

fn main() -> ExitCode {
    console::run(|console| query::FORM.for_each(console, |_, _| Ok(())))
}
