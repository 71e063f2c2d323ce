//! Precompiled headers, which spare a build the seconds that `bits/stdc++.h` takes to parse.
//!
//! A header is used only if its `#include` is the first code in the source, so that no macro or
//! pragma can change its meaning. A background process that outlives the judge builds it into the
//! user's cache, with a record of its inputs. Until it is ready, or if it fails, builds go without.

use std::ffi::OsString;
use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::headers;
use super::probe::{self, Installation};
use crate::build::command::{BINARY, Placeholders};
use crate::build::compilation::Compilation;
use crate::build::depfile;
use crate::build::inputs::{Inputs, Record};
use crate::run::{self, Cancel, Pool, Program};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, Lock, Stamp, TextFile, os};
use crate::support::limits::{Bytes, Limits};
use crate::support::text::{Dialect, blank_comments_and_literals, matches_any};

/// The name under which the judge runs itself to precompile a header.
const TASK_NAME: &str = "knight-precompiler";
/// Above this total size, the least recently used headers are evicted.
const MAX_CACHE_SIZE: Bytes = Bytes::mib(1024);
/// How long a header that failed to compile is left alone.
const RETRY_AFTER: Duration = Duration::from_secs(60 * 60);

/// One header for one compiler with one set of options, and how to make it.
#[derive(Serialize, Deserialize)]
pub struct Precompiled {
    folder: PathBuf,
    name: String,
    /// A small header that includes the real one. The compiler finds the precompiled form beside
    /// it.
    pub prelude: PathBuf,
    argv: Vec<OsString>,
    base: PathBuf,
    search: Vec<PathBuf>,
    programs: Vec<PathBuf>,
    limits: Limits,
}

/// The header that a source includes before anything else, if it is one of `wanted`.
pub fn leading_header<'a>(source: &Path, wanted: &'a [String]) -> Option<&'a str> {
    let text = TextFile::raw(source).read_to_string().ok()?;
    let text = text.trim_start_matches('\u{feff}');
    let code = blank_comments_and_literals(text, Dialect::C);
    let start = code.len() - code.trim_start().len();
    let directive = text.get(start..)?.strip_prefix('#')?.trim_start_matches([' ', '\t']);
    let request = directive.strip_prefix("include")?.trim_start_matches([' ', '\t']);
    let is_requested = |name: &&String| {
        let is_beside = source.with_file_name("").join(name).exists();
        request.starts_with(&format!("<{name}>"))
            || (request.starts_with(&format!("\"{name}\"")) && !is_beside)
    };
    wanted.iter().find(is_requested).map(String::as_str)
}

impl Precompiled {
    /// `None` if these options put something before the header, or there is nowhere to keep it.
    pub fn of(
        compilation: &Compilation,
        values: &Placeholders,
        installation: &Installation,
        name: &str,
    ) -> Option<Self> {
        let may_precede_header = |word: &OsString| {
            let word = word.to_string_lossy();
            ["-include", "--include", "-imacros", "-x", "-Wp"]
                .iter()
                .any(|option| word.starts_with(option))
        };
        // Another source of the build need not start with the header.
        if compilation.has_response_file()
            || compilation.command.iter().any(may_precede_header)
            || !probe::other_sources(compilation).is_empty()
        {
            return None;
        }
        let command_in = |folder: &Path, prelude: &Path| {
            let mut values = values.clone();
            values.set_build_folder(folder);
            values.set("source", prelude);
            compilation.command_with(&values).ok()
        };
        let is_c =
            compilation.target.source.path.extension().is_some_and(|extension| extension == "c");
        let prelude = Path::new(if is_c { "prelude.h" } else { "prelude.hpp" });
        let key = files::fingerprint((
            command_in(Path::new(""), prelude)?,
            compilation.compiler,
            installation,
            name,
        ));
        let folder = Cache::of_user()?.join("headers").join(format!("{key:016x}"));
        let prelude = folder.join(prelude);
        Some(Self {
            argv: [
                command_in(&folder, &prelude)?,
                installation.options.clone(),
                vec!["-c".into(), "-w".into()],
            ]
            .concat(),
            name: name.to_owned(),
            base: compilation.base.to_owned(),
            search: installation.include_folders.clone(),
            programs: installation.programs.clone(),
            limits: compilation.target.settings.compiler_limits(),
            folder,
            prelude,
        })
    }

