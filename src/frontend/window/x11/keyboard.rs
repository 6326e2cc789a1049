//! The keyboard on X11, read on a connection of our own.
//!
//! minifb identifies a key only if the layout gives it a Latin letter, and never reports its position.
#![expect(unsafe_code, reason = "only Xlib turns keys into text as the layout and its dead keys say")]

use crate::bios::keymap::{self, Level};
use crate::frontend::live::Descriptor;
use crate::frontend::window::Fallible;
use crate::hardware::keyboard::Scancode;
use crate::machine::host_keys::{HostKeyEvent, key_with_cap};
use crate::machine::key_names;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use x11_dl::xlib::{self, Xlib};

/// In the main block, an X keycode is the set 1 scancode plus this.
pub const KEYCODE_OFFSET: u32 = 8;

/// The keysyms whose names differ from our key names by more than underscores.
#[rustfmt::skip]
const RENAMED: [(&str, &str); 28] = [
    ("Prior", "PgUp"), ("Next", "PgDn"), ("Shift_L", "Shift"), ("Shift_R", "RightShift"), ("Control_L", "Ctrl"),
    ("Control_R", "RightCtrl"), ("Alt_L", "Alt"), ("Alt_R", "RightAlt"), ("KP_Insert", "Pad0"), ("KP_End", "Pad1"),
    ("KP_Down", "Pad2"), ("KP_Next", "Pad3"), ("KP_Left", "Pad4"), ("KP_Begin", "Pad5"), ("KP_Right", "Pad6"),
    ("KP_Home", "Pad7"), ("KP_Up", "Pad8"), ("KP_Prior", "Pad9"), ("KP_Delete", "PadDot"), ("KP_Decimal", "PadDot"),
    ("KP_Separator", "PadDot"), ("KP_Add", "PadPlus"), ("KP_Subtract", "PadMinus"), ("KP_Multiply", "PadStar"),
    ("KP_Divide", "PadSlash"), ("Print", "PrintScreen"),
    // The host applies the lock keys itself.
    ("Caps_Lock", ""), ("Num_Lock", ""),
];

/// Makes sure that Xlib can open an input method, since minifb crashes when it cannot.
pub fn prepare_input_method() -> Fallible<()> {
    // Xlib's built-in method knows dead keys and Compose, which is all that CP437 needs. An outside one
    // may not be running, and holds up every key when it hangs.
    if std::env::var_os("XMODIFIERS").is_some() {
        // SAFETY: no thread of ours that calls into C has started yet, and Rust locks its own readers out.
        unsafe { std::env::set_var("XMODIFIERS", "@im=none") };
    }
    let xlib = Xlib::open()?;
    // SAFETY: it takes no arguments and needs no display.
    if unsafe { (xlib.XSupportsLocale)() } == xlib::False {
        return Err("Xlib's locale files are missing".into());
    }
    Ok(())
}

pub struct Keyboard {
    xlib: Xlib,
    display: *mut xlib::Display,
    window: xlib::Window,
    method: xlib::XIM,
    context: xlib::XIC,
}

impl Keyboard {
    pub fn open(window: xlib::Window) -> Fallible<Self> {
        let xlib = Xlib::open()?;
        // SAFETY: every pointer is checked before it is used, and the list of names and values ends in null.
        unsafe {
            let display = (xlib.XOpenDisplay)(null_mut());
            if display.is_null() {
                return Err("the display takes no more connections".into());
            }
            (xlib.XSetLocaleModifiers)(c"@im=none".as_ptr());
            let method = (xlib.XOpenIM)(display, null_mut(), null_mut(), null_mut());
            if method.is_null() {
                return Err("Xlib has no input method".into());
            }
            let context = (xlib.XCreateIC)(
                method,
                xlib::XNInputStyle_0.as_ptr(),
                (xlib::XIMPreeditNothing | xlib::XIMStatusNothing) as std::ffi::c_ulong,
                xlib::XNClientWindow_0.as_ptr(),
                window,
                null_mut::<c_void>(),
            );
            if context.is_null() {
                return Err("Xlib has no input context".into());
            }
            (xlib.XSetICFocus)(context);
            (xlib.XkbSetDetectableAutoRepeat)(display, xlib::True, null_mut());
            (xlib.XSelectInput)(display, window, xlib::KeyPressMask | xlib::KeyReleaseMask);
            (xlib.XSync)(display, xlib::False);
            Ok(Self { xlib, display, window, method, context })
        }
    }

