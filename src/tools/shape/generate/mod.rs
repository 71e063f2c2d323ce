//! Makes an input that fits a shape.

mod values;

use std::ops::Range;

use super::expr::{Expr, Interval, Slot};
use super::graph::{CountConstraint, GraphSpecEdge, TreeKind};
use super::item::{GraphSpec, Item, ItemKind, Repeat, RepeatKind, total};
use super::random::{Distribution, Random, RowPosition};
use super::{Input, ItemValue, MAX_VALUES, Pattern, Shape, ShapeError};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Counts stay within this size, where the shape lets them.
    Small(usize),
    Largest(Pattern),
}

enum GenerateError {
    /// What was drawn earlier leaves this item no value.
    DeadEnd(Range<usize>),
    TooLarge(Range<usize>),
}

type GenerateResult<T> = std::result::Result<T, GenerateError>;

impl Shape {
    /// The same seed and aim give the same input everywhere.
    pub fn generate(&self, seed: u64, aim: Aim) -> Result<Input> {
        const ATTEMPTS: usize = 200;
        let mut random = Random::new(seed);
        let mut attempt = 0;
        let error = loop {
            match self.attempt(&mut random, aim, attempt) {
                Ok(input) => return Ok(input),
                Err(GenerateError::DeadEnd(_)) if attempt < ATTEMPTS => attempt += 1,
                Err(GenerateError::DeadEnd(span)) => {
                    let message = "no input was found that satisfies this item";
                    let help = "check its bounds against those of the names that it uses";
                    break ShapeError::new(&span, message, help);
                }
                Err(GenerateError::TooLarge(span)) => {
                    let message =
                        format!("the input would be over the limit of {MAX_VALUES} values");
                    break ShapeError::new(
                        &span,
                        message,
                        "lower the count, or bound it with `sum`",
                    );
                }
            }
        };
        Err(error.into_error(&self.text))
    }

    fn attempt(&self, random: &mut Random, aim: Aim, attempt: usize) -> GenerateResult<Input> {
        let mut first = Generator::new(self, random, aim, attempt);
        let input = Input(first.block(&self.items)?);
        // The largest input has as many of the largest tests as the sums allow.
        let is_one_of_many = matches!(aim, Aim::Largest(pattern) if pattern.fills_tests());
        let room = self
            .sums
            .iter()
            .zip(&first.sum_totals)
            .map(|(sum, &sum_totals)| sum.limit / sum_totals.max(1));
        let tests = room.fold(first.max_tests, i128::min);
        if !is_one_of_many
            || tests <= 1
            || tests.saturating_mul(first.drawn as i128) > MAX_VALUES as i128
        {
            return Ok(input);
        }
        let mut second = Generator { tests, ..Generator::new(self, random, aim, attempt) };
        second.block(&self.items).map(Input)
    }
}

struct Generator<'a> {
    shape: &'a Shape,
    random: &'a mut Random,
    pattern: Option<Pattern>,
    /// How many attempts hit a dead end. A retry backs off, in case the largest values caused it.
    attempt: usize,
    /// What counts stay within, if anything.
    size: Option<i128>,
    /// How many tests to aim for.
    tests: i128,
    /// How many tests there could have been.
    max_tests: i128,
    distributions: Vec<Distribution>,
    known: Vec<i128>,
    /// The running total of each sum.
    sum_totals: Vec<i128>,
    /// Scratch space for constraint propagation.
    intervals: Vec<Interval>,
    position: RowPosition,
    /// How many times, at most, the current block is still to be drawn.
    repeats: usize,
    /// How many values have been drawn, to enforce [`MAX_VALUES`].
    drawn: usize,
}

impl<'a> Generator<'a> {
    fn new(shape: &'a Shape, random: &'a mut Random, aim: Aim, attempt: usize) -> Self {
        let uses = &shape.constraints.uses;
        let (pattern, size, tests, distributions) = match aim {
            Aim::Largest(pattern) => {
                let distributions = uses.iter().map(|&uses| pattern.distribution(uses)).collect();
                let tests = if pattern == Pattern::ManyTinyTests { i128::MAX } else { 1 };
                (Some(pattern), None, tests, distributions)
            }
            Aim::Small(high) => {
                // Most bugs show on a handful of items, and a brute force is quickest there.
                let high = high as i128;
                let size = if random.one_in(2) { high } else { random.between(2, 8).min(high) };
                let distributions = distributions(random, uses.len(), size);
                (None, Some(size), random.between(1, size.min(5)), distributions)
            }
        };
        Self {
            shape,
            random,
            pattern,
            attempt,
            size,
            tests,
            max_tests: 1,
            distributions,
            known: vec![0; uses.len()],
            sum_totals: vec![0; shape.sums.len()],
            intervals: vec![Interval::ANY; uses.len()],
            position: RowPosition::default(),
            repeats: 1,
            drawn: 0,
        }
    }

    fn block(&mut self, items: &[Item]) -> GenerateResult<Vec<ItemValue>> {
        items.iter().map(|item| self.item(item)).collect()
    }

