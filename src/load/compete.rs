//! cargo-compete, which keeps each binary's cases in a YAML file such as `testcases/a.yml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use walkdir::WalkDir;

use super::cargo::{CargoPackage, Manifest};
use super::foreign::{ForeignFile, ForeignProblem};
use super::naming;
use crate::problem::settings::{Bound, CompareMode, PartialSettings};
use crate::problem::{Case, CaseName, Cases, Expected};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::RealPath;
use crate::support::limits::Time;
use crate::support::text::{fill_in, matches_glob, shown};
use crate::support::yaml::Yaml;

/// What a package's manifest says of one binary.
struct Binary<'a> {
    name: &'a str,
    alias: &'a str,
    /// A URL or, in the older form, a table.
    problem: &'a Value,
}

/// The newer form has the binary's name for a key, and the older one its alias.
fn binaries(package: &CargoPackage) -> HashMap<&str, Binary<'_>> {
    let metadata = &package.manifest.root["package"]["metadata"]["cargo-compete"];
    let entries = ["bin", "example"].into_iter().filter_map(|kind| metadata[kind].as_object());
    let binaries = entries.flatten().map(|(key, entry)| {
        let [name, alias] = ["name", "alias"].map(|field| entry[field].as_str().unwrap_or(key));
        (name, Binary { name, alias, problem: &entry["problem"] })
    });
    binaries.collect()
}

impl Binary<'_> {
    /// The older form may give only the contest and the index, from which no URL follows: AtCoder
    /// names some tasks for another contest.
    fn url(&self) -> Option<String> {
        self.problem.as_str().or(self.problem["url"].as_str()).map(str::to_owned)
    }
}

/// The suites of the sources in `folder`, each with the stem of its source.
pub fn find(folder: &Path, package: &CargoPackage) -> Result<Vec<(String, PathBuf)>> {
    let (binaries, folder) = (binaries(package), folder.real().on_file("open", folder)?);
    let mut files = Vec::new();
    let template = SuiteTemplate::of(package)?;
    for target in package.targets().filter(|target| target.path.parent() == Some(&folder)) {
        let unlisted =
            Binary { name: &target.name, alias: &target.short_name, problem: &Value::Null };
        let suite = template.path(package, binaries.get(&*target.name).unwrap_or(&unlisted))?;
        let source = target.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        files.extend(suite.symlink_metadata().is_ok().then_some((source, suite)));
    }
    Ok(files)
}

pub fn read(file: &ForeignFile, problem: &mut ForeignProblem) -> Result<()> {
    let suite = Yaml::read(file.path)?;
    let settings = &mut problem.settings;
    settings.url = file
        .cargo_package
        .and_then(|package| binaries(package).get(&*package.target(file.source)?.name)?.url());
    settings.time_limit = suite.value("timelimit", duration)?;
    let kind = suite.get("type").ok_or_else(|| suite.expected("a suite with a `type`"))?;
    match kind.text()? {
        "Batch" => {}
        "Interactive" => settings.interactive = Some(true),
        "Unsubmittable" => return Ok(()),
        _ => return Err(kind.expected("`Batch`, `Interactive` or `Unsubmittable`")),
    }
    const KEYS: [&str; 5] = ["type", "timelimit", "match", "cases", "extend"];
    for (key, _) in suite.entries()?.iter().filter(|(key, _)| !KEYS.contains(&key.as_str())) {
        problem.warnings.push(file.unsupported(&format!("`{key}`"), "it is ignored"));
    }
    match suite.get("match") {
        Some(rule) if rule.get("Checker").is_some() => {
            problem.warnings.push(file.unsupported_checker("`match: Checker`"))
        }
        Some(rule) => read_match(rule, settings)?,
        None => {}
    }
    let mut found = Vec::new();
    for (number, case) in (1..).zip(suite.value("cases", Yaml::items)?.unwrap_or_default()) {
        found.extend(read_case(file, number, case, &mut problem.warnings)?);
    }
    for extension in suite.value("extend", Yaml::items)?.unwrap_or_default() {
        match extension.value("type", Yaml::text)? {
            Some("Text") => found.extend(text_files(file, extension, &mut problem.warnings)?),
            other => {
                let feature = format!("`extend` of the type {}", other.unwrap_or("that it has"));
                problem.warnings.push(file.unsupported(&feature, "those cases are left out"));
            }
        }
    }
    problem.cases.push(Cases { folder: file.path.with_extension(""), found, ..Cases::default() });
    Ok(())
}

