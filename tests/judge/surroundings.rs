//! Neither the project's place nor the shell that starts the judge changes a verdict.

use crate::sandbox::*;

const AWKWARD: [&str; 3] = if cfg!(windows) {
    ["Round 1 (Div. 1, Div. 2)", "Day 1 'Кони' #$a=b", "-@x & %y"]
} else {
    ["Round 1 (Div. 1, Div. 2)", "Day 1: \"Кони\" #$a=b", "-@\\x"]
};

/// Copies the project and its problem to each awkward name, and judges it there twice.
fn passes_anywhere(sandbox: &Sandbox) {
    sandbox.remove("target");
    for name in AWKWARD {
        sandbox.copy(".", &format!("../{name}"));
        for folder in ["problems", "testdata"] {
            sandbox.rename(&format!("../{name}/{folder}/p"), &format!("../{name}/{folder}/{name}"));
        }
        (0..2).for_each(|_| _ = sandbox.judge_in(&format!("../{name}"), "LC_ALL=C").exits(0));
    }
}

#[test]
fn rust_builds_in_any_folder_and_with_any_cargo_settings() {
    let sandbox = Sandbox::with_solution("main.rs", "fn main() { print!(\"{}\", outer::v()); }");
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    let outer = "[lib]\ncrate-type = ['cdylib', 'rlib']\n[dependencies]\ninner.path = 'inner'";
    let version = sandbox.run("rustc -vV").stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    sandbox
        .write("outer/Cargo.toml", manifest("outer") + outer)
        .write("outer/src/lib.rs", "pub fn v() -> u8 { inner::v() }")
        .write("outer/inner/Cargo.toml", manifest("inner"))
        .write("outer/inner/src/lib.rs", "pub fn v() -> u8 { 1 }")
        .write("problems/p/problem.toml", "dependencies.outer.path = '../../outer'")
        .write(
            ".cargo/config.toml",
            format!("build.target = '{host}'\nprofile.release.panic = 'abort'"),
        )
        .case("a", "", "1");
    let new_layout = "RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT=true";
    sandbox.judge(&format!("{new_layout} CARGO_PROFILE_RELEASE_LTO=true")).exits(0);
    passes_anywhere(&sandbox);

    // Nor may the user's cache folder get in the way.
    sandbox.write("a, b/main.rs", ECHO_RS).write("a, b/1.in", "1").write("a, b/1.out", "1");
    let mut judge = sandbox.command("--solution main.rs --tests .");
    Ran::of(
        judge.current_dir(sandbox.path("a, b")).env("XDG_CACHE_HOME", sandbox.path("a, b/cache")),
    )
    .exits(0);
}

#[test]
fn cpp_may_include_itself_in_any_folder() {
    if !have("g++") {
        return;
    }
    let main = "#if !__INCLUDE_LEVEL__\n#include __FILE__\nint main() { printf(\"1\"); }\n#else\n#include <cstdio>\n#endif";
    let sandbox = Sandbox::with_solution("main.cpp", main);
    sandbox.case("a", "", "1").judge("").exits(0);
    let elsewhere = format!("../{}", AWKWARD[1]);
    sandbox.remove("target").copy(".", &elsewhere).judge_in(&elsewhere, "").exits(0);
}

#[test]
fn java_runs_in_any_folder_and_locale() {
    if !have("javac") {
        return;
    }
    // The large array shows that the heap is the judge's choice. Only the first run needs it.
    let main = "class Helper { static void main(int n) {} }\nclass Solution { public static void main(String... a) {\n\
                int[] zeros = new int[System.getenv(\"LARGE\") == null ? 8 : 45_000_000];\n\
                System.out.printf(\"%.2f é\", new java.util.Scanner(System.in).nextDouble() * Two.V + zeros[7]); } }";
    let sandbox = Sandbox::with_solution("Main.java", main);
    sandbox
        .write("problems/p/Two.java", "\u{feff}class Two { static int V = 2; }")
        .case("a", "1.25", "2.50 é");
    Ran::of(
        sandbox
            .command("LANG=de_DE.UTF-8 LARGE=1")
            .env("_JAVA_OPTIONS", "-Duser.language=de -Xmx20m"),
    )
    .exits(0);
    passes_anywhere(&sandbox);

    let sandbox = Sandbox::empty();
    sandbox
        .write("src/cf/B.java", "package cf; public class B { public static void main(String[] a) { System.out.print(H.V + lib.L.V); } }")
        .write("src/cf/H.java", "package cf; class H { static int V = 1; }")
        .write("src/lib/L.java", "package lib; public class L { public static int V = 1; }")
        .write("tests/1.in", "")
        .write("tests/1.out", "2");
    sandbox.judge("--solution src/cf/B.java --tests tests").exits(0);
    sandbox
        .write("src/cf/H.java", "package cf; class H {")
        .judge("--solution src/cf/B.java --tests tests")
        .exits(1)
        .says(&["\nsrc/cf/H.java:1"]);
}

#[test]
fn variables_that_change_a_runtime_are_not_inherited() {
    Sandbox::scripted()
        .case("a", "echo $PYTHONUNBUFFERED$NODE_OPTIONS$LC_NUMERIC $PYTHONPATH $MINE", "lib mine")
        .judge("PYTHONUNBUFFERED=1 NODE_OPTIONS=x LC_NUMERIC=de PYTHONPATH=lib MINE=mine")
        .exits(0);
}

#[test]
#[cfg(unix)]
fn a_signal_that_the_judge_ignores_is_not_ignored_by_a_solution() {
    crate::processes::in_shell()
        .case("a", "sh -c 'kill -USR1 $$' || echo killed", "killed")
        .shell("trap '' USR1; judge")
        .exits(0);
}

#[test]
#[cfg(unix)]
fn a_folder_that_a_case_locked_does_not_reach_the_next() {
    let sandbox = crate::processes::in_shell();
    sandbox
        .case("1", "mkdir -p a/b; touch a/b/c; chmod 0 a/b; chmod 500 a", "")
        .case("2", "ls -A; chmod 500 .", "")
        .case("3", "touch x && ls -A", "x");
    // Root may remove anything, unless it gives that up.
    let is_root = rustix::process::geteuid().is_root() && have("setpriv");
    let as_user =
        if is_root { "setpriv --bounding-set=-dac_override,-dac_read_search" } else { "" };
    sandbox.shell(&format!("{as_user} judge -j 1")).exits(0);
    assert_eq!(sandbox.path("target/judge/scratch").read_dir().unwrap().count(), 0);
}

#[test]
fn a_full_disk_is_not_the_solutions_fault() {
    let sandbox = Sandbox::with_solution("main.rs", ECHO_RS);
    let full = "echo 'error: could not write output: No space left on device' >&2; exit 1";
    sandbox.case("a", "", "").tool("rustc", full);
    sandbox.judge("").exits(2).says(&["JE", "free some space"]);
}

#[test]
#[cfg(unix)]
fn having_no_threads_is_no_panic() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "1").case("b", "1", "1");
    // No system can give a thread a stack of this size.
    let starved = |args: &str| sandbox.judge(&format!("RUST_MIN_STACK=9000000000000000 {args}"));
    starved("-j 2").exits(0);
    starved("--watch").exits(2).says(&["cannot start to watch"]);
    starved("listen --port 0").exits(2).says(&["cannot start to listen"]);
}
