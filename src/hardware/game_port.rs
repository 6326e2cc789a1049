//! The game port at 201h, with a gamepad as its first joystick. Authority: IBM's Game Control Adapter.
//!
//! A write starts a one-shot for each axis, which lasts 24.2 µs and 0.011 µs for each ohm of the stick's 100 kΩ.
//! Without a pad no card is there, so that a program does not ask to calibrate a joystick that nobody holds.

use super::clock::Time;
use serde::{Deserialize, Serialize};

pub const GAME_PORT: u16 = 0x201;
/// A stick's axis runs from minus this, which is left or up, to this.
pub const FULL_TILT: i8 = 100;
/// A stick that is tilted this far counts as a direction.
const DIRECTION_TILT: i8 = 50;
const SHORTEST_PULSE_MICROS: u64 = 24;
const PULSE_RANGE_MICROS: u64 = 1_100;
/// The one-shots of the missing second joystick never end.
const SECOND_STICK: u8 = 0x0C;
/// A program that has not read the joystick for this long is not using it.
const POLL_SPAN: Time = Time::from_secs(1);

/// The first four are the joystick's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PadButton {
    A,
    B,
    X,
    Y,
    L,
    R,
    Start,
    Select,
    Up,
    Down,
    Left,
    Right,
}

impl PadButton {
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::A, Self::B, Self::X, Self::Y, Self::L, Self::R, Self::Start, Self::Select,
        Self::Up, Self::Down, Self::Left, Self::Right,
    ];

    pub fn name(self) -> &'static str {
        ["A", "B", "X", "Y", "L", "R", "Start", "Select", "Up", "Down", "Left", "Right"][self as usize]
    }

    /// The axis and its sign, for a direction.
    fn direction(self) -> Option<(usize, i8)> {
        match self {
            Self::Left => Some((0, -1)),
            Self::Right => Some((0, 1)),
            Self::Up => Some((1, -1)),
            Self::Down => Some((1, 1)),
            _ => None,
        }
    }
}

/// A gamepad's buttons and its stick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pad {
    buttons: u16,
    pub stick: [i8; 2],
}

impl Pad {
    /// Whether the button itself is down.
    pub fn holds(self, button: PadButton) -> bool {
        self.buttons >> button as u8 & 1 != 0
    }

    /// Like [`Self::holds`], but the stick can stand for a direction.
    pub fn presses(self, button: PadButton) -> bool {
        let is_tilted = |(axis, sign): (usize, i8)| self.stick[axis].saturating_mul(sign) >= DIRECTION_TILT;
        self.holds(button) || button.direction().is_some_and(is_tilted)
    }

    pub fn with(self, button: PadButton, is_down: bool) -> Self {
        let bit = 1 << button as u8;
        Self { buttons: if is_down { self.buttons | bit } else { self.buttons & !bit }, ..self }
    }

    /// Releases the button, and centres the stick if it is tilted that way.
    pub fn without(mut self, button: PadButton) -> Self {
        if let Some((axis, sign)) = button.direction()
            && self.stick[axis].signum() == sign
        {
            self.stick[axis] = 0;
        }
        self.with(button, false)
    }

    /// Two pads as one: a button is down if it is on either, and the further tilt counts.
    pub fn merged_with(self, other: Self) -> Self {
        let further = |axis: usize| {
            std::cmp::max_by_key(self.stick[axis], other.stick[axis], |tilt| tilt.unsigned_abs())
        };
        Self { buttons: self.buttons | other.buttons, stick: [further(0), further(1)] }
    }

    /// The buttons that differ from `before`, and whether each is now pressed.
    pub fn changes_from(self, before: Self) -> impl Iterator<Item = (PadButton, bool)> {
        let changed =
            PadButton::ALL.into_iter().filter(move |&button| self.presses(button) != before.presses(button));
        changed.map(move |button| (button, self.presses(button)))
    }

    /// An axis as a share of `range`. The cross tilts the stick fully.
    fn position(self, axis: usize, range: u64) -> u64 {
        let held = PadButton::ALL.into_iter().filter(|&button| self.holds(button));
        let sign = held.filter_map(PadButton::direction).find(|&(own, _)| own == axis).map(|(_, sign)| sign);
        let tilt = sign.map_or(self.stick[axis].clamp(-FULL_TILT, FULL_TILT), |sign| sign * FULL_TILT);
        u64::from(tilt.abs_diff(-FULL_TILT)) * range / (2 * FULL_TILT as u64)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GamePort {
    pub pad: Option<Pad>,
    pulse_ends: [Time; 2],
    last_polled: Option<Time>,
}

impl GamePort {
    /// Whether a program is using the joystick.
    pub fn is_polled(&self, now: Time) -> bool {
        self.last_polled.is_some_and(|then| now - then < POLL_SPAN)
    }

    fn poll(&mut self, now: Time) -> Option<Pad> {
        let pad = self.pad?;
        self.last_polled = Some(now);
        Some(pad)
    }

    /// Bits 4-7 are clear for the buttons that are down, and bits 0-3 are set while an axis's pulse lasts.
    pub fn read(&mut self, now: Time) -> Option<u8> {
        let buttons = !(self.poll(now)?.buttons as u8) << 4;
        let [x, y] = self.pulse_ends.map(|end| u8::from(now < end));
        Some(buttons | SECOND_STICK | y << 1 | x)
    }

    pub fn write(&mut self, now: Time) {
        let Some(pad) = self.pad else { return };
        let pulse = |axis| Time::from_micros(SHORTEST_PULSE_MICROS + pad.position(axis, PULSE_RANGE_MICROS));
        self.pulse_ends = [0, 1].map(|axis| now + pulse(axis));
    }

    /// The axes as the BIOS counts them, from 1 to 255.
    pub fn counts(&mut self, now: Time) -> Option<[u16; 2]> {
        let pad = self.poll(now)?;
        Some([0, 1].map(|axis| 1 + pad.position(axis, 254) as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pulse_lasts_as_long_as_the_adapter_s_formula_says() {
        let pulses = |pad: Pad| {
            let mut port = GamePort { pad: Some(pad), ..GamePort::default() };
            port.write(Time::ZERO);
            [1, 2].map(|bit| {
                (0..2_000).find(|&at| port.read(Time::from_micros(at)).unwrap() & bit == 0).unwrap()
            })
        };
        assert_eq!(pulses(Pad::default()), [574, 574]);
        assert_eq!(
            pulses(Pad::default().with(PadButton::Left, true).with(PadButton::Down, true)),
            [24, 1_124]
        );
        assert_eq!(pulses(Pad { stick: [50, i8::MIN], ..Pad::default() }), [849, 24]);
    }

    #[test]
    fn a_button_that_is_down_reads_as_0_and_without_a_pad_nothing_answers() {
        let mut port = GamePort::default();
        assert_eq!(port.read(Time::ZERO), None);
        port.pad = Some(Pad::default().with(PadButton::B, true).with(PadButton::Start, true));
        assert_eq!(port.read(Time::ZERO), Some(0b1101_1100));
    }
}
