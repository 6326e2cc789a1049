//! The sizes of operands. A value of any size is held in a `u32` whose upper bits are clear.

pub trait Width: 'static {
    const BITS: u32;
    const BYTES: u32 = Self::BITS / 8;
    const MASK: u32 = u32::MAX >> (32 - Self::BITS);

    /// The low bits of `value` as a signed number.
    #[inline(always)]
    fn signed(value: u32) -> i64 {
        ((value << (32 - Self::BITS)) as i32 >> (32 - Self::BITS)).into()
    }
}

pub struct Byte;
pub struct Word;
pub struct Dword;

impl Width for Byte {
    const BITS: u32 = 8;
}

impl Width for Word {
    const BITS: u32 = 16;
}

impl Width for Dword {
    const BITS: u32 = 32;
}
