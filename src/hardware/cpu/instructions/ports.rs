//! Input and output. The devices are a byte wide, so a word is two ports.

use super::control::{counter, set_counter};
use super::string::{advance, index, read_source, store};
use crate::hardware::cpu::registers::{Register::*, Segment::Es};
use crate::hardware::cpu::step::access::Access;
use crate::hardware::cpu::step::operands::Source;
use crate::hardware::cpu::step::{Exit, Fallible, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::{Width, Word};

/// A port is accessed at the start of its instruction, which is known to lie before the next event.
fn start_cycle(step: &Step) -> u64 {
    step.end_cycle() - u64::from(step.operation.end - step.operation.start)
}

fn read_port<W: Width>(step: &mut Step, port: u16) -> Fallible<u32> {
    step.core.check_ports(port, W::BYTES)?;
    let (cycle, mut value) = (start_cycle(step), 0);
    for number in 0..W::BYTES {
        value |= u32::from(step.core.devices.read_port_at(
            port.wrapping_add(number as u16),
            cycle,
            step.core.memory,
        )) << (8 * number);
    }
    Ok(value)
}

fn write_port<W: Width>(step: &mut Step, port: u16, value: u32) -> Fallible<()> {
    step.core.check_ports(port, W::BYTES)?;
    let cycle = start_cycle(step);
    for number in 0..W::BYTES {
        step.core.devices.write_port_at(
            port.wrapping_add(number as u16),
            (value >> (8 * number)) as u8,
            cycle,
            step.core.memory,
        );
    }
    Ok(())
}

fn after_port(step: &mut Step) -> Flow {
    if step.core.devices.needs_attention { step.leave(Exit::Stop(Stop::Attention)) } else { Ok(Next::Follow) }
}

/// IN.
pub fn input<W: Width, Port: Source>(step: &mut Step) -> Flow {
    let port = Port::get::<Word>(step)? as u16;
    let value = read_port::<W>(step, port)?;
    step.core.set_register::<W>(Ax, value);
    after_port(step)
}

/// OUT.
pub fn output<W: Width, Port: Source>(step: &mut Step) -> Flow {
    let port = Port::get::<Word>(step)? as u16;
    write_port::<W>(step, port, step.core.register::<W>(Ax))?;
    after_port(step)
}

/// INS and OUTS. The immediate is 1 under REP, where each iteration is a separate instruction, since a port
/// access may move the next event.
pub fn port_string<const IS_INPUT: bool, W: Width>(step: &mut Step) -> Flow {
    let (repeats, port) = (step.operation.immediate != 0, step.cpu()[Dx]);
    if repeats && counter(step) == 0 {
        return Ok(Next::Follow);
    }
    if IS_INPUT {
        step.core.check_access(Es, index(step, Di), W::BYTES, Access::Write)?;
        let value = read_port::<W>(step, port)?;
        store::<W>(step, value)?;
    } else {
        let value = read_source::<W>(step)?;
        write_port::<W>(step, port, value)?;
        advance::<W>(step, Si, 1);
    }
    if repeats {
        set_counter(step, counter(step) - 1);
    }
    if !repeats || counter(step) == 0 {
        return after_port(step);
    }
    step.core.cpu.ip = step.operation.ip;
    Ok(if step.core.devices.needs_attention { Next::Leave(Exit::Stop(Stop::Attention)) } else { Next::Again })
}
