//! `judge stress` says which of the two programs is wrong, and saves no case that is in doubt.

use crate::sandbox::*;

const SUM: &str = "stress A.c --seed 1 --shape 'n:1..2e5; a[n]:1..1e9'";

/// Adds up an array, in a variable of this type and with this line before the loop.
fn sum_in_c(kind: &str, line: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n, x; {kind} s = 0; scanf(\"%d\", &n); {line}\n\
         while (n--) {{ scanf(\"%d\", &x); s += x; }}\nprintf(\"%lld\\n\", (long long)s); }}"
    )
}

fn against(brute: &str, code: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("A.c", sum_in_c("long long", "")).write(brute, code);
    sandbox
}

#[test]
fn a_brute_force_that_overflows_is_a_je_that_names_its_line() {
    if !have("gcc") {
        return;
    }
    let sandbox = against("A_brute.c", &sum_in_c("int", ""));
    sandbox.judge(SUM).exits(2).says(&["JE", "A_brute.c:3", "signed integer overflow", "s += x"]);
    assert_eq!(sandbox.find(".", ".in"), [""; 0]);

    sandbox.write("A1.in", "3\n1000000000 1000000000 1000000000").write("A1.out", "3000000000");
    sandbox.judge("bless A.c --overwrite").exits(2).says(&["kept A1.out", "A_brute.c:3"]);
}

#[test]
fn a_solution_that_overflows_has_its_line_on_the_screen() {
    if have("gcc") {
        let sandbox = against("A_brute.c", &sum_in_c("long long", ""));
        let failed = sandbox.write("A.c", sum_in_c("int", "")).judge(SUM).exits(1);
        failed.says(&["saved as A-stress-1.in", "source  A.c:3", "signed integer overflow"]);
        sandbox.write("A.c", sum_in_c("long long", "")).judge("A.c").exits(0);
    }
}

#[test]
fn a_brute_force_that_wraps_or_gives_up_unseen_leaves_no_case() {
    let java = "public class Main { public static void main(String[] a) { \
                var in = new java.util.Scanner(System.in); int s = 0; \
                for (int n = in.nextInt(); n > 0; n--) s += in.nextInt(); System.out.println(s); } }";
    for (tool, file, code, said) in [
        ("gcc", "A_brute.c", sum_in_c("unsigned", ""), "rules out overflow"),
        (
            "gcc",
            "A_brute.c",
            sum_in_c("long long", "if (n > 12) return puts(\"-1\") < 0;"),
            "gives up",
        ),
        ("javac", "A_brute.java", java.to_owned(), "rules out overflow"),
    ] {
        if have("gcc") && have(tool) {
            let sandbox = against(file, &code);
            sandbox.judge(SUM).exits(1).says(&[said, "either may be wrong"]);
            assert_eq!(sandbox.find(".", ".in"), [""; 0]);
        }
    }
}

#[test]
fn neither_a_remainder_nor_a_likely_answer_hides_a_wrong_brute_force() {
    if !have("gcc") {
        return;
    }
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ int n; long long a[100], r = 0; scanf(\"%d\", &n);\n\
             for (int i = 0; i < n; i++) scanf(\"%lld\", a + i);\n{body}\nprintf(\"%lld\", r); }}"
        )
    };
    let pairs = "for (int i = 0; i < n; i++) for (int j = 0; j < i; j++)";
    let all_differ = format!("r = 1; {pairs} r &= a[i] != a[j];");
    let least_sum = |infinity: &str| {
        format!("if (n > 1) r = {infinity}; {pairs} if (a[i] + a[j] < r) r = a[i] + a[j];")
    };
    for (right, wrong, said) in [
        (
            format!("{pairs} r = (r + a[i] * a[j]) % 1000000007;"),
            format!("unsigned long long s = 0; {pairs} s += a[i] * a[j]; r = s % 1000000007;"),
            "rules out overflow",
        ),
        (
            format!("{pairs} r = (r + a[i] * a[j]) % 1000000007;"),
            format!("{pairs} {{ int p = a[i] * a[j]; r = (r + p) % 1000000007; }}"),
            "rules out overflow",
        ),
        (
            "r = 1; while (n) r = r * n-- % 10007;".to_owned(),
            "unsigned long long f = 1; while (n) f *= n--; r = f % 10007;".to_owned(),
            "rules out overflow",
        ),
        (least_sum("4e18"), least_sum("1e9"), "too small an infinity"),
        (all_differ.clone(), format!("if (n <= 15) {{ {all_differ} }}"), "gives up"),
    ] {
        let sandbox = against("A_brute.c", &program(&wrong));
        sandbox.write("A.c", program(&right));
        sandbox.judge(&SUM.replace("2e5", "100")).exits(1).says(&[said, "either may be wrong"]);
        assert_eq!(sandbox.find(".", ".in"), [""; 0]);
    }
}

