//! Imports run one way, so that the core can be read without the tools.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The folders of src/. Each may use only those before it.
const LAYERS: [&str; 9] =
    ["support", "run", "problem", "build", "judge", "report", "context", "tools", "cli"];

/// The folders of src/tools/, likewise.
const TOOLS: [&str; 7] = ["layouts", "shape", "author", "import", "package", "bundle", "stress"];

fn assert_imports_run_one_way(parent: &str, prefix: &str, order: &[&str]) {
    let parent = Path::new(env!("CARGO_MANIFEST_DIR")).join(parent);
    let folders = parent.read_dir().unwrap().flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(folders.count(), order.len(), "a folder of {parent:?} has no place in the order");
    for (at, folder) in order.iter().enumerate() {
        for file in WalkDir::new(parent.join(folder)).into_iter().map(Result::unwrap) {
            let Ok(code) = fs::read_to_string(file.path()) else { continue };
            for later in &order[at + 1..] {
                let named = [format!("{prefix}{later}"), format!("super::super::{later}::")];
                assert!(!named.iter().any(|path| code.contains(path)), "{file:?} uses {later}");
            }
            let braced = format!("\nuse {prefix}{{");
            assert!(!code.contains(&braced), "{file:?} hides a path in braces");
        }
    }
}

#[test]
fn the_core_never_imports_a_tool_or_a_layer_above_it() {
    assert_imports_run_one_way("src", "crate::", &LAYERS);
}

#[test]
fn no_two_tools_import_each_other() {
    assert_imports_run_one_way("src/tools", "crate::tools::", &TOOLS);
}
