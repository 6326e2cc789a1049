//! Printing that survives a closed pipe, and passes no control codes to the user's terminal.

use std::io::Write;

fn plain(text: &str) -> String {
    text.replace(|glyph: char| glyph.is_control() && !matches!(glyph, '\n' | '\t'), "?")
}

/// A line on standard output.
pub fn say(line: &str) {
    writeln!(std::io::stdout(), "{}", plain(line)).ok();
}

/// A notice or an error on standard error.
pub fn notify(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "b800: {}", plain(&message.to_string())).ok();
}
