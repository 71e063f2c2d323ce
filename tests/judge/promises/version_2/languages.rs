//! The built-in languages, and every key and placeholder of a `[languages.NAME]` table.

use super::*;

/// Its compiler is this script, which is given the `{binary}` to write and then the flags. The
/// result runs as a shell script.
fn compiled_by(compiler: &str, keys: &str) -> Sandbox {
    let table =
        format!("[languages.sh]\ncompile = 'sh cc {{binary}}'\nrun = 'sh {{binary}}'\n{keys}");
    project(&[("judge.toml", &table), ("cc", compiler), ("calls", "")])
}

#[test]
fn each_list_of_flags_reaches_the_compiler_when_it_should() {
    let keys = "standard = 'v9'\nflags = '-s{standard}'\nwarning-flags = '-Wmore'\n\
                local-flags = ['-local']\ndebug-flags = '-debug'";
    let sandbox = compiled_by("binary=$1; shift; echo \"echo flags $*\" > \"$binary\"", keys);
    let flags = |args: &str| sandbox.judge(&format!("run {args}")).exits(0).stdout;
    assert_eq!(flags(""), "flags -Wmore -sv9\n");
    assert_eq!(flags("--local"), "flags -Wmore -sv9 -local\n");
    assert_eq!(flags("--debug"), "flags -Wmore -sv9 -debug\n");
    sandbox.write(PROBLEM_SETTINGS, "languages.sh.flags = '-Wown'");
    assert_eq!(flags(""), "flags -Wown\n");
}

#[test]
fn a_build_is_reused_until_a_file_that_it_read_changes() {
    let compiler =
        "echo >> calls; cp far/part \"$1\"; [ -z \"$2\" ] || echo 'main: far/part' > \"$2\"";
    for key in ["deps-flags = '{deps}'", "reads = ['far']"] {
        let sandbox = compiled_by(compiler, key);
        sandbox.write("far/part", "echo 1");
        assert_statuses(&sandbox, &[("p", 0), ("p", 0)]);
        assert_eq!(sandbox.read("calls").lines().count(), 1, "{key}");
        sandbox.write("far/part", "echo 22").judge("p").exits(1);
    }
}

#[test]
fn placeholders_name_the_source_and_the_build() {
    let table = "[languages.own]\nextensions = ['.one', 'two']\n\
                 compile = ['sh', 'cc', '{source}', '{folder}', '{build}']\nrun = 'sh {binary}'";
    let sandbox = project(&[
        ("judge.toml", table),
        ("cc", "cat \"$1\" \"$2/end\" > \"$3/main\""),
        ("other/a.one", "echo one "),
        ("other/b.two", "echo two "),
        ("other/end", "end"),
    ]);
    assert_eq!(sandbox.judge("run p --solution other/a.one").exits(0).stdout, "one end\n");
    assert_eq!(sandbox.judge("run p --solution other/b.two").exits(0).stdout, "two end\n");

    let java = "[languages.java]\ncompile = ['sh', 'cc', '{sourcepath}']\nrun = 'echo {class}'";
    sandbox
        .write("judge.toml", java)
        .write("cc", "test -f \"$1/Part.java\"")
        .write("Part.java", "class Part {}")
        .write("A.java", "public class Sum { Part part; public static void main(String[] a) {} }");
    assert_eq!(sandbox.judge("run A.java").exits(0).stdout, "Sum\n");
}

#[test]
fn memory_allowance_install_and_template() {
    let holding = "actor -c 'hold 48; echo 1'";
    let sandbox = project(&[(MAIN, holding), ("judge.toml", "memory-limit = 32")]);
    sandbox.report("p").has("a", "MLE", &[]);
    sandbox.write(PROBLEM_SETTINGS, "languages.sh.memory-allowance = '64MiB'").judge("p").exits(0);

    let missing = "[languages.sh]\nrun = 'no-such-tool'\ninstall = 'ask the knight'";
    sandbox.write(PROBLEM_SETTINGS, missing).judge("p").exits(2).says(&["ask the knight"]);

    // The path is relative to the file that has the key.
    sandbox.write(USER_SETTINGS, "languages.python.template = 'start.py'").write(
        "../config/knight-judge/start.py",
        "# {{problem}}, {{title}}, <{{url}}>, {{other}}\n",
    );
    sandbox.judge("new q --lang python").exits(0);
    assert_eq!(sandbox.read("problems/q/main.py"), "# q, q, <>, {{other}}\n");
}

#[test]
fn precompile_names_the_headers_to_make() {
    if !have("gcc") {
        return;
    }
    let sandbox = folder(&[("judge.toml", "languages.c.precompile = ['stddef.h']")]);
    sandbox.judge("new p --lang c").exits(0);
    eventually(|| !sandbox.find("../cache", ".gch").is_empty(), || "a precompiled header".into());
}

#[test]
fn built_in_languages_keep_their_names_and_extensions() {
    for (name, main, extensions) in [
        ("rust", "main.rs", "rs"),
        ("cpp", "main.cpp", "cpp cc cxx c++ C"),
        ("c", "main.c", "c"),
        ("python", "main.py", "py"),
        ("java", "Main.java", "java"),
        ("kotlin", "main.kt", "kt"),
        ("go", "main.go", "go"),
        ("javascript", "main.js", "js"),
    ] {
        // With these commands, no compiler needs to be installed.
        let table =
            format!("[languages.{name}]\ncompile = []\nprecompile = []\nrun = 'echo {name}'");
        let sandbox = folder(&[("judge.toml", &table)]);
        sandbox.judge(&format!("new p --lang {name}")).exits(0);
        let template = sandbox.read(&format!("problems/p/{main}"));
        for extension in extensions.split(' ') {
            let file = format!("a.{extension}");
            let ran = sandbox.write(&file, &template).judge(&format!("run p --solution {file}"));
            assert_eq!(ran.exits(0).stdout.trim(), name);
            sandbox.remove(&file);
        }
    }
}
