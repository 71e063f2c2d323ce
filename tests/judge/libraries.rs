//! Bundles of solutions that use a library. Each is built and run again without the judge.

use crate::sandbox::*;

/// A file to save a bundle in, and the command that builds it as `a` or else runs it.
type Alone = (&'static str, &'static str);
const CPP: Alone = ("a.cpp", "g++ -std=c++11 a.cpp -o a");
const RUST: Alone = ("a.rs", "rustc --edition 2021 -O --cfg ONLINE_JUDGE a.rs");
const PY: Alone = ("a.py", if cfg!(windows) { "python -I a.py" } else { "python3 -I a.py" });

/// The bundle that the judge makes with these arguments, which must print `expected` when alone.
fn bundle(sandbox: &Sandbox, args: &str, (file, command): Alone, expected: &str) -> String {
    let output = sandbox.case("a", "", expected).command(args).output().unwrap();
    let (code, folder) = (output.stdout, Sandbox::empty());
    assert_contains(&String::from_utf8_lossy(&output.stderr), &["passed"]);
    let mut ran = folder.write(file, &code).run(command).exits(0);
    if file != PY.0 {
        ran = Ran::of(&mut folder.program(folder.path("a"))).exits(0);
    }
    assert_eq!(ran.stdout.lines().collect::<Vec<_>>().join("\n"), expected);
    String::from_utf8_lossy(&code).into_owned()
}

fn printing_x(head: &str) -> Sandbox {
    let main = format!("#include <cstdio>\n{head}\nint main() {{ printf(\"%d\", X); }}\n");
    Sandbox::with_solution("main.cpp", &main)
}

#[test]
fn a_header_is_inlined_however_it_is_found() {
    if !have("g++") {
        return;
    }
    for (head, flags, variable) in [
        ("#include <x.h>", "-I lib", ""),
        ("#include \"x.h\"", "-iquote lib", ""),
        ("#include \"x.h\"", "-isystem lib", ""),
        ("#include <x.h>", "", "CPLUS_INCLUDE_PATH=lib"),
        ("", "-include lib/x.h", ""),
        ("#define NAME <x.h>\n#include NAME", "-Ilib", ""),
        ("#if __has_include(<x.h>)\n#include <x.h>\n#else\nconst int X = 0;\n#endif", "-Ilib", ""),
    ] {
        let sandbox = printing_x(head);
        sandbox.write("lib/x.h", "const int X = 7;");
        sandbox.write("judge.toml", format!("languages.cpp.flags = '{flags}'"));
        bundle(&sandbox, &format!("{variable} bundle p"), CPP, "7");
    }
}

#[test]
fn what_only_a_flag_supplies_is_refused_and_what_is_provided_stays() {
    if !have("g++") {
        return;
    }
    let sandbox = printing_x("");
    sandbox.write("judge.toml", "languages.cpp.flags = '-DX=7'").case("a", "", "7");
    sandbox.judge("").exits(0);
    assert_eq!(sandbox.judge("bundle p").exits(1).says(&["without your -DX=7"]).stdout, "");

    let sandbox = printing_x("#include <theirs/x.h>");
    sandbox.write("judge.toml", "provided = ['theirs']\nlanguages.cpp.flags = '-I lib'");
    sandbox.write("lib/theirs/x.h", "const int X = 7;").case("a", "", "7");
    let code = sandbox.judge("bundle p").exits(0).says(&["needs theirs"]).stdout;
    assert!(code.contains("#include <theirs/x.h>") && !code.contains("X = 7"), "{code}");
}

#[test]
fn each_header_appears_once_whatever_guards_it() {
    if !have("g++") {
        return;
    }
    let sandbox = printing_x("#include \"0.h\"\n#ifndef NEVER\n#include \"0.h\"\n#endif");
    for n in 0..20 {
        let next = format!("#include \"{}.h\"\n", n + 1).repeat(2);
        let header = match n % 2 {
            0 => format!("#pragma once /* a\ncomment */\n{next}int unique{n}_;\n"),
            _ => format!("#if !defined(H{n})\n#define H{n}\n{next}int unique{n}_;\n#endif\n"),
        };
        sandbox.write(&format!("problems/p/{n}.h"), header);
    }
    sandbox.write("problems/p/20.h", b"#pragma once\n#include \"20.h\"\nint X = sizeof \"\xe9\";");
    let code = bundle(&sandbox, "bundle p", CPP, "2");
    assert_eq!(code.matches("int unique").count(), 20);
}

#[test]
fn a_header_that_is_meant_to_be_read_twice_is() {
    if !have("g++") {
        return;
    }
    let sandbox = printing_x("int X = 0\n#include \"add.h\"\n#include \"add.h\"\n;");
    sandbox.write("problems/p/add.h", "+ 2").rename("problems/p/main.cpp", "problems/p/main.c++");
    sandbox.write("judge.toml", "languages.cpp.extensions = ['c++']");
    bundle(&sandbox, "bundle p", CPP, "4");
}

