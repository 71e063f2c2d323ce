//! cargo-compete, which keeps each binary's cases in a YAML file such as `testcases/a.yml`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use walkdir::WalkDir;

use super::cargo::CargoPackage;
use super::cases::walk_error;
use super::foreign::{ForeignProblem, extract_case, listed_case};
use super::naming;
use crate::problem::settings::{Bound, CompareMode, PartialSettings, TomlFile};
use crate::problem::{Case, Cases};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, TextFile};
use crate::support::limits::Time;
use crate::support::text::{fill_in, matches_any, matches_glob, shown};
use crate::support::yaml::Yaml;

/// What a package's manifest says of one binary.
struct Listed<'a> {
    name: &'a str,
    alias: &'a str,
    /// A URL or, in the older form, a table.
    problem: &'a Value,
}

/// The newer form has the binary's name for a key, and the older one its alias.
fn listed<'a>(package: &'a CargoPackage, binary: &str) -> Option<Listed<'a>> {
    let metadata = &package.metadata["cargo-compete"];
    let entries = ["bin", "example"].into_iter().filter_map(|kind| metadata[kind].as_object());
    let mut binaries = entries.flatten().map(|(key, entry)| {
        let [name, alias] = ["name", "alias"].map(|field| entry[field].as_str().unwrap_or(key));
        Listed { name, alias, problem: &entry["problem"] }
    });
    binaries.find(|it| it.name == binary)
}

impl Listed<'_> {
    /// The older form may give only the contest and the index, from which no URL follows: AtCoder
    /// names some tasks for another contest.
    fn url(&self) -> Option<String> {
        self.problem.as_str().or(self.problem["url"].as_str()).map(str::to_owned)
    }
}

/// Where suites are, by the compete.toml that says so.
#[derive(Default)]
pub struct Suites(RefCell<HashMap<PathBuf, Result<SuiteTemplate>>>);

/// Reads the suite of a package's binary, if it has one.
pub fn read(
    source: &Path,
    package: &CargoPackage,
    suites: &Suites,
    cache: &Cache,
    problem: &mut ForeignProblem,
) -> Result<()> {
    let Some(target) = package.binary(source) else { return Ok(()) };
    let unlisted = Listed { name: &target.name, alias: &target.short_name, problem: &Value::Null };
    let binary = listed(package, &target.name).unwrap_or(unlisted);
    let path = suites.template(package)?.path(package, &binary)?;
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let suite = Yaml::read(&path)?;
    problem.files.push(path.clone());
    problem.settings.url = binary.url();
    problem.settings.time_limit = suite.value("timelimit", duration)?;
    let kind = suite.get("type").ok_or_else(|| suite.expected("a suite with a `type`"))?;
    match kind.text()? {
        "Batch" => {}
        "Interactive" => problem.settings.interactive = Some(true),
        "Unsubmittable" => return Ok(()),
        _ => return Err(kind.expected("`Batch`, `Interactive` or `Unsubmittable`")),
    }
    if let Some(error) = unsupported_key(&suite, "type timelimit match cases extend")? {
        return Err(error);
    }
    match suite.get("match") {
        Some(rule) if rule.get("Checker").is_some() => {
            problem.refuse_checker(&path, "`match: Checker`", source);
        }
        Some(rule) => read_match(rule, &mut problem.settings)?,
        None => {}
    }
    let mut found = Vec::new();
    for (number, case) in (1..).zip(suite.value("cases", Yaml::items)?.unwrap_or_default()) {
        found.push(read_case(cache, number, case)?);
    }
    for extension in suite.value("extend", Yaml::items)?.unwrap_or_default() {
        found.extend(extended_cases(&path, extension)?);
    }
    problem.cases.push(Cases { folder: path.with_extension(""), found, ..Cases::default() });
    Ok(())
}

/// The error for the first key that is not among `known`. To ignore it could pass what
/// cargo-compete would not.
fn unsupported_key(node: &Yaml, known: &str) -> Result<Option<Error>> {
    let is_unknown = |key: &String| !matches_any(known, key) && node.get(key).is_some();
    let unknown = node.entries()?.iter().find(|(key, _)| is_unknown(key));
    Ok(unknown.map(|(key, value)| {
        let error = Error::new(format!("{}: `{key}` is not supported here", value.place()));
        let is_of_suite = matches_any("match timelimit", key);
        error.help(if is_of_suite { "give it for the whole suite" } else { "remove it" })
    }))
}

impl Suites {
    fn template(&self, package: &CargoPackage) -> Result<SuiteTemplate> {
        let mut configs = package.root.ancestors().map(|folder| folder.join("compete.toml"));
        let config = configs.find(|path| path.is_file()).unwrap_or_default();
        self.0.borrow_mut().entry(config).or_insert_with_key(|it| SuiteTemplate::read(it)).clone()
    }
}

/// `test-suite` of compete.toml, a Liquid template for the path of a binary's YAML file.
#[derive(Clone)]
struct SuiteTemplate {
    text: String,
    config: PathBuf,
}

impl SuiteTemplate {
    /// An empty `config` gives the usual template.
    fn read(config: &Path) -> Result<Self> {
        let usual = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";
        let text =
            config.is_file().then(|| TextFile::clean(config).read_to_string()).transpose()?;
        let text = text.unwrap_or_default();
        let document = TomlFile { path: config, text: &text }.parse()?;
        let text = document.get("test-suite").and_then(|it| it.as_str()).unwrap_or(usual);
        Ok(Self { text: text.to_owned(), config: config.to_owned() })
    }

