//! Trees and graphs, which are rows that start with two vertices, and lists of parents.

use super::{ParseResult, Parser};
use crate::shape::ShapeError;
use crate::shape::expr::Expr;
use crate::shape::item::{
    Bounds, GraphSpec, Item, ItemKind, List, ListKind, Number, Repeat, RepeatKind, RowRules,
};
use crate::shape::lex::Token;

const EXAMPLE: &str = "write it as tree(n), graph(n,m) or parents(n)";

impl Parser<'_> {
    pub(super) fn graph(&mut self) -> ParseResult<ItemKind> {
        let start = self.span().start;
        let is_tree = self.peek() == Token::Name("tree");
        let vertices = self.vertex_count()?;
        let count = if is_tree {
            vertices.clone() + -1
        } else {
            self.expect(",", EXAMPLE)?;
            self.integer()?
        };
        self.expect(")", EXAMPLE)?;
        let span = self.span_from(start);
        let outer = self.scope;
        let [slot, from, to] = [(); 3].map(|()| self.unnamed_slot());
        let mut graph = GraphSpec {
            vertices,
            first_vertex: 1,
            is_connected: is_tree,
            is_directed: false,
            is_acyclic: is_tree,
            is_multi: false,
            is_ordered: false,
        };
        let mut on_each_edge = Vec::new();
        while !self.is_at_line_end() {
            if !self.graph_option(&mut graph) {
                self.nested(|parser| parser.item(&mut on_each_edge))?;
            }
        }
        self.scope = outer;
        // Edges that all lead upward cannot form a cycle.
        graph.is_acyclic |= graph.is_directed && graph.is_ordered;
        if let Some(item) = on_each_edge.iter().find(|item| item.has_lines()) {
            let message = "this would stand on each edge's line";
            return Err(ShapeError::new(&item.span, message, "put `;` or a line break before it"));
        }
        let last_vertex = graph.vertices.clone() + (graph.first_vertex - 1);
        let bounds = Bounds::integer(Expr::Number(graph.first_vertex), last_vertex);
        let ends = [from, to].map(|slot| {
            let end = Number { slot, bounds: bounds.clone(), is_hidden: false };
            Item::new(ItemKind::Number(end), &span)
        });
        let body = ends.into_iter().chain(on_each_edge).collect();
        let (kind, rules) = (RepeatKind::Edges(graph), RowRules::default());
        Ok(ItemKind::Repeat(Repeat { slot, count, body, kind, rules }))
    }

    /// Applies the graph options that come next. False if there are none.
    fn graph_option(&mut self, graph: &mut GraphSpec) -> bool {
        let before = self.at;
        graph.is_connected |= self.take_option("connected");
        graph.is_directed |= self.take_option("directed");
        graph.is_acyclic |= self.take_option("acyclic");
        graph.is_multi |= self.take_option("multi");
        graph.is_ordered |= self.take_option("ordered");
        if self.take_option("zero-based") {
            graph.first_vertex = 0;
        }
        self.at > before
    }

    pub(super) fn parents(&mut self) -> ParseResult<ItemKind> {
        let vertices = self.vertex_count()?;
        self.expect(")", EXAMPLE)?;
        let root = i128::from(!self.take_option("zero-based"));
        Ok(ItemKind::List(List {
            slot: self.unnamed_slot(),
            length: vertices.clone() + -1,
            bounds: Bounds::integer(Expr::Number(root), vertices + (root - 2)),
            kind: ListKind::Parents,
            is_distinct: false,
            is_sorted: false,
            is_column: self.take_option("column"),
        }))
    }

    fn vertex_count(&mut self) -> ParseResult<Expr> {
        self.at += 1;
        self.expect("(", EXAMPLE)?;
        self.integer()
    }
}
