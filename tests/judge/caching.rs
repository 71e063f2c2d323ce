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

/// A project, and the files that may be created, changed and deleted in it. `§` in a file's content
/// stands for a random digit.
struct Edits {
    main: (&'static str, &'static str),
    settings: &'static str,
    /// The first `always` of them are never deleted.
    files: &'static [(&'static str, &'static str)],
    always: usize,
    variable: (&'static str, &'static [&'static str]),
    rounds: usize,
}

fn cached_equals_fresh(edits: &Edits) {
    let mut state = 2026_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let sandbox = Sandbox::with_solution(edits.main.0, edits.main.1);
    sandbox.case("a", "", "never").write("problems/p/problem.toml", edits.settings);
    for (path, content) in &edits.files[..edits.always] {
        sandbox.write(path, content.replace('§', "0"));
    }
    let (name, values) = edits.variable;
    let mut value = values[0];
    let (mut results, mut chosen) = (Vec::new(), 0);
    for round in 0..edits.rounds {
        let result = || {
            let ran = Ran::of(sandbox.command("--format json").env(name, value));
            let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
            let problem = &json["problems"][0];
            format!("{} {}", problem["verdict"], problem["cases"][0]["message"])
        };
        let cached = result();
        sandbox.rename("target", "kept");
        assert_eq!(cached, result(), "round {round}");
        sandbox.remove("target").rename("kept", "target");
        // A file that broke the build goes again, or it would hide the edits that follow.
        if !cached.starts_with("\"CE") {
            chosen = below(edits.files.len() + 1);
        }
        results.push(cached);
        match edits.files.get(chosen) {
            None => value = values[below(values.len())],
            Some((path, _)) if chosen >= edits.always && sandbox.has(path) => {
                std::fs::remove_file(sandbox.path(path)).unwrap();
            }
            Some((path, content)) => {
                _ = sandbox.write(path, content.replace('§', &(1 + below(9)).to_string()))
            }
        }
    }
    results.dedup();
    assert!(results.len() > edits.rounds / 3, "too few edits mattered: {results:?}");
}

#[test]
fn random_edits_in_cpp() {
    if !have("g++") {
        return;
    }
    let main = "#include \"a.h\"\n#include <b.h>\n#if __has_include(\"c.h\")\n#include \"c.h\"\n#else\n#define C 0\n#endif\n\
                extern \"C\" int printf(const char *, ...);\nint main() { printf(\"%d%d%d%d\", A, B, C, D); }";
    cached_equals_fresh(&Edits {
        main: ("main.cpp", main),
        settings: "languages.cpp.flags = '-I first -isystem last'",
        files: &[
            ("last/a.h", "#define A §\n#include \"deep/d.h\""),
            ("one/b.h", "#define B §"),
            ("two/b.h", "#define B 1§"),
            ("one/deep/d.h", "#define D §"),
            ("two/deep/d.h", "#define D 1§"),
            ("problems/p/a.h", "#define A 2§\n#include \"deep/d.h\""),
            ("first/b.h", "#define B 2§"),
            ("first/c.h", "#define C §"),
            ("problems/p/c.h", "#define C 2§"),
            ("last/deep/d.h", "#define D 2§"),
        ],
        always: 5,
        variable: ("CPLUS_INCLUDE_PATH", &["one", "two"]),
        rounds: 30,
    });
}

#[test]
fn random_edits_in_rust() {
    let main =
        "mod a;\nfn main() { print!(\"{}{}{}\", a::b::V, include_str!(\"t.txt\"), env!(\"IT\")); }";
    cached_equals_fresh(&Edits {
        main: ("main.rs", main),
        settings: "",
        files: &[
            ("problems/p/a.rs", "pub mod b; // §"),
            ("problems/p/a/b.rs", "pub const V: u8 = §;"),
            ("problems/p/t.txt", "§"),
            ("problems/p/a/b/mod.rs", "pub const V: u8 = 1§;"),
        ],
        always: 3,
        variable: ("IT", &["x", "y", "z"]),
        rounds: 16,
    });
}

#[test]
fn random_edits_in_java() {
    if !have("javac") {
        return;
    }
    let main = "import other.*;\nclass Main { public static void main(String[] a) { System.out.print(\"\" + Solver.v() + Brute.V + Near.V); } }";
    cached_equals_fresh(&Edits {
        main: ("Main.java", main),
        settings: "",
        files: &[
            ("problems/p/Solver.java", "class Solver { static int v() { return util.V.V + §0; } }"),
            ("problems/p/util/V.java", "package util; public class V { public static int V = §; }"),
            ("problems/p/Brute.java", "class Brute { static int V = §; }"),
            (
                "problems/p/other/Near.java",
                "package other; public class Near { public static int V = §; }",
            ),
            ("problems/p/Near.java", "class Near { static int V = 1§; }"),
        ],
        always: 4,
        variable: ("UNUSED", &[""]),
        rounds: 10,
    });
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
