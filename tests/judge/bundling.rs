//! `judge bundle`.

use crate::sandbox::*;

/// Compiles `code` with nothing beside it, and runs it on `input`.
fn run_alone(code: &str, edition: &str, input: &str) -> String {
    let folder = Sandbox::empty();
    folder.write("main.rs", code).write("input", input);
    folder.run(&format!("rustc --edition {edition} -D warnings main.rs")).exits(0);
    let input = std::fs::File::open(folder.path("input")).unwrap();
    Ran::of(folder.program(folder.path("main")).stdin(input)).exits(0).stdout
}

#[test]
fn the_shipped_bundles_are_small_and_stand_alone() {
    let sandbox = Sandbox::shipped();
    for (problem, query, answer) in
        [("knight-walk", "5 5 5 5 3 2", "Steps :3\n"), ("knight-reach", "5 5 1 10", "8\n")]
    {
        let code = sandbox.judge(&format!("bundle {problem}")).exits(0).says(&["passed"]).stdout;
        assert!(code.len() <= 16_000, "{problem} has {} bytes", code.len());
        for edition in ["2021", "2024"] {
            assert_eq!(run_alone(&code, edition, query), answer);
        }
    }
}

#[test]
fn the_examples_pass_their_cases_as_small_files_of_any_edition() {
    let sandbox = Sandbox::shipped().unoptimised();
    for (name, url) in [
        ("cses-3217", "https://cses.fi/problemset/task/3217"),
        ("cses-3218", "https://cses.fi/problemset/task/3218"),
        ("kattis-grasshopper", "https://open.kattis.com/problems/grasshopper"),
    ] {
        let uploader = "actor -c 'cat $1 > sent.rs; echo $2' {file} {url}";
        sandbox
            .judge(&format!("submit examples/{name}.rs --submit-command \"{uploader}\""))
            .exits(0)
            .says(&["passed", url]);
        assert!(sandbox.read("sent.rs").len() < 5_000, "{name}");
        sandbox.run("rustc --edition 2018 --emit=metadata -D warnings sent.rs").exits(0);
    }
}

