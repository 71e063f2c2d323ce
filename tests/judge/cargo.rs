//! Sources that Cargo builds.

use crate::sandbox::*;

/// Writes a package whose name is that of its folder.
fn package(sandbox: &Sandbox, folder: &str, tables: &str) {
    let name = folder.rsplit('/').next().unwrap();
    let head = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    sandbox.write(&format!("{folder}/Cargo.toml"), head + tables);
}

fn library(sandbox: &Sandbox, folder: &str, tables: &str, code: &str) {
    package(sandbox, folder, tables);
    sandbox.write(&format!("{folder}/src/lib.rs"), code);
}

/// Gives a package a binary that prints a value, and a case that expects some text.
fn binary(sandbox: &Sandbox, folder: &str, name: &str, value: &str, expected: &str) {
    sandbox
        .write(
            &format!("{folder}/src/bin/{name}.rs"),
            format!("fn main() {{ print!(\"{{:?}}\", {value}) }}"),
        )
        .write(&format!("{folder}/tests/{name}/1.in"), "")
        .write(&format!("{folder}/tests/{name}/1.out"), expected);
}

/// Makes each call of Cargo add its command to the file `calls`.
#[cfg(unix)]
fn log_calls(sandbox: &Sandbox) {
    let script = format!("#!/bin/sh\necho $1 >> \"$BOX/calls\"\nexec '{}' \"$@\"", env!("CARGO"));
    sandbox.executable("bin/cargo", &script).write("calls", "");
}

const LEAF: &str =
    "pub const ON: bool = cfg!(feature = \"wide\"); pub const HOME: bool = cfg!(home);";

/// Judges and bundles a binary against what it prints when Cargo alone builds it.
fn agrees_with_cargo(sandbox: &Sandbox, folder: &str, value: &str, bundles: bool) {
    library(sandbox, "leaf", "[features]\nwide = []", LEAF);
    binary(sandbox, folder, "a", value, "");
    let mut cargo = sandbox.program("cargo");
    cargo.args(["run", "--quiet", "--release", "--bin", "a"]).current_dir(sandbox.path(folder));
    cargo.env("CARGO_TARGET_DIR", sandbox.path("../by-hand")).env_remove("RUSTFLAGS");
    // Under Wine, this names the command that starts Wine.
    cargo.env_remove("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER");
    sandbox.write(&format!("{folder}/tests/a/1.out"), Ran::of(&mut cargo).exits(0).stdout);
    sandbox.judge(&format!("{folder}/a")).exits(0).says(&["1 AC"]);
    if bundles {
        sandbox.judge(&format!("bundle {folder}/a")).exits(0);
    }
    assert!(!sandbox.has(&format!("{folder}/target")));
}

#[test]
fn features_are_those_that_cargo_chooses() {
    let sandbox = Sandbox::empty();
    let plain = "[dependencies]\nleaf.path = '../leaf'\n";
    let wide = "leaf = { path = '../leaf', features = ['wide'] }\n";
    library(&sandbox, "mid", &format!("[dependencies]\n{wide}"), "");
    for (folder, tables) in [
        ("plain", plain.to_owned()),
        ("sibling", format!("{plain}mid.path = '../mid'")),
        ("system", format!("{plain}[target.'cfg(any(unix, windows))'.dependencies]\n{wide}")),
        ("elsewhere", format!("{plain}[target.'cfg(target_os = \"none\")'.dependencies]\n{wide}")),
        ("testing", format!("{plain}[dev-dependencies]\n{wide}")),
        ("implied", format!("{plain}leaf.optional = true\n[features]\ndefault = ['leaf/wide']")),
    ] {
        package(&sandbox, folder, &tables);
        agrees_with_cargo(&sandbox, folder, "(leaf::ON, cfg!(feature = \"leaf\"))", true);
    }
}

#[test]
fn workspaces_patches_profiles_and_configuration_apply_as_under_cargo() {
    let sandbox = Sandbox::empty();
    let workspace = "[workspace]\nmembers = ['one', 'two']\nresolver = '2'\n\
                     [workspace.dependencies]\nrenamed = { path = '../leaf', package = 'leaf' }";
    sandbox.write("space/Cargo.toml", workspace);
    library(
        &sandbox,
        "space/two",
        "[dependencies]\nrenamed = { workspace = true, features = ['wide'] }",
        "",
    );
    let nested = "pub mod math { pub mod primes; }";
    library(&sandbox, "space/one", "[dependencies]\nrenamed.workspace = true", nested);
    sandbox.write("space/one/src/math/primes.rs", "pub const ON: bool = renamed::ON;");
    agrees_with_cargo(&sandbox, "space/one", "one::math::primes::ON", true);

    package(
        &sandbox,
        "patched",
        "[dependencies]\nleaf = '0.1'\n[patch.crates-io]\nleaf.path = '../leaf'",
    );
    sandbox.write(
        "patched/.cargo/config.toml",
        "net.offline = true\nbuild.rustflags = ['--cfg', 'home']",
    );
    agrees_with_cargo(&sandbox, "patched", "(leaf::HOME, cfg!(home))", false);

    package(&sandbox, "profiled", "[profile.release]\ndebug-assertions = true\npanic = 'abort'");
    agrees_with_cargo(
        &sandbox,
        "profiled",
        "(cfg!(debug_assertions), cfg!(panic = \"abort\"))",
        false,
    );
}

