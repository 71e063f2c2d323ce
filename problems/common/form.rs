//! What a query looks like: its fields, their labels and their limits.

const MAX_VALUE: i64 = 10_i64.pow(18);

/// A query of `N` numbers, bare (`5 5 1 10`) or labelled (`n = 10, i = 5, j = 5, k = 1`).
pub struct Form<const N: usize> {
    pub fields: [Field; N],
    /// The number of the board's first row and column.
    pub first_coordinate: i64,
    /// A word that is skipped at the start of a query or after a label.
    pub filler: &'static str,
    /// What to print before each number on a terminal. A program that prompts answers one query.
    pub prompts: Option<[&'static str; N]>,
}

pub struct Field {
    /// The name in error messages.
    pub name: &'static str,
    /// Words that send the next number to this field.
    pub labels: &'static [&'static str],
    pub kind: Kind,
}

pub enum Kind {
    /// From `min` to 10^18.
    Count { min: i64 },
    /// On the board. `side` is the index of the field that holds the board's length on this axis.
    Coordinate { side: usize },
}

impl<const N: usize> Form<N> {
    fn field_labelled(&self, word: &str) -> Option<usize> {
        let is_word = |label: &&str| label.eq_ignore_ascii_case(word);
        self.fields.iter().position(|field| field.labels.iter().any(is_word))
    }

    /// Counts are checked first, because the limits of the coordinates depend on them.
    fn check_limits(&self, values: &[i64; N]) -> Result<(), String> {
        for (Field { name, kind, .. }, value) in self.fields.iter().zip(values) {
            let Kind::Count { min } = *kind else { continue };
            if !(min..=MAX_VALUE).contains(value) {
                return Err(format!("{name} must be from {min} to 10^18, not {value}"));
            }
        }
        for (Field { name, kind, .. }, value) in self.fields.iter().zip(values) {
            let Kind::Coordinate { side } = *kind else { continue };
            let min = self.first_coordinate;
            let max = min + values[side] - 1;
            if !(min..=max).contains(value) {
                let rule = format!("on the board, from {min} to {max}");
                return Err(format!("{name} must be {rule}, not {value}"));
            }
        }
        Ok(())
    }
}

/// Where the reader is in a query, which decides the words that may come next.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// A label or the filler.
    Start,
    /// A label.
    BetweenFields,
    /// The filler.
    AfterLabel,
}

/// A query that is being read.
pub struct PartialQuery<'a, const N: usize> {
    form: &'a Form<N>,
    values: [i64; N],
    given: [bool; N],
    /// The index of the field that takes the next number.
    next_field: usize,
    position: Position,
}

impl<'a, const N: usize> PartialQuery<'a, N> {
    pub fn new(form: &'a Form<N>) -> Self {
        Self { form, values: [0; N], given: [false; N], next_field: 0, position: Position::Start }
    }

    pub fn has_begun(&self) -> bool {
        self.position != Position::Start
    }

    pub fn next_name(&self) -> &'static str {
        self.form.fields[self.next_field].name
    }

    pub fn add_number(&mut self, number: i64) -> Result<(), String> {
        let field = self.next_field;
        if self.given[field] {
            return Err(format!("{} is given twice", self.next_name()));
        }
        self.values[field] = number;
        self.given[field] = true;
        self.position = Position::BetweenFields;
        // Labels may have skipped fields, so the search for a missing one wraps around.
        if let Some(missing) = (field..N).chain(0..field).find(|&other| !self.given[other]) {
            self.next_field = missing;
        }
        Ok(())
    }

    pub fn add_word(&mut self, word: &str) -> Result<(), String> {
        let is_filler = word.eq_ignore_ascii_case(self.form.filler);
        match (self.position, self.form.field_labelled(word)) {
            (Position::Start | Position::BetweenFields, Some(field)) => {
                self.next_field = field;
                self.position = Position::AfterLabel;
            }
            (Position::Start, None) if is_filler => self.position = Position::BetweenFields,
            (Position::AfterLabel, None) if is_filler => {}
            _ => {
                let name = self.next_name();
                return Err(format!("{name} must be a whole number up to 10^18, not {word:?}"));
            }
        }
        Ok(())
    }

    /// The values in the order of the form's fields, if all are within their limits.
    pub fn finish(self) -> Result<[i64; N], String> {
        self.form.check_limits(&self.values)?;
        Ok(self.values)
    }
}
