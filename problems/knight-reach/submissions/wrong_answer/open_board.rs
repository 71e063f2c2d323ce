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
        // From the middle of this board, k moves cannot reach a wall.
        let side = 4 * k + 5;
        let middle = Square { row: side / 2, col: side / 2 };
        let answer = count::reachable(side, middle, k);
        Ok(writeln!(out, "{answer}")?)
    });
}
