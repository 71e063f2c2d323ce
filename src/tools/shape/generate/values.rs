//! Draws numbers, counts and lists, within what the rules leave possible.

use super::Generator;
use crate::tools::shape::Pattern;
use crate::tools::shape::expr::{Slot, Span};
use crate::tools::shape::item::{Form, List, Number};
use crate::tools::shape::random::{Position, Style};
use crate::tools::shape::rules::State;

impl Generator<'_> {
    pub(super) fn number(&mut self, &Number { slot, ref bounds, .. }: &Number) -> Option<i128> {
        let rules = &self.shape.rules;
        let uses = rules.uses[slot];
        let span = bounds.span(&self.known).filter(|span| !span.is_empty())?;
        if uses.is_count {
            return self.count_within(slot, span);
        }
        let is_header = self.position.count == 0;
        let style = match self.pattern {
            Some(_) if is_header && uses.is_ceiling => Style::Most,
            Some(Pattern::Random | Pattern::Sorted) if is_header => Style::Most,
            None if is_header && uses.is_ceiling && !self.random.one_in(4) => {
                Style::Small(self.size?)
            }
            _ => self.styles[slot],
        };
        let style = if self.attempt > 0 && self.random.one_in(2) { Style::Mixed } else { style };
        let value = style.draw(self.random, span, self.position);
        let state = State { known: &self.known, spent: &self.spent, size: self.size };
        if rules.is_free(slot) || rules.allow(slot, Span::only(value), state, &mut self.spans) {
            return Some(value);
        }
        let span = self.possible(slot, span)?;
        Some(style.draw(self.random, span, self.position))
    }

    fn count_within(&mut self, slot: Slot, span: Span) -> Option<i128> {
        let Span { least, most } = self.possible(slot, span)?;
        Some(match self.pattern {
            _ if self.shape.rules.uses[slot].is_test_count => {
                self.most_tests = most;
                self.tests.clamp(least, most)
            }
            // Among many tiny tests there is a size, even though there is a pattern.
            Some(pattern) if self.size.is_none() => {
                let area = self.shape.rules.uses[slot].side_of;
                let most = area.map_or(most, |area| pattern.side(area).min(most));
                (most - self.random.between(0, self.attempt as i128)).max(least)
            }
            _ if self.random.one_in(3) => most,
            _ => self.random.between(least, most),
        })
    }

    /// The part of `span` that suits the size or, failing that, the value nearest to it.
    fn possible(&mut self, slot: Slot, span: Span) -> Option<Span> {
        let mut trim = |size| {
            let state = State { known: &self.known, spent: &self.spent, size };
            self.shape.rules.trim(slot, span, state, &mut self.spans)
        };
        trim(self.size).or_else(|| trim(None).map(|span| Span::only(span.least)))
    }

    pub(super) fn list(&mut self, list: &List, count: usize) -> Option<Vec<i128>> {
        if count == 0 {
            return Some(Vec::new());
        }
        let mut span = list.bounds.span(&self.known)?;
        if list.form == Form::Parents {
            let growth = self.growth();
            let parent = |child| span.least + growth.parent(self.random, child) as i128;
            return Some((1..=count).map(parent).collect());
        }
        // A sum bounds the total of the list, so each value keeps to its share of that.
        if list.form == Form::Numbers && !self.shape.rules.is_free(list.slot) {
            let [least, most] = [span.least, span.most]
                .map(|end| end.saturating_mul(count as i128).clamp(i128::MIN / 4, i128::MAX / 4));
            let allowed = self.possible(list.slot, Span { least, most })?;
            let for_distinct = if list.is_distinct { (count as i128 - 1) / 2 } else { 0 };
            span.most = span.most.min(allowed.most.div_euclid(count as i128) + for_distinct);
        }
        let style = self.styles[list.slot];
        let mut values = if list.is_distinct {
            self.distinct_values(style, span, count)?
        } else {
            self.values(style, span, count)?
        };
        let order = match style {
            _ if list.is_sorted => Style::Rising,
            _ if self.pattern.is_none() && self.random.one_in(8) => {
                self.random.pick(&[Style::Rising, Style::Falling])
            }
            _ => style,
        };
        match order {
            Style::Rising => values.sort_unstable(),
            Style::Falling => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        Some(values)
    }

    fn values(&mut self, style: Style, span: Span, count: usize) -> Option<Vec<i128>> {
        if span.is_empty() {
            return None;
        }
        let draw = |index| style.draw(self.random, span, Position { index, count });
        Some((0..count).map(draw).collect())
    }

    pub(super) fn distinct_values(
        &mut self,
        style: Style,
        span: Span,
        count: usize,
    ) -> Option<Vec<i128>> {
        // Sorted values that may be equal become distinct if each is raised by its index.
        let lowered = Span { most: span.most - (count as i128 - 1), ..span };
        let mut values = self.values(style, lowered, count)?;
        values.sort_unstable();
        values.iter_mut().zip(0..).for_each(|(value, index)| *value += index);
        self.random.shuffle(&mut values);
        Some(values)
    }
}
