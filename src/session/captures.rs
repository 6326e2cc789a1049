//! Captures that begin and end while a session goes on.

use super::{Launch, Options, Session, Tray};
use crate::Error;
use crate::machine::{Config, Machine};
use crate::pc::Catalog;
use crate::vfs::Mounts;

impl Session {
    pub fn has_capture(&self) -> bool {
        self.capture.is_some()
    }

    /// Whether there is a recording, or a capture that began during the run.
    pub fn can_end_capture(&self) -> bool {
        self.is_recorded || self.is_capture_optional
    }

    /// Begins the captures of picture and sound that `options` name.
    pub fn start_capture(&mut self, options: &Options) -> Result<(), Error> {
        self.end_capture()?;
        let mut capture = self.host.new_capture()?;
        capture.prepare(options, &[], &Config::default(), Mounts::default())?;
        capture.begin()?;
        self.capture = Some(capture);
        self.has_capture_begun = true;
        self.is_capture_optional = true;
        self.needs_sound |= options.wav.is_some();
        self.want_sound(self.sound.is_some());
        self.note_clock_jump();
        Ok(())
    }

    /// Like [`Self::restart`], with the recording that the options name. The old machine goes first, since the new
    /// one may open the same files.
    pub fn restart_recorded(&mut self, launch: &Launch, catalog: &Catalog) -> Result<(), Error> {
        self.end_capture()?;
        let mut capture = self.host.new_capture()?;
        self.machine = Machine::new(&Config::default());
        self.replace_machine(launch, catalog, Some(&mut *capture))?;
        capture.begin()?;
        self.capture = Some(capture);
        self.has_capture_begun = true;
        self.is_capture_optional = true;
        self.is_recorded = true;
        Ok(())
    }

    /// Completes the captures.
    pub fn end_capture(&mut self) -> Result<(), Error> {
        let collected = self.collect_output();
        let finished = self.with_capture(|capture, machine| capture.finish(machine));
        self.capture = None;
        self.is_capture_optional = false;
        self.is_recorded = false;
        if matches!(self.tray, Tray::Bytes)
            && let Ok(library) = self.host.library()
        {
            self.keep_printouts(library.printouts(), None);
        }
        self.logs_serial = false;
        self.machine.serial_log = None;
        collected.and(finished)
    }
}
