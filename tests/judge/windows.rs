//! The habits of Windows.

use std::os::windows::fs::OpenOptionsExt;

use crate::sandbox::*;

#[test]
fn crlf_from_a_solution_passes_wherever_lf_would() {
    let sandbox = Sandbox::with_solution("main.act", r"print 1\x0d\n2\x0d\n");
    sandbox.case("a", "", "1\n2\n").case("b", "", "1\r\n2\r\n").judge("--compare exact").exits(0);
    assert_eq!(sandbox.judge("run p/a -o out").exits(0).stdout + &sandbox.read("out"), "1\n2\n");
    sandbox.write("problems/p/checker.act", "read line < $2; if $line != 1 { exit 1 }");
    sandbox.judge("").exits(0);
    sandbox.remove("problems/p/checker.act");
    sandbox.write("problems/p/interactor.act", "read a; read b; if $a/$b != 1/2 { exit 1 }");
    sandbox.judge("").exits(0);
}

#[test]
fn backslashes_separate_folders_in_arguments_and_settings() {
    let sandbox = Sandbox::echoing();
    sandbox.case("big/1", "1", "2").case("other", "1", "1").write("my tools/yes.act", "exit 0");
    for target in [r"p\big", r".\testdata\p\big\1.in", r"testdata\p\big\"] {
        assert_eq!(sandbox.report(&format!("'{target}'")).names(), ["big/1"], "{target}");
    }
    sandbox.judge(r"'problems\p\' --checker '.\my tools\yes.act'").exits(0);
    sandbox.write("problems/p/problem.toml", r#"languages.act.run = '..\..\bin\two {source}'"#);
    sandbox.tool("two", "echo 2").judge("p/big").exits(0);
}

#[test]
fn a_batch_file_is_found_without_its_extension() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "1").write("bin/wrapped.cmd", "@actor %*\r\n");
    sandbox.write("problems/p/problem.toml", "languages.act.run = 'wrapped {source}'");
    sandbox.judge("").exits(0);
    sandbox.judge("PATHEXT=.EXE").exits(2).says(&["`wrapped`"]);
}

#[test]
fn the_stores_stand_in_for_python_is_passed_over() {
    if have(PYTHON) {
        let sandbox = Sandbox::with_solution("main.py", "print('é')");
        sandbox.case("a", "", "é").tool("python3", "exit 9009").rename("bin", "WindowsApps");
        let inherited = std::env::var("PATH").unwrap();
        let path = format!("{};{inherited}", sandbox.path("WindowsApps").display());
        Ran::of(sandbox.program(JUDGE).env("PATH", path)).exits(0);
    }
}

#[test]
fn pythons_launcher_is_told_the_version() {
    let sandbox = Sandbox::with_solution("main.py", "#!/usr/bin/env python3");
    sandbox.case("a", "", "-3").tool("py", "echo $1");
    Ran::of(sandbox.program(JUDGE).env("PATH", sandbox.path("bin"))).exits(0);
}

#[test]
fn the_users_own_files_are_in_appdata() {
    let sandbox = Sandbox::empty();
    sandbox.write("roaming/knight-judge/judge.toml", ACTOR_LANGUAGE).write("flat/A.act", "cat");
    sandbox.write("flat/A1.in", "1").write("flat/A1.out", "2");
    let mut judge = sandbox.command("flat/A.act");
    judge.env_remove("XDG_CACHE_HOME").env("LOCALAPPDATA", sandbox.path("local"));
    Ran::of(judge.env_remove("XDG_CONFIG_HOME").env("APPDATA", sandbox.path("roaming"))).exits(1);
    assert_eq!(sandbox.find("local/knight-judge", "A1.out").len(), 1);
}

#[test]
fn a_file_that_is_open_elsewhere_is_named_and_kept() {
    let sandbox = Sandbox::echoing();
    sandbox.case("a", "1", "1").write("out.act", "earlier");
    let open = std::fs::File::options().read(true).share_mode(1).open(sandbox.path("out.act"));
    sandbox.judge("bundle p -o out.act").exits(2).says(&["out.act", "open in another program"]);
    assert_eq!(sandbox.read("out.act"), "earlier");
    drop(open.unwrap());
    sandbox.judge("bundle p -o out.act").exits(0);
}

#[test]
fn names_that_windows_reserves_or_confuses_are_refused() {
    let sandbox = Sandbox::echoing();
    for args in ["new nul", "new COM1.x", "new P", "add p aux", "add p a:b", "add p a."] {
        sandbox.feed("1\n", args).exits(2);
    }
    assert!(sandbox.names("problems") == ["p"] && sandbox.names("testdata/p").is_empty());
}

#[test]
fn a_zip_with_such_names_is_refused() {
    for (names, reason) in [("'con.in'", "cannot have"), ("'a.in', 'A.in'", "letter case")] {
        if have(PYTHON) {
            let fill = format!("[z.writestr(name, '') for name in [{names}]]");
            crate::archives::judge_zip(&Sandbox::empty(), &fill).exits(2).says(&[reason]);
        }
    }
}

#[test]
fn cpp_builds_in_a_folder_whose_name_the_code_page_lacks() {
    if have("g++") {
        let sandbox =
            Sandbox::with_solution("main.cpp", "#include \"v.h\"\nint main() { return V; }");
        sandbox.write("problems/p/v.h", "#define V 0").case("a", "", "").copy(".", "../Кони 马");
        sandbox.judge_in("../Кони 马", "").exits(0);
        sandbox
            .write("../Кони 马/problems/p/v.h", "#define V 1")
            .judge_in("../Кони 马", "")
            .exits(1);
    }
}

#[test]
fn exceptions_are_named() {
    let report = Sandbox::scripted()
        .case("overflow", "exit -1073741571", "")
        .case("division", "exit -1073741676", "")
        .case("negative", "exit -1", "")
        .report("");
    report.has("division", "RE", &["division by zero"]).has("negative", "RE", &["status -1"]);
    assert_contains(report.case("overflow")["message"].as_str().unwrap(), &["stack overflow"]);
}

/// The tests have no terminal here that could show when progress is due, so the case lasts until
/// the judge stops it, after a second or more.
#[test]
fn a_pipe_gets_no_progress() {
    let ran = Sandbox::scripted().case("slow", "sleep 600", "").judge("--time-limit 200ms");
    assert_eq!(ran.exits(1).says(&["blocked"]).stderr, "");
}
