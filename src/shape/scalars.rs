//! Visits the numbers and characters of an input.

use super::expr::Slot;
use super::item::{Bounds, Item, ItemKind, List};
use super::{Input, ItemValue, Shape};

/// A number or a character of an input.
pub struct Scalar<'a> {
    pub slot: Slot,
    pub bounds: &'a Bounds,
    pub value: &'a mut i128,
}

impl Shape {
    /// Visits every scalar, in the order of the input's text.
    pub(super) fn each_scalar(&self, input: &mut Input, mut visit: impl FnMut(Scalar)) {
        each_scalar(&self.items, &mut input.0, &mut visit);
    }

    /// The largest count in an input, or `None` if the text does not fit.
    pub fn largest_count(&self, text: &[u8]) -> Option<i128> {
        let mut largest = 0;
        self.each_scalar(&mut self.try_read(text)?, |scalar| {
            if self.constraints.uses[scalar.slot].is_count {
                largest = largest.max(*scalar.value);
            }
        });
        Some(largest)
    }

    /// The most that any count can be.
    pub fn count_bound(&self) -> usize {
        let slots = self.constraints.uses.iter().zip(&self.constraints.widest);
        let highest = slots.filter(|(uses, _)| uses.is_count).map(|(_, widest)| widest.high).max();
        highest.map_or(0, |high| usize::try_from(high.max(0)).unwrap_or(usize::MAX))
    }

    /// Visits every scalar that is not a count.
    pub(super) fn each_non_count(&self, input: &mut Input, mut visit: impl FnMut(Scalar)) {
        self.each_scalar(input, |scalar| {
            if !self.constraints.uses[scalar.slot].is_count {
                visit(scalar);
            }
        });
    }
}

fn each_scalar(items: &[Item], values: &mut [ItemValue], visit: &mut impl FnMut(Scalar)) {
    for (item, value) in items.iter().cycle().zip(values) {
        match (&item.kind, value) {
            (ItemKind::Number(number), ItemValue::Number(value)) => {
                visit(Scalar { slot: number.slot, bounds: &number.bounds, value });
            }
            (ItemKind::List(List { slot, bounds, .. }), ItemValue::List(values)) => {
                values.iter_mut().for_each(|value| visit(Scalar { slot: *slot, bounds, value }));
            }
            (ItemKind::Repeat(repeat), ItemValue::Rows(values)) => {
                each_scalar(&repeat.body, values, visit)
            }
            (ItemKind::Either(choices), ItemValue::Choice(choice, values)) => {
                each_scalar(&choices[*choice as usize], values, visit);
            }
            _ => {}
        }
    }
}
