//! Precompiles headers ahead of time, so that a new problem's first build is fast.

use std::num::NonZeroUsize;

use super::Destination;
use crate::build::{self, BuildTarget, Profile};
use crate::problem::{Role, Source};
use crate::run::{Cancel, Pool};
use crate::support::cache::Cache;
use crate::support::error::Result;

/// Begins to precompile headers for new solutions. Each of the `variants` is a profile,
/// and whether the build has `--local`.
pub fn for_new_problems(destination: &Destination, variants: &[(Profile, bool)]) {
    let Destination { blank, language, .. } = destination;
    let begin = || -> Result<()> {
        let cache = Cache::open(blank.root.as_deref())?;
        let path = blank.folder.join("main").with_extension(&language.extensions[0]);
        let source = Source::new(&path, Role::Main, &blank.settings)?;
        let mut pool = Pool::new(NonZeroUsize::MIN, cache.scratch(), Cancel::default());
        for &(profile, is_local) in variants {
            let target = BuildTarget { is_local, ..BuildTarget::solution(blank, &source, profile) };
            build::warm_up(pool.runner()?, &cache, &target);
        }
        Ok(())
    };
    if !language.precompile.is_empty() {
        // A failure only makes the first builds slower.
        let _ = begin();
    }
}
