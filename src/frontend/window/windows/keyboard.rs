//! The keyboard on Windows, whose messages carry both a virtual key and a set 1 scancode.

use crate::hardware::keyboard::Scancode;
use crate::machine::host_keys::{HostKeyEvent, key_with_cap};
use crate::machine::{Keystroke, key_names};
use std::cell::Cell;
use windows_sys::Win32::Foundation::{HWND, LPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetMessageTime, MSG, PM_NOREMOVE, PeekMessageW, WM_DEADCHAR, WM_KEYDOWN, WM_SYSKEYDOWN,
};

const EXTENDED: u32 = 0x100;
const LEFT_CTRL: u32 = Scancode::CTRL.code as u32;
const RIGHT_ALT: u32 = EXTENDED | Scancode::RIGHT_ALT.code as u32;
const SHIFTS: [u32; 2] = [Scancode::SHIFT.code as u32, Scancode::RIGHT_SHIFT.code as u32];

thread_local! {
    /// Whether the latest Ctrl was the one that Windows sends ahead of AltGr.
    static IS_ALTGR: Cell<bool> = const { Cell::new(false) };
}

/// The scancode in a message, with [`EXTENDED`] for a grey key.
fn place(details: LPARAM) -> u32 {
    (details >> 16) as u32 & (EXTENDED | 0xFF)
}

/// AltGr arrives as left Ctrl and then right Alt, with the same timestamp.
fn is_right_alt_next(window: HWND) -> bool {
    let mut next = MSG::default();
    // SAFETY: the struct is initialised, and the window is this thread's.
    unsafe {
        let time = GetMessageTime() as u32;
        PeekMessageW(&mut next, window, WM_KEYDOWN, WM_SYSKEYDOWN, PM_NOREMOVE) != 0
            && (next.wParam, place(next.lParam), next.time) == (VK_MENU.into(), RIGHT_ALT, time)
    }
}

/// The key of a US keyboard with the same letter, or else the one in the same place.
fn scancode(virtual_key: VIRTUAL_KEY, place: u32) -> Option<Scancode> {
    match virtual_key {
        VK_A..=VK_Z => key_with_cap((virtual_key as u8).to_ascii_lowercase()),
        VK_PAUSE => Some(Scancode::PAUSE),
        VK_CANCEL => Some(Scancode::BREAK),
        VK_SHIFT => Some(Scancode::plain(place as u8)),
        // The host applies the lock keys itself.
        VK_CAPITAL | VK_NUMLOCK | VK_PACKET | VK_PROCESSKEY => None,
        _ => {
            let key = Scancode { code: place as u8, extended: place & EXTENDED != 0 };
            (key_names::parse_key(&key_names::name(Keystroke::Key(key))) == Ok(key)).then_some(key)
        }
    }
}

/// A dead key types nothing until the next one.
fn is_dead(window: HWND) -> bool {
    // SAFETY: the struct is initialised, and the window is this thread's.
    unsafe { PeekMessageW(&mut MSG::default(), window, WM_DEADCHAR, WM_DEADCHAR, PM_NOREMOVE) != 0 }
}

/// AltGr is part of the layout, so neither its Ctrl nor its Alt is passed to the program.
pub fn pressed(window: HWND, virtual_key: VIRTUAL_KEY, details: LPARAM) -> Vec<HostKeyEvent> {
    let place = place(details);
    let is_hidden = match (virtual_key, place) {
        (VK_CONTROL, LEFT_CTRL) => {
            IS_ALTGR.set(is_right_alt_next(window));
            IS_ALTGR.get()
        }
        (VK_MENU, RIGHT_ALT) => IS_ALTGR.take(),
        _ => is_dead(window),
    };
    let key = scancode(virtual_key, place).filter(|_| !is_hidden);
    Vec::from_iter(key.map(|key| HostKeyEvent::Down(place, key)))
}

pub fn released(details: LPARAM) -> Vec<HostKeyEvent> {
    match place(details) {
        // Of two Shifts that are down, only the later release is reported.
        shift if SHIFTS.contains(&shift) => SHIFTS.map(HostKeyEvent::Up).into(),
        place => vec![HostKeyEvent::Up(place)],
    }
}

fn virtual_key_of(key: Scancode) -> i32 {
    const GREY: u32 = 0xE000;
    match key {
        Scancode::CTRL => VK_CONTROL.into(),
        Scancode::SHIFT => VK_SHIFT.into(),
        Scancode::ALT => VK_MENU.into(),
        Scancode { code, extended } => {
            let place = u32::from(code) | if extended { GREY } else { 0 };
            // SAFETY: it takes two integers.
            unsafe { MapVirtualKeyW(place, MAPVK_VSC_TO_VK) as i32 }
        }
    }
}

pub fn is_down(virtual_key: i32) -> bool {
    // SAFETY: it takes an integer.
    unsafe { GetAsyncKeyState(virtual_key) < 0 }
}

/// A test of whether all keys of `chord` are down that works from any thread.
pub fn chord_probe(chord: &[Scancode]) -> Option<Box<dyn Fn() -> bool + Send>> {
    let virtual_keys = Vec::from_iter(chord.iter().copied().map(virtual_key_of));
    Some(Box::new(move || virtual_keys.iter().copied().all(is_down)))
}
