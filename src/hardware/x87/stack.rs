//! The eight registers, their tags and the top of the stack.

use super::number::{Class, Extended, Number};
use serde::{Deserialize, Serialize};

/// An empty register keeps its value, which FNSAVE and FXAM still see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    /// By physical number, as is `is_full`.
    registers: [Extended; 8],
    is_full: [bool; 8],
    /// Only the low three bits count.
    top: u8,
}

impl Stack {
    #[inline]
    fn physical(&self, index: u8) -> usize {
        usize::from(self.top.wrapping_add(index) & 7)
    }

    #[inline]
    pub fn top(&self) -> u16 {
        self.physical(0) as u16
    }

    pub fn set_top(&mut self, top: u16) {
        self.top = top as u8 & 7;
    }

    /// Makes ST(index) the top.
    #[inline]
    pub fn rotate(&mut self, index: u8) {
        self.top = self.physical(index) as u8;
    }

    /// What ST(index) holds, whatever its tag.
    #[inline]
    pub fn contents(&self, index: u8) -> Extended {
        self.registers[self.physical(index)]
    }

    pub fn set_contents(&mut self, index: u8, value: Extended) {
        self.registers[self.physical(index)] = value;
    }

    #[inline]
    pub fn get(&self, index: u8) -> Option<Extended> {
        self.is_full[self.physical(index)].then_some(self.contents(index))
    }

    #[inline(always)]
    pub fn number(&self, index: u8) -> Number {
        if self.is_full[self.physical(index)] { self.contents(index).unpack() } else { Number::EMPTY }
    }

    #[inline]
    pub fn set(&mut self, index: u8, value: Extended) {
        let physical = self.physical(index);
        self.registers[physical] = value;
        self.is_full[physical] = true;
    }

    #[inline]
    pub fn free(&mut self, index: u8) {
        self.is_full[self.physical(index)] = false;
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.get(7).is_none()
    }

    #[inline]
    pub fn push(&mut self, value: Extended) {
        self.rotate(7);
        self.set(0, value);
    }

    #[inline]
    pub fn pop(&mut self) {
        self.free(0);
        self.rotate(1);
    }

    /// The tags are worked out from the values: valid, zero, special or empty.
    pub fn tag_word(&self) -> u16 {
        let mut word = 0;
        for (value, is_full) in self.registers.iter().zip(self.is_full).rev() {
            let tag = match value.unpack().class {
                _ if !is_full => 3,
                Class::Normal => 0,
                Class::Zero => 1,
                _ => 2,
            };
            word = word << 2 | tag;
        }
        word
    }

    /// Since the 387, a loaded tag says only whether its register is empty.
    pub fn set_tag_word(&mut self, word: u16) {
        self.is_full = std::array::from_fn(|physical| word >> (2 * physical) & 3 != 3);
    }
}
