//! Safe wrappers for the POSIX calls that std does not offer.

use std::io;
use std::mem::{MaybeUninit, size_of_val, zeroed};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use libc::{c_int, pid_t};

use crate::limits::Bytes;

/// `ru_maxrss` is in bytes on Apple's systems and in KiB elsewhere.
const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn check<T: PartialOrd + Default>(returned: T) -> io::Result<T> {
    if returned < T::default() { Err(io::Error::last_os_error()) } else { Ok(returned) }
}

#[derive(Clone, Copy)]
pub enum Interest<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
    Nothing,
}

/// Waits until any interest can proceed, and says which. A timeout or a signal leaves all false.
pub fn poll<const N: usize>(interests: [Interest; N], timeout: Duration) -> io::Result<[bool; N]> {
    let mut fds = interests.map(|interest| {
        let (fd, events) = match interest {
            Interest::Read(fd) => (fd.as_raw_fd(), libc::POLLIN),
            Interest::Write(fd) => (fd.as_raw_fd(), libc::POLLOUT),
            Interest::Nothing => (-1, 0),
        };
        libc::pollfd { fd, events, revents: 0 }
    });
    let millis = c_int::try_from(timeout.as_millis()).unwrap_or(-1);
    loop {
        // SAFETY: the pointer and the length describe `fds`.
        match check(unsafe { libc::poll(fds.as_mut_ptr(), N as libc::nfds_t, millis) }) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            // A caller that does not wait is asking a question, and needs the true answer.
            Err(_) if millis == 0 => {}
            _ => return Ok(fds.map(|fd| fd.revents != 0)),
        }
    }
}

pub fn set_nonblocking(fd: BorrowedFd) -> io::Result<()> {
    // SAFETY: the descriptor is open, and F_SETFL takes an integer.
    check(unsafe { libc::fcntl(fd.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
}

/// Room for a control message that carries three descriptors, aligned for its header.
type Control = [u64; 8];

fn message(data: &mut libc::iovec, control: &mut Control) -> libc::msghdr {
    // SAFETY: all zeros is a valid, empty `msghdr`.
    let mut message: libc::msghdr = unsafe { zeroed() };
    message.msg_iov = data;
    message.msg_iovlen = 1;
    message.msg_control = control.as_mut_ptr().cast();
    // SAFETY: CMSG_SPACE only does arithmetic.
    message.msg_controllen = unsafe { libc::CMSG_SPACE(size_of::<[RawFd; 3]>() as u32) } as _;
    message
}

/// Sends a prefix of `bytes` together with copies of `fds`, and returns the prefix's length.
pub fn send_with_fds(socket: BorrowedFd, bytes: &[u8], fds: [BorrowedFd; 3]) -> io::Result<usize> {
    let fds = fds.map(|fd| fd.as_raw_fd());
    let mut data = libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
    let mut control = Control::default();
    let message = message(&mut data, &mut control);
    // SAFETY: `control` has room for one header and three descriptors, and everything that
    // `message` points to outlives the call, which only reads it.
    let sent = unsafe {
        let header = libc::CMSG_FIRSTHDR(&message);
        (*header).cmsg_level = libc::SOL_SOCKET;
        (*header).cmsg_type = libc::SCM_RIGHTS;
        (*header).cmsg_len = libc::CMSG_LEN(size_of_val(&fds) as u32) as _;
        libc::CMSG_DATA(header).cast::<[RawFd; 3]>().write_unaligned(fds);
        libc::sendmsg(socket.as_raw_fd(), &message, 0)
    };
    check(sent).map(isize::unsigned_abs)
}

/// Receives bytes and, if [`send_with_fds`] sent them, its descriptors.
pub fn receive_with_fds(
    socket: BorrowedFd,
    buffer: &mut [u8],
) -> io::Result<(usize, Option<[OwnedFd; 3]>)> {
    let mut data = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    let mut control = Control::default();
    let mut message = message(&mut data, &mut control);
    // SAFETY: `message` points to buffers of the lengths it states. A complete control message
    // on this socket holds three descriptors, which are new and so ours to own.
    unsafe {
        let count = check(libc::recvmsg(socket.as_raw_fd(), &mut message, 0))?;
        let header = libc::CMSG_FIRSTHDR(&message);
        let complete = !header.is_null() && message.msg_flags & libc::MSG_CTRUNC == 0;
        let fds = complete.then(|| {
            let fds = libc::CMSG_DATA(header).cast::<[RawFd; 3]>().read_unaligned();
            fds.map(|fd| OwnedFd::from_raw_fd(fd))
        });
        Ok((count.unsigned_abs(), fds))
    }
}

/// A child that has ended, with what it and the children it waited for have used.
pub struct Reaped {
    pub pid: pid_t,
    pub status: ExitStatus,
    pub cpu: Duration,
    pub memory: Bytes,
}

pub enum Waited {
    Ended(Reaped),
    AllRunning,
    NoChildren,
}

/// Collects any one child that has ended, without blocking.
pub fn reap_any() -> Waited {
    let mut status = 0;
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: both pointers are valid for writes, and all zeros is a valid `rusage`.
    let (pid, usage) = unsafe {
        let pid = libc::wait4(-1, &mut status, libc::WNOHANG, usage.as_mut_ptr());
        (pid, usage.assume_init())
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    match pid {
        ..0 => Waited::NoChildren,
        0 => Waited::AllRunning,
        _ => Waited::Ended(Reaped {
            pid,
            status: ExitStatus::from_raw(status),
            cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
            memory: Bytes(usage.ru_maxrss as u64 * MAX_RSS_UNIT),
        }),
    }
}

pub fn kill(pid: pid_t) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(pid, libc::SIGKILL) };
}

pub fn kill_group(leader: pid_t) {
    kill(-leader);
}

/// The width of the terminal on stdout or else on stderr, if either is one.
pub fn terminal_width() -> Option<usize> {
    [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter().find_map(|fd| {
        let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: TIOCGWINSZ writes one `winsize`, or fails and leaves it zero.
        unsafe { libc::ioctl(fd, libc::TIOCGWINSZ, &mut size) };
        (size.ws_col > 0).then_some(usize::from(size.ws_col))
    })
}
