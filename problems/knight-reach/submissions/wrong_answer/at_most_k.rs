//! Wrong: counts the squares within at most k moves, which are those of both colours.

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
        let exactly = |moves: i64| count::reachable(n, Square { row, col }, moves);
        let answer = if k == 0 { exactly(0) } else { exactly(k) + exactly(k - 1) };
        Ok(writeln!(out, "{answer}")?)
    });
}
