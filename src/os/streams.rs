//! Printing that survives a closed pipe, and passes no control codes to the user's terminal.

use super::shutdown::lock;
use crate::Error;
use std::io::{self, ErrorKind, Write};
use std::sync::Mutex;

/// Why standard output could not be written. The work goes on, and the command fails at its end.
static FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

fn without_control_codes(text: &str) -> String {
    text.replace(|glyph: char| glyph.is_control() && !matches!(glyph, '\n' | '\t'), "?")
}

/// Remembers a failed write to standard output. A broken pipe is not a failure.
pub fn record_write_result(result: io::Result<()>) {
    if let Some(cause) = result.err().filter(|cause| cause.kind() != ErrorKind::BrokenPipe) {
        lock(&FAILURE).get_or_insert(cause);
    }
}

/// Fails if anything meant for standard output has been lost.
pub fn finish_output() -> Result<(), Error> {
    record_write_result(io::stdout().flush());
    lock(&FAILURE).take().map_or(Ok(()), |cause| Err(Error::file("standard output", &cause)))
}

/// A line on standard output.
pub fn print_line(line: &str) {
    record_write_result(writeln!(io::stdout(), "{}", without_control_codes(line)));
}

/// A notice or an error on standard error.
pub fn notify(message: impl std::fmt::Display) {
    writeln!(io::stderr(), "b800: {}", without_control_codes(&message.to_string())).ok();
}
