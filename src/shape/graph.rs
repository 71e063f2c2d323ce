//! What a graph's options mean: for its counts, for drawing one, for checking one, and for taking
//! vertices out of one. Vertices count from 0 here.

use std::collections::{HashMap, HashSet};

use super::ItemValue;
use super::expr::{Expr, Operator};
use super::item::GraphSpec;
use super::random::Random;

pub type GraphSpecEdge = [usize; 2];

/// `lhs <= rhs`, which the counts of a graph must satisfy.
pub struct CountConstraint {
    pub lhs: Expr,
    pub rhs: Expr,
    /// The explanation for an error message.
    pub reason: &'static str,
}

/// How each vertex of a tree picks its parent among the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TreeKind {
    Path,
    Star,
    Binary,
    Caterpillar,
    Deep,
    /// Two paths that meet at the root.
    TwoArms,
    Random,
}

impl TreeKind {
    pub fn any(random: &mut Random) -> Self {
        use TreeKind::*;
        random.pick(&[Path, Path, Star, Binary, Caterpillar, Deep, Random, Random, Random])
    }

    pub fn parent(self, random: &mut Random, vertex: usize) -> usize {
        match self {
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Binary => (vertex - 1) / 2,
            Self::Caterpillar => (vertex - 1) / 2 * 2,
            Self::Deep => vertex - 1 - random.below(vertex.min(3)),
            Self::TwoArms => vertex.saturating_sub(2),
            Self::Random => random.below(vertex),
        }
    }
}

