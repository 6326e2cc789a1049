//! The emulated state: one plain value, which can be cloned and serialised.

mod idle;
mod mouse;
mod processor;
mod speed;

pub use processor::{Interest, Observer, Verdict};

use crate::bios::{self, Bios, Equipment, rom, vector};
use crate::dos::Peripherals;
use crate::dos::console::ConsoleDriver;
use crate::dos::kernel::{Dos, Kernel};
use crate::dos::program::{Process, ProgramState, code_address, is_firmware};
use crate::hardware::Bus;
use crate::hardware::clock::Time;
use crate::hardware::cpu::{Cache, Cpu, FarPointer, Register::Sp, Segment::Ss, flags};
use crate::hardware::interrupts::MOUSE_LINE;
use idle::IdleDetector;
use serde::{Deserialize, Serialize};
use speed::Speed;

/// At the end of the vector table, as IBM's self-test has it. DOS brings a larger one.
const FIRST_STACK: FarPointer = FarPointer::new(0x30, 0x100);

#[derive(Clone, Serialize, Deserialize)]
pub struct Board {
    pub cpu: Cpu,
    pub bus: Bus,
    pub console: ConsoleDriver,
    /// DOS boots when a binary first needs it.
    pub(super) kernel: Option<Box<Kernel>>,
    /// Whether the processor is halted in the ROM's idle loop, so that a Rust program can run.
    pub(super) is_parked: bool,
    /// Whether the processor sleeps in a blocked service, which is retried after every event.
    pub(super) is_waiting: bool,
    /// When the processor did something that may have moved the next event.
    pub(super) attention_at: Time,
    /// The ROM's handlers of [`WAKING_VECTORS`], which can be emulated without the processor.
    #[serde(rename = "quiet_handlers")]
    rom_handlers: [FarPointer; 4],
    #[serde(default)]
    speed: Speed,
    #[serde(skip)]
    pub(super) cache: Cache,
    #[serde(skip)]
    pub(super) idle: IdleDetector,
}

const DOS_IDLE: u8 = 0x28;
/// If a resident program hooks one of these, the processor keeps running beside a Rust program.
const WAKING_VECTORS: [u8; 4] = [vector::TIMER, vector::KEYBOARD, vector::USER_TICK, DOS_IDLE];

impl Board {
    pub fn new(equipment: &Equipment) -> Self {
        let bus = bios::power_on(equipment);
        let mut board = Self {
            cpu: Cpu::new(equipment.processor),
            rom_handlers: WAKING_VECTORS.map(|number| bus.vector(number)),
            bus,
            console: ConsoleDriver::default(),
            kernel: None,
            is_parked: true,
            is_waiting: false,
            attention_at: Time::NEVER,
            speed: Speed::new(equipment.is_speed_fixed),
            cache: Cache::default(),
            idle: IdleDetector::default(),
        };
        board.reset_cpu();
        board
    }

    pub(super) fn reset_cpu(&mut self) {
        self.cpu.reset();
        self.cpu.set_pointer(Ss, Sp, FIRST_STACK);
        self.cpu.set_flag(flags::INTERRUPT, true);
        self.cpu.jump(rom::PARKED);
        self.cpu.is_halted = true;
    }