#[test]
fn a_build_script_runs_again_when_what_it_reads_is_put_back() {
    let sandbox = Sandbox::empty();
    let script = |said: &str| {
        format!(
            "fn main() {{ {said} print!(\"cargo:rustc-env=V={{}}\\n\", std::fs::read_to_string(\"value\").unwrap()) }}"
        )
    };
    for (folder, said) in
        [("silent", ""), ("telling", "println!(\"cargo:rerun-if-changed=value\");")]
    {
        package(&sandbox, folder, "");
        sandbox
            .write(&format!("{folder}/build.rs"), script(said))
            .write(&format!("{folder}/value"), "1");
        agrees_with_cargo(&sandbox, folder, "(env!(\"V\"), env!(\"CARGO_PKG_VERSION\"))", false);
        sandbox
            .rewrite_unnoticed(&format!("{folder}/value"), "2")
            .judge(&format!("{folder}/a"))
            .exits(1);
    }
}

#[test]
fn contests_share_a_crates_build_and_a_damaged_one_is_made_again() {
    let sandbox = Sandbox::empty();
    library(&sandbox, "used", "", "pub fn six() -> u32 { 6 }");
    for round in ["r1", "r2"] {
        package(&sandbox, round, "[dependencies]\nused.path = '../used'");
        // `gen` is a keyword from edition 2024 on.
        binary(&sandbox, round, "a", "{ let gen = used::six(); gen }", "6");
    }
    sandbox.judge_in("r1", "a").exits(0).says(&["1 AC"]);
    let built_at = |file: &String| sandbox.path(file).metadata().unwrap().modified().unwrap();
    let libraries = || Vec::from_iter(sandbox.find("../cache", ".rlib").iter().map(built_at));
    let first = libraries();
    sandbox.judge("r2/a").exits(0);
    assert!(first.len() == 1 && libraries() == first && sandbox.has("r2/Cargo.lock"));

    sandbox.find("../cache", ".rlib").iter().for_each(|file| _ = sandbox.write(file, ""));
    binary(&sandbox, "r2", "b", "used::six()", "6");
    sandbox.judge("r2/b").exits(0);
}

#[test]
fn packages_of_one_name_never_get_each_others_builds() {
    let sandbox = Sandbox::empty();
    for number in ["1", "2", "3"] {
        let folder = format!("{number}/round");
        library(&sandbox, &folder, "", &format!("pub fn n() -> u8 {{ {number} }}"));
        binary(&sandbox, &folder, "a", &format!("round::n() * 10 + {number}"), &number.repeat(2));
    }
    sandbox.judge("").exits(0).says(&["3 AC"]);
    binary(&sandbox, "1/round", "b", "round::n()", "1");
    sandbox.judge("").exits(0).says(&["4 AC"]);
}

#[test]
fn a_file_that_is_put_back_with_its_old_date_counts() {
    let sandbox = Sandbox::empty();
    library(&sandbox, "kit", "", "pub fn f() -> u8 { 2 }");
    // A build that fails still leaves its library behind.
    binary(&sandbox, "kit", "a", "kit::g()", "2");
    sandbox.judge("kit/a").exits(1).says(&["CE", "a.rs:1"]);
    sandbox.rewrite_unnoticed("kit/src/lib.rs", "pub fn g() -> u8 { 2 }").judge("kit/a").exits(0);
    binary(&sandbox, "kit", "b", "kit::g()", "2");
    sandbox.rewrite_unnoticed("kit/src/lib.rs", "pub fn g() -> u8 { 1 }");
    sandbox.judge("kit").exits(1).says(&["2 WA"]);
    sandbox
        .rewrite_unnoticed("kit/src/bin/a.rs", "fn main() { print!(\"2\") }")
        .judge("kit/a")
        .exits(0);
}

#[test]
fn the_judges_macro_is_defined_and_debug_checks_the_library_too() {
    let sandbox = Sandbox::empty();
    library(&sandbox, "kit", "", "pub fn square(a: i32) -> i32 { a * a }");
    let value = "(cfg!(ONLINE_JUDGE), cfg!(LOCAL), kit::square(std::hint::black_box(65536)))";
    binary(&sandbox, "kit", "a", value, "(true, false, 0)");
    assert_eq!(sandbox.judge("kit/a").exits(0).stderr, "");
    sandbox.judge("kit/a --local").exits(1).says(&["(false, true, 0)"]);
    sandbox.judge("kit/a --debug").exits(1).says(&["RE", "overflow", "a.rs:1", "b a::main"]);
}

