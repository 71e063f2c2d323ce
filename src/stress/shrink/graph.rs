//! Shrinks trees and connected graphs, from which no edge can simply be dropped.

use std::collections::HashSet;

use super::count::{Count, Sequence};
use super::draft::{Draft, Spot};
use super::{Shrinker, Stop};

/// Merges the two ends of an edge into one vertex, for each edge in turn.
pub fn contract_edges(shrinker: &mut Shrinker) -> Result<(), Stop> {
    let counts = shrinker.counts.clone();
    for count in &counts {
        let [Sequence::Lines(items)] = count.sequences.as_slice() else {
            continue;
        };
        let lines: Vec<usize> = items.iter().map(|item| item.start).collect();
        for vertex_count in shrinker.best.spots_of(count.spot.line) {
            let is_per_vertex = |other: &&Count| {
                other.spot == vertex_count
                    && other.sequences.iter().all(|row| matches!(row, Sequence::Tokens { .. }))
            };
            let graph = Graph {
                lines: &lines,
                edge_count: count,
                vertex_count,
                weights: counts.iter().find(is_per_vertex),
            };
            for &line in lines.iter().rev() {
                let Some(edges) = graph.edges(&shrinker.best) else {
                    break;
                };
                let merges = [Parallel::Dropped, Parallel::Kept]
                    .map(|parallel| graph.contractions(&shrinker.best, &edges, line, parallel));
                shrinker.offer_any(merges.concat())?;
            }
        }
    }
    Ok(())
}

struct Graph<'a> {
    lines: &'a [usize],
    edge_count: &'a Count,
    /// In a tree, this is the edges' count too.
    vertex_count: Spot,
    /// Rows with a value for each vertex, if there seem to be any.
    weights: Option<&'a Count>,
}

/// What becomes of edges that a merge makes parallel: the format may forbid them, or the bug need them.
#[derive(Clone, Copy, PartialEq)]
enum Parallel {
    Dropped,
    Kept,
}

struct Edge {
    line: usize,
    ends: [i128; 2],
}

impl Graph<'_> {
    /// `None` unless every line starts with two vertices.
    fn edges(&self, draft: &Draft) -> Option<Vec<Edge>> {
        let vertices =
            draft.number(self.vertex_count).filter(|_| self.edge_count.length(draft) > 0)?;
        let end = |line, index| {
            draft.number(Spot { line, index }).filter(|vertex| (0..=vertices).contains(vertex))
        };
        let lines = self.lines.iter().filter(|&&line| draft.has_line(line));
        lines.map(|&line| Some(Edge { line, ends: [end(line, 0)?, end(line, 1)?] })).collect()
    }

    fn contractions(
        &self,
        draft: &Draft,
        edges: &[Edge],
        line: usize,
        parallel: Parallel,
    ) -> Vec<Draft> {
        let Some(&Edge { ends: [a, b], .. }) =
            edges.iter().find(|edge| edge.line == line && edge.ends[0] != edge.ends[1])
        else {
            return Vec::new();
        };
        let (kept, gone) = (a.min(b), a.max(b));
        let renamed =
            |vertex: i128| if vertex == gone { kept } else { vertex - i128::from(vertex > gone) };
        let ascending = edges.iter().all(|edge| edge.ends[0] < edge.ends[1]);

        let mut merged = draft.with(|draft| draft.subtract(self.vertex_count, 1));
        let mut seen = HashSet::new();
        for edge in edges {
            let ends = edge.ends.map(renamed);
            let sorted = [ends[0].min(ends[1]), ends[0].max(ends[1])];
            if ends[0] != ends[1] && (seen.insert(sorted) || parallel == Parallel::Kept) {
                for (index, vertex) in
                    (if ascending { sorted } else { ends }).into_iter().enumerate()
                {
                    merged.set(Spot { line: edge.line, index }, vertex);
                }
                continue;
            }
            merged.remove_line(edge.line);
            if self.edge_count.spot != self.vertex_count {
                merged.subtract(self.edge_count.spot, 1);
            }
        }
        let first_vertex = i128::from(edges.iter().all(|edge| !edge.ends.contains(&0)));
        let position = (gone - first_vertex) as usize;
        let with_weights = self.weights.map(|weights| {
            merged.with(|draft| {
                weights.sequences.iter().for_each(|row| row.remove(draft, position..position + 1))
            })
        });
        with_weights.into_iter().chain([merged]).collect()
    }
}
