//! From an instruction's bytes to an operation.

mod escapes;
mod forms;
mod groups;
mod opcodes;
mod operands;
mod two_byte;

use super::descriptor::Rights;
use super::dispatch::rare;
use super::exception::{GENERAL_PROTECTION, INVALID_OPCODE};
use super::instructions::processor;
use super::registers::{Register, Segment};
use super::state::{Cpu, Processor};
use super::step::{Form, Operation};
use super::timing::{Cost, Timing};

/// In ROM these two bytes, an invalid instruction, request the service whose number follows.
pub const SERVICE_OPCODE: [u8; 2] = [0xFE, 0x38];
pub const SERVICE_CYCLES: u8 = 1;
/// The decoder reads at most this many bytes.
pub const LONGEST_INSTRUCTION: usize = 16;
const LONGEST_ON_286: usize = 10;
const LONGEST_ON_486: usize = 15;
/// The 8086 takes any number of prefixes. This many are decoded as a NOP.
const MAX_PREFIXES: usize = LONGEST_INSTRUCTION - 6;

const FS: u8 = 0x64;
const GS: u8 = 0x65;
const OPERAND_SIZE: u8 = 0x66;
const ADDRESS_SIZE: u8 = 0x67;
const LOCK: u8 = 0xF0;
/// The 8086 takes this as LOCK too.
const LOCK_TWIN: u8 = 0xF1;
const REPNZ: u8 = 0xF2;
const REPZ: u8 = 0xF3;

pub struct Decoded {
    pub operation: Operation,
    pub form: Form,
    pub length: usize,
    /// Whether the next instruction in memory may be the next to run, with no return in between.
    pub falls_through: bool,
    /// Whether it may give a register an upper half.
    pub has_32_bits: bool,
    /// The target of a short jump.
    pub short_target: Option<u32>,
}

/// An instruction's cycles, without those of its effective address, and its handlers.
type Choice = (u8, Form);

struct Decoder<'a> {
    bytes: &'a [u8; LONGEST_INSTRUCTION],
    is_8086: bool,
    is_486: bool,
    is_in_rom: bool,
    timing: &'static Timing,
    has_32_bit_operands: bool,
    has_32_bit_addresses: bool,
    /// The value of the zero flag that a REP prefix asks for.
    repeat: Option<bool>,
    segment_prefix: Option<Segment>,
    /// Whether the ModR/M byte names memory.
    is_memory: bool,
    extra_cycles: u8,
    out: Decoded,
}

/// Decodes the instruction at the start of `bytes`, which lie at offset `ip` of the processor's code segment.
pub fn decode(bytes: &[u8; LONGEST_INSTRUCTION], ip: u32, cpu: &Cpu, is_in_rom: bool) -> Decoded {
    let (form, code) = (rare!(processor::nop), cpu.descriptor(Segment::Cs));
    let mut decoder = Decoder {
        bytes,
        is_8086: cpu.is_8086(),
        is_486: cpu.is_486(),
        is_in_rom,
        timing: Timing::of(cpu),
        has_32_bit_operands: code.rights.has(Rights::BIG),
        has_32_bit_addresses: code.rights.has(Rights::BIG),
        repeat: None,
        segment_prefix: None,
        is_memory: false,
        extra_cycles: 0,
        out: Decoded {
            operation: Operation::at(ip, form),
            form,
            length: 0,
            falls_through: true,
            has_32_bits: cpu.is_protected(),
            short_target: None,
        },
    };
    let mut choice = decoder.instruction();
    let length = decoder.out.length.min(LONGEST_INSTRUCTION);
    let longest = if cpu.model == Processor::I286 { LONGEST_ON_286 } else { LONGEST_ON_486 };
    let passes_limit = u64::from(ip) + length as u64 - 1 > code.limit.min(code.rights.offset_mask()).into();
    if !decoder.is_8086 && (length > longest || passes_limit) {
        choice = decoder.raise(GENERAL_PROTECTION);
    }
    let ((cycles, form), operation) = (choice, decoder.out.operation);
    let cycles = cycles.saturating_add(decoder.extra_cycles);
    let operation = Operation {
        handler: form.fast,
        rank: form.rank,
        length: length as u8,
        end: cycles.into(),
        jump_cycles: operation.jump_cycles + i16::from(cycles),
        address_mask: if decoder.has_32_bit_addresses { u32::MAX } else { 0xFFFF },
        segment: decoder.segment_prefix.unwrap_or(operation.segment),
        ..operation
    };
    let has_32_bits = decoder.out.has_32_bits || decoder.has_32_bit_operands || decoder.has_32_bit_addresses;
    Decoded { operation, form, length, has_32_bits, ..decoder.out }
}

