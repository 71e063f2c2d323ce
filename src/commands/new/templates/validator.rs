// Reads an input on stdin. Exit with 0 if it is valid, and otherwise with 1 and the reason on
// stderr. `judge stress` and `add` keep no input that it rejects.

fn require(holds: bool, rule: &str) {
    if !holds {
        eprintln!("expected {rule}");
        std::process::exit(1);
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let tokens: Vec<&str> = input.split_whitespace().collect();

    require(!tokens.is_empty(), "an input that is not empty");
}
