//! What a slow tool is doing at the moment. The progress line shows it, whatever the command.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

static CURRENT: Mutex<Option<(String, Instant)>> = Mutex::new(None);

/// It ends when it is dropped.
pub struct Activity(Instant);

impl Activity {
    pub fn begin(text: String) -> Self {
        let activity = Self(Instant::now());
        activity.update(text);
        activity
    }

    pub fn update(&self, text: String) {
        *current() = Some((text, self.0));
    }

    /// The text, and when the activity began.
    pub fn current() -> Option<(String, Instant)> {
        current().clone()
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        current().take_if(|(_, since)| *since == self.0);
    }
}

fn current() -> MutexGuard<'static, Option<(String, Instant)>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}
