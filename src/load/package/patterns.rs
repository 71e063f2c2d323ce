//! Finds the submissions, cases or groups that a pattern of submissions.yaml means.

use crate::support::error::{Error, Result};
use crate::support::text::matches_glob;
use crate::support::yaml::Yaml;

/// Names with their indices, sorted so that a pattern is tried only on those that start as it does.
pub struct NameIndex<'a>(Vec<(&'a str, usize)>);

impl<'a> NameIndex<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<_> = names.zip(0..).collect();
        sorted.sort_unstable();
        Self(sorted)
    }

    /// The names that fit `pattern`, which is the key of `entry`.
    pub fn matching(&self, pattern: &str, entry: &Yaml) -> Result<Vec<(&'a str, usize)>> {
        const MAX_CHOICES: usize = 4096;
        let braces = pattern.split('{').skip(1).map(|rest| rest.split(',').count().max(2));
        if braces.fold(1, usize::saturating_mul) > MAX_CHOICES {
            let message = format!("the braces of this pattern give over {MAX_CHOICES} choices");
            return Err(Error::new(format!("{}: {message}", entry.place())).help("use `*` instead"));
        }
        let start = pattern.split(['*', '{']).next().unwrap_or_default().trim_end_matches('/');
        let later = &self.0[self.0.partition_point(|(name, _)| *name < start)..];
        let candidates = later.iter().take_while(|(name, _)| name.starts_with(start));
        Ok(candidates.filter(|(name, _)| matches_glob(pattern, name)).copied().collect())
    }
}
