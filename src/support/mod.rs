//! Utilities for every other module. Nothing here knows about problems or programs.

pub mod activity;
pub mod cache;
pub mod error;
pub mod files;
pub mod http;
pub mod limits;
pub mod text;
pub mod verdict;
pub mod yaml;

/// Moves the items for which `is_first` holds to the front. Both parts keep their order.
pub fn put_first<T>(items: &mut Vec<T>, is_first: impl FnMut(&T) -> bool) {
    let (first, rest): (Vec<T>, Vec<T>) = std::mem::take(items).into_iter().partition(is_first);
    *items = first;
    items.extend(rest);
}
