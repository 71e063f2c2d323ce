//! Settings. Each file, and the command line, is read into a [`Layer`]. A loader stacks the layers
//! of a problem and merges them once, into its [`Settings`].

mod compare;
mod declare;
mod entry;
mod language;
mod languages;
mod layer;
mod site;
mod values;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

pub use compare::{CompareMode, CompareRules, Tolerance};
use declare::declare_keys;
use entry::Entry;
pub use entry::TomlFile;
pub use language::{Family, Language};
pub use languages::Languages;
pub use layer::{Dependencies, Layer};
pub use site::{Site, SiteCompiler};
pub use values::{Bound, FileName, Objective, Protocol, TestsPath};
use values::{MaybeObjective, ShapeText, Words};

use crate::run::NamedFiles;
use crate::shape::Shape;
use crate::support::error::{Error, Result};
use crate::support::limits::{Bytes, Limits, Time};

const GEN_PLACEHOLDERS: &[&str] = &["seed", "size"];
const SUBMIT_PLACEHOLDERS: &[&str] = &["url", "file", "problem"];

// The doc comment of a key is the help of its flag.
declare_keys! {
    #[derive(Clone, Debug)]
    pub struct Settings {
        pub languages: Languages,
        /// The same under the rules of the site, which helpers never go to.
        pub solution_languages: Languages,
        pub site: Option<&'static Site>,
        /// The crates of Rust programs.
        pub dependencies: Dependencies,
    }

    #[derive(Args, Clone, Debug, Default)]
    #[command(next_help_heading = "Settings, which win over problem.toml")]
    pub struct PartialSettings;

    /// CPU time of the solution and its children [default: 2s]
    #[arg(long, value_name = "TIME")]
    time_limit: Time = Time::seconds(2) => Entry::parsed;

    /// Peak resident memory, and the stack size [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Bytes = Bytes::mib(256) => Entry::parsed;

    /// Size of the solution's stdout [default: 64MiB]
    #[arg(long, value_name = "SIZE")]
    output_limit: Bytes = Bytes::mib(64) => Entry::parsed;

    /// lines, tokens, exact, or none to only show the output [default: lines]
    #[arg(long, value_name = "MODE")]
    compare: CompareMode => Entry::parsed;

    /// Ignore ASCII letter case
    #[arg(long, value_name = "BOOL", value_parser = values::boolean)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ignore_case: bool => Entry::boolean;

    /// Accept numbers within this absolute error
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    abs_tolerance: Bound => Entry::parsed;

    /// Accept numbers within this relative error
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    #[arg(value_parser = Bound::relative)]
    rel_tolerance: Bound => |entry| entry.parse_with(Bound::relative);

    /// Build with LOCAL defined, and without ONLINE_JUDGE
    #[arg(long, value_name = "BOOL", value_parser = values::boolean)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    local: bool => Entry::boolean;

    /// The solution reads this file in its working folder, in place of stdin
    #[arg(long, value_name = "NAME")]
    input_file: FileName => Entry::parsed;

    /// The solution writes this file in its working folder, in place of stdout
    #[arg(long, value_name = "NAME")]
    output_file: FileName => Entry::parsed;

    /// Score each case, as in a heuristic contest: max or min, whichever is better
    #[arg(long, value_name = "max|min")]
    objective: MaybeObjective => Entry::parsed;

    /// A source that has `main` and is built with the solution, as at the IOI
    #[arg(long, value_name = "FILE", value_parser = values::path_or_empty)]
    grader: PathBuf => Entry::path_or_empty;

    /// How a checker or interactor is called: testlib, kattis or atcoder [default: testlib]
    #[arg(long, value_name = "NAME")]
    protocol: Protocol => Entry::parsed;

    /// Words to add to the checker's own arguments
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    checker_args: Words => |entry| entry.words().map(Words);

    /// Words to add to the interactor's own arguments
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    interactor_args: Words => |entry| entry.words().map(Words);

    /// The generator's arguments [default: "{seed} {size}"]
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| Words::template(text, GEN_PLACEHOLDERS))]
    gen_args: Words = Words(vec!["{seed}".into(), "{size}".into()])
        => |entry| entry.template(GEN_PLACEHOLDERS).map(Words);

    /// The input's format, such as 'n:1..2e5; a[n]:1..1e9'. An empty one switches it off
    #[arg(long, value_name = "SHAPE")]
    shape: ShapeText => Entry::shape;

    /// Libraries that the online judge has, and that a bundle therefore leaves out
    #[arg(long, value_name = "NAMES")]
    provided: Words => |entry| entry.words().map(Words);

    /// What `submit` runs, such as "kattis -f -p {problem} {file}"
    #[arg(long, value_name = "WORDS")]
    #[arg(value_parser = |text: &str| Words::template(text, SUBMIT_PLACEHOLDERS))]
    submit_command: Words => |entry| entry.command(SUBMIT_PLACEHOLDERS).map(Words);

    /// Have `submit` hand the file to the cph-submit browser extension
    #[arg(long, value_name = "BOOL", value_parser = values::boolean)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    browser: bool => Entry::boolean;

    /// CPU time of a checker, interactor, generator, validator or brute force [default: 10s]
    #[arg(long, value_name = "TIME")]
    helper_time_limit: Time = Time::seconds(10) => Entry::parsed;

    /// CPU time of a compiler [default: 60s]
    #[arg(long, value_name = "TIME")]
    compile_time_limit: Time = Time::seconds(60) => Entry::parsed;

    /// The only place where cases are looked for. Not every command has `--tests`, its flag.
    #[arg(skip)]
    tests: Option<TestsPath> => Entry::tests;

    /// The largest file that the site takes.
    #[arg(skip)]
    source_limit: Option<Bytes> => |entry| entry.parsed().map(Some);

    /// The problem cannot be judged without an interactor.
    #[arg(skip)]
    interactive: bool => Entry::boolean;

    /// The language of new problems.
    #[arg(skip)]
    lang: String = "rust".to_owned() => Entry::text;

    /// New problems are lone sources, where there is no project.
    #[arg(skip)]
    flat: bool => Entry::boolean;

    #[arg(skip)]
    title: String => Entry::text;

    /// The problem's page, or empty if that is not known.
    #[arg(skip)]
    url: String => Entry::text;
}

