//! The keyboard on Windows, whose messages name a key both by its meaning and by its scancode of set 1.

use crate::hardware::keyboard::Scancode;
use crate::machine::host_keys::{Report, key_with_cap};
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

/// Both have the same time.
fn is_right_alt_next(window: HWND) -> bool {
    let mut next = MSG::default();
    // SAFETY: the record is whole, and the window is this thread's.
    unsafe {
        let time = GetMessageTime() as u32;
        PeekMessageW(&mut next, window, WM_KEYDOWN, WM_SYSKEYDOWN, PM_NOREMOVE) != 0
            && (next.wParam, place(next.lParam), next.time) == (VK_MENU.into(), RIGHT_ALT, time)
    }
}

/// The key of a US keyboard with the same letter, or else the one in the same place.
fn scancode(meaning: VIRTUAL_KEY, place: u32) -> Option<Scancode> {
    match meaning {
        VK_A..=VK_Z => key_with_cap((meaning as u8).to_ascii_lowercase()),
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
    // SAFETY: the record is whole, and the window is this thread's.
    unsafe { PeekMessageW(&mut MSG::default(), window, WM_DEADCHAR, WM_DEADCHAR, PM_NOREMOVE) != 0 }
}

/// AltGr belongs to the layout, so the program hears of neither of its halves.
pub fn pressed(window: HWND, meaning: VIRTUAL_KEY, details: LPARAM) -> Vec<Report> {
    let place = place(details);
    let is_hidden = match (meaning, place) {
        (VK_CONTROL, LEFT_CTRL) => {
            IS_ALTGR.set(is_right_alt_next(window));
            IS_ALTGR.get()
        }
        (VK_MENU, RIGHT_ALT) => IS_ALTGR.take(),
        _ => is_dead(window),
    };
    let key = scancode(meaning, place).filter(|_| !is_hidden);
    Vec::from_iter(key.map(|key| Report::Down(place, key)))
}

pub fn released(details: LPARAM) -> Vec<Report> {
    match place(details) {
        // Of two Shifts that are down, only the later release is reported.
        shift if SHIFTS.contains(&shift) => SHIFTS.map(Report::Up).into(),
        place => vec![Report::Up(place)],
    }
}

fn meaning_of(key: Scancode) -> i32 {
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

pub fn is_down(meaning: i32) -> bool {
    // SAFETY: it takes an integer.
    unsafe { GetAsyncKeyState(meaning) < 0 }
}

/// A test of whether all keys of `chord` are down that works from any thread.
pub fn chord_probe(chord: &[Scancode]) -> Option<Box<dyn Fn() -> bool + Send>> {
    let meanings = Vec::from_iter(chord.iter().copied().map(meaning_of));
    Some(Box::new(move || meanings.iter().copied().all(is_down)))
}
