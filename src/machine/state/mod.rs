//! Saved states: all that a running DOS binary needs in order to go on, bit for bit.
//!
//! A Rust program is a future, which cannot be saved. One that has started the binary only waits for its
//! end, so it can as well wait for that of a restored one.

mod format;
mod history;
#[cfg(test)]
mod tests;

pub(crate) use format::{DRIVE, LARGEST_STATE, STATE};
pub(crate) use history::History;

use super::{Machine, Typist};
use crate::Error;
use crate::board::Board;
use crate::vfs::SavedDrives;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Of the files in one state, or in one kept drive.
pub(crate) const MAX_FILE_BYTES: u64 = 128 << 20;

/// The folder or zip on the host that each drive is, by its number.
pub(crate) type Sources = BTreeMap<u8, String>;

#[derive(Serialize, Deserialize)]
pub(crate) struct State<'a> {
    board: Cow<'a, Board>,
    typist: Typist,
    drives: SavedDrives,
    /// The speed of the shell, should the binary start it.
    shell_khz: u32,
    pub sources: Sources,
}

impl State<'_> {
    /// For a person, who will not be holding the same keys when the state is loaded.
    pub fn release_keys(&mut self) {
        self.typist.let_go();
    }

    fn is_valid(&self) -> bool {
        self.board.is_valid() && self.board.running_binary().is_some() && self.drives.is_valid()
    }
}

impl Machine {
    /// The name of the binary that a Rust program has started last, while it has the machine.
    pub(crate) fn running_binary(&self) -> Option<String> {
        self.pc.view().board.running_binary()
    }

    /// Lends out the present state.
    pub(crate) fn with_state<T>(&self, look: impl FnOnce(State) -> T) -> Result<T, Error> {
        self.with_state_within(MAX_FILE_BYTES, look)
    }

    fn with_state_within<T>(&self, room: u64, look: impl FnOnce(State) -> T) -> Result<T, Error> {
        self.check_no_terminal()?;
        if self.running_binary().is_none() {
            return Err(Error::new(match self.is_running() {
                true => "a built-in program cannot be saved; only a DOS program can",
                false => "no program is running",
            }));
        }
        let system = &mut *self.pc.system();
        Ok(look(State {
            drives: system.peripherals.drive.save(room)?,
            board: Cow::Borrowed(&system.board),
            typist: self.typist.clone(),
            shell_khz: (system.cpu_hz / 1_000) as u32,
            sources: Sources::new(),
        }))
    }

    fn check_no_terminal(&self) -> Result<(), Error> {
        match self.terminal {
            Some(_) => Err(Error::new("a machine with --terminal has no states")),
            None => Ok(()),
        }
    }

    /// Whether a Rust program would be lost if a state were restored.
    pub(crate) fn is_running_built_in(&self) -> bool {
        self.is_running() && self.pc.view().board.launch_depth() == 0
    }

    /// Goes on from `state`, with notices of what has become of the files. A failure changes nothing.
    pub(crate) fn restore(&mut self, state: State) -> Result<(), Error> {
        self.check_no_terminal()?;
        let notices = self.pc.drive().restore(&state.drives)?;
        let depth = self.pc.view().board.launch_depth();
        if depth == 0 || !self.is_running() {
            // It goes first, since it may touch the board as it is dropped.
            self.running = None;
            let (pc, name) = (self.pc.clone(), state.board.running_binary().unwrap_or_default());
            self.running = Some(Box::pin(async move { pc.resume(&name).await }));
            self.outcome = None;
        }
        let shared_depth = depth.min(state.board.launch_depth()).max(1);
        let earlier = self.pc.view().restored_depth.unwrap_or(shared_depth);
        self.pc.system().restored_depth = Some(shared_depth.min(earlier));
        self.restore_without_drives(state);
        self.add_notices(notices);
        Ok(())
    }

    /// Takes on all of `state` but its drives, which is enough for a look at its screen.
    pub(crate) fn restore_without_drives(&mut self, state: State) {
        let system = &mut *self.pc.system();
        system.board.restore_from(state.board.into_owned());
        system.cpu_hz = u64::from(state.shell_khz.max(1)) * 1_000;
        self.typist = state.typist;
    }
}