    pub fn bios(&mut self) -> Bios<'_> {
        Bios { bus: &mut self.bus }
    }

    /// Writes bytes to the screen through ANSI.SYS.
    pub fn show(&mut self, bytes: &[u8]) {
        let mut bios = Bios { bus: &mut self.bus };
        for &byte in bytes {
            self.console.ansi.write(&mut bios.screen(), byte);
        }
    }

    pub fn has_dos(&self) -> bool {
        self.kernel.is_some()
    }

    pub fn dos<'a>(&'a mut self, peripherals: &'a mut Peripherals) -> Dos<'a> {
        let kernel = self
            .kernel
            .get_or_insert_with(|| Box::new(Kernel::boot(&mut self.cpu, &mut self.bus, peripherals)));
        Dos { cpu: &mut self.cpu, bus: &mut self.bus, kernel, driver: &mut self.console, peripherals }
    }

    pub fn launch_depth(&self) -> usize {
        self.kernel.as_ref().map_or(0, |kernel| kernel.launch_depth())
    }

    /// The name of the binary that a Rust program has started last, unless that has ended or is in the shell.
    pub fn binary_path(&self) -> Option<String> {
        self.kernel.as_ref()?.binary_path()
    }

    pub fn assume_binary_path(&mut self, path: String) {
        if let Some(kernel) = &mut self.kernel {
            kernel.assume_binary_path(path);
        }
    }

    pub fn running_binary(&self) -> Option<String> {
        self.kernel.as_ref()?.running_binary()
    }

    /// The running processes. The innermost is last.
    pub fn processes(&self) -> &[Process] {
        self.kernel.as_ref().map_or(&[], |kernel| kernel.processes())
    }

    /// The binary that runs or waits, unless a Rust program has the machine.
    pub fn program_state(&self) -> Option<ProgramState> {
        let kernel = self.kernel.as_ref()?;
        let is_program = self.running_binary().is_some() || !is_firmware(&self.bus, code_address(&self.cpu));
        is_program.then(|| kernel.program_state(&self.cpu, &self.bus))
    }

    /// Whether a program has put its own handler in place of the BIOS's for the keyboard's interrupt.
    pub fn is_keyboard_hooked(&self) -> bool {
        !is_firmware(&self.bus, self.bus.vector(vector::KEYBOARD).linear())
            || self.kernel.as_ref().is_some_and(|kernel| kernel.has_client_handler(vector::KEYBOARD))
    }

    /// Replaces this board by a saved one, and returns it. Sound capture continues, and the video revision increases.
    pub fn exchange(&mut self, mut saved: Self) -> Self {
        let devices = &mut saved.bus.devices;
        devices.video.continue_from(&self.bus.devices.video);
        devices.listen(self.bus.devices.speaker.is_listening());
        devices.parallel.paper_used = self.bus.devices.parallel.paper_used;
        if let Some(kernel) = &mut saved.kernel {
            kernel.upgrade(&mut saved.bus);
        }
        std::mem::replace(self, saved)
    }

    /// Whether running it cannot panic or stall. A board from a file may hold any numbers.
    pub fn is_valid(&self) -> bool {
        let Bus { memory, devices } = &self.bus;
        let keeps_up = || self.cpu.is_halted || devices.is_recent(devices.pace.time_of(self.cpu.cycles));
        self.cpu.is_valid()
            && memory.is_valid()
            && devices.is_valid()
            && self.speed.is_valid()
            && keeps_up()
            && self.kernel.as_ref().is_none_or(|kernel| kernel.is_valid(memory))
    }

    pub fn now(&self) -> Time {
        self.bus.now()
    }

    /// Whether no x86 code is running or waiting, so that a Rust program can run.
    pub fn is_parked(&self) -> bool {
        self.is_parked && self.cpu.is_halted
    }

    /// Whether interrupts can be served without the processor, which allows any number of ticks in one step.
    pub fn bypasses_cpu(&self) -> bool {
        self.is_parked() && WAKING_VECTORS.map(|number| self.bus.vector(number)) == self.rom_handlers
    }

    /// Whether memory and the screen may change before the next event.
    pub fn is_computing(&self) -> bool {
        let is_about_to_wake = self.cpu.accepts_interrupts() && self.bus.devices.interrupts.has_request();
        (!self.cpu.is_halted && !self.idle.is_idle()) || is_about_to_wake
    }

    /// Whether a binary does nothing but poll the keyboard.
    pub fn is_polling_keys(&self) -> bool {
        let does_nothing = self.cpu.is_halted || self.idle.was_recently_idle();
        !self.is_parked() && does_nothing && self.kernel.as_ref().is_some_and(|kernel| kernel.is_polling())
    }

    /// The time of the board's next event. [`Self::advance`] must not pass it.
    pub fn next_event(&self) -> Time {
        let devices = &self.bus.devices;
        let tick = if self.bypasses_cpu() { Time::NEVER } else { devices.next_tick() };
        devices.next_event().min(tick).min(self.attention_at)
    }

    /// Brings the devices up to `to`, after the processor has run that far.
    pub fn advance(&mut self, to: Time) {
        if self.bypasses_cpu() {
            self.bios().advance(to);
        } else {
            self.bus.advance(to);
        }
    }

    /// Call this after an event, and after any external input: it wakes a blocked service.
    pub fn settle(&mut self) {
        let now = self.now();
        if self.attention_at <= now {
            self.attention_at = Time::NEVER;
        }
        self.apply_speed();
        if std::mem::take(&mut self.is_waiting) {
            self.cpu.is_halted = false;
            self.cpu.cycles = self.cpu.cycles.max(self.bus.devices.pace.cycle_at(now));
        }
        self.is_parked = self.cpu.is_halted && self.cpu.position() == rom::PARKED;
        self.deliver_mouse_report();
        self.note_external_change();
    }

    /// Call this after anything but the processor has written memory or a port, or pressed a key.
    pub fn note_external_change(&mut self) {
        self.is_parked &= self.cpu.is_halted;
        self.idle.reset(&self.cpu, &mut self.bus);
        let bypasses_cpu = self.bypasses_cpu();
        self.bus.devices.keyboard.is_paced = !bypasses_cpu;
        if bypasses_cpu {
            self.bus.devices.interrupts.lower(MOUSE_LINE);
            self.bios().serve_interrupts(0);
        } else {
            self.bus.devices.update_keyboard_irq();
        }
        self.bus.devices.needs_attention = false;
    }
}
