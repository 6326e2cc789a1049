//! Printing that survives a closed pipe, and passes no control codes to the user's terminal.

use super::shutdown::lock;
use crate::Error;
use std::io::{self, ErrorKind, Write};
use std::sync::Mutex;

/// Why standard output could not be written. The work goes on, and the command fails at its end.
static FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

fn plain(text: &str) -> String {
    text.replace(|glyph: char| glyph.is_control() && !matches!(glyph, '\n' | '\t'), "?")
}

/// Takes the result of a write to standard output. A reader who has left early is no failure.
pub fn record_write_result(result: io::Result<()>) {
    if let Some(cause) = result.err().filter(|cause| cause.kind() != ErrorKind::BrokenPipe) {
        lock(&FAILURE).get_or_insert(cause);
    }
}

/// Fails if anything meant for standard output has been lost.
pub fn finish_output() -> Result<(), Error> {
    record_write_result(io::stdout().flush());
    match lock(&FAILURE).take() {
        Some(cause) => Err(Error::file("standard output", &cause)),
        None => Ok(()),
    }
}

/// A line on standard output.
pub fn print_line(line: &str) {
    record_write_result(writeln!(io::stdout(), "{}", plain(line)));
}

/// A notice or an error on standard error.
pub fn notify(message: impl std::fmt::Display) {
    writeln!(io::stderr(), "b800: {}", plain(&message.to_string())).ok();
}
