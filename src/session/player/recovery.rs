//! Going back: states, rewinding, files that were set aside, and an earlier edition's saved games.

use super::banners::back_by;
use super::{Player, Session};
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::state::State;
use crate::session::Persistence;
use crate::session::library::{KeptState, Slot};
use crate::vfs::{DRIVE_C, Storage};
use std::time::Duration;

/// The time in which the load key must be pressed again, to load another program's state.
const ANSWER_TIME: Duration = Duration::from_secs(3);

/// Before the menu rewinds this far, it keeps a state, so that a wrong choice can be undone.
const FAR_BACK: Time = Time::from_secs(3);

impl Player {
    pub(super) fn save(&mut self, session: &mut Session, slot: Slot) {
        match session.save_in_slot(slot) {
            Ok(state) => {
                self.notice(match slot {
                    Slot::Numbered(number) => format!("Saved in slot {number}"),
                    _ => "Saved. Ctrl+Shift+F11 loads it.".into(),
                });
                if let Ok(package) = session.package() {
                    self.log(format!("saved {}", package.describe_state(&state.location)));
                }
            }
            Err(cause) => self.notice(format!("Not saved: {cause}")),
        }
    }

    pub fn load(&mut self, session: &mut Session, state: &KeptState) -> Result<(), Error> {
        session.load_from_library(state)?;
        self.close_menu(session);
        self.report_restored(session, "Loaded");
        Ok(())
    }

    /// Loads a state that the user has brought.
    pub fn load_state(&mut self, session: &mut Session, state: State) -> Result<(), Error> {
        session.load_state(state)?;
        self.close_menu(session);
        self.report_restored(session, "Loaded");
        Ok(())
    }

    /// The newest state of another program of the package is loaded only if the key is pressed again at once.
    pub(super) fn load_newest(&mut self, session: &mut Session) -> Result<(), Error> {
        session.check_can_go_back()?;
        let none_yet = || Error::new("there is no state yet; Ctrl+Shift+F12 saves one");
        let (state, is_own) = session.newest_state()?.ok_or_else(none_yet)?;
        if !is_own && self.host.clock() >= self.asks_until {
            self.asks_until = self.host.clock() + ANSWER_TIME;
            self.notice(format!("No state yet. Ctrl+Shift+F11 again loads that of {}", state.title()));
            return Ok(());
        }
        self.load(session, &state)
    }

    /// Logs all notices about files. The screen has room only for the first, which is the most serious.
    pub(super) fn report_restored(&mut self, session: &mut Session, what: &str) {
        self.progress.has_had_input = true;
        self.progress.is_continued = true;
        let notices = session.machine.take_notices();
        self.notice(format!("{what}. {}", notices.first().map_or("", String::as_str)).trim_end());
        for notice in notices {
            self.log(notice);
        }
    }

    pub(super) fn update_rewind(&mut self, session: &mut Session) {
        match session.update_rewind() {
            Some(Ok(distance)) => self.report_restored(session, &back_by(distance)),
            Some(Err(cause)) => self.notice(format!("Not rewound: {cause}")),
            None => {}
        }
    }

    pub(super) fn rewind_by(&mut self, session: &mut Session, steps: usize) -> Result<(), Error> {
        let is_far = session.checkpoint_distances().get(steps).is_some_and(|&distance| distance >= FAR_BACK);
        if is_far && session.machine.running_binary().is_some() {
            session.save_in_slot(Slot::Continue)?;
        }
        let distance = session.rewind_by(steps)?;
        self.close_menu(session);
        self.report_restored(session, &back_by(distance));
        Ok(())
    }

    /// Puts a set of files back. Those that it replaces are set aside in turn.
    pub(super) fn restore_set(&mut self, session: &mut Session, name: &str) -> Result<(), Error> {
        if session.is_recorded() {
            return Err(Error::new("a run that is being recorded cannot go back"));
        }
        let mut package = session.package()?;
        let source = session.package_folder();
        let mut folder = source
            .map(|path| self.host.open_drive(DRIVE_C, Some(path.as_ref()), Persistence::Folders))
            .transpose()?;
        let restored = package.aside_sets().and_then(|sets| {
            let set = sets.into_iter().find(|set| set.name == name).ok_or(std::io::ErrorKind::NotFound)?;
            let folder = folder.as_mut().map(|folder| &mut **folder as &mut dyn Storage);
            Ok((package.import(&package.export_set(&set)?, folder)?, set))
        });
        let (replaced, set) = restored.map_err(|cause| Error::file("the set", &cause))?;
        let rest = if replaced.is_some() { " What was there is set aside." } else { "" };
        self.notice(format!("Put back {}.{rest}", set.summary()));
        Ok(())
    }

    /// The program starts again, since it may have read its files already.
    pub(super) fn carry_over(&mut self, session: &mut Session) -> Result<(), Error> {
        let Some((mut package, earlier, _)) = self.offer.take() else { return Ok(()) };
        package.carry_over(&earlier).map_err(|cause| Error::file("the library", &cause))?;
        self.switch_to(session, self.launch.clone(), None)?;
        self.notice("The saved games have been carried over.");
        Ok(())
    }
}
