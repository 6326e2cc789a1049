//! Changes several files of one folder together, or not at all.
//!
//! The old and new contents are written to a work folder, followed by a journal that lists them. Then the
//! files are replaced by renames, which need no disk space. The last rename is the commit point: before it
//! the change can be undone, and after it the old contents become the backup. The caller holds the folder's
//! lock.

mod record;

pub use record::Fingerprint;

use super::{Drives, Kind, join, same_name};
use crate::Error;
use record::{Record, Step};

const JOURNAL: &str = "JOURNAL";
const OLD: &str = ".old";
const NEW: &str = ".new";

/// The change to one file.
pub struct Change {
    pub name: String,
    /// `None` if the file does not exist yet.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

/// The result of recovering a change that an earlier run left unfinished.
#[derive(Debug, PartialEq)]
pub enum Recovery {
    Completed {
        cause: Fingerprint,
    },
    Undone,
    /// Another program has since modified a replaced file, so the partial change was not undone.
    Overtaken {
        file: String,
    },
}

impl std::fmt::Display for Recovery {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Completed { .. } => write!(f, "An interrupted run has been completed."),
            Self::Undone => write!(f, "An interrupted run has been undone."),
            Self::Overtaken { file } => {
                write!(f, "An interrupted run stays half done, because {file} has changed since.")
            }
        }
    }
}

/// The journal of one program for one folder.
pub struct Journal {
    folder: String,
    work: String,
    backup: Option<String>,
    files: &'static [&'static str],
}

