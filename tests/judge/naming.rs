//! Typing less: prefixes, the problem at hand, the user's own settings and templates.

use crate::sandbox::*;

fn contest() -> Sandbox {
    let sandbox = Sandbox::echoing();
    for name in ["a-turtle", "b1-easy", "b2-hard", "pq"] {
        sandbox
            .write(&format!("problems/{name}/main.act"), format!("echo {name}"))
            .write(&format!("testdata/{name}/1.in"), "")
            .write(&format!("testdata/{name}/1.out"), name);
    }
    sandbox
}

#[test]
fn the_start_of_a_name_is_enough_in_any_letter_case() {
    let sandbox = contest();
    sandbox.judge("A B1/1").exits(0).says(&["a-turtle", "b1-easy", "2 AC"]);
    assert_eq!(sandbox.judge("bundle b2").exits(0).stdout, "echo b2-hard\n");
    sandbox.judge("b").exits(2).says(&["several", "b1-easy, b2-hard"]);
    sandbox.judge("p").exits(2).says(&["no cases in testdata/p"]);
}

#[test]
fn the_problem_at_hand_needs_no_name() {
    let sandbox = contest();
    assert_eq!(sandbox.judge_in("problems/pq", "run").exits(0).stdout, "pq\n");
    assert_eq!(sandbox.judge_in("testdata/pq", "bundle").exits(0).stdout, "echo pq\n");
    sandbox
        .write("input", "1")
        .judge_in("problems/pq", "add --input ../../input --from-solution")
        .exits(0);
    sandbox.judge_in("problems/pq", ".").exits(0).says(&["passed: 2 AC"]);
    sandbox.judge_in("problems/pq", "").says(&["a-turtle"]);
    sandbox.judge("bundle").exits(2).says(&["which problem", "a-turtle"]);
}

#[test]
fn the_users_own_settings_lie_below_the_projects() {
    let sandbox = Sandbox::empty();
    let own = "lang = 'act'\nignore-case = true\n[languages.act]\nextensions = ['act']\nrun = 'actor {source}'\ntemplate = 'start.act'";
    sandbox.write("../config/knight-judge/judge.toml", own).write(
        "../config/knight-judge/start.act",
        "# {{title}} {{problem}}{{url}} {{other}} {x}\ncat\n",
    );
    sandbox.judge("new p").exits(0);
    assert_eq!(sandbox.read("problems/p/main.act"), "# p p {{other}} {x}\ncat\n");
    sandbox.case("a", "yes", "YES").judge("").exits(0);
    sandbox.write("judge.toml", "ignore-case = false").judge("").exits(1);
    sandbox
        .write("../config/knight-judge/judge.toml", "colour = 1")
        .judge("")
        .exits(2)
        .says(&["knight-judge/judge.toml, line 1"]);
}

#[test]
fn one_flag_sets_both_tolerances_and_is_kept_for_the_rerun() {
    let sandbox = Sandbox::echoing();
    sandbox
        .case("absolute", "0.05", "0.0")
        .case("relative", "1050.0", "1000.0")
        .case("far", "2.0", "1.0");
    let ran = sandbox.judge("-e 0.1").exits(1).says(&["2 AC, 1 WA"]);
    assert_eq!(ran.rerun(), "judge p/far -e 0.1");
}

#[test]
fn the_short_help_fits_a_screen_and_names_every_command() {
    let sandbox = Sandbox::empty();
    let (short, long) = (sandbox.judge("-h").exits(0).stdout, sandbox.judge("--help").stdout);
    assert!(short.lines().count() <= 24 && short.lines().all(|line| line.len() <= 80), "{short}");
    let commands =
        long.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in commands.filter_map(|line| line.split_whitespace().next()) {
        assert!(short.contains(command) || ["completions", "help"].contains(&command), "{command}");
    }
    let rare = "--compile-time-limit";
    assert!(
        long.contains(rare) && !sandbox.judge("stress -h").says(&["--shape"]).stdout.contains(rare)
    );
}
