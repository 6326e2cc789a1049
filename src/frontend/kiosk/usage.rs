//! The usage log: a row for each program that a visitor has played, for a spreadsheet.

use crate::Error;
use crate::bios::DateTime;
use crate::hardware::clock::Time;
use crate::text;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub const HEADING: &str = "started,program,seconds,ending,log_version";
pub const VERSION: u32 = 1;
/// A spreadsheet reads a field that begins with one of these as a formula.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

#[derive(Clone, Copy, PartialEq)]
pub enum EndReason {
    /// The program ended by itself.
    Quit,
    Home,
    /// The visitor walked away.
    Idle,
    Failed,
    Hung,
    /// The kiosk was shut down.
    Closed,
}

impl EndReason {
    pub fn named(word: &str) -> Option<Self> {
        let all = [Self::Quit, Self::Home, Self::Idle, Self::Failed, Self::Hung, Self::Closed];
        all.into_iter().find(|reason| reason.word().eq_ignore_ascii_case(word))
    }

    fn word(self) -> &'static str {
        match self {
            Self::Quit => "quit",
            Self::Home => "home",
            Self::Idle => "idle",
            Self::Failed => "failed",
            Self::Hung => "hung",
            Self::Closed => "closed",
        }
    }
}

/// Quotes a CSV field. An apostrophe keeps a spreadsheet from reading the text as a formula.
fn cell(text: &str) -> String {
    let guard = if text.starts_with(FORMULA_SIGNS) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

/// A field without the apostrophe that [`cell`] adds.
pub fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| text.starts_with(FORMULA_SIGNS)).unwrap_or(field)
}

/// The heading or line end that must be written before a new row. Fails if the file is not a usage log.
fn preamble(file: &mut File) -> io::Result<String> {
    let mut start = Vec::new();
    Read::by_ref(file).take(2 * HEADING.len() as u64).read_to_end(&mut start)?;
    if start.is_empty() {
        return Ok(format!("{HEADING}\n"));
    }
    if !text::decode(&start).replace('"', "").starts_with(HEADING) {
        return Err(io::Error::other(format!("not a usage log, which begins with {HEADING}")));
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(if last == *b"\n" { "" } else { "\n" }.into())
}

/// Fails if rows could not be added. It changes nothing.
pub fn check(path: &Path) -> Result<(), Error> {
    match File::options().read(true).append(true).open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        file => file.and_then(|mut file| preamble(&mut file)).map(drop),
    }
    .map_err(|cause| Error::file(path.display(), &cause).into_usage())
}

/// The file is opened for each row, so it may be moved away at any time.
pub fn add(
    path: &Path,
    started: DateTime,
    title: &str,
    length: Time,
    reason: EndReason,
) -> Result<(), Error> {
    let started = started.to_string().replace('T', " ");
    let seconds = (length.as_millis() + 500) / 1_000;
    let row = format!("{started},{},{seconds},{},{VERSION}\n", cell(title), reason.word());
    let append = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let preamble = preamble(&mut file)?;
        // In one write, so that the rows of two kiosks do not mix.
        file.write_all((preamble + &row).as_bytes())
    };
    append().map_err(|cause| Error::file(path.display(), &cause))
}
