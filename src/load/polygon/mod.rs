//! Polygon packages, which problem.xml describes.

mod groups;
mod self_tests;
mod solutions;
mod xml;

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xml::Element;

use super::package::programs::{Declared, ProgramLoader};
use super::package::{Contents, PackageFolder, Validator, dialect, unsupported};
use crate::problem::settings::{CompareMode, Family, PartialSettings};
use crate::problem::{
    Case, CaseName, Cases, CheckerPoints, Expected, Generation, Goal, MissingFiles, NamedValidator,
    Role, Rules, Scoring, Source,
};
use crate::support::error::Result;
use crate::support::files::name_of;
use crate::support::files::{self, Stamp, TextFile};
use crate::support::limits::{Bytes, Time};

pub fn load(place: &PackageFolder) -> Result<Contents> {
    let file = place.folder.join("problem.xml");
    let text = TextFile::clean(&file).read_to_string()?;
    let document = xml::parse(&text, &file)?;
    let root = Element::root(&document, &file);
    let judging = root.required("judging")?;
    refuse_unsupported(root, judging)?;
    let testsets = judging.all("testset");
    let (judged, others): (Vec<_>, Vec<_>) =
        testsets.into_iter().partition(|testset| testset.attribute("name") == Some("tests"));
    let testset =
        *judged.first().ok_or_else(|| judging.error("it has no testset called `tests`"))?;

    let settings = place.settings(settings(judging, testset)?.into())?;
    let programs = &ProgramLoader::plain(&settings, &place.folder);
    let mut sources = place.workspace.named_sources(&settings);
    if let Some(Ok(own)) = sources.get_mut(&Role::Main) {
        dialect::limit_jvm_stack(&mut own.language);
    }
    for (role, path) in [(Role::Checker, "assets/checker"), (Role::Interactor, "assets/interactor")]
    {
        if let Some(element) = root.first(path) {
            sources.entry(role).or_insert_with(|| source(element, role, programs));
        }
    }
    let mut validators = Vec::new();
    for element in root.all("assets/validators/validator") {
        validators.push(match source(element, Role::Validator, programs) {
            Err(error) if error.is_missing_tool() => {
                Validator::InUnknownLanguage(path_of(element)?)
            }
            source => {
                Validator::Loaded(Box::new(NamedValidator { name: String::new(), source: source? }))
            }
        });
    }

    let tests = testset.all("tests/test");
    let (mut found, missing) = cases(place, programs, root, testset, &tests)?;
    let groups = groups::load(testset, &tests, &mut found)?;
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let points = if is_percent { CheckerPoints::Percent } else { CheckerPoints::Absolute };
    let mut notes = Vec::from_iter(others.iter().map(|other| {
        format!("left out the testset `{}`", other.attribute("name").unwrap_or_default())
    }));
    Ok(Contents {
        submissions: solutions::load(root, programs, &groups, found.len())?,
        settings,
        rules: Rules { points, always_cleans_files: true, ..Rules::default() },
        scoring: Scoring {
            goal: (*groups.range.end() > 0.0).then_some(Goal::HighScore),
            root: groups,
        },
        sources,
        validators,
        cases: Cases { found, ..Cases::default() },
        warnings: Vec::new(),
        missing,
        self_tests: self_tests::load(root, &mut notes)?,
        notes,
    })
}