#[test]
fn only_the_users_own_code_is_a_ce_and_cargos_trouble_is_a_je() {
    let sandbox = Sandbox::empty();
    library(&sandbox, "kit", "", "");
    binary(&sandbox, "kit", "a", "proconio::X", "");
    let judge = || sandbox.judge_in("kit", "a");
    judge().exits(1).says(&["CE", "under [dependencies] in Cargo.toml"]);
    sandbox.write("kit/src/lib.rs", "broken");
    judge().exits(1).says(&["CE", "lib.rs:1"]);

    sandbox.write("kit/.cargo/config.toml", "net.offline = true");
    library(&sandbox, "kit", "[dependencies]\nno-such-crate-anywhere = '1'", "");
    judge().exits(2).says(&["JE", "no-such-crate-anywhere", "offline"]);
    library(&sandbox, "kit", "", "");
    sandbox.write("kit/build.rs", "fn main() { panic!(\"out of luck\") }");
    judge().exits(2).says(&["JE", "out of luck"]);
    sandbox.write("kit/Cargo.toml", "[package");
    judge().exits(2).says(&["Cargo cannot read Cargo.toml"]);
    sandbox.judge("kit/a").exits(2).says(&["Cargo cannot read kit/Cargo.toml"]);
    sandbox.tool("cargo", "echo error: toolchain 1.0 is not installed >&2; exit 1");
    sandbox.judge("").exits(2).says(&["JE", "toolchain 1.0 is not installed"]);
}

#[test]
fn watching_goes_on_once_a_library_is_mended() {
    let sandbox = Sandbox::empty();
    library(&sandbox, "kit", "", "pub mod late;");
    package(&sandbox, "round", "[dependencies]\nkit.path = '../kit'");
    binary(&sandbox, "round", "a", "kit::late::IT", "1");
    let _judge = sandbox.start("round/a --watch");
    sandbox.wait_for("log", "watching for changes", 1);
    sandbox.write("kit/src/late.rs", "pub const IT: u8 = 1;").wait_for(
        "log",
        "watching for changes",
        2,
    );
    sandbox.wait_for("log", "passed", 1);
    sandbox.write("kit/Cargo.toml", "[package").wait_for("log", "not fully judged", 1);
    package(&sandbox, "kit", "");
    sandbox.wait_for("log", "passed", 2);
}

#[test]
fn the_binaries_are_those_that_cargo_lists() {
    let sandbox = Sandbox::empty();
    package(&sandbox, "kit", "autobins = false\n[[bin]]\nname = 'kit-a'\npath = 'src/bin/a.rs'");
    ["a", "helper"].iter().for_each(|name| binary(&sandbox, "kit", name, "1", "1"));
    sandbox.judge_in("kit", "helper").exits(2).says(&["no problem `helper`"]);
    package(&sandbox, "kit", "");
    sandbox.judge_in("kit", "").exits(0).says(&["2 AC"]);
}

#[test]
#[cfg(unix)]
fn cargo_is_asked_about_a_package_once_and_not_at_all_if_nothing_has_changed() {
    let sandbox = Sandbox::empty();
    for round in ["r1", "r2", "r3"] {
        package(&sandbox, round, "");
        ["a", "b"].iter().for_each(|name| binary(&sandbox, round, name, "1", "1"));
    }
    log_calls(&sandbox);
    (0..2).for_each(|_| _ = sandbox.judge("").exits(0).says(&["6 AC"]));
    assert_eq!(sandbox.read("calls"), "metadata\n".repeat(3) + &"rustc\n".repeat(6));
}

#[test]
#[cfg(unix)]
fn a_projects_problems_and_examples_are_built_without_its_package() {
    let sandbox = Sandbox::shipped().unoptimised();
    let checkout = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    sandbox.write("Cargo.toml", std::fs::read(checkout.join("Cargo.toml")).unwrap());
    log_calls(&sandbox);
    sandbox.judge("examples/cses-3218.rs").exits(0);
    sandbox.judge("knight-walk/sample-1 --solution problems/knight-walk/brute.rs").exits(0);
    assert_eq!(sandbox.read("calls"), "");
}

#[test]
fn a_lone_source_with_dependencies_keeps_the_users_own_options() {
    let sandbox = Sandbox::empty();
    // A crate may have the name of a setting.
    library(&sandbox, "compare", "", "pub const IT: u32 = 7;");
    let main = "fn main() { let gen = compare::IT; print!(\"{gen} {}\", cfg!(all(mine, flag))) }";
    sandbox.write("A.rs", main).write("A1.in", "").write("A1.out", "7 true");
    let settings = |compile: &str| {
        let language = format!("[languages.rust]\ncompile = '{compile}'\nflags = '--cfg flag'\n");
        sandbox.write("judge.toml", language + "[dependencies]\ncompare = { path = 'compare' }")
    };
    settings("rustc --edition 2021 --cfg mine {source} -o {binary}").judge("A.rs").exits(0);
    settings("actor {source}").judge("A.rs").exits(2).says(&["start `compile` with `rustc`"]);
}

#[test]
fn a_source_of_an_older_edition_is_told_the_setting() {
    let sandbox = Sandbox::with_solution("main.rs", "fn main() { let gen = 1; print!(\"{gen}\") }");
    sandbox.case("a", "", "1").judge("").exits(1).says(&["languages.rust.standard = \"2021\""]);
    sandbox.write("judge.toml", "languages.rust.standard = \"2021\"").judge("").exits(0);
}
