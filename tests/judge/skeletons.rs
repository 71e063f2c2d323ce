//! `judge new --with` and `--flat`.

use crate::sandbox::*;

/// Each skeleton builds, and none lets a wrong solution pass or makes up an answer.
fn skeletons_work(language: &str, extension: &str) {
    let sandbox = Sandbox::echoing().unoptimised();
    let add =
        |roles: &str| sandbox.judge(&format!("new p --lang {language} --with {roles}")).exits(0);
    add("checker,gen").says(&[&format!("created problems/p/checker.{extension}")]);
    sandbox.case("right", "1  2", "1 2").case("wrong", "1", "2").write("testdata/p/alone.in", "");
    sandbox.report("").has("right", "AC", &[]).has("wrong", "WA", &[]).has("alone", "JE", &[]);
    let generated =
        |seed: u32| sandbox.judge(&format!("gen p --seed {seed} --size 100")).exits(0).stdout;
    assert!(generated(1) == generated(1) && generated(1) != generated(2));

    add("validator,brute");
    sandbox.feed("5\n", "add p").says(&["not written yet", "no expected output"]);
    sandbox.judge("add p --input testdata/p/alone.in").says(&["not empty", "no case was added"]);
    add("interactor");
    sandbox.judge("p/right").exits(2).says(&["not written yet"]);
}

#[test]
fn in_cpp() {
    if have("g++") {
        skeletons_work("cpp", "cpp");
    }
}

#[test]
fn in_rust() {
    skeletons_work("rust", "rs");
}

#[test]
fn in_python_for_any_other_language() {
    if have(PYTHON) {
        skeletons_work("java", "py");
    }
}

#[test]
fn a_flat_folder_stays_flat_and_no_file_is_replaced() {
    let sandbox = Sandbox::empty();
    sandbox.judge("new B --flat --lang cpp --with brute").exits(0).says(&["judge add B.cpp"]);
    sandbox
        .write("B_brute.cpp", "mine")
        .judge("new B.cpp --with brute,gen")
        .exits(0)
        .says(&["kept"]);
    sandbox.judge("new b --flat").exits(2).says(&["B.cpp already exists"]);
    sandbox.write("judge.toml", "flat = true").judge("new C.py").exits(0);
    let names = "B.cpp B.problem.toml B_brute.cpp B_gen.cpp C.problem.toml C.py judge.toml";
    assert_eq!(sandbox.names(".").join(" "), names);
    assert_eq!(sandbox.read("B_brute.cpp"), "mine");
}
