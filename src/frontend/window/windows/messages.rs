//! A window procedure that runs before minifb's, and queues events for the next poll.

use super::keyboard;
use crate::frontend::window::News;
use crate::frontend::window::mouse::{Change, Motion};
use crate::hardware::mouse::Button;
use crate::machine::host_keys::HostKeyEvent;
use std::cell::RefCell;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::ValidateRect;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture, VK_F4};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

// Flags in the `wParam` of a mouse message.
const ANY_BUTTON: WPARAM = 0x13;
const WITH_SHIFT: WPARAM = 0x04;
const WITH_CTRL: WPARAM = 0x08;
/// The command in the `wParam` of WM_SYSCOMMAND. Windows uses the other bits internally.
const COMMAND_BITS: WPARAM = 0xFFF0;
const SC_SCREENSAVE: u32 = 0xF140;

#[derive(Default)]
pub struct Inbox {
    pub keys: Vec<HostKeyEvent>,
    pub news: News,
    /// The window or its monitor may have a new place or size.
    pub has_moved: bool,
    /// The window cannot be closed, and no screen saver starts.
    pub is_locked: bool,
    minifbs_procedure: WNDPROC,
    /// A touchpad scrolls by less than a notch at a time.
    scrolled: i32,
}

impl Inbox {
    pub fn is_empty(&self) -> bool {
        let has_input = !self.keys.is_empty() || !self.news.motions.is_empty();
        !(has_input || self.news.exposed || self.news.lost_focus || self.has_moved)
    }
}

thread_local! {
    static INBOX: RefCell<Inbox> = RefCell::default();
}

/// `act` must not call Windows, which may call the procedure.
pub fn with_inbox<T>(act: impl FnOnce(&mut Inbox) -> T) -> T {
    INBOX.with_borrow_mut(act)
}

pub fn intercept(window: HWND) {
    // SAFETY: the window is this thread's, and both values are window procedures.
    let theirs = unsafe {
        let address = SetWindowLongPtrW(window, GWLP_WNDPROC, procedure as *const () as _);
        std::mem::transmute::<isize, WNDPROC>(address as _)
    };
    with_inbox(|inbox| *inbox = Inbox { minifbs_procedure: theirs, ..Inbox::default() });
}

/// Dispatches all waiting messages.
pub fn dispatch() {
    let mut message = MSG::default();
    // SAFETY: each call gets a whole record, which Windows has filled in.
    unsafe {
        while PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) != 0 {
            TranslateMessage(&message);
            DispatchMessageW(&message);
        }
    }
}

unsafe extern "system" fn procedure(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    if take_key(window, message, first, second) || take_mouse(window, message, first, second) {
        return 0;
    }
    let (is_locked, theirs) = with_inbox(|inbox| (inbox.is_locked, inbox.minifbs_procedure));
    match message {
        WM_PAINT => {
            // SAFETY: Windows has just passed in this window.
            unsafe { ValidateRect(window, null()) };
            with_inbox(|inbox| inbox.news.exposed = true);
            return 0;
        }
        WM_CLOSE if is_locked => return 0,
        WM_SYSCOMMAND
            if is_locked && matches!((first & COMMAND_BITS) as u32, SC_SCREENSAVE | SC_MINIMIZE) =>
        {
            return 0;
        }
        WM_KILLFOCUS => with_inbox(|inbox| inbox.news.lost_focus = true),
        WM_DISPLAYCHANGE | WM_WINDOWPOSCHANGED => with_inbox(|inbox| inbox.has_moved = true),
        _ => {}
    }
    // SAFETY: the message goes on unchanged, to the procedure that the window had.
    unsafe { CallWindowProcW(theirs, window, message, first, second) }
}

fn take_key(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> bool {
    let reports = match message {
        WM_SYSKEYDOWN if first == WPARAM::from(VK_F4) && !with_inbox(|inbox| inbox.is_locked) => {
            // SAFETY: Windows has just passed in this window.
            unsafe { PostMessageW(window, WM_CLOSE, 0, 0) };
            Vec::new()
        }
        WM_KEYDOWN | WM_SYSKEYDOWN => keyboard::pressed(window, first as u16, second),
        WM_KEYUP | WM_SYSKEYUP => keyboard::released(second),
        WM_CHAR | WM_SYSCHAR => Vec::from_iter(char::from_u32(first as u32).map(HostKeyEvent::Character)),
        _ => return false,
    };
    with_inbox(|inbox| inbox.keys.extend(reports));
    true
}

fn take_mouse(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> bool {
    let change = match message {
        WM_MOUSEMOVE => Change::Moved,
        WM_LBUTTONDOWN | WM_LBUTTONUP => Change::Button(Button::Left, message == WM_LBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => Change::Button(Button::Right, message == WM_RBUTTONDOWN),
        WM_MBUTTONDOWN | WM_MBUTTONUP => Change::Button(Button::Middle, message == WM_MBUTTONDOWN),
        WM_MOUSEWHEEL => match with_inbox(|inbox| turn_wheel(&mut inbox.scrolled, (first >> 16) as i16)) {
            0 => return true,
            notches => Change::Wheel { is_up: notches > 0 },
        },
        _ => return false,
    };
    // A drag goes on beyond the window's edge.
    if let Change::Button(..) = change {
        // SAFETY: Windows has just passed in this window.
        unsafe {
            if first & ANY_BUTTON == 0 {
                ReleaseCapture();
            } else {
                SetCapture(window);
            }
        }
    }
    let pixel = (i32::from(second as i16), i32::from((second >> 16) as i16));
    let motion =
        Motion { change, pixel, has_shift: first & WITH_SHIFT != 0, has_ctrl: first & WITH_CTRL != 0 };
    with_inbox(|inbox| inbox.news.motions.push(motion));
    true
}

/// Returns the whole notches.
fn turn_wheel(scrolled: &mut i32, distance: i16) -> i32 {
    *scrolled += i32::from(distance);
    let notches = *scrolled / WHEEL_DELTA as i32;
    *scrolled %= WHEEL_DELTA as i32;
    notches
}
