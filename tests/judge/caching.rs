//! A cached verdict always equals a fresh one.

use crate::sandbox::*;

const PRINT_V: &str = "int printf(const char *, ...);\nint main() { printf(\"%d\", V); }";

fn in_c(includes: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.c", &format!("{includes}\n{PRINT_V}"));
    sandbox.write("problems/p/problem.toml", format!("languages.c.flags = '{flags}'"));
    sandbox.case("a", "", "1").write("lib/v.h", "#define V 1");
    sandbox
}

/// It passes, and once `path` has this content it prints 2. `variables` are set for both runs.
#[track_caller]
fn notices(sandbox: &Sandbox, variables: &str, (path, content): (&str, &str)) {
    sandbox.judge(variables).exits(0);
    sandbox.write(path, content).judge(variables).exits(1).says(&["got \"2\""]);
}

/// It passes with the first variables, and prints 2 with the second.
#[track_caller]
fn notices_variables(sandbox: &Sandbox, before: &str, after: &str) {
    sandbox.judge(before).exits(0);
    sandbox.judge(after).exits(1).says(&["got \"2\""]);
}

#[test]
fn a_header_counts_however_it_was_found() {
    if !have("gcc") {
        return;
    }
    let edit = ("lib/v.h", "#define V 2");
    notices(&in_c("#include <v.h>", "-isystem lib"), "", edit);
    notices(&in_c("#include <v.h>", ""), "C_INCLUDE_PATH=lib", edit);
    notices(&in_c("", "-include lib/v.h"), "", edit);
    let marked = in_c("#include \"outer.h\"", "-Ilib");
    notices(marked.write("lib/outer.h", "#pragma GCC system_header\n#include \"v.h\""), "", edit);
    let two_sources = in_c("#include <v.h>", "-Ilib {folder}/grader.c");
    notices(two_sources.write("problems/p/grader.c", "int unused;"), "", edit);
    let graded = in_c("extern int V;", "-Ilib {folder}/grader.c");
    notices(
        graded.write(
            "problems/p/grader.c",
            "#undef V\n#include <v.h>\nenum { it = V };\n#undef V\nint V = it;",
        ),
        "",
        edit,
    );
}

#[test]
fn a_header_that_would_now_be_found_first_counts() {
    if !have("gcc") {
        return;
    }
    let create = |path| (path, "#define V 2");
    notices(&in_c("#include \"v.h\"", "-I lib"), "", create("problems/p/v.h"));
    notices(&in_c("#include <v.h>", "-I not/yet -I lib"), "", create("not/yet/v.h"));
    notices(&in_c("#define H \"v.h\"\n#include H", "-I lib"), "", create("problems/p/v.h"));
    let asks = |name: &str| {
        format!(
            "#define H \"x/v.h\"\n#if __has_include({name})\n#include H\n#else\n#define V 1\n#endif"
        )
    };
    notices(&in_c(&asks("\"x/v.h\""), ""), "", create("problems/p/x/v.h"));
    notices(&in_c(&asks("H"), ""), "", create("problems/p/x/v.h"));
}

#[test]
fn variables_libraries_and_response_files_count() {
    if !have("gcc") {
        return;
    }
    let sandbox = in_c("#include <v.h>", "");
    sandbox.write("other/v.h", "#define V 2");
    notices_variables(&sandbox, "CPATH=lib", "CPATH=other");
    notices(in_c("", "@flags").write("flags", "-DV=1"), "", ("flags", "-DV=2"));
    let sandbox = in_c("extern int V;", "-Llib -lv");
    for (value, status) in [(1, 0), (2, 1)] {
        sandbox.write("v.c", format!("int V = {value};")).run("gcc -c v.c").exits(0);
        sandbox.run("ar r lib/libv.a v.o").exits(0);
        sandbox.judge("").exits(status);
    }
    #[cfg(unix)]
    notices_variables(in_c("", "").tool("gcc", "hidden gcc -DV=$ANY $*"), "ANY=1", "ANY=2");

    let main = "fn main() { print!(\"{}\", 1 + option_env!(\"LOCAL\").iter().count()); }";
    notices_variables(Sandbox::with_solution("main.rs", main).case("a", "", "1"), "", "LOCAL=x");
}