fn refuse_unsupported(root: Element, judging: Element) -> Result<()> {
    // Packages from before `run-count` say the same with a tag.
    let is_run_twice = |tag: &Element| tag.attribute("value") == Some("run-twice");
    match (judging.attribute("run-count"), root.all("tags/tag").into_iter().find(is_run_twice)) {
        (Some("1"), _) | (None, None) => {}
        (Some(_), _) => {
            return Err(unsupported(&judging.place(), "running a solution twice (run-count)"));
        }
        (None, Some(tag)) => {
            return Err(unsupported(&tag.place(), "running a solution twice (run-twice)"));
        }
    }
    for name in ["scorer", "arbiter", "strategy"] {
        if let Some(asset) = root.first(&format!("assets/{name}")) {
            return Err(unsupported(&asset.place(), &format!("a <{name}>")));
        }
    }
    if let Some(checker) = root.first("assets/checker")
        && let Some(kind) = checker.attribute("type").filter(|kind| *kind != "testlib")
    {
        return Err(unsupported(&checker.place(), &format!("a checker of the type `{kind}`")));
    }
    let assets = root.all("files/resources/file/assets/asset");
    match assets.iter().find(|asset| asset.attribute("name") == Some("solution")) {
        Some(asset) => {
            Err(unsupported(&asset.place(), "a grader that is built into each solution"))
        }
        None => Ok(()),
    }
}

fn settings(judging: Element, testset: Element) -> Result<PartialSettings> {
    let amount = |name| -> Result<u64> {
        let element = testset.required(name)?;
        Ok(element.parsed::<NonZeroU64>(element.text())?.get())
    };
    let named = |key, stream| {
        let name = judging.attribute(key).filter(|name| *name != stream);
        name.map(|name| judging.parsed(name)).transpose()
    };
    Ok(PartialSettings {
        time_limit: Some(Time(Duration::from_millis(amount("time-limit")?.min(86_400_000)))),
        memory_limit: Some(Bytes(amount("memory-limit")?.min(1 << 50))),
        output_limit: Some(Bytes::mib(256)),
        helper_time_limit: Some(Time(Duration::from_secs(60))),
        input_file: named("input-file", "stdin")?,
        output_file: named("output-file", "stdout")?,
        compare: Some(CompareMode::Tokens),
        ..PartialSettings::default()
    })
}

/// The program of an element that has a `<source>`.
fn source(owner: Element, role: Role, programs: &ProgramLoader) -> Result<Source> {
    let element = owner.required("source")?;
    let kind = element.attribute("type").unwrap_or_default();
    let language = match kind {
        _ if kind == "python.2" || kind.starts_with("python.pypy2") => Some("python2"),
        _ if kind.starts_with("python.pypy") => Some("pypy3"),
        _ => None,
    };
    let declared = Declared { language: language.map(str::to_owned), entry: None };
    let mut source = programs.load(&path_of(owner)?, role, &declared)?;
    dialect::as_on_polygon(&mut source.language, kind);
    if source.language.family == Family::C {
        source.language.flags.push(format!("-I{}", programs.folder.join("files").display()));
    }
    Ok(source)
}

fn path_of(owner: Element) -> Result<PathBuf> {
    let element = owner.required("source")?;
    element.file(element.attribute("path").ok_or_else(|| element.error("it has no path"))?)
}

