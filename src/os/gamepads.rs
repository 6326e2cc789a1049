//! The host's gamepads, which all act as one.

use crate::hardware::game_port::{FULL_TILT, Pad, PadButton};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use std::collections::BTreeMap;

/// Each pad that is plugged in, by its number.
#[derive(Default)]
struct Pads(BTreeMap<usize, Pad>);

fn button_of(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::A,
        Button::East => PadButton::B,
        Button::West => PadButton::X,
        Button::North => PadButton::Y,
        Button::LeftTrigger | Button::LeftTrigger2 => PadButton::L,
        Button::RightTrigger | Button::RightTrigger2 => PadButton::R,
        Button::Start => PadButton::Start,
        Button::Select | Button::Mode => PadButton::Select,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}

impl Pads {
    fn apply(&mut self, number: usize, event: EventType) {
        let pad = self.0.entry(number).or_default();
        let tilt = |value: f32| (value.clamp(-1.0, 1.0) * f32::from(FULL_TILT)).round() as i8;
        match event {
            EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                if let Some(button) = button_of(button) {
                    *pad = pad.with(button, matches!(event, EventType::ButtonPressed(..)));
                }
            }
            EventType::AxisChanged(Axis::LeftStickX, value, _) => pad.stick[0] = tilt(value),
            // gilrs counts upwards.
            EventType::AxisChanged(Axis::LeftStickY, value, _) => pad.stick[1] = tilt(-value),
            EventType::Disconnected => drop(self.0.remove(&number)),
            _ => {}
        }
    }

    fn merged(&self) -> Option<Pad> {
        self.0.values().copied().reduce(Pad::merged_with)
    }
}

pub struct Gamepads {
    /// `None` on a host that has no way to find pads.
    gilrs: Option<Gilrs>,
    pads: Pads,
}

impl Gamepads {
    pub fn open() -> Self {
        // Force feedback has a thread that wakes 20 times a second.
        let gilrs = GilrsBuilder::new().with_force_feedback(false).build().ok();
        let present = gilrs.iter().flat_map(Gilrs::gamepads).map(|(id, _)| (id.into(), Pad::default()));
        Self { pads: Pads(present.collect()), gilrs }
    }

    /// The state before the events that have arrived and after each, so that a quick tap is not lost.
    pub fn poll(&mut self) -> Vec<Option<Pad>> {
        let mut states = vec![self.pads.merged()];
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            self.pads.apply(event.id.into(), event.event);
            states.push(self.pads.merged());
        }
        states
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_s_events_of_two_pads_make_one() {
        let (mut pads, code) = (Pads::default(), Button::South.to_nec().unwrap());
        assert_eq!(pads.merged(), None);
        pads.apply(0, EventType::Connected);
        assert_eq!(pads.merged(), Some(Pad::default()));
        pads.apply(0, EventType::ButtonPressed(Button::East, code));
        pads.apply(0, EventType::AxisChanged(Axis::LeftStickX, -0.25, code));
        pads.apply(1, EventType::AxisChanged(Axis::LeftStickY, 1.0, code));
        pads.apply(1, EventType::ButtonPressed(Button::DPadRight, code));
        let pad = pads.merged().unwrap();
        let pressed = Vec::from_iter(PadButton::ALL.into_iter().filter(|&button| pad.presses(button)));
        assert_eq!((pad.stick, pressed), ([-25, -100], vec![PadButton::B, PadButton::Up, PadButton::Right]));
        pads.apply(0, EventType::ButtonReleased(Button::East, code));
        assert!(!pads.merged().unwrap().holds(PadButton::B));
        pads.apply(1, EventType::Disconnected);
        assert!(!pads.merged().unwrap().presses(PadButton::Up));
        pads.apply(0, EventType::Disconnected);
        assert_eq!(pads.merged(), None);
    }
}
