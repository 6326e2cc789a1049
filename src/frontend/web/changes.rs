//! Restores a drive's changes from the browser's storage, and packs them for download.

use crate::Error;
use crate::vfs::{Changes, Layered, Memory, RemovalLog, SavedBody, Storage};
use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;

/// Logs nothing, since removals are stored with the other changes. A drive that has a log refuses a state from another
/// zip.
struct NoLog;

impl RemovalLog for NoLog {
    fn add(&mut self, _: &[String]) -> io::Result<()> {
        Ok(())
    }

    fn replace(&mut self, _: &BTreeSet<Vec<String>>) -> io::Result<()> {
        Ok(())
    }
}

/// Applies the changes of earlier visits to `base`, even if the site's zip has changed since.
pub fn with_changes(base: Box<dyn Storage>, kept: Option<&Changes>) -> io::Result<Layered> {
    let mut drive = Layered::new(base, Box::new(Memory::default()));
    if let Some(kept) = kept {
        drive.restore_changes(kept)?;
    }
    Ok(drive.with_removals(kept.map(|kept| kept.removed.clone()).unwrap_or_default(), Box::new(NoLog)))
}

/// The files that have been made or changed.
pub fn zip(changes: &Changes) -> Result<Vec<u8>, Error> {
    let pack = || {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (parts, entry) in &changes.entries {
            let SavedBody::File(bytes) = &entry.body else { continue };
            let stamp = entry.details.stamp;
            let time = zip::DateTime::try_from_msdos(stamp.date, stamp.time).unwrap_or_default();
            // On Windows, a backslash or a colon could lead out of the folder that the zip is unpacked in.
            let name = parts.join("/").replace(['\\', ':'], "_");
            zip.start_file(name, SimpleFileOptions::default().last_modified_time(time))?;
            zip.write_all(bytes)?;
        }
        io::Result::Ok(zip.finish()?.into_inner())
    };
    pack().map_err(|cause| Error::file("the download", &cause))
}
