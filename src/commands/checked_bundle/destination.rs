//! Where a bundle is going: the site, its compiler for the solution, and what it would refuse.

use std::fmt;
use std::path::Path;

use crate::bundle::{Bundle, isolated};
use crate::problem::Source;
use crate::problem::settings::{Language, Settings, Site, SiteCompiler};
use crate::support::error::{Error, Result};
use crate::support::files;

pub struct Destination {
    pub site: Option<&'static Site>,
    pub compiler: Option<&'static SiteCompiler>,
    /// The built-in language with the user's tools, which the bundle is checked with.
    pub language: Language,
    /// The user's own choice among Codeforces's compilers.
    pub codeforces_id: Option<u32>,
}

impl Destination {
    pub fn of(source: &Source, site: Option<&'static Site>) -> Result<Self> {
        let language = isolated::without_library(source)?.language;
        let codeforces_id = source.language.codeforces_id;
        let compiler = site.and_then(|site| match codeforces_id {
            Some(id) if site.name == Site::CODEFORCES => site.compiler_numbered(id),
            _ => site.compiler_for(&language),
        });
        Ok(Self { site, compiler, language, codeforces_id })
    }

    /// Refuses a bundle that the site is known not to take.
    pub fn admit(&self, bundle: &Bundle, settings: &Settings) -> Result<()> {
        let (site, size) = (self.site.map_or("the site", |it| &it.name), bundle.code.len() as u64);
        if let Some(limit) = settings.source_limit.filter(|limit| size > limit.0) {
            return Err(Error::new(format!(
                "the bundle has {size} bytes, and {site} takes at most {}",
                limit.0
            ))
            .help("use less of your library, or set `source-limit` if this problem allows more"));
        }
        let has_none = self.site.is_some_and(|it| it.has_only_standard_library(&self.language));
        match bundle.needs.first().filter(|_| has_none) {
            Some(library) => Err(Error::new(format!("the bundle needs {library}, which {site} does not have"))
                .help("do without it, or have it inlined: leave it out of `provided`, and depend on a crate by `path` or `git`")),
            None => Ok(()),
        }
    }

    /// "g++ as gnu++20"
    pub fn toolchain(&self) -> String {
        let Language { compile, run, standard, .. } = &self.language;
        let tool = if standard.is_empty() { run.first() } else { compile.first() };
        let tool = tool.map(Path::new).map(files::name_of).unwrap_or_default();
        if standard.is_empty() { tool } else { format!("{tool} as {standard}") }
    }
}

/// "for Codeforces's GNU G++20 (64 bit), checked with g++ as gnu++20"
impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.site, self.compiler, self.codeforces_id) {
            (Some(site), Some(compiler), _) => {
                write!(f, "for {}'s {}, ", site.name, compiler.name)?
            }
            (Some(site), None, Some(id)) if site.name == Site::CODEFORCES => {
                write!(f, "for {}'s compiler {id}, ", site.name)?;
            }
            (Some(site), ..) => write!(f, "for {}, ", site.name)?,
            (None, ..) => {}
        }
        write!(f, "checked with {}", self.toolchain())
    }
}
