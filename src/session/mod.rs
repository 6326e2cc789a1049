//! A machine in use: started from options, paced, captured, saved and rewound. Every front end drives one.
//!
//! There is no operating system here. The clock and the files come from a [`Host`].

mod captures;
pub mod diskettes;
mod host;
mod launch;
pub mod library;
mod options;
mod pacing;
pub mod package;
mod playback;
pub mod player;
mod printing;
mod resolve;
mod rewind;
mod saved_drives;
mod settings;
mod states;
#[cfg(test)]
mod tests;

pub use host::{Capture, Files, Host};
pub use launch::Launch;
pub use options::{
    AdapterName, Options, Output, Persistence, PhosphorName, ProcessorName, SoundCardName, khz, parse_mhz,
};
pub use playback::{Handle, Pace, Playback, Request};
pub use resolve::Lookup;

use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::game_port::Pad;
use crate::machine::pointer::MouseUse;
use crate::machine::state::Sources;
use crate::machine::{Input, Machine};
use crate::pc::{Catalog, Program};
use crate::programs::launch::program_for;
use crate::render::Inset;
use pacing::Pacer;
use printing::{Spool, Tray};
use rewind::Rewind;
use std::rc::Rc;

/// A busy machine runs at most this long between two checks for an interrupt.
const SLICE: Time = Time::from_millis(20);

/// A screen of b800's own, which is shown in place of the machine's. No time passes meanwhile, and no capture has it.
pub struct Cover {
    machine: Machine,
    inset: Option<Inset>,
    /// Whether it changes without input.
    needs_frames: bool,
}

pub struct Session {
    pub machine: Machine,
    /// The host path of each drive.
    pub sources: Sources,
    /// Whether the front end takes the machine's notices. Otherwise they go to [`Host::notify`].
    pub keeps_notices: bool,
    cover: Option<Cover>,
    tray: Tray,
    spool: Spool,
    host: Rc<dyn Host>,
    capture: Option<Box<dyn Capture>>,
    has_capture_begun: bool,
    /// Whether the user began the capture during the run, which then outlasts its failure.
    is_capture_optional: bool,
    is_recorded: bool,
    logs_serial: bool,
    /// Whether a capture or a state needs the sound.
    needs_sound: bool,
    /// Samples for the front end to play, if it has asked for them.
    sound: Option<Vec<i16>>,
    pacer: Pacer,
    rewind: Rewind,
}

impl Session {
    /// Powers on and starts the command, which [`Launch::resolve`] has found.
    pub fn start(
        host: Rc<dyn Host>,
        launch: &Launch,
        catalog: &Catalog,
        mut capture: Option<Box<dyn Capture>>,
    ) -> Result<Self, Error> {
        let (machine, sources) = launch.power_on(&*host, catalog, capture.as_deref_mut())?;
        let options = &launch.options;
        let mut session = Self {
            machine,
            sources,
            keeps_notices: false,
            cover: None,
            tray: if options.printer.is_some() { Tray::Bytes } else { Tray::Missing },
            spool: Spool::default(),
            host,
            capture,
            has_capture_begun: false,
            is_capture_optional: false,
            is_recorded: options.record.is_some(),
            logs_serial: options.serial_log.is_some(),
            needs_sound: launch.needs_sound || options.wav.is_some(),
            sound: None,
            pacer: Pacer::new(options.speed.unwrap_or(1.0)),
            rewind: Rewind::default(),
        };
        session.boot(launch)?;
        session.begin_capture()?;
        if launch.has_pad {
            session.input(Input::Pad(Some(Pad::default())))?;
        }
        Ok(session)
    }

    /// A program that has failed to load leaves the files of an earlier run as they are.
    fn begin_capture(&mut self) -> Result<(), Error> {
        if self.has_capture_begun || self.machine.has_failed() {
            return Ok(());
        }
        self.has_capture_begun = true;
        self.with_capture(|capture, _| capture.begin())?;
        self.note_clock_jump();
        Ok(())
    }

    /// Replaces the machine. The captures go on. After a failure the old machine is still there.
    pub fn restart(&mut self, launch: &Launch, catalog: &Catalog) -> Result<(), Error> {
        self.replace_machine(launch, catalog, None)
    }

