//! Copies text with whichever clipboard command this system has.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crate::support::error::{Error, Result};

/// macOS, Wayland, X11 twice, and Windows or WSL.
const TOOLS: [(&str, &[&str]); 5] = [
    ("pbcopy", &[]),
    ("wl-copy", &[]),
    ("xclip", &["-selection", "clipboard"]),
    ("xsel", &["--clipboard", "--input"]),
    ("clip.exe", &[]),
];

/// Copies `code` to the clipboard, and returns the name of the command that worked.
pub fn copy(code: &[u8]) -> Result<&'static str> {
    let text = &String::from_utf8_lossy(code);
    let working = TOOLS.iter().find(|(tool, args)| feed(tool, args, text).unwrap_or(false));
    working.map(|(tool, _)| *tool).ok_or_else(|| {
        Error::new(format!(
            "no clipboard command worked: tried {}",
            TOOLS.map(|(tool, _)| tool).join(", ")
        ))
        .help("install wl-clipboard or xclip, or write the bundle to a file with -o FILE")
    })
}

/// Bypasses the runner: these commands deliberately leave a process behind to own the clipboard.
fn feed(tool: &str, args: &[&str], text: &str) -> io::Result<bool> {
    let mut child = Command::new(tool)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // Windows reads bytes in its own code page, unless they are UTF-16.
    let bytes = match tool {
        "clip.exe" if !text.is_ascii() => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let written = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(&bytes).is_ok());
    Ok(child.wait()?.success() && written)
}
