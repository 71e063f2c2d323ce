//! Draws the edges of a graph, and names its vertices.

use super::Generator;
use crate::shape::expr::{Expr, Interval};
use crate::shape::graph::{CountConstraint, GraphSpecEdge, TreeKind};
use crate::shape::item::GraphSpec;
use crate::shape::pattern::Network;
use crate::shape::random::Distribution;

#[derive(Default)]
pub struct Edges {
    pub ends: Vec<GraphSpecEdge>,
    /// How to draw the first value on each edge's line. Empty unless a pattern sets the weights.
    pub weights: Vec<Distribution>,
}

impl Generator<'_> {
    pub(super) fn edges(&mut self, graph: &GraphSpec, count: usize) -> Option<Edges> {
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
        if let Some(network) = self.pattern.and_then(|pattern| pattern.network)
            && !graph.is_forest()
        {
            return Some(self.network(graph, network, used, count));
        }
        let tree_kind = self.tree_kind();
        let mut ends = graph.draw(self.random, used, count, tree_kind);
        match self.pattern {
            Some(pattern) if pattern.keeps_order => {
                if pattern.values == Distribution::Descending {
                    ends.reverse();
                }
            }
            None if self.random.one_in(3) => {}
            _ => self.relabel(graph, &mut ends, vertices, used)?,
        }
        Some(Edges { ends, weights: Vec::new() })
    }

    /// Gives the vertices random names, and shuffles the edges.
    fn relabel(
        &mut self,
        graph: &GraphSpec,
        edges: &mut [GraphSpecEdge],
        vertices: i128,
        used: usize,
    ) -> Option<()> {
        let every_vertex = Interval { low: 0, high: vertices - 1 };
        let mut labels = self.distinct_values(Distribution::Uniform, every_vertex, used)?;
        // Solutions take the first vertex for the root, so depth from there matters most.
        if let Some(first) = labels.iter().position(|&label| label == 0)
            && self.random.one_in(2)
        {
            labels.swap(0, first);
        }
        if graph.is_directed && graph.is_ordered {
            labels.sort_unstable();
        }
        for edge in &mut *edges {
            *edge = edge.map(|end| labels[end] as usize);
            if !graph.is_directed && self.random.one_in(2) {
                edge.reverse();
            }
        }
        self.random.shuffle(edges);
        Some(())
    }

    fn network(
        &mut self,
        graph: &GraphSpec,
        network: Network,
        vertices: usize,
        count: usize,
    ) -> Edges {
        let (mut connecting, mut others) = (Vec::new(), Vec::new());
        for vertex in 1..vertices {
            let mut entering = network(vertex, vertices).into_iter();
            connecting.extend(entering.next());
            others.extend(entering);
        }
        let (mut ends, mut weights): (Vec<_>, Vec<_>) =
            connecting.into_iter().chain(others).take(count).unzip();
        // Any further edges are too heavy to be shortcuts.
        graph.add_edges(self.random, vertices, count, &mut ends);
        weights.resize(count, Distribution::High);
        Edges { ends, weights }
    }

    pub(super) fn tree_kind(&mut self) -> TreeKind {
        self.pattern.map_or_else(|| TreeKind::any(self.random), |pattern| pattern.tree)
    }
}
