//! Reads the rows of a block, and checks what relates them to one another.

use super::{ReadErrorKind, Reader, Terminator};
use crate::shape::ItemValue;
use crate::shape::item::{Repeat, RepeatKind, SeenRows};

impl<'a> Reader<'a> {
    pub(super) fn rows(&mut self, repeat: &'a Repeat) -> Option<ItemValue> {
        let item = self.item;
        let count = self.count(&repeat.count)?;
        self.before_rows(repeat)?;
        let (mut values, mut seen) = (Vec::new(), SeenRows::default());
        let mut edge_starts = Vec::new();
        for _ in 0..count {
            if let RepeatKind::Edges(_) = repeat.kind {
                edge_starts.push(self.cursor);
            }
            self.row(repeat, &mut values, &mut seen)?;
        }
        self.item = item;
        if let RepeatKind::Edges(graph) = &repeat.kind {
            let edges: Vec<_> =
                values.chunks(repeat.body.len()).map(|row| graph.edge_of(row)).collect();
            if let Some((at, violation)) =
                graph.violation(graph.vertices.value(&self.known)?, &edges)
            {
                self.cursor = edge_starts.get(at).copied().unwrap_or(self.cursor);
                // Report this violation, even if some choice that failed got further.
                self.error = None;
                return self.fail_at_next_token(ReadErrorKind::InvalidGraph(violation));
            }
        }
        Some(ItemValue::Rows(values))
    }

    pub(super) fn before_rows(&mut self, repeat: &Repeat) -> Option<()> {
        if repeat.is_across() {
            self.cursor.skip_empty_item();
            return Some(());
        }
        self.end_line()
    }

    /// Adds one row to the earlier rows in `values`.
    pub(super) fn row(
        &mut self,
        repeat: &'a Repeat,
        values: &mut Vec<ItemValue>,
        seen: &mut SeenRows,
    ) -> Option<()> {
        let (item, start, before) = (self.item, self.cursor, values.len());
        let terminator = if repeat.is_across() { Terminator::Nothing } else { Terminator::Line };
        repeat.restart_sums(&self.shape.sums, &mut self.sum_totals);
        self.block(&repeat.body, terminator, values)?;
        self.item = item;
        let (earlier, row) = values.split_at(before);
        let previous = earlier.rchunks(repeat.body.len()).next();
        let kind = match repeat.rules.sorted.as_ref().zip(previous) {
            Some((key, previous)) if key.of(previous).gt(key.of(row)) => ReadErrorKind::Unsorted,
            _ if !seen.insert(&repeat.rules, row) => ReadErrorKind::DuplicateRow,
            _ => return Some(()),
        };
        (self.cursor, self.error) = (start, None);
        self.fail_at_next_token(kind)
    }
}
