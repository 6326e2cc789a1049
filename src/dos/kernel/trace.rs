//! The wording of the trace, and of the notices about calls that are not supported.

use crate::bios::Registers;
use crate::dos::surroundings::Surroundings;
use crate::hardware::cpu::FarPointer;
use std::fmt::Write;

fn named(registers: &Registers) -> [(&'static str, u16); 9] {
    let Registers { ax, bx, cx, dx, si, di, bp, ds, es, .. } = *registers;
    [
        ("AX", ax),
        ("BX", bx),
        ("CX", cx),
        ("DX", dx),
        ("SI", si),
        ("DI", di),
        ("BP", bp),
        ("DS", ds),
        ("ES", es),
    ]
}

/// A call with its arguments, and after the arrow what it has changed. `what` says what it is.
pub fn line(caller: FarPointer, number: u8, what: &str, call: &Registers, result: &Registers) -> String {
    let mut line = format!("{caller} INT {number:02X}h");
    for (name, value) in named(call).into_iter().take(4) {
        write!(line, " {name}={value:04X}").ok();
    }
    line += if what.is_empty() { " ->".into() } else { format!(" {what} ->") }.as_str();
    let length = line.len();
    for ((name, after), (_, before)) in named(result).into_iter().zip(named(call)) {
        if after != before {
            write!(line, " {name}={after:04X}").ok();
        }
    }
    for (name, before, after) in [("ZF", call.zero, result.zero), ("CF", call.carry, result.carry)] {
        if after != before {
            write!(line, " {name}={}", u8::from(after)).ok();
        }
    }
    if line.len() == length { line + " done" } else { line }
}

pub fn note_unsupported(outside: &mut Surroundings, number: u8, ax: u16) {
    /// In these functions of DOS, AL chooses among several.
    const WITH_SUBFUNCTIONS: [u8; 4] = [0x44, 0x5D, 0x5E, 0x5F];
    let [function, _] = ax.to_be_bytes();
    let call = match number {
        0x25 | 0x26 | 0x2E => String::new(),
        0x21 if WITH_SUBFUNCTIONS.contains(&function) => format!(" function {ax:04X}h"),
        _ => format!(" function {function:02X}h"),
    };
    outside.log.notify(format!("the program called INT {number:02X}h{call}, which is not supported"));
}
