//! The shims of version managers.

use crate::sandbox::*;

/// Each manager notes its calls, and picks the interpreter that `.version` names.
#[test]
fn a_shim_is_asked_once_in_the_solutions_folder_and_another_wrapper_is_not() {
    for (manager, calls) in
        [("pyenv", "which\n"), ("asdf", "which\n"), ("mise", "which\n"), ("other", "exec\nexec\n")]
    {
        let sandbox = Sandbox::with_solution("main.act", "cat");
        let program = format!(
            "#!/bin/sh\necho $1 >> \"$BOX/calls\"\n[ $1 = which ] && exec cat .version\n\
             shift 2; exec '{}' \"$@\"\n",
            ACTOR.display()
        );
        sandbox.executable(manager, &program).write("problems/p/.version", ACTOR.to_str().unwrap());
        let path = sandbox.path(manager);
        let shim = format!("#!/bin/sh\nexec \"{}\" exec actor \"$@\"\n", path.display());
        sandbox.executable("shims/actor", &shim);
        if manager == "mise" {
            std::os::unix::fs::symlink(path, sandbox.remove("shims/actor").path("shims/actor"))
                .unwrap();
        }
        sandbox.case("1", "1", "1").case("2", "2", "2");
        sandbox.shell("PATH=$BOX/shims:$PATH judge").exits(0);
        assert_eq!(sandbox.read("calls"), calls, "{manager}");
    }
}

#[test]
fn a_version_that_is_not_installed_is_no_verdict() {
    let sandbox = Sandbox::echoing();
    sandbox.executable(
        "bin/pyenv",
        "#!/bin/sh\necho 'pyenv: version 3.99 is not installed' >&2; exit 1",
    );
    sandbox
        .executable("shims/actor", "#!/bin/sh\nexec pyenv exec actor \"$@\"\n")
        .case("1", "", "");
    sandbox.shell("PATH=$BOX/shims:$PATH judge").exits(2).says(&["JE", "3.99 is not installed"]);
}
