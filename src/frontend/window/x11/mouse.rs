//! The pointer on X11. minifb reports only its current state, which would lose a quick click.

use crate::frontend::window::mouse::{PointerChange, PointerEvent};
use crate::hardware::mouse::Button;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{EventMask, KeyButMask};

pub fn event_mask() -> EventMask {
    EventMask::POINTER_MOTION | EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE
}

/// X counts a notch of the wheel as a button.
fn change_of(button: u8, is_down: bool) -> Option<PointerChange> {
    match button {
        1 => Some(PointerChange::Button(Button::Left, is_down)),
        2 => Some(PointerChange::Button(Button::Middle, is_down)),
        3 => Some(PointerChange::Button(Button::Right, is_down)),
        4 | 5 if is_down => Some(PointerChange::Wheel { is_up: button == 4 }),
        _ => None,
    }
}

pub fn motion(event: &Event) -> Option<PointerEvent> {
    let (change, x, y, state) = match event {
        Event::MotionNotify(event) => (PointerChange::Moved, event.event_x, event.event_y, event.state),
        Event::ButtonPress(button) | Event::ButtonRelease(button) => {
            let change = change_of(button.detail, matches!(event, Event::ButtonPress(_)))?;
            (change, button.event_x, button.event_y, button.state)
        }
        _ => return None,
    };
    Some(PointerEvent {
        change,
        pixel: (x.into(), y.into()),
        has_shift: state.contains(KeyButMask::SHIFT),
        has_ctrl: state.contains(KeyButMask::CONTROL),
    })
}
