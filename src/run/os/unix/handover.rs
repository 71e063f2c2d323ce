//! A stand-in gives its stdin and stdout to the judge, over a socket.

use std::os::fd::AsFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::{NULL_DEVICE, StdioHandle, pipes, wire};
use crate::support::files;

/// The judge's side. The stand-in ends when this is dropped.
pub struct Handover {
    address: PathBuf,
    listener: UnixListener,
    stand_in: Option<UnixStream>,
}

impl Handover {
    pub fn open(scratch: &Path) -> io::Result<Self> {
        // The path of a socket has room for about 100 bytes, which the cache's may exceed.
        let folder = files::os::private_temp_folder().unwrap_or_else(|| scratch.to_owned());
        let address = folder.join(files::unique_name());
        Ok(Self { listener: UnixListener::bind(&address)?, address, stand_in: None })
    }

    pub fn address(&self) -> &Path {
        &self.address
    }

    /// The stand-in's stdin and stdout, if it comes in time.
    pub fn take(&mut self, timeout: Duration) -> io::Result<Option<[StdioHandle; 2]>> {
        if pipes::readable([&self.listener], timeout) == [false] {
            return Ok(None);
        }
        let socket = self.stand_in.insert(self.listener.accept()?.0);
        // A stand-in that was killed on its way has nothing to give.
        Ok(wire::receive::<()>(socket).ok().and_then(|(_, streams)| streams.try_into().ok()))
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.address);
    }
}

/// The stand-in's side. Returns when the judge has no more use for it.
pub fn hand_over(address: &Path) -> io::Result<()> {
    let mut socket = UnixStream::connect(address)?;
    wire::send(&socket, &(), &[io::stdin().as_fd(), io::stdout().as_fd()])?;
    // The pipes have to close when the judge closes them.
    let null = fs::File::open(NULL_DEVICE)?;
    rustix::stdio::dup2_stdin(&null)?;
    rustix::stdio::dup2_stdout(&null)?;
    io::copy(&mut socket, &mut io::sink()).map(drop)
}
