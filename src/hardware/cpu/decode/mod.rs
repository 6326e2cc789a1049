//! From an instruction's bytes to an operation.

mod forms;
mod groups;
mod opcodes;

use super::dispatch::rare;
use super::instructions::{exception::INVALID_OPCODE, processor};
use super::state::{Processor, Register, Segment};
use super::step::access::SEGMENT_OVERRUN;
use super::step::{Form, Operation, UNKNOWN};
use super::timing::{Cost, Timing};

/// In ROM these two bytes, an invalid instruction, request the service whose number follows.
pub const SERVICE_OPCODE: [u8; 2] = [0xFE, 0x38];
pub const SERVICE_CYCLES: u8 = 1;
/// The decoder reads at most this many bytes.
pub const LONGEST_INSTRUCTION: usize = 16;
const LONGEST_ON_286: usize = 10;
/// The 8086 takes any number of prefixes. This many are decoded as a NOP.
const MAX_PREFIXES: usize = LONGEST_INSTRUCTION - 6;

const LOCK: u8 = 0xF0;
/// The 8086 takes this as LOCK too.
const LOCK_TWIN: u8 = 0xF1;
const REPNZ: u8 = 0xF2;
const REPZ: u8 = 0xF3;

pub struct Decoded {
    pub operation: Operation,
    pub length: usize,
    /// Whether the next instruction in memory may be the next to run, with no return in between.
    pub falls_through: bool,
    /// The target of a short jump.
    pub short_target: Option<u16>,
}

/// An instruction's cycles, without those of its effective address, and its handlers.
type Choice = (u8, Form);

struct Decoder<'a> {
    bytes: &'a [u8; LONGEST_INSTRUCTION],
    is_8086: bool,
    is_in_rom: bool,
    timing: &'static Timing,
    /// The value of the zero flag that a REP prefix asks for.
    repeat: Option<bool>,
    segment_prefix: Option<Segment>,
    /// Whether the ModR/M byte names memory.
    is_memory: bool,
    extra_cycles: u8,
    out: Decoded,
}

/// Decodes the instruction at the start of `bytes`, which lie at offset `ip` of their segment.
pub fn decode(bytes: &[u8; LONGEST_INSTRUCTION], ip: u16, model: Processor, is_in_rom: bool) -> Decoded {
    let operation = Operation::at(ip, rare!(processor::nop));
    let mut decoder = Decoder {
        bytes,
        is_8086: model == Processor::I8086,
        is_in_rom,
        timing: Timing::of(model),
        repeat: None,
        segment_prefix: None,
        is_memory: false,
        extra_cycles: 0,
        out: Decoded { operation, length: 0, falls_through: true, short_target: None },
    };
    let mut choice = decoder.instruction();
    let length = decoder.out.length;
    let passes_segment_end = usize::from(ip) + length > 0x1_0000;
    if !decoder.is_8086 && (length > LONGEST_ON_286 || passes_segment_end) {
        choice = decoder.raise(SEGMENT_OVERRUN);
    }
    let (cycles, form) = choice;
    let operation = &mut decoder.out.operation;
    *operation = Operation { fast: form.fast, slow: form.slow, rank: form.rank, ..*operation };
    operation.cycles = cycles.saturating_add(decoder.extra_cycles);
    operation.next_ip = ip.wrapping_add(length as u16);
    operation.segment = decoder.segment_prefix.unwrap_or(operation.segment);
    decoder.out
}

/// Whether bytes that are invalid on a 286 are an instruction of the 386 or its successors.
pub fn needs_386(bytes: &[u8]) -> bool {
    let is_prefix = |byte: &&u8| matches!(**byte, 0x26 | 0x2E | 0x36 | 0x3E | LOCK | REPNZ | REPZ);
    let mut rest = bytes.iter().skip_while(is_prefix);
    match (rest.next(), rest.next()) {
        // FS, GS, and 32-bit operands and addresses.
        (Some(0x64..=0x67), _) => true,
        (Some(0x8C | 0x8E), Some(modrm)) => matches!(modrm >> 3 & 7, 4 | 5),
        (Some(0x0F), Some(second)) => matches!(second, 0x20..=0x26 | 0x31 | 0x80..=0xCF),
        _ => false,
    }
}

