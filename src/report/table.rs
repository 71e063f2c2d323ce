//! Text in aligned columns.

use crate::report::Theme;
use crate::report::style::cells;
use crate::support::text::escape;
use crate::support::verdict::Verdict;

pub struct TableCell {
    text: String,
    color: Option<Verdict>,
}

impl TableCell {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), color: None }
    }

    pub fn colored(color: Verdict, text: impl Into<String>) -> Self {
        Self { text: text.into(), color: Some(color) }
    }
}

/// Rows may differ in length.
pub fn draw(theme: Theme, rows: &[Vec<TableCell>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cells(&cell.text)).max()
    };
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths = Vec::from_iter((0..columns).filter_map(width));
    let mut table = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let mut text = escape(cell.text.as_bytes());
            if let Some(verdict) = cell.color {
                text = theme.in_color_of(verdict, text);
            }
            let padding = " ".repeat(widths[column] - cells(&cell.text));
            line += &format!("  {text}{padding}");
        }
        table.extend([line.trim_end(), "\n"]);
    }
    table
}
