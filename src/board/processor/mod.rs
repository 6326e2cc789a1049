//! Running the processor: delivering interrupts to it, and performing the services that it requests.

mod door_sleep;
mod faults;
mod firmware;
mod mode_switch;
mod observed;
mod report;

pub use observed::{Interest, Observer, Verdict};

use super::Board;
use crate::bios::rom;
use crate::dos::Peripherals;
use crate::dos::frame::{Location, Served};
use crate::dos::kernel;
use crate::hardware::clock::Time;
use crate::hardware::cpu::{self, Limits, Register::Ax, Stop, flags};

impl Board {
    /// Runs the processor up to `until`, which is no later than the next event. If it does something that
    /// may change the next event, it stops there, and that moment is the next event.
    pub fn run(&mut self, until: Time, peripherals: &mut Peripherals) {
        if self.attention_at != Time::NEVER {
            return;
        }
        let deadline = self.bus.devices.pace.cycle_at(until);
        while self.is_awake() && self.cpu.cycles < deadline {
            if self.run_piece(deadline, false, peripherals) {
                return;
            }
        }
    }

    /// Returns whether the processor has done something that is the next event. See [`Limits`] for `is_slow`.
    #[inline(always)]
    fn run_piece(&mut self, deadline: u64, is_slow: bool, peripherals: &mut Peripherals) -> bool {
        match self.run_and_serve(deadline, is_slow, peripherals) {
            Served::Done | Served::Query => {}
            Served::Wait => self.sleep(),
            Served::Fatal(error) => self.crash(&error, peripherals),
        }
        let is_event =
            self.bus.devices.needs_attention || (self.cpu.is_halted && self.cpu.position() == rom::PARKED);
        if is_event {
            self.cpu.cycles += std::mem::take(&mut self.bus.devices.wait_states);
            self.bus.update_a20_gate();
            self.attention_at = self.bus.devices.pace.time_of(self.cpu.cycles).max(self.now());
        }
        is_event
    }

    /// Runs the processor until it stops, and deals with the reason.
    fn run_and_serve(&mut self, deadline: u64, is_slow: bool, peripherals: &mut Peripherals) -> Served {
        let interrupt = self.take_interrupt();
        if let Some(vector) = interrupt
            && self.has_dos()
            && let Some(served) = self.dos(peripherals).offer_interrupt(vector)
        {
            return served;
        }
        match self.run_cpu(deadline, interrupt, is_slow) {
            Stop::Deadline | Stop::Attention => Served::Done,
            Stop::Repeated => {
                self.idle.note_repetition(&self.cpu, &mut self.bus);
                Served::Done
            }
            Stop::ProtectedMode => {
                self.review_speed();
                Served::Done
            }
            Stop::Service(number) => self.serve(number, peripherals),
            Stop::Halt if self.cpu.flag(flags::INTERRUPT) => Served::Done,
            Stop::Halt => self.halted_for_ever(),
            Stop::NullJump(origin) => self.null_jump(origin),
            Stop::NullVector(number) => self.null_vector(number),
            Stop::Unsupported(feature) => faults::unsupported(Location::of(&self.cpu), feature),
            Stop::NoX87(at) => faults::no_x87(at),
            Stop::Shutdown(exception) => faults::shutdown(Location::of(&self.cpu), exception),
        }
    }

    /// A halted processor's cycles catch up with the clock when an interrupt comes for it.
    fn is_awake(&mut self) -> bool {
        let devices = &self.bus.devices;
        if self.cpu.is_halted {
            if !self.cpu.accepts_interrupts() || !devices.interrupts.has_request() {
                return false;
            }
            self.cpu.cycles = self.cpu.cycles.max(devices.pace.cycle_at(devices.now()));
        }
        true
    }

    fn run_cpu(&mut self, deadline: u64, interrupt: Option<u8>, is_slow: bool) -> Stop {
        let (deadline, loop_start) = match interrupt {
            // Taking the interrupt may bring the next event nearer.
            Some(_) => (0, None),
            None => self.idle.plan(&mut self.cpu, &mut self.bus, deadline),
        };
        let interrupt_pending = self.bus.devices.interrupts.has_request();
        let limits = Limits { deadline, interrupt, interrupt_pending, loop_start, is_slow };
        cpu::run(&mut self.cpu, &mut self.cache, &mut self.bus.memory, &mut self.bus.devices, &limits)
    }

    fn take_interrupt(&mut self) -> Option<u8> {
        let devices = &mut self.bus.devices;
        if !self.cpu.accepts_interrupts() || !devices.interrupts.has_request() {
            return None;
        }
        // Ticks that came while the request waited are lost, and the next one is an event again.
        devices.advance_to_cycle(self.cpu.cycles);
        devices.catch_up();
        let vector = devices.acknowledge_interrupt();
        devices.needs_attention = true;
        self.is_parked = false;
        self.is_waiting = false;
        self.idle.reset(&self.cpu, &mut self.bus);
        vector
    }

    fn serve(&mut self, number: u8, peripherals: &mut Peripherals) -> Served {
        // The request's first cycle is known to lie before the next event.
        self.bus.devices.advance_to_cycle(self.cpu.cycles - u64::from(cpu::SERVICE_CYCLES));
        let (revision, ax) = (self.bus.devices.revision(), self.cpu[Ax]);
        let served = if kernel::has_service(number) && self.has_dos() {
            self.dos(peripherals).serve(number)
        } else {
            self.serve_firmware(number, peripherals)
        };
        self.review_speed();
        if served == Served::Query {
            self.idle.has_polled |= self.bus.devices.revision() == revision;
        } else {
            self.bus.devices.note_side_effect();
        }
        // The stub has not been told to repeat its request, so it returns when the processor wakes.
        let is_finished = matches!(served, Served::Done | Served::Query);
        if is_finished && self.should_door_sleep(number, ax) { Served::Wait } else { served }
    }

    fn sleep(&mut self) {
        self.cpu.set_flag(flags::INTERRUPT, true);
        self.cpu.is_halted = true;
        self.is_waiting = true;
    }
}
