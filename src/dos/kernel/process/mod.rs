//! Starting and ending processes.

mod environment;
mod image;
mod launch;
pub mod shell_stub;

pub use launch::{Request, Termination};

use super::rom::{self, vector};
use super::{Dos, psp};
use crate::dos::frame;
use crate::hardware::cpu::{FarPointer, Register, Register::*, Segment::*, flags};
use crate::vfs::error::DosError;
use crate::vfs::{DosPath, ShortName};
use image::{Image, LoadError};
use serde::{Deserialize, Serialize};

/// The deepest nesting of programs.
const MAX_DEPTH: usize = 32;
pub const MAX_ENVIRONMENT: u16 = 0x8000;
const PSP_PARAGRAPHS: u16 = 0x10;
/// DOS saves these on the caller's stack, after ES and DS, from the last to the first.
const SAVED: [Register; 7] = [Ax, Bx, Cx, Dx, Si, Di, Bp];
const SAVED_BYTES: u16 = 18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum EndType {
    #[default]
    Normal,
    ControlC,
    CriticalError,
    Resident,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Processes {
    /// The PSP and name of each running process that EXEC has started. The innermost is last.
    running: Vec<(u16, ShortName)>,
    /// How the last process ended.
    pub last_end: (EndType, u8),
    launches: launch::Launches,
}

/// What a program is started with.
pub struct Arguments {
    /// Strings that each end in a zero.
    pub environment: Vec<u8>,
    pub tail: [u8; 128],
    pub fcbs: [[u8; 16]; 2],
}

/// A program that is in memory, and is the current process.
pub struct Loaded {
    pub entry: FarPointer,
    pub stack: FarPointer,
    /// For each FCB, FF if its drive does not exist.
    pub ax: u16,
}

impl Dos<'_> {
    pub(super) fn push_registers(&mut self) {
        for segment in [Es, Ds] {
            frame::push(self.cpu, self.bus, self.cpu[segment]);
        }
        for register in SAVED.into_iter().rev() {
            frame::push(self.cpu, self.bus, self.cpu[register]);
        }
    }

    pub(super) fn pop_registers(&mut self) {
        for register in SAVED {
            self.cpu[register] = frame::pop(self.cpu, self.bus);
        }
        for segment in [Ds, Es] {
            let paragraph = frame::pop(self.cpu, self.bus);
            self.cpu.set_segment(segment, paragraph);
        }
    }

    /// When a child ends, its parent resumes with the stack of its last DOS call. Debuggers rely on this.
    pub(super) fn note_stack(&mut self) {
        let stack = self.cpu.pointer(Ss, Sp).plus(SAVED_BYTES.wrapping_neg());
        self.set_far_pointer(FarPointer::new(self.psp(), psp::STACK), stack);
    }

    /// The strings of the environment at `segment`.
    pub(super) fn environment_at(&self, segment: u16) -> Result<Vec<u8>, DosError> {
        let mut strings = Vec::new();
        loop {
            let (length, at) = (strings.len() as u16, FarPointer::new(segment, 0));
            let room = MAX_ENVIRONMENT.checked_sub(length).filter(|&room| room > 0);
            match self.bytes_before(0, at.plus(length), room.ok_or(DosError::BadEnvironment)?) {
                string if string.is_empty() || segment == 0 => break,
                string => strings.extend(string.into_iter().chain([0])),
            }
        }
        Ok(strings)
    }

    /// Loads a program as a child of the caller, whose interrupt is on the stack.
    pub(super) fn load(&mut self, path: &DosPath, arguments: &Arguments) -> Result<Loaded, LoadError> {
        if self.kernel.processes.running.len() >= MAX_DEPTH {
            let cause = format!("programs are nested more than {MAX_DEPTH} deep");
            return Err(LoadError::new(DosError::NotEnoughMemory, cause));
        }
        let image = self.read_program_file(path)?;
        image.check_runnable()?;
        let strings = if arguments.environment.is_empty() { &[0][..] } else { &arguments.environment };
        let environment = [strings, &[0, 1, 0], &path.text(), &[0]].concat();
        let environment_segment = self.allocate(environment.len().div_ceil(16) as u16, self.psp())?;
        let (segment, size) = self.allocate_for(&image).inspect_err(|_| {
            self.free(environment_segment).ok();
        })?;
        self.set_bytes(FarPointer::new(environment_segment, 0), &environment);
        for block in [environment_segment, segment] {
            self.set_owner(block, segment)?;
        }
        self.name_block(segment, path.name().stem());

        self.note_stack();
        let caller_stack = self.cpu[Sp];
        self.bus.set_vector(vector::RETURN_ADDRESS, frame::caller(self.cpu, self.bus));
        self.push_registers();
        self.cpu[Sp] = caller_stack;
        self.create_psp(segment, segment + size);
        let at = FarPointer::new(segment, 0);
        self.set_word(at.plus(psp::ENVIRONMENT), environment_segment);
        self.set_bytes(at.plus(psp::FCBS), arguments.fcbs.as_flattened());
        self.set_bytes(at.plus(psp::TAIL), &arguments.tail);
        self.set_psp(segment);
        self.set_transfer_address(at.plus(psp::TAIL));
        self.kernel.processes.running.push((segment, path.name()));

        let (entry, stack) = self.place_program(&image, segment, size);
        let ax = arguments.fcbs.map(|fcb| if self.numbered_drive(fcb[0]).is_ok() { 0 } else { 0xFF });
        Ok(Loaded { entry, stack, ax: u16::from_le_bytes(ax) })
    }

    fn allocate_for(&mut self, image: &Image) -> Result<(u16, u16), LoadError> {
        let (least, most) = image.paragraphs_wanted();
        let largest = self.largest_free()?;
        if u32::from(largest) < least {
            let cause =
                format!("it needs {} KB of memory, and {} KB are free", least.div_ceil(64), largest / 64);
            return Err(LoadError::new(DosError::NotEnoughMemory, cause));
        }
        let size = u32::from(largest).min(most.max(least)) as u16;
        Ok((self.allocate(size, self.psp())?, size))
    }

    /// Gives a loaded program the registers that MS-DOS happens to leave, since some rely on them.
    pub(super) fn enter(&mut self, loaded: &Loaded) {
        let psp = self.psp();
        self.cpu[Ax] = loaded.ax;
        self.cpu[Bx] = 0;
        self.cpu[Cx] = 0xFF;
        self.cpu[Dx] = psp;
        self.cpu[Bp] = 0x091C;
        self.cpu[Si] = loaded.entry.offset;
        self.cpu[Di] = loaded.stack.offset;
        self.cpu.set_segment(Ds, psp);
        self.cpu.set_segment(Es, psp);
        self.cpu.set_pointer(Ss, Sp, loaded.stack);
        self.peripherals.log.first_stack = Some(loaded.stack);
        self.cpu.flags = flags::INTERRUPT;
        self.cpu.system.appears_virtual = false;
        self.cpu.jump(loaded.entry);
        self.kernel.ends_met = 0;
    }

    fn release_all_of(&mut self, segment: u16) {
        self.set_psp(segment);
        for handle in 0..self.word(FarPointer::new(segment, psp::HANDLE_COUNT)) {
            self.close(handle).ok();
        }
        self.close_fcb_files(|_, owner| owner == segment);
        self.kernel.drivers.mouse.release(segment, self.bus);
        self.dpmi_host().end_clients_of(segment);
        self.free_all_of(segment);
    }

    pub(super) fn end_process(&mut self, end_type: EndType, code: u8) {
        self.note_progress();
        self.peripherals.log.ended =
            Some(self.kernel.program_state(self.cpu, self.bus).at_its_call(self.bus));
        let at = FarPointer::new(self.psp(), 0);
        let parent = self.word(at.plus(psp::PARENT));
        for (index, number) in (0..).zip(psp::SAVED_VECTORS) {
            self.bus.set_vector(number, self.far_pointer(at.plus(psp::VECTORS + 4 * index)));
        }
        // A command interpreter is its own parent, and stays.
        if parent != at.segment {
            if end_type != EndType::Resident {
                self.release_all_of(at.segment);
            }
            let running = &mut self.kernel.processes.running;
            if let Some(index) = running.iter().rposition(|&(psp, _)| psp == at.segment) {
                running.truncate(index);
            }
        }
        self.kernel.processes.last_end = (end_type, code);
        self.cpu.system.appears_virtual = false;
        self.set_psp(parent);
        self.set_transfer_address(FarPointer::new(parent, psp::TAIL));
        self.cpu.set_pointer(Ss, Sp, self.far_pointer(FarPointer::new(parent, psp::STACK)));
        self.pop_registers();
        self.cpu[Sp] = self.cpu[Sp].wrapping_add(6);
        self.cpu.flags = flags::INTERRUPT;
        frame::push_interrupt(self.cpu, self.bus, self.bus.vector(vector::RETURN_ADDRESS));
        self.cpu.jump(rom::RETURN);
    }

    pub(super) fn stay_resident(&mut self, paragraphs: u16, code: u8) {
        /// The part of a PSP that DOS itself uses.
        const MIN_RESIDENT: u16 = 6;
        self.resize(self.psp(), paragraphs.max(MIN_RESIDENT)).ok();
        self.end_process(EndType::Resident, code);
    }
}
