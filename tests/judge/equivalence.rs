//! A bundle is the same program as its solution, also where the cases do not show it.

use crate::sandbox::*;

#[test]
fn every_branch_of_a_condition_gets_its_headers() {
    if !have("gcc") {
        return;
    }
    let main = "#if defined A\n#include \"a.h\"\n#elif defined B\n#include \"b.h\"\n#else\n\
                #include \"base.h\"\n#endif\n#include \"base.h\"\n\
                #ifdef C\n#include \"a.h\"\n#endif\n#include \"b.h\"\n#include <assert.h>\n\
                int main() { assert(base == b - 1); }\n";
    let sandbox = Sandbox::with_solution("main.c", main);
    sandbox
        .write("problems/p/base.h", "#pragma once\nenum { base = 1 };")
        .write("problems/p/a.h", "#pragma once\n#include \"base.h\"\nint a = base;")
        .write(
            "problems/p/b.h",
            "#ifndef B_H\n#define B_H\n#include \"base.h\"\nint b = 2;\n#endif",
        );
    let code = sandbox.judge("bundle p --no-verify").exits(0).stdout;
    assert_eq!(code.matches("base = 1").count(), 3, "{code}");
    let alone = Sandbox::empty();
    for flags in ["-DA", "-DB", "-DC", "-DA -DC"] {
        alone.write("a.c", &code).run(&format!("gcc -fsyntax-only {flags} a.c")).exits(0);
    }
}

#[test]
fn c_that_would_become_other_tokens_is_refused_or_left_unminified() {
    if !have("gcc") {
        return;
    }
    let sandbox = Sandbox::with_solution("main.c", "#include \"a.h\"\nint main() {}\n");
    sandbox.write("problems/p/a.h", "int depth = __INCLUDE_LEVEL__;");
    let ran = sandbox.judge("bundle p --no-verify").exits(1);
    assert_eq!(ran.says(&["other tokens", "depth = 1", "depth = 0"]).stdout, "");

    // GCC joins lines even if a space follows the backslash.
    sandbox.write("problems/p/a.h", "int x = 1 // remark \\ \n+ 1\n;");
    sandbox.judge("bundle p --no-verify --minify").exits(0).says(&["not minified", "// remark"]);

    for n in 0..30 {
        let next = format!("#include \"{}.h\"\n", n + 1);
        let header = format!("#pragma once\n#if A\n{next}#else\n{next}#endif\n{:9999}", "");
        sandbox.write(&format!("problems/p/{n}.h"), header);
    }
    sandbox.write("problems/p/30.h", "").write("problems/p/a.h", "#include \"0.h\"");
    sandbox.judge("bundle p --no-verify").exits(1).says(&["would repeat over"]);
}

#[test]
fn java_is_minified_only_to_the_same_bytecode_and_uploaded_under_its_class_name() {
    if !have("javac") {
        return;
    }
    let main = |body: &str| {
        format!("public class Sum {{ public static void main(String[] a) {{\n{body}\n}} }}")
    };
    let body = "int n = 1; // remark \\\nn++;\n\
                System.out.print(n + \"\"\" \n  \\\"\"\" // kept\n\n  \"\"\");";
    let sandbox = Sandbox::with_solution("main.java", &main(body));
    sandbox.case("a", "", "2\"\"\" // kept").tool("up", "echo $1; cat $1");
    let sent = sandbox.judge("submit --minify --submit-command 'up {file}'").exits(0).stdout;
    assert!(
        sent.lines().next().unwrap().ends_with("Sum.java") && !sent.contains("remark"),
        "{sent}"
    );

    // To javac this escape ends the comment.
    sandbox.write("problems/p/main.java", main("// \\u000a System.exit(0);"));
    sandbox.judge("bundle --no-verify --minify").exits(0).says(&["its bytecode", "System.exit"]);
}

