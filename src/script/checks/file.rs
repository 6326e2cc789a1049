//! `expect-file` and `expect-no-file`: what is on the machine's drives.

use crate::pc::Pc;
use crate::script::arguments::Arguments;
use crate::script::pattern::Pattern;
use crate::script::words::in_quotes;
use crate::script::{Files, layout};
use crate::text;
use crate::vfs::drive_letter;
use crate::{Error, cp437};
use std::path::{Path, PathBuf};

/// A complaint quotes this much of a file.
const MOST_BYTES_QUOTED: usize = 300;

pub struct FileCheck {
    /// From the root, since the program may have changed the current folder.
    path: String,
    wanted: Wanted,
}

enum Wanted {
    Absent,
    Present,
    Holding(Pattern),
    /// The same bytes as this host file.
    Copy(PathBuf),
}

fn parse_path(arguments: &mut Arguments) -> Result<String, String> {
    let (drive, parts) = layout::parse_path(&arguments.text("a name on the drive")?)?;
    Ok(format!("{}:\\{}", drive_letter(drive), parts.join("\\")))
}

fn excerpt(bytes: &[u8]) -> String {
    let quoted = in_quotes(&cp437::decode_stream(&bytes[..bytes.len().min(MOST_BYTES_QUOTED)]));
    match bytes.len().checked_sub(MOST_BYTES_QUOTED) {
        Some(more @ 1..) => format!("{quoted} and {more} more bytes"),
        _ => quoted,
    }
}

impl FileCheck {
    pub fn parse(arguments: &mut Arguments) -> Result<Self, String> {
        let path = parse_path(arguments)?;
        let wanted = if arguments.take("from") {
            Wanted::Copy(arguments.text("a file beside the script")?.into())
        } else if arguments.peek().is_some() {
            Wanted::Holding(arguments.pattern()?)
        } else {
            Wanted::Present
        };
        Ok(Self { path, wanted })
    }

    pub fn parse_absent(arguments: &mut Arguments) -> Result<Self, String> {
        Ok(Self { path: parse_path(arguments)?, wanted: Wanted::Absent })
    }

    /// The host file that it compares with, as the script names it.
    pub fn original(&self) -> Option<&Path> {
        if let Wanted::Copy(original) = &self.wanted { Some(original) } else { None }
    }

    /// `folder` is where the line that asks for it lies.
    pub fn judge(&self, pc: &Pc, files: &dyn Files, folder: &Path) -> Result<(), String> {
        let path = &self.path;
        let kind = pc.drive().kind(path).map_err(|error| error.to_string())?;
        let read = || pc.drive().read(path).map_err(|error| error.to_string());
        match (&self.wanted, kind) {
            (Wanted::Absent, None) | (Wanted::Present, Some(_)) => Ok(()),
            (Wanted::Absent, Some(_)) => Err(format!("{path} exists")),
            (_, None) => Err(format!("{path} does not exist")),
            (Wanted::Holding(pattern), _) => {
                let bytes = read()?;
                // The second form has `\n` for every line end, and may be Unicode.
                match pattern.is_in(&cp437::decode_stream(&bytes)) || pattern.is_in(&text::decode(&bytes)) {
                    true => Ok(()),
                    false => Err(format!("{pattern} is not in {path}, which holds {}", excerpt(&bytes))),
                }
            }
            (Wanted::Copy(original), _) => {
                let (bytes, original) = (read()?, folder.join(original));
                let wanted = files
                    .read(&original)
                    .map_err(|cause| Error::file(original.display(), &cause).to_string())?;
                if bytes == wanted {
                    return Ok(());
                }
                let same = bytes.iter().zip(&wanted).take_while(|(one, other)| one == other).count();
                Err(format!(
                    "{path} differs from {} after {same} bytes: expected {}, found {}",
                    original.display(),
                    excerpt(&wanted[same..]),
                    excerpt(&bytes[same..])
                ))
            }
        }
    }
}
