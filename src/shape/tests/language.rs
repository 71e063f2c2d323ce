//! What shapes say, what they refuse, and the drafts that samples give.

use super::*;

#[test]
fn a_seed_gives_the_same_input_everywhere() {
    let shape = parsed("n:2..2e5 s[1..4]:\"a-z\"; tree(n) w:1..1e9");
    assert_eq!(generated(&shape, 7, Aim::Small(4)), "2 fz\n1 2 1000000000\n");
}

#[test]
fn numbers_are_exact() {
    let shape = parsed("a:10^18..10^18 b:2e5*3+1..max(600001, -a) c:-(7/2)..-3 d:1.50..1.5");
    assert_eq!(generated(&shape, 0, Aim::Small(1)), "1000000000000000000 600001 -3 1.50\n");
}

#[test]
fn any_size_can_be_asked_for() {
    let shape = parsed("n:1..9; a[n]:-1e37..1e37");
    for seed in 0..100 {
        let input = generated(&shape, seed, Aim::Small(usize::MAX));
        assert!(shape.read(input.as_bytes()).is_ok(), "{input}");
    }
}

#[test]
fn the_largest_inputs_are_as_large_as_the_bounds_allow() {
    let shape = parsed("t:1..100; tests t { n:1..500; tree(n) }; sum n <= 1000");
    let lines = |name| largest(&shape, name);
    assert!(lines("one huge test").starts_with("1\n500\n"));
    assert!(lines("many tiny tests").starts_with("100\n"));
    assert!(lines("a path").starts_with("2\n500\n1 2\n2 3\n3 4\n"));
    assert!(lines("a star").starts_with("2\n500\n1 2\n1 3\n1 4\n"));
    let first_lines = |text| {
        let shape = parsed(text);
        let inputs =
            shape.patterns().into_iter().map(|pattern| generated(&shape, 1, Aim::Largest(pattern)));
        inputs.map(|input| input.lines().next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let sides = first_lines("n:1..900 m:1..900; repeat n { a[m]:0..9 }; sum n*m <= 900");
    assert!(
        ["900 1", "30 30", "1 900"].iter().all(|wanted| sides.iter().any(|line| line == wanted))
    );
    let ranges = first_lines("l:1..99 r:l..99");
    assert!(["99 99", "1 99"].iter().all(|wanted| ranges.iter().any(|line| line == wanted)));
    let dense = parsed("n:2..30 m:1..2e5; graph(n,m) connected");
    assert!(generated(&dense, 1, Aim::Largest(&Pattern::RANDOM)).starts_with("30 435\n"));
}

#[test]
fn an_error_in_a_shape_is_pointed_at() {
    let nested = "repeat 1 { ".repeat(40);
    for (text, words) in [
        (
            "n:1..9; a[m]:1..9",
            "`m` has no value here\n  1 │ n:1..9; a[m]:1..9\n    │           ^\n\
             help: did you mean `n`?",
        ),
        ("n:1..9\nrepeat n { x:1..9", "the shape ends where `}` should be\n  2 │"),
        ("n:1..9; s[n]:a-z", "characters go in quotes"),
        ("n:1..9; tree(n) conected", "did you mean `connected`?"),
        ("n:1..200,000", "leave the comma out"),
        ("repeat 2 { n:1..9 }; a[n]:1..9", "only within the block"),
        ("n:9..1", "put the smaller one first"),
        (
            "n:5..9; a[n]:1..4 distinct",
            "no input can satisfy this item\n  1 │ n:5..9; a[n]:1..4 distinct",
        ),
        ("n:5..9 m:1..3; graph(n,m) connected", "n connected vertices need n-1 edges"),
        ("n:1..10^99", "within 1e37"),
        ("n:1..9; a[n]:1..9; sum a = 20", "a sum has only an upper bound"),
        ("n:1..9; a[n]:1..i", "cannot depend on a position"),
        ("n:1..9; a[n]:1..k", "declare it earlier"),
        ("a:1..9 b:10..19 where a >= b", "no input can meet this condition"),
        ("a:1..9 where a = 3", "compare with =="),
        ("a:1..9 where a > 1 && a < 5", "written with `and`"),
        ("n:1..9; repeat n { x:1..9 where n > 2 }", "no number of its own block"),
        ("n:1..9; repeat n { x:1..9 } distinct(n)", "a name of the row"),
        ("n:1..9; sum n <= 5 per case", "`test` should be here"),
        (&nested, "nested more than 16 deep"),
    ] {
        let error = text.parse::<Shape>().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let huge =
        parsed("n:1..1e9; repeat n { a[n]:1..9 }").generate(0, Aim::Largest(&Pattern::RANDOM));
    assert!(huge.unwrap_err().message().contains("over the limit"));
}

#[test]
fn an_input_that_does_not_fit_is_pointed_at() {
    let shape = parsed("n:2..9; a[n]:1..5; tree(n)");
    for (input, words) in [
        (
            "3\n1 7 1\n1 2\n2 3\n",
            "line 2 does not fit `a[n]:1..5`: this should be a number from 1 to 5\n  \
             2 │ 1 7 1\n    │   ^",
        ),
        ("3\n1 1\n1 2\n2 3\n", "the line ends too soon"),
        ("3\n1 1 1\n1 2\n2 1\n", "line 4 does not fit `tree(n)`: this edge closes a cycle"),
        ("2\n1 1\n1 2\n5\n", "should have ended"),
    ] {
        let error = shape.read(input.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn random_text_never_panics() {
    const WORDS: &str = "n m a : : .. .. [ ] ( ) { } | ; ; , + - * / ^ <= 0 1 2 9 1e18 1e37 0.5 \
        \"a-z\" \"\" \" repeat tests either across tree graph parents sum min distinct sorted \
        connected multi acyclic where and or not == != < % ordered per test é # \
        n:0..3 n:0..3 m:-2..n a[n]: x:n..m tree(n) graph(n,m) parents(m) repeat\u{a0}n{ } either{";
    const WHOLE: [&str; 4] = [
        "n : 1 .. 9 ; repeat n { a : 1 .. n b : - 1 .. 9 where not ( a == b ) or a % 2 < b } \
         distinct ( a ) sorted",
        "t : 1 .. 9 ; tests t { n : 1 .. 9 m : 0 .. n * 2 ; graph ( n , m ) connected w : 1 .. 9 } \
         ; sum n <= 20",
        "n : 1 .. 9 ; a [ n ] : 1 .. n distinct ; \
         repeat 1 .. n { either { \"a\" l : 1 .. n | s [ 0 .. 2 ] : \"a-z\" } }",
        "n : 2 .. 9 ; parents ( n ) ; across n - 1 { x : 0.5 .. n / 2 } ; \
         b [ n ^ 2 ] : - n .. 9 sorted ; sum b <= 9",
    ];
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut accepted = 0;
    for seed in 0..20_000 {
        let mut random = Random::new(seed);
        let mut text: Vec<&str> =
            WHOLE.get(random.below(5)).map_or(vec![""; 8], |whole| whole.split(' ').collect());
        for _ in 0..if text.len() == 8 { 8 } else { 1 + random.below(2) } {
            let at = random.below(text.len());
            text[at] = random.pick(&words);
        }
        let text = text.join(" ");
        if let Ok(shape) = text.parse::<Shape>()
            && let Ok(input) = shape.generate(seed, Aim::Small(3))
        {
            accepted += 1;
            let printed = shape.print(&input);
            let _ = shape.read(&printed[..random.below(printed.len() + 1)]);
        }
    }
    assert!(accepted > 200, "{accepted}");
}

#[test]
fn samples_give_a_draft() {
    for (samples, shape) in [
        (&["5\n3 1 4 1 500\n", "1\n7\n"][..], "n:1..100; a[n]:1..1000"),
        (&["4\n1 2 50\n2 3 7\n2 4 9\n"], "n:1..100; tree(n) w:1..100"),
        // Each of these has numbers that are equal by chance.
        (&["3 3\n1 2\n2 3\n1 3\n"], "n:1..100 m:1..100; graph(n,m) connected"),
        (&["3 3\n1 2 5\n2 3 7\n1 3 9\n"], "n:1..100 m:1..100; graph(n,m) connected w:1..100"),
        (&["3 3\n10 20 30\n4 5 6\n"], "n:1..100 m:1..100; a[n]:1..100; b[m]:1..100"),
        (
            &["3 3\n5 6 7\n1 2\n2 3\n1 3\n"],
            "n:1..100 m:1..100; a[n]:1..100; repeat m { l:1..n r:l..n }",
        ),
        (&["3 2\n15 6\n1 20\n20 3\n"], "n:1..100 k:1..100; repeat n { x:1..100 y:1..100 }"),
        (&["3\n#..\n.#.\n..#\n"], "n:1..100; repeat n { s[n]:\"#.\" }"),
        (&["3\n101\n111\n100\n"], "n:1..100; repeat n { s[n]:\"01\" }"),
        (&["2 5\n..#..\n#...#\n"], "n:1..100 m:1..100; repeat n { s[m]:\"#.\" }"),
        (&["2\n3\n8 9 7\n5\n6 6 7 8 9\n"], "t:1..100; tests t { n:1..100; a[n]:1..100 }"),
    ] {
        let samples: Vec<Vec<u8>> =
            samples.iter().map(|sample| sample.as_bytes().to_vec()).collect();
        assert_eq!(draft(&samples).as_deref(), Some(shape));
    }
}
