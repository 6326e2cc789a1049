//! Functions 01-0C: standard input and output, a character or a line at a time.

use crate::dos::console::Demand;
use crate::dos::frame;
use crate::dos::kernel::console::CONTROL_C;
use crate::dos::kernel::streams::{STANDARD_AUXILIARY, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::dos::kernel::{CallError, CallResult, Dos};
use crate::hardware::cpu::{Reg8::*, Register::Dx, Segment::Ds, flags};

/// With this value in DL, function 06 reads instead of writing.
const INPUT_REQUEST: u8 = 0xFF;

pub fn read_directly(dos: &mut Dos) -> CallResult {
    let byte = dos.read_character()?;
    dos.cpu.set(Al, byte);
    Ok(())
}

pub fn read_without_echo(dos: &mut Dos) -> CallResult {
    let is_scan_code = dos.driver.pending.is_some() && dos.peripherals.console.is_screen();
    match dos.read_character()? {
        CONTROL_C if !is_scan_code => Err(CallError::Break),
        byte => {
            dos.cpu.set(Al, byte);
            Ok(())
        }
    }
}

pub fn read_with_echo(dos: &mut Dos) -> CallResult {
    read_without_echo(dos)?;
    dos.print(STANDARD_OUTPUT, &[dos.cpu.get(Al)])
}

pub fn print_dl(dos: &mut Dos, handle: u16) -> CallResult {
    let byte = dos.cpu.get(Dl);
    dos.print(handle, &[byte])?;
    dos.cpu.set(Al, byte);
    Ok(())
}

pub fn print_character(dos: &mut Dos) -> CallResult {
    dos.check_before_output()?;
    print_dl(dos, STANDARD_OUTPUT)
}

pub fn read_auxiliary(dos: &mut Dos) -> CallResult {
    dos.check_break()?;
    let byte = dos.read(STANDARD_AUXILIARY, 1)?.pop();
    dos.cpu.set(Al, byte.unwrap_or(0));
    Ok(())
}

fn has_input(dos: &mut Dos) -> CallResult<bool> {
    match dos.has_input(STANDARD_INPUT) {
        Err(CallError::Error(_)) => Ok(false),
        result => result,
    }
}

pub fn direct(dos: &mut Dos) -> CallResult {
    if dos.cpu.get(Dl) != INPUT_REQUEST {
        dos.note_progress();
        return print_dl(dos, STANDARD_OUTPUT);
    }
    let byte = if dos.is_console(STANDARD_INPUT) {
        dos.poll_console(Demand::IfReady)?
    } else if has_input(dos)? {
        Some(dos.read_character()?)
    } else {
        None
    };
    dos.cpu.set(Al, byte.unwrap_or(0));
    frame::set_flag(dos.cpu, dos.bus, flags::ZERO, byte.is_none());
    Ok(())
}

pub fn print_string(dos: &mut Dos) -> CallResult {
    dos.check_before_output()?;
    let text = dos.bytes_before(b'$', dos.cpu.pointer(Ds, Dx), u16::MAX);
    dos.print(STANDARD_OUTPUT, &text)?;
    dos.cpu.set(Al, b'$');
    Ok(())
}

/// The buffer holds its size, the length of the line, and the line with its CR. The old line is the template.
pub fn read_line(dos: &mut Dos) -> CallResult {
    let buffer = dos.cpu.pointer(Ds, Dx);
    let [size, old_length] = dos.bytes(buffer);
    let Some(limit) = size.checked_sub(1) else { return Ok(()) };
    let has_template = old_length <= limit && dos.byte(buffer.plus(2 + u16::from(old_length))) == b'\r';
    let template_length = if has_template { old_length.into() } else { 0 };
    let template = dos.bus.peek_bytes(buffer.plus(2).linear(), template_length);
    let line = dos.read_line(limit.into(), &template, false)?;
    dos.set_bytes(buffer.plus(1), &[&[line.len() as u8], &line[..], b"\r"].concat());
    Ok(())
}

pub fn status(dos: &mut Dos) -> CallResult {
    dos.check_break()?;
    let is_ready = has_input(dos)?;
    dos.cpu.set(Al, if is_ready { 0xFF } else { 0 });
    Ok(())
}

/// AL is the input function to call after the flush.
pub fn flush_and_read(dos: &mut Dos) -> CallResult {
    if !dos.kernel.is_retry && dos.is_console(STANDARD_INPUT) {
        dos.driver.pending = None;
        dos.driver.ansi.replies.clear();
        dos.peripherals.log.keys.flushes += u64::from(dos.bios().peek_key().is_some());
        dos.bios().clear_keys();
    }
    match dos.cpu.get(Al) {
        function @ (0x01 | 0x06 | 0x07 | 0x08 | 0x0A) => super::function(function).run(dos)?,
        _ => dos.cpu.set(Al, 0),
    }
    Ok(())
}
