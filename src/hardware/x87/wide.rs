//! Numbers with 128-bit significands: results before rounding, and the steps of transcendentals.

use super::number::{Number, ZERO_EXPONENT};
use std::hint::{cold_path, select_unpredictable};
use std::ops::{Add, Div, Mul, Neg, Sub};

const TOP_BIT: u128 = 1 << 127;

/// Worth `significand * 2^(exponent - 127)`. The significand is zero or has its top bit set.
/// Its lowest bit is sticky: it is set if any bit below it was lost.
#[derive(Clone, Copy)]
pub struct Wide {
    pub significand: u128,
    pub exponent: i32,
    pub is_negative: bool,
}

/// 1/n!, with the binary point below the top bit.
pub static INVERSE_FACTORIALS: [u128; 26] = {
    let mut table = [TOP_BIT; 26];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n - 1] / n as u128;
        n += 1;
    }
    table
};

/// 1/(2n + 1), with the binary point below the top bit.
pub static INVERSE_ODD_NUMBERS: [u128; 30] = {
    let mut table = [TOP_BIT; 30];
    let mut n = 1;
    while n < table.len() {
        table[n] /= 2 * n as u128 + 1;
        n += 1;
    }
    table
};

impl Wide {
    pub const ONE: Self = Self::positive(0, TOP_BIT);
    pub const PI: Self = Self::positive(1, 0xC90F_DAA2_2168_C234_C4C6_628B_80DC_1CD1);
    pub const LOG2_10: Self = Self::positive(1, 0xD49A_784B_CD1B_8AFE_492B_F6FF_4DAF_DB4D);
    pub const LOG2_E: Self = Self::positive(0, 0xB8AA_3B29_5C17_F0BB_BE87_FED0_691D_3E89);
    pub const LOG10_2: Self = Self::positive(-2, 0x9A20_9A84_FBCF_F798_8F89_59AC_0B7C_9178);
    pub const LN_2: Self = Self::positive(-1, 0xB172_17F7_D1CF_79AB_C9E3_B398_03F2_F6AF);

    const fn positive(exponent: i32, significand: u128) -> Self {
        Self { significand, exponent, is_negative: false }
    }

    #[inline(always)]
    pub fn normalized(is_negative: bool, exponent: i32, significand: u128) -> Self {
        let (mut high, mut low, mut exponent) = ((significand >> 64) as u64, significand as u64, exponent);
        if high == 0 {
            cold_path();
            if low == 0 {
                return Self { significand, exponent: ZERO_EXPONENT, is_negative };
            }
            (high, low) = (low, 0);
            exponent -= 64;
        }
        let shift = high.leading_zeros();
        let significand =
            u128::from(high << shift | low >> 1 >> (63 - shift)) << 64 | u128::from(low << shift);
        Self { significand, exponent: exponent - shift as i32, is_negative }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.significand == 0
    }

    pub fn with_sign(self, is_negative: bool) -> Self {
        Self { is_negative, ..self }
    }

    pub fn with_sticky_bit(self) -> Self {
        Self { significand: self.significand | 1, ..self }
    }

    /// Multiplies by a power of two.
    pub fn scaled(self, power: i32) -> Self {
        Self { exponent: self.exponent + power, ..self }
    }

    /// Sums a power series in `self`, which is below 1, from every `step`th coefficient.
    /// The coefficients decrease, and the sum is below 2.
    pub fn series(self, coefficients: &[u128], step: usize) -> Self {
        let fraction = shift_right(self.significand, (-1 - self.exponent) as u32);
        let mut sum = 0;
        for coefficient in coefficients.iter().step_by(step).rev() {
            let product = multiply_high(sum, fraction);
            sum = if self.is_negative { coefficient - product } else { coefficient + product };
        }
        Self::normalized(false, 0, sum)
    }

    /// The body of `+`, for FADD to inline.
    #[inline(always)]
    pub fn sum(self, other: Self) -> Self {
        let is_less = self.exponent < other.exponent + i32::from(self.significand < other.significand);
        let is_negative = select_unpredictable(is_less, other.is_negative, self.is_negative);
        let larger = select_unpredictable(is_less, other.significand, self.significand);
        let smaller = select_unpredictable(is_less, self.significand, other.significand);
        // One bit is left free for the carry.
        let smaller = shift_right(smaller, self.exponent.abs_diff(other.exponent) + 1);
        let addend =
            select_unpredictable(self.is_negative == other.is_negative, smaller, smaller.wrapping_neg());
        let sum = shift_right(larger, 1).wrapping_add(addend);
        Self::normalized(is_negative, self.exponent.max(other.exponent) + 1, sum)
    }

    /// The body of `*`, for FMUL to inline.
    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        let product = multiply_high(self.significand, other.significand);
        let is_short = product & TOP_BIT == 0;
        Self {
            significand: select_unpredictable(is_short, product << 1, product),
            exponent: self.exponent + other.exponent + i32::from(!is_short),
            is_negative: self.is_negative != other.is_negative,
        }
    }
}

/// Shifts right by any count, with a sticky lowest bit.
#[inline(always)]
pub fn shift_right(bits: u128, count: u32) -> u128 {
    if count < 64 && bits as u64 == 0 {
        let high = (bits >> 64) as u64;
        return u128::from(high >> count) << 64 | u128::from(high << 1 << (63 - count));
    }
    cold_path();
    let kept = bits.unbounded_shr(count);
    kept | u128::from(kept.unbounded_shl(count) != bits)
}

/// The upper half of a product, with a sticky lowest bit. It may be two units short.
#[inline(always)]
fn multiply_high(a: u128, b: u128) -> u128 {
    let [a_high, a_low, b_high, b_low] = [a >> 64, a as u64 as u128, b >> 64, b as u64 as u128];
    let product = a_high * b_high + ((a_high * b_low) >> 64) + ((a_low * b_high) >> 64);
    product | u128::from(a_low | b_low != 0 && a != 0 && b != 0)
}

impl From<Number> for Wide {
    #[inline]
    fn from(Number { significand, exponent, is_negative, .. }: Number) -> Self {
        Self { significand: u128::from(significand) << 64, exponent, is_negative }
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.is_negative)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        self.sum(other)
    }
}

impl Sub for Wide {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        self.product(other)
    }
}

impl Div for Wide {
    type Output = Self;

    /// Long division to 97 bits, 32 at a time. The last 32 bits of both numbers are ignored.
    #[inline(never)]
    fn div(self, other: Self) -> Self {
        let (mut remainder, divisor) = (self.significand >> 32, other.significand >> 32);
        let mut quotient = 0;
        for _ in 0..3 {
            quotient = quotient << 32 | ((remainder << 32) / divisor);
            remainder = (remainder << 32) % divisor;
        }
        let quotient = quotient << 31 | u128::from(remainder != 0);
        Self::normalized(self.is_negative != other.is_negative, self.exponent - other.exponent, quotient)
    }
}
