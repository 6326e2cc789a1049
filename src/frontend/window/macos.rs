//! The window on macOS, which uses only minifb. There is no true fullscreen and no keyboard grab.

use super::mouse::{PointerChange, PointerEvent};
use super::{Fallible, WindowEvents};
use crate::frontend::live::Descriptor;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::Button;
use crate::machine::host_keys::HostKeyEvent;
use crate::machine::key_names;
use crate::render::{Area, Scaler};
use minifb::{Key, MouseButton, MouseMode};
use std::cell::RefCell;
use std::rc::Rc;

/// Polling loses the keys of a fast burst; the callbacks deliver them all, in order.
#[derive(Clone, Default)]
struct EventQueue(Rc<RefCell<Vec<HostKeyEvent>>>);

impl minifb::InputCallback for EventQueue {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().extend(char::from_u32(code).map(HostKeyEvent::Character));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let report =
            |code| if down { HostKeyEvent::Down(key as u32, code) } else { HostKeyEvent::Up(key as u32) };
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

pub struct Platform {
    queue: EventQueue,
    /// The pointer's position and buttons at the last poll.
    pixel: (i32, i32),
    buttons: [bool; 3],
}

impl Platform {
    pub fn of(window: &mut minifb::Window, _: Server) -> Fallible<Self> {
        let queue = EventQueue::default();
        window.set_input_callback(Box::new(queue.clone()));
        Ok(Self { queue, pixel: (0, 0), buttons: [false; 3] })
    }

    pub fn take_keys(&self) -> Vec<HostKeyEvent> {
        self.queue.0.take()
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
        if on {
            window.set_position(0, 0);
        }
        Ok(())
    }

    pub fn lock_down(&self) {}

    /// minifb can neither hold nor move the pointer, so a captured mouse stops at the screen's edges.
    pub fn hold_pointer(&self, _: bool) {}

    pub fn move_pointer(&self, _: (i32, i32)) {}

    pub fn poll_events(&mut self, window: &minifb::Window) -> WindowEvents {
        let pixel = window.get_mouse_pos(MouseMode::Pass).map_or(self.pixel, |(x, y)| (x as i32, y as i32));
        let has_moved = std::mem::replace(&mut self.pixel, pixel) != pixel;
        let mut changes = Vec::from_iter(has_moved.then_some(PointerChange::Moved));
        let theirs = [MouseButton::Left, MouseButton::Right, MouseButton::Middle];
        for ((ours, theirs), was_down) in Button::ALL.into_iter().zip(theirs).zip(&mut self.buttons) {
            let is_down = window.get_mouse_down(theirs);
            if std::mem::replace(was_down, is_down) != is_down {
                changes.push(PointerChange::Button(ours, is_down));
            }
        }
        let scrolled = window.get_scroll_wheel().filter(|&(_, up)| up != 0.0);
        changes.extend(scrolled.map(|(_, up)| PointerChange::Wheel { is_up: up > 0.0 }));
        let has_shift = window.is_key_down(Key::LeftShift) || window.is_key_down(Key::RightShift);
        let has_ctrl = window.is_key_down(Key::LeftCtrl) || window.is_key_down(Key::RightCtrl);
        let pointer_events =
            changes.into_iter().map(|change| PointerEvent { change, pixel, has_shift, has_ctrl }).collect();
        WindowEvents { pointer_events, ..WindowEvents::default() }
    }

    /// There are no descriptors to wait on, so the loop polls.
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
