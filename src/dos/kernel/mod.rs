//! DOS 5.0. What programs may look at lies in their memory, as [`layout`] has it; the rest is [`Kernel`].
//!
//! A call never waits and never runs x86 code. It gives up with a [`Trouble`] instead, a stub in ROM does
//! what is needed, and the call is made again. So all of a binary's state is in the board.
//!
//! Authorities: the source of MS-DOS 4.0, and Ralf Brown's interrupt list.

mod arena;
mod calls;
mod console;
mod layout;
mod line_input;
mod names;
mod numbering;
mod process;
mod psp;
mod redirection;
mod rom;
mod services;
mod streams;
pub mod trace;

pub use calls::volume_serial;
pub use names::Device;
pub use process::shell_stub::SHELL_PATH;
pub use process::{Request, Termination};
pub use redirection::{Redirect, SavedHandle, Setting};
pub use rom::has_service;
pub use streams::{STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};

use super::console::ConsoleDriver;
use super::drivers::Drivers;
use super::peripherals::Peripherals;
use crate::bios::Bios;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer};
use crate::hardware::memory::Memory;
use crate::vfs::error::DosError;
use crate::vfs::{DosDrives, DosPath, FileId, ShortName, Stamp};
use numbering::Numbering;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// After so many ticks of asking for keys and doing nothing else, a program is taken to want one.
const LONG_POLLING: u32 = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kernel {
    /// The system file table, which the handles in each PSP index.
    files: Vec<Option<streams::OpenFile>>,
    /// The files that FCBs have used of late, each with the PSP that did, the latest last.
    fcb_files: Vec<(DosPath, FileId, u16)>,
    /// A search and an FCB have room only for the numbers of these.
    folders: Numbering<DosPath>,
    found_names: Numbering<ShortName>,
    processes: process::Processes,
    allocation_strategy: u8,
    checks_break: bool,
    verifies: bool,
    last_error: Option<DosError>,
    /// Whether the call in hand has been made before, and had to give up.
    is_retry: bool,
    /// Whether the handler of critical errors has told the call in hand to fail.
    must_fail: bool,
    /// SP before INT 23h, by which DOS sees how the handler has returned.
    stack_at_break: u16,
    is_break_pending: bool,
    /// What INT 16h has answered, while a program has hooked it.
    key_answer: Option<console::KeyAnswer>,
    /// Output on its way to the console, which takes its time over it.
    unsent: VecDeque<u8>,
    /// Of a write to COM1 that has had to wait.
    sent_so_far: usize,
    /// Of a read from CON in raw mode that has had to wait.
    raw_input: Vec<u8>,
    line: line_input::LineInput,
    /// How often in a row a call for a character has met the end of its file.
    ends_met: u8,
    /// The tick since which the program has only asked for keys.
    polling_since: Option<u32>,
    pub drivers: Drivers,
}

/// DOS at work on a board.
pub struct Dos<'a> {
    pub cpu: &'a mut Cpu,
    pub bus: &'a mut Bus,
    pub kernel: &'a mut Kernel,
    pub driver: &'a mut ConsoleDriver,
    pub peripherals: &'a mut Peripherals,
}

/// Why a call has not simply finished.
#[derive(Debug)]
enum Trouble {
    Error(DosError),
    /// An error that the program's INT 24h hears of first, with the drive and whether it was a write.
    Critical(DosError, u8, bool),
    /// To be made again when something has happened.
    Wait,
    /// To be made again after this stub has run.
    Detour(FarPointer),
    /// Ctrl+C.
    Break,
    Unsupported,
    /// Nobody reads a batch job's output any more.
    Unheard,
    NoMoreInput,
}

impl From<DosError> for Trouble {
    fn from(error: DosError) -> Self {
        Self::Error(error)
    }
}

type Call<T = ()> = Result<T, Trouble>;

impl Kernel {
    pub fn boot(cpu: &mut Cpu, bus: &mut Bus, peripherals: &mut Peripherals) -> Self {
        let mut kernel = Self::default();
        let mut dos =
            Dos { cpu, bus, kernel: &mut kernel, driver: &mut ConsoleDriver::default(), peripherals };
        rom::install(dos.bus);
        dos.lay_out_tables();
        dos.open_standard_files();
        dos.start_root_process();
        kernel
    }

    pub fn is_valid(&self, memory: &Memory) -> bool {
        self.drivers.is_valid(memory) && self.line.is_valid() && self.processes.is_valid()
    }

    pub fn is_polling(&self) -> bool {
        self.polling_since.is_some()
    }

    /// For a program that asks for a key when the clock shows `ticks`.
    pub fn has_long_polled(&mut self, ticks: u32) -> bool {
        ticks.wrapping_sub(*self.polling_since.get_or_insert(ticks)) >= LONG_POLLING
    }
}

impl Dos<'_> {
    fn bios(&mut self) -> Bios<'_> {
        Bios { bus: self.bus }
    }

    fn drives(&mut self) -> DosDrives<'_> {
        self.peripherals.drive.dos()
    }

    fn stamp(&mut self) -> Stamp {
        self.bios().date_time().into()
    }

    fn byte(&self, at: FarPointer) -> u8 {
        self.bus.peek(at.linear())
    }

    fn word(&self, at: FarPointer) -> u16 {
        self.bus.peek_word(at.linear())
    }

    fn far_pointer(&self, at: FarPointer) -> FarPointer {
        self.bus.peek_pointer(at.linear())
    }

    fn bytes<const LENGTH: usize>(&self, at: FarPointer) -> [u8; LENGTH] {
        std::array::from_fn(|offset| self.byte(at.plus(offset as u16)))
    }

    /// The bytes before `end`, or the first `most`.
    fn bytes_before(&self, end: u8, at: FarPointer, most: u16) -> Vec<u8> {
        (0..most).map(|offset| self.byte(at.plus(offset))).take_while(|&byte| byte != end).collect()
    }

    fn set_byte(&mut self, at: FarPointer, byte: u8) {
        self.bus.poke(at.linear(), byte);
    }

    fn set_word(&mut self, at: FarPointer, word: u16) {
        self.bus.poke_word(at.linear(), word);
    }

    fn set_far_pointer(&mut self, at: FarPointer, pointer: FarPointer) {
        self.bus.poke_pointer(at.linear(), pointer);
    }

    fn set_bytes(&mut self, at: FarPointer, bytes: &[u8]) {
        self.bus.poke_bytes(at.linear(), bytes);
    }

    /// With a zero after it.
    fn set_text(&mut self, at: FarPointer, text: &[u8]) {
        self.set_bytes(at, &[text, &[0]].concat());
    }

    fn spend(&mut self, cycles: u64) {
        self.cpu.cycles += cycles;
    }

    /// Says that something has changed which is neither in memory nor in a device.
    fn note_progress(&mut self) {
        self.bus.devices.note_side_effect();
        self.kernel.polling_since = None;
    }
}
