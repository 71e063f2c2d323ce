//! `judge submit --browser`, with a stand-in for the cph-submit extension on a free loopback port.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::sandbox::*;

const POLL: &str = "GET /getSubmit HTTP/1.1\r\nHost: localhost:27121\r\ncph-submit: true\r\n\r\n";
const CODEFORCES: &str = "https://codeforces.com/contest/1234/problem/B2";
const CSES: &str = "https://cses.fi/problemset/task/3218";
const SUBMIT: &str = "submit p --browser-port 0";

fn with_url(url: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.act", "echo \"é\\");
    sandbox.case("a", "", "\"é\\");
    sandbox.write("problems/p/problem.toml", format!("url = '{url}'\n{settings}"));
    sandbox
}

fn start(sandbox: &Sandbox, flags: &str) -> (Running, impl Fn() -> TcpStream + use<>) {
    let judge = sandbox.start(&format!("{SUBMIT} {flags}"));
    let log = sandbox.wait_for("log", " for cph-submit", 1);
    let port = log.split_once("127.0.0.1:").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    (judge, move || TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap())
}

/// The response, which is empty if the judge has ended.
fn ask(mut stream: TcpStream, request: &str) -> String {
    let mut response = String::new();
    let _ =
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut response));
    response
}

fn submission(response: &str) -> Value {
    serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
}

#[test]
fn the_extension_gets_the_verified_file_once_and_a_web_page_never() {
    let sandbox = with_url(&format!("{CODEFORCES}?locale=en"), "languages.act.codeforces-id = 7");
    let (mut judge, connect) = start(&sandbox, "--browser");
    for request in [
        POLL.replace("Host:", "Origin: https://example.com\r\nHost:"),
        POLL.replace("localhost", "localhost.example.com"),
        POLL.replace("cph-submit: true\r\n", ""),
        POLL.replace("GET", "OPTIONS"),
        POLL.replace("getSubmit", ""),
    ] {
        let response = ask(connect(), &request);
        assert!(response.contains("403 Forbidden") && !response.contains("echo"), "{response}");
    }
    let [first, second] = [connect(), connect()];
    let expected = json!({
        "empty": false, "url": CODEFORCES, "problemName": "1234B2",
        "sourceCode": "echo \"é\\\n", "languageId": 7,
    });
    let from_firefox = POLL.replace("Host:", "Origin: moz-extension://abc\r\nHost:");
    assert_eq!(submission(&ask(first, &from_firefox)), expected);
    assert!(!ask(second, POLL).contains("sourceCode"));
    assert!(judge.0.wait().unwrap().success());
    assert_contains(&sandbox.read("log"), &["passed 1 case", "web page", "handed to the browser"]);
}

#[test]
fn the_compilers_number_follows_the_standard() {
    let sandbox = with_url(CSES, "browser = true\nlanguages.rust.standard = '2021'").unoptimised();
    sandbox.remove("problems/p/main.act").write("problems/p/main.rs", ECHO_RS).case("a", "1", "1");
    let (_judge, connect) = start(&sandbox, "");
    let sent = submission(&ask(connect(), POLL));
    assert_eq!((&sent["url"], &sent["languageId"]), (&json!(CSES), &json!(75)));
}

// Elsewhere PyPy is seldom installed, and g++ may be too old for these standards.
#[cfg(target_os = "linux")]
#[test]
fn codeforces_gets_a_compiler_that_can_build_what_was_checked() {
    let wide = "#include <cstdio>\nint main() { __int128 x = 7; printf(\"%d\", (int)x); }";
    for (tool, file, code, settings, id, last_line) in [
        (
            "pypy3",
            "main.py",
            "print(7)",
            "python.run = 'pypy3 {source}'",
            70,
            "Codeforces's PyPy 3",
        ),
        (
            "g++",
            "main.cpp",
            wide,
            "cpp.standard = 'gnu++17'",
            89,
            "(64 bit), checked with g++ as gnu++20",
        ),
        (
            "g++",
            "main.cpp",
            wide,
            "cpp.codeforces-id = 54",
            54,
            "(32 bit), checked with g++ as gnu++17",
        ),
        ("g++", "main.cpp", wide, "cpp.flags = '-std=c++2b'", 91, "G++23"),
    ] {
        if have(tool) {
            let sandbox = with_url(CODEFORCES, &format!("languages.{settings}"));
            sandbox.remove("problems/p/main.act").write(&format!("problems/p/{file}"), code);
            let (mut judge, connect) = start(sandbox.case("a", "", "7"), "--browser");
            assert_eq!(submission(&ask(connect(), POLL))["languageId"], json!(id));
            assert!(judge.0.wait().unwrap().success());
            assert_contains(sandbox.read("log").lines().last().unwrap(), &[last_line]);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_or_a_client_that_hangs_up_is_no_submission() {
    let sandbox = with_url(CODEFORCES, "languages.act.codeforces-id = 7");
    let (mut judge, connect) = start(&sandbox, "--browser");
    let waiting = connect();
    judge.end_by(rustix::process::Signal::TERM);
    assert!(!ask(waiting, POLL).contains("sourceCode"));

    let (mut judge, connect) = start(&sandbox, "--browser");
    let mut impatient = connect();
    impatient.write_all(POLL.as_bytes()).unwrap();
    impatient.peek(&mut [0]).unwrap();
    drop(impatient);
    assert_eq!(judge.0.wait().unwrap().code(), Some(2));
    assert_contains(&sandbox.read("log"), &["hung up"]);
}

#[test]
fn nothing_is_offered_that_would_go_astray() {
    let submit = format!("{SUBMIT} --browser --browser-seconds 0");
    let python = "languages.act.codeforces-id = 31";
    for (url, settings, said) in [
        ("", python, "needs a URL"),
        ("https://open.kattis.com/problems/grasshopper", python, "is not one"),
        ("https://codeforces.com.example.com/contest/1/problem/A", python, "is not one"),
        ("https://codeforces.com/contest/1", python, "is not one"),
        (CODEFORCES, "", "no `codeforces-id`"),
        (CODEFORCES, "languages.act.codeforces-id = 'go'", "a whole number"),
        (CSES, "languages.act.codeforces-id = 32", "take it for C++"),
        (CSES, python, "nothing asked"),
    ] {
        with_url(url, settings).judge(&submit).exits(2).says(&[said]);
    }
    let failed = with_url(CSES, python).case("b", "", "2").judge(&submit).exits(1);
    assert!(!failed.stderr.contains("waiting"));

    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let submit = format!("submit --browser --browser-port {}", taken.local_addr().unwrap().port());
    with_url(CSES, python).judge(&submit).exits(2).says(&["cannot listen on port", "VS Code"]);
}

#[test]
fn with_both_settings_the_uploader_takes_the_other_sites() {
    let sandbox = with_url("https://example.com/1", "browser = true\nsubmit-command = 'up {file}'");
    sandbox.tool("up", "cat $1 > $BOX/sent").judge(SUBMIT).exits(0);
    assert!(sandbox.read("sent").starts_with("echo"));
    sandbox.judge(&format!("{SUBMIT} --browser")).exits(2).says(&["is not one"]);
}
