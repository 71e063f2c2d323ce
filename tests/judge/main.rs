//! The judge from outside: the real binary, with real compilers and processes.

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
mod manual;
mod named_files;
mod naming;
mod packages;
mod picture;
mod precompiling;
mod processes;
mod promises;
mod reports;
mod running;
mod settings;
mod shapes;
mod stress;
mod submitting;
mod surroundings;
mod watching;
