//! What a graph's options mean: for its counts, for drawing one, for checking one, and for taking
//! vertices out of one. Vertices count from 0 here.

use std::collections::{HashMap, HashSet};

use super::Value;
use super::expr::{Expr, Operator};
use super::item::Graph;
use super::random::Random;

pub type Edge = [usize; 2];

/// `less <= more`, which the counts of a graph must satisfy.
pub struct Law {
    pub less: Expr,
    pub more: Expr,
    /// The reason, as a user is told it.
    pub need: &'static str,
}

/// How each vertex of a tree picks its parent among the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    Path,
    Star,
    Binary,
    Caterpillar,
    Deep,
    Random,
}

impl Growth {
    pub fn any(random: &mut Random) -> Self {
        use Growth::*;
        random.pick(&[Path, Path, Star, Binary, Caterpillar, Deep, Random, Random, Random])
    }

    pub fn parent(self, random: &mut Random, vertex: usize) -> usize {
        match self {
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Binary => (vertex - 1) / 2,
            Self::Caterpillar => (vertex - 1) / 2 * 2,
            Self::Deep => vertex - 1 - random.below(vertex.min(3)),
            Self::Random => random.below(vertex),
        }
    }
}

impl Graph {
    fn is_forest(&self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    fn may_have_loops(&self) -> bool {
        self.is_multi && !self.is_acyclic
    }

    /// Two edges are the same if this is.
    fn identity(&self, [from, to]: Edge) -> Edge {
        if self.is_directed { [from, to] } else { [from.min(to), from.max(to)] }
    }

    pub fn laws(&self, edges: &Expr) -> Vec<Law> {
        let vertices = self.vertices.clone();
        let one_fewer = vertices.clone() + -1;
        let pairs = vertices.clone() * one_fewer.clone();
        let (more, need) = match self {
            _ if self.is_forest() => (one_fewer.clone(), "a forest has fewer edges than vertices"),
            Self { is_multi: true, .. } => {
                // No limit at all, unless there is nowhere to put an edge.
                let ends = if self.is_acyclic { one_fewer.clone() } else { vertices };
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
        let mut laws = vec![Law { less: edges.clone(), more, need }];
        if self.is_connected {
            let need = "n connected vertices need n-1 edges";
            laws.push(Law { less: one_fewer, more: edges.clone(), need });
        }
        laws
    }

    /// The ends of a row that starts with them.
    pub fn edge_of(&self, row: &[Value]) -> Edge {
        [&row[0], &row[1]].map(|end| match end {
            Value::Number(vertex) => (vertex - self.first_vertex) as usize,
            _ => 0,
        })
    }

    pub fn set_edge(&self, row: &mut [Value], edge: Edge) {
        for (end, vertex) in row.iter_mut().zip(edge) {
            *end = Value::Number(vertex as i128 + self.first_vertex);
        }
    }

    /// Each edge leads from an earlier vertex, unless there may be cycles. The laws must hold.
    pub fn draw(
        &self,
        random: &mut Random,
        vertices: usize,
        count: usize,
        growth: Growth,
    ) -> Vec<Edge> {
        let in_tree = match growth {
            _ if self.is_connected || self.is_forest() => vertices,
            Growth::Random => 0,
            _ => count,
        };
        let children = (1..vertices).take(in_tree);
        let mut edges: Vec<Edge> =
            children.map(|child| [growth.parent(random, child), child]).collect();
        if edges.len() > count {
            random.shuffle(&mut edges);
            edges.truncate(count);
        }
        if edges.len() < count {
            self.add_edges(random, vertices, count, &mut edges);
        }
        edges
    }

    fn add_edges(&self, random: &mut Random, vertices: usize, count: usize, edges: &mut Vec<Edge>) {
        let has_both_ways = self.is_directed && !self.is_acyclic;
        let has_loops = self.may_have_loops() && (vertices == 1 || random.one_in(2));
        let is_allowed = |[from, to]: Edge| {
            from < to || (from > to && has_both_ways) || (from == to && has_loops)
        };
        let mut taken: HashSet<Edge> = edges.iter().copied().collect();
        // Where most pairs are needed, drawing would keep finding the same ones.
        if !self.is_multi && vertices.saturating_mul(vertices) <= 8 * count {
            let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
            let mut free: Vec<Edge> =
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
    pub fn flaw(&self, vertices: i128, edges: &[Edge]) -> Option<(usize, &'static str)> {
        let mut parts = Parts::default();
        let mut seen = HashSet::new();
        let mut joins = 0;
        for (at, &edge) in edges.iter().enumerate() {
            let has_joined = parts.join(edge);
            joins += i128::from(has_joined);
            if edge[0] == edge[1] && !self.may_have_loops() {
                return Some((at, "this edge is a loop"));
            } else if !has_joined && self.is_forest() {
                return Some((at, "this edge closes a cycle"));
            } else if !self.is_multi && !self.is_forest() && !seen.insert(self.identity(edge)) {
                return Some((at, "this edge is repeated"));
            }
        }
        if self.is_connected && joins + 1 < vertices {
            return Some((0, "the graph that starts here is not connected"));
        }
        let has_cycle = self.is_acyclic && self.is_directed && has_directed_cycle(edges);
        has_cycle.then_some((0, "the graph that starts here has a cycle"))
    }

    /// Merges each vertex that is not kept into a neighbour, along the first edge that will do.
    /// This keeps a tree a tree, and a connected graph connected. `None` marks a lost edge.
    pub fn contract(
        &self,
        edges: &[Edge],
        order: impl Iterator<Item = Edge>,
        is_kept: impl Fn(usize) -> bool,
    ) -> Vec<Option<Edge>> {
        let mut parts = Parts::default();
        for edge in order {
            match edge.map(|end| parts.root(end)) {
                [gone, other] | [other, gone] if !is_kept(gone) => drop(parts.join([gone, other])),
                _ => {}
            }
        }
        let mut seen = HashSet::new();
        let merged = |&edge: &Edge| {
            let [from, to] = edge.map(|end| parts.root(end));
            let is_new_loop = from == to && edge[0] != edge[1];
            let is_wanted = is_kept(from) && !is_new_loop;
            (is_wanted && (self.is_multi || seen.insert(self.identity([from, to]))))
                .then_some([from, to])
        };
        edges.iter().map(merged).collect()
    }
}

/// For each edge, whether it joins two parts that the edges before it have not.
pub fn spanning(edges: &[Edge]) -> Vec<bool> {
    let mut parts = Parts::default();
    edges.iter().map(|&edge| parts.join(edge)).collect()
}

/// Takes away vertices that no edge enters. Whatever is left lies on or behind a cycle.
fn has_directed_cycle(edges: &[Edge]) -> bool {
    let mut targets = HashMap::<usize, Vec<usize>>::new();
    let mut entering = HashMap::<usize, usize>::new();
    for &[from, to] in edges {
        targets.entry(from).or_default().push(to);
        *entering.entry(to).or_default() += 1;
    }
    let mut sources: Vec<usize> =
        targets.keys().filter(|from| !entering.contains_key(from)).copied().collect();
    while let Some(source) = sources.pop() {
        for to in targets.remove(&source).unwrap_or_default() {
            let left = entering.entry(to).or_default();
            *left -= 1;
            if *left == 0 {
                sources.push(to);
            }
        }
    }
    !targets.is_empty()
}

/// Disjoint sets, each vertex with the one above it.
#[derive(Default)]
struct Parts {
    /// A root has itself.
    low: Vec<usize>,
    /// For the vertices of a sparse graph, which may go up to 10^18.
    high: HashMap<usize, usize>,
}

impl Parts {
    fn above(&mut self, vertex: usize) -> &mut usize {
        if vertex > 1 << 22 {
            return self.high.entry(vertex).or_insert(vertex);
        }
        self.low.extend(self.low.len()..=vertex);
        &mut self.low[vertex]
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        loop {
            let parent = *self.above(vertex);
            if parent == vertex {
                return vertex;
            }
            let grandparent = *self.above(parent);
            *self.above(vertex) = grandparent;
            vertex = grandparent;
        }
    }

    /// Puts the first vertex's part below the second's root. False if they were one already.
    fn join(&mut self, edge: Edge) -> bool {
        let [from, to] = edge.map(|end| self.root(end));
        *self.above(from) = to;
        from != to
    }
}
