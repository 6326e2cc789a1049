//! Saving and loading states, as bytes and in the library.

use super::library::{KeptState, Package, Slot};
use super::{Host, Session, saved_drives};
use crate::Error;
use crate::checksum::checksum;
use crate::machine::state::{Sources, State};
use crate::vfs::{DRIVE_C, Drives, RestoreScope, split_drive};

fn in_library(cause: std::io::Error) -> Error {
    Error::file("the library", &cause)
}

/// The package that a drive is.
pub fn package_on(host: &dyn Host, drives: &Drives, sources: &Sources, drive: u8) -> Result<Package, Error> {
    if let Some(name) = drives.package(drive) {
        return host.library()?.package(&name).map_err(in_library);
    }
    host.package(
        sources.get(&drive).ok_or_else(|| Error::new("the program is in no folder or zip"))?.as_ref(),
    )
}

impl Session {
    /// With `releases_keys`, no key is down in the state, as suits one that a person will load.
    pub fn save_state(&mut self, releases_keys: bool) -> Result<Vec<u8>, Error> {
        let program = self.machine.binary_path().and_then(|path| self.machine.drives().read(&path).ok());
        let source = self.sources.get(&self.program_drive());
        self.machine.with_state(|mut state| {
            state.sources = self.sources.clone();
            state.program_checksum = program.as_deref().map(checksum);
            state.source_id = source.and_then(|source| saved_drives::source_id(&*self.host, source));
            if releases_keys {
                state.release_keys();
            }
            state.encode()
        })
    }

    /// Puts the saved binary in place of what runs, unless it is another package's.
    pub fn load_state(&mut self, state: State) -> Result<(), Error> {
        self.load_state_with(state, RestoreScope::All)
    }

    /// Like [`Self::load_state`], but kept files that are newer stay. Rewinding undoes it.
    pub(super) fn continue_from(&mut self, state: State) -> Result<(), Error> {
        self.add_checkpoint().ok();
        self.load_state_with(state, RestoreScope::Needed)
    }

    fn load_state_with(&mut self, state: State, scope: RestoreScope) -> Result<(), Error> {
        saved_drives::check(&mut self.machine.drives(), &state, &*self.host, &self.sources)?;
        self.machine.check_speed_of(&state)?;
        self.restore(state, scope)
    }

    /// Like [`Self::load_state`], for a user who is playing. Rewinding undoes it.
    pub fn load_state_undoably(&mut self, state: State) -> Result<(), Error> {
        self.check_can_go_back()?;
        // A machine that cannot be saved can still be replaced.
        self.add_checkpoint().ok();
        self.load_state(state)
    }

    fn program_drive(&self) -> u8 {
        self.machine.binary_path().and_then(|path| split_drive(&path).0).unwrap_or(DRIVE_C)
    }

    /// The package that the program is in.
    pub fn package(&self) -> Result<Package, Error> {
        let drive = self.program_drive();
        package_on(&*self.host, &self.machine.drives(), &self.sources, drive)
    }

    /// The host folder that the program's package is, if it is one.
    pub(super) fn package_folder(&self) -> Option<&String> {
        let drive = self.program_drive();
        self.sources.get(&drive).filter(|_| self.machine.drives().package(drive).is_none())
    }

    /// If a drive is the new edition of a package that has kept files: that drive's package, and the earlier one.
    /// It gives them only for the first few starts, so call it once for each.
    pub fn take_offer(&self) -> Option<(Package, Package)> {
        let drives = self.machine.drives();
        drives.drives().into_iter().filter_map(|drive| drives.package(drive)).find_map(|name| {
            let mut package = self.host.library().ok()?.package(&name).ok()?;
            package.take_offer().map(|earlier| (package, earlier))
        })
    }

    /// Adds a state to those of the program's title.
    pub fn save_in_slot(&mut self, slot: Slot) -> Result<KeptState, Error> {
        let bytes = self.save_state(true)?;
        self.package()?
            .save_state(&self.machine.binary_path().unwrap_or_default(), slot, &bytes)
            .map_err(in_library)
    }

    /// The state that the user has last saved of the program's title, and true. If it has none, the newest of its package, and false.
    pub fn newest_state(&self) -> Result<Option<(KeptState, bool)>, Error> {
        let program = self.machine.binary_path().unwrap_or_default();
        let mut states = self.package()?.states().map_err(in_library)?;
        states.retain(|state| state.slot != Slot::Continue);
        let own = states.iter().rfind(|state| state.is_of(&program)).map(|state| (state.clone(), true));
        Ok(own.or_else(|| {
            states.into_iter().max_by_key(|state| state.date.to_string()).map(|state| (state, false))
        }))
    }

    pub fn load_from_library(&mut self, state: &KeptState) -> Result<(), Error> {
        let package = self.package()?;
        let loaded = self.load_state_undoably(package.decode_state(state)?);
        loaded.map_err(|error| error.context(package.describe_state(&state.location)))
    }
}
