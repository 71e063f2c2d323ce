//! Bundles that would pass their cases and yet be another program. Each is refused, and its harmless
//! neighbour is not.

use crate::sandbox::*;

fn with(file: &str, code: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(file, code).write("A1.in", "").write("A1.out", "7");
    sandbox
}

#[test]
fn javascript_that_loads_a_module_on_a_rare_path() {
    if !have("node") {
        return;
    }
    let bundle = |rare: &str| {
        let sandbox = with("A.js", &format!("console.log(7); if (process.argv[9]) {{ {rare}\n}}"));
        sandbox.write("node_modules/mine/index.js", "").judge("bundle a")
    };
    for rare in [
        "require('./lib')",
        "import(`../lib.mjs`)",
        "require(__dirname + '/lib')",
        "require('mine')",
    ] {
        bundle(rare).exits(1).says(&["may load a module of yours", rare]);
    }
    bundle("require('fs').readFileSync('/dev/stdin'); // require('./lib')").exits(0);
    bundle("console.log('move from', `${1}`, `import './${1}'`)").exits(0);
    with("A.js", "import {\n  f } from './lib.js'").judge("bundle a --no-verify").exits(1);
}

#[test]
fn python_that_runs_a_file_by_its_path() {
    if have("python3") {
        let code = "print(7)\nif __debug__ is None: exec(open('lib.py').read())";
        with("A.py", code).judge("bundle a").exits(1).says(&["line 2", "`lib.py`"]);
    }
}

#[test]
fn a_header_whose_pragma_once_comes_from_a_macro() {
    if !have("g++") {
        return;
    }
    let code = "#include <cstdio>\nint main() { int total = 0;\n#ifdef ELSEWHERE\n#include \"add.h\"\n#endif\n\
                #include \"add.h\"\nprintf(\"%d\", total); }";
    let sandbox = with("A.cpp", code);
    for head in ["#define ONCE _Pragma(\"once\")\nONCE", "#define DO(x) _Pragma(#x)\nDO(once)"] {
        sandbox.write("add.h", format!("{head}\ntotal += 7;\n"));
        sandbox.judge("bundle a").exits(1).says(&["add.h", "#pragma once"]);
    }
    sandbox.write("add.h", "#pragma once\ntotal += 7;\n").judge("bundle a").exits(0);
}

#[test]
fn a_python_path_that_cannot_be_worked_out() {
    if !have("python3") {
        return;
    }
    let bundle = |folder: &str| {
        let code = format!(
            "import os, sys\nlib = os.path.dirname(os.path.abspath(__file__))\n{folder}\n\
             sys.path.insert(0, lib)\nimport kit\nprint(kit.N)"
        );
        let sandbox = with("A.py", &code);
        sandbox.write("kit.py", "N = 7").write("lib/kit.py", "N = 3 + 4").judge("bundle A.py")
    };
    for folder in
        ["def f(): return lib + '/lib'\nlib = f()", "lib += '/lib'", "if lib: lib = lib + '/lib'"]
    {
        bundle(folder).exits(1).says(&["`kit`", "cannot be run on its own"]);
    }
    bundle("lib = lib + '/lib'").exits(0).says(&["3 + 4"]);
}

fn with_library(editions: [&str; 2], library: &str, main: &str) -> Sandbox {
    let sandbox = with("A.rs", main);
    sandbox
        .write("kit/Cargo.toml", format!("[package]\nname = 'kit'\nedition = '{}'", editions[0]))
        .write("kit/src/lib.rs", library)
        .write(
            "judge.toml",
            format!("dependencies.kit.path = 'kit'\nlanguages.rust.standard = '{}'", editions[1]),
        );
    sandbox
}

#[test]
fn a_library_whose_meaning_depends_on_its_edition() {
    let sized = |items| {
        format!("pub fn f() -> usize {{ {items}.into_iter().map(|x| size_of_val(&x)).sum() }}")
    };
    let (boxed, plain) = (sized("Box::<[u8]>::from([1])"), sized("vec![1u8]"));
    let main = "fn main() { print!(\"{}\", kit::f().min(1) * 7) }";
    let newest = "fn main() { if let Some(n) = Some(7) && kit::f() > 0 { print!(\"{n}\") } }";
    for (editions, library, main) in [
        (["2021", "2024"], &boxed, newest),
        (["2024", "2021"], &boxed, main),
        (["2018", "2021"], &sized("[1u8]"), main),
    ] {
        let refusal = [&format!("kit has edition {}", editions[0]), "into_iter"];
        with_library(editions, library, main).judge("bundle a").exits(1).says(&refusal);
    }
    with_library(["2018", "2024"], &plain, newest).judge("bundle a").exits(0);
    let of_type = |kind| {
        format!(
            "pub fn f() -> usize {{ 1 }}\npub struct D; impl Drop for D {{ fn drop(&mut self) {{ print!(\"d\") }} }}\n\
             pub fn g<T>(f: fn() -> Option<{kind}>) {{ if let Some(_) = f() {{}} else {{ print!(\"e\") }} }}"
        )
    };
    with_library(["2021", "2024"], &of_type("D"), main)
        .judge("bundle a")
        .exits(1)
        .says(&["`if let`"]);
    with_library(["2021", "2024"], &of_type("T"), main).judge("bundle a").exits(0);
    let of_solution = format!("{boxed}\n{main}");
    with_library(["2021", "2024"], &plain, &of_solution).judge("bundle a").exits(0);
}

#[test]
fn a_private_method_that_would_hide_a_standard_one() {
    let bundle = |name: &str| {
        let library = format!(
            "#[macro_export] macro_rules! wrapper {{ ($t:ident) => {{\n\
             #[derive(PartialEq, Eq, PartialOrd, Ord)] pub struct $t(pub(crate) i32);\n\
             impl $t {{ pub(crate) fn {name}(self, _: Self) -> Self {{ self }} }} }} }}\nwrapper!(Theirs);"
        );
        let main = "kit::wrapper!(Mine); fn main() { let _: Option<kit::Theirs> = None; print!(\"{}\", Mine(7).0) }";
        with_library(["2024", "2024"], &library, main).judge("bundle a")
    };
    bundle("max").exits(1).says(&["`wrapper!`", "`pub(crate)`"]);
    bundle("first_of").exits(0);
}

#[test]
fn a_library_whose_build_script_sets_a_cfg() {
    let bundle = |instruction: &str| {
        let library = "pub fn f(n: u8) -> u8 { if n > 9 && cfg!(wide) { 0 } else { n } }";
        with_library(["2024", "2024"], library, "fn main() { print!(\"{}\", kit::f(7)) }")
            .write("kit/build.rs", format!("fn main() {{ println!(\"cargo:{instruction}\") }}"))
            .judge("bundle a")
    };
    bundle("rustc-cfg=wide").exits(1).says(&["`kit` has a build script"]);
    bundle("rerun-if-changed=build.rs").exits(0);
}
