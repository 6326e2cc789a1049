//! All that describes a machine to be started, and how it is powered on.

use super::{Capture, Host, Options, Persistence};
use crate::Error;
use crate::machine::state::{Sources, State};
use crate::machine::{Config, ConsoleKind, Machine};
use crate::pc::{Catalog, HostFiles, ProgramSettings};
use crate::programs::launch::program_for;
use crate::vfs::{DRIVE_C, Layered, Location, Memory, Mounts, drive_letter};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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
    /// A state includes the speaker's waveform, so sound is computed even if nobody listens.
    pub saves_states: bool,
}

impl Launch {
    pub fn new(options: Options, command: Vec<String>) -> Self {
        Self { options, command, ..Self::default() }
    }

    /// Opens the drives.
    pub fn mounts(&self, host: &dyn Host) -> Result<Mounts, Error> {
        self.mounts_for(&self.options, host)
    }

    pub(super) fn mounts_for(&self, options: &Options, host: &dyn Host) -> Result<Mounts, Error> {
        let mut mounts = Mounts { start: options.cd.clone(), ..Mounts::default() };
        if !self.layout.contains_key(&DRIVE_C) {
            let writes = if options.is_drive_fixture { Persistence::Nothing } else { options.persistence };
            mounts.storages.insert(DRIVE_C, host.open_drive(DRIVE_C, options.drive.as_deref(), writes)?);
        }
        for (drive, path) in &options.mount {
            mounts.storages.insert(*drive, host.open_drive(*drive, Some(path), options.persistence)?);
        }
        for (drive, memory) in &self.layout {
            mounts.storages.insert(*drive, Box::new(memory.clone()));
        }
        let Some(kept) = &self.write_only else { return Ok(mounts) };
        Ok(mounts.wrapped(|drive, storage| {
            let kept = if drive == DRIVE_C { kept.clone() } else { Vec::new() };
            Box::new(Layered::new(storage, Box::new(Memory::default())).keeping(kept))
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
        if let Some(state) = &state {
            notices = self.mount_saved_drives(state, host, &mut mounts, &mut sources)?;
        }
        if let Some(capture) = capture {
            mounts = capture.prepare(&self.options, &self.command, &config, mounts)?;
        }
        let mut machine = Machine::with(&config, Box::new(Memory::default()), catalog.clone());
        machine.drives().attach(mounts)?;
        machine.add_notices(notices);
        if let Some((state, path)) = state.zip(self.options.state.as_deref()) {
            // A speaker that nobody listens to would drop the saved waveform.
            machine.listen(true);
            machine.restore(state).map_err(|error| error.context(path.display()).into_usage())?;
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

    fn sources(&self, host: &dyn Host) -> Sources {
        let source = |(drive, path)| Some((drive, host.real_path(path)?.to_str()?.into()));
        self.options.drives().filter_map(source).collect()
    }

    /// Mounts the folders and zips of `state` where the user has named none, and returns notices about them.
    /// The state may be a stranger's, so they are only read.
    fn mount_saved_drives(
        &self,
        state: &State,
        host: &dyn Host,
        mounts: &mut Mounts,
        sources: &mut Sources,
    ) -> Result<Vec<String>, Error> {
        let mut notices = Vec::new();
        for (&drive, source) in &state.sources {
            if sources.get(&drive) == Some(source) || self.is_named_by_user(drive, host, mounts) {
                continue;
            }
            let path = Path::new(source);
            let letter = drive_letter(drive);
            let name = source.replace(char::is_control, "?");
            if host.real_path(path).is_none() || !host.is_package(path) {
                notices.push(format!(
                    "{letter}: was {name}, which is not here; name the program's folder or zip"
                ));
                continue;
            }
            notices.push(format!("{letter}: is {name}; changes are kept only if you name it"));
            mounts.storages.insert(drive, host.open_drive(drive, Some(path), Persistence::Nothing)?);
            sources.insert(drive, source.clone());
        }
        Ok(notices)
    }

    fn is_named_by_user(&self, drive: u8, host: &dyn Host, mounts: &mut Mounts) -> bool {
        let Some(storage) = mounts.storages.get_mut(&drive) else { return false };
        match &self.options.drive {
            _ if drive != DRIVE_C => true,
            Some(path) => Some(path) != host.data_folder().as_ref(),
            None => storage.names(&Location::default()).is_ok_and(|names| !names.is_empty()),
        }
    }
}
