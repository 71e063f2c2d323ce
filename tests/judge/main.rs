//! The judge from outside: the real binary, with real compilers and processes.

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../../problems/common/random.rs"]
#[allow(dead_code)]
mod random;
mod sandbox;

mod alone;
mod archives;
mod authoring;
mod browser;
mod building;
mod bundling;
mod caching;
mod cargo;
mod checkers;
#[cfg(target_os = "linux")]
mod checks;
mod comparing;
mod debugging;
mod equivalence;
#[cfg(target_os = "linux")]
mod examining;
mod files;
mod flat;
mod foreign;
mod graders;
mod interaction;
mod knights;
mod languages;
mod layers;
mod libraries;
mod limits;
mod listening;
mod live_round;
#[cfg(unix)]
mod macos;
// The manual's examples are for a POSIX shell.
#[cfg(unix)]
mod manual;
mod named_files;
mod naming;
mod ownership;
mod packages;
mod picture;
mod precompiling;
mod processes;
// Its projects are made of shell scripts, since version 1 ran only on Unix.
#[cfg(unix)]
mod promises;
mod random_libraries;
mod reports;
mod running;
mod same_program;
mod score_history;
mod scoring;
mod settings;
mod shapes;
#[cfg(unix)]
mod shims;
mod sites;
mod skeletons;
mod stress;
mod stress_coverage;
mod submitting;
mod surroundings;
#[cfg(unix)]
mod terminal;
mod trees;
mod trouble;
mod watching;
#[cfg(windows)]
mod windows;
