//! Country information. The only country is the United States, with code page 437.

use crate::dos::kernel::layout::{COLLATING_TABLE, DOUBLE_BYTE_TABLE, NAME_RULES_TABLE, UPPER_CASE_TABLE};
use crate::dos::kernel::{CallResult, Dos, names, rom};
use crate::hardware::cpu::{Reg8::*, Register::*, Segment::*};
use crate::vfs::error::DosError;

const COUNTRY: u16 = 1;
const CODE_PAGE: u16 = 437;
/// As a country or a code page, this selects the current one.
const CURRENT: u16 = 0xFFFF;

const CONVENTIONS: u8 = 0x01;
const UPPER_CASE: u8 = 0x02;
const NAME_UPPER_CASE: u8 = 0x04;
const NAME_RULES: u8 = 0x05;
const COLLATING: u8 = 0x06;
const DOUBLE_BYTES: u8 = 0x07;
const CAPITALISE_CHARACTER: u8 = 0x20;
const CAPITALISE_STRING: u8 = 0x21;
const CAPITALISE_TEXT: u8 = 0x22;
const YES_OR_NO: u8 = 0x23;
/// This bit selects the file name variants of the four functions above, which behave the same.
const FOR_NAMES: u8 = 0x80;

/// Month first; the currency; the separators of thousands, decimals, date and time; the currency before
/// two decimals; 12 hours; the routine for upper case; the separator of lists.
fn conventions() -> Vec<u8> {
    let routine = [rom::UPPER_CASE.offset, rom::UPPER_CASE.segment].map(u16::to_le_bytes);
    [b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0", routine.as_flattened(), b",\0"].concat()
}

/// The ten reserved bytes that follow are left alone, since the callers of DOS 2 have room for only eight.
pub fn country(dos: &mut Dos) -> CallResult {
    let country = match dos.cpu.get(Al) {
        0 => COUNTRY,
        0xFF => dos.cpu[Bx],
        code => code.into(),
    };
    if country != COUNTRY {
        return Err(DosError::FileNotFound.into());
    }
    if dos.cpu[Dx] != CURRENT {
        dos.set_bytes(dos.cpu.pointer(Ds, Dx), &conventions());
        dos.cpu[Ax] = COUNTRY;
        dos.cpu[Bx] = COUNTRY;
    }
    Ok(())
}

pub fn extended(dos: &mut Dos) -> CallResult {
    let (function, text) = (dos.cpu.get(Al), dos.cpu.pointer(Ds, Dx));
    let lower = match function & !FOR_NAMES {
        CAPITALISE_CHARACTER => {
            dos.cpu.set(Dl, names::upper_case(dos.cpu.get(Dl)));
            return Ok(());
        }
        YES_OR_NO => {
            let answer = names::upper_case(dos.cpu.get(Dl));
            dos.cpu[Ax] = b"NY".iter().position(|&known| known == answer).unwrap_or(2) as u16;
            return Ok(());
        }
        CAPITALISE_STRING => dos.bus.peek_bytes(text.linear(), dos.cpu[Cx].into()),
        CAPITALISE_TEXT => dos.bytes_before(0, text, u16::MAX),
        _ => return table(dos, function),
    };
    dos.set_bytes(text, &Vec::from_iter(lower.into_iter().map(names::upper_case)));
    Ok(())
}

fn table(dos: &mut Dos, function: u8) -> CallResult {
    const SMALLEST_BUFFER: u16 = 5;
    const CONVENTIONS_SIZE: u16 = 38;
    let words = match function {
        _ if dos.cpu[Cx] < SMALLEST_BUFFER => return Err(DosError::InvalidFunction.into()),
        CONVENTIONS => vec![CONVENTIONS_SIZE, COUNTRY, CODE_PAGE],
        UPPER_CASE | NAME_UPPER_CASE => vec![UPPER_CASE_TABLE.offset, UPPER_CASE_TABLE.segment],
        NAME_RULES => vec![NAME_RULES_TABLE.offset, NAME_RULES_TABLE.segment],
        COLLATING => vec![COLLATING_TABLE.offset, COLLATING_TABLE.segment],
        DOUBLE_BYTES => vec![DOUBLE_BYTE_TABLE.offset, DOUBLE_BYTE_TABLE.segment],
        _ => return Err(DosError::InvalidFunction.into()),
    };
    if !matches!((dos.cpu[Dx], dos.cpu[Bx]), (CURRENT | COUNTRY, CURRENT | CODE_PAGE)) {
        return Err(DosError::FileNotFound.into());
    }
    let mut record = vec![function];
    record.extend(words.into_iter().flat_map(u16::to_le_bytes));
    if function == CONVENTIONS {
        record.extend(conventions());
        record.resize(3 + usize::from(CONVENTIONS_SIZE), 0);
    }
    record.truncate(dos.cpu[Cx].into());
    dos.set_bytes(dos.cpu.pointer(Es, Di), &record);
    dos.cpu[Cx] = record.len() as u16;
    dos.cpu[Ax] = CODE_PAGE;
    Ok(())
}

pub fn double_byte_table(dos: &mut Dos) -> CallResult {
    if dos.cpu.get(Al) != 0 {
        return Err(DosError::InvalidFunction.into());
    }
    dos.cpu.set_pointer(Ds, Si, DOUBLE_BYTE_TABLE.plus(2));
    Ok(())
}

pub fn code_page(dos: &mut Dos) -> CallResult {
    match (dos.cpu.get(Al), dos.cpu[Bx]) {
        (1, _) => {
            dos.cpu[Bx] = CODE_PAGE;
            dos.cpu[Dx] = CODE_PAGE;
        }
        (2, CODE_PAGE) => {}
        (2, _) => return Err(DosError::FileNotFound.into()),
        _ => return Err(DosError::InvalidFunction.into()),
    }
    Ok(())
}
