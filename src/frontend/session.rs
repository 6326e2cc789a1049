//! A machine with its captures attached: what every front end drives.

use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::state::{Sources, State};
use crate::machine::{Config, Input, Machine};
use crate::os::capture::Captures;
use crate::os::folder::read_file;
use crate::os::options::Options;
use crate::os::outputs;
use crate::os::shutdown::{self, ExitGuard, lock};
use crate::os::state_files;
use crate::os::streams::notify;
use crate::pc::{Catalog, HostFiles, Program};
use crate::programs::launch::program_for;
use crate::script::Recording;
use crate::vfs::{Memory, Mounts};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// A machine that is busy runs this long before the host has a look around.
const SLICE: Time = Time::from_millis(20);

pub struct Session {
    pub machine: Machine,
    captures: Arc<Mutex<Captures>>,
    /// Completes the captures on any ending that does not reach [`Self::finish`].
    _exit_guard: Option<ExitGuard>,
    recording: Option<Recording>,
    /// Samples for a live front end to play, if it asked for them.
    sound: Option<Vec<i16>>,
    /// Whether a live front end shows the machine's notices. Otherwise they go to standard error.
    pub is_attended: bool,
    pub sources: Sources,
    /// Set when a state is restored, for whoever keeps time with the machine.
    pub has_jumped: bool,
    /// Whether sound is computed though nobody hears it, since a state holds the speaker's motion.
    saves_states: bool,
}

/// Adds the files that `program` asks of the host, unless a script has brought them along.
/// A name that is no file on the host is left for the program to look for on its drive.
fn read_host_files(program: &Program, arguments: &[String], files: &mut HostFiles) -> Result<(), Error> {
    for name in program.host_files_named(arguments) {
        if !files.contains_key(name) && Path::new(name).is_file() {
            files.insert(name.into(), read_file(name).map_err(|cause| Error::file(name, &cause))?);
        }
    }
    Ok(())
}

pub fn power_on(config: &Config, mounts: Mounts, catalog: &Catalog) -> Result<Machine, Error> {
    let machine = Machine::with(config, Box::new(Memory::default()), catalog.clone());
    machine.pc().drive().attach(mounts)?;
    Ok(machine)
}

impl Session {
    /// Powers on and starts `command`: a program and its arguments, or nothing for a bare machine.
    pub fn start(
        options: &Options,
        config: &Config,
        mut mounts: Mounts,
        catalog: &Catalog,
        command: &[String],
    ) -> Result<Self, Error> {
        let mut config = config.clone();
        // This comes first, since a mistyped name must not cost anybody an earlier capture.
        if let Some((name, arguments)) = command.split_first() {
            let (program, arguments) = program_for(catalog, name, arguments)?;
            read_host_files(&program, &arguments, &mut config.host_files)?;
        }
        if options.record.is_some() && (config.is_batch || config.is_kiosk) {
            return Err(Error::usage("--record works with run, headless and serve"));
        }
        outputs::check_captures(options, command)?;
        if options.state.is_some() && config.is_kiosk {
            return Err(Error::usage("a kiosk has no --state; give an entry one in its settings"));
        }
        let state = options.state.as_deref().map(state_files::read).transpose()?;
        let mut sources = state_files::sources(options);
        let lend = |state| state_files::lend_drives(state, options, &mut mounts, &mut sources);
        let notices = state.as_ref().map(lend).transpose()?.unwrap_or_default();
        let mut recording = None;
        if options.record.is_some() {
            let (mut new, watched) = Recording::start(&config, command, mounts);
            if let Some(path) = &options.state {
                new.note_state(&std::path::absolute(path).unwrap_or_else(|_| path.clone()));
            }
            (recording, mounts) = (Some(new), watched);
        }
        let mut machine = power_on(&config, mounts, catalog)?;
        machine.add_notices(notices);
        if let Some((state, path)) = state.zip(options.state.as_deref()) {
            // Were it not listening, the speaker's saved motion would be dropped.
            machine.listen(true);
            machine.restore(state).map_err(state_files::naming(path))?;
        }
        let captures = Arc::new(Mutex::new(Captures::create(options)?));
        let abandoned = captures.clone();
        // A script with nothing to complete may simply die of a signal, and is spared the thread that watches.
        let ends_in_order =
            config.is_batch || shutdown::are_signals_normal() || !options.captures().is_empty();
        let finish = move || lock(&abandoned).finish(None).unwrap_or_else(notify);
        let _exit_guard = ends_in_order.then(|| ExitGuard::new(finish)).transpose()?;
        let mut session = Self {
            machine,
            captures,
            _exit_guard,
            recording,
            sound: None,
            is_attended: false,
            sources,
            has_jumped: false,
            saves_states: config.saves_states,
        };
        session.record(Recording::note_drive)?;
        if options.state.is_some() {
            // The command has brought its drives, and the state takes its place.
            session.boot(&[])?;
            session.note_jump();
        } else {
            session.boot(command)?;
        }
        Ok(session)
    }

