//! A program's access to the drives.

use super::Pc;
use crate::Error;
use crate::hardware::clock::Time;
use crate::text;
use crate::vfs::Drives;
use std::cell::RefMut;

const LOCK_RETRY: Time = Time::from_millis(20);

impl Pc {
    /// The borrow must end before the next `await` or call on the handle.
    pub(crate) fn drive(&self) -> RefMut<'_, Drives> {
        RefMut::map(self.system(), |system| {
            system.peripherals.drive.now = system.board.bios().date_time().into();
            &mut system.peripherals.drive
        })
    }

    /// Shows a message about the host over the picture. `None` removes it.
    pub(crate) fn set_notice(&self, notice: Option<String>) {
        self.system().notice = notice;
    }

    /// Runs `work`, which must take its locks before it changes anything. If another running copy holds one of them,
    /// this sleeps and runs `work` again. Otherwise it takes no time.
    pub(crate) async fn when_unlocked<T>(&self, mut work: impl FnMut() -> T) -> T {
        loop {
            self.drive().was_locked_out = false;
            let result = work();
            if !self.drive().was_locked_out {
                return result;
            }
            self.sleep(LOCK_RETRY).await;
        }
    }

    /// A file's bytes, or `None` if there is no such file. Names match in any letter case.
    pub fn read_file(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        self.drive().read_if_present(path)
    }

    /// A file as text with `\n` line ends, whether it was saved as UTF-8, UTF-16 or CP437.
    pub fn read_text(&self, path: &str) -> Result<Option<String>, Error> {
        Ok(self.read_file(path)?.as_deref().map(text::decode))
    }

    /// Replaces a file whole, or on an error leaves it as it was.
    pub fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        self.drive().write(path, bytes)
    }
}
