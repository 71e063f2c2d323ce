// Run as `gen SEED SIZE`, with SIZE from 1 to 100. Prints one valid input, which should be the
// same for the same arguments, and small for a small SIZE.

use std::collections::hash_map::DefaultHasher;
use std::hash::Hasher;

fn main() {
    let argument = |at| std::env::args().nth(at).unwrap();
    let size: i64 = argument(2).parse().unwrap();
    let mut state = DefaultHasher::new();
    state.write(argument(1).as_bytes());
    let mut between = |low: i64, high: i64| {
        state.write_u8(0);
        low + (state.finish() % (high.abs_diff(low) + 1)) as i64
    };

    let n = between(1, size);
    println!("{n}");
}
