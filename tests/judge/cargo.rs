//! Sources that are binaries of a Cargo package.

use crate::sandbox::*;

const MANIFEST: &str = "[package]\nname = 'round'\nversion = '0.1.0'\nedition = '2021'\n";

fn library(sandbox: &Sandbox, name: &str, code: &str) {
    let manifest = MANIFEST.replace("round", name);
    sandbox
        .write(&format!("{name}/Cargo.toml"), manifest)
        .write(&format!("{name}/src/lib.rs"), code);
}

#[test]
fn a_binary_gets_its_edition_its_own_library_and_only_the_crates_that_it_uses() {
    let sandbox = Sandbox::empty().unoptimised();
    library(&sandbox, "used", "pub fn six() -> u32 { 6 }");
    library(&sandbox, "unused", "this does not compile");
    let workspace =
        "[workspace]\nmembers = ['r1', 'r2']\n[workspace.dependencies]\nused = { path = 'used' }";
    sandbox.write("Cargo.toml", workspace);
    for round in ["r1", "r2"] {
        let dependencies =
            "[dependencies]\nused.workspace = true\nunused = { path = '../unused' }\n";
        sandbox
            .write(&format!("{round}/Cargo.toml"), MANIFEST.replace("round", round) + dependencies)
            // `gen` is a keyword from edition 2024 on.
            .write(
                &format!("{round}/src/bin/a.rs"),
                "fn main() { let gen = used::six(); print!(\"{gen}\") }",
            )
            .write(&format!("{round}/tests/a/1.in"), "")
            .write(&format!("{round}/tests/a/1.out"), "6");
    }
    sandbox.judge_in("r1", "a").exits(0).says(&["1 AC"]);
    let libraries = || {
        let files = sandbox.find("../cache", ".rlib");
        let built_at = |file: &String| sandbox.path(file).metadata().unwrap().modified().unwrap();
        Vec::from_iter(files.iter().filter(|file| file.contains("/libused")).map(built_at))
    };
    let first = libraries();
    sandbox.judge("r2/a").exits(0);
    assert!(first.len() == 1 && libraries() == first);

    sandbox.find("../cache", ".rlib").iter().for_each(|file| _ = sandbox.write(file, ""));
    sandbox.judge("r2/a").exits(0);
    sandbox.write("r1/src/lib.rs", "broken").write("r1/src/bin/a.rs", "use {r1};\nfn main() {}");
    sandbox.judge_in("r1", "a").exits(1).says(&["CE", "lib.rs"]);

    sandbox
        .write("r1/src/lib.rs", "pub fn seven() -> u32 { used::six() + 1 }")
        .write("r1/src/bin/a.rs", "fn main() { print!(\"{}\", r1::seven() - 1) }");
    sandbox.judge_in("r1", "bundle a").exits(0).says(&["fn seven", "fn six", "passed 1 case"]);
    sandbox
        .write("used/src/lib.rs", "pub fn six() -> u32 { 5 }")
        .judge_in("r1", "")
        .exits(1)
        .says(&["1 WA"]);
    assert!(!sandbox.has("target") && !sandbox.has("Cargo.lock"));
}

#[test]
fn an_undeclared_crate_is_a_compile_error_that_names_the_manifest() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("Cargo.toml", MANIFEST)
        .write("src/bin/a.rs", "use proconio::input;\nfn main() {}");
    sandbox.write("testcases/a/1.in", "").write("testcases/a/1.out", "");
    sandbox.judge("a").exits(1).says(&["CE", "[dependencies]", "Cargo.toml"]);
    sandbox.write("Cargo.toml", "[package").judge("a").exits(2).says(&["Cargo.toml"]);
}

#[test]
fn a_crate_may_have_the_name_of_a_setting() {
    let sandbox = Sandbox::empty().unoptimised();
    library(&sandbox, "compare", "pub const IT: u32 = 7;");
    sandbox.write("judge.toml", "[dependencies]\ncompare = { path = 'compare' }");
    sandbox
        .write("A.rs", "fn main() { print!(\"{}\", compare::IT) }")
        .write("A1.in", "")
        .write("A1.out", "7");
    sandbox.judge("A.rs").exits(0);
}

#[test]
fn default_features_are_on_and_another_systems_crates_are_left_out() {
    let sandbox = Sandbox::empty().unoptimised();
    library(&sandbox, "size", "pub const IS_BIG: bool = cfg!(feature = \"big\");");
    sandbox.write("size/Cargo.toml", sandbox.read("size/Cargo.toml") + "[features]\nbig = []");
    let other = if cfg!(windows) { "unix" } else { "windows" };
    let tables = format!(
        "[features]\ndefault = ['fast']\nfast = ['size/big']\n[dependencies]\nsize.path = 'size'\n\
         [target.'cfg({other})'.dependencies]\nabsent.path = 'absent'\n\
         [[bin]]\nname = 'round-a'\npath = 'src/bin/a/main.rs'"
    );
    let main = format!(
        "#[cfg({other})] use absent;\nfn main() {{ print!(\"{{}}\", size::IS_BIG && cfg!(feature = \"fast\")) }}"
    );
    sandbox.write("Cargo.toml", MANIFEST.to_owned() + &tables).write("src/bin/a/main.rs", main);
    sandbox.write("tests/a/1.in", "").write("tests/a/1.out", "true");
    sandbox.judge("a").exits(0);
}
