//! Asking work on other threads to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::signals;
use crate::support::error::{Error, Result};

/// A flag shared by its clones. It also counts as set once its parent is, or the judge is
/// interrupted.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
}

impl Cancel {
    pub fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn set(&self) {
        self.flag.store(true, Ordering::SeqCst);
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub fn is_set(&self) -> bool {
        self.flag.load(Ordering::SeqCst)
            || match &self.parent {
                Some(parent) => parent.is_set(),
                None => signals::interrupted(),
            }
    }
}
