//! The variables that programs inherit. The shell in which the judge was started must not change a
//! verdict, so those that alter how a runtime behaves are left out, and the locale is fixed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::LazyLock;

use super::os::PLAIN_LOCALE;
use crate::support::text::matches_any;

const WITHHELD: &str = "ONLINE_JUDGE LANG LANGUAGE LC_* POSIXLY_CORRECT BASH_ENV SHELLOPTS \
    LD_PRELOAD DYLD_INSERT_LIBRARIES _STDBUF_* MALLOC_* GLIBC_TUNABLES GLIBCXX_* \
    *SAN_OPTIONS OMP_* *_NUM_THREADS GCC_COLORS DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES \
    RUST_MIN_STACK RUST_BACKTRACE RUST_LIB_BACKTRACE *RUSTFLAGS CARGO_PROFILE_* \
    PYTHON* PYPY* JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JDK_JAVAC_OPTIONS JAVA_OPTS \
    NODE_OPTIONS NODE_DEBUG FORCE_COLOR GOGC GOMEMLIMIT GOMAXPROCS GODEBUG GOTRACEBACK \
    GOOS GOARCH GOFLAGS \
    MAKEFLAGS MFLAGS CARGO_MAKEFLAGS RUBYOPT PERL5OPT PERL_UNICODE GHCRTS";
/// These only say where an interpreter's libraries are.
const KEPT: &str = "PYTHONPATH PYTHONHOME PYTHONUSERBASE";

pub fn inherited_variables() -> &'static BTreeMap<OsString, OsString> {
    static VARIABLES: LazyLock<BTreeMap<OsString, OsString>> = LazyLock::new(|| {
        let is_inherited = |name: &str| matches_any(KEPT, name) || !matches_any(WITHHELD, name);
        // Variable names are case-insensitive on Windows.
        let normalise =
            |name: OsString| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        let all = std::env::vars_os().map(|(name, value)| (normalise(name), value));
        let inherited = all.filter(|(name, _)| name.to_str().is_none_or(is_inherited));
        inherited.chain([(PLAIN_LOCALE.0.into(), PLAIN_LOCALE.1.into())]).collect()
    });
    &VARIABLES
}
