//! Shapes, with functions in place of programs.

mod guessing;
mod language;
mod patterns;
mod planted;
mod rules;
mod validity;

use super::*;

fn parsed(text: &str) -> Shape {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn generated(shape: &Shape, seed: u64, aim: Aim) -> String {
    let input = shape.generate(seed, aim).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    String::from_utf8(shape.print(&input)).unwrap()
}

fn largest(shape: &Shape, name: &str) -> String {
    let pattern = shape.patterns().into_iter().find(|pattern| pattern.name == name);
    generated(shape, 1, Aim::Largest(pattern.unwrap_or_else(|| panic!("no pattern {name}"))))
}

/// The smallest input found, and how many candidates that took.
fn shrunk_by(
    input: &str,
    format: FormatKnowledge,
    mut fails: impl FnMut(&str) -> bool,
) -> (String, usize) {
    struct Function<F> {
        fails: F,
        best: String,
        asked: usize,
    }
    impl<F: FnMut(&str) -> bool> Oracle for Function<F> {
        fn first_failing(
            &mut self,
            candidates: &[Vec<u8>],
        ) -> Result<Option<usize>, StopShrinking> {
            Ok(candidates.iter().position(|candidate| {
                let text = str::from_utf8(candidate).unwrap();
                self.asked += 1;
                (self.fails)(text).then(|| self.best = text.to_owned()).is_some()
            }))
        }
    }
    assert!(fails(input), "the input must fail to begin with");
    let mut oracle = Function { fails, best: input.to_owned(), asked: 0 };
    shrink(input.as_bytes(), format, &mut oracle);
    (oracle.best, oracle.asked)
}
