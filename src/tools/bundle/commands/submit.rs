//! `judge submit`: hands a verified bundle to the user's own uploader.

use std::ops::ControlFlow;
use std::path::Path;
use std::process;

use clap::Args;

use super::clipboard;
use super::verified::{BundleFlags, Bundler, Check, Finished};
use crate::context::{Command, Context, SharedFlags};
use crate::run::find_executable;
use crate::support::error::{Error, Result};
use crate::support::text::{escape, fill_in, shown};
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    flags: BundleFlags,
}

impl Command for Submit {
    fn shared(&self) -> &SharedFlags {
        &self.flags.shared
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let console = context.console;
        let bundler = Bundler::new(&self.flags, context.workspace)?;
        let (name, settings) = (&bundler.problem.name, &bundler.problem.settings);
        let (words, url) = (&settings.submit_command.0, &settings.url);
        if url.is_empty() && words.iter().any(|word| word.contains("{url}")) {
            return Err(Error::new(format!("`submit-command` needs a URL, and {name} has none"))
                .help("add `url = \"...\"` to its settings"));
        }
        if !words.is_empty() && !words.iter().any(|word| word.contains("{file}")) {
            console.eprintln(
                console
                    .err
                    .warning("`submit-command` has no {file}, so it is not given the bundle"),
            );
        }
        let uploader = words.first().map(|word| {
            find_executable(Path::new(word)).ok_or_else(|| {
                Error::new(format!("`{word}`, which `submit-command` starts with, was not found"))
                    .help("install it, or give its path")
            })
        });
        let uploader = uploader.transpose()?;
        let Finished { bundle, path, summary } = match bundler.finish(context, Check::Required)? {
            ControlFlow::Continue(finished) => finished,
            ControlFlow::Break(status) => return Ok(status),
        };
        console.eprintln(summary);

        let Some(uploader) = uploader else {
            if !url.is_empty() {
                console.println(escape(url.as_bytes()));
            }
            let by_hand =
                format!("install wl-clipboard or xclip, or upload {} yourself", shown(&path));
            let tool = clipboard::copy(&bundle.code).map_err(|error| error.help(by_hand))?;
            console.eprintln(format!("copied with {tool}; set `submit-command` to have it sent"));
            return Ok(Status::Passed);
        };
        let values = [
            ("{url}", url.clone()),
            ("{file}", path.display().to_string()),
            ("{problem}", name.clone()),
        ];
        // Bypasses the runner: the uploader needs the terminal, and may prompt or open a browser.
        let status = process::Command::new(&uploader)
            .args(words[1..].iter().map(|word| fill_in(word, &values)))
            .status();
        match status.map_err(|cause| Error::file("run", &uploader, &cause))? {
            status if status.success() => Ok(Status::Passed),
            status => Err(Error::new(format!("`{}` ended with {status}", words[0]))
                .help(format!("the verified file is {}", shown(&path)))),
        }
    }
}
