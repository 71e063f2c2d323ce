//! Exits 0 if stdin is a valid knight-walk input, and otherwise says why not.

#[path = "../common/input.rs"]
mod input;
mod query;

fn main() {
    query::FORM.run(|_, _| Ok(()));
}
