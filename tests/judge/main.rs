//! The judge from outside: the real binary, with real compilers and processes.

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
mod sandbox;

mod archives;
mod authoring;
mod building;
mod bundling;
mod caching;
mod checkers;
mod comparing;
mod debugging;
mod files;
mod flat;
mod interaction;
mod languages;
mod libraries;
mod limits;
mod listening;
// The manual's examples are for a POSIX shell.
#[cfg(unix)]
mod manual;
mod named_files;
mod naming;
mod packages;
mod picture;
mod precompiling;
mod processes;
// Version 1 ran only on Unix, and its project is made of shell scripts.
#[cfg(unix)]
mod promises;
mod reports;
mod running;
mod settings;
mod shapes;
mod stress;
mod submitting;
mod surroundings;
#[cfg(unix)]
mod terminal;
mod watching;
#[cfg(windows)]
mod windows;
