//! Functions 01-0C: standard input and output, a character or a line at a time.

use crate::dos::console::Demand;
use crate::dos::frame;
use crate::dos::kernel::console::CONTROL_C;
use crate::dos::kernel::streams::{STANDARD_AUXILIARY, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_PRINTER};
use crate::dos::kernel::{Call, Dos, Trouble};
use crate::hardware::cpu::{Reg8::*, Register::Dx, Segment::Ds, flags};

/// In DL, this asks function 06 for input.
const ASK: u8 = 0xFF;

pub fn read_directly(dos: &mut Dos) -> Call {
    let byte = dos.read_character()?;
    dos.cpu.set(Al, byte);
    Ok(())
}

pub fn read_without_echo(dos: &mut Dos) -> Call {
    let is_scan_code = dos.driver.pending.is_some() && dos.peripherals.console.is_screen();
    match dos.read_character()? {
        CONTROL_C if !is_scan_code => Err(Trouble::Break),
        byte => {
            dos.cpu.set(Al, byte);
            Ok(())
        }
    }
}

pub fn read_with_echo(dos: &mut Dos) -> Call {
    read_without_echo(dos)?;
    dos.print(STANDARD_OUTPUT, &[dos.cpu.get(Al)])
}

fn print_dl(dos: &mut Dos, handle: u16) -> Call {
    let byte = dos.cpu.get(Dl);
    dos.print(handle, &[byte])?;
    dos.cpu.set(Al, byte);
    Ok(())
}

pub fn print_character(dos: &mut Dos) -> Call {
    dos.check_break()?;
    print_dl(dos, STANDARD_OUTPUT)
}

pub fn read_auxiliary(dos: &mut Dos) -> Call {
    dos.check_break()?;
    let byte = dos.read(STANDARD_AUXILIARY, 1)?.pop();
    dos.cpu.set(Al, byte.unwrap_or(0));
    Ok(())
}

pub fn write_auxiliary(dos: &mut Dos) -> Call {
    print_dl(dos, STANDARD_AUXILIARY)
}

pub fn write_printer(dos: &mut Dos) -> Call {
    print_dl(dos, STANDARD_PRINTER)
}

fn has_input(dos: &mut Dos) -> Call<bool> {
    match dos.has_input(STANDARD_INPUT) {
        Err(Trouble::Error(_)) => Ok(false),
        result => result,
    }
}

pub fn direct(dos: &mut Dos) -> Call {
    if dos.cpu.get(Dl) != ASK {
        dos.note_progress();
        return print_dl(dos, STANDARD_OUTPUT);
    }
    let byte = match dos.is_console(STANDARD_INPUT) {
        true => dos.poll_console(Demand::IfReady)?,
        false if has_input(dos)? => Some(dos.read_character()?),
        false => None,
    };
    dos.cpu.set(Al, byte.unwrap_or(0));
    frame::set_flag(dos.cpu, dos.bus, flags::ZERO, byte.is_none());
    Ok(())
}

pub fn print_string(dos: &mut Dos) -> Call {
    dos.check_break()?;
    let text = dos.bytes_before(b'$', dos.cpu.pointer(Ds, Dx), u16::MAX);
    dos.print(STANDARD_OUTPUT, &text)?;
    dos.cpu.set(Al, b'$');
    Ok(())
}

/// The buffer holds its size, the length of the line, and the line with its CR. The old line is the template.
pub fn read_line(dos: &mut Dos) -> Call {
    let buffer = dos.cpu.pointer(Ds, Dx);
    let [size, old_length] = dos.bytes(buffer);
    let Some(limit) = size.checked_sub(1) else { return Ok(()) };
    let has_template = old_length <= limit && dos.byte(buffer.plus(2 + u16::from(old_length))) == b'\r';
    let template =
        dos.bus.peek_bytes(buffer.plus(2).linear(), if has_template { old_length.into() } else { 0 });
    let line = dos.read_line(limit.into(), &template, false)?;
    dos.set_bytes(buffer.plus(1), &[&[line.len() as u8], &line[..], b"\r"].concat());
    Ok(())
}

pub fn status(dos: &mut Dos) -> Call {
    dos.check_break()?;
    let is_ready = has_input(dos)?;
    dos.cpu.set(Al, if is_ready { 0xFF } else { 0 });
    Ok(())
}

/// AL is the function to go on with.
pub fn flush_and_read(dos: &mut Dos) -> Call {
    if !dos.kernel.is_retry && dos.is_console(STANDARD_INPUT) {
        dos.driver.pending = None;
        dos.driver.ansi.replies.clear();
        dos.bios().clear_keys();
    }
    match dos.cpu.get(Al) {
        function @ (0x01 | 0x06 | 0x07 | 0x08 | 0x0A) => (super::function(function).run)(dos),
        _ => {
            dos.cpu.set(Al, 0);
            Ok(())
        }
    }
}
