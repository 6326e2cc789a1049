//! The processor, an instruction at a time.

mod captured;
mod case;
mod i486;
mod models;
mod slices;
mod timing;

use b800::Processor;
use b800::rig::{Registers, Rig};

const NAMES: [&str; 14] =
    ["ax", "bx", "cx", "dx", "cs", "ss", "ds", "es", "sp", "bp", "si", "di", "ip", "flags"];

fn index_of(name: &str) -> usize {
    NAMES.iter().position(|&known| known == name).unwrap()
}

/// Code lies at 1000:0100, the stack ends at 2000:1000, data is at 3000:0000, and vector N leads to 4000:N.
fn rig_with(model: Processor, code: &[u8], settings: &[(&str, u16)]) -> Rig {
    let mut rig = Rig::new(model);
    let mut registers: Registers = [0; 14];
    let usual =
        [("cs", 0x1000), ("ip", 0x100), ("ss", 0x2000), ("sp", 0x1000), ("ds", 0x3000), ("es", 0x3000)];
    for &(name, word) in usual.iter().chain(settings) {
        registers[index_of(name)] = word;
    }
    rig.set_registers(registers);
    for (offset, &byte) in (0..).zip(code) {
        rig.poke(0x1_0000 + usize::from(registers[index_of("ip")].wrapping_add(offset)), byte);
    }
    for number in 0..32 {
        rig.poke(4 * number, number as u8);
        rig.poke(4 * number + 3, 0x40);
    }
    rig
}
