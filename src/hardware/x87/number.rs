//! The 80-bit format, packed as in a register and unpacked as an operand.

pub const BIAS: i32 = 0x3FFF;
pub const INTEGER_BIT: u64 = 1 << 63;
/// Set in a quiet NaN, and clear in a signalling one.
pub const QUIET_BIT: u64 = 1 << 62;
/// The exponent of an unpacked zero, which is below that of any other number.
pub const ZERO_EXPONENT: i32 = -0x10_0000;

const SPECIAL_EXPONENT: u16 = 0x7FFF;

/// An extended real.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extended {
    pub significand: u64,
    pub sign_exponent: u16,
}

impl Extended {
    pub const ONE: Self = Self::new(false, BIAS as u16, INTEGER_BIT);
    /// The NaN that a masked invalid operation gives.
    pub const INDEFINITE: Self = Self::new(true, SPECIAL_EXPONENT, INTEGER_BIT | QUIET_BIT);

    #[inline]
    pub const fn new(is_negative: bool, biased_exponent: u16, significand: u64) -> Self {
        Self { significand, sign_exponent: (is_negative as u16) << 15 | biased_exponent }
    }

    pub const fn zero(is_negative: bool) -> Self {
        Self::new(is_negative, 0, 0)
    }

    pub const fn infinity(is_negative: bool) -> Self {
        Self::new(is_negative, SPECIAL_EXPONENT, INTEGER_BIT)
    }

    pub fn read(bytes: &[u8]) -> Self {
        let significand = u64::from_le_bytes(first(bytes));
        Self { significand, sign_exponent: u16::from_le_bytes([bytes[8], bytes[9]]) }
    }

    pub fn write(self, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&self.significand.to_le_bytes());
        bytes[8..10].copy_from_slice(&self.sign_exponent.to_le_bytes());
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.sign_exponent >> 15 != 0
    }

    #[inline]
    pub fn biased_exponent(self) -> u16 {
        self.sign_exponent & SPECIAL_EXPONENT
    }

    #[inline]
    pub fn with_sign(self, is_negative: bool) -> Self {
        Self::new(is_negative, self.biased_exponent(), self.significand)
    }

    #[inline]
    pub fn is_normal(self) -> bool {
        (1..SPECIAL_EXPONENT).contains(&self.biased_exponent()) && self.significand & INTEGER_BIT != 0
    }

    #[inline(always)]
    pub fn unpack_as(self, class: Class) -> Number {
        let exponent = i32::from(self.biased_exponent()) - BIAS;
        Number { significand: self.significand, exponent, is_negative: self.is_negative(), class }
    }

    pub fn unpack(self) -> Number {
        let (is_negative, significand) = (self.is_negative(), self.significand);
        let class = match self.biased_exponent() {
            _ if self.is_normal() => Class::Normal,
            // This includes the pseudo-denormals, whose integer bit is set.
            0 => return Number::denormal(is_negative, 1 - BIAS, significand),
            _ if significand & INTEGER_BIT == 0 => Class::Unsupported,
            _ if significand == INTEGER_BIT => Class::Infinity,
            _ => Class::Nan,
        };
        self.unpack_as(class)
    }
}

/// The first `N` bytes of a memory operand.
#[inline]
pub fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or([0; N])
}

/// The classes that FXAM tells apart, numbered by its C3, C2 and C0.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// The 8087's unnormals, pseudo-infinities and pseudo-NaNs.
    Unsupported,
    Nan,
    Normal,
    Infinity,
    Zero,
    Empty,
    Denormal,
}

/// An operand, worth `significand * 2^(exponent - 63)`. Even a denormal has its integer bit set.
#[derive(Clone, Copy)]
pub struct Number {
    pub significand: u64,
    pub exponent: i32,
    pub is_negative: bool,
    pub class: Class,
}

impl Number {
    pub const EMPTY: Self = Self { significand: 0, exponent: 0, is_negative: false, class: Class::Empty };

    #[inline]
    pub fn integer(is_negative: bool, magnitude: u64) -> Self {
        Self::normalized(Class::Normal, is_negative, 63, magnitude)
    }

    #[inline]
    pub fn signed_integer(integer: i64) -> Self {
        Self::integer(integer < 0, integer.unsigned_abs())
    }

    /// A number with the least exponent of its format: a denormal or a zero.
    #[inline]
    pub fn denormal(is_negative: bool, exponent: i32, significand: u64) -> Self {
        Self::normalized(Class::Denormal, is_negative, exponent, significand)
    }

    #[inline]
    fn normalized(class: Class, is_negative: bool, exponent: i32, significand: u64) -> Self {
        if significand == 0 {
            return Self { significand, exponent: ZERO_EXPONENT, is_negative, class: Class::Zero };
        }
        let shift = significand.leading_zeros();
        Self { significand: significand << shift, exponent: exponent - shift as i32, is_negative, class }
    }

    #[inline]
    pub fn is_normal(self) -> bool {
        self.class == Class::Normal
    }

    #[inline(always)]
    pub fn normal(self) -> Option<Self> {
        if self.is_normal() { Some(Self { class: Class::Normal, ..self }) } else { None }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.class == Class::Zero
    }

    pub fn is_infinite(self) -> bool {
        self.class == Class::Infinity
    }

    pub fn is_signalling(self) -> bool {
        self.class == Class::Nan && self.significand & QUIET_BIT == 0
    }

    /// A key that orders numbers by their absolute values.
    #[inline]
    pub fn magnitude(self) -> i128 {
        i128::from(self.exponent - ZERO_EXPONENT) << 64 | i128::from(self.significand)
    }

    /// Subtraction does not change the sign of a NaN.
    #[inline]
    pub fn negated_if(self, condition: bool) -> Self {
        Self { is_negative: self.is_negative ^ (condition & (self.class != Class::Nan)), ..self }
    }

    #[inline(always)]
    pub fn pack_normal(self) -> Extended {
        Extended::new(self.is_negative, (self.exponent + BIAS) as u16, self.significand)
    }

    /// Every operand fits the extended format exactly.
    #[inline(never)]
    pub fn pack(self) -> Extended {
        match 1 - BIAS - self.exponent {
            ..=0 => self.pack_normal(),
            shift => Extended::new(self.is_negative, 0, self.significand.unbounded_shr(shift as u32)),
        }
    }
}