fn with_crates(main: &str) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.rs", main);
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    let library = "/// Documented.\npub mod used;\npub mod unused;\nmod extension;\nmod macros;\n\
                   pub use used::Number;\npub use unused::Spare;\n#[cfg(test)]\nmod tests {}\n";
    let used = "pub struct Number(pub u8);\npub fn base() -> u8 { deep::ONE + include!(\"two.rs\") }\n\
                #[cfg(feature = \"off\")]\ncompile_error!(\"off\");\n";
    let extension = "impl std::fmt::Display for crate::used::Number {\n\
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, \"<{}>\", self.0) } }";
    sandbox
        .write("judge.toml", "dependencies.my-lib.path = 'lib'")
        .write(
            "lib/Cargo.toml",
            manifest("my-lib") + "[features]\noff = []\n[dependencies]\ndeep.path = '../deep'",
        )
        .write("lib/src/lib.rs", library)
        .write("lib/src/used.rs", used)
        .write("lib/src/two.rs", "2")
        .write("lib/src/unused.rs", "pub struct Spare;")
        .write("lib/src/extension.rs", extension)
        .write(
            "lib/src/macros.rs",
            "#[macro_export]\nmacro_rules! base { () => { $crate::used::base() } }",
        )
        .write("deep/Cargo.toml", manifest("deep"))
        .write("deep/src/lib.rs", "pub const ONE: u8 = 1;");
    sandbox
}

#[test]
fn path_crates_are_inlined_as_far_as_they_are_reached() {
    for main in [
        "use my_lib::{Number, base};\nfn main() { print!(\"{}\", Number(base!())); }",
        "fn main() { print!(\"{}\", my_lib::Number(my_lib::base!())); }",
        "#[macro_use]\nextern crate my_lib as l;\nuse l::*;\nfn main() { print!(\"{}\", Number(base!())); }",
    ] {
        let code = bundle(&with_crates(main), "bundle p", RUST, "<3>");
        for dropped in ["Spare", "Documented", "mod tests"] {
            assert!(!code.contains(dropped), "{dropped} in {code}");
        }
    }
}

#[test]
fn a_crate_or_a_module_may_be_named_through_a_macro() {
    let library = "macro_rules! declare { ($($m:ident),*) => { $(mod $m; pub use $m::*;)* } }\n\
        declare!(used, unused);\npub use {deep};\n\
        macro_rules! one_of { ($c:ident) => { $c::ONE } }\npub fn one() -> u8 { one_of!(deep) }\n\
        pub mod own { use std::u8 as deep; pub const MAX: u8 = deep::MAX; }";
    let main =
        "use my_lib::*;\nfn main() { print!(\"{}\", own::MAX - base() - deep::ONE - one()); }";
    let sandbox = with_crates(main);
    let code = bundle(sandbox.write("lib/src/lib.rs", library), "bundle p", RUST, "250");
    assert!(!code.contains("Spare"), "{code}");
}

#[test]
fn rust_modules_mean_what_they_meant_when_judged() {
    let main = "#[cfg_attr(ONLINE_JUDGE, path = \"fast.rs\")]\nmod imp;\n#[cfg(feature = \"no\")]\nmod gone;\n\
                #[path = \"../common/lib.rs\"]\nmod lib;\ninclude!(\"item.rs\");\n\
                fn main() { print!(\"{}\", imp::IT + ITEM + lib::a::IT); }";
    let sandbox = Sandbox::with_solution("main.rs", main);
    sandbox
        .write("problems/p/fast.rs", "#!/usr/bin/env rust\npub const IT: u8 = 1;")
        .write("problems/p/imp.rs", "pub const IT: u8 = 100;")
        .write("problems/p/item.rs", "const ITEM: u8 = 2;")
        .write("problems/common/lib.rs", "pub mod a;\npub mod b;")
        .write("problems/common/a.rs", "pub const IT: u8 = 4;")
        .write("problems/common/b.rs", "pub fn never_called() {}");
    let code = bundle(&sandbox, "bundle p", RUST, "7");
    assert!(!code.contains("never_called"), "{code}");
}

#[test]
fn rust_that_cannot_be_bundled_is_refused() {
    let deep = format!("fn main() {{ {}1{}; }}", "(".repeat(30_000), ")".repeat(30_000));
    for main in [&deep, "#[path = \"main.rs\"] mod again;\nfn main() {}"] {
        let sandbox = Sandbox::with_solution("main.rs", main);
        assert_eq!(sandbox.judge("bundle p --no-verify").exits(1).says(&["main.rs"]).stdout, "");
    }
}

