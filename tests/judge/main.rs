//! The judge from outside: the real binary, with real compilers and processes.

#[path = "../support/pty.rs"]
mod pty;
mod sandbox;

mod authoring;
mod building;
mod bundling;
mod caching;
mod checkers;
mod comparing;
mod files;
mod interaction;
mod languages;
mod limits;
mod listening;
mod manual;
mod picture;
mod processes;
mod promises;
mod reports;
mod settings;
mod stress;
mod surroundings;
mod watching;
