//! The open files of an overlay.

use super::upper::Upper;
use crate::vfs::{Details, Disposition, Location, OpenFile, OpenMode, Stamp};
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::rc::Rc;

/// A file that was in the base when it was opened for reading. It switches to the copy once there is one.
pub struct BaseFile {
    pub file: Box<dyn OpenFile>,
    /// `None` once it has switched, or its name has been removed.
    pub location: Option<Location>,
    pub mode: OpenMode,
    pub details: Details,
}

impl BaseFile {
    pub fn switch_to_copy(&mut self, upper: &mut Upper) -> io::Result<()> {
        if let Some(location) = &self.location {
            self.file = upper.storage.open(location, self.mode, Disposition::Existing)?;
            upper.note_seen(location);
            self.location = None;
        }
        Ok(())
    }
}

/// It never modifies the base, not even a date.
pub struct Reader {
    pub file: Rc<RefCell<BaseFile>>,
    /// Set if another process may make the copy.
    pub shared_upper: Option<Rc<RefCell<Upper>>>,
}

impl Reader {
    /// The file, after a look for another process's copy. With `needs_copy`, one is made if there is none.
    fn current(&self, needs_copy: bool) -> io::Result<std::cell::RefMut<'_, BaseFile>> {
        let mut base = self.file.borrow_mut();
        let Some((upper, location)) = self.shared_upper.as_ref().zip(base.location.clone()) else {
            return Ok(base);
        };
        let upper = &mut *upper.borrow_mut();
        let has_copy = upper.has(&location)?;
        if !has_copy && !needs_copy {
            return Ok(base);
        }
        if upper.hides(&location)? {
            // A file that has this name now is another file.
            base.location = None;
            return Ok(base);
        }
        if !has_copy {
            let mut bytes = vec![0; base.file.size()? as usize];
            base.file.read_at(0, &mut bytes)?;
            upper.storage.make_folders(&location.parent())?;
            upper.storage.write_if_new(&location, &bytes, base.details)?;
        }
        match base.switch_to_copy(upper) {
            // The other process denies access for now. Until it closes the file, this one reads the original.
            Err(cause) if cause.kind() == ErrorKind::ResourceBusy && !needs_copy => Ok(base),
            switched => switched.map(|()| base),
        }
    }
}

impl OpenFile for Reader {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.current(false)?.file.read_at(position, buffer)
    }

    fn size(&mut self) -> io::Result<u64> {
        self.current(false)?.file.size()
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> io::Result<usize> {
        Err(ErrorKind::PermissionDenied.into())
    }

    fn set_size(&mut self, _: u64) -> io::Result<()> {
        Err(ErrorKind::PermissionDenied.into())
    }

    /// Other processes see only the locks on a copy.
    fn lock(&mut self, range: Range<u64>) -> io::Result<()> {
        self.current(true)?.file.lock(range)
    }

    fn unlock(&mut self, range: Range<u64>) -> io::Result<()> {
        self.file.borrow_mut().file.unlock(range)
    }
}

/// A file of a shared layer that is open for writing. Closing it records which version is this run's own.
pub struct Writer {
    pub file: Box<dyn OpenFile>,
    pub location: Location,
    pub upper: Rc<RefCell<Upper>>,
    /// Whether the file has another process's version, which this run has not read.
    pub is_unseen: bool,
}

impl Writer {
    fn protect(&mut self) -> io::Result<()> {
        if self.is_unseen
            && let Some(keeper) = &mut self.upper.borrow_mut().keeper
        {
            keeper.copy_aside(&self.location)?;
        }
        self.is_unseen = false;
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.upper.borrow_mut().note_seen(&self.location);
    }
}

impl OpenFile for Writer {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_unseen = false;
        self.file.read_at(position, buffer)
    }

    fn write_at(&mut self, position: u64, bytes: &[u8]) -> io::Result<usize> {
        if self.is_unseen && position < self.file.size()? {
            self.protect()?;
        }
        self.file.write_at(position, bytes)
    }

    fn size(&mut self) -> io::Result<u64> {
        self.file.size()
    }

    fn set_size(&mut self, size: u64) -> io::Result<()> {
        self.protect()?;
        self.file.set_size(size)
    }

    fn set_stamp(&mut self, stamp: Stamp) -> io::Result<()> {
        self.file.set_stamp(stamp)
    }

    fn lock(&mut self, range: Range<u64>) -> io::Result<()> {
        self.file.lock(range)
    }

    fn unlock(&mut self, range: Range<u64>) -> io::Result<()> {
        self.file.unlock(range)
    }

    fn commit(&mut self) -> io::Result<()> {
        self.file.commit()
    }
}
