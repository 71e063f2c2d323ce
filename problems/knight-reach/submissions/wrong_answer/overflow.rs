//! Wrong: the right count, kept in 64 bits.

#[path = "../../count.rs"]
mod count;
#[path = "../../../common/geometry.rs"]
mod geometry;
#[path = "../../../common/input.rs"]
mod input;
#[path = "../../query.rs"]
mod query;

use geometry::Square;
use std::io::Write;

fn main() {
    query::FORM.run(|[row, col, k, n], out| {
        let answer = count::reachable(n, Square { row, col }, k) as u64;
        Ok(writeln!(out, "{answer}")?)
    });
}
