//! A window procedure that runs before minifb's, and queues events for the next poll.

use super::keyboard;
use crate::frontend::window::WindowEvents;
use crate::frontend::window::mouse::{PointerChange, PointerEvent};
use crate::hardware::mouse::Button;
use crate::machine::host_keys::HostKeyEvent;
use std::cell::RefCell;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::ValidateRect;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture, VK_F4};
use windows_sys::Win32::UI::Shell::{DragFinish, DragQueryFileW, HDROP};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

// Flags in the `wParam` of a mouse message.
const ANY_BUTTON: WPARAM = 0x13;
const WITH_SHIFT: WPARAM = 0x04;
const WITH_CTRL: WPARAM = 0x08;
/// The command in the `wParam` of WM_SYSCOMMAND. Windows uses the other bits internally.
const COMMAND_BITS: WPARAM = 0xFFF0;
const LONGEST_PATH: usize = 1 << 15;
const SC_SCREENSAVE: u32 = 0xF140;

#[derive(Default)]
pub struct EventQueue {
    pub keys: Vec<HostKeyEvent>,
    pub polled: WindowEvents,
    /// The window or its monitor may have a new place or size.
    pub has_moved: bool,
    /// The window cannot be closed, and no screen saver starts.
    pub is_locked: bool,
    minifbs_procedure: WNDPROC,
    /// A touchpad scrolls by less than a notch at a time.
    scrolled: i32,
}

impl EventQueue {
    pub fn is_empty(&self) -> bool {
        let has_input = !self.keys.is_empty()
            || !self.polled.dropped.is_empty()
            || !self.polled.pointer_events.is_empty();
        !(has_input || self.polled.exposed || self.polled.lost_focus || self.has_moved)
    }
}

thread_local! {
    static QUEUE: RefCell<EventQueue> = RefCell::default();
}

/// `act` must not call Windows, which may call the procedure.
pub fn with_queue<T>(act: impl FnOnce(&mut EventQueue) -> T) -> T {
    QUEUE.with_borrow_mut(act)
}

pub fn intercept(window: HWND) {
    // SAFETY: the window is this thread's, and both values are window procedures.
    let theirs = unsafe {
        let address = SetWindowLongPtrW(window, GWLP_WNDPROC, procedure as *const () as _);
        std::mem::transmute::<isize, WNDPROC>(address as _)
    };
    with_queue(|queue| *queue = EventQueue { minifbs_procedure: theirs, ..EventQueue::default() });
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
    let (is_locked, theirs) = with_queue(|queue| (queue.is_locked, queue.minifbs_procedure));
    match message {
        WM_PAINT => {
            // SAFETY: Windows has just passed in this window.
            unsafe { ValidateRect(window, null()) };
            with_queue(|queue| queue.polled.exposed = true);
            return 0;
        }
        WM_DROPFILES => {
            let dropped = take_dropped_files(first as HDROP);
            with_queue(|queue| queue.polled.dropped = dropped);
            return 0;
        }
        WM_CLOSE if is_locked => return 0,
        WM_SYSCOMMAND
            if is_locked && matches!((first & COMMAND_BITS) as u32, SC_SCREENSAVE | SC_MINIMIZE) =>
        {
            return 0;
        }
        WM_KILLFOCUS => with_queue(|queue| queue.polled.lost_focus = true),
        WM_DISPLAYCHANGE | WM_WINDOWPOSCHANGED => with_queue(|queue| queue.has_moved = true),
        _ => {}
    }
    // SAFETY: the message goes on unchanged, to the procedure that the window had.
    unsafe { CallWindowProcW(theirs, window, message, first, second) }
}

fn take_dropped_files(drop: HDROP) -> Vec<PathBuf> {
    let (mut files, mut name) = (Vec::new(), vec![0; LONGEST_PATH]);
    // SAFETY: Windows has just passed in this handle, and the length is that of the buffer.
    unsafe {
        // This index asks for the number of files.
        for index in 0..DragQueryFileW(drop, u32::MAX, null_mut(), 0) {
            let length = DragQueryFileW(drop, index, name.as_mut_ptr(), LONGEST_PATH as u32);
            files.push(OsString::from_wide(&name[..length as usize]).into());
        }
        DragFinish(drop);
    }
    files
}

fn take_key(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> bool {
    let reports = match message {
        WM_SYSKEYDOWN if first == WPARAM::from(VK_F4) && !with_queue(|queue| queue.is_locked) => {
            // SAFETY: Windows has just passed in this window.
            unsafe { PostMessageW(window, WM_CLOSE, 0, 0) };
            Vec::new()
        }
        WM_KEYDOWN | WM_SYSKEYDOWN => keyboard::pressed(window, first as u16, second),
        WM_KEYUP | WM_SYSKEYUP => keyboard::released(second),
        WM_CHAR | WM_SYSCHAR => Vec::from_iter(char::from_u32(first as u32).map(HostKeyEvent::Character)),
        _ => return false,
    };
    with_queue(|queue| queue.keys.extend(reports));
    true
}

fn take_mouse(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> bool {
    let change = match message {
        WM_MOUSEMOVE => PointerChange::Moved,
        WM_LBUTTONDOWN | WM_LBUTTONUP => PointerChange::Button(Button::Left, message == WM_LBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => PointerChange::Button(Button::Right, message == WM_RBUTTONDOWN),
        WM_MBUTTONDOWN | WM_MBUTTONUP => PointerChange::Button(Button::Middle, message == WM_MBUTTONDOWN),
        WM_MOUSEWHEEL => match with_queue(|queue| turn_wheel(&mut queue.scrolled, (first >> 16) as i16)) {
            0 => return true,
            notches => PointerChange::Wheel { is_up: notches > 0 },
        },
        _ => return false,
    };
    // A drag goes on beyond the window's edge.
    if let PointerChange::Button(..) = change {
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
        PointerEvent { change, pixel, has_shift: first & WITH_SHIFT != 0, has_ctrl: first & WITH_CTRL != 0 };
    with_queue(|queue| queue.polled.pointer_events.push(motion));
    true
}

/// Returns the whole notches.
fn turn_wheel(scrolled: &mut i32, distance: i16) -> i32 {
    *scrolled += i32::from(distance);
    let notches = *scrolled / WHEEL_DELTA as i32;
    *scrolled %= WHEEL_DELTA as i32;
    notches
}
