//! Running a compiler, unless the store already has what it would produce.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Build;
use super::command::Placeholders;
use super::compilation::{Compilation, slashed, without_base};
use super::family::Compiler;
use super::inputs::{Inputs, Record};
use super::store::Store;
use super::toolchain::is_from_macos_stub;
use super::uses::{folders_near, neighbours};
use crate::run::{End, HeadAndTail, Program, Runner};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::files::os::path_from_bytes;
use crate::support::put_first;
use crate::support::text::{printable, shown};

/// A build in the store.
pub struct Compiled {
    pub folder: PathBuf,
    pub is_fresh: bool,
}

impl Compiled {
    const WARNINGS: &str = "warnings.txt";
    pub const MESSAGES: &str = "messages.txt";

    pub fn warnings(&self) -> Vec<String> {
        let text = fs::read_to_string(self.folder.join(Self::WARNINGS)).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }
}

impl Compilation<'_> {
    pub fn find_or_run(
        &self,
        runner: &mut Runner,
        family: &mut dyn Compiler,
        mut values: Placeholders,
    ) -> Result<Build<Compiled>> {
        let source = &self.target.source.path;
        self.cache.build_log().inputs.remove(source);
        let started = SystemTime::now();
        let text = fs::read(source).on_file("read", source)?;
        let language = &self.target.source.language;
        let recipe = files::fingerprint((
            &self.command,
            self.base,
            self.compiler,
            (&self.target.source.crates, &language.standard, self.target.profile),
            self.linked_stack().map(|stack| stack.0),
            &self.target.source.variables,
            &language.reads,
            &text,
        ));
        let store = Store::of(self.cache, source);
        if let Some((folder, record)) = store.find(recipe) {
            self.log_inputs(record.into_paths());
            return Ok(Build::Ready(Compiled { folder, is_fresh: false }));
        }

        let output = self.staging().join("build");
        files::create_folder(&output)?;
        values.set_build_folder(&output);
        values.set("source", slashed(as_argument(source, self.base)));
        // If the compiler cannot even start, mending what it read last time may help.
        let log_last_inputs =
            || self.log_inputs(store.newest_record().map(Record::into_paths).unwrap_or_default());
        let mut messages =
            family.compile(self, runner, &mut values).inspect_err(|_| log_last_inputs())?;
        while let Build::Rejected(errors) = &messages
            && family.should_retry(self, errors)
        {
            messages = family.compile(self, runner, &mut values)?;
        }
        let messages = messages.map_text(|text| without_base(&text, self.base));
        let mut inputs = Inputs::default();
        inputs.paths.extend(self.files_in_command().chain([source.clone()]));
        family.list_inputs(self, runner, &values, &mut inputs)?;
        let messages = match messages {
            Build::Ready(messages) => messages,
            Build::Rejected(errors) => {
                log_last_inputs();
                self.log_inputs(inputs.paths.into_iter().chain(neighbours(source)));
                // A new file may fix the error too, and shows up as a change to its folder.
                self.log_inputs(folders_near(source));
                if let Some(advice) = family.advice_if_compiler_at_fault(&errors) {
                    let message = format!("this compiler cannot build {}\n{errors}", shown(source));
                    return Err(Error::new(message).help(advice));
                }
                self.check_machine(&errors)?;
                return Ok(Build::Rejected(errors));
            }
        };
        let mut warnings = brief_warnings(&messages);
        warnings.splice(..0, family.own_warning().map(str::to_owned));
        if !warnings.is_empty() {
            files::replace(&output.join(Compiled::WARNINGS), warnings.join("\n").as_bytes())?;
            files::replace(&output.join(Compiled::MESSAGES), messages.as_bytes())?;
        }
        let record = inputs.record(started);
        let folder = store.publish(&output, recipe, record.as_ref())?;
        self.cache.build_log().folders_to_prune.insert(store.folder);
        match record {
            Some(record) => self.log_inputs(record.into_paths()),
            None => self.log_inputs(inputs.paths.into_iter().chain(neighbours(source))),
        }
        Ok(Build::Ready(Compiled { folder, is_fresh: true }))
    }

    /// Runs the compiler, and gives what it printed.
    pub fn run(&self, runner: &mut Runner, compiler: &Program) -> Result<Build<String>> {
        let mut stdout = HeadAndTail::default();
        let run = runner.run(compiler, None, &mut stdout)?;
        let messages = printable(&[&stdout.into_bytes()[..], &run.stderr.kept].concat());
        Ok(match run.end {
            End::Exited(0) => Build::Ready(messages),
            // With these statuses a wrapper script or a Microsoft Store stub reports that the real
            // compiler is missing.
            End::Exited(126 | 127 | 9009) => {
                let compiler = self.command[0].display();
                let message = format!("the compiler {compiler} could not start\n{messages}");
                return Err(Error::missing_tool(message).help("check that it runs in this shell"));
            }
            End::Exited(_) if is_from_macos_stub(&messages) => {
                let tool = self.command[0].display();
                let message = format!("{tool} needs a tool that is not installed\n{messages}");
                let install = self.target.source.language.install.as_deref();
                return Err(Error::missing_tool(message).help(install.unwrap_or("install it")));
            }
            End::Exited(_) if !messages.is_empty() => Build::Rejected(messages),
            _ => Build::Rejected(format!("the compiler {run}\n{messages}").trim_end().to_owned()),
        })
    }

    /// Any word of the command, or part of one, that names a file: a script, an object, a library.
    fn files_in_command(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.command[1..].iter().map(|word| word.as_encoded_bytes());
        let parts = words.flat_map(|word| word.split(|byte| b"=,:@".contains(byte)).chain([word]));
        parts.map(|part| self.base.join(path_from_bytes(part))).filter(|path| path.is_file())
    }
}

/// The source as seen from `base`, in a form that cannot be taken for an option.
fn as_argument<'a>(source: &'a Path, base: &Path) -> &'a Path {
    let relative = source.strip_prefix(base).unwrap_or(source);
    let is_plain = !matches!(relative.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if is_plain { relative } else { source }
}

/// A compiler's warnings, a line each.
fn brief_warnings(messages: &str) -> Vec<String> {
    let lines: Vec<&str> = messages.lines().collect();
    let mut warnings = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        // rustc gives the location on the next line; GCC, Clang, javac and Python give it first.
        let place = lines.get(at + 1).and_then(|next| next.trim_start().strip_prefix("--> "));
        let before_words =
            [": warning: ", "Warning: "].iter().find_map(|mark| line.split_once(mark));
        warnings.extend(match (line.strip_prefix("warning: "), place, before_words) {
            (Some(words), Some(place), _) => Some(format!("{place}: {words}")),
            (None, _, Some((place, words))) if !line.starts_with(' ') => {
                let place = place.split(": ").next().unwrap_or(place);
                place.ends_with(|c: char| c.is_ascii_digit()).then(|| format!("{place}: {words}"))
            }
            _ => None,
        });
    }
    warnings.dedup();
    // Only the first few warnings are shown, and "unused" ones seldom explain a failure.
    put_first(&mut warnings, |warning| !warning.contains("unused"));
    warnings
}