#[test]
fn a_brute_force_with_no_checks_is_believed_only_on_tiny_inputs() {
    if !have("gcc") || !have("javac") {
        return;
    }
    let factorial = "public class Main { public static void main(String[] a) { long f = 1; \
                     for (int n = new java.util.Scanner(System.in).nextInt(); n > 0; n--) f *= n; \
                     System.out.println(f % 10007); } }";
    let sandbox = against("A_brute.java", factorial);
    let stress_down_to = |last: u8| {
        let solution = format!(
            "#include <stdio.h>\nint main() {{ int n, f = 1; scanf(\"%d\", &n);\n\
             for (; n >= {last}; n--) f = f * n % 10007; printf(\"%d\", f); }}"
        );
        sandbox.write("A.c", solution).judge("stress A.c --seed 1 --shape n:1..100").exits(1)
    };
    stress_down_to(1).says(&["either may be wrong"]);
    assert_eq!(sandbox.find(".", ".in"), [""; 0]);
    stress_down_to(3).says(&["saved as A-stress-1.in"]);
}

#[test]
fn a_short_bitset_or_a_float_division_leaves_no_case() {
    if !have("g++") || !have("python3") {
        return;
    }
    let count_sums = "#include <bitset>\n#include <cstdio>\nint main() { int n, x; \
                      std::bitset<1001> s = 1; scanf(\"%d\", &n); \
                      while (n--) scanf(\"%d\", &x), s |= s << x; printf(\"%zu\", s.count()); }";
    let right_sums = "input()\ns = {0}\nfor x in input().split():\n    \
                      s |= {y + int(x) for y in s}\nprint(len(s))";
    let half_factorial = |division: &str| {
        format!("import math\nprint(int(math.factorial(int(input())) {division} 2) % 10007)")
    };
    for (right, file, wrong, shape) in [
        (right_sums.to_owned(), "A_brute.cpp", count_sums.to_owned(), "n:1..9; a[n]:1..2000"),
        (half_factorial("//"), "A_brute.py", half_factorial("/"), "n:2..100"),
        (half_factorial("//"), "A_brute.py", half_factorial("* len('#') /"), "n:2..100"),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.write("A.py", right).write(file, wrong);
        let stress = sandbox.judge(&format!("stress A.py --seed 1 --shape '{shape}'"));
        stress.exits(1).says(&["either may be wrong"]);
        assert_eq!(sandbox.find(".", ".in"), [""; 0]);
    }
}

#[test]
fn a_slash_in_a_comment_is_no_division() {
    if have("python3") {
        let sandbox = Sandbox::empty();
        sandbox.write("A.py", "print(min(int(input()), 50) // 2)");
        sandbox.write("A_brute.py", "# contests/abc100\nprint(int(input()) // 2)");
        sandbox.judge("stress A.py --seed 1 --shape n:1..100").exits(1).says(&["saved as"]);
    }
}

#[test]
fn a_true_bug_that_needs_a_long_input_still_becomes_a_case() {
    if have("gcc") {
        let sandbox = against("A_brute.c", &sum_in_c("long long", ""));
        sandbox.write("A.c", sum_in_c("long long", "if (n > 12) n = 12;"));
        sandbox.judge(SUM).exits(1).says(&["saved as A-stress-1.in"]);
    }
}

#[test]
fn a_true_bug_among_numbers_that_share_an_answer_becomes_a_case() {
    if have("gcc") {
        let rounding = |step| {
            format!(
                "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", n / 50 + {step}); }}"
            )
        };
        let sandbox = against("A_brute.c", &rounding(1));
        sandbox.write("A.c", rounding(0));
        sandbox
            .judge("stress A.c --seed 1 --shape n:100..919")
            .exits(1)
            .says(&["saved as A-stress-1.in"]);
    }
}

#[test]
fn the_command_for_a_debugger_names_an_input_that_is_kept() {
    if have("gcc") {
        let sandbox = Sandbox::empty();
        sandbox.write("A.c", sum_in_c("int", ""));
        let stdout = sandbox.judge(&format!("{SUM} --debug")).exits(1).stdout;
        let command = stdout.lines().find(|line| line.starts_with("debug")).unwrap();
        assert_contains(command, &["unused/A-shrunk.in"]);
        assert_eq!(sandbox.find("../cache", "unused/A-shrunk.in").len(), 1);
    }
}
