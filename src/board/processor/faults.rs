//! Ending a program after a fatal error.

use crate::bios::{rom, vector};
use crate::board::Board;
use crate::dos::Peripherals;
use crate::dos::frame::{self, FatalError, Location, Served};
use crate::dos::program::load_descriptors;
use crate::hardware::cpu::{FarPointer, Feature, Segment::Cs, needs_486};

const BOUND_OPCODE: u8 = 0x62;
const SEGMENT_PREFIXES: [u8; 4] = [0x26, 0x2E, 0x36, 0x3E];
/// The vector table and the BIOS's data area end here.
const END_OF_TABLES: u32 = 0x500;

fn stopped(at: impl Into<Location>, cause: &str) -> Served {
    Served::Fatal(FatalError::Instruction(at.into(), cause.into()))
}

pub fn unsupported(at: Location, feature: Feature) -> Served {
    let name = match feature {
        Feature::ProtectedMode => return stopped(at, "it needs protected mode; try --cpu 486"),
        Feature::Paging => "paging",
        Feature::TaskSwitching => "task switching",
        Feature::Virtual8086 => "virtual 8086 mode",
        Feature::AlignmentChecks => "alignment checks",
        Feature::Breakpoints => "hardware breakpoints",
    };
    stopped(at, &format!("it needs {name}, which b800's 486 lacks"))
}

pub fn no_x87(at: FarPointer) -> Served {
    stopped(at, "it computes with a coprocessor, and there is none; try --cpu 486")
}

pub fn shutdown(at: Location, exception: u8) -> Served {
    stopped(at, &format!("the processor shut down, since it could not deliver interrupt {exception:02X}h"))
}

impl Board {
    pub(super) fn halted_for_ever(&self) -> Served {
        if self.cpu.x87.has_error() {
            return stopped(
                Location::of(&self.cpu),
                "the x87 has an exception to report, and interrupts are off",
            );
        }
        let at = Location { offset: self.cpu.ip.saturating_sub(1), ..Location::of(&self.cpu) };
        stopped(at, "it halted the processor with interrupts off")
    }

    pub(super) fn code_at(&self, at: FarPointer) -> [u8; 8] {
        std::array::from_fn(|offset| self.bus.peek(at.plus(offset as u16).linear()))
    }

    /// Whether BOUND has raised this INT 05h.
    pub(super) fn is_out_of_bounds(&self) -> bool {
        self.code_at(frame::caller(&self.cpu, &self.bus))[0] == BOUND_OPCODE && !self.cpu.is_8086()
    }

    pub(super) fn null_jump(&self, origin: FarPointer) -> Served {
        let mut code = self.code_at(origin).into_iter().skip_while(|byte| SEGMENT_PREFIXES.contains(byte));
        let action = match (code.next(), code.next().map(|modrm| modrm >> 3 & 7)) {
            (Some(0x9A), _) | (Some(0xFF), Some(3)) => "called",
            (Some(0xCA | 0xCB | 0xCF), _) => "returned to",
            _ => "jumped to",
        };
        stopped(origin, &format!("it {action} 0000:0000, where there is no code"))
    }

    pub(super) fn null_vector(&self, number: u8) -> Served {
        let after = frame::caller(&self.cpu, &self.bus);
        let instruction = after.plus(2u16.wrapping_neg());
        let at =
            if self.code_at(instruction).starts_with(&rom::code::int(number)) { instruction } else { after };
        stopped(at, &format!("it called INT {number:02X}h, for which no handler is installed"))
    }

    /// For an exception or a restart that has reached the handler in ROM.
    pub(super) fn unhandled(&self, number: u8) -> Served {
        let at = frame::caller(&self.cpu, &self.bus);
        let bytes = self.code_at(at);
        match number {
            vector::PRINT_SCREEN => stopped(at, "an index is out of bounds"),
            vector::INVALID_OPCODE | vector::SEGMENT_OVERRUN if at.linear() < END_OF_TABLES => {
                stopped(at, "it ran into the vector table or the BIOS's data, where there is no code")
            }
            vector::INVALID_OPCODE if !self.cpu.is_486() && needs_486(&bytes) => {
                stopped(at, "it needs a 386; try --cpu 486")
            }
            vector::INVALID_OPCODE => {
                stopped(at, &format!("{:02X} {:02X} is not an instruction", bytes[0], bytes[1]))
            }
            vector::NO_COPROCESSOR => stopped(at, "it needs a coprocessor"),
            vector::SEGMENT_OVERRUN | vector::STACK_OVERRUN => {
                stopped(at, "it ran over the end of a segment, which only --cpu 8086 allows")
            }
            _ => Served::Fatal(FatalError::Restart),
        }
    }

    #[cold]
    pub(super) fn crash(&mut self, error: &FatalError, peripherals: &mut Peripherals) {
        let mut program = self.kernel.as_ref().map(|kernel| kernel.program_state(&self.cpu, &self.bus));
        if let (Some(program), FatalError::Instruction(at, _)) = (&mut program, error) {
            program.cpu.set_segment(Cs, at.segment);
            program.cpu.ip = at.offset;
            if program.cpu.is_protected() {
                load_descriptors(&mut program.cpu, &self.bus);
            }
        }
        peripherals.log.note_crash(error, program);
        peripherals.log.fault = Some((error.clone(), self.cpu));
        self.end_program(&error.to_string(), peripherals);
    }

    /// Ends the binary that a Rust program has started. If there is none, a resident one has failed.
    pub(super) fn end_program(&mut self, cause: &str, peripherals: &mut Peripherals) {
        if self.has_dos() {
            self.dos(peripherals).abort(cause);
        } else {
            peripherals.log.notify(format!("an interrupt handler failed: {cause}"));
            rom::install_vectors(&mut self.bus);
            self.reset_cpu();
        }
        self.bios().cancel_event_wait();
        self.bios().end_print_screen();
        self.bus.devices.cmos.disable_interrupts();
        self.bus.silence_card();
        self.bus.devices.reset_interrupts();
        self.bus.devices.keyboard.reset_controller();
        self.bios().start_tick();
        self.review_speed();
    }

    /// Ends all running binaries, so that another program can start.
    pub fn end_all_programs(&mut self, peripherals: &mut Peripherals) {
        while self.has_dos() && self.dos(peripherals).prepare_to_abort() {
            self.end_program("was replaced", peripherals);
        }
        self.is_waiting = false;
        self.settle();
    }
}
