//! An interactive problem, against the same two programs over two plain pipes.

use std::io;

use crate::JUDGE;
use crate::data::Bench;
use crate::timing::{Race, command, run};

const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    for (int n; scanf("%d", &n) == 1 && n;) printf("%d\n", n), fflush(stdout);
}"#;

const INTERACTOR: &str = r#"#include <stdio.h>
int main(void) {
    for (int n = 50000, echo; printf("%d\n", n), fflush(stdout), n; n--)
        if (scanf("%d", &echo) != 1 || echo != n) return 1;
}"#;

pub fn rounds(bench: &Bench) {
    bench.case("dialogue", "", "");
    let [solution, interactor] =
        [("main.c", SOLUTION), ("interactor.c", INTERACTOR)].map(|(file, code)| {
            let binary = bench.root().join(file).with_extension("");
            let source = bench.program("dialogue", file, code);
            run(command("gcc", &["-O2", "-o"], bench.root()).arg(&binary).arg(source));
            binary.into_os_string().into_string().unwrap()
        });
    let over_pipes = || {
        let ((questions, asking), (answers, answering)) =
            (io::pipe().unwrap(), io::pipe().unwrap());
        let mut other = command(&solution, &[], bench.root())
            .stdin(questions)
            .stdout(answering)
            .spawn()
            .unwrap();
        run(command(&interactor, &[], bench.root()).stdin(answers).stdout(asking));
        assert!(other.wait().unwrap().success());
    };
    // On a virtual machine, waking the other side this often can take 2 s of system time.
    let judge = command(JUDGE, &["dialogue", "--time-limit", "20s"], bench.root());
    Race::against("a dialogue of 50,000 rounds: two plain pipes", over_pipes)
        .command("judge", Some(1.3), judge)
        .report(11);
}