#[test]
fn rust_keeps_the_documentation_that_a_macro_reads() {
    let main = "macro_rules! m { (#[doc = $x:expr]) => { $x }; () => { \"\" } }\n\
                /// remark\nfn main() { print!(\"{}\", m!(\n///kept\n)); }";
    let sandbox = Sandbox::with_solution("main.rs", main).unoptimised();
    let code = sandbox.case("a", "", "kept").judge("bundle p --minify").exits(0).stdout;
    assert!(!code.contains("remark"), "{code}");
}

#[test]
fn a_file_that_does_not_build_is_never_called_bundled() {
    let sandbox = Sandbox::with_solution("main.rs", "fn main() { absent::f() }");
    assert_eq!(sandbox.judge("bundle p --no-verify").exits(1).says(&["CE", "absent"]).stdout, "");
}

#[test]
fn python_finds_modules_through_a_packages_path_and_lazy_imports() {
    if !have(PYTHON) {
        return;
    }
    let main = "'''Mine.'''; import lazy\nfrom kit.seven import X\n\
                def later():\n    return __import__('importlib').import_module('.eight', 'kit').X\n\
                print(__doc__, X, later(), lazy.nine.X)\n";
    let sandbox = Sandbox::with_solution("main.py", main);
    let widen = "import os\nfor s in ['more']:\n    \
                 __path__.append(os.path.join(os.path.dirname(__file__), s))";
    let lazy = "import importlib\ndef __getattr__(name):\n    \
                return importlib.import_module(f'.{name}', __name__)";
    sandbox
        .write("problems/p/kit/__init__.py", widen)
        .write("problems/p/kit/more/seven.py", "X = 7")
        .write("problems/p/kit/more/eight.py", "X = 8")
        .write("problems/p/lazy/__init__.py", lazy)
        .write("problems/p/lazy/nine.py", "X = 9")
        .write("problems/p/lazy/spare.py", "NEVER = 1")
        .case("a", "", "Mine. 7 8 9");
    for flags in ["", "--minify"] {
        assert!(!sandbox.judge(&format!("bundle p {flags}")).exits(0).stdout.contains("NEVER"));
    }
}

#[test]
fn a_python_import_that_cannot_be_placed_is_an_error_even_if_no_case_reaches_it() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::with_solution("main.py", "");
    sandbox.write("problems/p/kit/__init__.py", "").write("problems/p/built.pyc", "");
    let bundle = |body: &str| {
        sandbox.write("problems/p/main.py", format!("import sys\ndef rare(x):\n    {body}\n"));
        sandbox.judge("bundle p --no-verify")
    };
    bundle("__import__('k' + x)").exits(1).says(&["main.py, line 3", "computed"]);
    bundle("import kit.absent").exits(1).says(&["`kit.absent` was not found"]);
    bundle("sys.path.append(x); import far").exits(1).says(&["`far` was not found"]);
    bundle("for m in ['kit', 'os']: __import__(m)").exits(0).says(&["'kit': (True"]);
    bundle("import built").exits(1).says(&["built.pyc"]);
    bundle("try: import kit.absent\n    except ImportError: import os.path").exits(0);
}

#[test]
fn python_embeds_the_module_that_an_import_means_when_it_runs() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::with_solution("main.py", "");
    sandbox.write("problems/p/late.py", "import u");
    for module in ["a/u", "b/u", "a/only", "near", "a/near"] {
        sandbox.write(&format!("problems/p/{module}.py"), format!("K = 'from {module}'"));
    }
    let bundle = |body: &str| {
        let head = "import importlib, os, sys\nA, B = (os.path.dirname(__file__) + x for x in ['/a', '/b'])";
        sandbox.write("problems/p/main.py", format!("{head}\n{body}\n"));
        sandbox.judge("bundle p --no-verify")
    };
    for (body, module) in [
        ("sys.path.insert(0, A)\nimport u\nsys.path.insert(0, B)", "a/u"),
        ("sys.path.insert(0, A)\nimport near\nsys.path.pop(0)", "a/near"),
        ("if A:\n    sys.path.append(A)\n    import only\n    sys.path.pop()", "a/only"),
        ("import sys as s\ns.path.append(B)\ndef f(): import u", "b/u"),
        ("def f():\n    sys.path.append(A)\n    import only", "a/only"),
        ("from importlib import import_module as im\ndef f(): im('near')", "near"),
        ("def f(): importlib.import_module(name='near')", "near"),
        ("def f(): exec('import near', globals())", "near"),
    ] {
        bundle(body).exits(0).says(&[&format!("from {module}'")]);
    }
    for (body, reason) in [
        ("def f(): sys.path.insert(0, A)\nimport near", "`near` may be"),
        ("def f(): import u\nsys.path.insert(0, A)\nf()\nsys.path.insert(0, B)", "`u` may be"),
        ("def f(): import late\nsys.path.insert(0, A)\nf()\nsys.path.insert(0, B)", "`u` may be"),
        ("def f(x): exec(f'import {x}')", "computed"),
        ("def f(d): sys.path.append(d)\nf(A)\ntry: import u\nexcept ImportError: pass", "line 3"),
    ] {
        bundle(body).exits(1).says(&[reason]);
    }
}

