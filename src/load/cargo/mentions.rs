//! The names in a Rust source and its modules that could be those of crates.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::support::files::{RealPath, TextFile};

/// Each word that stands before `::`, after `use` or `extern crate`, or in `use {…}`.
pub fn crate_names_in(root: &Path) -> HashSet<String> {
    let (mut names, mut seen, mut unread) = (HashSet::new(), HashSet::new(), vec![root.to_owned()]);
    while let Some(file) = unread.pop() {
        if !file.real().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let text = TextFile::clean(&file).read_to_string().unwrap_or_default();
        let groups = text.split("use {").skip(1).flat_map(|rest| rest.split(';').next());
        names.extend(groups.flat_map(words).map(str::to_owned));
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            names.extend(
                line.rsplit("::")
                    .skip(1)
                    .filter_map(|before| words(before).last())
                    .map(str::to_owned),
            );
            for (keyword, word) in words(line).zip(words(line).skip(1)) {
                match keyword {
                    "use" | "crate" => _ = names.insert(word.to_owned()),
                    "mod" => unread.extend(module_files(&file, word)),
                    _ => {}
                }
            }
            // `#[path]` and `include!` name their files.
            let files = line.split('"').filter(|text| text.ends_with(".rs"));
            unread.extend(files.map(|name| file.with_file_name("").join(name)));
        }
    }
    names
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Where `mod name;` in `file` could lead.
fn module_files(file: &Path, name: &str) -> Vec<PathBuf> {
    let folders = [file.with_file_name(""), file.with_extension("")];
    let in_folder =
        |folder: &PathBuf| [folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")];
    folders.iter().flat_map(in_folder).collect()
}