    /// Takes the keyboard from the window manager.
    pub fn grab(&self) {
        let mode = xlib::GrabModeAsync;
        // SAFETY: the display is open for as long as `self` lives, and only this thread uses it.
        unsafe {
            (self.xlib.XGrabKeyboard)(self.display, self.window, xlib::False, mode, mode, xlib::CurrentTime)
        };
    }

    fn has_event(&self) -> bool {
        // SAFETY: as in `grab`.
        unsafe { (self.xlib.XPending)(self.display) > 0 }
    }

    /// The descriptor to wait on, or `None` if Xlib already holds an event.
    pub fn descriptor(&self) -> Option<Descriptor> {
        // SAFETY: as in `grab`.
        (!self.has_event()).then(|| unsafe { (self.xlib.XConnectionNumber)(self.display) })
    }

    pub fn take_reports(&self) -> Vec<HostKeyEvent> {
        let mut reports = Vec::new();
        while self.has_event() {
            let mut event = xlib::XEvent { pad: [0; 24] };
            // SAFETY: as in `grab`, and `event` has room for any event.
            let is_composing = unsafe {
                (self.xlib.XNextEvent)(self.display, &mut event);
                (self.xlib.XFilterEvent)(&mut event, 0) != xlib::False
            };
            let mut key = xlib::XKeyEvent::from(event);
            match event.get_type() {
                xlib::KeyPress if !is_composing => {
                    let text = self.text(&mut key);
                    let code = self.scancode(&mut key, !text.is_empty());
                    reports.extend(code.map(|code| HostKeyEvent::Down(key.keycode, code)));
                    reports.extend(text.chars().map(HostKeyEvent::Character));
                }
                xlib::KeyRelease => reports.push(HostKeyEvent::Up(key.keycode)),
                _ => {}
            }
        }
        reports
    }

    fn text(&self, key: &mut xlib::XKeyEvent) -> String {
        let (mut buffer, mut status) = ([0u8; 32], 0);
        // SAFETY: the context lives as long as `self`, and the size is the buffer's.
        let length = unsafe {
            let (start, size) = (buffer.as_mut_ptr().cast(), buffer.len() as i32);
            (self.xlib.Xutf8LookupString)(self.context, key, start, size, &mut 0, &mut status)
        };
        String::from_utf8_lossy(buffer.get(..length as usize).unwrap_or_default()).into()
    }

    /// The key of a US keyboard with the same name or cap, or else the one in the same place.
    fn scancode(&self, key: &mut xlib::XKeyEvent, has_text: bool) -> Option<Scancode> {
        // SAFETY: the event is whole, and a keysym's name is null or a string that is never freed.
        let (keysym, name) = unsafe {
            let keysym = (self.xlib.XLookupKeysym)(key, 0);
            let name = (self.xlib.XKeysymToString)(keysym);
            (keysym, if name.is_null() { c"" } else { CStr::from_ptr(name) })
        };
        let is_chord = key.state & (xlib::ControlMask | xlib::Mod1Mask) != 0;
        let named = match u8::try_from(keysym) {
            Ok(cap) => key_with_cap(cap),
            Err(_) => named_key(name.to_str().unwrap_or_default()),
        };
        // The keysyms from FE00 on are functions, which a layout may have put anywhere.
        let is_function = matches!(keysym, 0xFE00..0xFE50 | 0xFF00..=0xFFFF);
        named.or_else(|| key_in_place(key.keycode).filter(|_| !is_function && (has_text || is_chord)))
    }
}

fn named_key(keysym_name: &str) -> Option<Scancode> {
    match RENAMED.iter().find(|(theirs, _)| *theirs == keysym_name) {
        Some((_, ours)) => key_names::parse_key(ours).ok(),
        None => key_names::parse_key(&keysym_name.replace("KP_", "Pad").replace('_', "")).ok(),
    }
}

/// Only the keys that type a character.
fn key_in_place(keycode: u32) -> Option<Scancode> {
    let key = Scancode::plain(keycode.checked_sub(KEYCODE_OFFSET)?.try_into().ok()?);
    let (_, cap) = keymap::translate(key, Level::Plain)?;
    (cap.is_ascii_graphic() && keymap::key_for(cap)?.0 == key).then_some(key)
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        // SAFETY: each is freed once, and before what it was made from.
        unsafe {
            (self.xlib.XDestroyIC)(self.context);
            (self.xlib.XCloseIM)(self.method);
            (self.xlib.XCloseDisplay)(self.display);
        }
    }
}