impl Operation {
    /// With no operands and no cost.
    pub const fn at(ip: u16, form: Form) -> Self {
        Self {
            fast: form.fast,
            slow: form.slow,
            rank: form.rank,
            ip,
            next_ip: ip,
            displacement: 0,
            immediate: 0,
            link: UNKNOWN,
            cycles: 0,
            register: Register::Ax,
            base: Register::Zero,
            index: Register::Zero,
            segment: Segment::Ds,
        }
    }
}

impl Decoder<'_> {
    fn instruction(&mut self) -> Choice {
        while self.out.length < MAX_PREFIXES || !self.is_8086 {
            match self.byte() {
                _ if self.out.length > MAX_PREFIXES => return self.raise(SEGMENT_OVERRUN),
                prefix @ (0x26 | 0x2E | 0x36 | 0x3E) => {
                    self.segment_prefix = Some(Segment::numbered(prefix >> 3));
                    self.extra_cycles = self.timing.segment_prefix;
                }
                prefix @ (REPNZ | REPZ) => self.repeat = Some(prefix == REPZ),
                LOCK => {}
                LOCK_TWIN if self.is_8086 => {}
                opcode => return self.opcode(opcode),
            }
        }
        (self.timing.simple, rare!(processor::nop))
    }

    fn byte(&mut self) -> u8 {
        self.out.length += 1;
        self.bytes[self.out.length - 1]
    }

    fn word(&mut self) -> u16 {
        u16::from_le_bytes([self.byte(), self.byte()])
    }

    fn signed_byte(&mut self) -> u16 {
        self.byte() as i8 as u16
    }

    /// A word, or a byte whose sign is extended.
    fn immediate(&mut self, is_word: bool) {
        self.out.operation.immediate = if is_word { self.word() } else { self.signed_byte() };
    }

    /// Reads the ModR/M byte and its displacement, and returns its reg field.
    fn modrm(&mut self) -> u8 {
        use Register::{Bp, Bx, Di, Si, Zero};
        let byte = self.byte();
        let (mode, field, other) = (byte >> 6, byte >> 3 & 7, byte & 7);
        self.out.operation.register = Register::numbered(field);
        if mode == 3 {
            self.out.operation.base = Register::numbered(other);
            return field;
        }
        let pairs = [(Bx, Si), (Bx, Di), (Bp, Si), (Bp, Di), (Si, Zero), (Di, Zero), (Bp, Zero), (Bx, Zero)];
        let (base, index) = if (mode, other) == (0, 6) { (Zero, Zero) } else { pairs[usize::from(other)] };
        let displacement = match mode {
            0 if base != Zero => 0,
            1 => self.signed_byte(),
            _ => self.word(),
        };
        let registers = usize::from(base != Zero) + usize::from(index != Zero);
        self.extra_cycles += self.timing.address[registers][usize::from(mode != 0)];
        self.is_memory = true;
        let segment = if base == Bp { Segment::Ss } else { Segment::Ds };
        self.out.operation = Operation { base, index, displacement, segment, ..self.out.operation };
        field
    }

    fn cost(&self, cost: Cost) -> u8 {
        cost[usize::from(self.is_memory)]
    }

    /// Reads a jump's displacement, and stores its target in the immediate.
    fn target(&mut self, is_word: bool) {
        self.immediate(is_word);
        let operation = &mut self.out.operation;
        operation.immediate =
            operation.ip.wrapping_add(self.out.length as u16).wrapping_add(operation.immediate);
        self.out.short_target = (!is_word).then_some(operation.immediate);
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
