//! The order in which people expect names: 2 before 10.

use std::cmp::Ordering;

pub fn natural_order(left: &str, right: &str) -> Ordering {
    sort_key(left).cmp(sort_key(right)).then_with(|| left.cmp(right))
}

/// Each character as itself, and each run of digits as a number of any length.
fn sort_key(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
        if !run[0].is_ascii_digit() {
            return (run[0].to_ascii_lowercase(), 0, &run[..0]);
        }
        let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
        (b'0', run.len() - zeros, &run[zeros..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_length_sort_by_value() {
        let sorted = ["01", "1", "2", "10", "99999999999999999999999", "a", "a-2", "A-10", "b/1"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }
}