/// The testset's cases, and the files still to be generated. Those get paths in a cache folder
/// keyed by the package's version.
fn cases(
    place: &PackageFolder,
    programs: &ProgramLoader,
    root: Element,
    testset: Element,
    tests: &[Element],
) -> Result<(Vec<Case>, MissingFiles)> {
    const MAX_TESTS: usize = 100_000;
    let test_count = testset.required("test-count")?;
    let count: usize = test_count.parsed(test_count.text())?;
    if count > MAX_TESTS {
        return Err(test_count.error("that is too many"));
    }
    if !tests.is_empty() && tests.len() != count {
        return Err(
            testset.error(&format!("its test-count is {count}, but it lists {}", tests.len()))
        );
    }
    let version = Stamp::of_tree(&place.folder);
    let generated_folder =
        place.workspace.cache.generated().join(format!("{:016x}", files::fingerprint(version)));
    let mut missing = MissingFiles::default();
    let (mut cases, mut unanswered) = (Vec::new(), Vec::new());
    let (inputs, answers) =
        (testset.required("input-path-pattern")?, testset.required("answer-path-pattern")?);
    let mut generations: HashMap<&str, usize> = HashMap::new();
    for (index, number) in (0..count).zip(1..) {
        let (input, answer) = (numbered(inputs, number)?, numbered(answers, number)?);
        let name = CaseName::new(name_of(&input));
        let or_generated = |own: PathBuf, kind| {
            if own.exists() { own } else { name.file_in(&generated_folder, kind) }
        };
        let (input, answer) = (or_generated(input, "in"), or_generated(answer, "a"));
        let test = tests.get(index).copied().unwrap_or(testset);
        if !input.exists() {
            let command = test.attribute("cmd").ok_or_else(|| {
                test.error(&format!(
                    "the input of test {number} is missing, and no command makes it"
                ))
            })?;
            // A generator that writes several files has the same command at each of their tests.
            let at = *generations.entry(command).or_insert(missing.inputs.len());
            if at == missing.inputs.len() {
                let generator = generator(command, test, root, programs)?;
                missing.inputs.push(Generation { generator, cases: Vec::new() });
            }
            let file = test.attribute("from-file").map_or(Ok(number), |file| test.parsed(file))?;
            missing.inputs[at].cases.push((index, file));
        }
        if !answer.exists() {
            unanswered.push(index);
        }
        let mut case = Case::new(name, input, Expected::At(answer));
        case.arguments.validators = validator_arguments(Some("tests"), test);
        cases.push(case);
    }
    if !unanswered.is_empty() {
        let main = root
            .all("assets/solutions/solution")
            .into_iter()
            .find(|solution| solution.attribute("tag") == Some("main"));
        let main = main.ok_or_else(|| {
            testset.error("answers are missing, and there is no main solution to give them")
        })?;
        missing.answers = Some((source(main, Role::Main, programs)?, unanswered));
    }
    Ok((cases, missing))
}

/// The path of a test by a pattern with `%d` or `%02d` in it.
fn numbered(pattern: Element, number: usize) -> Result<PathBuf> {
    let no_number = || pattern.error("it has no %d");
    let (before, rest) = pattern.text().split_once('%').ok_or_else(no_number)?;
    let (width, after) = rest.split_once('d').ok_or_else(no_number)?;
    let width = usize::from(if width.is_empty() { 0 } else { pattern.parsed::<u8>(width)? });
    pattern.file(&format!("{before}{number:0width$}{after}"))
}

/// What Polygon tells a validator of a test.
fn validator_arguments(testset: Option<&str>, test: Element) -> Vec<(Option<String>, Vec<String>)> {
    let options = [("--testset", testset), ("--group", test.attribute("group"))].into_iter();
    let words = options.filter_map(|(option, value)| Some([option, value?])).flatten();
    vec![(None, words.map(str::to_owned).collect())]
}

/// A command's words. Whitespace parts them unless a word is wrapped in quotes, and no other
/// character is special, as `#` and `\` would be in a shell.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), command.trim());
    while !rest.is_empty() {
        let quoted = ['"', '\''].into_iter().find_map(|it| rest.strip_prefix(it)?.split_once(it));
        let (word, after) = quoted.or(rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        words.push(word.to_owned());
        rest = after.trim_start();
    }
    words
}

/// The generator that a test's command names, with its arguments.
fn generator(
    command: &str,
    test: Element,
    root: Element,
    programs: &ProgramLoader,
) -> Result<Source> {
    let words = words(command);
    let (name, args) = words.split_first().ok_or_else(|| test.error("its command is blank"))?;
    let is_named = |executable: &Element| {
        path_of(*executable).is_ok_and(|path| path.file_stem() == Path::new(name).file_stem())
    };
    let executable = root.all("files/executables/executable").into_iter().find(is_named);
    let executable =
        executable.ok_or_else(|| test.error(&format!("there is no generator `{name}`")))?;
    Ok(Source { args: args.to_vec(), ..source(executable, Role::Generator, programs)? })
}
