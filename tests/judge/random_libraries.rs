//! Random Rust libraries, in which a wrong bundle would still compile and print something else.

use std::fmt::Write;

use crate::sandbox::*;

struct Random(u64);

impl Random {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        choices[(self.0 >> 33) as usize % choices.len()]
    }
}

/// `S` derefs to a type whose `get` gives 1, so the call compiles whatever is dropped.
const TYPES: &str = "pub struct Base; impl Base { pub fn get(&self) -> u32 { 1 } }
    pub struct S<T>(pub T);
    impl<T> std::ops::Deref for S<T> { type Target = Base; fn deref(&self) -> &Base { &Base } }";

/// Ways to give `S` a `get` of its own, from a module that no path names. `@` is the library's number.
const METHODS: [&str; 12] = [
    "",
    "impl S<u8> { pub fn get(&self) -> u32 { 2 } }",
    "impl<T: super::bound::Bound> S<T> { pub fn get(&self) -> u32 { 3 } }",
    "impl<T> S<T> where T: super::bound::Bound { pub fn get(&self) -> u32 { 4 } }",
    "type Alias = S<u8>; impl Alias { pub fn get(&self) -> u32 { 5 } }",
    "use crate::lib@::types::S as R; impl R<u8> { pub fn get(&self) -> u32 { 6 } }",
    "macro_rules! m { ($t:ty) => { impl $t { pub fn get(&self) -> u32 { 7 } } } } m!(S<u8>);",
    "macro_rules! m { () => { impl S<u8> { pub fn get(&self) -> u32 { 8 } } } } m!();",
    "base::give_get!(S<u8>);",
    "const _: () = { impl S<u8> { pub fn get(&self) -> u32 { 10 } } };",
    "impl S<u8> { pub(crate) fn get(&self) -> u32 { 11 } }",
    "impl super::traits::Get for S<u8> { fn get(&self) -> u32 { 12 } }",
];

const TRAITS: [&str; 3] = [
    "pub trait Get { fn get(&self) -> u32; }",
    "pub trait Get { fn get(&self) -> u32 { 13 } } impl<T> Get for &super::types::S<T> {}",
    "macro_rules! t { ($n:ident) => { pub trait $n { fn get(&self) -> u32; } } } t!(Get);",
];

/// Ways to re-export `NAME` from `MODULE`.
const EXPORTS: [&str; 8] = [
    "pub use MODULE::*;",
    "pub use self::MODULE::NAME;",
    "pub use {crate::lib@::MODULE::{NAME}};",
    "pub use via_MODULE::*; mod via_MODULE { pub use super::MODULE::*; pub use super::*; }",
    "pub use renamed_MODULE::NAME; use MODULE as renamed_MODULE;",
    "base::open!(MODULE,);",
    "base::open_and_count!(MODULE, COUNT_MODULE);",
    "macro_rules! own_MODULE { ($m:ident => $($n:ident),+) => { pub use $m::{$($n),+}; } } \
     own_MODULE!(MODULE => NAME);",
];

const TRAIT_EXPORTS: [&str; 4] =
    ["", "pub use traits::*;", "pub use traits::Get as _;", "pub use traits::Get as Other;"];

/// What `size_of_val(&0u8)` means, if not the standard prelude's 1.
const FUNCTIONS: [&str; 5] = [
    "pub fn size_of_val(_: &u8) -> usize { 20 }",
    "macro_rules! f { () => { pub fn size_of_val(_: &u8) -> usize { 21 } } } f!();",
    "use ::base as b; pub fn size_of_val(_: &u8) -> usize { b::number() }",
    "mod hides { pub mod base { pub fn number() -> usize { 23 } } } use hides::*; \
     pub fn size_of_val(_: &u8) -> usize { base::number() }",
    "macro_rules! pick@ { () => { 24 } } pub fn size_of_val(_: &u8) -> usize { pick@!() }",
];

