//! What the items of a module, or the body of a macro, define, implement and mention.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Group, TokenTree};

use super::syntax::{
    SyntaxItem, UseTree, follows_path_separator, group, group_tokens, ident, imports, is, is_any,
    is_braced, is_path_separator, is_qualified, string_literal,
};
use crate::support::text::matches_any;

/// The segments of `a::b::c`. A lone name counts as a path.
pub type Path = Vec<String>;

const TYPE_KEYWORDS: &[&str] = &["struct", "enum", "union", "trait"];
const OTHER_KEYWORDS: &[&str] = &["fn", "type", "const", "static", "mut"];
const PRIMITIVE_TYPES: &str =
    "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str";

#[derive(Default)]
pub struct Contents {
    /// The names that may be defined, including enum variants and names passed to a macro.
    pub defines: BTreeSet<String>,
    /// The types and traits that are certainly defined, in functions too.
    pub types: BTreeSet<String>,
    /// The paths that each type alias stands for.
    pub aliases: HashMap<String, BTreeSet<Path>>,
    /// The aliases whose type is worked out by the compiler, and may be any.
    pub computed_aliases: BTreeSet<String>,
    pub traits: Vec<Trait>,
    pub impls: Vec<Impl>,
    pub calls: Vec<MacroCall>,
    pub paths: BTreeSet<Path>,
    /// What the `use` declarations inside other items import.
    pub inner_imports: Vec<UseTree>,
}

#[derive(Clone)]
pub struct Trait {
    /// A macro's trait may be called by any of its arguments.
    pub names: BTreeSet<String>,
    pub members: BTreeSet<String>,
}

/// The paths in the header of an `impl`, other than its parameters and their bounds.
#[derive(Clone)]
pub struct Impl {
    pub trait_path: Option<Path>,
    pub trait_arguments: BTreeSet<Path>,
    pub of_type: BTreeSet<Path>,
    /// In a macro, the names of the header's `$variables`.
    variables: BTreeSet<String>,
    /// The arguments of the macro's call, any of which a variable may stand for.
    pub arguments: BTreeSet<Path>,
}

#[derive(Clone)]
pub struct MacroCall {
    pub path: Path,
    pub arguments: BTreeSet<Path>,
    /// The call is an item of its module, so what it defines can be named from outside.
    pub is_item: bool,
}

impl Contents {
    pub fn of_macro(tokens: &[TokenTree]) -> Self {
        let mut body = Self::default();
        body.scan(tokens);
        body.defines = defined_names(tokens, &[TYPE_KEYWORDS, OTHER_KEYWORDS].concat());
        // An `impl` for a type that the macro itself defines goes with that type's module.
        let own_types =
            variables(tokens, &|tokens, at| at > 0 && is_any(tokens, at - 1, TYPE_KEYWORDS));
        body.impls.retain(|generated| generated.variables.is_disjoint(&own_types));
        body
    }

    pub fn add(&mut self, item: &SyntaxItem) {
        /// Enough for `const unsafe extern "C" fn`.
        const MAX_KEYWORDS: usize = 5;
        let (tokens, first_call) = (item.tokens, self.calls.len());
        self.scan(tokens);
        for at in 0..MAX_KEYWORDS {
            if is_any(tokens, at, TYPE_KEYWORDS) || is_any(tokens, at, OTHER_KEYWORDS) {
                self.defines.extend(ident(tokens, at + 1));
            }
        }
        let is_call = item.macro_call().is_some();
        if is_call && let Some(call) = self.calls.get_mut(first_call) {
            call.is_item = true;
        }
        if is_call || item.is("enum") || (item.is("extern") && is_braced(tokens, 2)) {
            let body = tokens.iter().rposition(|token| matches!(token, TokenTree::Group(_)));
            let names = paths_in(&tokens[body.unwrap_or(0)..]).into_iter().flatten();
            self.defines.extend(names.filter(|name| !matches_any(PRIMITIVE_TYPES, name)));
        }
    }

