//! The two knight problems: their formulas against search, and their programs from outside.

#[path = "../../problems/knight-reach/count.rs"]
mod count;
#[path = "../../problems/knight-walk/distance.rs"]
mod distance;
#[path = "../../problems/common/geometry.rs"]
mod geometry;
#[path = "../../problems/common/moves.rs"]
mod moves;
#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../../problems/common/random.rs"]
mod random;

mod bad_input;
mod boards;
mod cases;
mod companions;
mod graph;
mod input_forms;
mod program;
mod reach;
mod streams;
#[cfg(unix)]
mod terminal;
mod walk;
