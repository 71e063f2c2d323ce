//! C and C++: each header that is neither the compiler's own nor provided is replaced by its text.
//!
//! The real preprocessor says which includes it followed, so macros, search paths and guards mean
//! what they meant to the judged program. An include that it passed over, as under `#ifdef LOCAL`,
//! gets the header's text only if no other does.

mod trace;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use trace::Visit;

use super::{Bundle, alone, as_bytes, bytewise, minify_c_like, read_bytewise};
use crate::build::{self, Build, Profile, Target};
use crate::cache::Cache;
use crate::error::Result;
use crate::files::RealPath;
use crate::files::{self, os::path_from_bytes};
use crate::problem::{Problem, Role, Source};
use crate::process::Runner;
use crate::text::{blank_comments_and_literals, logical_lines, without_comments};

const SEARCH_OPTIONS: [&str; 6] =
    ["-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"];

pub fn bundle(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Bundle>> {
    let source = problem.required(Role::Main)?;
    let bare = alone::without_library(source)?;
    // It finds the user's headers, but has only the macros that an online judge would.
    let mut searching = Source { variables: Vec::new(), ..bare.clone() };
    let words = [&source.language.compile[..], &source.language.flags].concat();
    let is_search = |at: usize| {
        SEARCH_OPTIONS
            .iter()
            .any(|option| words[at].starts_with(option) || (at > 0 && words[at - 1] == *option))
    };
    searching
        .language
        .flags
        .extend((0..words.len()).filter(|&at| is_search(at)).map(|at| words[at].clone()));
    let (toolchain, limits) = (&problem.toolchain, problem.settings.solution_limits);
    let target =
        |source| Target { source, toolchain, profile: Profile::Judge, is_local: false, limits };
    let traced = match build::preprocess(runner, cache, &target(&searching))? {
        Build::Ready(traced) => traced,
        Build::Rejected(message) => return Ok(Build::Rejected(message)),
    };
    let mut own_folders = build::include_folders(runner, cache, &target(&bare))?;
    // The compiler looks there by itself, but it is the user who puts libraries there.
    own_folders.retain(|folder| {
        !folder.ends_with("local/include") && !folder.ends_with("homebrew/include")
    });

    let mut main = trace::parse(&traced.output, &source.path, &traced.base);
    let mut inliner = Inliner {
        main: real(&source.path),
        search: traced.include_folders,
        own_folders: own_folders.iter().map(|folder| real(folder)).collect(),
        provided: &problem.settings.provided,
        followed: HashSet::new(),
        includes_itself: false,
        bundle: Bundle::default(),
    };
    inliner.survey(&mut main);
    let code = as_bytes(&(inliner.forced(&main)? + &inliner.file(&main, 0)?));
    Ok(Build::Ready(Bundle { minified: Some(minify_c_like(&code)), code, ..inliner.bundle }))
}

fn real(path: &Path) -> PathBuf {
    path.real().unwrap_or_else(|_| path.to_owned())
}

struct Inliner<'a> {
    main: PathBuf,
    search: Vec<PathBuf>,
    own_folders: Vec<PathBuf>,
    provided: &'a [String],
    /// Every header that the preprocessor entered.
    followed: HashSet<PathBuf>,
    includes_itself: bool,
    bundle: Bundle,
}