    fn replace_machine(
        &mut self,
        launch: &Launch,
        catalog: &Catalog,
        capture: Option<&mut (dyn Capture + 'static)>,
    ) -> Result<(), Error> {
        let (machine, sources) = launch.power_on(&*self.host, catalog, capture)?;
        self.end_print_job();
        self.spool = Spool::default();
        self.machine = machine;
        self.sources = sources;
        self.rewind = Rewind::default();
        self.boot(launch)
    }

    fn boot(&mut self, launch: &Launch) -> Result<(), Error> {
        self.want_sound(self.sound.is_some());
        self.machine.serial_log = self.logs_serial.then(Vec::new);
        self.note_clock_jump();
        // With a state, the command only brings its drives.
        if let Some((name, arguments)) =
            launch.command.split_first().filter(|_| launch.options.state.is_none())
        {
            self.start_program(&self.machine.catalog(), name, arguments)?;
        }
        Ok(())
    }

    /// Starts a program of `catalog`, or a file on a drive, in place of any that runs.
    pub fn start_program(
        &mut self,
        catalog: &Catalog,
        name: &str,
        arguments: &[String],
    ) -> Result<Program, Error> {
        let (program, arguments) = program_for(catalog, name, arguments)?;
        self.machine.start(&program, &Vec::from_iter(arguments.iter().map(String::as_str)));
        Ok(program)
    }

    fn note_clock_jump(&mut self) {
        self.sync_clock();
        if let Some(capture) = &mut self.capture {
            capture.restart_clock(self.machine.now());
        }
    }

    fn with_capture(
        &mut self,
        act: impl FnOnce(&mut dyn Capture, &mut Machine) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(capture) = &mut self.capture else { return Ok(()) };
        match act(&mut **capture, &mut self.machine) {
            Err(cause) if self.is_capture_optional => {
                self.machine.add_notices(vec![format!("The recording has stopped: {cause}")]);
                self.capture = None;
                self.is_recorded = false;
                self.is_capture_optional = false;
                Ok(())
            }
            result => result,
        }
    }

    pub fn want_sound(&mut self, is_wanted: bool) {
        self.sound = is_wanted.then(|| self.take_sound());
        self.machine.listen(is_wanted || self.needs_sound);
    }

    pub fn take_sound(&mut self) -> Vec<i16> {
        self.sound.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn input(&mut self, input: Input) -> Result<(), Error> {
        self.with_capture(|capture, machine| capture.input(machine.now(), &input))?;
        self.machine.input(input);
        Ok(())
    }

    /// Records a script line that is about to act on the hardware.
    pub fn record_command(&mut self, line: &str) -> Result<(), Error> {
        self.with_capture(|capture, machine| capture.command(machine.now(), line))
    }

    /// While hidden, the captures of picture and sound get nothing.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if let Some(capture) = &mut self.capture {
            capture.set_hidden(is_hidden);
        }
    }

    fn set_cover(&mut self, cover: Option<Cover>) {
        if std::mem::replace(&mut self.cover, cover).is_some() {
            self.sync_clock();
        }
    }

    pub fn is_paused(&self) -> bool {
        self.cover.is_some()
    }

    /// What to draw over [`Self::visible_machine`].
    pub fn inset(&self) -> Option<Inset> {
        self.cover.as_ref()?.inset.clone()
    }

    /// Whether what is visible keeps changing while the machine stands still.
    pub fn needs_frames(&self) -> bool {
        self.is_rewinding() || self.cover.as_ref().is_some_and(|cover| cover.needs_frames)
    }

    /// How the visible screen uses the mouse.
    pub fn mouse_use(&self) -> MouseUse {
        if self.is_paused() { MouseUse::Text } else { MouseUse::of(&self.machine) }
    }

    pub fn is_recorded(&self) -> bool {
        self.is_recorded
    }

    /// Runs as fast as it can. It fails on an interrupt, so that the front end unwinds to [`Self::finish`].
    pub fn run_until(&mut self, end: Time) -> Result<(), Error> {
        loop {
            self.run_slice(end)?;
            if self.machine.now() >= end || self.machine.is_paused() {
                return Ok(());
            }
        }
    }

    /// Runs towards `end`, but only a little beyond the machine's next event.
    pub fn run_slice(&mut self, end: Time) -> Result<(), Error> {
        self.host.check_interrupt()?;
        self.begin_capture()?;
        let due =
            self.capture.as_ref().map_or(Time::NEVER, |capture| capture.next_update(self.machine.now()));
        self.machine.run_until(end.min(due).min(self.machine.next_event() + SLICE));
        self.collect_output()
    }

    /// Takes what the machine has put out. Every slice ends with this.
    pub fn collect_output(&mut self) -> Result<(), Error> {
        // What a debugger replays has been put out before.
        if self.machine.is_in_past() {
            return Ok(());
        }
        if self.machine.take_branching() {
            self.note_clock_jump();
        }
        let samples = self.machine.take_sound();
        if let Some(sound) = &mut self.sound {
            sound.extend(&samples);
        }
        let printed = self.machine.take_printer_output();
        self.spool(&printed);
        if !self.keeps_notices {
            self.report_notices();
        }
        self.with_capture(|capture, machine| capture.print(&printed).and(capture.update(machine, &samples)))
    }

    fn report_notices(&mut self) {
        for notice in self.machine.take_notices() {
            self.host.notify(&notice);
        }
    }

    /// Completes the captures.
    pub fn finish(mut self) -> Result<(), Error> {
        let collected = self.collect_output();
        self.end_print_job();
        if matches!(self.tray, Tray::Kept { .. }) {
            self.report_notices();
        }
        let finished = self.with_capture(|capture, machine| capture.finish(machine));
        collected.and(finished)
    }
}
