//! Precompiled headers. A small header stands in for `bits/stdc++.h`, which takes seconds.

use crate::sandbox::*;

const HEADER: &str =
    "#pragma once\n#include <cstdio>\n#ifndef V\n#define V 1\n#endif\nconst int value = V;\n";
const MAIN: &str = "#include <big.h>\nint main() { printf(\"%d\", value); }\n";

/// Its `g++` notes the arguments of each call.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.cpp", MAIN);
    let settings = format!(
        "{}languages.cpp.precompile = ['big.h']\nlanguages.cpp.flags = ['-I', '{}']",
        *OLDER_STANDARD,
        sandbox.path("../lib").display()
    );
    sandbox
        .write("../config/knight-judge/judge.toml", settings)
        .write("../lib/big.h", HEADER)
        .tool("g++", "echo $* >> $BOX/calls; hidden g++ $*")
        .case("a", "", "1");
    sandbox
}

/// It lists no header's folder, since on Windows an open folder counts as locked.
fn wait_for_headers(sandbox: &Sandbox, count: usize) {
    let finished = || {
        let headers = std::fs::read_dir(sandbox.path("../cache/knight-judge/headers"));
        let folders = headers.into_iter().flatten().flatten();
        folders.filter(|folder| folder.path().join("checksum").exists()).count()
    };
    eventually(|| finished() == count, || format!("{count} precompiled headers"));
}

/// Judges this code, and says whether its last compilation was given the precompiled header.
fn uses_header(sandbox: &Sandbox, code: &str, args: &str, expected: &str) -> bool {
    sandbox.write("calls", "").write("problems/p/main.cpp", code).case("a", "", expected);
    sandbox.judge(args).exits(0);
    let calls = sandbox.read("calls");
    calls.lines().rfind(|call| call.contains("main.cpp")).unwrap().contains("prelude")
}

#[test]
fn a_header_is_made_in_the_background_and_never_changes_a_meaning() {
    if !have("g++") {
        return;
    }
    let sandbox = project();
    for (made, args) in ["", "--local", "--debug"].into_iter().enumerate() {
        assert!(!uses_header(&sandbox, MAIN, args, "1"));
        wait_for_headers(&sandbox, made + 1);
        assert!(uses_header(&sandbox, &format!("// saved\n{MAIN}"), args, "1"));
    }
    assert!(!uses_header(&sandbox, &format!("#define V 2\n{MAIN}"), "", "2"));
    assert!(!uses_header(&sandbox, &format!("#pragma GCC optimize(\"O0\")\n{MAIN}"), "", "1"));

    // A build that used it depends on what went into it.
    assert!(uses_header(&sandbox, &format!("{MAIN}// again"), "", "1"));
    sandbox
        .write("../lib/big.h", HEADER.replace("V 1", "V 3"))
        .judge("")
        .exits(1)
        .says(&["got \"3\""]);
}

#[test]
fn a_damaged_header_costs_only_time_and_an_error_is_compiled_once() {
    if !have("g++") {
        return;
    }
    let sandbox = project();
    sandbox.judge("new q --lang cpp").exits(0);
    wait_for_headers(&sandbox, 1);
    assert!(uses_header(&sandbox, MAIN, "p", "1"));
    sandbox.write("calls", "").write("problems/p/main.cpp", MAIN.replace("value", "typo"));
    sandbox.judge("p").exits(1).says(&["problems/p/main.cpp:2", "typo"]);
    assert_eq!(sandbox.read("calls").matches("main.cpp").count(), 1);

    let header = &sandbox.find("../cache", ".gch")[0];
    sandbox.write(header, &std::fs::read(sandbox.path(header)).unwrap()[..5000]);
    assert!(!uses_header(&sandbox, &format!("{MAIN}// again"), "p", "1"));
}

#[test]
fn a_header_that_leaves_a_pragma_in_force_is_not_used() {
    if !have("g++") {
        return;
    }
    let sandbox = project();
    sandbox.write("../lib/big.h", format!("{HEADER}#pragma pack(1)\n"));
    sandbox.judge("new q --lang cpp").exits(0);
    wait_for_headers(&sandbox, 1);
    let main = "#include <big.h>\nstruct S { char a; int b; };\nint main() { printf(\"%d\", (int)sizeof(S)); }";
    assert!(!uses_header(&sandbox, main, "p", "5"));
}
