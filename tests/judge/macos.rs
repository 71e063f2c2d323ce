//! The habits of macOS, played by stand-ins so that they are tested on any Unix.

use crate::processes::in_shell;
use crate::sandbox::*;

/// CI runs this on the POSIX fallback too.
#[test]
fn with_or_without_live_figures_each_run_ends_and_the_right_side_is_blamed() {
    let with = |solution: &str, interactor: &str, verdict: &str, says: &str| {
        let sandbox = in_shell();
        sandbox.write("problems/p/main.sh", solution).case("a", "", "");
        if !interactor.is_empty() {
            sandbox.write("problems/p/interactor.sh", interactor);
        }
        let report = sandbox.report("--time-limit 100ms --helper-time-limit 600s");
        assert!(!report.has("a", verdict, &[says]).ran.stdout.contains("flush"), "{solution}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| with("trap '' XCPU; while :; do echo x >&2; done", "", "TLE", "busy"));
        scope.spawn(|| with("while :; do :; done", "read word", "TLE", "busy"));
        // macOS cannot tell a sleeping interactor from one that reads.
        if !cfg!(target_os = "macos") {
            scope.spawn(|| with("read word", "sleep 1.5; echo go", "AC", ""));
        }
    });
}

#[test]
fn workers_may_open_more_files_than_the_shell_allows_but_programs_may_not() {
    let sandbox = in_shell();
    (0..8).for_each(|case| _ = sandbox.case(&case.to_string(), "sleep 0.1; ulimit -Sn", "24"));
    sandbox.shell("ulimit -Sn 24; judge -j 8").exits(0);
}

#[test]
fn a_launcher_keeps_no_descriptor_that_it_inherited() {
    let sandbox = in_shell();
    sandbox.case("a", "(echo leaked >&7) || echo closed", "closed").shell("judge 7>leak").exits(0);
}

#[test]
fn a_crash_on_a_capped_stack_has_a_hint_and_node_is_promised_no_more() {
    let sandbox = Sandbox::scripted();
    sandbox.case("crash", "crash", "").case("exit", "exit 1", "");
    let capped = |args: &str| sandbox.shell(&format!("ulimit -s 8192; judge {args}"));
    capped("p/crash").says(&["the stack here is only 8 MiB"]);
    for args in ["p/exit", "p/crash --memory-limit 8"] {
        assert!(!capped(args).exits(1).stdout.contains("the stack here"), "{args}");
    }
    sandbox.write("problems/p/problem.toml", "languages.act.run = 'echo {stack} {main-stack}'");
    sandbox.case("sizes", "", "256 8");
    capped("p/sizes").exits(0);
}

#[test]
fn the_stubs_of_missing_compilers_are_no_compile_error() {
    let java = "The operation couldn’t be completed. Unable to locate a Java Runtime.";
    let xcode = "xcode-select: note: No developer tools were found, requesting install.";
    for (file, tool, complaint, advice) in
        [("main.java", "javac", java, "install a JDK"), ("main.cpp", "g++", xcode, "install g++")]
    {
        let sandbox = Sandbox::with_solution(file, "");
        sandbox.case("a", "", "").write("said", complaint).tool(tool, "cat $BOX/said >&2; exit 1");
        sandbox.judge("").exits(2).says(&["JE", advice]);
    }
}

#[test]
fn debug_goes_on_without_sanitizer_libraries_and_says_so() {
    if !have("gcc") {
        return;
    }
    let main = "int main(int count, char **_) { volatile int sum = 2147483647 + count; }";
    let sandbox = Sandbox::with_solution("main.c", main);
    let compiler = "case \"$*\" in *' -E '* | *-fno-sanitize=address*) exec gcc \"$@\" ;; esac\n\
                    echo \"ld: library 'asan' not found\" >&2; exit 1";
    sandbox.executable("bin/gcc-15", &format!("#!/bin/sh\n{compiler}")).case("a", "", "");
    sandbox.write("problems/p/problem.toml", "languages.c.compile = 'gcc-15 {source} -o {binary}'");
    sandbox.judge("--debug").exits(1).says(&["RE", "no sanitizer libraries"]);
}

#[test]
fn the_messages_of_apples_libraries_give_the_cause() {
    let thrown = "uncaught exception of type std::out_of_range: vector";
    let checked = "assertion __n < size() failed: vector[] index out of bounds";
    let sandbox = Sandbox::scripted();
    for (name, stderr) in [
        ("thrown", format!("libc++abi: terminating due to {thrown}")),
        ("checked", format!("vector:1393: {checked}\n==1==ERROR: AddressSanitizer: ABRT")),
        ("assert", "Assertion failed: (n), function main, file main.act, line 1.".to_owned()),
    ] {
        sandbox.case(name, format!("echo '{stderr}' >&2; exit 1"), "");
    }
    sandbox.report("").has("thrown", "RE", &[thrown]).has("checked", "RE", &[checked]);
    sandbox.judge("p/assert").says(&["Assertion failed: (n)", "main.act:1"]);
}

#[test]
fn a_library_without_the_gnu_header_is_given_one_that_stays_out_of_bundles() {
    if !have("g++") {
        return;
    }
    let main = "#include <bits/stdc++.h>\nint main() { return std::__gcd(TWELVE, 18) - 6; }\n";
    let sandbox = Sandbox::with_solution("main.cpp", main);
    sandbox.write("c++/v1/vector", "#define TWELVE 12").case("a", "", "");
    sandbox.tool("g++", "hidden g++ -nostdinc++ -isystem $BOX/c++/v1 $*");
    sandbox.judge("").exits(0);
    assert!(sandbox.judge("bundle p").exits(0).stdout.contains("#include <bits/stdc++.h>"));
}