    /// Adds what a call of a macro with this body may expand to.
    pub fn add_expansion(&mut self, body: &Self, call: &MacroCall) {
        self.paths.extend(body.paths.iter().cloned());
        self.types.extend(body.types.iter().cloned());
        for mut generated in body.impls.iter().cloned() {
            if !generated.variables.is_empty() {
                generated.arguments.clone_from(&call.arguments);
            }
            self.impls.push(generated);
        }
        if call.is_item {
            self.defines.extend(body.defines.iter().cloned());
            for mut generated in body.traits.iter().cloned() {
                generated.names.extend(call.arguments.iter().flatten().cloned());
                generated.members.extend(call.arguments.iter().flatten().cloned());
                self.traits.push(generated);
            }
        }
    }

    fn scan(&mut self, tokens: &[TokenTree]) {
        for at in 0..tokens.len() {
            let rest = &tokens[at + 1..];
            let statement = || until(rest, |end| is(rest, end, ";"));
            if let Some(group) = group(tokens, at) {
                self.scan(&group_tokens(group));
            } else if let Some(text) = string_literal(&tokens[at]) {
                self.paths.extend(captured_names(&text));
            } else if at > 0 && is(tokens, at - 1, "$") && !is(tokens, at, "crate") {
                // A macro's variable, even if it is called `$trait`.
            } else if is(tokens, at, "use") {
                self.inner_imports.extend(imports(statement(), &[]));
            } else if starts_impl_block(tokens, at) {
                self.impls.push(Impl::of(rest));
            } else if is_any(tokens, at, TYPE_KEYWORDS) {
                self.types.extend(ident(rest, 0));
                self.traits.extend(is(tokens, at, "trait").then(|| Trait::of(rest)));
            } else if let Some(name) = ident(rest, 0).filter(|_| is(tokens, at, "type")) {
                let parts = TypeParts::of(statement());
                self.computed_aliases.extend(parts.is_computed.then(|| name.clone()));
                let aliased = paths_in(parts.tokens.get(1..).unwrap_or_default());
                self.aliases.entry(name).or_default().extend(aliased);
            } else if let Some(path) = path_at(tokens, at) {
                let end = at + 3 * path.len() - 2;
                if is(tokens, end, "!") && group(tokens, end + 1).is_some() {
                    let arguments = paths_in(&tokens[end + 1..end + 2]);
                    self.calls.push(MacroCall { path: path.clone(), arguments, is_item: false });
                }
                self.paths.insert(path);
            }
        }
    }
}

impl Trait {
    /// `rest` is what follows `trait`.
    fn of(rest: &[TokenTree]) -> Self {
        let body = (0..rest.len()).find(|&at| is_braced(rest, at)).map(|at| &rest[at..=at]);
        let members = defined_names(body.unwrap_or_default(), &["fn", "const", "type"]);
        Self { names: ident(rest, 0).into_iter().collect(), members }
    }
}

impl Impl {
    /// `rest` is what follows `impl`.
    fn of(rest: &[TokenTree]) -> Self {
        let mut parameters = BTreeSet::new();
        let (mut depth, mut start, mut keyword, mut end) = (0, 0, None, rest.len());
        for at in 0..rest.len() {
            let is_in_parameters = start == 0 && is(rest, 0, "<");
            if is(rest, at, "<") {
                depth += 1;
            } else if is(rest, at, ">") && !(at > 0 && is(rest, at - 1, "-")) {
                depth -= 1;
                start = if is_in_parameters && depth == 0 { at + 1 } else { start };
            } else if is_in_parameters && depth == 1 && is_any(rest, at - 1, &["<", ",", "const"]) {
                parameters.extend(ident(rest, at));
            } else if depth == 0 && is(rest, at, "for") {
                keyword = keyword.or(Some(at));
            } else if depth == 0 && (is(rest, at, "where") || is_braced(rest, at)) {
                end = at;
                break;
            }
        }
        let halves = [start..keyword.unwrap_or(start), keyword.unwrap_or(start)..end]
            .map(|half| TypeParts::of(&rest[half]).tokens);
        let [mut trait_arguments, of_type] = halves.each_ref().map(|half| {
            let mut paths = paths_in(half);
            paths.retain(|path| !parameters.contains(&path[0]));
            paths
        });
        let trait_path =
            keyword.and_then(|_| path_at(rest, start + usize::from(is(rest, start, "$"))));
        trait_arguments.retain(|path| Some(path) != trait_path.as_ref());
        let variables = variables(&halves.concat(), &|_, _| true);
        Self { trait_path, trait_arguments, of_type, variables, arguments: BTreeSet::new() }
    }
}

