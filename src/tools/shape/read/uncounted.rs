//! Lists and rows whose count does not stand in the input, and has to be worked out.

use std::collections::VecDeque;

use super::{Closing, Reader, Reason};
use crate::tools::shape::Value;
use crate::tools::shape::item::{Form, Item, Kind, List, Number, Repeat};

impl<'a> Reader<'a> {
    /// A list with no count before it has what the later items of its line leave.
    pub(super) fn uncounted_length(
        &mut self,
        count: &Number,
        list: &List,
        from_list: &[Item],
    ) -> Option<Value> {
        let span = count.bounds.span(&self.known)?;
        let mut ahead = self.cursor;
        if span.least == 0 {
            ahead.pass_nothing();
        }
        let mut tokens = std::iter::from_fn(|| ahead.token());
        let on_line = from_list.windows(2).take_while(|pair| !pair[0].ends_line);
        let is_token = |pair: &&[Item]| !matches!(pair[1].kind, Kind::Repeat(_) | Kind::List(_));
        let later = on_line.filter(is_token).count();
        let length = match list.form {
            Form::Word(_) => {
                let word =
                    tokens.next().filter(|_| span.least > 0 || tokens.take(later).count() == later);
                word.map_or(0, |word| word.chars().count())
            }
            _ => tokens.count().saturating_sub(later),
        };
        if !span.contains(length as i128) {
            return self.fail_at_next_token(Reason::Length(span));
        }
        self.fill(count.slot, length as i128).map(|()| Value::Number(length as i128))
    }

    /// Rows with no count take all that they can, and give back what the later items need.
    pub(super) fn uncounted_rows(
        &mut self,
        count: &Number,
        repeat: &'a Repeat,
        from_rows: &'a [Item],
        closing: Closing,
        values: &mut Vec<Value>,
    ) -> Option<()> {
        const MOST_GIVEN_BACK: usize = 64;
        let span = count.bounds.span(&self.known)?;
        if !repeat.is_across() || span.least == 0 {
            self.before_rows(repeat)?;
        }
        let mut rows = Vec::new();
        // The places at which the rows could end, the latest first.
        let mut stops = VecDeque::new();
        for length in 0.. {
            if span.contains(length) {
                stops.push_front((length, self.cursor, self.spent.clone()));
                stops.truncate(MOST_GIVEN_BACK);
            }
            let is_over = length >= span.least && self.cursor.is_at_end();
            if is_over || length >= span.most || self.row(repeat, &mut rows).is_none() {
                break;
            }
        }
        let before = values.len();
        let length = stops.into_iter().find_map(|(length, cursor, spent)| {
            (self.cursor, self.spent) = (cursor, spent);
            values.truncate(before);
            // The literal holds the place of the rows, which are moved in only once.
            values.extend([Value::Number(length), Value::Literal]);
            self.fill(count.slot, length)?;
            if from_rows[0].ends_line {
                self.end_line()?;
            }
            self.block(&from_rows[1..], closing, values)?;
            Some(length)
        })?;
        rows.truncate(length as usize * repeat.body.len());
        values[before + 1] = Value::Rows(rows);
        Some(())
    }
}
