//! Headers that come before those of GCC's checked library, and bound its few checks that would
//! change how a program scales.

use std::path::PathBuf;

use crate::build::Profile;
use crate::build::compilation::Compilation;
use crate::support::error::Result;
use crate::support::text::matches_any;

/// The headers of `ext/pb_ds` that programs include.
const POLICY_HEADERS: &str = "assoc_container hash_policy list_update_policy priority_queue \
    tree_policy trie_policy detail/standard_policies";

/// A folder with the headers, if this is a debug build by a compiler that has `searched` these.
pub fn folder_if_needed(
    compilation: &Compilation,
    searched: &[PathBuf],
) -> Result<Option<PathBuf>> {
    let has_library =
        || searched.iter().any(|folder| folder.join("debug/safe_sequence.h").exists());
    if compilation.target.profile != Profile::Debug || !has_library() {
        return Ok(None);
    }
    let mut headers = vec![
        ("bits/stl_queue.h".to_owned(), include_str!("stl_queue.h").to_owned()),
        ("debug/debug.h".to_owned(), include_str!("debug.h").to_owned()),
        ("debug/safe_sequence.h".to_owned(), include_str!("safe_sequence.h").to_owned()),
    ];
    headers.extend(POLICY_HEADERS.split(' ').map(|name| {
        let text = include_str!("pb_ds.h").replace("HEADER", &format!("{name}.hpp"));
        (format!("ext/pb_ds/{name}.hpp"), text)
    }));
    compilation.cache.shared_files(&headers).map(Some)
}

/// Whether an error lies in the checked library, whose next version these headers may not fit.
pub fn may_be_at_fault(errors: &str) -> bool {
    let mut places = errors.lines().filter_map(|line| Some(line.split_once(": error: ")?.0));
    places.any(|place| matches_any("*/debug/* */pb_ds/* */stl_queue.h*", place))
}
