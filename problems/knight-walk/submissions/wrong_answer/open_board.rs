//! Wrong: the formula for a board with no walls.

#[path = "../../../common/input.rs"]
mod input;
#[path = "../../query.rs"]
mod query;

use std::io::Write;

fn steps([_, _, sx, sy, dx, dy]: [i64; 6]) -> i64 {
    let (rows, cols) = ((sx - dx).abs(), (sy - dy).abs());
    match (rows.max(cols), rows.min(cols)) {
        (1, 0) => 3,
        (2, 2) => 4,
        (long, short) => {
            let bound = ((long + 1) / 2).max((long + short + 2) / 3);
            bound + (bound + long + short) % 2
        }
    }
}

fn main() {
    query::FORM.run(|query, out| Ok(writeln!(out, "Steps :{}", steps(query))?));
}