    fn item(&mut self, Item { kind, span, .. }: &Item) -> GenerateResult<ItemValue> {
        let dead_end = || GenerateError::DeadEnd(span.clone());
        match kind {
            ItemKind::Number(number) => {
                let value = self.number(number).ok_or_else(dead_end)?;
                self.fill(number.slot, value).ok_or_else(dead_end)?;
                Ok(ItemValue::Number(value))
            }
            ItemKind::List(list) => {
                let length = self.count(&list.length, 1, span)?;
                let values = self.list(list, length).ok_or_else(dead_end)?;
                self.fill(list.slot, total(&values)).ok_or_else(dead_end)?;
                Ok(ItemValue::List(values))
            }
            ItemKind::Literal(_) => Ok(ItemValue::Literal),
            ItemKind::Repeat(repeat) => self.rows(repeat, span).map(ItemValue::Rows),
            ItemKind::Either(choices) => {
                let first = self.random.below(choices.len());
                for choice in (first..choices.len()).chain(0..first) {
                    match self.block(&choices[choice]) {
                        Err(GenerateError::DeadEnd(_)) => {}
                        values => return Ok(ItemValue::Choice(choice as u32, values?)),
                    }
                }
                Err(dead_end())
            }
        }
    }

    /// Gives a slot its value. `None` if that exceeds a sum.
    fn fill(&mut self, slot: Slot, value: i128) -> Option<()> {
        self.known[slot] = value;
        self.shape.sums.iter().zip(&mut self.sum_totals).try_for_each(|(sum, sum_totals)| {
            *sum_totals = sum_totals.saturating_add(sum.contribution(slot, &self.known));
            (*sum_totals <= sum.limit).then_some(())
        })
    }

    /// The length of a list or of rows, which are each `width` values.
    fn count(&mut self, count: &Expr, width: usize, span: &Range<usize>) -> GenerateResult<usize> {
        let count = count.value(&self.known).filter(|&count| count >= 0);
        let count = count.ok_or_else(|| GenerateError::DeadEnd(span.clone()))?;
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        let values = count.saturating_mul(width);
        self.drawn = self.drawn.saturating_add(values);
        // The second test stops an input that will be far too large before it fills the memory.
        if self.drawn > MAX_VALUES || values.saturating_mul(self.repeats) > 8 * MAX_VALUES {
            return Err(GenerateError::TooLarge(span.clone()));
        }
        Ok(count)
    }

    fn rows(&mut self, repeat: &Repeat, span: &Range<usize>) -> GenerateResult<Vec<ItemValue>> {
        let Repeat { slot, count, body, kind } = repeat;
        let count = self.count(count, body.len(), span)?;
        let edges = match kind {
            RepeatKind::Edges(graph) => {
                self.edges(graph, count).ok_or_else(|| GenerateError::DeadEnd(span.clone()))?
            }
            _ => Vec::new(),
        };
        let are_tests = matches!(kind, RepeatKind::Tests);
        let (position, repeats, size) = (self.position, self.repeats, self.size);
        if are_tests && self.pattern == Some(Pattern::ManyTinyTests) {
            self.size = Some(10);
        }
        let mut values = Vec::with_capacity(count * body.len());
        let drawn = (0..count).try_for_each(|index| {
            self.known[*slot] = (count - index) as i128;
            // Each test is drawn like a whole input, and not like a row.
            self.position = if are_tests { position } else { RowPosition { index, count } };
            self.repeats = repeats.saturating_mul(count - index);
            let row = values.len();
            for item in body {
                values.push(self.item(item)?);
            }
            if let RepeatKind::Edges(graph) = kind {
                graph.set_edge(&mut values[row..], edges[index]);
            }
            Ok(())
        });
        // Restored even after an error, since an `either` goes on with its next choice.
        (self.position, self.repeats, self.size) = (position, repeats, size);
        drawn.map(|()| values)
    }

    fn edges(&mut self, graph: &GraphSpec, count: usize) -> Option<Vec<GraphSpecEdge>> {
        let holds = |CountConstraint { lhs, rhs, .. }: &CountConstraint| {
            rhs.value(&self.known).is_none_or(|rhs| lhs.value(&self.known) <= Some(rhs))
        };
        let vertices =
            graph.vertices.value(&self.known).filter(|&count| count <= isize::MAX as i128)?;
        if vertices < 0 || !graph.count_constraints(&Expr::Number(count as i128)).iter().all(holds)
        {
            return None;
        }
        // The edges of a sparse graph cannot touch more vertices than this.
        let used = vertices.min(2 * count as i128 + 1) as usize;
        let tree_kind = self.tree_kind();
        let mut edges = graph.draw(self.random, used, count, tree_kind);
        let keeps_order = match self.pattern {
            Some(pattern) => pattern.is_ordered(),
            None => self.random.one_in(3),
        };
        if keeps_order {
            if self.pattern == Some(Pattern::Reversed) {
                edges.reverse();
            }
            return Some(edges);
        }
        let every_vertex = Interval { low: 0, high: vertices - 1 };
        let mut labels = self.distinct_values(Distribution::Uniform, every_vertex, used)?;
        // Solutions take the first vertex for the root, so depth from there matters most.
        if let Some(first) = labels.iter().position(|&label| label == 0)
            && self.random.one_in(2)
        {
            labels.swap(0, first);
        }
        for edge in &mut edges {
            *edge = edge.map(|end| labels[end] as usize);
            if !graph.is_directed && self.random.one_in(2) {
                edge.reverse();
            }
        }
        self.random.shuffle(&mut edges);
        Some(edges)
    }

    fn tree_kind(&mut self) -> TreeKind {
        self.pattern.map_or_else(|| TreeKind::any(self.random), Pattern::tree_kind)
    }
}

/// A distribution for each slot. They often agree, so that the values of different items collide.
fn distributions(random: &mut Random, slots: usize, size: i128) -> Vec<Distribution> {
    let choose =
        if size == 1 || random.one_in(3) { Distribution::small } else { Distribution::any };
    let shared = choose(random, size);
    let all_share = random.one_in(2);
    let distribution =
        |_| if all_share || random.one_in(3) { shared } else { choose(random, size) };
    (0..slots).map(distribution).collect()
}
