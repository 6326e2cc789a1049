//! Checks that the menu's texts fit their places.

pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}

/// A warning for the kiosk's operator, if `text` is wider than `room`.
pub(super) fn too_wide(what: &str, text: &str, room: usize) -> Option<String> {
    (width(text) > room).then(|| format!("{what} has {} characters, and {room} show", width(text)))
}

pub(super) fn too_tall(what: &str, lines: &[String], room: usize) -> Option<String> {
    let first_lost = lines.get(room..)?.iter().map(|line| line.trim()).find(|line| !line.is_empty())?;
    Some(format!("{what} takes {} lines, and {room} show: it is cut before \"{first_lost}\"", lines.len()))
}