impl Journal {
    /// `work` and `backup` are names in `folder`. `files` lists every file that the program may change there.
    pub fn new(folder: &str, work: &str, backup: &str, files: &'static [&'static str]) -> Self {
        Self { folder: folder.into(), work: join(folder, work), backup: Some(join(folder, backup)), files }
    }

    /// Sets the path of the backup folder, which may be on another disk. `None` turns backups off.
    pub fn backing_up_to(self, backup: Option<String>) -> Self {
        Self { backup, ..self }
    }

    /// Replaces the files in the given order. Choose an order that is safe to interrupt after any file.
    ///
    /// An error means that nothing was committed. A successful commit may return a warning.
    pub fn commit(
        &self,
        drive: &mut Drives,
        mut changes: Vec<Change>,
        cause: Fingerprint,
    ) -> Result<Option<String>, Error> {
        changes.retain(|change| change.old.as_ref() != Some(&change.new));
        if changes.is_empty() {
            return Ok(None);
        }
        let step = |Change { name, old, new }: &Change| Step {
            name: name.clone(),
            old: Fingerprint::of(old.as_deref()),
            new: Fingerprint::of(Some(new)),
        };
        let record = Record { cause, steps: changes.iter().map(step).collect() };
        if let Err(error) = self.prepare(drive, &changes, &record) {
            return Err(self.roll_back(drive, &[], &error));
        }
        for (done, step) in record.steps.iter().enumerate() {
            if let Err(error) = self.install(drive, step) {
                return Err(self.roll_back(drive, &record.steps[..done], &error));
            }
        }
        let failure = self.keep_backup(drive, &record).and_then(|()| self.close(drive)).err();
        Ok(failure.map(|error| format!("{error}; the work is done, and the next run will tidy up")))
    }

    /// Whether an earlier run has left a change unfinished.
    pub fn is_pending(&self, drive: &mut Drives) -> Result<bool, Error> {
        drive.is_stored(&join(&self.work, JOURNAL))
    }

    /// Completes an unfinished change if the files are as it left them, and otherwise undoes it.
    pub fn recover(&self, drive: &mut Drives) -> Result<Option<Recovery>, Error> {
        let path = join(&self.work, JOURNAL);
        let Some(bytes) = drive.read_if_present(&path)? else {
            return self.delete_copies(drive).map(|()| None);
        };
        let record = Record::parse(&path, &bytes, self.files)?;
        let recovery = if self.complete(drive, &record)? {
            Recovery::Completed { cause: record.cause.clone() }
        } else {
            self.undo(drive, &record.steps)?
        };
        if recovery != Recovery::Undone {
            self.keep_backup(drive, &record)?;
        }
        self.close(drive).map(|()| Some(recovery))
    }

    fn copy(&self, name: &str, ending: &str) -> String {
        join(&self.work, &format!("{name}{ending}"))
    }

    fn prepare(&self, drive: &mut Drives, changes: &[Change], record: &Record) -> Result<(), Error> {
        for folder in [&self.work].into_iter().chain(&self.backup) {
            if let Some(Kind::File { .. }) = drive.kind(folder)? {
                return Err(Error::new(format!("{folder}: a file is in the way of this folder")));
            }
        }
        make_if_missing(drive, &self.work)?;
        for Change { name, old, new } in changes {
            if let Some(old) = old {
                drive.write(&self.copy(name, OLD), old)?;
            }
            drive.write(&self.copy(name, NEW), new)?;
        }
        drive.write(&join(&self.work, JOURNAL), &record.to_bytes())
    }

    fn install(&self, drive: &mut Drives, step: &Step) -> Result<(), Error> {
        drive.rename(&self.copy(&step.name, NEW), &join(&self.folder, &step.name))
    }

    /// The new copy leaves the work folder only when it is renamed over the file.
    fn was_installed(&self, drive: &mut Drives, step: &Step) -> Result<bool, Error> {
        Ok(!drive.is_stored(&self.copy(&step.name, NEW))?)
    }

    fn roll_back(&self, drive: &mut Drives, done: &[Step], error: &Error) -> Error {
        match self.undo(drive, done).and_then(|recovery| self.close(drive).map(|()| recovery)) {
            Ok(Recovery::Undone) => Error::new(format!("{error}; nothing was changed")),
            Ok(recovery) => Error::new(format!("{error}. {recovery}")),
            Err(_) => Error::new(format!("{error}; the next run will complete or undo this one")),
        }
    }

    /// Returns whether the change is now complete. If not, no file was modified.
    fn complete(&self, drive: &mut Drives, record: &Record) -> Result<bool, Error> {
        if record.steps.last().map_or(Ok(true), |last| self.was_installed(drive, last))? {
            return Ok(true);
        }
        let mut remaining = Vec::new();
        for step in &record.steps {
            let present = fingerprint(drive, &join(&self.folder, &step.name))?;
            if present == step.old && fingerprint(drive, &self.copy(&step.name, NEW))? == step.new {
                remaining.push(step);
            } else if present != step.new {
                return Ok(false);
            }
        }
        for step in remaining {
            self.install(drive, step)?;
        }
        Ok(true)
    }

    /// Undoes the steps in reverse order, and stops at a file that has changed since.
    fn undo(&self, drive: &mut Drives, steps: &[Step]) -> Result<Recovery, Error> {
        for step in steps.iter().rev() {
            let (file, old_copy) = (join(&self.folder, &step.name), self.copy(&step.name, OLD));
            let present = fingerprint(drive, &file)?;
            if present == step.old || !self.was_installed(drive, step)? {
                continue;
            }
            if present != step.new || fingerprint(drive, &old_copy)? != step.old {
                return Ok(Recovery::Overtaken { file });
            }
            if step.old.is_absent() { drive.remove(&file) } else { drive.rename(&old_copy, &file) }?;
        }
        Ok(Recovery::Undone)
    }

    /// The backup holds one change only, since files from different runs do not fit together.
    fn keep_backup(&self, drive: &mut Drives, record: &Record) -> Result<(), Error> {
        let kept: Vec<&Step> = record.steps.iter().filter(|step| !step.old.is_absent()).collect();
        let Some(backup) = self.backup.as_ref().filter(|_| !kept.is_empty()) else { return Ok(()) };
        make_if_missing(drive, backup)?;
        for entry in drive.list(backup)? {
            if self.is_managed(&entry.name) && kept.iter().all(|step| !same_name(&step.name, &entry.name)) {
                drive.remove(&join(backup, &entry.name))?;
            }
        }
        for step in kept {
            let (old_copy, kept_copy) = (self.copy(&step.name, OLD), join(backup, &step.name));
            // A rename cannot cross disks, so fall back to a copy.
            if drive.is_stored(&old_copy)? && drive.rename(&old_copy, &kept_copy).is_err() {
                let bytes = drive.read(&old_copy)?;
                drive.write(&kept_copy, &bytes)?;
            }
        }
        Ok(())
    }

    /// The journal is removed first. Copies without a journal are ignored, and a later run deletes them.
    fn close(&self, drive: &mut Drives) -> Result<(), Error> {
        if self.is_pending(drive)? {
            drive.remove(&join(&self.work, JOURNAL))?;
        }
        self.delete_copies(drive).ok();
        Ok(())
    }

    fn delete_copies(&self, drive: &mut Drives) -> Result<(), Error> {
        if drive.kind(&self.work)? != Some(Kind::Folder) {
            return Ok(());
        }
        let is_copy = |name: &str| {
            [OLD, NEW].iter().any(|end| name.strip_suffix(end).is_some_and(|of| self.is_managed(of)))
        };
        let (copies, others): (Vec<_>, Vec<_>) =
            drive.list(&self.work)?.into_iter().partition(|entry| is_copy(&entry.name));
        for copy in copies {
            drive.remove(&join(&self.work, &copy.name))?;
        }
        if others.is_empty() { drive.remove(&self.work) } else { Ok(()) }
    }

    fn is_managed(&self, name: &str) -> bool {
        self.files.iter().any(|file| same_name(file, name))
    }
}

fn fingerprint(drive: &mut Drives, path: &str) -> Result<Fingerprint, Error> {
    Ok(Fingerprint::of(drive.read_if_present(path)?.as_deref()))
}

fn make_if_missing(drive: &mut Drives, folder: &str) -> Result<(), Error> {
    if drive.is_stored(folder)? { Ok(()) } else { drive.make_folder(folder) }
}
