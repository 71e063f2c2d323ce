//! Wrong: counts as if the board had no walls.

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
    query::FORM.run(|[_, _, k, _], out| {
        let middle = Square { row: 2 * k + 2, col: 2 * k + 2 };
        Ok(writeln!(out, "{}", count::reachable(4 * k + 5, middle, k))?)
    });
}