/// `test-suite` of compete.toml, a Liquid template for the path of a binary's YAML file.
struct SuiteTemplate {
    text: String,
    config: PathBuf,
}

impl SuiteTemplate {
    fn of(package: &CargoPackage) -> Result<Self> {
        let usual = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";
        let mut configs = package.root.ancestors().map(|folder| folder.join("compete.toml"));
        let Some(config) = configs.find(|path| path.is_file()) else {
            return Ok(Self { text: usual.to_owned(), config: PathBuf::new() });
        };
        let text = Manifest::read(&config)?.root["test-suite"].as_str().unwrap_or(usual).to_owned();
        Ok(Self { text, config })
    }

    fn path(&self, package: &CargoPackage, binary: &Binary) -> Result<PathBuf> {
        let values = [
            ("{{manifest_dir}}", package.root.to_string_lossy().into_owned()),
            ("{{contest}}", package.name().to_owned()),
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
        Ok(self.config.with_file_name("").join(fill_in(&plain, &values)))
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

/// `None` for a case with no `out`, on which cargo-compete passes any output.
fn read_case(
    file: &ForeignFile,
    number: usize,
    node: &Yaml,
    warnings: &mut Vec<String>,
) -> Result<Option<Case>> {
    let name = node.value("name", Yaml::text)?.map_or(number.to_string(), str::to_owned);
    let input =
        node.value("in", Yaml::text)?.ok_or_else(|| node.expected("a case with an `in`"))?;
    let Some(expected) = node.value("out", Yaml::text)? else {
        warnings.push(file.unsupported("a case with no `out`", &format!("{name} is left out")));
        return Ok(None);
    };
    let mut case = file.extract_case(&name, input, expected)?;
    // Judging it by the suite's rules instead could pass what its own would not.
    if let Some(key) = ["match", "timelimit"].into_iter().find(|key| node.get(key).is_some()) {
        let error =
            Error::new(format!("{}: a `{key}` for one case is not supported", node.place()));
        case.defect = Some(Box::new(error.help("give it for the whole suite")));
    }
    Ok(Some(case))
}

/// The files that the globs `in` and `out` match below `path`, paired by their stems.
fn text_files(
    file: &ForeignFile,
    extension: &Yaml,
    warnings: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let text = |key| {
        extension
            .value(key, Yaml::text)?
            .ok_or_else(|| extension.expected("`path`, `in` and `out`"))
    };
    let folder = file.path.with_file_name("").join(text("path")?);
    let entries =
        WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter().flatten();
    let paths: Vec<PathBuf> =
        entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect();
    let matching = |glob: &str| -> Vec<(String, PathBuf)> {
        let matches = |path: &&PathBuf| {
            naming::below(&folder, path)
                .is_some_and(|below| matches_glob(glob.trim_start_matches(['.', '/']), &below))
        };
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        paths.iter().filter(matches).map(|path| (stem(path), path.clone())).collect()
    };
    if !paths.is_empty() && (text("in")?.contains(['?', '[']) || text("in")?.contains("**")) {
        warnings.push(file.unsupported("a glob with `?`, `[` or `**`", "cases may be left out"));
    }
    let outputs: HashMap<String, PathBuf> = matching(text("out")?).into_iter().collect();
    let mut cases = Vec::new();
    for (name, input) in matching(text("in")?) {
        match outputs.get(&name) {
            Some(output) => {
                cases.push(Case::new(CaseName::new(name), input, Expected::At(output.clone())))
            }
            None => {
                warnings.push(file.unsupported(
                    "an input with no output",
                    &format!("{} is left out", shown(&input)),
                ))
            }
        }
    }
    Ok(cases)
}
