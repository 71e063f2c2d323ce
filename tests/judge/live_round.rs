//! What saves time in a live round: `--save`, and `compare = "none"`.

use crate::flat::flat;
use crate::sandbox::*;

#[test]
fn save_keeps_the_typed_flags_and_the_files_other_lines() {
    let sandbox = flat(&["A.act", "B.act"]);
    sandbox.write("given/1.in", "yes 1.05").write("given/1.out", "YES 1");
    sandbox.write(
        "A.problem.toml",
        "# mine\ntime-limit = '3s' # slow\n\n[languages.c]\nflags = '-g'\n",
    );
    sandbox.judge("a --save").exits(2).says(&["no setting to save"]);
    sandbox.judge("a --time-limit 1s --ignore-case -e 0.1 --tests given --save").exits(0);
    assert_contains(
        &sandbox.read("A.problem.toml"),
        &["# mine\ntime-limit = \"1s\" # slow\n", "ignore-case = true\n", "flags = '-g'"],
    );
    sandbox.judge("a").exits(0);
    sandbox.judge("b --tests given").exits(1);
    sandbox.judge("run b/1 --tests given --memory-limit 1GiB --save").exits(0);
    assert_eq!(sandbox.read("B.problem.toml"), "memory-limit = \"1GiB\"\ntests = \"given\"\n");
}

#[test]
fn save_leaves_a_broken_file_as_it_is() {
    let sandbox = Sandbox::echoing();
    sandbox.case("1", "", "").write("problems/p/problem.toml", "time-limit = ");
    sandbox.judge("p --time-limit 1s --save").exits(2).says(&["problem.toml, line 1"]);
    assert_eq!(sandbox.read("problems/p/problem.toml"), "time-limit = ");
}

#[test]
fn compare_none_shows_each_output_and_never_says_passed() {
    let sandbox = Sandbox::scripted();
    sandbox.case("1", "echo one of many", "another").write("testdata/p/2.in", "echo no answer");
    let ran = sandbox.judge("--compare none").exits(0);
    let ran = ran.says(&["one of many", "no answer", "ran: 2 OK", "nothing was compared"]);
    assert!(!ran.stdout.contains("passed"));
    assert_eq!(sandbox.report("--compare none").json["problems"][0]["verdict"], "OK");
    sandbox.case("3", "exit 3", "").judge("--compare none").exits(1).says(&["2 OK, 1 RE"]);
}
