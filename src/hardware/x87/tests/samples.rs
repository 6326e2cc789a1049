//! Random states and operands, most of them near an edge.

use super::{Instruction, decode};

/// SplitMix64.
pub struct Random(pub u64);

/// Biased exponents at the edges of the real formats and of the integers.
const EDGES: [u16; 12] =
    [0, 0x7FFF, 0x3C00, 0x43FE, 0x3F80, 0x407E, 0x400E, 0x401E, 0x403E, 0x3FBF, 0x1FFF, 0x5FFF];

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.next().is_multiple_of(count)
    }

    /// Bits that often begin or end with a run of zeros or ones.
    pub fn bits(&mut self) -> u64 {
        let (bits, shift) = (self.next(), self.next() % 64);
        [0, !0, bits << shift, bits >> shift, !(bits << shift), !(bits >> shift), bits, bits]
            [self.next() as usize % 8]
    }

    fn extended(&mut self, bytes: &mut [u8]) {
        let middle = if self.one_in(2) { 0x3FFF } else { EDGES[self.next() as usize % EDGES.len()] };
        let exponent = middle.wrapping_add_signed([0, 0, -1, 1][self.next() as usize % 4]) & 0x7FFF;
        let has_integer_bit = (exponent != 0) != self.one_in(30);
        let significand = self.bits() >> 1 | u64::from(has_integer_bit) << 63;
        bytes[..8].copy_from_slice(&significand.to_le_bytes());
        bytes[8..].copy_from_slice(&(exponent | self.next() as u16 & 0x8000).to_le_bytes());
    }

    /// A state for FRSTOR in the 32-bit format, with no exception raised.
    pub fn state(&mut self) -> [u8; 108] {
        let control = self.next() as u16 | if self.one_in(2) { 0x3F } else { 0 };
        let status = self.next() as u16 & 0x7F00;
        let empty: u16 = if self.one_in(8) { self.next() as u16 } else { 0xC000 };
        let tags = empty.rotate_left(2 * u32::from(status >> 11 & 7));
        let mut state = [0; 108];
        for (field, word) in state.chunks_mut(4).zip([control, status, tags]) {
            field[..2].copy_from_slice(&word.to_le_bytes());
        }
        for register in state[28..].chunks_mut(10) {
            self.extended(register);
        }
        state
    }

    pub fn operand(&mut self, length: usize) -> Vec<u8> {
        std::iter::repeat_with(|| self.bits().to_le_bytes()).flatten().take(length).collect()
    }
}

/// Every valid opcode and ModR/M byte, with one way of addressing memory.
pub fn encodings() -> impl Iterator<Item = (u16, Instruction)> {
    let codes = (0xD800..=0xDFFF).filter(|code| code & 0xC0 == 0xC0 || code & 0xC7 == 6);
    codes.filter_map(|code| Some((code, decode(code, true)?)))
}
