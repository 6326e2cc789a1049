//! The eight registers, their tags and the top of the stack.

use super::number::{Class, Extended, INTEGER_BIT, Number};
use serde::{Deserialize, Serialize};

/// Numbered as in the tag word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    /// A normal number.
    Valid,
    Zero,
    Special,
    #[default]
    Empty,
}

/// A value with its tag.
#[derive(Clone, Copy)]
pub struct Register {
    pub value: Extended,
    pub tag: Tag,
}

impl From<Extended> for Register {
    #[inline]
    fn from(value: Extended) -> Self {
        let tag = if value.is_normal() {
            Tag::Valid
        } else if value.with_sign(false) == Extended::zero(false) {
            Tag::Zero
        } else {
            Tag::Special
        };
        Self { value, tag }
    }
}

/// The arrays go by physical register number. An empty register keeps its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    significands: [u64; 8],
    sign_exponents: [u16; 8],
    tags: [Tag; 8],
    /// Only the low three bits count.
    top: u32,
}

impl Stack {
    #[inline(always)]
    fn physical(&self, index: u32) -> usize {
        self.top.wrapping_add(index) as usize & 7
    }

    #[inline]
    pub fn top(&self) -> u32 {
        self.top & 7
    }

    pub fn set_top(&mut self, top: u32) {
        self.top = top & 7;
    }

    /// Makes ST(index) the top.
    #[inline(always)]
    pub fn rotate(&mut self, index: u32) {
        self.top = self.physical(index) as u32;
    }

    /// What ST(index) holds, even if it is empty.
    #[inline(always)]
    pub fn contents(&self, index: u32) -> Extended {
        let physical = self.physical(index);
        Extended { significand: self.significands[physical], sign_exponent: self.sign_exponents[physical] }
    }

    #[inline(always)]
    fn tag(&self, index: u32) -> Tag {
        self.tags[self.physical(index)]
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<Register> {
        match self.tag(index) {
            Tag::Empty => None,
            tag => Some(Register { value: self.contents(index), tag }),
        }
    }

    /// ST(index), if it is a normal number.
    #[inline(always)]
    pub fn normal(&self, index: u32) -> Option<Number> {
        if self.tag(index) != Tag::Valid {
            return None;
        }
        let number = self.contents(index).unpack_as(Class::Normal);
        // A damaged state may have a wrong tag, and division relies on the integer bit.
        Some(Number { significand: number.significand | INTEGER_BIT, ..number })
    }

    pub fn number(&self, index: u32) -> Number {
        self.get(index).map_or(Number::EMPTY, |register| register.value.unpack())
    }

    #[inline(always)]
    pub fn set(&mut self, index: u32, Register { value, tag }: Register) {
        let physical = self.physical(index);
        self.significands[physical] = value.significand;
        self.sign_exponents[physical] = value.sign_exponent;
        self.tags[physical] = tag;
    }

    #[inline(always)]
    pub fn free(&mut self, index: u32) {
        self.tags[self.physical(index)] = Tag::Empty;
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.tag(7) == Tag::Empty
    }

    #[inline(always)]
    pub fn push(&mut self, register: Register) {
        self.set(7, register);
        self.rotate(7);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.free(0);
        self.rotate(1);
    }

    pub fn tag_word(&self) -> u32 {
        self.tags.iter().rev().fold(0, |word, &tag| word << 2 | tag as u32)
    }

    /// Since the 387, a loaded tag says only whether its register is empty.
    #[inline(never)]
    pub fn set_tag_word(&mut self, word: u32) {
        for index in 0..8 {
            self.set(index, self.contents(index).into());
            if word >> (2 * self.physical(index)) & 3 == Tag::Empty as u32 {
                self.free(index);
            }
        }
    }
}
