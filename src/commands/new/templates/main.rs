#![allow(unused_imports, unused_mut, unused_variables)]

use std::io::{self, BufWriter, Write};

fn main() {
    let mut lines = io::stdin().lines().map(Result::unwrap);
    let mut out = BufWriter::new(io::stdout().lock());

}
