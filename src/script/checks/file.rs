//! `expect-file` and `expect-no-file`: what is on the machine's drives, or has been printed.

use crate::script::arguments::Arguments;
use crate::script::pattern::Pattern;
use crate::script::words::in_quotes;
use crate::script::{Files, layout, read_host_file};
use crate::session::Session;
use crate::vfs::{drive_letter, same_name};
use crate::{cp437, text};
use std::path::{Path, PathBuf};

/// A failure message quotes this much of a file.
const MAX_QUOTED_BYTES: usize = 300;
/// As a file, it holds all that has been printed, and exists once that is anything.
const PRINTER: &str = "PRN";

pub struct FileCheck {
    /// An absolute path, since the program may have changed the current folder.
    path: String,
    wanted: Expectation,
}

enum Expectation {
    Absent,
    Present,
    Containing(Pattern),
    /// The same bytes as this host file.
    Copy(PathBuf),
}

fn parse_path(arguments: &mut Arguments) -> Result<String, String> {
    let name = arguments.text("a name on the drive")?;
    if [PRINTER, "LPT1"].iter().any(|device| same_name(device, name.trim_end_matches(':'))) {
        return Ok(PRINTER.into());
    }
    let (drive, parts) = layout::parse_path(&name)?;
    Ok(format!("{}:\\{}", drive_letter(drive), parts.join("\\")))
}

fn excerpt(bytes: &[u8]) -> String {
    let quoted = in_quotes(&cp437::decode_stream(&bytes[..bytes.len().min(MAX_QUOTED_BYTES)]));
    match bytes.len().checked_sub(MAX_QUOTED_BYTES) {
        Some(more @ 1..) => format!("{quoted} and {more} more bytes"),
        _ => quoted,
    }
}

impl FileCheck {
    pub fn parse(arguments: &mut Arguments) -> Result<Self, String> {
        let path = parse_path(arguments)?;
        let wanted = if arguments.take("from") {
            Expectation::Copy(arguments.text("a file beside the script")?.into())
        } else if arguments.peek().is_some() {
            Expectation::Containing(arguments.pattern()?)
        } else {
            Expectation::Present
        };
        Ok(Self { path, wanted })
    }

    pub fn parse_absent(arguments: &mut Arguments) -> Result<Self, String> {
        Ok(Self { path: parse_path(arguments)?, wanted: Expectation::Absent })
    }

    /// The host file that it compares with, as the script names it.
    pub fn original(&self) -> Option<&Path> {
        if let Expectation::Copy(original) = &self.wanted { Some(original) } else { None }
    }

    /// `folder` contains the script file that has this command.
    pub fn evaluate(&self, session: &Session, files: &dyn Files, folder: &Path) -> Result<(), String> {
        let path = &self.path;
        let (is_printer, printed) = (path == PRINTER, session.printed());
        let exists = if is_printer {
            !printed.is_empty()
        } else {
            session.machine.drives().kind(path).map_err(|error| error.to_string())?.is_some()
        };
        let read = || match is_printer {
            true => Ok(printed.to_vec()),
            false => session.machine.drives().read(path).map_err(|error| error.to_string()),
        };
        match (&self.wanted, exists) {
            (Expectation::Absent, false) | (Expectation::Present, true) => Ok(()),
            (Expectation::Absent, true) if is_printer => Err(format!("{} was printed", excerpt(printed))),
            (Expectation::Absent, true) => Err(format!("{path} exists")),
            (_, false) if is_printer => Err("nothing has been printed".into()),
            (_, false) => Err(format!("{path} does not exist")),
            (Expectation::Containing(pattern), _) => {
                let bytes = read()?;
                // The second decoding turns every line end into `\n`, and also reads Unicode files.
                if pattern.is_in(&cp437::decode_stream(&bytes)) || pattern.is_in(&text::decode(&bytes)) {
                    return Ok(());
                }
                Err(format!("{pattern} is not in {path}, which holds {}", excerpt(&bytes)))
            }
            (Expectation::Copy(original), _) => {
                let (bytes, original) = (read()?, folder.join(original));
                let wanted = read_host_file(files, &original)?;
                if bytes == wanted {
                    return Ok(());
                }
                let same = bytes.iter().zip(&wanted).take_while(|(one, other)| one == other).count();
                let (original, expected, found) =
                    (original.display(), excerpt(&wanted[same..]), excerpt(&bytes[same..]));
                Err(format!(
                    "{path} differs from {original} after {same} bytes: expected {expected}, found {found}"
                ))
            }
        }
    }
}
