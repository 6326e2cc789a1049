//! Converts the pads of the browser's Gamepad API, which all act as one.

use crate::hardware::game_port::PadButton::{self, *};
use crate::hardware::game_port::{FULL_TILT, Pad};
use serde::Deserialize;

/// The buttons of the API's standard mapping, by their index. 10 and 11 are the sticks, when they are pressed.
#[rustfmt::skip]
const BUTTONS: [Option<PadButton>; 17] = [
    Some(A), Some(B), Some(X), Some(Y), Some(L), Some(R), Some(L), Some(R), Some(Select), Some(Start), None, None,
    Some(Up), Some(Down), Some(Left), Some(Right), Some(Select),
];

#[derive(Deserialize)]
pub struct BrowserPad {
    /// The indices of the buttons that are down.
    pressed: Vec<usize>,
    /// The left stick, from -1, which is left or up, to 1.
    stick: [f64; 2],
}

pub fn merged(pads: &[BrowserPad]) -> Option<Pad> {
    let convert = |given: &BrowserPad| {
        let buttons = given.pressed.iter().filter_map(|&index| *BUTTONS.get(index)?);
        let mut pad = buttons.fold(Pad::default(), |pad, button| pad.with(button, true));
        pad.stick = given.stick.map(|axis| (axis.clamp(-1.0, 1.0) * f64::from(FULL_TILT)).round() as i8);
        pad
    };
    pads.iter().map(convert).reduce(Pad::merged_with)
}
