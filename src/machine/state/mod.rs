//! Saved states: everything needed to resume a running DOS binary exactly.
//!
//! A Rust program is a future, which cannot be saved. A Rust program that started the binary is only waiting
//! for it to exit, so after a restore it waits for the restored binary instead.

mod chunks;
mod format;
mod history;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use format::{DRIVE, LARGEST_STATE, STATE};
pub(crate) use history::History;
pub(super) use timeline::Debugging;
pub(crate) use timeline::SharedObserver;

use super::{KeyQueue, Machine, announce_sound_blaster};
use crate::Error;
use crate::board::Board;
use crate::hardware::game_port::Pad;
use crate::vfs::{DRIVE_C, RestoreScope, SavedDrives, join, split_drive};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The limit on the total size of the files in one state or one stored drive.
pub(crate) const MAX_FILE_BYTES: u64 = 128 << 20;

/// The highest speed that the hotkeys reach.
const FASTEST_UNASKED_KHZ: u32 = 400_000;

/// The host folder or zip behind each drive, by drive number.
pub(crate) type Sources = BTreeMap<u8, String>;

#[derive(Serialize, Deserialize)]
pub(crate) struct State<'a> {
    board: Cow<'a, Board>,
    #[serde(rename = "typist")]
    key_queue: KeyQueue,
    pub drives: SavedDrives,
    /// The speed of the shell, should the binary start it.
    shell_khz: u32,
    pub sources: Sources,
    /// The CRC-32 of the program's file.
    #[serde(default)]
    pub program_checksum: Option<u32>,
    /// A hash of what the host knows the program's folder or zip by. Nobody else can guess it.
    #[serde(default)]
    pub source_id: Option<u64>,
}

impl State<'_> {
    /// Releases held keys and the gamepad, because the user will not be holding them when the state is loaded.
    pub fn release_keys(&mut self) {
        self.key_queue.release_all();
        if self.board.bus.devices.game_port.pad.is_some_and(|pad| pad != Pad::default()) {
            self.board.to_mut().bus.devices.game_port.pad = Some(Pad::default());
        }
    }

    /// The whole path of the running binary.
    pub fn program(&self) -> String {
        let name = || self.board.running_binary().unwrap_or_default();
        // Release 9d4b7c5 saved only its name, and started it in its own folder.
        self.board.binary_path().unwrap_or_else(|| join(&self.drives.current_folder(), &name()))
    }

    pub fn program_drive(&self) -> u8 {
        split_drive(&self.program()).0.unwrap_or(DRIVE_C)
    }

    fn is_valid(&self) -> bool {
        self.board.is_valid() && self.board.running_binary().is_some() && self.drives.is_valid()
    }
}

impl Machine {
    /// The name of the running binary that a Rust program started most recently.
    pub(crate) fn running_binary(&self) -> Option<String> {
        self.pc.view().board.running_binary()
    }

    /// The whole path of that binary, even if it has ended.
    pub(crate) fn binary_path(&self) -> Option<String> {
        self.pc.view().board.binary_path()
    }

    /// Calls `read` with the current state.
    pub(crate) fn with_state<T>(&self, read: impl FnOnce(State) -> T) -> Result<T, Error> {
        self.with_state_within(MAX_FILE_BYTES, read)
    }

    fn with_state_within<T>(&self, room: u64, read: impl FnOnce(State) -> T) -> Result<T, Error> {
        self.check_no_terminal()?;
        if self.running_binary().is_none() {
            if self.is_running() {
                return Err(Error::new("a built-in program cannot be saved; only a DOS program can"));
            }
            return Err(Error::new("no program is running"));
        }
        let system = &mut *self.pc.system();
        Ok(read(State {
            drives: system.peripherals.drive.save(room)?,
            board: Cow::Borrowed(&system.board),
            key_queue: self.key_queue.clone(),
            shell_khz: (system.cpu_hz / 1_000) as u32,
            sources: Sources::new(),
            program_checksum: None,
            source_id: None,
        }))
    }

    fn check_no_terminal(&self) -> Result<(), Error> {
        match self.terminal {
            Some(_) => Err(Error::new("a machine with --terminal has no states")),
            None => Ok(()),
        }
    }

    /// A very fast processor makes the host stall, so a state gets one only if the user has asked for it.
    pub(crate) fn check_speed_of(&self, state: &State) -> Result<(), Error> {
        let khz = state.board.bus.devices.pace.khz().max(state.shell_khz);
        if khz > FASTEST_UNASKED_KHZ.max(self.x86_khz()) {
            let mhz = khz.div_ceil(1_000);
            return Err(Error::new(format!("it runs at {mhz} MHz; to allow that, add --cpu-mhz {mhz}")));
        }
        Ok(())
    }

    /// Whether a Rust program would be lost if a state were restored.
    pub(crate) fn is_running_built_in(&self) -> bool {
        self.is_running() && self.pc.view().board.launch_depth() == 0
    }

    /// Resumes from `state`, and queues notices about the files it affected. After a failure the run goes on.
    pub(crate) fn restore(&mut self, state: State, scope: RestoreScope) -> Result<(), Error> {
        self.check_no_terminal()?;
        self.forget_past();
        let notices = self.pc.drive().restore(&state.drives, scope)?;
        let depth = self.pc.view().board.launch_depth();
        if depth == 0 || !self.is_running() {
            self.wait_for_binary(state.board.running_binary().unwrap_or_default());
        }
        let shared_depth = depth.min(state.board.launch_depth()).max(1);
        let earlier = self.pc.view().restored_depth.unwrap_or(shared_depth);
        self.pc.system().restored_depth = Some(shared_depth.min(earlier));
        let sizes = state.drives.written_sizes();
        self.restore_without_drives(state);
        if scope == RestoreScope::Missing {
            self.pc.with_dos(|dos| dos.follow_file_ends(&sizes));
        }
        self.add_notices(notices);
        Ok(())
    }

    /// Replaces the Rust program by one that waits for this binary to end.
    fn wait_for_binary(&mut self, name: String) {
        // The old future is dropped first, because dropping it may change the board.
        self.running = None;
        let pc = self.pc.clone();
        self.running = Some(Box::pin(async move { pc.resume(&name).await }));
        self.outcome = None;
        self.pc.system().has_failed = false;
    }

    /// Restoring everything but the drives is enough to preview the state's screen.
    pub(crate) fn restore_without_drives(&mut self, state: State) {
        let (system, program) = (&mut *self.pc.system(), state.program());
        let had_sound_blaster = system.board.bus.devices.has_sound_blaster();
        system.board.exchange(state.board.into_owned());
        system.board.assume_binary_path(program);
        system.cpu_hz = u64::from(state.shell_khz.max(1)) * 1_000;
        if system.board.bus.devices.has_sound_blaster() != had_sound_blaster {
            announce_sound_blaster(&mut system.environment, !had_sound_blaster);
        }
        self.key_queue = state.key_queue;
    }
}
