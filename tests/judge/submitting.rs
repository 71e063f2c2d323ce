//! `judge submit`, with a stand-in for the uploader.

use crate::sandbox::*;

const COMMAND: &str = "submit-command = 'upload {url} {file} id={problem}'\n";
const URL: &str = "url = 'https://example.com/a b;{file}'\n";

fn with_uploader() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.act", "cat");
    sandbox
        .case("a", "1", "1")
        .tool("upload", "echo $1|$3 > $BOX/sent; cat $2 >> $BOX/sent")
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
    for file in sandbox.find("testdata", "") {
        sandbox.remove(&file);
    }
    sandbox.judge("submit p").exits(2).says(&["no cases", "--no-verify"]);
    assert!(!sandbox.has("sent"));
}

#[test]
fn a_problem_that_cannot_be_checked_can_still_be_sent() {
    let sandbox = with_uploader();
    sandbox.case("a", "1", "one of many answers").write("any.act", "exit 0");
    for flags in ["--compare none", "--checker any.act", "--no-verify"] {
        sandbox.judge(&format!("submit p {flags}")).exits(0);
        sandbox.remove("sent");
    }
    sandbox.write(
        "judge.toml",
        "interactive = true\n[languages.act]\nextensions = 'act'\nrun = 'actor {source}'",
    );
    sandbox.judge("submit p").exits(2).says(&["no interactor", "--no-verify"]);
    assert!(!sandbox.has("sent"));
    sandbox.judge("submit p --no-verify").exits(0).says(&["not verified"]);
    assert!(sandbox.has("sent"));
}

#[test]
fn the_uploaders_file_is_its_own() {
    let sandbox = with_uploader();
    let file = sandbox.tool("upload", "echo $2").judge("submit p").exits(0).stdout;
    sandbox.write("problems/p/main.act", "echo wrong").judge("bundle p").exits(1);
    sandbox.judge("bundle p --no-verify").exits(0);
    assert_eq!(std::fs::read_to_string(file.trim_end()).unwrap(), "cat\n");
}

#[test]
fn what_keeps_the_uploader_from_working_is_named() {
    let sandbox = with_uploader();
    sandbox.tool("upload", "exit 7").judge("submit p").exits(2).says(&["7"]);
    sandbox.remove("bin").judge("submit p").exits(2).says(&["`upload`", "not found"]);
    sandbox
        .write("problems/p/problem.toml", COMMAND)
        .judge("submit p")
        .exits(2)
        .says(&["needs a URL"]);
}

#[test]
fn without_an_uploader_it_is_copied() {
    let sandbox = with_uploader();
    sandbox.write("problems/p/problem.toml", URL).tool(CLIPBOARD, "cat > $BOX/clipboard");
    sandbox.judge("submit p").exits(0).says(&["https://example.com/", "submit-command"]);
    assert_eq!(sandbox.read("clipboard").trim_end(), "cat");
}

#[test]
fn a_bundle_is_judged_on_the_cases_that_a_flag_names() {
    let sandbox = Sandbox::echoing();
    sandbox.case("own", "1", "1").write("more/1.in", "1").write("more/1.out", "2");
    sandbox.judge("bundle p --tests more").exits(1);
    sandbox.judge("submit p --tests more --submit-command 'actor -c \"echo sent\"'").exits(1);
}
