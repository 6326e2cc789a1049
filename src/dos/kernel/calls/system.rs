//! The functions on the clock, the vectors and DOS's own state.

use crate::bios::DateTime;
use crate::dos::kernel::layout::{self, SECTOR_SIZE, SECTORS_PER_CLUSTER};
use crate::dos::kernel::psp;
use crate::dos::kernel::{CallError, CallResult, Dos};
use crate::hardware::cpu::{FarPointer, Reg8::*, Register::*, Segment::*};
use crate::vfs::DRIVE_C;
use crate::vfs::error::DosError;

pub fn date(dos: &mut Dos) {
    let now = dos.bios().date_time();
    dos.cpu[Cx] = now.year;
    dos.cpu[Dx] = u16::from_be_bytes([now.month, now.day]);
    dos.cpu.set(Al, now.weekday());
}

pub fn set_date(dos: &mut Dos) -> CallResult {
    let date = DateTime::new(dos.cpu[Cx], dos.cpu.get(Dh), dos.cpu.get(Dl), 0, 0, 0);
    dos.bios().set_date(date.ok_or(DosError::InvalidData)?);
    dos.cpu.set(Al, 0);
    Ok(())
}

pub fn time(dos: &mut Dos) {
    let hundredths = dos.bios().hundredths();
    let seconds = hundredths / 100;
    dos.cpu.set(Ch, (seconds / 3_600) as u8);
    dos.cpu.set(Cl, (seconds / 60 % 60) as u8);
    dos.cpu.set(Dh, (seconds % 60) as u8);
    dos.cpu.set(Dl, (hundredths % 100) as u8);
    dos.cpu.set(Al, 0);
}

pub fn set_time(dos: &mut Dos) -> CallResult {
    let [hour @ ..24, minute @ ..60, second @ ..60, hundredth @ ..100] =
        [Ch, Cl, Dh, Dl].map(|register| u32::from(dos.cpu.get(register)))
    else {
        return Err(DosError::InvalidData.into());
    };
    dos.bios().set_hundredths(((hour * 60 + minute) * 60 + second) * 100 + hundredth);
    dos.cpu.set(Al, 0);
    Ok(())
}

/// The version comes from the PSP, where a program can change it for itself. BH is Microsoft's number.
pub fn version(dos: &mut Dos) {
    dos.cpu[Bx] = if dos.cpu.get(Al) == 1 { 0 } else { 0xFF00 };
    dos.cpu[Cx] = 0;
    dos.cpu[Ax] = match dos.word(FarPointer::new(dos.psp(), psp::VERSION)) {
        version if (2..=9).contains(&(version & 0xFF)) => version,
        _ => psp::DOS_VERSION,
    };
}

pub fn settings(dos: &mut Dos) {
    const GET_BREAK: u8 = 0;
    const SET_BREAK: u8 = 1;
    const SWAP_BREAK: u8 = 2;
    const BOOT_DRIVE: u8 = 5;
    const TRUE_VERSION: u8 = 6;
    let (function, was_on) = (dos.cpu.get(Al), dos.kernel.checks_break);
    if matches!(function, SET_BREAK | SWAP_BREAK) && was_on != (dos.cpu.get(Dl) & 1 != 0) {
        dos.kernel.checks_break = !was_on;
        dos.note_progress();
    }
    match function {
        GET_BREAK | SWAP_BREAK => dos.cpu.set(Dl, was_on.into()),
        BOOT_DRIVE => dos.cpu.set(Dl, DRIVE_C + 1),
        TRUE_VERSION => {
            dos.cpu[Bx] = psp::DOS_VERSION;
            dos.cpu[Dx] = 0;
        }
        ..BOOT_DRIVE => {}
        _ => dos.cpu.set(Al, 0xFF),
    }
}

/// Since DOS 5 the switch character cannot be changed, and device names never need `\DEV`.
pub fn switch_character(dos: &mut Dos) -> CallResult {
    match dos.cpu.get(Al) {
        0 => dos.cpu.set(Dl, b'/'),
        2 => dos.cpu.set(Dl, 0xFF),
        1 | 3 => {}
        _ => return Err(DosError::InvalidFunction.into()),
    }
    dos.cpu.set(Al, 0);
    Ok(())
}

pub fn free_space(dos: &mut Dos) {
    let clusters = dos.numbered_drive(dos.cpu.get(Dl)).ok().and_then(|drive| dos.clusters(drive));
    dos.cpu[Ax] = clusters.map_or(u16::MAX, |_| SECTORS_PER_CLUSTER.into());
    if let Some((free, all)) = clusters {
        dos.cpu[Bx] = free;
        dos.cpu[Cx] = SECTOR_SIZE;
        dos.cpu[Dx] = all;
    }
}

pub fn drive_format(dos: &mut Dos, number: u8) -> CallResult {
    let drive = dos.numbered_drive(number)?;
    dos.cpu[Dx] = dos.clusters(drive).map_or(0, |(_, all)| all);
    dos.cpu[Cx] = SECTOR_SIZE;
    dos.cpu.set(Al, SECTORS_PER_CLUSTER);
    if let Some(format) = dos.describe_diskette(drive) {
        dos.cpu[Dx] = format.clusters() as u16;
        dos.cpu.set(Al, format.cluster as u8);
    }
    dos.cpu.set_pointer(Ds, Bx, layout::drive_block(drive).plus(layout::MEDIA_BYTE_OFFSET));
    Ok(())
}

pub fn drive_block(dos: &mut Dos, number: u8) -> CallResult {
    let drive = dos.numbered_drive(number)?;
    dos.describe_diskette(drive);
    dos.cpu.set_pointer(Ds, Bx, layout::drive_block(drive));
    dos.cpu.set(Al, 0);
    Ok(())
}

pub fn internal(dos: &mut Dos) -> CallResult {
    const COMMIT_ALL: u8 = 0x01;
    const SWAP_AREA: u8 = 0x06;
    const PRINTER_MODE: u8 = 0x08;
    const FLUSH_PRINTER: u8 = 0x09;
    const SET_EXTENDED_ERROR: u8 = 0x0A;
    match dos.cpu.get(Al) {
        COMMIT_ALL | PRINTER_MODE | FLUSH_PRINTER => {}
        SWAP_AREA => {
            dos.cpu.set_pointer(Ds, Si, layout::CRITICAL_ERROR_FLAG);
            dos.cpu[Cx] = layout::SWAP_AREA_SIZE;
            dos.cpu[Dx] = layout::SWAP_AREA_SIZE;
        }
        SET_EXTENDED_ERROR => dos.kernel.last_error = DosError::from_code(dos.byte(dos.cpu.pointer(Ds, Dx))),
        _ => return Err(CallError::Unsupported),
    }
    Ok(())
}

/// There is no network, so the machine has no name.
pub fn network_name(dos: &mut Dos) -> CallResult {
    if dos.cpu.get(Al) != 0 {
        return Err(DosError::InvalidFunction.into());
    }
    dos.set_text(dos.cpu.pointer(Ds, Dx), &[b' '; 15]);
    dos.cpu[Cx] = 0;
    Ok(())
}
