//! One line of the captured cases, and running it.

use super::{NAMES, index_of};
use b800::rig::{Registers, Rig};
use std::collections::BTreeMap;

/// What memory holds wherever a case says nothing.
pub const BACKGROUND: u8 = 0x5A;
pub const FLAGS: usize = 13;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub bytes: Vec<u8>,
    pub before: Registers,
    pub after: Registers,
    pub memory_before: BTreeMap<usize, u8>,
    pub memory_after: BTreeMap<usize, u8>,
    pub flags_mask: u16,
    /// The bits to compare of the bytes that hold pushed flags.
    pub memory_masks: BTreeMap<usize, u8>,
    pub tags: Vec<String>,
}

fn word(text: &str) -> u16 {
    u16::from_str_radix(text, 16).unwrap()
}

fn bytes(text: &str) -> Vec<u8> {
    (0..text.len()).step_by(2).map(|at| word(&text[at..at + 2]) as u8).collect()
}

fn settings(field: &str) -> impl Iterator<Item = (&str, &str)> {
    field.split(' ').filter_map(|setting| setting.split_once('='))
}

fn memory(field: &str) -> BTreeMap<usize, u8> {
    let run =
        |(start, run)| (usize::from_str_radix(start, 16).unwrap()..).map(|at| at % (1 << 20)).zip(bytes(run));
    settings(field).flat_map(run).collect()
}

/// The address of `distance` bytes above the top of the stack.
pub fn stack_address(registers: &Registers, distance: u16) -> usize {
    let offset = registers[index_of("sp")].wrapping_add(distance);
    (usize::from(registers[index_of("ss")]) * 16 + usize::from(offset)) % (1 << 20)
}

impl Case {
    pub fn parse(line: &str) -> Self {
        let fields: Vec<&str> = line.split('\t').collect();
        let before: Registers = fields[2].split(' ').map(word).collect::<Vec<_>>().try_into().unwrap();
        let mut case = Self {
            name: format!("{} {}", fields[0], fields[9]),
            bytes: bytes(fields[1]),
            before,
            after: before,
            memory_before: memory(fields[3]),
            memory_after: memory(fields[3]).into_iter().chain(memory(fields[5])).collect(),
            flags_mask: word(fields[6]),
            memory_masks: BTreeMap::new(),
            tags: fields[8].split(',').filter(|&tag| tag != "-").map(String::from).collect(),
        };
        for (name, value) in settings(fields[4]) {
            case.after[index_of(name)] = word(value);
        }
        if case.has("fault") {
            case.memory_masks = (4..)
                .map(|distance| stack_address(&case.after, distance))
                .zip(case.flags_mask.to_le_bytes())
                .collect();
        }
        case
    }

    pub fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// The instruction without its prefixes.
    pub fn unprefixed(&self) -> &[u8] {
        let is_prefix = |byte: &&u8| matches!(**byte, 0x26 | 0x2E | 0x36 | 0x3E | 0xF0..=0xF3);
        &self.bytes[self.bytes.iter().take_while(is_prefix).count()..]
    }

    fn is_repeated(&self) -> bool {
        let prefixes = &self.bytes[..self.bytes.len() - self.unprefixed().len()];
        let is_string = matches!(self.unprefixed()[0], 0x6C..=0x6F | 0xA4..=0xA7 | 0xAA..=0xAF);
        is_string && prefixes.iter().any(|prefix| matches!(prefix, 0xF2 | 0xF3))
    }

    pub fn load(&self, rig: &mut Rig) {
        rig.set_registers(self.before);
        for (&address, &byte) in &self.memory_before {
            rig.poke(address, byte);
        }
    }

    /// Runs the instruction, a repeated one round by round, and returns the cycle at which its last began.
    pub fn step(&self, rig: &mut Rig, is_slow: bool) -> u64 {
        let (ip, mut cycles) = (index_of("ip"), 0);
        loop {
            let spent = rig.run(1, is_slow);
            if !self.is_repeated() || rig.registers()[ip] != self.before[ip] {
                return cycles;
            }
            cycles += spent;
        }
    }

    /// What is wrong with the result. Memory is then put back to the background.
    pub fn differences(&self, rig: &mut Rig) -> Vec<String> {
        let mut differences = Vec::new();
        for (index, (found, wanted)) in rig.registers().into_iter().zip(self.after).enumerate() {
            if (found ^ wanted) & if index == FLAGS { self.flags_mask } else { u16::MAX } != 0 {
                differences.push(format!("{}={found:04X}, not {wanted:04X}", NAMES[index]));
            }
        }
        for (&address, &wanted) in &self.memory_after {
            let found = rig.peek(address);
            if (found ^ wanted) & self.memory_masks.get(&address).unwrap_or(&u8::MAX) != 0 {
                differences.push(format!("{address:05X}={found:02X}, not {wanted:02X}"));
            }
            rig.poke(address, BACKGROUND);
        }
        differences
    }
}