    /// The record of the header's inputs, if it is up to date. Otherwise starts a background build.
    pub fn record_or_start_building(&self) -> Option<Record> {
        let record = self.record();
        if record.is_some() {
            let _ = os::touch(&self.folder);
        } else if !self.failed_recently()
            && self.lock().is_some()
            && let Ok(json) = serde_json::to_string(self)
        {
            run::detach(TASK_NAME, &json);
        }
        record
    }

    fn discard(&self) {
        files::remove(&self.compiled());
        let _ = fs::write(self.folder.join("failed"), "");
    }

    fn compiled(&self) -> PathBuf {
        let mut path = self.prelude.clone().into_os_string();
        path.push(".gch");
        path.into()
    }

    /// Changes if anything touches the two files that the compiler is given.
    fn checksum(&self) -> String {
        files::fingerprint([Stamp::of(&self.prelude), Stamp::of(&self.compiled())]).to_string()
    }

    fn record(&self) -> Option<Record> {
        let is_intact = fs::read_to_string(self.folder.join("checksum"))
            .is_ok_and(|checksum| checksum == self.checksum());
        is_intact.then(|| Record::read(&self.folder).filter(Record::is_current)).flatten()
    }

    fn failed_recently(&self) -> bool {
        let failed = self.folder.join("failed").metadata().and_then(|file| file.modified());
        failed.is_ok_and(|time| time.elapsed().is_ok_and(|passed| passed < RETRY_AFTER))
    }

    /// `None` if another process is building this header.
    fn lock(&self) -> Option<File> {
        files::create_folder(&self.folder).ok()?;
        os::lock(&self.folder, Lock::ExclusiveOrFail).ok()
    }

    fn make(&self) -> Result<()> {
        let Some(_lock) = self.lock().filter(|_| self.record().is_none()) else {
            return Ok(());
        };
        files::children(&self.folder).iter().for_each(|leftover| files::remove(leftover));
        // The source includes the header again, so a header without a guard must fail here.
        fs::write(&self.prelude, format!("#include <{}>\n", self.name).repeat(2))?;
        let started = SystemTime::now();
        let mut pool = Pool::new(NonZeroUsize::MIN, self.folder.clone(), Cancel::default());
        let compiler = Program::new(self.argv.clone(), self.limits).in_folder(&self.base);
        if !pool.runner()?.run(&compiler, None, &mut std::io::sink())?.succeeded() {
            files::remove(&self.folder.join(BINARY));
            self.discard();
            return Ok(());
        }
        let mut inputs = Inputs::default();
        let mut read = depfile::read_into(&mut inputs, &self.folder.join("main.d"), &self.base);
        read.retain(|file| *file != self.prelude);
        inputs.paths.remove(&self.prelude);
        inputs.paths.extend(self.programs.iter().cloned());
        headers::add_searched(&mut inputs, &read, &self.search);
        inputs.is_incomplete |= read.iter().any(|header| leaves_pragma_in_force(header));
        os::rename(&self.folder.join(BINARY), &self.compiled())?;
        match inputs.record(started) {
            Some(record) => record.write(&self.folder),
            None => self.discard(),
        }
        fs::write(self.folder.join("checksum"), self.checksum())?;
        self.folder.parent().inspect(|headers| evict_old_headers(headers));
        Ok(())
    }
}

/// GCC forgets such a pragma at the end of a precompiled header, which changes the program.
fn leaves_pragma_in_force(header: &Path) -> bool {
    let text = TextFile::raw(header).read_to_string().unwrap_or_default();
    let pragmas =
        || text.lines().filter(|line| line.contains("pragma") || line.contains("_Pragma"));
    pragmas().any(|line| matches_any("*pack*(* *GCC*optimize* *GCC*target*", line))
        && !pragmas().any(|line| matches_any("*pack*pop* *pop_options*", line))
}

fn evict_old_headers(headers: &Path) {
    let mut used = 0;
    for (rank, folder) in files::newest_first(headers).iter().enumerate() {
        let sizes =
            files::children(folder).into_iter().filter_map(|file| Some(Stamp::of(&file)?.size));
        // Charge a minimum size, or the folders of failed builds would pile up.
        used += sizes.sum::<u64>().max(MAX_CACHE_SIZE.0 / 64);
        if rank > 0 && used > MAX_CACHE_SIZE.0 {
            files::remove_unless_locked(folder);
        }
    }
}

/// Makes a header and exits, if that is what this process was started for.
pub fn precompile_if_asked() {
    if let Some(json) = run::detached_task(TASK_NAME) {
        let made =
            serde_json::from_str(&json).is_ok_and(|header: Precompiled| header.make().is_ok());
        std::process::exit(i32::from(!made));
    }
}