impl GraphSpec {
    pub fn is_forest(&self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    fn may_have_loops(&self) -> bool {
        self.is_multi && !self.is_acyclic && !self.is_ordered
    }

    /// The form in which two edges compare equal if they are duplicates.
    fn canonical(&self, [from, to]: GraphSpecEdge) -> GraphSpecEdge {
        if self.is_directed { [from, to] } else { [from.min(to), from.max(to)] }
    }

    pub fn count_constraints(&self, edges: &Expr) -> Vec<CountConstraint> {
        let vertices = self.vertices.clone();
        let one_fewer = vertices.clone() + -1;
        let pairs = vertices.clone() * one_fewer.clone();
        let (rhs, reason) = match self {
            _ if self.is_forest() => (one_fewer.clone(), "a forest has fewer edges than vertices"),
            Self { is_multi: true, .. } => {
                // No limit at all, unless there is nowhere to put an edge.
                let ends = if self.may_have_loops() { vertices } else { one_fewer.clone() };
                (ends * Expr::Number(1 << 40), "there are too few vertices for any edge")
            }
            Self { is_directed: true, is_acyclic: false, .. } => {
                (pairs, "without `multi`, n vertices have at most n*(n-1) edges")
            }
            _ => (
                Expr::apply(Operator::Divide, pairs, Expr::Number(2)),
                "without `multi`, n vertices have at most n*(n-1)/2 edges",
            ),
        };
        let mut count_constraints = vec![CountConstraint { lhs: edges.clone(), rhs, reason }];
        if self.is_connected {
            let reason = "n connected vertices need n-1 edges";
            count_constraints.push(CountConstraint { lhs: one_fewer, rhs: edges.clone(), reason });
        }
        count_constraints
    }

    /// The edge in the first two values of a row.
    pub fn edge_of(&self, row: &[ItemValue]) -> GraphSpecEdge {
        [&row[0], &row[1]].map(|end| match end {
            ItemValue::Number(vertex) => (vertex - self.first_vertex) as usize,
            _ => 0,
        })
    }

    pub fn set_edge(&self, row: &mut [ItemValue], mut edge: GraphSpecEdge) {
        if self.is_ordered {
            edge.sort_unstable();
        }
        for (end, vertex) in row.iter_mut().zip(edge) {
            *end = ItemValue::Number(vertex as i128 + self.first_vertex);
        }
    }

    /// Draws `count` edges. The counts must satisfy [`Self::count_constraints`]. Each edge leads
    /// from the smaller vertex, unless the graph is directed and may have cycles.
    pub fn draw(
        &self,
        random: &mut Random,
        vertices: usize,
        count: usize,
        tree_kind: TreeKind,
    ) -> Vec<GraphSpecEdge> {
        let in_tree = match tree_kind {
            _ if self.is_connected || self.is_forest() => vertices,
            TreeKind::Random => 0,
            _ => count,
        };
        let children = (1..vertices).take(in_tree);
        let mut edges: Vec<GraphSpecEdge> =
            children.map(|child| [tree_kind.parent(random, child), child]).collect();
        if edges.len() > count {
            random.shuffle(&mut edges);
            edges.truncate(count);
        }
        if edges.len() < count {
            self.add_edges(random, vertices, count, &mut edges);
        }
        edges
    }

    /// Adds random edges until there are `count`.
    pub fn add_edges(
        &self,
        random: &mut Random,
        vertices: usize,
        count: usize,
        edges: &mut Vec<GraphSpecEdge>,
    ) {
        let has_both_ways = self.is_directed && !self.is_acyclic;
        let has_loops = self.may_have_loops() && (vertices == 1 || random.one_in(2));
        let is_allowed = |[from, to]: GraphSpecEdge| {
            from < to || (from > to && has_both_ways) || (from == to && has_loops)
        };
        let mut taken: HashSet<GraphSpecEdge> = edges.iter().copied().collect();
        // Where most pairs are needed, rejection sampling would be slow.
        if !self.is_multi && vertices.saturating_mul(vertices) <= 8 * count {
            let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
            let mut free: Vec<GraphSpecEdge> =
                pairs.filter(|&edge| is_allowed(edge) && !taken.contains(&edge)).collect();
            random.shuffle(&mut free);
            edges.extend(free.into_iter().take(count - edges.len()));
        }
        while edges.len() < count {
            let edge = [random.below(vertices), random.below(vertices)];
            if is_allowed(edge) && (self.is_multi || taken.insert(edge)) {
                edges.push(edge);
            }
        }
    }

    /// What is wrong with these edges, and the index of the one to blame.
    pub fn violation(
        &self,
        vertices: i128,
        edges: &[GraphSpecEdge],
    ) -> Option<(usize, &'static str)> {
        let mut sets = DisjointSets::default();
        let mut seen = HashSet::new();
        let mut unions = 0;
        for (at, &edge) in edges.iter().enumerate() {
            let has_merged = sets.union(edge);
            unions += i128::from(has_merged);
            if edge[0] == edge[1] && !self.may_have_loops() {
                return Some((at, "this edge is a loop"));
            } else if edge[0] > edge[1] && self.is_ordered {
                return Some((at, "the smaller vertex should come first"));
            } else if !has_merged && self.is_forest() {
                return Some((at, "this edge closes a cycle"));
            } else if !self.is_multi && !self.is_forest() && !seen.insert(self.canonical(edge)) {
                return Some((at, "this edge is repeated"));
            }
        }
        if self.is_connected && unions + 1 < vertices {
            return Some((0, "the graph that starts here is not connected"));
        }
        let has_cycle = self.is_acyclic && self.is_directed && has_directed_cycle(edges);
        has_cycle.then_some((0, "the graph that starts here has a cycle"))
    }

    /// Merges each vertex that is not kept into a neighbour, along the first such edge in `order`.
    /// This keeps a tree a tree, and a connected graph connected. `None` marks a lost edge.
    pub fn contract(
        &self,
        edges: &[GraphSpecEdge],
        order: impl Iterator<Item = GraphSpecEdge>,
        is_kept: impl Fn(usize) -> bool,
    ) -> Vec<Option<GraphSpecEdge>> {
        let mut sets = DisjointSets::default();
        for edge in order {
            match edge.map(|end| sets.find(end)) {
                [removed, other] | [other, removed] if !is_kept(removed) => {
                    sets.union([removed, other]);
                }
                _ => {}
            }
        }
        let mut seen = HashSet::new();
        let merged = |&edge: &GraphSpecEdge| {
            let [from, to] = edge.map(|end| sets.find(end));
            let is_new_loop = from == to && edge[0] != edge[1];
            let is_wanted = is_kept(from) && !is_new_loop;
            (is_wanted && (self.is_multi || seen.insert(self.canonical([from, to]))))
                .then_some([from, to])
        };
        edges.iter().map(merged).collect()
    }
}

/// For each edge, whether it is in the spanning forest that takes edges greedily in this order.
pub fn spanning(edges: &[GraphSpecEdge]) -> Vec<bool> {
    let mut sets = DisjointSets::default();
    edges.iter().map(|&edge| sets.union(edge)).collect()
}

/// Kahn's algorithm: a vertex that is never removed lies on a cycle, or is reachable from one.
fn has_directed_cycle(edges: &[GraphSpecEdge]) -> bool {
    let mut targets = HashMap::<usize, Vec<usize>>::new();
    let mut in_degree = HashMap::<usize, usize>::new();
    for &[from, to] in edges {
        targets.entry(from).or_default().push(to);
        *in_degree.entry(to).or_default() += 1;
    }
    let mut sources: Vec<usize> =
        targets.keys().filter(|from| !in_degree.contains_key(from)).copied().collect();
    while let Some(source) = sources.pop() {
        for to in targets.remove(&source).unwrap_or_default() {
            let left = in_degree.entry(to).or_default();
            *left -= 1;
            if *left == 0 {
                sources.push(to);
            }
        }
    }
    !targets.is_empty()
}

/// Union-find over vertices.
#[derive(Default)]
struct DisjointSets {
    /// The parent of each small vertex. A root is its own parent.
    dense: Vec<usize>,
    /// The parents of large vertices, which may go up to 10^18 in a sparse graph.
    sparse: HashMap<usize, usize>,
}

impl DisjointSets {
    fn parent_mut(&mut self, vertex: usize) -> &mut usize {
        if vertex > 1 << 22 {
            return self.sparse.entry(vertex).or_insert(vertex);
        }
        self.dense.extend(self.dense.len()..=vertex);
        &mut self.dense[vertex]
    }

    fn find(&mut self, mut vertex: usize) -> usize {
        loop {
            let parent = *self.parent_mut(vertex);
            if parent == vertex {
                return vertex;
            }
            let grandparent = *self.parent_mut(parent);
            *self.parent_mut(vertex) = grandparent;
            vertex = grandparent;
        }
    }

    /// Merges the two sets under the second vertex's root. False if they were one set already.
    fn union(&mut self, edge: GraphSpecEdge) -> bool {
        let [from, to] = edge.map(|end| self.find(end));
        *self.parent_mut(from) = to;
        from != to
    }
}
