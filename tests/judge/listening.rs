//! `judge listen`, on a free loopback port.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::sandbox::*;

struct Listening {
    _judge: Running,
    sandbox: Sandbox,
    port: u16,
}

impl Listening {
    fn start() -> Self {
        Self::with_flags("")
    }

    fn with_flags(flags: &str) -> Self {
        let sandbox = Sandbox::empty();
        sandbox
            .write("judge.toml", "languages.python.template = 'start.py'")
            .write("start.py", "# {{title}} at {{url}}\n");
        let judge = sandbox.start(&format!("listen --port 0 --lang python {flags}"));
        let log = sandbox.wait_for("log", "Ctrl-C", 1);
        let port =
            log.split_once("127.0.0.1:").unwrap().1.split(' ').next().unwrap().parse().unwrap();
        Self { _judge: judge, sandbox, port }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    fn post(&self, task: &Value) {
        assert_contains(
            &exchange(self.connect(), &request("chrome-extension://abc", &task.to_string())),
            &["200 OK"],
        );
    }
}

fn request(origin: &str, body: &str) -> String {
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn exchange(mut stream: TcpStream, request: &str) -> String {
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

fn task(name: &str, url: &str) -> Value {
    json!({"name": name, "url": url, "timeLimit": 1500, "memoryLimit": 512, "tests": [{"input": "1 2\n", "output": "3\n"}]})
}

#[test]
fn a_task_becomes_a_problem_and_a_second_import_keeps_the_users_work() {
    let listening = Listening::start();
    let sandbox = &listening.sandbox;
    let mut first = task("A. \"Two\" Sum\n", "https://example.org/1/A");
    listening.post(&first);
    sandbox.wait_for("log", "imported a-two-sum with 1 sample: problems/a-two-sum/main.py", 1);
    assert_contains(
        &sandbox.read("problems/a-two-sum/problem.toml"),
        &["\"1500ms\"", "\"512MiB\"", "https://example.org/1/A"],
    );
    assert_eq!(
        sandbox.read("problems/a-two-sum/main.py"),
        "# A. \"Two\" Sum at https://example.org/1/A\n"
    );
    sandbox.judge("--command 'actor -c \"echo 3\"' a-two-sum").exits(0);

    let mine = ["problems/a-two-sum/main.py", "testdata/a-two-sum/sample-1.out"];
    mine.iter().for_each(|file| _ = sandbox.write(file, "mine"));
    first["tests"] = json!([{"input": "new", "output": "new"}, {"input": "2", "output": "2"}]);
    listening.post(&first);
    sandbox.wait_for("log", "a-two-sum is already here", 1);
    assert_eq!(mine.map(|file| sandbox.read(file)), ["mine"; 2]);
    assert!(sandbox.has("testdata/a-two-sum/sample-2.in") && !sandbox.has("problems/a-two-sum-2"));
}

#[test]
fn a_whole_contest_gets_distinct_portable_names() {
    let listening = Listening::start();
    let titles = [
        "A/B",
        "a b",
        "A/B",
        "Why?",
        "加法",
        "减法",
        "../x",
        "???",
        "CON",
        "Test",
        &"long ".repeat(99),
    ];
    std::thread::scope(|scope| {
        for (at, title) in titles.iter().enumerate() {
            let listening = &listening;
            scope.spawn(move || listening.post(&task(title, &format!("https://example.org/{at}"))));
        }
    });
    listening.sandbox.wait_for("log", "imported", titles.len());
    let long = "long-".repeat(9) + "lon";
    let names = [
        "a-b",
        "a-b-2",
        "a-b-3",
        "con-problem",
        &long,
        "problem",
        "test-problem",
        "why",
        "x",
        "减法",
        "加法",
    ];
    assert_eq!(listening.sandbox.names("problems"), names);
}

#[test]
fn unusual_tasks_say_what_remains_to_do() {
    let listening = Listening::start();
    let (mut interactive, mut named) = (task("Guess", "g"), task("Stars", "s"));
    interactive["interactive"] = true.into();
    named["input"] = json!({"type": "file", "fileName": "stars.in"});
    named["memoryLimit"] = Value::Null;
    listening.post(&interactive);
    listening.post(&named);
    listening.sandbox.wait_for("log", "judge new guess --with interactor", 1);
    listening.sandbox.wait_for("log", "reads the file \"stars.in\"", 1);
    assert_contains(
        &listening.sandbox.read("problems/stars/problem.toml"),
        &["input-file = \"stars.in\""],
    );
    listening.sandbox.judge("guess").exits(2).says(&["guess has no interactor"]);
    listening.sandbox.judge("stars --command 'actor -c \"echo 3\"'").exits(0);
}

#[test]
fn bad_requests_are_refused_and_the_listener_goes_on() {
    let listening = Listening::start();
    let mut stalled = listening.connect();
    stalled.write_all(b"POST / HTTP/1.1\r\nContent-Length: 10\r\n\r\n{").unwrap();
    let body = task("Intruder", "u").to_string();
    let refusals = [
        (request("https://example.org", &body), "403", "web page"),
        (request("null", &body), "403", "web page"),
        (request("moz-extension://a", "{nope"), "400", "not JSON"),
        (request("moz-extension://a", "[]"), "400", "\"name\""),
        ("POST / HTTP/1.1\r\nContent-Length: 67108865\r\n\r\n".to_owned(), "413", "64 MiB"),
        ("GET / HTTP/1.1\r\n\r\n".to_owned(), "405", "POST"),
        ("\x16\x03\x01".to_owned(), "400", "not HTTP"),
    ];
    for (request, status, reason) in &refusals {
        assert_contains(
            &exchange(listening.connect(), request),
            &[&format!("HTTP/1.1 {status}"), reason],
        );
    }
    listening
        .sandbox
        .judge(&format!("listen --port {}", listening.port))
        .exits(2)
        .says(&["cannot listen", "--port"]);
    listening.post(&task("Fine", "u"));
    assert_contains(&exchange(stalled, ""), &["408", "stalled"]);
    listening.sandbox.wait_for("log", "refused a request", refusals.len() + 1);
    assert_eq!(listening.sandbox.names("problems"), ["fine"]);
}

#[test]
fn localhost_may_mean_either_loopback_address() {
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_err() {
        return eprintln!("skipped: this machine has no IPv6 loopback");
    }
    let listening = Listening::start();
    let stream = TcpStream::connect((Ipv6Addr::LOCALHOST, listening.port)).unwrap();
    assert_contains(
        &exchange(stream, &request("moz-extension://a", &task("Six", "u").to_string())),
        &["200 OK"],
    );
}

#[test]
fn a_flat_folder_gets_lone_sources_named_by_their_letters() {
    let listening = Listening::with_flags("--flat");
    let sandbox = &listening.sandbox;
    for (title, url) in [("B. Climb", "r/1"), ("B - Two sum", "r/2"), ("B. Climb", "r/1")] {
        listening.post(&task(title, url));
    }
    sandbox.wait_for("log", "B is already here", 1);
    assert!(sandbox.has("B.py") && sandbox.has("BTwoSum.py") && !sandbox.has("problems"));
    assert_contains(&sandbox.read("B.problem.toml"), &["1500ms"]);
    let report = sandbox.report("B.py --command 'actor -c \"echo 3\"'");
    assert_eq!(report.names(), ["B-sample-1"]);
    assert_eq!(report.ran.exits(0).stderr, "");
}

#[test]
fn a_second_contest_gets_a_folder_of_its_own_and_keeps_its_letters() {
    let listening = Listening::with_flags("--flat");
    let sandbox = &listening.sandbox;
    for (title, url) in
        [("A. One", "1/A"), ("A. Two", "2/A"), ("B. Three", "2/B"), ("C. Four", "1/C")]
    {
        let mut task = task(title, url);
        task["group"] = json!(format!("Site - Round {}", &url[..1]));
        listening.post(&task);
    }
    sandbox.wait_for("log", "C.py", 1);
    let sources = ["./A.py", "./C.py", "./round-2/A.py", "./round-2/B.py", "./start.py"];
    assert_eq!(sandbox.find(".", ".py"), sources);
}

#[test]
fn a_task_whose_output_is_uploaded_needs_no_output_file() {
    let listening = Listening::start();
    let mut cup = task("Cup */ \\", "u");
    cup["input"] = json!({"type": "regex", "pattern": "cup_.*input[.]txt"});
    cup["output"] = json!({"type": "file", "fileName": "cup_output.txt"});
    listening.post(&cup);
    listening.sandbox.wait_for("log", "judge run cup --input FILE -o OUTPUT", 1);
    listening.sandbox.judge("cup --command 'actor -c \"echo 3\"'").exits(0);
    assert_eq!(listening.sandbox.read("problems/cup/main.py"), "# Cup * / / at u\n");
}
