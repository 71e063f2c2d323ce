//! `judge submit`, with a stand-in for the uploader.

use crate::sandbox::Sandbox;

const COMMAND: &str = "submit-command = 'upload {url} {file} id={problem}'\n";
const URL: &str = "url = 'https://example.com/a b;{file}'\n";

fn with_uploader() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.sh", "cat");
    sandbox
        .case("a", "1", "1")
        .write_executable("bin/upload", "{ echo \"$1|$3\"; cat \"$2\"; } > \"$BOX/sent\"")
        .write("problems/p/problem.toml", [COMMAND, URL].concat());
    sandbox
}

#[test]
fn the_verified_file_goes_to_the_uploader_with_each_value_as_one_word() {
    let sandbox = with_uploader();
    sandbox.judge("submit p").exits(0).says(&["passed 1 case"]);
    assert_eq!(sandbox.read("sent").trim_end(), "https://example.com/a b;{file}|id=p\ncat");
}

#[test]
fn nothing_is_sent_unless_it_has_passed() {
    let sandbox = with_uploader();
    sandbox.case("b", "1", "2").judge("submit p").exits(1).says(&["WA"]);
    sandbox.judge("submit p --no-verify").exits(2);
    sandbox.shell("rm testdata/p/*; judge submit p").exits(2).says(&["no cases"]);
    assert!(!sandbox.has("sent"));
}

#[test]
fn what_keeps_the_uploader_from_working_is_named() {
    let sandbox = with_uploader();
    sandbox.write_executable("bin/upload", "exit 7").judge("submit p").exits(2).says(&["7"]);
    sandbox.shell("rm bin/upload; judge submit p").exits(2).says(&["`upload`", "not found"]);
    sandbox
        .write("problems/p/problem.toml", COMMAND)
        .judge("submit p")
        .exits(2)
        .says(&["needs a URL"]);
}

#[test]
fn without_an_uploader_it_is_copied() {
    let sandbox = with_uploader();
    sandbox
        .write("problems/p/problem.toml", URL)
        .write_executable("bin/pbcopy", "cat > \"$BOX/clipboard\"");
    sandbox.judge("submit p").exits(0).says(&["https://example.com/", "submit-command"]);
    assert_eq!(sandbox.read("clipboard").trim_end(), "cat");
}

#[test]
fn a_problem_called_submit_is_still_judged() {
    let sandbox = with_uploader();
    sandbox.shell("mv problems/p problems/submit; mv testdata/p testdata/submit").exits(0);
    sandbox.judge("submit").exits(0).says(&["1 AC"]);
    assert!(!sandbox.has("sent"));
}
