//! Looking ahead: which values of a number leave the rest of the input possible.
//!
//! Every item implies inequalities, such as n - 1 <= m for a connected graph. A value is tested by
//! giving each later name the span that those allow it, and seeing whether one of them must then
//! fail. That never rules out a good value. It can admit a bad one, and the generator starts again.

use std::ops::Range;

use super::Mistake;
use super::expr::{Expr, Operator, Slot, Span};
use super::item::{Bounds, Form, Item, Kind, List, Repeat, Rows, Sum};
use super::parse::Parsed;

/// `less <= more`.
#[derive(Debug)]
struct Rule {
    less: Expr,
    more: Expr,
    force: Force,
    /// The slot that was declared last when the rule arose.
    owner: Slot,
    /// The first slot of the choice of an `either` that it is in. Earlier names are not held to it.
    choice_start: Slot,
    /// It holds only if all of these counts are positive.
    guards: Vec<Expr>,
    place: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Force {
    /// The owner's own bounds.
    Bound,
    /// With what it takes to satisfy it.
    Law(&'static str),
    /// What earlier rows have added to this sum is taken off `more`.
    Sum(usize),
    /// Keeps a count small while the size is. `more` is the least that the count can be.
    Size,
}

/// What later items use a number for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub counts: bool,
    pub counts_tests: bool,
    pub is_floor: bool,
    pub is_ceiling: bool,
    /// It is the first factor of a product that a sum keeps within this.
    pub side_of: Option<i128>,
}

#[derive(Debug, Default)]
pub struct Rules {
    all: Vec<Rule>,
    /// For each slot, the rules that its value bears on, and the other slots that they mention.
    bearing: Vec<(Vec<usize>, Vec<Slot>)>,
    pub uses: Vec<Uses>,
    pub has_graph: bool,
}

/// What has been generated so far.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub known: &'a [i128],
    /// For each sum.
    pub spent: &'a [i128],
    /// What counts should stay within, if anything.
    pub size: Option<i128>,
}

impl Rules {
    pub fn of(parsed: &Parsed) -> Result<Self, Mistake> {
        let rules = Self { uses: vec![Uses::default(); parsed.slots], ..Self::default() };
        let mut collector = Collector {
            rules,
            sums: &parsed.sums,
            rows_left: Vec::new(),
            next_slot: 0,
            choice_start: 0,
        };
        collector.block(&parsed.items);
        let mut rules = collector.rules;
        let spans = rules.widest_spans(parsed)?;
        for rule in rules.all.iter_mut().filter(|rule| rule.force == Force::Size) {
            rule.more = Expr::Number(rule.less.span(&spans).least.max(1));
        }
        rules.bearing = (0..parsed.slots).map(|slot| rules.bearing_on(slot)).collect();
        Ok(rules)
    }

    /// What each name can be in any input.
    fn widest_spans(&self, parsed: &Parsed) -> Result<Vec<Span>, Mistake> {
        let state = State { known: &[], spent: &vec![0; parsed.sums.len()], size: None };
        let mut spans = vec![Span::ANY; parsed.slots];
        let mut rules = self.all.iter().chain(&self.all).filter(|rule| rule.choice_start == 0);
        if let Some(broken) = rules.find(|rule| !rule.narrow(&mut spans, 0, state)) {
            let need = match broken.force {
                Force::Law(need) => need,
                Force::Sum(_) => "raise the sum, or lower the least counts and values",
                Force::Bound | Force::Size => "its lower bound is always above its upper one",
            };
            return Err(Mistake::new(&broken.place, "no input can satisfy this item", need));
        }
        // Rows that may be absent, and choices, still have their own bounds.
        for rule in self.all.iter().filter(|rule| rule.force == Force::Bound) {
            rule.apply(&mut spans, rule.owner, 0);
        }
        Ok(spans)
    }

