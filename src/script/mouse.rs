//! The script syntax for mouse buttons and reports.

use super::arguments::Arguments;
use crate::hardware::mouse::{Button, MousePosition, Report};

pub const BUTTON_NAMES: [&str; 3] = ["left", "right", "middle"];

/// The left one, unless another is named.
pub fn parse_button(arguments: &mut Arguments) -> Result<Button, String> {
    let Some(text) = arguments.optional() else { return Ok(Button::Left) };
    let index = BUTTON_NAMES.iter().position(|name| name.eq_ignore_ascii_case(&text));
    Ok(Button::ALL[index.ok_or_else(|| format!("expected left, right or middle, not {text:?}"))?])
}

pub fn parse_report(arguments: &mut Arguments) -> Result<Report, String> {
    let mut coordinate = || arguments.decimal("a number from 0 to 65535");
    let mut report = Report { place: MousePosition { x: coordinate()?, y: coordinate()? }, buttons: 0 };
    while arguments.peek().is_some() {
        report = report.with(parse_button(arguments)?, true);
    }
    Ok(report)
}

pub fn parse_motion(arguments: &mut Arguments) -> Result<[i16; 2], String> {
    let mut distance = || arguments.decimal("a number from -32768 to 32767");
    Ok([distance()?, distance()?])
}

pub fn report_line(report: Report) -> String {
    let mut line = format!("pointer {} {}", report.place.x, report.place.y);
    for (button, name) in Button::ALL.into_iter().zip(BUTTON_NAMES) {
        if report.holds(button) {
            line += &format!(" {name}");
        }
    }
    line
}
