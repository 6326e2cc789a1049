//! The sizes of operands. A value of any size is held in a `u32` whose upper bits are clear.

pub trait Width: 'static {
    const BITS: u32;
    const BYTES: u16 = Self::BITS as u16 / 8;
    const MASK: u32 = (1 << Self::BITS) - 1;
    const SIGN: u32 = 1 << (Self::BITS - 1);

    /// The low bits of `value` as a signed number.
    #[inline(always)]
    fn signed(value: u32) -> i32 {
        (value << (32 - Self::BITS)) as i32 >> (32 - Self::BITS)
    }
}

pub struct Byte;
pub struct Word;

impl Width for Byte {
    const BITS: u32 = 8;
}

impl Width for Word {
    const BITS: u32 = 16;
}
