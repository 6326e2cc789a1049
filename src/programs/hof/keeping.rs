//! Copies of rankings that could not be entered. The manual's batch file deletes WINNERS.TOP whatever happens.

use crate::Error;
use crate::vfs::{Drives, join};

const MOST_COPIES: u32 = 999;

/// Gives the name of the copy: an earlier one with the same contents, or else the first free one.
fn keep(drive: &mut Drives, folder: &str, rankings: &[u8]) -> Result<String, Error> {
    for number in 1..=MOST_COPIES {
        let name = format!("WINNERS.{number:03}");
        match drive.read_if_present(&join(folder, &name)) {
            Ok(None) => return drive.write(&join(folder, &name), rankings).map(|()| name),
            Ok(Some(earlier)) if earlier == rankings => return Ok(name),
            _ => {}
        }
    }
    Err(Error::new(format!("WINNERS.001 to WINNERS.{MOST_COPIES} are all taken")))
}

/// Keeps a copy, and adds to the run's error where it is.
pub fn keep_after(error: &Error, drive: &mut Drives, folder: &str, rankings: &[u8]) -> Error {
    let outcome = match keep(drive, folder, rankings) {
        Ok(name) => {
            format!("The rankings are kept as {}; --rankings {name} enters them.", join(folder, &name))
        }
        Err(failure) => format!("No copy of the rankings could be kept: {failure}"),
    };
    Error::new(format!("{error}\n{outcome}"))
}
