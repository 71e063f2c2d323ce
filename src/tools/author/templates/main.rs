use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut out = BufWriter::new(io::stdout().lock());

    // Replace this with your solution. It prints the sum of the numbers it reads.
    let numbers = input.split_whitespace().map_while(|token| token.parse::<i64>().ok());
    writeln!(out, "{}", numbers.sum::<i64>())?;

    out.flush()
}