#[test]
fn modules_are_found_as_rustc_finds_them() {
    let main = r##"// mod ghost;
/* /* mod ghost; */ */
#[path = "../common/lib.rs"]
pub(crate) mod lib;
mod outer { pub mod inner; }
/// Tests.
#[cfg(test)]
mod tests;
#[cfg(any())]
mod absent;
fn main() {
    println!("{} {} {} {}", r#"é mod ghost;"#, lib::a::b::IT, lib::folder::leaf::IT, outer::inner::IT);
}"##;
    let sandbox = Sandbox::with_solution("main.rs", main);
    sandbox
        .write(
            "problems/common/lib.rs",
            "\u{feff}//! The library.\r\npub mod a;\r\npub mod folder; // kept",
        )
        .write("problems/common/a.rs", "pub mod b;\n#[cfg(test)]\nmod tests { use secret; }")
        .write("problems/common/a/b.rs", "pub const IT: &str = \"x\ny\";")
        .write("problems/common/folder/mod.rs", "pub mod leaf;")
        .write("problems/common/folder/leaf.rs", "pub const IT: u8 = 2;")
        .write("problems/p/outer/inner.rs", "pub const IT: u8 = 3;");
    let expected = "é mod ghost; x\ny 2 3\n";
    let code = sandbox.case("a", "", expected).judge("bundle p").exits(0).stdout;
    assert_eq!(run_alone(&code, "2024", ""), expected);
    assert_contains(&code, &["// mod ghost;", "// kept"]);
    assert!(
        !code.contains("tests") && !code.contains("Tests") && !code.contains("#[path"),
        "{code}"
    );
}

#[test]
fn local_headers_are_inlined_once() {
    if !have("g++") {
        return;
    }
    let main = "#include <cstdio>\n#ifdef LOCAL\n#include \"../common/once.h\"\n#endif\n/*\n#include \"a.h\"\n*/\n\
                #include \"a.h\" // first\n#  include \"a.h\"\n#include \"../common/once.h\"\n#include \"far.h\"\n\
                int main() { printf(\"%d\", A + ONCE + FAR); }";
    let sandbox = Sandbox::with_solution("main.cpp", main);
    sandbox
        .write(
            "problems/p/a.h",
            "#ifndef A_H\n#define A_H\n#include \"../common/once.h\"\nconst int A = 1;\n#endif",
        )
        .write("problems/common/once.h", "#pragma once\nconst int ONCE = 2;")
        .write("library/far.h", "const int FAR = 4;")
        .write("problems/p/problem.toml", "languages.cpp.flags = '-I library'");
    let code = sandbox.case("a", "", "7").judge("bundle p").exits(0).stdout;
    assert_eq!(code.matches("const int A =").count(), 1, "{code}");
    let folder = Sandbox::empty();
    folder.write("a.cpp", code).run("g++ -Werror -DLOCAL a.cpp -o a").exits(0);
    assert_eq!(Ran::of(&mut folder.program(folder.path("a"))).exits(0).stdout, "7");
}

#[test]
fn a_bundle_that_fails_is_not_written() {
    let sandbox = Sandbox::with_solution(
        "main.rs",
        "fn main() { print!(\"{}\", include_str!(\"table.txt\")); }",
    );
    sandbox.write("problems/p/table.txt", "1").write("out.rs", "earlier");
    sandbox.case("a", "2", "1").judge("").exits(0);
    sandbox.judge("bundle p -o out.rs").exits(1).says(&["CE", "table.txt"]);
    assert_eq!(
        sandbox
            .write("problems/p/main.rs", ECHO_RS)
            .judge("bundle p")
            .exits(1)
            .says(&["WA"])
            .stdout,
        ""
    );
    sandbox
        .write("problems/p/main.rs", "mod gone;")
        .judge("bundle p -o out.rs")
        .exits(1)
        .says(&["problems/p/gone.rs"]);
    assert_eq!(sandbox.read("out.rs"), "earlier");
}

#[test]
fn a_bundle_goes_to_a_file_or_the_clipboard_but_never_over_its_source() {
    let code = format!("cat\n{}", "# padding\n".repeat(7000));
    let sandbox = Sandbox::with_solution("main.act", &code);
    sandbox.case("a", "1", "1").tool(CLIPBOARD, "cat > $BOX/clipboard");
    assert_eq!(
        sandbox.judge("bundle p -o out/a.act --copy").exits(0).says(&["over 64 KB"]).stdout,
        ""
    );
    assert!(sandbox.read("out/a.act") == code && sandbox.read("clipboard") == code);
    for precious in ["problems/p/main.act", "problems/q/brute.py", "testdata/p/a.in", "judge.toml"]
    {
        sandbox.write("problems/q/brute.py", "").judge(&format!("bundle p -o {precious}")).exits(2);
    }
    for precious in ["Cargo.toml", "Cargo.lock"] {
        sandbox.write(precious, "kept").judge(&format!("bundle p -o {precious}")).exits(2);
        assert_eq!(sandbox.read(precious), "kept");
    }
    #[cfg(unix)]
    {
        let through = "mkfifo pipe; ln -s pipe link; cat pipe > got & judge bundle p -o link; wait; test -p pipe -a -L link";
        assert!(sandbox.shell(through).exits(0).stdout.is_empty() && sandbox.read("got") == code);
    }
    let mut without_tools = sandbox.program(JUDGE);
    without_tools.args(["bundle", "p", "--copy", "--no-verify"]).env("PATH", "/nonexistent");
    Ran::of(&mut without_tools).exits(2).says(&["no clipboard command", "-o FILE"]);
}

#[test]
#[cfg(unix)]
fn a_bundle_never_replaces_what_any_problem_reads_but_may_replace_itself() {
    let sandbox = Sandbox::echoing();
    sandbox.write("elsewhere/a.in", "1").write("elsewhere/a.out", "1");
    sandbox.shell("rmdir testdata/p; ln -s ../elsewhere testdata/p").exits(0);
    sandbox
        .write("problems/q/main.rs", "#[path = \"../../library/x.rs\"] mod x;")
        .write("library/x.rs", "")
        .write("problems/q/helper.py", "")
        .write("problems/p/brute.py", "import shared")
        .write("problems/p/shared.py", "");
    for precious in [
        "testdata/p/a.in",
        "elsewhere/a.out",
        "problems/q/helper.py",
        "library/x.rs",
        "problems/p/shared.py",
    ] {
        sandbox.judge(&format!("bundle p -o {precious}")).exits(2).says(&["is part of"]);
    }
    (0..2).for_each(|_| _ = sandbox.judge("bundle p -o problems/p/submit.act").exits(0));
    sandbox.shell("judge bundle p >&-").exits(2).says(&["cannot write to stdout"]);
}

#[test]
fn the_windows_clipboard_gets_text_that_it_cannot_garble() {
    let sandbox = Sandbox::with_solution("main.act", "é");
    sandbox.tool("clip.exe", "cat > $BOX/clipboard");
    // So that no other clipboard command is found.
    let path = std::env::join_paths([sandbox.path("bin"), ACTOR.with_file_name("")]).unwrap();
    let mut judge = sandbox.program(JUDGE);
    Ran::of(judge.args(["bundle", "p", "--copy", "--no-verify"]).env("PATH", path)).exits(0);
    assert_eq!(std::fs::read(sandbox.path("clipboard")).unwrap(), b"\xe9\0\n\0");
}
