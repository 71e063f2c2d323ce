//! Lists and rows whose count does not appear in the input, and has to be inferred.

use std::collections::VecDeque;

use super::{InputCursor, ReadErrorKind, Reader, Terminator};
use crate::shape::ItemValue;
use crate::shape::item::{Item, ItemKind, List, ListKind, Number, Repeat, SeenRows};

/// The state of the reader after `length` rows, to backtrack to.
struct Checkpoint<'a> {
    length: i128,
    cursor: InputCursor<'a>,
    sum_totals: Vec<i128>,
}

impl<'a> Reader<'a> {
    /// The length of a list with no count: the tokens that the later items of its line leave.
    pub(super) fn uncounted_length(
        &mut self,
        count: &Number,
        list: &List,
        from_list: &[Item],
    ) -> Option<ItemValue> {
        let interval = count.bounds.interval(&self.known)?;
        let mut ahead = self.cursor;
        if interval.low == 0 {
            ahead.skip_empty_item();
        }
        let mut tokens = std::iter::from_fn(|| ahead.token());
        let on_line = from_list.windows(2).take_while(|pair| !pair[0].ends_line);
        let is_token =
            |pair: &&[Item]| !matches!(pair[1].kind, ItemKind::Repeat(_) | ItemKind::List(_));
        let later = on_line.filter(is_token).count();
        let length = match list.kind {
            ListKind::Word(_) => {
                let word = tokens
                    .next()
                    .filter(|_| interval.low > 0 || tokens.take(later).count() == later);
                word.map_or(0, |word| word.chars().count())
            }
            _ => tokens.count().saturating_sub(later),
        };
        if !interval.contains(length as i128) {
            return self.fail_at_next_token(ReadErrorKind::WrongLength(interval));
        }
        self.fill(count.slot, length as i128).map(|()| ItemValue::Number(length as i128))
    }

    /// Reads rows with no count greedily, and backtracks until the later items fit.
    pub(super) fn uncounted_rows(
        &mut self,
        count: &Number,
        repeat: &'a Repeat,
        from_rows: &'a [Item],
        terminator: Terminator,
        values: &mut Vec<ItemValue>,
    ) -> Option<()> {
        const MAX_BACKTRACK: usize = 64;
        let interval = count.bounds.interval(&self.known)?;
        if !repeat.is_across() || interval.low == 0 {
            self.before_rows(repeat)?;
        }
        let (mut rows, mut seen) = (Vec::new(), SeenRows::default());
        self.item = &from_rows[0];
        // The states in which the rows could end, the latest first.
        let mut checkpoints = VecDeque::new();
        for length in 0.. {
            if interval.contains(length) {
                checkpoints.push_front(Checkpoint {
                    length,
                    cursor: self.cursor,
                    sum_totals: self.sum_totals.clone(),
                });
                checkpoints.truncate(MAX_BACKTRACK);
            }
            let is_over = length >= interval.low && self.cursor.is_at_end();
            if is_over
                || length >= interval.high
                || self.row(repeat, &mut rows, &mut seen).is_none()
            {
                break;
            }
        }
        let before = values.len();
        let length =
            checkpoints.into_iter().find_map(|Checkpoint { length, cursor, sum_totals }| {
                (self.cursor, self.sum_totals) = (cursor, sum_totals);
                values.truncate(before);
                // The literal is a placeholder for the rows, which are moved in only once.
                values.extend([ItemValue::Number(length), ItemValue::Literal]);
                self.fill(count.slot, length)?;
                if from_rows[0].ends_line {
                    self.end_line()?;
                }
                self.block(&from_rows[1..], terminator, values)?;
                Some(length)
            })?;
        rows.truncate(length as usize * repeat.body.len());
        values[before + 1] = ItemValue::Rows(rows);
        Some(())
    }
}
