//! The run-time checks of `--debug` in C and C++, which need the sanitizers.

use crate::sandbox::*;

/// Runs the part that its input names. The parts that should pass count their comparisons.
const PARTS: &str = r#"#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
using namespace std;
long steps;
struct Less { bool operator()(int a, int b) const { ++steps; return a < b; } };
int main() {
    const int n = 2000;
    string part; cin >> part;
    vector<int> v(n); iota(v.begin(), v.end(), 0);
    set<int> s{1, 2};
    if (part == "search") for (int x : v) binary_search(v.begin(), v.end(), x, Less());
    if (part == "heap") { priority_queue<int, vector<int>, Less> q; for (int x : v) q.push(x); while (q.size()) q.pop(); }
    if (part == "policy") { __gnu_pbds::tree<int, int, Less> t; for (int x : v) t[x]++; }
    if (part == "kept") { list<int> l; vector<list<int>::iterator> at; for (int x : v) at.push_back(l.insert(l.end(), x)); for (auto& it : at) l.erase(it); }
    if (part == "end") steps += *s.end();
    if (part == "erased") { auto it = v.begin() + 5; v.erase(v.begin()); steps += *it; }
    if (part == "bit") { vector<bool> b(3); steps += b[5]; }
    if (part == "comparator") sort(v.begin(), v.begin() + 5, less_equal<int>());
    if (part == "unsorted") { vector<int> u{3, 1, 2}; steps += binary_search(u.begin(), u.end(), 2); }
    cout << (steps < 60 * n ? "logarithmic" : "linear");
}
"#;

#[test]
fn the_library_keeps_its_checks_and_its_complexity() {
    if !have("g++") {
        return;
    }
    let sandbox = Sandbox::with_solution("main.cpp", PARTS);
    let (right, wrong) =
        (["search", "heap", "policy", "kept"], ["end", "erased", "bit", "comparator", "unsorted"]);
    right.iter().chain(&wrong).for_each(|part| _ = sandbox.case(part, part, "logarithmic"));
    let report = sandbox.report("--debug");
    right.iter().for_each(|part| _ = report.has(part, "AC", &[]));
    wrong.iter().for_each(|part| _ = report.has(part, "RE", &["Error: "]));
}

#[test]
fn a_program_may_have_an_allocator_of_its_own() {
    let main = "#include <vector>\nalignas(16) static char buffer[1 << 20];\n\
                void* operator new(std::size_t size) { static auto end = sizeof buffer; return buffer + (end -= size); }\n\
                void operator delete(void*) noexcept {}\nint main() { std::vector<long> v(2); }";
    if have("g++") {
        Sandbox::with_solution("main.cpp", main).case("a", "", "").judge("--debug").exits(0);
    }
}

#[test]
fn the_users_own_linking_and_sanitizer_flags_do_no_harm() {
    if !have("gcc") {
        return;
    }
    let main = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int n, *volatile p = malloc(8);\n\
                if (scanf(\"%d\", &n)) p[n] = 1;\np = 0; }";
    let sandbox = Sandbox::with_solution("main.c", main);
    sandbox.case("leak", "1", "").case("overrun", "2", "");
    for flags in ["-static -s", "-fsanitize=thread", "-fsanitize=address"] {
        sandbox.write("judge.toml", format!("languages.c.flags = '{flags}'"));
        sandbox.judge("--debug").exits(1).says(&["1 AC, 1 RE", "source  problems/p/main.c:4"]);
    }
    sandbox.judge("p/leak").exits(0);
}

#[test]
fn run_names_the_line_of_a_tle_as_test_does() {
    if !have("gcc") {
        return;
    }
    let main = "#include <stdio.h>\nint main() { volatile int n = getchar();\nwhile (n == 'x');\n}";
    let sandbox = Sandbox::with_solution("main.c", main);
    sandbox.case("a", "x", "");
    for target in ["p/a", "p"] {
        let ran = sandbox.feed("x", &format!("run {target} --debug --time-limit 30ms")).exits(1);
        assert!(
            !ran.says(&["stopped at line 3", "while (n == 'x');"]).stderr.contains("Sanitizer")
        );
    }
}