    fn path(&self, package: &CargoPackage, binary: &Listed) -> Result<PathBuf> {
        let values = [
            ("{{manifest_dir}}", package.root.to_string_lossy().into_owned()),
            ("{{contest}}", package.name.clone()),
            ("{{bin_name}}", binary.name.to_owned()),
            ("{{bin_alias}}", binary.alias.to_owned()),
            ("{{problem}}", binary.alias.to_owned()),
        ];
        // The names are in lower case with dashes already, which is all that the usual filters do.
        let plain = ["| kebabcase ", "| downcase "]
            .iter()
            .fold(self.text.clone(), |text, filter| text.replace(filter, ""));
        let plain = plain.replace("{{ ", "{{").replace(" }}", "}}");
        if fill_in(&plain, &values.clone().map(|(name, _)| (name, String::new()))).contains('{') {
            return Err(Error::new(format!(
                "{}: this `test-suite` is not supported",
                shown(&self.config)
            ))
            .help("use only manifest_dir, contest, bin_name and bin_alias in it"));
        }
        Ok(files::normal(&package.workspace_root.join(fill_in(&plain, &values)))?)
    }
}

/// As in `2s` or `3s 500ms`.
fn duration(node: &Yaml) -> Result<Time> {
    let part = |word: &String| match word.strip_suffix('m') {
        Some(minutes) => {
            Some(Duration::from_secs(60 * minutes.parse::<u16>().ok().map(u64::from)?))
        }
        None => Some(word.parse::<Time>().ok()?.0),
    };
    let total: Option<Duration> = node.words()?.iter().map(part).sum();
    total
        .filter(|total| !total.is_zero())
        .map(Time)
        .ok_or_else(|| node.expected("a time such as `2s` or `3s 500ms`"))
}

fn read_match(rule: &Yaml, settings: &mut PartialSettings) -> Result<()> {
    if let Some(float) = rule.get("Float") {
        settings.abs_tolerance = Some(Bound(float.value("absolute_error", Yaml::number)?));
        let relative =
            |node: &Yaml| Bound::relative(node.text()?).map_err(|it| node.expected(it.0));
        settings.rel_tolerance = Some(float.value("relative_error", relative)?.unwrap_or_default());
        return Ok(());
    }
    settings.compare = Some(match rule.text() {
        Ok("Exact") => CompareMode::Exact,
        Ok("Lines") => CompareMode::Lines,
        Ok("SplitWhitespace") => CompareMode::Tokens,
        _ => return Err(rule.expected("`Exact`, `Lines`, `SplitWhitespace`, `Float` or `Checker`")),
    });
    Ok(())
}

fn read_case(cache: &Cache, number: usize, node: &Yaml) -> Result<Case> {
    let name = node.value("name", Yaml::text)?.map_or(number.to_string(), str::to_owned);
    let input =
        node.value("in", Yaml::text)?.ok_or_else(|| node.expected("a case with an `in`"))?;
    let case = extract_case(cache, &name, input, node.value("out", Yaml::text)?)?;
    Ok(Case { defect: unsupported_key(node, "name in out")?.map(Box::new), ..case })
}

/// The files that the globs `in` and `out` match below `path`, paired by their stems.
fn extended_cases(suite: &Path, extension: &Yaml) -> Result<Vec<Case>> {
    let refused = |what: &str, help: &str| {
        let error =
            Error::new(format!("{}: {what} is not supported", extension.place())).help(help);
        Ok(vec![Case {
            defect: Some(Box::new(error)),
            ..listed_case("extend", suite.into(), None)
        }])
    };
    let text = |key| {
        let value = extension.value(key, Yaml::text)?;
        value.ok_or_else(|| extension.expected("`type`, `path`, `in` and `out`"))
    };
    if text("type")? != "Text" {
        let what = format!("`extend` of the type {}", text("type")?);
        return refused(&what, "remove it, and put those cases in a folder of the binary's name");
    }
    let folder = files::normal(&suite.with_file_name(text("path")?))?;
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in WalkDir::new(&folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| walk_error(&error, error.path().unwrap_or(&folder)))?;
        paths.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    let globs = [text("in")?, text("out")?];
    if globs.iter().any(|glob| glob.contains(['?', '[']) || glob.contains("**")) {
        return refused("a glob with `?`, `[` or `**`", "write it with `*`, as in /in/*.txt");
    }
    let [inputs, outputs] = globs.map(|glob| {
        let glob = glob.trim_start_matches(['.', '/']);
        let fits = |path: &&PathBuf| {
            naming::below(&folder, path).is_some_and(|it| matches_glob(glob, &it))
        };
        Vec::from_iter(paths.iter().filter(fits).map(|path| (files::stem_of(path), path.clone())))
    });
    let outputs: HashMap<String, PathBuf> = outputs.into_iter().collect();
    let defect = unsupported_key(extension, "type path in out")?.map(Box::new);
    let case = |(name, input): (String, PathBuf)| Case {
        defect: defect.clone(),
        ..listed_case(&name, input, outputs.get(&name).cloned())
    };
    Ok(inputs.into_iter().map(case).collect())
}
