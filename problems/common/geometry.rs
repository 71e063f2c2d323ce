//! Boards and their squares, counted from 0.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    pub row: i64,
    pub col: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub rows: i64,
    pub cols: i64,
}

impl Board {
    /// How many squares lie above, below, left and right of `square`.
    pub fn margins(self, square: Square) -> [i64; 4] {
        let Square { row, col } = square;
        [row, self.rows - 1 - row, col, self.cols - 1 - col]
    }
}
