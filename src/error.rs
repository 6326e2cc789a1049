//! The one error type: a message for a person, and an exit status for a script.

use std::fmt;

/// Why a program or a run failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    status: u8,
}

impl Error {
    /// A failure, with exit status 1.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 1 }
    }

    /// A wrong call, with exit status 2.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 2 }
    }

    /// A mistake in a file, with exit status 1. Lines count from 1.
    pub fn at(file: impl fmt::Display, line: usize, cause: impl fmt::Display) -> Self {
        Self::new(format!("{file}:{line}: {cause}"))
    }

    /// The exit status that stands for this error.
    pub fn status(&self) -> u8 {
        self.status
    }

    /// A file that could not be read or written.
    pub(crate) fn file(name: impl fmt::Display, cause: &std::io::Error) -> Self {
        let cause = cause.to_string();
        Self::new(format!("{name}: {}", cause.split(" (os error").next().unwrap_or_default()))
    }

    pub(crate) fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }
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