#[test]
fn a_local_crate_counts_even_with_its_old_modification_time() {
    let sandbox = Sandbox::with_solution("main.rs", "fn main() { print!(\"{}\", lib::V); }");
    sandbox
        .write("lib/Cargo.toml", "[package]\nname = 'lib'\nedition = '2021'")
        .write("lib/src/lib.rs", "pub const V: u8 = 1;")
        .write("problems/p/problem.toml", "dependencies.lib.path = '../../lib'");
    sandbox.case("a", "", "1").judge("").exits(0);
    sandbox
        .rewrite_unnoticed("lib/src/lib.rs", "pub const V: u8 = 2;")
        .judge("")
        .exits(1)
        .says(&["got \"2\""]);
}

#[test]
fn a_compiler_that_lists_nothing_runs_every_time_unless_told_what_it_reads() {
    let sandbox = Sandbox::with_solution("main.x", "");
    let table = "[languages.x]\nextensions = ['x']\nrun = 'actor {binary}'\n\
                 compile = ['actor', '-c', 'echo >> calls; cat far/value > $1', '{binary}']\n";
    sandbox
        .write("judge.toml", table)
        .write("far/value", "echo 1")
        .write("calls", "")
        .case("a", "", "1");
    notices(&sandbox, "", ("far/value", "echo 2"));
    sandbox.write("judge.toml", format!("{table}reads = 'far'")).write("far/value", "echo 1");
    sandbox.judge("").exits(0);
    notices(&sandbox, "", ("far/value", "echo 2"));
    assert_eq!(sandbox.read("calls").len(), 2 + 2);
}

#[test]
fn a_build_in_use_outlives_any_number_of_newer_ones_and_old_ones_go_afterwards() {
    let sandbox = Sandbox::with_solution("main.x", "echo waiting > $BOX/state; await $BOX/go");
    let table = "[languages.x]\nextensions = ['x']\nrun = 'actor {binary}'\n\
                 compile = ['actor', '-c', 'cat $1 > $2', '{source}', '{binary}']";
    sandbox.write("judge.toml", table).case("1", "", "").case("2", "", "");
    let mut first = sandbox.start("-j 1 --time-limit 600");
    sandbox.wait_for("state", "waiting", 1);
    for edit in 0..12 {
        sandbox.write("problems/p/main.x", format!("# {edit}")).judge("").exits(0);
    }
    sandbox.write("go", "");
    assert!(first.0.wait().unwrap().success(), "{}", sandbox.read("log"));
    let [program] = &sandbox.names("target/judge/builds")[..] else {
        panic!("one program was built")
    };
    assert_eq!(sandbox.names(&format!("target/judge/builds/{program}")).len(), 8);
}

/// It prints `output`, whichever builds the cache holds by now.
#[track_caller]
fn prints(sandbox: &Sandbox, variables: &str, output: &str) {
    sandbox.case("a", "", output).judge(variables).exits(0);
}

#[test]
fn a_series_of_edits_in_cpp_never_brings_back_a_stale_build() {
    if !have("g++") {
        return;
    }
    let main = "#include \"a.h\"\n#include <b.h>\n#if __has_include(\"c.h\")\n#include \"c.h\"\n#else\n#define C 0\n#endif\n\
                extern \"C\" int printf(const char *, ...);\nint main() { printf(\"%d%d%d%d\", A, B, C, D); }";
    let sandbox = Sandbox::with_solution("main.cpp", main);
    sandbox
        .write("problems/p/problem.toml", "languages.cpp.flags = '-I first -isystem last'")
        .write("last/a.h", "#define A 1\n#include \"deep/d.h\"")
        .write("one/b.h", "#define B 1")
        .write("two/b.h", "#define B 2")
        .write("one/deep/d.h", "#define D 1")
        .write("two/deep/d.h", "#define D 2");
    let (one, two) = ("CPLUS_INCLUDE_PATH=one", "CPLUS_INCLUDE_PATH=two");
    prints(&sandbox, one, "1101");
    prints(&sandbox, two, "1202");
    // A header that only another header includes is hidden by one beside that header.
    prints(sandbox.write("last/deep/d.h", "#define D 3"), two, "1203");
    prints(&sandbox, one, "1103");
    // A hidden header changes, and then comes to light: the first build must not be used again.
    prints(sandbox.write("one/deep/d.h", "#define D 4"), one, "1103");
    prints(sandbox.remove("last/deep/d.h"), one, "1104");
    prints(sandbox.write("first/b.h", "#define B 5"), one, "1504");
    // A header that was only asked about appears, is hidden, comes to light and goes.
    prints(sandbox.write("first/c.h", "#define C 6"), one, "1564");
    prints(sandbox.write("problems/p/c.h", "#define C 7"), one, "1574");
    prints(sandbox.remove("problems/p/c.h"), one, "1564");
    prints(sandbox.remove("first/c.h").remove("first/b.h"), one, "1104");
    prints(sandbox.write("problems/p/a.h", "#define A 8\n#include \"deep/d.h\""), one, "8104");
}

