//! Blocks the desktop's shortcut keys for a kiosk. No program can block Ctrl+Alt+Del or Win+L.

use super::keyboard::is_down;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Power::{ES_DISPLAY_REQUIRED, ES_SYSTEM_REQUIRED, SetThreadExecutionState};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

pub struct Lock;

/// The keys that lead to the Start menu, the Task Manager or another program.
fn leads_away(key: &KBDLLHOOKSTRUCT) -> bool {
    let has_alt = key.flags & LLKHF_ALTDOWN != 0;
    match key.vkCode as VIRTUAL_KEY {
        VK_LWIN | VK_RWIN | VK_APPS | VK_SNAPSHOT | VK_SLEEP => true,
        VK_BROWSER_BACK..=VK_BROWSER_HOME | VK_LAUNCH_MAIL..=VK_LAUNCH_APP2 => true,
        VK_TAB => has_alt,
        VK_ESCAPE => has_alt || is_down(VK_CONTROL.into()),
        _ => false,
    }
}

unsafe extern "system" fn filter(action: i32, message: WPARAM, details: LPARAM) -> LRESULT {
    const SWALLOWED: LRESULT = 1;
    // SAFETY: with this action, `details` points to the record of a key.
    let key = (action == HC_ACTION as i32).then(|| unsafe { &*(details as *const KBDLLHOOKSTRUCT) });
    // Releases are always passed on, or a key that was pressed alone would stay down.
    if key.is_some_and(|key| key.flags & LLKHF_UP == 0 && leads_away(key)) {
        return SWALLOWED;
    }
    // SAFETY: the call goes on unchanged.
    unsafe { CallNextHookEx(null_mut(), action, message, details) }
}

/// Windows drops a hook that answers slowly, so this one has a thread of its own. It ends with the process.
fn filter_keys() {
    // SAFETY: the hook is a function of this module, and the struct is initialised.
    unsafe {
        SetWindowsHookExW(WH_KEYBOARD_LL, Some(filter), GetModuleHandleW(null()), 0);
        while GetMessageW(&mut MSG::default(), null_mut(), 0, 0) > 0 {}
    }
}

impl Lock {
    pub fn take() -> Self {
        std::thread::spawn(filter_keys);
        Self
    }

    pub fn renew(&self, window: HWND, monitor: &RECT) {
        // SAFETY: the caller's window is open, and the rectangle is initialised.
        unsafe {
            SetWindowPos(window, HWND_TOPMOST, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE);
            if GetForegroundWindow() != window {
                SetForegroundWindow(window);
            }
            ClipCursor(monitor);
            SetThreadExecutionState(ES_DISPLAY_REQUIRED | ES_SYSTEM_REQUIRED);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // SAFETY: null frees the pointer.
        unsafe { ClipCursor(null()) };
    }
}