/// Whether bytes that are invalid on a 286 are an instruction of the 486.
pub fn needs_486(bytes: &[u8]) -> bool {
    let is_prefix = |byte: &&u8| matches!(**byte, 0x26 | 0x2E | 0x36 | 0x3E | LOCK | REPNZ | REPZ);
    let mut rest = bytes.iter().skip_while(is_prefix);
    match (rest.next(), rest.next()) {
        (Some(FS..=ADDRESS_SIZE), _) => true,
        (Some(0x8C | 0x8E), Some(modrm)) => matches!(modrm >> 3 & 7, 4 | 5),
        (Some(0x0F), Some(second)) => matches!(second, 0x20..=0x26 | 0x80..=0xA1 | 0xA3..=0xC1 | 0xC8..=0xCF),
        _ => false,
    }
}

/// Whether the instruction in these bytes, after its prefixes, changes an operand in memory.
fn may_be_locked(bytes: &[u8]) -> bool {
    let field = |modrm: u8| (modrm < 0xC0).then_some(modrm >> 3 & 7);
    match *bytes {
        [0x0F, 0xAB | 0xB0 | 0xB1 | 0xB3 | 0xBB | 0xC0 | 0xC1, modrm, ..] => field(modrm).is_some(),
        [0x0F, 0xBA, modrm, ..] => matches!(field(modrm), Some(5..)),
        [opcode @ ..0x38, modrm, ..] => opcode & 6 == 0 && field(modrm).is_some(),
        [0x80..=0x83, modrm, ..] => matches!(field(modrm), Some(..7)),
        [0x86 | 0x87, modrm, ..] => field(modrm).is_some(),
        [0xF6 | 0xF7, modrm, ..] => matches!(field(modrm), Some(2 | 3)),
        [0xFE | 0xFF, modrm, ..] => matches!(field(modrm), Some(0 | 1)),
        _ => false,
    }
}

impl Operation {
    /// The same operation, this many cycles further into its block.
    pub fn later_by(self, cycles: u16) -> Self {
        Self {
            start: self.start + cycles,
            end: self.end + cycles,
            jump_cycles: self.jump_cycles + cycles as i16,
            ..self
        }
    }

    /// With no operands and no cost.
    pub const fn at(ip: u32, form: Form) -> Self {
        Self {
            handler: form.fast,
            ip,
            displacement: 0,
            immediate: 0,
            address_mask: 0,
            rank: form.rank,
            length: 0,
            start: 0,
            end: 0,
            jump_cycles: 0,
            scale: 1,
            register: Register::Ax,
            base: Register::Zero,
            index: Register::Zero,
            segment: Segment::Ds,
        }
    }
}

impl Decoder<'_> {
    fn instruction(&mut self) -> Choice {
        let (is_32_bit, mut is_locked) = (self.has_32_bit_operands, false);
        while self.out.length < MAX_PREFIXES || !self.is_8086 {
            match self.byte() {
                prefix @ (0x26 | 0x2E | 0x36 | 0x3E) => {
                    self.segment_prefix = Some(Segment::numbered(prefix >> 3));
                    self.extra_cycles = self.timing.segment_prefix;
                }
                FS if self.is_486 => self.segment_prefix = Some(Segment::Fs),
                GS if self.is_486 => self.segment_prefix = Some(Segment::Gs),
                OPERAND_SIZE if self.is_486 => self.has_32_bit_operands = !is_32_bit,
                ADDRESS_SIZE if self.is_486 => self.has_32_bit_addresses = !is_32_bit,
                prefix @ (REPNZ | REPZ) => self.repeat = Some(prefix == REPZ),
                LOCK => is_locked = self.is_486,
                LOCK_TWIN if self.is_8086 => {}
                opcode => {
                    let rest = &self.bytes[self.out.length - 1..];
                    let choice = self.opcode(opcode);
                    return if is_locked && !may_be_locked(rest) { self.invalid() } else { choice };
                }
            }
        }
        (self.timing.simple, rare!(processor::nop))
    }

    fn cost(&self, cost: Cost) -> u8 {
        cost[usize::from(self.is_memory)]
    }

    /// 0 for bytes, 1 for words and 2 for doublewords.
    fn size_index(&self, opcode: u8) -> usize {
        usize::from(opcode & 1) << usize::from(self.has_32_bit_operands)
    }

    /// For an instruction that never falls through to the next.
    fn unconditional(&mut self, cycles: u8, form: Form) -> Choice {
        self.out.falls_through = false;
        (cycles, form)
    }

    fn raise(&mut self, exception: u8) -> Choice {
        self.out.operation.immediate = exception.into();
        self.unconditional(self.timing.simple, rare!(processor::raise))
    }

    fn invalid(&mut self) -> Choice {
        self.raise(INVALID_OPCODE)
    }
}
