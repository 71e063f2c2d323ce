//! `--debug` beside options that rule out the sanitizers, and with a compiler that has no libraries
//! for them, such as GCC on Apple silicon.

use std::path::PathBuf;

use crate::support::text::matches_pattern;

/// Options that a debug build leaves out. The address sanitizer cannot be linked statically or with
/// these others, and it needs symbols to name a line.
pub const IN_CONFLICT: &str = "-static --static -static-pie -s -Wl,-s -Wl,--strip-all \
    -fsanitize=*thread* -fsanitize=*memory* -fsanitize=*hwaddress*";

/// Follow the debug flags. The checks that remain need no library, and end in a trap.
pub const TRAP_ONLY: [&str; 2] = ["-fno-sanitize=address", "-fsanitize-undefined-trap-on-error"];

pub const WARNING: &str = "this compiler has no sanitizer libraries, so --debug does not watch \
    pointers or name the line of a failed check";

/// If the linker lacked a sanitizer's library, the files whose arrival would mend that: bare names,
/// or the whole path where the linker gave one.
pub fn missing_libraries(errors: &str) -> Option<Vec<PathBuf>> {
    const COMPLAINTS: [&str; 4] = [
        "ld: library *san* not found",
        "ld: library not found for -l*san",
        "*ld*: cannot find *san*",
        "ld.lld: error: *san*",
    ];
    const LIBRARIES: [&str; 3] = ["libasan.a", "libasan.so", "libasan.dylib"];
    let names_sanitizer = |text: &str| ["asan", "ubsan"].iter().any(|name| text.contains(name));
    let complaint = errors.lines().find(|line| {
        names_sanitizer(line) && COMPLAINTS.iter().any(|form| matches_pattern(form, line))
    })?;
    let words = complaint.split([' ', ':']);
    let paths = words.filter(|word| word.starts_with('/') && names_sanitizer(word));
    Some(paths.chain(LIBRARIES).map(PathBuf::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_linkers_complaint_is_told_from_other_errors() {
        for complaint in [
            "ld: library 'asan' not found",
            "ld: library not found for -lubsan",
            "/usr/bin/ld: cannot find libasan_preinit.o: No such file or directory",
            "ld.lld: error: unable to find library -lasan",
        ] {
            assert!(missing_libraries(complaint).is_some(), "{complaint}");
        }
        let clang = missing_libraries("/usr/bin/ld: cannot find /lib/rt.asan.a: No such file");
        assert!(clang.unwrap().contains(&"/lib/rt.asan.a".into()));
        for other in ["ld: library 'gmp' not found", "world.cpp:1:1: error: 'hasan' is undeclared"]
        {
            assert_eq!(missing_libraries(other), None, "{other}");
        }
    }
}
