//! The functions on memory blocks and processes.

use crate::dos::kernel::arena::AllocationError;
use crate::dos::kernel::process::Arguments;
use crate::dos::kernel::psp;
use crate::dos::kernel::{CallError, CallResult, Dos};
use crate::hardware::cpu::{FarPointer, Reg8::*, Register::*, Segment::*};
use crate::vfs::error::DosError;

const LOAD_AND_RUN: u8 = 0;
const LOAD: u8 = 1;
const LOAD_OVERLAY: u8 = 3;
const PREPARE_TO_RUN: u8 = 5;

// In EXEC's parameter block, after the segment of the environment.
const TAIL: u16 = 0x02;
const FCBS: [u16; 2] = [0x06, 0x0A];
const STACK: u16 = 0x0E;
const ENTRY: u16 = 0x12;

fn report_max_size(dos: &mut Dos, AllocationError(error, most): AllocationError) -> CallError {
    if error == DosError::NotEnoughMemory {
        dos.cpu[Bx] = most;
    }
    error.into()
}

pub fn allocate(dos: &mut Dos) -> CallResult {
    dos.cpu[Ax] = dos.allocate(dos.cpu[Bx], dos.psp()).map_err(|error| report_max_size(dos, error))?;
    Ok(())
}

/// MS-DOS leaves the segment in AX, and some run-time libraries use it.
pub fn resize(dos: &mut Dos) -> CallResult {
    dos.resize(dos.cpu[Es], dos.cpu[Bx]).map_err(|error| report_max_size(dos, error))?;
    dos.cpu[Ax] = dos.cpu[Es];
    Ok(())
}

/// There are no upper memory blocks to link in.
pub fn strategy(dos: &mut Dos) -> CallResult {
    match (dos.cpu.get(Al), dos.cpu[Bx]) {
        (0, _) => dos.cpu[Ax] = dos.kernel.allocation_strategy.into(),
        (1, strategy @ (0..=2 | 0x40..=0x42 | 0x80..=0x82)) => {
            dos.kernel.allocation_strategy = strategy as u8
        }
        (2, _) => dos.cpu.set(Al, 0),
        _ => return Err(DosError::InvalidFunction.into()),
    }
    Ok(())
}

pub fn exec(dos: &mut Dos) -> CallResult {
    let (function, block) = (dos.cpu.get(Al), dos.cpu.pointer(Es, Bx));
    match function {
        LOAD_AND_RUN | LOAD | LOAD_OVERLAY => {}
        PREPARE_TO_RUN => return Ok(()),
        _ => return Err(DosError::InvalidFunction.into()),
    }
    let path = dos.path_argument()?;
    if dos.device_at(&path)?.is_some() {
        return Err(DosError::FileNotFound.into());
    }
    if function == LOAD_OVERLAY {
        return Ok(dos.load_overlay(&path, dos.word(block), dos.word(block.plus(2)))?);
    }
    let environment = match dos.word(block) {
        0 => dos.word(FarPointer::new(dos.psp(), psp::ENVIRONMENT)),
        given => given,
    };
    let arguments = Arguments {
        environment: dos.environment_at(environment)?,
        tail: dos.bytes(dos.far_pointer(block.plus(TAIL))),
        fcbs: FCBS.map(|offset| dos.bytes(dos.far_pointer(block.plus(offset)))),
    };
    let loaded = dos.load(&path, &arguments).map_err(|error| error.error)?;
    if function == LOAD_AND_RUN {
        dos.enter(&loaded);
        return Ok(());
    }
    // A debugger finds the program's AX on top of its stack.
    let stack = loaded.stack.plus(2u16.wrapping_neg());
    dos.set_word(stack, loaded.ax);
    dos.set_far_pointer(block.plus(STACK), stack);
    dos.set_far_pointer(block.plus(ENTRY), loaded.entry);
    Ok(())
}

/// Reading the exit code clears it.
pub fn exit_code(dos: &mut Dos) {
    let (end_type, code) = std::mem::take(&mut dos.kernel.processes.last_end);
    dos.cpu[Ax] = u16::from_be_bytes([end_type as u8, code]);
}

/// Function 26h, from DOS 1. The new PSP does not become the current one.
pub fn copy_psp(dos: &mut Dos) {
    let top = dos.word(FarPointer::new(dos.psp(), psp::MEMORY_TOP));
    dos.copy_psp(dos.psp(), dos.cpu[Dx], top);
}

pub fn create_psp(dos: &mut Dos) {
    dos.create_psp(dos.cpu[Dx], dos.cpu[Si]);
    dos.set_psp(dos.cpu[Dx]);
}