/// Ways in which the solution's macros meet the library's `pick@`.
const CALLS: [&str; 6] = [
    "pick@!()",
    "passed_on!()",
    "kit::pick@!()",
    "{ macro_rules! pick@ { () => { 31 } } pick@!() }",
    "{ let before = pick@!(); macro_rules! pick@ { () => { 32 } } before * 100 + pick@!() }",
    "{ use base::other as pick@; pick@!() }",
];

const BASE: &str = "pub fn number() -> usize { vec![22][0] }
    #[macro_export] macro_rules! other { () => { 33 } }
    #[macro_export] macro_rules! give_get { ($t:ty) => { impl $t { pub fn get(&self) -> u32 { 9 } } } }
    #[macro_export] macro_rules! open { ($($m:ident,)*) => { $(pub use $m::*;)* } }
    #[macro_export] macro_rules! open_and_count {
        ($m:ident, $c:ident) => { pub use $m::*; pub const $c: u8 = 1; } }";

/// A module of the crate `kit`, and a module of the solution that prints what it does.
fn library(random: &mut Random) -> (String, String) {
    let mut code = format!(
        "pub mod lib@ {{ mod types {{ {TYPES} }} pub mod unused {{ pub fn never_called() {{}} }}
        pub use unused::*; mod bound {{ pub trait Bound {{}} }}
        mod bounded {{ impl super::bound::Bound for u8 {{}} }}
        mod methods {{ use super::types::*; {} }} mod traits {{ {} }} mod functions {{ {} }}
        mod macros {{ #[macro_export] macro_rules! pick@ {{ () => {{ 30 }} }} }} {}\n",
        random.pick(&METHODS),
        random.pick(&TRAITS),
        random.pick(&FUNCTIONS),
        random.pick(&TRAIT_EXPORTS),
    );
    for (module, name) in [("types", "S"), ("functions", "size_of_val")] {
        code += &random.pick(&EXPORTS).replace("MODULE", module).replace("NAME", name);
    }
    let user = format!(
        "mod use@ {{ {} pub fn show() {{
            println!(\"@: {{}} {{}} {{}}\", S(0u8).get(), size_of_val(&0u8), {}); }} }}\n",
        random.pick(&["use kit::lib@::*;", "use {kit as k}; use k::lib@::{self, *};"]),
        random.pick(&CALLS),
    );
    (code + "}\n", user)
}

/// One crate holds all the libraries, since the compilers take most of the time.
#[test]
fn a_bundle_prints_what_its_solution_prints() {
    const SEED: u64 = 1;
    let (mut random, mut kit, mut calls) = (Random(SEED), String::new(), String::new());
    // The libraries must not see this `vec!`.
    let mut main = "#![allow(warnings)]\n#[macro_use] extern crate kit;\n\
                    macro_rules! vec { ($x:expr) => { [0] } }\n"
        .to_owned();
    for number in 0..60 {
        let (code, user) = library(&mut random);
        kit += &code.replace('@', &number.to_string());
        main += &user.replace('@', &number.to_string());
        write!(calls, "use{number}::show();").unwrap();
    }
    let sandbox = Sandbox::with_solution("main.rs", &format!("{main}fn main() {{ {calls} }}"));
    let sandbox = sandbox.unoptimised();
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    sandbox
        .write("judge.toml", "dependencies = { kit.path = 'kit', base.path = 'base' }")
        .write("kit/Cargo.toml", manifest("kit") + "[dependencies]\nbase.path = '../base'")
        .write(
            "kit/src/lib.rs",
            format!("#![allow(warnings)]\npub use base::other as passed_on;\n{kit}"),
        )
        .write("base/Cargo.toml", manifest("base"))
        .write("base/src/lib.rs", BASE);
    let expected = sandbox.judge("run p").exits(0).stdout;
    assert_eq!(expected.lines().count(), 60);
    let code = sandbox.case("a", "", expected).judge("bundle p").exits(0).stdout;
    assert!(!code.contains("never_called"), "the pruned bundle did not compile");
}
