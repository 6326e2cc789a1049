//! Instructions as text, in NASM's syntax.

use crate::hardware::Bus;
use crate::hardware::cpu::descriptor::Rights;
use crate::hardware::cpu::{Cpu, Segment::Cs};
use iced_x86::{Decoder, DecoderOptions, Formatter, MemorySize, Mnemonic, NasmFormatter, OpKind};

const LONGEST_INSTRUCTION: usize = 15;

/// An instruction that leaves a return address on the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Near,
    /// Or an interrupt.
    Far,
}

pub struct Instruction {
    decoded: iced_x86::Instruction,
    pub bytes: Vec<u8>,
}

pub fn is_32_bit(cpu: &Cpu) -> bool {
    cpu.descriptor(Cs).rights.has(Rights::BIG)
}

impl Instruction {
    /// The instruction at a linear address, which has this offset in its segment.
    pub fn at(bus: &Bus, linear: u32, offset: u32, is_32_bit: bool) -> Self {
        let bytes: [u8; LONGEST_INSTRUCTION] = bus.peek_array(linear);
        let bits = if is_32_bit { 32 } else { 16 };
        let decoded = Decoder::with_ip(bits, &bytes, offset.into(), DecoderOptions::NONE).decode();
        Self { decoded, bytes: bytes[..if decoded.is_invalid() { 1 } else { decoded.len() }].into() }
    }

    pub fn text(&self) -> String {
        if self.decoded.is_invalid() {
            return format!("db 0{:02X}h", self.bytes[0]);
        }
        let (mut formatter, mut text) = (NasmFormatter::new(), String::new());
        formatter.options_mut().set_space_after_operand_separator(true);
        formatter.options_mut().set_show_branch_size(false);
        formatter.format(&self.decoded, &mut text);
        text
    }

    /// The offset that a near jump or call leads to.
    pub fn branch_target(&self) -> Option<u32> {
        let is_near = matches!(self.decoded.op0_kind(), OpKind::NearBranch16 | OpKind::NearBranch32);
        is_near.then(|| self.decoded.near_branch_target() as u32)
    }

    /// Whether it is such a call, and returns to `length` bytes after its start. An INT counts as a far call.
    pub fn is_call_of(&self, kind: Call, length: usize) -> bool {
        self.bytes.len() == length && self.call() == Some(kind)
    }

    pub fn call(&self) -> Option<Call> {
        let is_far = matches!(self.decoded.op0_kind(), OpKind::FarBranch16 | OpKind::FarBranch32)
            || matches!(self.decoded.memory_size(), MemorySize::SegPtr16 | MemorySize::SegPtr32);
        match self.decoded.mnemonic() {
            Mnemonic::Call if !is_far => Some(Call::Near),
            Mnemonic::Call | Mnemonic::Int => Some(Call::Far),
            _ => None,
        }
    }
}