impl Settings {
    /// A later layer wins over an earlier one, and all of them over the site's.
    pub fn merge(layers: &[&Layer]) -> Result<Self> {
        let url = layers.iter().rev().find_map(|layer| layer.settings.url.as_deref());
        let site = layers.iter().find_map(|layer| layer.site).or_else(|| Site::of_url(url?));
        let over = |lowest: &Languages| {
            let mut languages = lowest.clone();
            layers
                .iter()
                .try_for_each(|layer| languages.apply(&layer.languages))
                .map(|()| languages)
        };
        let languages = over(Languages::built_in())?;
        let solution_languages =
            site.map_or_else(|| Ok(languages.clone()), |site| over(&site.languages))?;
        let mut settings = Self { languages, solution_languages, site, ..Self::default() };
        for layer in site.map(|site| &site.layer).iter().chain(layers) {
            settings.apply(&layer.settings);
            settings.dependencies.extend(layer.dependencies.clone());
        }
        Ok(settings)
    }

    pub fn solution_limits(&self) -> Limits {
        let (memory, output) = (self.memory_limit, self.output_limit);
        Limits { time: self.time_limit.0, memory, stack: memory, output }
    }

    /// For checkers, interactors, generators, validators and brute forces.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            time: self.helper_time_limit.0,
            memory: self.memory_limit.max(Bytes::mib(1024)),
            stack: self.memory_limit.max(Bytes::mib(256)),
            output: self.output_limit.max(Bytes::mib(256)),
        }
    }

    pub fn compiler_limits(&self) -> Limits {
        Limits {
            time: self.compile_time_limit.0,
            memory: Bytes::mib(4096),
            stack: Bytes::mib(64),
            output: Bytes::mib(64),
        }
    }

    pub fn compare_rules(&self) -> CompareRules {
        CompareRules {
            mode: self.compare,
            ignore_case: self.ignore_case,
            tolerance: Tolerance { absolute: self.abs_tolerance.0, relative: self.rel_tolerance.0 },
        }
    }

    /// `None` if `shape` is blank.
    pub fn parse_shape(&self) -> Result<Option<Arc<Shape>>> {
        let ShapeText { text, place } = &self.shape;
        let parsed = (!text.trim().is_empty()).then(|| text.parse().map(Arc::new));
        parsed.transpose().map_err(|error: Error| error.during(place))
    }

    pub fn named_files(&self) -> NamedFiles {
        let (input, output) = (self.input_file.0.clone(), self.output_file.0.clone());
        NamedFiles { input, output, are_optional: false }
    }

    /// The names in `provided`, which commas may separate as well as spaces.
    pub fn provided_libraries(&self) -> Vec<String> {
        let names = self.provided.0.iter().flat_map(|word| word.split(','));
        names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// The language of this name, or else that of new problems.
    pub fn language(&self, name: Option<&str>) -> Result<&Language> {
        self.languages.named(name.unwrap_or(&self.lang))
    }
}
