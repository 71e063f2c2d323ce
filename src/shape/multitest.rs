//! Inputs that hold several tests: counting the tests, and printing only some of them.

use std::ops::Range;

use super::expr::Expr;
use super::item::{ItemKind, Repeat, RepeatKind};
use super::print::print;
use super::{Input, ItemValue, Shape};

impl Shape {
    /// The `tests` block and its index among the items, if the shape has such a block.
    fn tests(&self) -> Option<(usize, &Repeat)> {
        self.items.iter().enumerate().find_map(|(at, item)| match &item.kind {
            ItemKind::Repeat(repeat) if matches!(repeat.kind, RepeatKind::Tests) => {
                Some((at, repeat))
            }
            _ => None,
        })
    }

    pub fn has_tests(&self) -> bool {
        self.tests().is_some()
    }

    /// How many tests the input has. `None` unless their count is a plain, editable name.
    pub fn test_count(&self, input: &Input) -> Option<usize> {
        let (at, tests) = self.tests().filter(|(_, tests)| matches!(tests.count, Expr::Name(_)))?;
        let ItemValue::Rows(values) = &input.0[at] else { return None };
        Some(values.len() / tests.body.len())
    }

    /// The whole input with only these tests, and the text of those tests alone.
    pub fn with_tests(&self, input: &Input, kept: Range<usize>) -> Option<(Vec<u8>, Vec<u8>)> {
        let (at, Repeat { count, body, .. }) = self.tests()?;
        let ItemValue::Rows(rows) = &input.0[at] else { return None };
        let rows = rows.get(kept.start * body.len()..kept.end * body.len())?;
        let mut values = Vec::new();
        for (index, (item, value)) in self.items.iter().zip(&input.0).enumerate() {
            values.push(match &item.kind {
                ItemKind::Number(number) if *count == Expr::Name(number.slot) => {
                    ItemValue::Number(kept.len() as i128)
                }
                _ if index == at => ItemValue::Rows(rows.to_vec()),
                _ => value.clone(),
            });
        }
        Some((print(&self.items, &values), print(body, rows)))
    }
}