    fn bearing_on(&self, slot: Slot) -> (Vec<usize>, Vec<Slot>) {
        let applies = |rule: &Rule| {
            let is_own_bound = rule.owner == slot && rule.force == Force::Bound;
            rule.owner >= slot && rule.choice_start <= slot && !is_own_bound
        };
        let names = |rule: &Rule| -> Vec<Slot> {
            [&rule.less, &rule.more].into_iter().chain(&rule.guards).flat_map(Expr::names).collect()
        };
        let mut others: Vec<(usize, Vec<Slot>)> = (0..self.all.len())
            .filter(|&at| applies(&self.all[at]))
            .map(|at| (at, names(&self.all[at])))
            .collect();
        let (mut rules, mut slots, mut next) = (Vec::new(), vec![slot], 0);
        while let Some(&linked) = slots.get(next) {
            next += 1;
            for (at, names) in
                others.extract_if(.., |(_, names)| linked >= slot && names.contains(&linked))
            {
                rules.push(at);
                for name in names {
                    slots.extend((!slots.contains(&name)).then_some(name));
                }
            }
        }
        rules.sort_unstable();
        (rules, slots)
    }

    pub fn is_free(&self, slot: Slot) -> bool {
        self.bearing[slot].0.is_empty()
    }

    /// False only if no value of `span` in `slot` can work. `spans` is room to work in.
    pub fn allow(&self, slot: Slot, span: Span, state: State, spans: &mut [Span]) -> bool {
        let (rules, slots) = &self.bearing[slot];
        for &other in slots {
            spans[other] = if other < slot { Span::only(state.known[other]) } else { Span::ANY };
        }
        spans[slot] = span;
        // What one rule learns of a name may matter to a rule before it.
        rules.iter().chain(rules).all(|&at| self.all[at].narrow(spans, slot, state))
    }

    /// `span` without the values at its ends that cannot work, if any are left.
    pub fn trim(&self, slot: Slot, span: Span, state: State, spans: &mut [Span]) -> Option<Span> {
        let mut allow = |least, most| self.allow(slot, Span { least, most }, state, spans);
        if span.is_empty() || !allow(span.least, span.most) {
            return None;
        }
        let least = first_where(span, |value| allow(span.least, value));
        let mirrored = Span { least: -span.most, most: -least };
        Some(Span { least, most: -first_where(mirrored, |value| allow(-value, span.most)) })
    }
}

/// By bisection. The last value is taken on trust.
fn first_where(Span { mut least, mut most }: Span, mut holds: impl FnMut(i128) -> bool) -> i128 {
    if holds(least) {
        return least;
    }
    while most - least > 1 {
        let middle = least + (most - least) / 2;
        *(if holds(middle) { &mut most } else { &mut least }) = middle;
    }
    most
}

impl Rule {
    /// Narrows the spans of the slots from `open` on. False if the rule cannot hold.
    fn narrow(&self, spans: &mut [Span], open: Slot, state: State) -> bool {
        match self.force {
            _ if self.guards.iter().any(|count| count.span(spans).least <= 0) => true,
            Force::Bound | Force::Law(_) => self.apply(spans, open, 0),
            Force::Sum(sum) => self.apply(spans, open, -state.spent[sum]),
            Force::Size => state.size.is_none_or(|size| {
                // A count that cannot be small still varies a little.
                let least = self.more.span(spans).most;
                self.apply(spans, open, (size - least).max(size / 4))
            }),
        }
    }

    fn apply(&self, spans: &mut [Span], open: Slot, leeway: i128) -> bool {
        let least = self.less.span(spans).least;
        let most = self.more.span(spans).most.saturating_add(leeway);
        if least > most {
            return false;
        }
        if let Expr::Name(slot) = self.less
            && slot >= open
        {
            spans[slot].most = spans[slot].most.min(most);
        }
        if let Expr::Name(slot) = self.more
            && slot >= open
        {
            spans[slot].least = spans[slot].least.max(least);
        }
        true
    }
}

/// Walks a shape, and notes the rules that its items imply.
struct Collector<'a> {
    rules: Rules,
    sums: &'a [Sum],
    /// The slots of the blocks around the present item.
    rows_left: Vec<Expr>,
    next_slot: Slot,
    choice_start: Slot,
}

