//! The console that Windows opens for a program that was not started from one, such as by a double click.
#![expect(unsafe_code, reason = "these are calls of Win32")]

use std::io::{IsTerminal, stderr, stdin, stdout};
use std::ptr::null_mut;
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Whether standard error goes to a console that closes when b800 ends.
pub fn is_our_own() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the length is that of the array.
    stderr().is_terminal()
        && unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) } == 1
}

pub fn close_if_our_own() {
    if !is_our_own() {
        return;
    }
    let streams = [
        (STD_INPUT_HANDLE, stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, stdout().is_terminal()),
        (STD_ERROR_HANDLE, true),
    ];
    for (stream, is_console) in streams {
        if is_console {
            // SAFETY: a stream may have no handle. Its old one must go, since a file could get that number next.
            unsafe { SetStdHandle(stream, null_mut()) };
        }
    }
    // SAFETY: it takes no arguments.
    unsafe { FreeConsole() };
}
