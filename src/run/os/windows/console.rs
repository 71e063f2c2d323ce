//! The user's console.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, ENABLE_PROCESSED_OUTPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING,
    GetConsoleMode, GetConsoleScreenBufferInfo, SetConsoleMode,
};

/// A console takes no more of a line than the program's buffer holds, which is mostly 4,096 bytes.
pub const LONGEST_TYPED_LINE: usize = 4094;
pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";

fn outputs() -> [HANDLE; 2] {
    [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
}

/// The width of the console on stdout or else on stderr, if either is a console.
pub fn terminal_width() -> Option<usize> {
    outputs().into_iter().find_map(|handle| {
        let mut screen = CONSOLE_SCREEN_BUFFER_INFO::default();
        // SAFETY: the pointer is to a local, and a handle of anything else is only an error.
        let is_console = unsafe { GetConsoleScreenBufferInfo(handle, &mut screen) } != 0;
        usize::try_from(screen.srWindow.Right - screen.srWindow.Left + 1)
            .ok()
            .filter(|_| is_console)
    })
}

/// Whether colour and the progress line can be drawn. The first call turns escape sequences on.
pub fn supports_ansi() -> bool {
    static ENABLED: LazyLock<bool> = LazyLock::new(|| {
        let enable = |handle: HANDLE| {
            let (mut mode, wanted) =
                (0, ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            // SAFETY: the pointer is to a local, and a handle of anything else is only an error.
            unsafe {
                GetConsoleMode(handle, &mut mode) == 0 || SetConsoleMode(handle, mode | wanted) != 0
            }
        };
        outputs().map(enable) == [true; 2]
    });
    *ENABLED
}
