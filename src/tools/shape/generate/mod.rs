//! Makes an input that fits a shape.

mod values;

use std::ops::Range;

use super::expr::{Expr, Slot, Span};
use super::graph::{Edge, Growth, Law};
use super::item::{Graph, Item, Kind, Repeat, Rows, total};
use super::random::{Position, Random, Style};
use super::{Input, MOST_VALUES, Mistake, Pattern, Shape, Value};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Counts stay within this size, where the shape lets them.
    Small(usize),
    Largest(Pattern),
}

enum Failure {
    /// What was drawn earlier leaves this item no value.
    Stuck(Range<usize>),
    TooLarge(Range<usize>),
}

type Drawn<T> = std::result::Result<T, Failure>;

impl Shape {
    /// The same seed and aim give the same input everywhere.
    pub fn generate(&self, seed: u64, aim: Aim) -> Result<Input> {
        const ATTEMPTS: usize = 200;
        let mut random = Random::new(seed);
        let mut attempt = 0;
        let mistake = loop {
            match self.attempt(&mut random, aim, attempt) {
                Ok(input) => return Ok(input),
                Err(Failure::Stuck(_)) if attempt < ATTEMPTS => attempt += 1,
                Err(Failure::Stuck(place)) => {
                    let message = "no input was found that satisfies this item";
                    let help = "check its bounds against those of the names that it uses";
                    break Mistake::new(&place, message, help);
                }
                Err(Failure::TooLarge(place)) => {
                    let message =
                        format!("the input would be over the limit of {MOST_VALUES} values");
                    break Mistake::new(&place, message, "lower the count, or bound it with `sum`");
                }
            }
        };
        Err(mistake.in_text(&self.text))
    }

    fn attempt(&self, random: &mut Random, aim: Aim, attempt: usize) -> Drawn<Input> {
        let mut first = Generator::new(self, random, aim, attempt);
        let input = Input(first.block(&self.items)?);
        // The largest input has as many of the largest tests as the sums allow.
        let is_one_of_many = matches!(aim, Aim::Largest(pattern) if pattern.fills_tests());
        let room = self.sums.iter().zip(&first.spent).map(|(sum, &spent)| sum.most / spent.max(1));
        let tests = room.fold(first.most_tests, i128::min);
        if !is_one_of_many
            || tests <= 1
            || tests.saturating_mul(first.drawn as i128) > MOST_VALUES as i128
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
    /// How many attempts have got stuck. After one, the largest values may not be possible.
    attempt: usize,
    /// What counts stay within, if anything.
    size: Option<i128>,
    /// How many tests to aim for.
    tests: i128,
    /// How many tests there could have been.
    most_tests: i128,
    styles: Vec<Style>,
    known: Vec<i128>,
    /// For each sum.
    spent: Vec<i128>,
    /// Room for the rules to work in.
    spans: Vec<Span>,
    position: Position,
    /// How many times, at most, the present block is still to be drawn.
    repeats: usize,
    drawn: usize,
}

impl<'a> Generator<'a> {
    fn new(shape: &'a Shape, random: &'a mut Random, aim: Aim, attempt: usize) -> Self {
        let uses = &shape.rules.uses;
        let (pattern, size, tests, styles) = match aim {
            Aim::Largest(pattern) => {
                let styles = uses.iter().map(|&uses| pattern.style(uses)).collect();
                let tests = if pattern == Pattern::ManyTinyTests { i128::MAX } else { 1 };
                (Some(pattern), None, tests, styles)
            }
            Aim::Small(most) => {
                // Most bugs show on a handful of items, and a brute force is quickest there.
                let most = most as i128;
                let size = if random.one_in(2) { most } else { random.between(2, 8).min(most) };
                let styles = styles(random, uses.len(), size);
                (None, Some(size), random.between(1, size.min(5)), styles)
            }
        };
        Self {
            shape,
            random,
            pattern,
            attempt,
            size,
            tests,
            most_tests: 1,
            styles,
            known: vec![0; uses.len()],
            spent: vec![0; shape.sums.len()],
            spans: vec![Span::ANY; uses.len()],
            position: Position::default(),
            repeats: 1,
            drawn: 0,
        }
    }

    fn block(&mut self, items: &[Item]) -> Drawn<Vec<Value>> {
        items.iter().map(|item| self.item(item)).collect()
    }