#[test]
fn a_header_of_an_untaken_branch_may_be_named_by_a_macro_or_guarded_by_an_operator() {
    if !have("gcc") {
        return;
    }
    let main = "#define NAME \"b.h\"\n#ifdef A\n#include \"a.h\"\n#include NAME\n#endif\n\
                #ifdef OTHER\n#include OTHER\n#endif\n#include \"a.h\"\nint main() {}\n";
    let sandbox = Sandbox::with_solution("main.c", main);
    sandbox
        .write("problems/p/a.h", "_Pragma(\"once\")\nint a = 1;")
        .write("problems/p/b.h", "int b;");
    let code =
        sandbox.judge("bundle p --no-verify").exits(0).says(&["`#include OTHER` stays"]).stdout;
    Sandbox::empty().write("a.c", code).run("gcc -fsyntax-only -DA a.c").exits(0);
}

#[test]
fn an_exported_macro_means_what_it_meant_in_the_crate_that_called_it() {
    let library = "pub const K: u32 = 1;\npub struct S(pub u32);\n\
        impl std::ops::Deref for S { type Target = u32; fn deref(&self) -> &u32 { &self.0 } }\n\
        impl S { pub(in crate) fn pow(&self, _: u32) -> u32 { 0 } }\n\
        #[macro_export] macro_rules! make { () => { impl S { pub(crate) fn count_ones(&self) -> u32 { 0 } } } }\n\
        make!();\n\
        #[macro_export] macro_rules! online { () => {{ #[cfg(ONLINE_JUDGE)] fn f() {} f(); cfg!(ONLINE_JUDGE) }} }\n\
        #[macro_export] macro_rules! k { () => { crate::K } }\n\
        pub mod own { pub fn k() -> u32 { k!() } }";
    let sandbox = Sandbox::empty().unoptimised();
    sandbox
        .write(
            "Cargo.toml",
            "[package]\nname = 'kit'\nedition = '2021'\n[features]\ndefault = ['big']\nbig = []",
        )
        .write("src/lib.rs", library)
        .write("tests/a/1.in", "")
        .write("tests/a/1.out", "(true, true, 9, 2, 2)");
    let bundle = |head: &str, k: &str| {
        let main = format!(
            "{head}\nfn main() {{ let s = kit::S(3); print!(\"{{:?}}\", \
             (cfg!(feature = \"big\"), kit::online!(), s.pow(2), s.count_ones(), {k})) }}"
        );
        sandbox.write("src/bin/a.rs", main).judge("bundle a")
    };
    bundle("const K: u32 = 2;", "kit::k!()").exits(0);
    bundle("use kit::K;", "kit::k!() + kit::own::k()").exits(0);
    bundle("const K: u32 = 2;", "kit::k!() * kit::own::k()").exits(1).says(&["`k!`", "`$crate`"]);
    bundle("struct S; kit::make!();", "0").exits(1).says(&["`make!`", "`pub(crate)`"]);
    sandbox.write("src/lib.rs", library.to_owned() + "pub fn f() -> bool { online!() }");
    bundle("", "0").exits(1).says(&["`online!`", "`cfg` condition"]);
}