#[test]
fn python_modules_keep_their_own_namespaces() {
    if !have(PYTHON) {
        return;
    }
    let main = "from __future__ import annotations\nimport os, sys\n\
                sys.path.append(os.path.join(os.path.dirname(__file__), '../common'))\n\
                import near, shared\nfrom package import inner\nimport far\nX = 0\n\
                print(X, near.X, shared.X, inner.X, far.X)\n";
    let sandbox = Sandbox::with_solution("main.py", main);
    sandbox
        .write(
            "problems/p/near.py",
            "X = len('''\\n''' + \"\"\"\"\"\")\nif __name__ == '__main__':\n    X = 9",
        )
        .write("problems/p/unused.py", "NEVER = 1")
        .write("problems/common/shared.py", b"# coding: latin-1\nX = len('\xe9\xe9')")
        .write("problems/common/package/__init__.py", "BASE = 1")
        .write(
            "problems/common/package/inner.py",
            "from . import BASE\nfrom .leaf import *\nX = BASE + TWO",
        )
        .write("problems/common/package/leaf.py", "TWO = 2")
        .write("lib/far.py", "X = 4");
    let code = bundle(
        &sandbox,
        &format!("'PYTHONPATH={}' bundle p", sandbox.path("lib").display()),
        PY,
        "0 1 2 3 4",
    );
    assert!(!code.contains("NEVER"), "{code}");
}

#[test]
fn minifying_drops_comments_but_nothing_in_a_string() {
    let rust = "// remark\n\nfn main() { /* remark /* */ */ print!(\"a // b\n\n#c\"); }";
    let cpp =
        "#include <cstdio>\n// remark\n\nint/* remark */main() { printf(R\"(a // b\n\n#c)\"); }";
    let python = "# remark\n\nprint('''a // b\n\n#c''')  # remark\n";
    for (tool, file, code, run) in [
        ("rustc", "main.rs", rust, RUST),
        ("g++", "main.cpp", cpp, CPP),
        (PYTHON, "main.py", python, PY),
    ] {
        if have(tool) {
            let sandbox = Sandbox::with_solution(file, code);
            let code = bundle(&sandbox, "bundle p --minify", run, "a // b\n\n#c");
            assert!(!code.contains("remark"), "{code}");
        }
    }
    let long = Sandbox::with_solution("main.rs", &("// remark\n".repeat(7000) + "fn main() {}"));
    let ran = long.judge("bundle p --no-verify").exits(0);
    assert_contains(&ran.stderr, &["so it is minified"]);
    assert_eq!(ran.stdout.trim(), "fn main() {}");
}

#[test]
fn a_library_behaves_in_a_bundle_as_in_its_own_crate() {
    let library = "extern crate self as own;\npub mod a { pub struct S(pub u32); \
        impl std::ops::Deref for S { type Target = u32; fn deref(&self) -> &u32 { &self.0 } } }\n\
        mod b { use own::a::S; static mut ALL: Vec<u32> = Vec::new();\n\
        macro_rules! make { ($t:ty) => { impl $t { \
        pub fn pow(&self, e: u32) -> usize { unsafe { ALL.push(e); ALL.len() } } } } }\nmake!(S); }";
    let sandbox = with_crates("fn main() { print!(\"{}\", my_lib::a::S(2).pow(5)); }");
    bundle(sandbox.write("lib/src/lib.rs", library), "bundle p", RUST, "1");
}

#[test]
fn nothing_passes_by_a_path_that_only_this_machine_has() {
    let sandbox = Sandbox::with_solution("main.rs", "");
    let file = sandbox.write("x.rs", "").case("a", "", "").path("x.rs");
    for start in [
        format!("include!(concat!({file:?}));"),
        format!(
            "macro_rules! m {{ ($p:literal $n:ident) => {{ #[path = $p] mod $n; }} }}\n\
 m!({file:?} x);"
        ),
    ] {
        sandbox.write("problems/p/main.rs", start + "fn main() {}").judge("").exits(0);
        sandbox.judge("bundle p").exits(1).says(&["a macro names a file"]);
    }
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::with_solution("main.py", "");
    let folder = sandbox.write("lib/far.py", "def f(x: int): pass").path("lib");
    let main = |import: &str| {
        format!(
            "from __future__ import annotations\nimport sys\nif __name__ == '__main__':\n    \
             sys.path.append({folder:?})\n    {import}\n    print(far.f.__annotations__['x']('7'))"
        )
    };
    bundle(sandbox.write("problems/p/main.py", main("import far")), "bundle p", PY, "7");
    sandbox.write("problems/p/main.py", main("far = __import__('f' + 'ar')")).judge("").exits(0);
    sandbox.judge("bundle p").exits(1).says(&["name is computed"]);
}
