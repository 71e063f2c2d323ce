//! Looking ahead: which values of a number leave the rest of the input possible.
//!
//! Every item implies inequalities, such as n - 1 <= m for a connected graph. A value is tested by
//! giving each later name the span that those allow it, and seeing whether one of them must then
//! fail. That never rules out a good value. It can admit a bad one, and the generator starts again.

mod collect;

use std::ops::Range;

use super::Mistake;
use super::expr::{Expr, Slot, Span};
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
    pub is_count: bool,
    pub is_test_count: bool,
    pub is_floor: bool,
    pub is_ceiling: bool,
    /// It is the first factor of a product that a sum keeps within this.
    pub side_of: Option<i128>,
}

#[derive(Debug, Default)]
pub struct Rules {
    all: Vec<Rule>,
    /// For each slot.
    bearing: Vec<Bearing>,
    pub uses: Vec<Uses>,
    pub has_graph: bool,
}

/// The rules that the value of one slot bears on, and every slot that they mention.
#[derive(Debug)]
struct Bearing {
    rules: Vec<usize>,
    slots: Vec<Slot>,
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
        let mut rules = collect::rules(parsed);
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
        // Twice over, as in `allow`.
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

    /// Follows the rules from `slot` through each later name, since those have no value yet.
    fn bearing_on(&self, slot: Slot) -> Bearing {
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
        let mut rules = Vec::new();
        let mut slots = vec![slot];
        let mut to_follow = vec![slot];
        while let Some(linked) = to_follow.pop() {
            for (at, names) in others.extract_if(.., |(_, names)| names.contains(&linked)) {
                rules.push(at);
                for name in names {
                    if !slots.contains(&name) {
                        slots.push(name);
                        to_follow.extend((name > slot).then_some(name));
                    }
                }
            }
        }
        rules.sort_unstable();
        Bearing { rules, slots }
    }

    pub fn is_free(&self, slot: Slot) -> bool {
        self.bearing[slot].rules.is_empty()
    }

    /// False only if no value of `span` in `slot` can work. `spans` is room to work in.
    pub fn allow(&self, slot: Slot, span: Span, state: State, spans: &mut [Span]) -> bool {
        let Bearing { rules, slots } = &self.bearing[slot];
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
        if holds(middle) {
            most = middle;
        } else {
            least = middle;
        }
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
