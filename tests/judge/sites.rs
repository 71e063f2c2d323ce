//! A problem's `url` brings the rules of its site.

use crate::sandbox::*;

const KATTIS: &str = "url = 'https://open.kattis.com/problems/x'\n";
const CODEFORCES: &str = "url = 'https://codeforces.com/contest/1/problem/A'\n";
const ATCODER: &str = "url = 'https://atcoder.jp/contests/abc001/tasks/abc001_1'\n";

fn printing_seven(file: &str, code: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .write(file, code)
        .write("A1.in", "")
        .write("A1.out", "7")
        .write("A.problem.toml", settings);
    sandbox
}

#[test]
fn kattis_defines_no_macro_for_the_solution_and_the_screen_says_so() {
    if !have("gcc") {
        return;
    }
    let header = "#ifdef ONLINE_JUDGE\n#define N 7\n#else\n#define N 0\n#endif\n";
    let code = "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\", N); }";
    let sandbox = printing_seven("A.c", code, CODEFORCES);
    sandbox.write("n.h", header).write("A_brute.c", code).judge("a").exits(0);
    sandbox.write("A.problem.toml", KATTIS);
    for command in ["a", "bundle a"] {
        sandbox.judge(command).exits(1).says(&["Kattis does not define ONLINE_JUDGE"]);
    }
    sandbox.feed("1", "add a").exits(0).says(&["│ 7"]);
    sandbox.write("judge.toml", "languages.c.macros = 'ONLINE_JUDGE'").judge("bundle a").exits(0);
    sandbox.remove("judge.toml").write("n.h", "#define N 8\n");
    assert!(!sandbox.judge("a").exits(1).stdout.contains("Kattis"));
}

