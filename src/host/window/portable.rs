//! The desktop where minifb is all there is: Windows and macOS. It has no fullscreen and no grab.

use super::keys::Report;
use super::{Fallible, News};
use crate::hardware::keyboard::Scancode;
use crate::host::live::Descriptor;
use crate::machine::key_names;
use crate::render::{Area, Scaler};
use minifb::Key;
use std::cell::RefCell;
use std::rc::Rc;

/// Polling loses the keys of a fast burst; the callbacks deliver them all, in order.
#[derive(Clone, Default)]
struct Inbox(Rc<RefCell<Vec<Report>>>);

impl minifb::InputCallback for Inbox {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().extend(char::from_u32(code).map(Report::Character));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let report = |code| if down { Report::Down(key as u32, code) } else { Report::Up(key as u32) };
        self.0.borrow_mut().extend(scancode(key).map(report));
    }
}

/// The key of a US keyboard with the same name or cap. The host applies the lock keys itself.
fn scancode(key: Key) -> Option<Scancode> {
    let name = format!("{key:?}");
    let name = match key {
        Key::CapsLock | Key::NumLock => return None,
        Key::Apostrophe => "'",
        Key::Backquote => "`",
        Key::Backslash => "\\",
        Key::Comma => ",",
        Key::Equal => "=",
        Key::LeftBracket => "[",
        Key::Minus => "-",
        Key::Period => ".",
        Key::RightBracket => "]",
        Key::Semicolon => ";",
        Key::Slash => "/",
        Key::NumPadAsterisk => "PadStar",
        _ => name.strip_prefix("Num").unwrap_or(&name),
    };
    key_names::parse_key(name).ok()
}

pub struct Server;

impl Server {
    pub fn connect() -> Fallible<Self> {
        Ok(Self)
    }
}

pub struct Desktop {
    inbox: Inbox,
}

impl Desktop {
    pub fn of(window: &mut minifb::Window, _: Server) -> Fallible<Self> {
        let inbox = Inbox::default();
        window.set_input_callback(Box::new(inbox.clone()));
        Ok(Self { inbox })
    }

    pub fn take_keys(&self) -> Vec<Report> {
        self.inbox.0.take()
    }

    pub fn is_viewable(&self) -> bool {
        true
    }

    pub fn take_focus(&self) -> Fallible<()> {
        Ok(())
    }

    /// The window stays on top in the corner, for the user to maximise.
    pub fn set_fullscreen(&mut self, window: &mut minifb::Window, on: bool) -> Fallible<()> {
        window.topmost(on);
        window.set_position(0, 0);
        Ok(())
    }

    pub fn lock_down(&self) {}

    pub fn news(&self) -> News {
        News::default()
    }

    /// Nothing to sleep on, so the loop polls.
    pub fn descriptors(&self) -> Option<Vec<Descriptor>> {
        Some(Vec::new())
    }

    pub fn show(&self, window: &mut minifb::Window, scaler: &Scaler, _: &[Area]) -> Fallible<()> {
        let (width, height) = scaler.window_size();
        Ok(window.update_with_buffer(scaler.pixels(), width, height)?)
    }
}

pub fn chord_probe(_: &[Scancode]) -> Option<Box<dyn Fn() -> bool + Send>> {
    None
}