impl Inliner<'_> {
    /// Notes what was followed. A solution that includes itself has one text for both passes, so
    /// what the inner pass entered is moved to the outer.
    fn survey(&mut self, visit: &mut Visit) {
        self.followed.insert(real(&visit.path));
        let mut inner = Vec::new();
        for (_, entered) in &mut visit.entered {
            self.survey(entered);
            if real(&entered.path) == self.main {
                self.includes_itself = true;
                inner.append(&mut entered.entered);
            }
        }
        visit.entered.append(&mut inner);
    }

    fn forced(&mut self, main: &Visit) -> Result<String> {
        let mut text = String::new();
        for (_, visit) in main
            .entered
            .iter()
            .filter(|(line, visit)| *line == 0 && !visit.path.ends_with("stdc-predef.h"))
        {
            let name = self.name_of(&visit.path);
            text += &if self.stays(&name, &visit.path) {
                format!("#include <{name}>\n")
            } else {
                self.file(visit, 1)?
            };
        }
        Ok(text)
    }

    fn file(&mut self, visit: &Visit, depth: usize) -> Result<String> {
        let text = read_bytewise(&visit.path)?;
        self.bundle.sources.insert(real(&visit.path));
        let (mut inlined, mut next_number, mut is_once) = (String::new(), 1, false);
        for line in logical_lines(&text) {
            let numbers = next_number..next_number + line.matches('\n').count();
            next_number = numbers.end;
            let code = without_comments(&line.replace("\\\n", ""));
            match directive(&code) {
                Some(("pragma", "once")) => is_once = true,
                Some(("include" | "include_next" | "import", request)) => {
                    let mut entered =
                        visit.entered.iter().filter(|(number, _)| numbers.contains(number));
                    let entered =
                        entered.clone().find(|(_, visit)| visit.has_effect).or(entered.next());
                    let replacement =
                        self.include(visit, request, entered.map(|(_, visit)| visit), depth)?;
                    inlined += replacement.as_deref().unwrap_or(line);
                }
                Some(("line", rest)) => {
                    next_number = rest
                        .split(' ')
                        .next()
                        .and_then(|number| number.parse().ok())
                        .unwrap_or(next_number);
                    inlined += line;
                }
                Some(("if" | "elif", _)) => inlined += &self.condition(line, &visit.path, depth),
                _ => inlined += line,
            }
        }
        if is_once && self.includes_itself {
            let guard = format!("BUNDLED_HEADER_{:08x}", files::fingerprint(&text) as u32);
            return Ok(format!("#ifndef {guard}\n#define {guard}\n{inlined}#endif\n"));
        }
        Ok(inlined)
    }

    /// What takes the place of an `#include`, or `None` if it stays.
    fn include(
        &mut self,
        from: &Visit,
        request: &str,
        entered: Option<&Visit>,
        depth: usize,
    ) -> Result<Option<String>> {
        let Some(path) =
            entered.map(|visit| visit.path.clone()).or_else(|| self.find(request, &from.path))
        else {
            return Ok(None);
        };
        let name = literal_name(request).map_or_else(|| self.name_of(&path), str::to_owned);
        let header = real(&path);
        if header == self.main {
            return Ok(literal_name(request).map(|_| "#include __FILE__\n".to_owned()));
        }
        if self.stays(&name, &path) {
            return Ok(None);
        }
        let is_first = !self.bundle.sources.contains(&header);
        Ok(Some(match entered {
            Some(visit) if is_first || visit.has_effect => self.file(visit, depth + 1)?,
            None if is_first && !self.followed.contains(&header) => {
                self.file(&Visit { path, ..Visit::default() }, depth + 1)?
            }
            _ => String::new(),
        }))
    }

    /// A condition that means in the bundle what it meant in its own file.
    fn condition(&mut self, line: &str, file: &Path, depth: usize) -> String {
        const TEST: &str = "__has_include";
        let mut line = line.to_owned();
        let starts: Vec<usize> =
            blank_comments_and_literals(&line).match_indices(TEST).map(|(at, _)| at).collect();
        for start in starts.into_iter().rev() {
            let Some((inside, _)) = line[start + TEST.len()..].split_once(')') else { continue };
            let request = inside.trim_start().strip_prefix('(').unwrap_or_default().trim();
            if let Some((name, path)) = literal_name(request).zip(self.find(request, file))
                && !self.stays(name, &path)
            {
                line.replace_range(start..start + TEST.len() + inside.len() + 1, "1");
            }
        }
        if depth == 0 {
            line
        } else {
            line.replace("__INCLUDE_LEVEL__", &format!("(__INCLUDE_LEVEL__ + {depth})"))
        }
    }

    fn find(&self, request: &str, includer: &Path) -> Option<PathBuf> {
        let name = path_from_bytes(&as_bytes(literal_name(request)?));
        let beside = request.starts_with('"').then(|| includer.with_file_name(""));
        beside
            .iter()
            .chain(&self.search)
            .map(|folder| folder.join(&name))
            .find(|path| path.is_file())
    }

    /// The shortest name by which the search path finds a header.
    fn name_of(&self, path: &Path) -> String {
        let names = self.search.iter().flat_map(|folder| path.strip_prefix(folder));
        let name = names.min_by_key(|name| name.as_os_str().len()).unwrap_or(path);
        bytewise(name.as_os_str().as_encoded_bytes())
    }

    /// Whether the online judge has this header. If it is a provided one, that is noted.
    fn stays(&mut self, name: &str, path: &Path) -> bool {
        let first = name.split('/').next().unwrap_or(name);
        let is_named = |library: &&String| {
            [first, first.split('.').next().unwrap_or(first), name].contains(&library.as_str())
        };
        if let Some(library) = self.provided.iter().find(is_named) {
            self.bundle.needs.insert(library.clone());
            self.bundle
                .provided
                .extend(path.ancestors().nth(name.matches('/').count()).map(Path::to_owned));
            return true;
        }
        let path = real(path);
        self.own_folders.iter().any(|folder| path.starts_with(folder))
    }
}

/// `#name rest`.
fn directive(code: &str) -> Option<(&str, &str)> {
    let line = code.trim().strip_prefix('#')?.trim_start();
    let (name, rest) = line
        .split_at(line.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(line.len()));
    Some((name, rest.trim()))
}

/// The name in `"name"` or `<name>`.
fn literal_name(request: &str) -> Option<&str> {
    let end = if request.starts_with('<') { '>' } else { '"' };
    Some(request.strip_prefix(['"', '<'])?.split_once(end)?.0)
}
