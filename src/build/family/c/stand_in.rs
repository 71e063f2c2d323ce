//! A `bits/stdc++.h` for libc++, the library of Apple's `g++`, which has none.

use std::path::PathBuf;

use crate::build::compilation::Compilation;
use crate::support::error::Result;

const STANDARD_HEADERS: &str = "cassert cctype cerrno cfenv cfloat cinttypes climits clocale cmath \
    csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype \
    algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex \
    concepts condition_variable coroutine deque exception expected filesystem flat_map flat_set \
    format forward_list fstream functional future initializer_list iomanip ios iosfwd iostream \
    istream iterator latch limits list locale map memory memory_resource mutex new numbers \
    numeric optional ostream print queue random ranges ratio regex scoped_allocator semaphore \
    set shared_mutex source_location span sstream stack stdexcept streambuf string string_view \
    system_error thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility \
    valarray variant vector version";

/// The two internals of GCC's library that contest code relies on. libc++ has a `__gcd` of its own,
/// but some versions refuse signed numbers. These are templates, so that a solution's own win.
const GNU_FUNCTIONS: &str = "\
namespace std {
template <int = 0> int __gcd(int a, int b) { return b ? __gcd(b, a % b) : a; }
template <int = 0> long __gcd(long a, long b) { return b ? __gcd(b, a % b) : a; }
template <int = 0> long long __gcd(long long a, long long b) { return b ? __gcd(b, a % b) : a; }
template <class T> constexpr T __lg(T n) {
    static_assert(sizeof(T) <= 8, \"this __lg takes at most 64 bits\");
    return 63 - __builtin_clzll(n);
}
}
";

/// A folder with the header, if the compiler that has `searched` these folders uses libc++.
pub fn folder_if_needed(
    compilation: &Compilation,
    searched: &[PathBuf],
) -> Result<Option<PathBuf>> {
    if !searched.iter().any(|folder| folder.ends_with("c++/v1") && folder.is_dir()) {
        return Ok(None);
    }
    // Which headers there are depends on the library's version.
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let includes: String = STANDARD_HEADERS.split(' ').map(include).collect();
    let text = format!("#pragma once\n{includes}{GNU_FUNCTIONS}");
    compilation.cache.shared_files(&[("bits/stdc++.h", text)]).map(Some)
}
