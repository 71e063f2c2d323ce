//! Tells when a failure may come from the rules of the problem's site, and not from the solution alone.

use super::crash;
use crate::build;
use crate::problem::settings::{Language, Settings};
use crate::problem::{Problem, Source};
use crate::run::Run;
use crate::support::cache::Cache;
use crate::support::files::TextFile;
use crate::support::verdict::Verdict;

/// Each is a sentence on one way in which the site builds or runs a solution otherwise than usual.
#[derive(Clone, Default)]
pub struct SiteRules {
    /// Only a macro that the solution or its library mentions.
    lacking_macro: Option<String>,
    standard: Option<String>,
    stack: Option<String>,
    interpreter: Option<String>,
}

impl SiteRules {
    pub fn of(problem: &Problem, source: &Source, cache: &Cache) -> Self {
        let Settings { site, languages, local, memory_limit, .. } = &problem.settings;
        let (Some(site), Ok(usual)) = (site, languages.for_source(&source.path)) else {
            return Self::default();
        };
        let (site, own) = (&site.name, &source.language);
        let is_lacking = |name: &&String| !local && !own.macros.contains(name);
        let lacking = usual.macros.iter().filter(is_lacking).find(|it| mentions(source, it, cache));
        let sets_stack = |it: &Language| it.run.iter().any(|word| word.contains("stack}"));
        let stack = match own.stack {
            Some(size) if size < usual.stack.unwrap_or(*memory_limit) => Some(size.to_string()),
            _ => (sets_stack(usual) && !sets_stack(own)).then(|| "the default size".to_owned()),
        };
        let has_other_standard = source.crates.target().is_none()
            && own.effective_standard() != usual.effective_standard();
        Self {
            lacking_macro: lacking.map(|name| {
                format!("{site} does not define {name}, which this code mentions, so neither does the judge")
            }),
            standard: has_other_standard.then(|| {
                format!("it was built with {site}'s standard, {}", own.effective_standard())
            }),
            stack: stack.map(|size| format!("it ran with {site}'s stack, which has {size}")),
            interpreter: (own.run[0] != usual.run[0])
                .then(|| format!("it ran under {}, as it would on {site}", own.run[0])),
        }
    }

    pub fn on_compile_error(&self) -> Option<&String> {
        self.lacking_macro.as_ref().or(self.standard.as_ref()).or(self.interpreter.as_ref())
    }

    pub fn on_failure(&self, verdict: Verdict, run: &Run) -> Option<&String> {
        let has_overflowed = verdict == Verdict::RuntimeError && crash::may_be_stack_overflow(run);
        let stack = self.stack.as_ref().filter(|_| has_overflowed);
        let interpreter = self.interpreter.as_ref().filter(|_| verdict != Verdict::WrongAnswer);
        self.lacking_macro.as_ref().or(stack).or(interpreter).filter(|_| !verdict.is_pass())
    }
}

/// Headers with no extension, and those of the system, are too many to read and are not the user's.
fn mentions(source: &Source, name: &str, cache: &Cache) -> bool {
    let mut files = build::files_to_watch(cache, source);
    files.retain(|file| !file.starts_with("/usr") && file.extension().is_some());
    let has_name = |file| TextFile::clean(file).read_to_string().is_ok_and(|it| it.contains(name));
    [&source.path].into_iter().chain(&files).any(has_name)
}
