//! The build cache, compile errors and crates.

use crate::sandbox::*;

/// Puts a `rustc` on PATH that notes each build, runs the real one, and then runs `afterwards`.
pub fn wrap_rustc(sandbox: &Sandbox, afterwards: &str) {
    let question = "echo $* > $BOX/args; load args < $BOX/args; if $args has --print { hidden rustc $*; exit 0 }";
    sandbox.tool(
        "rustc",
        &format!("{question}; echo call >> $BOX/calls; hidden rustc $*; {afterwards}"),
    );
}

fn printing_a_module() -> Sandbox {
    let main = "#[path = \"../common/answer.rs\"] mod answer;\nfn main() { println!(\"{}\", answer::IT); }";
    let sandbox = Sandbox::with_solution("main.rs", main);
    sandbox.write("problems/common/answer.rs", "pub const IT: u8 = 1;").case("a", "", "1");
    sandbox
}

#[test]
fn only_a_change_of_content_flags_or_compiler_rebuilds() {
    let sandbox = printing_a_module();
    wrap_rustc(&sandbox, "");
    let builds_after = |args: &str, code: i32| {
        sandbox.judge(args).exits(code);
        sandbox.read("calls").lines().count()
    };
    assert_eq!(builds_after("", 0), 1);
    sandbox.write("problems/p/main.rs", sandbox.read("problems/p/main.rs"));
    // On Windows and macOS the memory limit is linked in, as the size of the stack.
    let is_linked = cfg!(any(windows, target_os = "macos"));
    let limits = if is_linked { "--time-limit 5" } else { "--time-limit 5 --memory-limit 64" };
    assert_eq!(builds_after(limits, 0), 1);
    // The same size and the same modification time.
    sandbox.rewrite_unnoticed("problems/common/answer.rs", "pub const IT: u8 = 2;");
    assert_eq!(builds_after("", 1), 2);
    sandbox.write("problems/p/problem.toml", "languages.rust.standard = 2021");
    assert_eq!(builds_after("", 1), 3);
    wrap_rustc(&sandbox, "# a newer compiler");
    assert_eq!(builds_after("", 1), 4);
    sandbox.remove("target/judge");
    assert_eq!(builds_after("", 1), 5);
}

#[test]
fn an_edit_during_the_build_is_not_lost() {
    let sandbox = printing_a_module();
    wrap_rustc(&sandbox, "echo 'pub const IT: u8 = 2;' > problems/common/answer.rs");
    sandbox.judge("").exits(0);
    sandbox.report("").has("a", "WA", &["got \"2\""]);
}

#[test]
fn a_compile_error_shows_the_message_and_never_runs_the_old_binary() {
    let sandbox = printing_a_module();
    sandbox.judge("").exits(0);
    sandbox.write("problems/common/answer.rs", "pub const IT: u8 = \"1\";");
    sandbox.judge("").exits(1).says(&["CE", "mismatched types", "answer.rs:1"]);
    let report = sandbox.report("");
    assert_eq!((&report.json["problems"][0]["verdict"], report.cases().len()), (&"CE".into(), 0));
}

#[test]
fn an_edited_header_is_used() {
    if !have("g++") {
        return;
    }
    let sandbox = Sandbox::with_solution(
        "main.cpp",
        "#include <cstdio>\n#include \"../common/my lib.h\"\nint main() { puts(IT); }",
    );
    sandbox
        .case("a", "", "1")
        .write("problems/common/my lib.h", "#define IT \"1\"")
        .judge("")
        .exits(0);
    sandbox.write("problems/common/my lib.h", "#define IT \"2\"").judge("").exits(1);
}

#[test]
fn a_missing_compiler_is_a_judge_error_with_advice() {
    let sandbox = Sandbox::with_solution("main.cpp", "int main() {}");
    let mut judge = sandbox.case("a", "", "").program(JUDGE);
    Ran::of(judge.env("PATH", "/nonexistent")).exits(2).says(&["JE", "`g++`", "install g++"]);
}

#[test]
fn a_compiler_has_a_limit_of_its_own() {
    let sandbox = Sandbox::with_solution("main.rs", ECHO_RS);
    sandbox.case("a", "", "").tool("rustc", "spin");
    sandbox.judge("--compile-time-limit 200ms").exits(1).says(&["CE", "the compiler was busy"]);
}

#[test]
fn two_judges_can_share_a_project() {
    let sandbox = printing_a_module();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| sandbox.judge("").exits(0));
        }
    });
}

#[test]
fn a_solution_may_use_crates_and_its_bundle_says_so() {
    let sandbox = Sandbox::with_solution("main.rs", "fn main() { println!(\"{}\", my_lib::IT); }");
    sandbox
        .write(
            "library/Cargo.toml",
            "[package]\nname = \"my-lib\"\nedition = \"2021\"\n[features]\nwanted = []\n",
        )
        .write("library/src/lib.rs", "#[cfg(feature = \"wanted\")] pub const IT: u8 = 1;")
        .write(
            "problems/p/problem.toml",
            "[dependencies.my-lib]\npath = \"../../library\"\nfeatures = [\"wanted\"]\n",
        );
    sandbox.case("a", "", "1").judge("").exits(0);
    sandbox.judge("bundle p").exits(0).says(&["pub const IT"]);
    sandbox.write("judge.toml", "provided = ['my-lib']");
    let bundled = sandbox.judge("bundle p").exits(0).says(&["needs my-lib from the online judge"]);
    assert!(!bundled.stdout.contains("pub const IT"));
    sandbox.write("library/src/lib.rs", "pub const IT: u8 = 2;").judge("").exits(1);
    sandbox
        .write("library/Cargo.toml", "nonsense")
        .judge("")
        .exits(2)
        .says(&["could not build [dependencies]"]);
}

#[test]
fn a_compiler_that_falls_short_says_nothing_about_the_source() {
    let sandbox = Sandbox::with_solution("main.cpp", "int main() {}");
    sandbox.case("a", "", "");
    if have("g++") {
        sandbox.write("problems/p/problem.toml", "languages.cpp.standard = 'gnu++77'");
        sandbox.judge("").exits(2).says(&["JE", "an older standard"]);
    }
    let apple = "main.cpp:1:10: fatal error: 'ext/pb_ds/assoc_container.hpp' file not found";
    sandbox.write("said", apple).tool("g++", "cat $BOX/said >&2; exit 1");
    sandbox.judge("").exits(2).says(&["JE", "install GCC"]);
}

#[test]
fn a_compiler_that_cannot_start_says_nothing_about_the_source() {
    let sandbox = Sandbox::with_solution("main.kt", "");
    sandbox.tool("kotlinc", "echo java: not found >&2; exit 127").case("a", "", "");
    sandbox.judge("").exits(2).says(&["JE", "could not start"]);
}

#[test]
fn the_first_verdict_does_not_wait_for_a_later_build() {
    let sandbox = Sandbox::echoing();
    let slow = "[languages.slow]\nextensions = ['slow']\nrun = 'actor {source}'\n\
                compile = \"actor -c 'await $BOX/go'\"\n";
    sandbox.case("early", "1", "1").write("judge.toml", [ACTOR_LANGUAGE, slow].concat());
    sandbox.write("problems/z/main.slow", "cat").copy("testdata/p", "testdata/z");
    for workers in [1, 2] {
        let mut judge = sandbox.start(&format!("-j {workers}"));
        sandbox.wait_for("log", "AC  early", 1);
        sandbox.write("go", "");
        assert!(judge.0.wait().unwrap().success(), "{}", sandbox.read("log"));
        sandbox.remove("go").remove("target");
    }
}