#[test]
fn a_series_of_edits_in_rust_never_brings_back_a_stale_build() {
    let main =
        "mod a;\nfn main() { print!(\"{}{}{}\", a::b::V, include_str!(\"t.txt\"), env!(\"IT\")); }";
    let sandbox = Sandbox::with_solution("main.rs", main).unoptimised();
    sandbox
        .write("problems/p/a.rs", "pub mod b;")
        .write("problems/p/a/b.rs", "pub const V: u8 = 1;")
        .write("problems/p/t.txt", "1");
    prints(&sandbox, "IT=x", "11x");
    prints(&sandbox, "IT=y", "11y");
    prints(sandbox.write("problems/p/t.txt", "2"), "IT=y", "12y");
    // No file that was read has changed, but a module may not be in both of its places.
    sandbox.write("problems/p/a/b/mod.rs", "pub const V: u8 = 9;");
    sandbox.judge("IT=y").exits(1).says(&["CE"]);
    prints(sandbox.remove("problems/p/a/b/mod.rs"), "IT=y", "12y");
    prints(sandbox.write("problems/p/a/b.rs", "pub const V: u8 = 3;"), "IT=y", "32y");
    prints(&sandbox, "IT=x", "32x");
}

#[test]
fn a_series_of_edits_in_java_never_brings_back_a_stale_build() {
    if !have("javac") {
        return;
    }
    let main = "import other.*;\nclass Main { public static void main(String[] a) { \
                System.out.print(100 * Solver.far() + 10 * Brute.V + Near.V); } }";
    let class = |package: &str, name: &str, v: u8| {
        format!("{package} public class {name} {{ public static int V = {v}; }}")
    };
    let sandbox = Sandbox::with_solution("Main.java", main);
    let write = |file: &str, code: String| sandbox.write(&format!("problems/p/{file}.java"), code);
    // Where the disk ignores letter case, `solver` must not be taken for a class.
    write(
        "Solver",
        "class Solver { static int far() { int solver = util.Far.V; return solver; } }".to_owned(),
    );
    write("util/Far", class("package util;", "Far", 1));
    write("Brute", class("", "Brute", 1));
    write("other/Near", class("package other;", "Near", 1));
    prints(&sandbox, "", "111");
    // A class that only another class mentions, and one that is named like a helper.
    prints(write("util/Far", class("package util;", "Far", 2)), "", "211");
    prints(write("Brute", class("", "Brute", 3)), "", "231");
    // A class of the solution's own package hides an imported one, which changes meanwhile.
    prints(write("Near", class("", "Near", 4)), "", "234");
    write("other/Near", class("package other;", "Near", 5));
    prints(sandbox.remove("problems/p/Near.java"), "", "235");
}

#[test]
fn a_nearer_header_is_noticed_whatever_comes_before_the_include() {
    if !have("gcc") {
        return;
    }
    for start in ["\u{feff}", "/* first */ "] {
        let main = format!("{start}#include \"v.h\"\nint main() {{ return V; }}");
        let sandbox = Sandbox::with_solution("main.c", &main);
        sandbox.write("judge.toml", "languages.c.flags = '-I lib'").write("lib/v.h", "#define V 0");
        sandbox.case("a", "", "").judge("").exits(0);
        sandbox.write("problems/p/v.h", "#define V 1").judge("").exits(1);
    }
}