impl Collector<'_> {
    fn block(&mut self, items: &[Item]) {
        for Item { kind, place, .. } in items {
            match kind {
                Kind::Number(number) => {
                    self.next_slot = number.slot + 1;
                    self.bounded(place, Expr::Number(1), &number.bounds);
                }
                Kind::List(list) => self.list(place, list),
                Kind::Literal(_) => {}
                Kind::Repeat(repeat) => self.repeat(place, repeat),
                Kind::Either(choices) => {
                    let outer = self.choice_start;
                    for choice in choices {
                        self.choice_start = self.next_slot.max(1);
                        self.block(choice);
                    }
                    self.choice_start = outer;
                }
            }
        }
    }

    /// The newest slot holds the total of `count` values within these bounds.
    fn bounded(&mut self, place: &Range<usize>, count: Expr, bounds: &Bounds) {
        let slot = self.next_slot - 1;
        let times = |bound: &Expr| match count {
            Expr::Number(1) => bound.clone(),
            _ => count.clone() * bound.clone(),
        };
        self.add(place, times(&bounds.least), Expr::Name(slot), Force::Bound);
        self.add(place, Expr::Name(slot), times(&bounds.most), Force::Bound);
        if bounds.least.names().len() == 1 {
            self.note(&bounds.least, |uses| uses.is_floor = true);
        }
        self.note(&bounds.most, |uses| uses.is_ceiling = true);
        for (index, sum) in self.sums.iter().enumerate() {
            // Each row that is left must be able to have as much as this one.
            for (_, term) in sum.terms.iter().filter(|(filled, _)| *filled == slot) {
                if let (Expr::Apply(Operator::Multiply, _), Some(first)) =
                    (term, term.names().into_iter().min().filter(|&first| first < slot))
                {
                    self.rules.uses[first].side_of = Some(sum.most);
                }
                let all_rows =
                    self.rows_left.iter().cloned().fold(term.clone(), |term, rows| term * rows);
                self.add(&sum.place, all_rows, Expr::Number(sum.most), Force::Sum(index));
            }
        }
    }

    fn list(&mut self, place: &Range<usize>, list: &List) {
        let List { slot, length, bounds, .. } = list;
        self.next_slot = slot + 1;
        self.counted(place, length);
        let law = Force::Law("its lower bound is always above its upper one");
        self.add(place, bounds.least.clone(), bounds.most.clone(), law).guards.push(length.clone());
        if list.is_distinct {
            let law = Force::Law("distinct values need bounds that hold at least as many");
            let room = bounds.most.clone() - bounds.least.clone() + 1;
            self.add(place, length.clone(), room, law).guards.push(length.clone());
        }
        self.bounded(place, length.clone(), bounds);
        self.rules.has_graph |= list.form == Form::Parents;
    }

    fn repeat(&mut self, place: &Range<usize>, repeat: &Repeat) {
        let Repeat { slot, count, body, rows } = repeat;
        self.next_slot = slot + 1;
        self.counted(place, count);
        self.add(place, count.clone(), Expr::Name(*slot), Force::Bound);
        self.add(place, Expr::Name(*slot), count.clone(), Force::Bound);
        match rows {
            Rows::Tests => self.note(count, |uses| uses.counts_tests = true),
            Rows::Edges(graph) => {
                self.rules.has_graph = true;
                self.counted(place, &graph.vertices);
                for (less, more, need) in graph.laws(count) {
                    self.add(place, less, more, Force::Law(need));
                }
            }
            Rows::Lines | Rows::Across => {}
        }
        self.rows_left.push(Expr::Name(*slot));
        self.block(body);
        self.rows_left.pop();
    }

    fn counted(&mut self, place: &Range<usize>, count: &Expr) {
        self.note(count, |uses| uses.counts = true);
        self.add(place, Expr::Number(0), count.clone(), Force::Law("a count cannot be negative"));
        let size = self.add(place, count.clone(), Expr::Number(1), Force::Size);
        (size.choice_start, size.guards) = (0, Vec::new());
    }

    fn note(&mut self, user: &Expr, mark: fn(&mut Uses)) {
        user.names().into_iter().for_each(|slot| mark(&mut self.rules.uses[slot]));
    }

    fn add(&mut self, place: &Range<usize>, less: Expr, more: Expr, force: Force) -> &mut Rule {
        let (owner, choice_start) = (self.next_slot - 1, self.choice_start);
        let (guards, place, at) = (self.rows_left.clone(), place.clone(), self.rules.all.len());
        self.rules.all.push(Rule { less, more, force, owner, choice_start, guards, place });
        &mut self.rules.all[at]
    }
}
