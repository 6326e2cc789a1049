//! Keeping a state when a title is left, and continuing from it.

use super::{Player, Session};
use crate::Error;
use crate::hardware::clock::Time;
use crate::programs::launch::FileType;
use crate::session::Persistence;
use crate::session::library::{KeptState, Package, Slot, Title};
use crate::text::mask_controls;
use crate::vfs::{DRIVE_C, Location, split, split_drive};

/// A program that has run this long may have done work, even without any input.
const LONG_RUN: Time = Time::from_secs(60);

/// What has happened since a title was started, or since its place was last kept.
#[derive(Default)]
pub struct Progress {
    since: Time,
    pub has_had_input: bool,
    /// Whether it goes on from a state.
    pub is_continued: bool,
    /// The drives' count of changes at the title's start.
    changes: u64,
}

impl Progress {
    pub fn begin(session: &Session) -> Self {
        Self {
            since: session.machine.now(),
            changes: session.machine.drives().change_count(),
            ..Self::default()
        }
    }
}

/// The state that a title was last left in.
pub fn unfinished_state(title: &Title) -> Result<(Package, KeptState), Error> {
    let package = title.package().map_err(|cause| Error::file("the library", &cause))?;
    let mut states = package.states().map_err(|cause| Error::file("the library", &cause))?;
    let binary = title.record.unfinished.as_deref().unwrap_or_default();
    states.retain(|state| state.slot == Slot::Continue && state.is_of(binary));
    let named = states.iter().find(|state| state.file_name() == title.record.state);
    let state = named.or(states.last()).ok_or_else(|| Error::new("its state is no longer in the library"))?;
    Ok((package, state.clone()))
}

impl Player {
    /// The current title, if it was left unfinished on such drives as it has now, and this run has not continued it.
    pub(super) fn title_to_continue(&self) -> Option<&Title> {
        let options = &self.launch.options;
        let title = self.dos_title().filter(|title| title.record.unfinished.is_some())?;
        let start = &title.record.start;
        let has_drives =
            start.diskettes.len() == options.diskettes.len() && start.mount.len() <= options.mount.len();
        (has_drives && !self.progress.is_continued && self.given.terminal.is_none()).then_some(title)
    }

    /// The program has ended. That makes its place obsolete, unless it was only started and left again.
    pub(super) fn note_finished(&mut self, session: &Session) {
        let has_written = session.machine.drives().change_count() != self.progress.changes;
        if self.is_on_shelf() && (self.progress.is_continued || (has_written && self.progress.has_had_input))
        {
            self.store_picture();
            self.change_record(|record| record.unfinished = None);
        }
    }

    /// Whether leaving now keeps a state. A program that was left untouched does not displace an earlier one.
    pub(super) fn has_place_to_keep(&self, session: &Session) -> bool {
        let has_earlier =
            self.is_on_shelf() && self.dos_title().is_some_and(|title| title.record.unfinished.is_some());
        let is_played =
            self.progress.has_had_input || session.machine.now() - self.progress.since >= LONG_RUN;
        !self.is_watching && session.machine.running_binary().is_some() && (is_played || !has_earlier)
    }

    /// Keeps a state to continue from.
    pub(super) fn keep_place(&mut self, session: &mut Session) -> Result<(), Error> {
        if !self.has_place_to_keep(session) {
            return Ok(());
        }
        let state = session.save_in_slot(Slot::Continue)?;
        self.progress.has_had_input = false;
        self.progress.since = session.machine.now();
        if self.is_on_shelf() {
            self.take_picture(session);
            self.store_picture();
            let (binary, start) = (session.machine.binary_path(), self.start());
            self.change_record(|record| {
                record.unfinished = binary;
                record.state = state.file_name().into();
                record.start = start;
            });
        }
        Ok(())
    }

    /// Call this before the session ends.
    pub fn close(&mut self, session: &mut Session) {
        if self.given.terminal.is_none() {
            let kept = self.keep_place(session);
            self.report("No state to continue from", kept);
        }
    }

    /// Goes to where the current title was last left. What has been played since the start is kept as a state.
    pub fn continue_title(&mut self, session: &mut Session) -> Result<(), Error> {
        let title = self.dos_title().ok_or_else(|| Error::new("no title is running"))?;
        let (package, kept) = unfinished_state(title)?;
        let state = package.decode_state(&kept)?;
        if self.progress.has_had_input && session.machine.running_binary().is_some() {
            session.save_in_slot(Slot::Continue)?;
        }
        if session.check_can_go_back().is_err() {
            self.switch_to(session, self.launch.clone(), Some(state))?;
        } else {
            session.continue_from(state)?;
            self.close_menu(session);
        }
        self.finish_continuing(session, &kept)
    }

    pub(super) fn finish_continuing(&mut self, session: &mut Session, kept: &KeptState) -> Result<(), Error> {
        let batch = self.launch.command.first().filter(|name| FileType::of(name) == Some(FileType::Batch));
        let what = match batch {
            Some(name) => format!("Continued, without the rest of {}", mask_controls(split(name).1)),
            None => "Continued".into(),
        };
        self.report_restored(session, &what);
        let Some(path) = session.package_folder() else { return Ok(()) };
        let mut folder = self.host.open_drive(DRIVE_C, Some(path.as_ref()), Persistence::Folders)?;
        let binary = session.machine.binary_path().unwrap_or_default();
        let beside = Location::of(&split(split_drive(&binary).1).0.replace('\\', "/"));
        let copied = session.package()?.copy_newer_aside(&mut *folder, &beside, kept);
        if let Some(set) = copied.map_err(|cause| Error::file("its newer files", &cause))? {
            self.notice(format!("{what}. {} changed since; a copy is set aside.", set.summary()));
        }
        Ok(())
    }
}
