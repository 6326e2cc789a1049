//! The script syntax for the gamepad.

use super::arguments::Arguments;
use crate::hardware::game_port::{FULL_TILT, Pad, PadButton};

/// A change to the gamepad, which is plugged in from power-on if a script has one.
#[derive(Clone, Copy)]
pub enum PadCommand {
    /// With a repeat count.
    Tap(PadButton, usize),
    Set(PadButton, bool),
    Stick([i8; 2]),
}

pub fn parse_button(arguments: &mut Arguments) -> Result<PadButton, String> {
    let names = format!("one of {}", PadButton::ALL.map(PadButton::name).join(" "));
    let text = arguments.text(&names)?;
    let button = PadButton::ALL.into_iter().find(|button| button.name().eq_ignore_ascii_case(&text));
    button.ok_or_else(|| format!("expected {names}, not {text:?}"))
}

pub fn parse_stick(arguments: &mut Arguments) -> Result<[i8; 2], String> {
    const TILT: &str = "a number from -100 to 100";
    let mut axis = || match arguments.decimal::<i8>(TILT)? {
        tilt if (-FULL_TILT..=FULL_TILT).contains(&tilt) => Ok(tilt),
        tilt => Err(format!("expected {TILT}, not {tilt}")),
    };
    Ok([axis()?, axis()?])
}

pub fn parse_state(arguments: &mut Arguments) -> Result<Option<Pad>, String> {
    if arguments.take("none") {
        return Ok(None);
    }
    let mut pad = Pad::default();
    pad.stick = parse_stick(arguments)?;
    while arguments.peek().is_some() {
        pad = pad.with(parse_button(arguments)?, true);
    }
    Ok(Some(pad))
}

pub fn state_line(pad: Option<Pad>) -> String {
    let Some(pad) = pad else { return "pad-state none".into() };
    let mut line = format!("pad-state {} {}", pad.stick[0], pad.stick[1]);
    for button in PadButton::ALL.into_iter().filter(|&button| pad.holds(button)) {
        line += &format!(" {}", button.name());
    }
    line
}
