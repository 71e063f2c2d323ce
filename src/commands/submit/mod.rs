//! `judge submit`: hands a verified bundle to the browser, the user's uploader or the clipboard.

mod browser;
pub mod clipboard;
mod target;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process;

use clap::Args;

use browser::BrowserFlags;
use target::{Page, SubmitTarget};

use super::checked_bundle::{BundleFlags, Bundler, Destination, Finished};
use super::{Command, Context, SharedFlags};
use crate::build;
use crate::load::Overrides;
use crate::problem::{Problem, Role};
use crate::report::Console;
use crate::run::find_executable;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{escape, fill_in, shown};
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    browser: BrowserFlags,
    #[command(flatten)]
    flags: BundleFlags,
}

/// How the file is sent.
enum Route {
    Browser(SubmitTarget),
    /// The program that `submit-command` starts with.
    Uploader(PathBuf),
    Clipboard,
}

impl Command for Submit {
    fn shared(&self) -> &SharedFlags {
        &self.flags.shared
    }

    fn targets(&self) -> &[String] {
        self.flags.problem.as_slice()
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.flags.add_overrides(overrides);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let (console, cache) = (context.console, context.cache());
        let bundler = Bundler::new(&self.flags, context)?;
        let Bundler { problem, destination, .. } = &bundler;
        let route = self.route(problem, destination, console)?;
        let Finished { bundle, summary } = match bundler.finish(context)? {
            ControlFlow::Continue(finished) => finished,
            ControlFlow::Break(status) => return Ok(status),
        };
        console.eprintln(summary);
        match route {
            Route::Browser(target) => {
                browser::send(&target, &bundle.code, &self.browser, console)?;
                console.eprintln(format!(
                    "the verdict will be in the browser, at {}",
                    target.page.url
                ));
                console.eprintln(format!("handed to the browser {}", target.description));
            }
            Route::Uploader(uploader) => {
                upload(&uploader, problem, &private_copy(problem, &bundle.code, cache)?)?;
                console.eprintln(format!("handed to `submit-command`; it is {destination}"));
            }
            Route::Clipboard => copy(problem, destination, &bundle.code, context)?,
        }
        Ok(Status::Passed)
    }
}

impl Submit {
    /// Found before the cases run, so that a mistake in the settings costs no time.
    fn route(
        &self,
        problem: &Problem,
        destination: &Destination,
        console: &Console,
    ) -> Result<Route> {
        let (settings, typed) = (&problem.settings, &self.flags.shared.settings);
        let (words, url) = (&settings.submit_command.0, &settings.url);
        // With both settings, the uploader is for the sites that the extension does not serve.
        let prefers_uploader =
            !words.is_empty() && (typed.submit_command.is_some() || Page::parse(url).is_none());
        if typed.browser.unwrap_or(settings.browser && !prefers_uploader) {
            return SubmitTarget::of(problem, destination).map(Route::Browser);
        }
        let Some(program) = words.first() else { return Ok(Route::Clipboard) };
        if url.is_empty() && words.iter().any(|word| word.contains("{url}")) {
            let message = format!("`submit-command` needs a URL, and {} has none", problem.name);
            return Err(Error::new(message).help("add `url = \"...\"` to its settings"));
        }
        if !words.iter().any(|word| word.contains("{file}")) {
            let warning = "`submit-command` has no {file}, so it is not given the bundle";
            console.eprintln(console.err.warning(warning));
        }
        find_executable(Path::new(program)).map(Route::Uploader).ok_or_else(|| {
            Error::new(format!("`{program}`, which `submit-command` starts with, was not found"))
                .help("install it, or give its path")
        })
    }
}

/// A file that no other run of the judge writes to. It outlives this one, since an uploader may
/// only open a window on it.
fn private_copy(problem: &Problem, code: &[u8], cache: &Cache) -> Result<PathBuf> {
    let name = build::file_name(problem.required(Role::Main)?)?;
    let path = cache.submissions().join(files::unique_name()).join(name);
    files::replace(&path, code)?;
    cache.build_log().folders_to_prune.insert(cache.submissions());
    Ok(path)
}

fn upload(uploader: &Path, problem: &Problem, file: &Path) -> Result<()> {
    let words = &problem.settings.submit_command.0;
    let values = [
        ("{url}", problem.settings.url.clone()),
        ("{file}", file.display().to_string()),
        ("{problem}", files::name_of(Path::new(&problem.name))),
    ];
    // Bypasses the runner: the uploader needs the terminal, and may prompt or open a browser.
    let status = process::Command::new(uploader)
        .args(words[1..].iter().map(|word| fill_in(word, &values)))
        .status();
    match status.map_err(|cause| Error::file("run", uploader, &cause))? {
        status if status.success() => Ok(()),
        status => Err(Error::new(format!("`{}` ended with {status}", words[0]))
            .help(format!("the verified file is {}", shown(file)))),
    }
}

fn copy(
    problem: &Problem,
    destination: &Destination,
    code: &[u8],
    context: &Context,
) -> Result<()> {
    let url = &problem.settings.url;
    if !url.is_empty() {
        context.console.println(escape(url.as_bytes()));
    }
    let tool = clipboard::copy(code).or_else(|error| {
        let file = shown(&private_copy(problem, code, context.cache())?);
        Err(error.help(format!("install wl-clipboard or xclip, or upload {file} yourself")))
    })?;
    let way = if Page::parse(url).is_some() { "use --browser" } else { "set `submit-command`" };
    context.console.eprintln(format!("copied with {tool}; {way} to have it sent"));
    context.console.eprintln(format!("it is {destination}"));
    Ok(())
}
