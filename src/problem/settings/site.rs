//! What is known of each online judge, as sites.toml gives it.

use std::path::Path;
use std::sync::LazyLock;

use super::entry::{Entry, TomlFile};
use super::{Language, Languages, Layer};
use crate::support::error::Result;
use crate::support::text::matches_any;

#[derive(Debug, Default)]
pub struct Site {
    pub name: String,
    hosts: Vec<String>,
    standard_library_only: Vec<String>,
    pub(super) layer: Layer,
    /// The built-in languages under this site's rules.
    pub languages: Languages,
    compilers: Vec<SiteCompiler>,
}

/// One entry in a site's list of languages.
#[derive(Debug, Default)]
pub struct SiteCompiler {
    pub name: String,
    /// The site's number for it.
    pub id: Option<u32>,
    language: String,
    /// Patterns for the standards, or else the `run` commands, for which it is chosen.
    takes: Option<String>,
    /// The names of the one standard that it builds with.
    standards: Vec<String>,
}

impl Site {
    pub const CODEFORCES: &str = "Codeforces";
    pub const KATTIS: &str = "Kattis";

    fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Site>> = LazyLock::new(|| {
            Site::read_all(include_str!("sites.toml")).expect("the built-in sites are valid")
        });
        &ALL
    }

    pub fn named(name: &str) -> &'static Self {
        Self::all().iter().find(|site| site.name == name).expect("the site is built in")
    }

    pub(super) fn of_url(url: &str) -> Option<&'static Self> {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest).trim();
        let host = rest.split(['/', ':', '?', '#']).next().filter(|it| !it.is_empty())?;
        let host = format!(".{}", host.to_lowercase());
        Self::all()
            .iter()
            .find(|site| site.hosts.iter().any(|it| host.ends_with(&format!(".{it}"))))
    }

    pub fn has_only_standard_library(&self, language: &Language) -> bool {
        self.standard_library_only.contains(&language.name)
    }

    /// The compiler for a built-in language, with the user's tools and standard.
    pub fn compiler_for(&self, language: &Language) -> Option<&SiteCompiler> {
        let dialect = match language.standard.as_str() {
            "" => language.run.first()?,
            standard => standard,
        };
        let takes_it =
            |it: &&SiteCompiler| it.takes.as_ref().is_none_or(|it| matches_any(it, dialect));
        self.compilers.iter().filter(|it| it.language == language.name).find(takes_it)
    }

    pub fn compiler_numbered(&self, id: u32) -> Option<&SiteCompiler> {
        self.compilers.iter().find(|compiler| compiler.id == Some(id))
    }

    fn read_all(text: &str) -> Result<Vec<Self>> {
        let file = TomlFile { path: Path::new(""), text };
        file.entries(file.parse()?.as_table()).iter().map(Self::read).collect()
    }

    fn read(heading: &Entry) -> Result<Self> {
        let mut site = Self { name: heading.key().to_owned(), ..Self::default() };
        for entry in heading.table()? {
            match entry.key() {
                "hosts" => site.hosts = entry.words()?,
                "standard-library-only" => site.standard_library_only = entry.words()?,
                "settings" => site.layer = Layer::of_entries(entry.table()?)?,
                "compilers" => {
                    site.compilers =
                        entry.table()?.iter().map(SiteCompiler::read).collect::<Result<_>>()?;
                }
                _ => return Err(entry.unknown(&[])),
            }
        }
        site.languages = Languages::built_in().with_built_in(&site.layer.languages)?;
        Ok(site)
    }
}

impl SiteCompiler {
    /// The standard with which it builds, if that is not the language's.
    pub fn other_standard(&self, language: &Language) -> Option<&str> {
        let is_the_same = self.standards.iter().any(|it| it == language.effective_standard());
        self.standards.first().map(String::as_str).filter(|_| !is_the_same)
    }

    fn read(heading: &Entry) -> Result<Self> {
        let mut compiler = Self { name: heading.key().to_owned(), ..Self::default() };
        for entry in heading.table()? {
            match entry.key() {
                "id" => compiler.id = Some(entry.number()?),
                "language" => compiler.language = entry.text()?,
                "takes" => compiler.takes = Some(entry.text()?),
                "standards" => compiler.standards = entry.words()?,
                _ => return Err(entry.unknown(&[])),
            }
        }
        Ok(compiler)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_chosen_by_the_host_alone() {
        for (url, name) in [
            ("https://open.kattis.com/problems/hello", Some("Kattis")),
            (" HTTP://M1.Codeforces.com:443/contest/1", Some("Codeforces")),
            ("atcoder.jp/contests/abc001", Some("AtCoder")),
            ("https://example.com/codeforces.com", None),
            ("https://notkattis.com/", None),
            ("", None),
        ] {
            assert_eq!(Site::of_url(url).map(|site| site.name.as_str()), name, "{url}");
        }
    }
}
