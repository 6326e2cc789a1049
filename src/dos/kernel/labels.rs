//! Volume labels. Only a diskette has a place for one. On other drives it lasts until power-off.

use super::Dos;
use crate::vfs::attribute::{ARCHIVE, VOLUME_LABEL};
use crate::vfs::error::DosError;
use crate::vfs::{DirEntry, DosPath, ShortName};

/// Where a search is after it has found the label: before every name.
const AFTER_LABEL: ShortName = ShortName([0; 11]);

pub fn is_label(attributes: u8) -> bool {
    attributes & VOLUME_LABEL != 0
}

/// The name after which a search goes on.
pub fn position_of(entry: &DirEntry) -> ShortName {
    if is_label(entry.attributes) { AFTER_LABEL } else { entry.name }
}

impl Dos<'_> {
    pub fn label(&mut self, drive: u8) -> Option<DirEntry> {
        self.peripherals
            .ask_drives(|drives| drives.diskette_label(drive))
            .or_else(|| *self.kernel.labels.get(&drive)?)
    }

    pub(super) fn set_label(&mut self, drive: u8, name: Option<ShortName>) -> Result<(), DosError> {
        let (attributes, stamp) = (VOLUME_LABEL | ARCHIVE, self.stamp());
        let label = name.map(|name| DirEntry { name, attributes, stamp, size: 0 });
        if self.peripherals.ask_drives(|drives| drives.diskettes(drive)).is_some() {
            return self.peripherals.ask_drives(|drives| {
                drives.set_diskette_label(drive, label).map_err(|_| DosError::AccessDenied)
            });
        }
        self.kernel.labels.insert(drive, label);
        Ok(())
    }

    /// A drive has at most one.
    pub(super) fn create_label(&mut self, path: &DosPath) -> Result<(), DosError> {
        if self.label(path.drive).is_some() || path.name().has_wildcards() {
            return Err(DosError::AccessDenied);
        }
        self.set_label(path.drive, Some(path.name()))
    }

    /// The label is in the root, but a search for nothing else finds it from any folder.
    pub(super) fn matching_label(
        &mut self,
        folder: &DosPath,
        pattern: &ShortName,
        attributes: u8,
    ) -> Option<DirEntry> {
        let is_in_reach = is_label(attributes) && (folder.names.is_empty() || attributes == VOLUME_LABEL);
        is_in_reach.then(|| self.label(folder.drive)).flatten().filter(|label| pattern.matches(&label.name))
    }
}
