//! The shape that a problem's settings give.

use std::sync::Arc;

use super::Shape;
use crate::problem::load::{Extension, Overrides};
use crate::problem::settings::ShapeText;
use crate::problem::{InputFormat, Problem};
use crate::support::error::Result;

/// Makes a problem's shape its input format, and a mistake in the shape the problem's error.
pub struct ShapeParser;

impl Extension for ShapeParser {
    fn complete(&self, problem: &mut Problem, _overrides: &Overrides) -> Result<()> {
        if let Some(shape) = Shape::of(problem)? {
            problem.input_format = Some(Arc::new(shape));
        }
        Ok(())
    }
}

impl InputFormat for Shape {
    fn check(&self, input: &[u8]) -> Result<()> {
        self.read(input).map(drop)
    }
}

impl Shape {
    pub fn of(problem: &Problem) -> Result<Option<Self>> {
        let ShapeText { text, place } = &problem.settings.shape;
        let parsed = (!text.trim().is_empty()).then(|| text.parse::<Self>());
        parsed.transpose().map_err(|error| error.during(place))
    }
}