    fn item(&mut self, Item { kind, place, .. }: &Item) -> Drawn<Value> {
        let stuck = || Failure::Stuck(place.clone());
        match kind {
            Kind::Number(number) => {
                let value = self.number(number).ok_or_else(stuck)?;
                self.fill(number.slot, value).ok_or_else(stuck)?;
                Ok(Value::Number(value))
            }
            Kind::List(list) => {
                let length = self.count(&list.length, 1, place)?;
                let values = self.list(list, length).ok_or_else(stuck)?;
                self.fill(list.slot, total(&values)).ok_or_else(stuck)?;
                Ok(Value::List(values))
            }
            Kind::Literal(_) => Ok(Value::Literal),
            Kind::Repeat(repeat) => self.rows(repeat, place).map(Value::Rows),
            Kind::Either(choices) => {
                let first = self.random.below(choices.len());
                for choice in (first..choices.len()).chain(0..first) {
                    match self.block(&choices[choice]) {
                        Err(Failure::Stuck(_)) => {}
                        values => return Ok(Value::Choice(choice as u32, values?)),
                    }
                }
                Err(stuck())
            }
        }
    }

    /// `None` if that breaks a sum.
    fn fill(&mut self, slot: Slot, value: i128) -> Option<()> {
        self.known[slot] = value;
        self.shape.sums.iter().zip(&mut self.spent).try_for_each(|(sum, spent)| {
            *spent = spent.saturating_add(sum.share_of(slot, &self.known));
            (*spent <= sum.most).then_some(())
        })
    }

    /// The length of a list or of rows, which are each `width` values.
    fn count(&mut self, count: &Expr, width: usize, place: &Range<usize>) -> Drawn<usize> {
        let count = count.value(&self.known).filter(|&count| count >= 0);
        let count = count.ok_or_else(|| Failure::Stuck(place.clone()))?;
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        let values = count.saturating_mul(width);
        self.drawn = self.drawn.saturating_add(values);
        // The second test stops an input that will be far too large before it fills the memory.
        if self.drawn > MOST_VALUES || values.saturating_mul(self.repeats) > 8 * MOST_VALUES {
            return Err(Failure::TooLarge(place.clone()));
        }
        Ok(count)
    }

    fn rows(&mut self, repeat: &Repeat, place: &Range<usize>) -> Drawn<Vec<Value>> {
        let Repeat { slot, count, body, rows } = repeat;
        let count = self.count(count, body.len(), place)?;
        let edges = match rows {
            Rows::Edges(graph) => {
                self.edges(graph, count).ok_or_else(|| Failure::Stuck(place.clone()))?
            }
            _ => Vec::new(),
        };
        let are_tests = matches!(rows, Rows::Tests);
        let (position, repeats, size) = (self.position, self.repeats, self.size);
        if are_tests && self.pattern == Some(Pattern::ManyTinyTests) {
            self.size = Some(10);
        }
        let mut values = Vec::with_capacity(count * body.len());
        let drawn = (0..count).try_for_each(|index| {
            self.known[*slot] = (count - index) as i128;
            // Each test is drawn like a whole input, and not like a row.
            self.position = if are_tests { position } else { Position { index, count } };
            self.repeats = repeats.saturating_mul(count - index);
            let row = values.len();
            for item in body {
                values.push(self.item(item)?);
            }
            if let Rows::Edges(graph) = rows {
                graph.set_edge(&mut values[row..], edges[index]);
            }
            Ok(())
        });
        // Also after a failure, since an `either` goes on with its next choice.
        (self.position, self.repeats, self.size) = (position, repeats, size);
        drawn.map(|()| values)
    }

    fn edges(&mut self, graph: &Graph, count: usize) -> Option<Vec<Edge>> {
        let holds = |Law { less, more, .. }: &Law| {
            more.value(&self.known).is_none_or(|more| less.value(&self.known) <= Some(more))
        };
        let vertices =
            graph.vertices.value(&self.known).filter(|&count| count <= isize::MAX as i128)?;
        if vertices < 0 || !graph.laws(&Expr::Number(count as i128)).iter().all(holds) {
            return None;
        }
        // The edges of a sparse graph cannot touch more vertices than this.
        let used = vertices.min(2 * count as i128 + 1) as usize;
        let growth = self.growth();
        let mut edges = graph.draw(self.random, used, count, growth);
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
        let every_vertex = Span { least: 0, most: vertices - 1 };
        let mut labels = self.distinct_values(Style::Uniform, every_vertex, used)?;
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

    fn growth(&mut self) -> Growth {
        self.pattern.map_or_else(|| Growth::any(self.random), Pattern::growth)
    }
}

/// A style for each slot. They often agree, so that the values of different items collide.
fn styles(random: &mut Random, slots: usize, size: i128) -> Vec<Style> {
    let choose = if size == 1 || random.one_in(3) { Style::small } else { Style::any };
    let shared = choose(random, size);
    let do_all_share = random.one_in(2);
    let style = |_| if do_all_share || random.one_in(3) { shared } else { choose(random, size) };
    (0..slots).map(style).collect()
}
