//! DOS 5.0. The tables that programs can read are in emulated memory ([`layout`]); the rest is [`Kernel`].
//!
//! A call never blocks and never runs x86 code. Instead it returns a [`CallError`], a stub in ROM does the
//! waiting or calls the handler, and the call is retried. So all of a binary's state is in the board.
//!
//! Authorities: the source of MS-DOS 4.0, and Ralf Brown's interrupt list.

mod arena;
mod calls;
mod console;
mod file_table;
mod interner;
mod labels;
mod layout;
mod line_input;
mod names;
mod process;
mod psp;
mod redirection;
mod rom;
mod services;
mod share_retry;
mod streams;
pub mod trace;

pub use calls::volume_serial;
pub use layout::current_psp;
pub use names::Device;
pub use process::shell_stub::SHELL_PATH;
pub use process::{Request, Termination};
pub use redirection::{Redirect, SavedHandle, Setting};
pub use rom::has_service;
pub use streams::{STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};

use super::Peripherals;
use super::console::ConsoleDriver;
use super::dpmi::{Dpmi, Host, Process};
use super::drive_log::LoggedDrives;
use super::drivers::Drivers;
use super::pool::Pool;
use super::program::{ProgramState, code_address, is_firmware, return_to_program};
use crate::bios::Bios;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer};
use crate::hardware::memory::Memory;
use crate::vfs::error::DosError;
use crate::vfs::{DirEntry, DosPath, FileId, ShortName, Stamp};
use interner::Interner;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// A program that only polls the keyboard for this many ticks is considered to be waiting for a key.
const LONG_POLLING: u32 = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kernel {
    /// The system file table, which the handles in each PSP index.
    files: Vec<Option<streams::OpenFile>>,
    /// The files recently used through FCBs, each with its owner's PSP. The most recent is last.
    fcb_files: Vec<(DosPath, FileId, u16)>,
    /// A search record or an FCB is too small for a path, so it stores numbers from these tables.
    folders: Interner<DosPath>,
    found_names: Interner<ShortName>,
    processes: process::Processes,
    allocation_strategy: u8,
    checks_break: bool,
    verifies: bool,
    last_error: Option<DosError>,
    /// Whether the current call is a retry.
    is_retry: bool,
    /// Whether the critical error handler has told the current call to fail.
    must_fail: bool,
    #[serde(default)]
    share_retry: share_retry::ShareRetry,
    /// SP before INT 23h, from which DOS tells whether the handler returned by IRET or RETF.
    stack_at_break: u16,
    is_break_pending: bool,
    /// The result from a program's own INT 16h handler.
    key_answer: Option<console::KeyAnswer>,
    /// Output that is queued for the console.
    unsent: VecDeque<u8>,
    /// The bytes already sent by a write to COM1 that had to wait.
    sent_so_far: usize,
    /// The bytes already read by a raw read from CON that had to wait.
    raw_input: Vec<u8>,
    line: line_input::LineInput,
    /// The number of consecutive character reads that have hit the end of the file.
    ends_met: u8,
    /// The tick since which the program has done nothing but poll the keyboard.
    polling_since: Option<u32>,
    pub drivers: Drivers,
    /// Whether Ctrl+S has stopped output until the next key.
    #[serde(default)]
    is_output_paused: bool,
    /// The volume labels that programs have made or deleted, by drive.
    #[serde(default)]
    labels: BTreeMap<u8, Option<DirEntry>>,
    #[serde(default)]
    pool: Pool,
    #[serde(default)]
    dpmi: Dpmi,
}

/// The kernel, with the parts of the board that a call needs.
pub struct Dos<'a> {
    pub cpu: &'a mut Cpu,
    pub bus: &'a mut Bus,
    pub kernel: &'a mut Kernel,
    pub driver: &'a mut ConsoleDriver,
    pub peripherals: &'a mut Peripherals,
}

/// Why a call did not complete.
#[derive(Debug)]
enum CallError {
    Error(DosError),
    /// An error that goes to the program's INT 24h handler first, with the drive and whether it was a write.
    Critical(DosError, u8, bool),
    /// Retry after the next event.
    Wait,
    /// Retry after this stub has run.
    RunStub(FarPointer),
    /// Ctrl+C.
    Break,
    Unsupported,
    /// A batch job's standard output has been closed.
    BrokenPipe,
    NoMoreInput,
}

impl From<DosError> for CallError {
    fn from(error: DosError) -> Self {
        Self::Error(error)
    }
}

type CallResult<T = ()> = Result<T, CallError>;

impl Kernel {
    pub fn boot(cpu: &mut Cpu, bus: &mut Bus, peripherals: &mut Peripherals) -> Self {
        let mut kernel = Self::default();
        let mut dos =
            Dos { cpu, bus, kernel: &mut kernel, driver: &mut ConsoleDriver::default(), peripherals };
        rom::install(dos.bus, dos.cpu.is_486());
        dos.init_tables();
        dos.open_standard_files();
        dos.start_root_process();
        kernel
    }

    pub fn is_valid(&self, memory: &Memory) -> bool {
        self.drivers.is_valid(memory)
            && self.line.is_valid()
            && self.processes.is_valid()
            && self.pool.is_valid()
            && self.dpmi.is_valid()
    }

    /// Converts what a state of an earlier release holds in another form.
    pub fn upgrade(&mut self, bus: &mut Bus) {
        self.drivers.upgrade(&mut self.pool, bus);
    }

    /// The innermost program. Within a call, its CS:IP, stack and flags are those that the call returns to.
    pub fn program_state(&self, cpu: &Cpu, bus: &Bus) -> ProgramState {
        let caller = (!cpu.is_protected() && is_firmware(bus, code_address(cpu)))
            .then(|| self.dpmi.waiting_client(cpu, bus).or_else(|| return_to_program(*cpu, bus)));
        ProgramState { cpu: caller.flatten().unwrap_or(*cpu), process: self.processes().last().copied() }
    }

    /// Whether a DPMI client has a handler for this interrupt.
    pub fn has_client_handler(&self, vector: u8) -> bool {
        self.dpmi.has_handler(vector)
    }

    pub fn is_polling(&self) -> bool {
        self.polling_since.is_some()
    }

    /// Whether a program that polls the keyboard at tick `ticks` has polled long enough to count as waiting.
    pub fn has_long_polled(&mut self, ticks: u32) -> bool {
        ticks.wrapping_sub(*self.polling_since.get_or_insert(ticks)) >= LONG_POLLING
    }
}

impl Dos<'_> {
    fn bios(&mut self) -> Bios<'_> {
        Bios { bus: self.bus }
    }

    fn dpmi_host(&mut self) -> Host<'_> {
        let process = Process { psp: self.psp(), transfer_address: self.transfer_address() };
        let Kernel { dpmi, pool, .. } = self.kernel;
        Host { cpu: self.cpu, bus: self.bus, dpmi, pool, log: &mut self.peripherals.log, process }
    }

    fn drives(&mut self) -> LoggedDrives<'_> {
        LoggedDrives(self.peripherals)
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

    /// Writes a zero-terminated string.
    fn set_text(&mut self, at: FarPointer, text: &[u8]) {
        self.set_bytes(at, &[text, &[0]].concat());
    }

    fn spend(&mut self, cycles: u64) {
        self.cpu.cycles += cycles;
    }

    /// Tells idle detection that state has changed outside memory and the devices.
    fn note_progress(&mut self) {
        self.bus.devices.note_side_effect();
        self.kernel.polling_since = None;
    }
}
