//! The one error type: a kind for the caller to act on, and a message for the user.

use std::{fmt, io};

/// Why a program or a run failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Callers tell errors apart by kind. The message is only for display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The work failed.
    Failed,
    /// A command line, or a file that it names, is wrong, so no work was started.
    Usage,
    /// A Rust program panicked.
    Crashed,
    /// A signal with this number ended the run.
    Interrupted(u8),
    /// A program failed with an exit status of its own.
    Exit(u8),
}

impl Error {
    /// A failure, with exit status 1.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into() }
    }

    /// A usage error, with exit status 2.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(message).into_usage()
    }

    /// A mistake in a file, with exit status 1. Lines count from 1.
    pub fn at(file: impl fmt::Display, line: usize, cause: impl fmt::Display) -> Self {
        Self::new(format!("{file}:{line}: {cause}"))
    }

    /// The exit status that stands for this error.
    pub fn status(&self) -> u8 {
        match self.kind {
            ErrorKind::Failed => 1,
            ErrorKind::Usage => 2,
            // Rust's own status for a panic, and the shell's for a signal.
            ErrorKind::Crashed => 101,
            ErrorKind::Interrupted(signal) => 128 + signal,
            ErrorKind::Exit(status) => status,
        }
    }

    /// A file that could not be read or written.
    pub(crate) fn file(name: impl fmt::Display, cause: &io::Error) -> Self {
        Self::new(format!("{name}: {}", describe(cause)))
    }

    /// A command line that clap rejected, with clap's whole message.
    pub(crate) fn from_clap(cause: &clap::Error) -> Self {
        Self::usage(cause.to_string().trim_end())
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn into_usage(self) -> Self {
        self.with_kind(ErrorKind::Usage)
    }

    pub(crate) fn with_status(self, status: u8) -> Self {
        self.with_kind(ErrorKind::Exit(status))
    }

    /// The first line of the message, for a place that has room for one.
    pub(crate) fn summary(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// Puts `place` and a colon before the message, and keeps the kind.
    pub(crate) fn context(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

/// The text of an I/O error, without the number that Rust appends to the operating system's.
pub(crate) fn describe(cause: &io::Error) -> String {
    let text = cause.to_string();
    let number = cause.raw_os_error().map(|number| format!(" (os error {number})")).unwrap_or_default();
    text.trim_end_matches(&number).into()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// `; did you mean X?`, or nothing if no known name is near the mistyped one.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map_or_else(String::new, |name| format!("; did you mean {name}?"))
}

pub(crate) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(40).collect();
    let distance = |name: &str| match name.to_lowercase() {
        name if typed.len() >= 3 && name.starts_with(&typed) => 1,
        name => strsim::damerau_levenshtein(&typed, &name),
    };
    let nearest = known.into_iter().map(|name| (distance(name), name)).min_by_key(|&(distance, _)| distance);
    nearest.filter(|&(distance, name)| distance <= (name.len() + 1) / 3).map(|(_, name)| name)
}
