//! `input-file` and `output-file`.

use crate::sandbox::*;

fn usaco(main: &str) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.act", main);
    sandbox.write("problems/p/problem.toml", "input-file = 'cow.in'\noutput-file = 'cow.out'");
    sandbox
}

#[test]
fn the_files_take_the_place_of_the_streams() {
    let sandbox = usaco("obey < cow.in");
    sandbox
        .case(
            "right",
            "if exists cow.out { exit 1 }; echo debugging; echo 1 > cow.out; echo > cow.in\r\n",
            "1",
        )
        .case("wrong", "echo 2 > cow.out", "1")
        .case("printed", "print '' > cow.out; echo 1", "1")
        .case("misnamed", "echo 1 > cow.txt", "1")
        .case("endless", "flood y > cow.out", "1")
        .case("over", "repeat 2000 1 > cow.out", "1");
    sandbox
        .report("--output-limit 1KiB -j 1")
        .has("right", "AC", &[])
        .has("wrong", "WA", &["got \"2\""])
        .has("printed", "WA", &["printed to stdout", "cow.out"])
        .has("misnamed", "WA", &["cow.txt, but only cow.out"])
        .has("endless", "OLE", &[])
        .has("over", "OLE", &[]);
    assert!(sandbox.read("testdata/p/right.in").starts_with("if"));
    sandbox
        .write("mine.act", "echo 1 > cow.out")
        .judge("p/wrong --command 'actor mine.act'")
        .exits(0);
    sandbox.judge("p/printed --output-file ''").exits(0);
    sandbox.judge("--input-file ../x").exits(2).says(&["with no folder"]);
    assert!(!sandbox.has("cow.out"));
}

#[test]
fn every_command_uses_them_and_a_brute_force_may_use_either() {
    let sandbox = usaco("cat cow.in > cow.out");
    sandbox.feed("1\n", "add p --from-solution").exits(0).says(&["│ 1"]);
    assert_eq!(sandbox.feed("2\n", "run").exits(0).stdout, "2\n");
    sandbox.write("problems/p/gen.act", "echo $1");
    for brute in ["cat", "cat cow.in > cow.out"] {
        sandbox.write("problems/p/brute.act", brute).judge("stress p --runs 3").exits(0);
    }
    sandbox.write("testdata/p/new.in", "3").judge("bless").exits(0);
    assert_eq!(sandbox.read("testdata/p/new.out"), "3");
    sandbox.judge("bundle p").exits(0).says(&["passed 2 cases"]);
    sandbox.judge("stress p --command 'actor -c \"echo 1\"'").exits(1).says(&["printed to stdout"]);
}
