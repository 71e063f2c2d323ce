//! All the languages that a problem can use: the built-in ones, with the user's tables applied.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::language::{Language, LanguageTable};
use super::layer::Layer;
use crate::support::error::{Error, Result};
use crate::support::files::RealPath;
use crate::support::text::{matches_any, shown};

/// If two languages claim an extension, the one configured last wins. Each is shared, since every
/// problem of a tree has this list.
#[derive(Clone, Debug, Default)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Languages> = LazyLock::new(|| {
            Languages::read_built_in(std::env::consts::OS)
                .expect("the built-in languages are valid")
        });
        &BUILT_IN
    }

    fn read_built_in(system: &str) -> Result<Self> {
        let for_this_system = match system {
            "macos" => include_str!("languages-macos.toml"),
            "windows" => include_str!("languages-windows.toml"),
            _ => "",
        };
        let tables = |text| Layer::parse(text, Path::new("")).map(|layer| layer.languages);
        Self::default().with_built_in(
            &[tables(include_str!("languages.toml"))?, tables(for_this_system)?].concat(),
        )
    }

    /// With tables that are not the user's.
    pub(super) fn with_built_in(&self, tables: &[LanguageTable]) -> Result<Self> {
        let mut all = self.clone();
        all.apply(tables)?;
        all.0.iter_mut().for_each(|language| Arc::make_mut(language).has_user_extensions = false);
        Ok(all)
    }

    pub(super) fn apply(&mut self, tables: &[LanguageTable]) -> Result<()> {
        for table in tables {
            let earlier = self.0.extract_if(.., |language| language.name == table.name).next();
            // Format version 1 had no Kotlin, Go or JavaScript. A complete table for one of them
            // may date from then, so it inherits nothing from the built-in table.
            let is_complete = table.keys.extensions.is_some() && table.keys.run.is_some();
            let is_replaced = |earlier: &Arc<Language>| {
                is_complete
                    && !earlier.has_user_extensions
                    && matches_any("kotlin go javascript", &earlier.name)
            };
            let base = earlier.filter(|earlier| !is_replaced(earlier)).unwrap_or_default();
            self.0.push(Arc::new(Arc::unwrap_or_clone(base).with(table)?));
        }
        Ok(())
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = &Language> {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn covers(&self, source: &Path) -> bool {
        self.0.iter().any(|language| language.covers(source))
    }

    /// Whether a `template` setting names this file.
    pub fn is_template(&self, file: &Path) -> bool {
        let mut templates = self.all().filter_map(|language| language.template.as_deref());
        templates.any(|it| it.file_name() == file.file_name() && it.real().ok() == file.real().ok())
    }

    pub fn for_source(&self, source: &Path) -> Result<&Language> {
        self.all().rev().find(|language| language.covers(source)).ok_or_else(|| {
            let known: Vec<&str> =
                self.0.iter().flat_map(|l| &l.extensions).map(String::as_str).collect();
            Error::new(format!("no language is set up for {}", shown(source))).help(format!(
                "use one of .{}, or add a [languages.NAME] table to judge.toml",
                known.join(", .")
            ))
        })
    }

    /// The language with this name or else this extension, in any letter case.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let is_meant =
            |word: &String| word.eq_ignore_ascii_case(name.trim().trim_start_matches('.'));
        let has_name = |language: &&Language| is_meant(&language.name);
        let has_extension = |language: &&Language| language.extensions.iter().any(is_meant);
        let found = self.all().find(has_name).or_else(|| self.all().rev().find(has_extension));
        found.ok_or_else(|| {
            let known = self.0.iter().map(|language| language.name.as_str());
            Error::new(format!("there is no language `{name}`")).suggest(name, known)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_linux_is_advised_to_use_apt() {
        for system in ["macos", "windows"] {
            for language in Languages::read_built_in(system).unwrap().0 {
                assert!(
                    !language.install.as_ref().unwrap().contains("apt "),
                    "{system} {}",
                    language.name
                );
            }
        }
    }
}
