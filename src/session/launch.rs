//! All that describes a machine to be started, and how it is powered on.

use super::{Capture, Host, Options, Persistence, diskettes, saved_drives};
use crate::Error;
use crate::machine::state::Sources;
use crate::machine::{Config, ConsoleKind, Machine};
use crate::pc::{Catalog, HostFiles, ProgramSettings};
use crate::programs::launch::program_for;
use crate::vfs::{DRIVE_C, FileFilter, Layered, Memory, Mounts, RestoreScope};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct Launch {
    pub options: Options,
    /// A program and its arguments, or nothing for a bare machine.
    pub command: Vec<String>,
    pub settings: ProgramSettings,
    /// The console, if it is not the one that the options give.
    pub console: Option<ConsoleKind>,
    /// Drives in memory that a script has filled, by drive number.
    pub layout: BTreeMap<u8, Memory>,
    /// These stand in for the host's files of the same names.
    pub host_files: HostFiles,
    /// The folder of the script that all this comes from.
    pub folder: PathBuf,
    /// If set, all writes go to memory, except those to these files in the root of C:.
    pub write_only: Option<Vec<String>>,
    /// Sound is computed even if nobody listens: a state includes its waveform, and a check of tones needs it.
    pub needs_sound: bool,
    /// A gamepad is plugged in at power-on, when programs look for a joystick.
    pub has_pad: bool,
    /// Which of its files the state in the options puts on a kept drive.
    pub restore_scope: RestoreScope,
    /// The files of C: that the program may not read.
    pub private_files: Option<FileFilter>,
}

impl Launch {
    pub fn new(options: Options, command: Vec<String>) -> Self {
        Self { options, command, ..Self::default() }
    }

    /// Opens the drives.
    pub fn mounts(&self, host: &dyn Host) -> Result<Mounts, Error> {
        self.mounts_for(&self.options, host)
    }

    fn open_drives(&self, options: &Options, host: &dyn Host) -> Result<Mounts, Error> {
        let mut mounts = Mounts { start: options.cd.clone(), ..Mounts::default() };
        if !options.diskettes.is_empty() {
            diskettes::mount(options, host, &mut mounts)?;
        }
        if !self.layout.contains_key(&DRIVE_C) && !options.has_diskettes_c() {
            let writes = if options.is_drive_fixture { Persistence::Nothing } else { options.persistence };
            mounts.storages.insert(DRIVE_C, host.open_drive(DRIVE_C, options.drive.as_deref(), writes)?);
        }
        for (drive, path) in &options.mount {
            mounts.storages.insert(*drive, host.open_drive(*drive, Some(path), options.persistence)?);
        }
        for (drive, memory) in &self.layout {
            mounts.storages.insert(*drive, Box::new(memory.clone()));
        }
        Ok(mounts)
    }

    pub(super) fn mounts_for(&self, options: &Options, host: &dyn Host) -> Result<Mounts, Error> {
        let mut mounts = self.open_drives(options, host)?;
        if diskettes::separate_copies(options, host, &mounts)? {
            mounts = self.open_drives(options, host)?;
        }
        let Some(kept) = &self.write_only else { return Ok(mounts) };
        Ok(mounts.wrapped(|drive, storage| {
            let kept = if drive == DRIVE_C { kept.clone() } else { Vec::new() };
            Box::new(Layered::new(storage, Box::new(Memory::default())).writing_through(kept))
        }))
    }

    /// Returns the machine, with its state restored but no program started, and its drives' host paths.
    pub(super) fn power_on(
        &self,
        host: &dyn Host,
        catalog: &Catalog,
        capture: Option<&mut (dyn Capture + 'static)>,
    ) -> Result<(Machine, Sources), Error> {
        let mut mounts = self.mounts(host)?;
        let config = self.config(host, catalog)?;
        let state = self.options.state.as_deref().map(|path| host.read_state(path)).transpose()?;
        let mut sources = self.sources(host);
        let mut notices = Vec::new();
        if let Some((state, path)) = state.as_ref().zip(self.options.state.as_deref()) {
            let is_drive_named = self.options.drive.is_some() && !self.options.is_drive_default;
            let drive_c =
                is_drive_named || self.options.has_diskettes_c() || self.layout.contains_key(&DRIVE_C);
            let named = saved_drives::Named { program: !self.command.is_empty(), drive_c };
            let mounted = saved_drives::mount(named, state, host, &mut mounts, &mut sources);
            notices = mounted.map_err(|error| error.context(path.display()).into_usage())?;
        }
        if let Some(capture) = capture {
            mounts = capture.prepare(&self.options, &self.command, &config, mounts)?;
        }
        let mut machine = Machine::with(&config, Box::new(Memory::default()), catalog.clone());
        machine.attach(mounts)?;
        machine.drives().private_files.clone_from(&self.private_files);
        machine.add_notices(notices.clone());
        if let Some((state, path)) = state.zip(self.options.state.as_deref()) {
            // A machine that nobody listens to would drop the saved waveform.
            machine.listen(true);
            let hints = String::from_iter(notices.iter().map(|notice| format!("\n{notice}")));
            let restored =
                machine.check_speed_of(&state).and_then(|()| machine.restore(state, self.restore_scope));
            restored.map_err(|error| Error::usage(format!("{}: {error}{hints}", path.display())))?;
        }
        Ok((machine, sources))
    }

    /// Also reads the host files that the program's arguments name. A name that is no file on the host is
    /// left for the program to look for on its drive.
    fn config(&self, host: &dyn Host, catalog: &Catalog) -> Result<Config, Error> {
        let mut config = self.options.config();
        config.console = self.console.unwrap_or(config.console);
        config.settings = self.settings.clone();
        config.host_files = self.host_files.clone();
        let Some((name, arguments)) = self.command.split_first() else { return Ok(config) };
        let (program, arguments) = program_for(catalog, name, arguments)?;
        for name in program.host_files_named(&arguments) {
            if !config.host_files.contains_key(name) && host.is_file(name.as_ref()) {
                let bytes = host.read(name.as_ref()).map_err(|cause| Error::file(name, &cause))?;
                config.host_files.insert(name.into(), bytes);
            }
        }
        Ok(config)
    }

    pub(super) fn sources(&self, host: &dyn Host) -> Sources {
        let source = |(drive, path)| Some((drive, host.real_path(path)?.to_str()?.into()));
        self.options.drives().filter_map(source).collect()
    }
}
