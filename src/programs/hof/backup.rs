//! Copies of rankings that could not be entered. The manual's batch file deletes WINNERS.TOP whatever happens.

use crate::Error;
use crate::vfs::{Drives, join};

const MAX_COPIES: u32 = 999;

/// Returns the name of the copy. An earlier copy with the same contents is reused.
fn save_copy(drive: &mut Drives, folder: &str, rankings: &[u8]) -> Result<String, Error> {
    for number in 1..=MAX_COPIES {
        let name = format!("WINNERS.{number:03}");
        match drive.read_if_present(&join(folder, &name)) {
            Ok(None) => return drive.write(&join(folder, &name), rankings).map(|()| name),
            Ok(Some(earlier)) if earlier == rankings => return Ok(name),
            _ => {}
        }
    }
    Err(Error::new(format!("WINNERS.001 to WINNERS.{MAX_COPIES} are all taken")))
}

/// Saves a copy, and appends its name to the run's error.
pub fn save_after_error(error: &Error, drive: &mut Drives, folder: &str, rankings: &[u8]) -> Error {
    let outcome = match save_copy(drive, folder, rankings) {
        Ok(name) => {
            format!("The rankings are kept as {}; --rankings {name} enters them.", join(folder, &name))
        }
        Err(failure) => format!("No copy of the rankings could be kept: {failure}"),
    };
    Error::new(format!("{error}\n{outcome}"))
}
