//! The ways to name a place in memory.

use super::place::Place;
use super::points::Target;
use super::{Debugger, registers};
use crate::dos::frame::Location;
use crate::dos::program::descriptor_of;
use crate::hardware::cpu::{Cpu, Segment};
use crate::machine::Machine;

const FORMS: &str = "an address such as CS:0112, 1234:0010, a symbol or FILE:LINE";

#[derive(Clone, Debug, PartialEq)]
enum Base {
    /// Each of the two is a register's name or a number.
    Far(String, String),
    Symbol(String),
    Line(String, usize),
}

/// An address as it was written, which may end in a distance such as `+2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    base: Base,
    distance: i32,
}

fn number(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_suffix(['h', 'H'])).unwrap_or(text);
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, String> {
        let split = text.rfind(['+', '-']).and_then(|sign| {
            let distance = i32::try_from(number(&text[sign + 1..])?).ok()?;
            Some((&text[..sign], if text[sign..].starts_with('-') { -distance } else { distance }))
        });
        let (name, distance) = split.unwrap_or((text, 0));
        let is_segment =
            |text| registers::segment(text).is_some() || number(text).is_some_and(|number| number <= 0xFFFF);
        let is_offset = |text| registers::Name::parse(text).is_ok() || number(text).is_some();
        let base = match name.rsplit_once(':') {
            Some((segment, offset)) if is_segment(segment) => {
                is_offset(offset).then(|| Base::Far(segment.into(), offset.into()))
            }
            Some((file, line)) => {
                line.parse().ok().filter(|_| !file.is_empty()).map(|line| Base::Line(file.into(), line))
            }
            None => {
                name.starts_with(|first: char| !first.is_ascii_digit()).then(|| Base::Symbol(name.into()))
            }
        };
        base.map(|base| Self { base, distance }).ok_or_else(|| format!("expected {FORMS}, not {text:?}"))
    }
}

/// The registers of the program that runs, or that has ended last.
pub fn program_cpu(machine: &Machine) -> Result<Cpu, String> {
    machine.program_state().map(|program| program.cpu).ok_or_else(|| "no DOS program has been loaded".into())
}

fn far_place(machine: &Machine, segment: &str, offset: &str, distance: i32) -> Result<Place, String> {
    let cpu = program_cpu(machine);
    let offset = match number(offset) {
        Some(offset) => offset,
        None => registers::Name::parse(offset)?.read(&cpu.clone()?),
    };
    let cpu = match (registers::segment(segment), cpu) {
        (None, Err(_)) => machine.with_board(|board| board.cpu),
        (_, cpu) => cpu?,
    };
    let (selector, base) = match registers::segment(segment) {
        Some(segment) => (cpu[segment], cpu.base(segment)),
        None => {
            let selector = number(segment).unwrap_or_default() as u16;
            let descriptor = machine.with_board(|board| descriptor_of(&cpu, &board.bus, selector));
            let unknown =
                || format!("the program is in protected mode, and {selector:04X} is not a selector");
            (selector, descriptor.filter(|found| found.rights.0 != 0).ok_or_else(unknown)?.base)
        }
    };
    let wraps = offset <= 0xFFFF && cpu.descriptor(Segment::Cs).rights.offset_mask() == 0xFFFF;
    let location = Location { segment: selector, offset };
    Ok(Place { location, linear: base.wrapping_add(offset), wraps }.plus(distance))
}

impl Debugger {
    /// Like [`Self::place`], but a symbol's program need not be loaded yet.
    pub(super) fn target(&self, address: &Address, machine: &Machine) -> Result<Target, String> {
        let found = match &address.base {
            Base::Far(..) => return Ok(Target::Linear(self.place(address, machine)?.linear)),
            Base::Symbol(name) => self.symbols.find_label(name)?,
            Base::Line(file, line) => self.symbols.find_line(file, *line)?,
        };
        Ok(Target::InProgram(found.program, found.address + i64::from(address.distance)))
    }

    pub(super) fn place(&self, address: &Address, machine: &Machine) -> Result<Place, String> {
        let found = match &address.base {
            Base::Far(segment, offset) => return far_place(machine, segment, offset, address.distance),
            Base::Symbol(name) => self.symbols.find_label(name)?,
            Base::Line(file, line) => self.symbols.find_line(file, *line)?,
        };
        let place =
            found.place.ok_or_else(|| format!("the program {} has not been loaded", found.program))?;
        Ok(place.plus(address.distance))
    }
}
