//! Graphs on which shortest-path searches are slow, when they start from the first vertex.

use crate::shape::graph::GraphSpecEdge;
use crate::shape::random::Distribution;

/// The edges that enter one vertex from smaller ones, given how many vertices there are. The first
/// of them connects the vertex, and any others are left out if the graph has too few edges.
pub type Network = fn(usize, usize) -> Vec<(GraphSpecEdge, Distribution)>;

/// Light rungs between long rails of random weights, where SPFA improves each vertex many times.
pub fn grid(vertex: usize, vertices: usize) -> Vec<(GraphSpecEdge, Distribution)> {
    let width = vertices.isqrt().clamp(2, 10);
    let rail = vertex.checked_sub(width).map(|from| ([from, vertex], Distribution::Uniform));
    let rung =
        (!vertex.is_multiple_of(width)).then(|| ([vertex - 1, vertex], Distribution::Exactly(1)));
    rail.into_iter().chain(rung).collect()
}

/// Layers of two with equal weights, so that the number of shortest paths doubles with each layer.
pub fn layers(vertex: usize, _vertices: usize) -> Vec<(GraphSpecEdge, Distribution)> {
    let last_of_previous = (vertex - 1) / 2 * 2;
    let previous = last_of_previous.saturating_sub(1)..=last_of_previous;
    previous.map(|from| ([from, vertex], Distribution::Exactly(1))).collect()
}

/// Each vertex of a path gives a hub a shorter distance, and the hub has many neighbours. SPFA
/// scans them each time, and so does a Dijkstra that does not skip stale entries.
pub fn funnel(vertex: usize, vertices: usize) -> Vec<(GraphSpecEdge, Distribution)> {
    let hub = vertices / 2;
    let edge = |from, weight: usize| ([from, vertex], Distribution::Exactly(weight as i128));
    match vertex.cmp(&hub) {
        std::cmp::Ordering::Less => vec![edge(vertex - 1, 1)],
        std::cmp::Ordering::Equal => (0..hub).map(|from| edge(from, 2 * (hub - from))).collect(),
        std::cmp::Ordering::Greater => vec![edge(hub, 1)],
    }
}