#[test]
fn the_users_standard_wins_until_the_file_is_to_be_sent() {
    let code = "fn main() { if let Some(n) = Some(7) && n > 0 { print!(\"{n}\") } }";
    let sandbox = printing_seven("A.rs", code, KATTIS);
    sandbox.judge("a").exits(1).says(&["CE", "Kattis's standard, 2021"]);
    sandbox.write("judge.toml", "languages.rust.standard = '2024'").judge("a").exits(0);
    sandbox.judge("bundle a").exits(1).says(&["CE", "Kattis's Rust 2021"]);
    sandbox.write("A.problem.toml", CODEFORCES).judge("bundle a").exits(0).says(&["Rust 2024"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_compiler_that_is_older_than_the_sites_still_checks_the_bundle() {
    if have("g++") {
        let code = "#include <cstdio>\nint main() { puts(\"7\"); }";
        let settings = "[languages.cpp]\nstandard = 'gnu++14'\ncompile = 'old-g++ -std={standard} {source} -o {binary}'";
        let sandbox = printing_seven("A.cpp", code, &[CODEFORCES, settings].concat());
        sandbox.executable(
            "bin/old-g++",
            "#!/bin/sh\ncase $* in *++20*) exit 1; esac; exec g++ \"$@\"",
        );
        sandbox
            .judge("bundle a")
            .exits(0)
            .says(&["G++20 (64 bit), checked with old-g++ as gnu++14"]);
    }
}

#[test]
fn the_stack_is_the_sites() {
    if have("javac") {
        let code = "public class A { static int f(int n) { return n == 0 ? 7 : f(n - 1) + f(0) - 7; }\n\
                    public static void main(String[] a) { System.out.print(f(6_000_000)); } }";
        let limits = "memory-limit = 2048\ntime-limit = 30\n";
        let sandbox = printing_seven("A.java", code, limits);
        sandbox.judge("a").exits(0);
        sandbox.write("A.problem.toml", [KATTIS, limits].concat());
        sandbox.judge("a").exits(1).says(&["RE", "Kattis's stack", "64"]);
    }
}

#[test]
fn a_file_that_the_site_would_refuse_is_not_sent() {
    let code =
        format!("fn main() {{ print!(\"{{}}\", \"{}\".len() / 10000) }}", "x".repeat(70_000));
    let sandbox = printing_seven("A.rs", &code, CODEFORCES);
    let submit = "submit a --no-verify --submit-command 'up {file}'";
    sandbox
        .tool("up", "cat $1 > $BOX/sent")
        .judge(submit)
        .exits(1)
        .says(&["Codeforces takes at most"]);
    assert!(!sandbox.has("sent"));
    let sent = sandbox.write("A.problem.toml", ATCODER).judge(submit).exits(0).says(&["AtCoder"]);
    assert!(!sent.stderr.contains("64 KB"));

    sandbox
        .write("acl/Cargo.toml", "[package]\nname = 'ac-library-rs'\nedition = '2021'")
        .write("acl/src/lib.rs", "pub const N: u8 = 3 + 4;")
        .write("A.rs", "#[cfg(atcoder)] fn main() { print!(\"{}\", ac_library_rs::N) }")
        .write("judge.toml", "dependencies.ac-library-rs.path = 'acl'");
    let bundled = sandbox.judge("bundle a").exits(0).says(&["needs ac-library-rs"]);
    assert!(!bundled.stdout.contains("3 + 4"));
    sandbox
        .write("A.rs", "fn main() { print!(\"{}\", ac_library_rs::N) }")
        .write("A.problem.toml", CODEFORCES);
    sandbox.judge("bundle a").exits(0).says(&["3 + 4"]);
    sandbox.judge("bundle a --provided ac-library-rs").exits(1).says(&["Codeforces does not have"]);
}

#[test]
fn atcoder_has_its_own_library_and_no_header_that_is_only_named_so() {
    if have("g++") {
        let code = "#include <cstdio>\n#include <atcoder/dsu>\n#include \"atcoder.h\"\n\
                    int main() { printf(\"%d\", THEIRS + MINE); }";
        let sandbox =
            printing_seven("A.cpp", code, &[ATCODER, "languages.cpp.flags = '-I acl'"].concat());
        sandbox
            .write("acl/atcoder/dsu", "#define THEIRS 3\n")
            .write("atcoder.h", "#define MINE 4\n");
        sandbox.judge("bundle a").exits(0).says(&[
            "<atcoder/dsu>",
            "#define MINE",
            "needs atcoder from",
        ]);
    }
}

#[test]
fn a_git_dependency_is_inlined() {
    if have("git") {
        let sandbox = printing_seven("A.rs", "fn main() { print!(\"{}\", mine::N) }", CODEFORCES);
        sandbox
            .write("mine/Cargo.toml", "[package]\nname = 'mine'\nedition = '2021'")
            .write("mine/src/lib.rs", "pub const N: u8 = 3 + 4;");
        for command in
            ["init", "add .", "-c user.name=x -c user.email=x@example.invalid commit -m x"]
        {
            sandbox.run(&format!("git -C mine {command}")).exits(0);
        }
        let url = sandbox.path("mine").display().to_string().replace('\\', "/");
        sandbox.write(
            "judge.toml",
            format!("dependencies.mine.git = 'file:///{}'", url.trim_start_matches('/')),
        );
        let mut command = sandbox.command("bundle a");
        Ran::of(command.env("CARGO_HOME", sandbox.path(".cargo-home"))).exits(0).says(&["3 + 4"]);
    }
}

#[cfg(unix)]
#[test]
fn a_bundle_is_built_by_the_compiler_that_the_solutions_folder_chooses() {
    let sandbox = printing_seven("A.rs", "#[cfg(not(old))] fn main() { print!(\"7\") }", "");
    let proxy =
        "#!/bin/sh\n[ -e pinned ] && set -- --cfg old \"$@\"\nPATH=${PATH#*:} exec rustc \"$@\"";
    sandbox.executable("bin/rustc", proxy).write("pinned", "");
    sandbox.judge("a").exits(1);
    sandbox.judge("bundle a").exits(1).says(&["CE"]);
}