/// The tokens of a type that name its parts. `Z` is no part of `[u8; Z::N]`, nor `D` of
/// `<D as Trait>::Type`: a program can have these types without them.
#[derive(Default)]
struct TypeParts {
    tokens: Vec<TokenTree>,
    /// The type has a projection or a macro call, at which `tokens` end.
    is_computed: bool,
}

impl TypeParts {
    fn of(tokens: &[TokenTree]) -> Self {
        let mut parts = Self::default();
        for (at, token) in until(tokens, |at| is(tokens, at, ";")).iter().enumerate() {
            let follows_name = at > 0
                && ident(tokens, at - 1).is_some()
                && !is_any(tokens, at - 1, &["for", "mut", "const"]);
            let opens_arguments = follows_name || follows_path_separator(tokens, at);
            let is_projection = is(tokens, at, "<") && !opens_arguments;
            parts.is_computed |= is_projection || is(tokens, at + 1, "!");
            match group(tokens, at) {
                _ if parts.is_computed => break,
                Some(_) if is_braced(tokens, at) => {}
                Some(group) => {
                    let inner = Self::of(&group_tokens(group));
                    parts.is_computed = inner.is_computed;
                    let stream = inner.tokens.into_iter().collect();
                    parts.tokens.push(Group::new(group.delimiter(), stream).into());
                }
                None => parts.tokens.push(token.clone()),
            }
        }
        parts
    }
}

/// The name of each `$name`, other than `$crate`, whose `$` is at a wanted index.
fn variables(
    tokens: &[TokenTree],
    is_wanted: &dyn Fn(&[TokenTree], usize) -> bool,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for at in 0..tokens.len() {
        if let Some(group) = group(tokens, at) {
            names.extend(variables(&group_tokens(group), is_wanted));
        } else if is(tokens, at, "$") && is_wanted(tokens, at) {
            names.extend(ident(tokens, at + 1).filter(|name| name != "crate"));
        }
    }
    names
}

/// The names after any of these keywords, at any depth.
fn defined_names(tokens: &[TokenTree], keywords: &[&str]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for at in 0..tokens.len() {
        if let Some(group) = group(tokens, at) {
            names.extend(defined_names(&group_tokens(group), keywords));
        } else if is_any(tokens, at, keywords) {
            names.extend(ident(tokens, at + 1));
        }
    }
    names
}

fn paths_in(tokens: &[TokenTree]) -> BTreeSet<Path> {
    let mut paths = BTreeSet::new();
    for at in 0..tokens.len() {
        match group(tokens, at) {
            Some(group) => paths.extend(paths_in(&group_tokens(group))),
            None => paths.extend(path_at(tokens, at)),
        }
    }
    paths
}

/// The path that starts at this index.
pub fn path_at(tokens: &[TokenTree], mut at: usize) -> Option<Path> {
    const KEYWORDS: &[&str] = &[
        "as", "const", "dyn", "else", "fn", "for", "if", "impl", "in", "let", "loop", "match",
        "mut", "pub", "return", "static", "struct", "type", "where", "while",
    ];
    if is_qualified(tokens, at) || is_any(tokens, at, KEYWORDS) {
        return None;
    }
    let mut path = vec![ident(tokens, at)?];
    while let Some(name) = ident(tokens, at + 3).filter(|_| is_path_separator(tokens, at + 1)) {
        path.push(name);
        at += 3;
    }
    Some(path)
}

/// The `x` of each `{x}` or `{x:?}`, in case this is a format string.
fn captured_names(text: &str) -> impl Iterator<Item = Path> {
    text.split('{').skip(1).filter_map(|rest| Some(vec![rest.split_once(['}', ':'])?.0.to_owned()]))
}

/// Whether this token is the `impl` of a block, as opposed to that of the type `impl Trait`.
fn starts_impl_block(tokens: &[TokenTree], at: usize) -> bool {
    is(tokens, at, "impl")
        && (at..tokens.len()).any(|end| is_braced(tokens, end))
        && (at == 0
            || is_any(tokens, at - 1, &["unsafe", ";", "*"])
            || group(tokens, at - 1).is_some())
}

fn until(tokens: &[TokenTree], is_end: impl Fn(usize) -> bool) -> &[TokenTree] {
    &tokens[..(0..tokens.len()).find(|&at| is_end(at)).unwrap_or(tokens.len())]
}
