// Reads an input on stdin and prints the right answer, however slowly.
// `judge stress`, `add` and `bless` take their expected outputs from it.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let _tokens = input.split_whitespace();

    todo!("the brute force is not written yet");
}
