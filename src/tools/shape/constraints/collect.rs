//! Walks a shape, and notes the rules that its items imply.

use std::ops::Range;

use super::{Force, Rule, Rules, Uses};
use crate::tools::shape::expr::{Expr, Operator, Slot};
use crate::tools::shape::graph::Law;
use crate::tools::shape::item::{Bounds, Form, Item, Kind, List, Repeat, Rows, Sum};
use crate::tools::shape::parse::Parsed;

/// Their `bearing` is still to be worked out.
pub fn rules(parsed: &Parsed) -> Rules {
    let rules = Rules { uses: vec![Uses::default(); parsed.slots], ..Rules::default() };
    let mut collector = Collector {
        rules,
        sums: &parsed.sums,
        rows_left: Vec::new(),
        next_slot: 0,
        choice_start: 0,
    };
    collector.block(&parsed.items);
    collector.rules
}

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
                        // Zero stands for no choice at all.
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
                if let Expr::Apply(Operator::Multiply, _) = term
                    && let Some(first) = term.names().into_iter().min()
                    && first < slot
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
            Rows::Tests => self.note(count, |uses| uses.is_test_count = true),
            Rows::Edges(graph) => {
                self.rules.has_graph = true;
                self.counted(place, &graph.vertices);
                for Law { less, more, need } in graph.laws(count) {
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
        self.note(count, |uses| uses.is_count = true);
        self.add(place, Expr::Number(0), count.clone(), Force::Law("a count cannot be negative"));
        let size = self.add(place, count.clone(), Expr::Number(1), Force::Size);
        // A count is kept small even if its item is in a choice, or in rows that may be absent.
        size.choice_start = 0;
        size.guards.clear();
    }

    fn note(&mut self, user: &Expr, mark: fn(&mut Uses)) {
        user.names().into_iter().for_each(|slot| mark(&mut self.rules.uses[slot]));
    }

    fn add(&mut self, place: &Range<usize>, less: Expr, more: Expr, force: Force) -> &mut Rule {
        let at = self.rules.all.len();
        self.rules.all.push(Rule {
            less,
            more,
            force,
            owner: self.next_slot - 1,
            choice_start: self.choice_start,
            guards: self.rows_left.clone(),
            place: place.clone(),
        });
        &mut self.rules.all[at]
    }
}
