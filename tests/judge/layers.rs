//! Imports run one way, so that the engine can be read without the formats and the commands.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The folders of src/. Each may use only those before it.
const LAYERS: [&str; 10] = [
    "support", "run", "shape", "problem", "build", "judge", "report", "bundle", "load", "commands",
];

#[test]
fn no_layer_imports_one_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let folders = src.read_dir().unwrap().flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(folders.count(), LAYERS.len(), "a folder of src/ has no place in the order");
    for (at, folder) in LAYERS.iter().enumerate() {
        for file in WalkDir::new(src.join(folder)).into_iter().map(Result::unwrap) {
            let Ok(code) = fs::read_to_string(file.path()) else { continue };
            for later in &LAYERS[at + 1..] {
                let named = [format!("crate::{later}"), format!("super::super::{later}::")];
                assert!(!named.iter().any(|path| code.contains(path)), "{file:?} uses {later}");
            }
            assert!(!code.contains("\nuse crate::{"), "{file:?} hides a path in braces");
        }
    }
}