    fn boot(&mut self, command: &[String]) -> Result<(), Error> {
        self.want_sound(self.sound.is_some());
        self.machine.serial_log = lock(&self.captures).serial_log.as_ref().map(|_| Vec::new());
        let Some((name, arguments)) = command.split_first() else { return Ok(()) };
        let (program, arguments) = program_for(&self.machine.pc().catalog(), name, arguments)?;
        self.machine.start(&program, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
        Ok(())
    }

    /// Carries on with another machine, whose captures follow the first one's.
    pub fn replace_machine(&mut self, machine: Machine, command: &[String]) -> Result<(), Error> {
        self.machine = machine;
        self.note_jump();
        self.boot(command)
    }

    fn note_jump(&mut self) {
        self.has_jumped = true;
        if let Some(gif) = &mut lock(&self.captures).gif {
            gif.restart_clock(self.machine.now());
        }
    }

    /// A state that is for a person has no key held down.
    pub fn save_state(&mut self, path: &Path, is_for_person: bool) -> Result<(), Error> {
        let bytes = self.machine.with_state(|mut state| {
            state.sources = self.sources.clone();
            if is_for_person {
                state.release_keys();
            }
            state.encode()
        })?;
        state_files::write(path, &bytes)
    }

    /// Puts the saved binary in place of what runs, for a person to go on with. The drives stay mounted.
    pub fn load_state(&mut self, path: &Path) -> Result<(), Error> {
        let mut state = state_files::read(path)?;
        state.release_keys();
        self.restore(state).map_err(state_files::naming(path))
    }

    pub fn restore(&mut self, state: State) -> Result<(), Error> {
        self.capture()?;
        self.machine.restore(state)?;
        self.note_jump();
        Ok(())
    }

    pub fn want_sound(&mut self, wanted: bool) {
        self.sound = wanted.then(|| self.take_sound());
        self.machine.listen(wanted || self.saves_states || lock(&self.captures).wav.is_some());
    }

    pub fn take_sound(&mut self) -> Vec<i16> {
        self.sound.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn input(&mut self, input: Input) -> Result<(), Error> {
        let now = self.machine.now();
        self.record(|recording| recording.note_input(now, &input))?;
        self.machine.input(input);
        Ok(())
    }

    /// Puts a script line that acts on the hardware into the recording.
    pub fn note_command(&mut self, line: &str) -> Result<(), Error> {
        let now = self.machine.now();
        self.record(|recording| recording.note(now, line))
    }

    /// Has the captures of picture and sound leave out what follows, or no longer.
    pub fn hide(&mut self, is_hidden: bool) {
        lock(&self.captures).is_hidden = is_hidden;
    }

    pub fn is_recorded(&self) -> bool {
        self.recording.is_some()
    }

    fn record(&mut self, note: impl FnOnce(&mut Recording)) -> Result<(), Error> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        note(recording);
        match &mut lock(&self.captures).recorder {
            Some(recorder) => recorder.store(recording),
            None => Ok(()),
        }
    }

    /// Fails when a signal asks for the end, so that every front end unwinds to [`Self::finish`].
    pub fn run_until(&mut self, end: Time) -> Result<(), Error> {
        loop {
            self.run_slice(end)?;
            if self.machine.now() >= end {
                return Ok(());
            }
        }
    }

    /// Runs towards `end`, but only a little beyond the next thing that happens.
    pub fn run_slice(&mut self, end: Time) -> Result<(), Error> {
        shutdown::check()?;
        let due = lock(&self.captures).next_due(self.machine.now());
        self.machine.run_until(end.min(due).min(self.machine.next_event() + SLICE));
        self.capture()
    }

    fn capture(&mut self) -> Result<(), Error> {
        self.record(Recording::note_drive)?;
        let samples = self.machine.take_sound();
        if let Some(sound) = &mut self.sound {
            sound.extend(&samples);
        }
        let sent = self.machine.serial_log.as_mut().map(std::mem::take).unwrap_or_default();
        if !self.is_attended {
            self.machine.take_notices().into_iter().for_each(notify);
        }
        let trace = self.machine.take_trace();
        lock(&self.captures).add(&self.machine, &samples, &sent, &trace)
    }

    /// Finishes, and returns how the run went. Its own failure comes before that of a capture.
    pub fn finish_with(self, status: Result<u8, Error>) -> Result<u8, Error> {
        let finished = self.finish();
        shutdown::verdict(status).and_then(|status| finished.map(|()| status))
    }

    /// Completes the capture files, all of them even if one fails.
    pub fn finish(mut self) -> Result<(), Error> {
        let captured = self.capture();
        let finished = lock(&self.captures).finish(Some(&self.machine));
        captured.and(finished)
    }
}
