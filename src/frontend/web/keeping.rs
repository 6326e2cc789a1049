//! A drive's changes on their way out of the browser's storage, and into a download.

use crate::Error;
use crate::vfs::{Changes, Layered, Memory, RemovalLog, SavedBody, Storage};
use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;

/// The removals are stored with the rest. Having a log makes the drive refuse the state of another zip.
struct NoLog;

impl RemovalLog for NoLog {
    fn add(&mut self, _: &[String]) -> io::Result<()> {
        Ok(())
    }

    fn replace(&mut self, _: &BTreeSet<Vec<String>>) -> io::Result<()> {
        Ok(())
    }
}

/// `base` as earlier visits have left it, even if the site has a newer zip by now.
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
            // On Windows these two would lead out of the folder that it is unpacked in.
            let name = parts.join("/").replace(['\\', ':'], "_");
            zip.start_file(name, SimpleFileOptions::default().last_modified_time(time))?;
            zip.write_all(bytes)?;
        }
        io::Result::Ok(zip.finish()?.into_inner())
    };
    pack().map_err(|cause| Error::file("the download", &cause))
}
