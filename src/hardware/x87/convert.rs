//! The formats in memory: single and double reals, integers and packed decimals.

use super::context::Context;
use super::number::{BIAS, Class, Extended, INTEGER_BIT, Number, first};
use super::rounding::Real;
use super::status::{DENORMAL, OVERFLOW, UNDERFLOW};
use std::hint::{cold_path, select_unpredictable};

const DECIMAL_LIMIT: u64 = 10u64.pow(18);

impl Real {
    #[inline]
    fn sign_position(self) -> u32 {
        self.precision - 1 + self.special_exponent().count_ones()
    }

    /// Widens a single or double real. A signalling NaN stays one.
    #[inline(always)]
    pub fn unpack(self, bits: u64) -> Number {
        let is_negative = bits >> self.sign_position() != 0;
        let biased = (bits >> (self.precision - 1)) as i32 & self.special_exponent();
        let fraction = bits << (64 - self.precision) & !INTEGER_BIT;
        let significand = INTEGER_BIT | fraction;
        if self.is_normal(biased) {
            return Number { significand, exponent: biased - self.bias, is_negative, class: Class::Normal };
        }
        cold_path();
        if biased == 0 {
            return Number::denormal(is_negative, 1 - self.bias, fraction);
        }
        let class = if fraction == 0 { Class::Infinity } else { Class::Nan };
        Number { significand, exponent: BIAS + 1, is_negative, class }
    }

    /// Narrows a number that is already rounded to this format.
    #[inline(always)]
    pub fn pack(self, value: Extended) -> u64 {
        let exponent = u64::from(value.sign_exponent) & self.special_exponent() as u64;
        let fraction = (value.significand & !INTEGER_BIT) >> (64 - self.precision);
        u64::from(value.is_negative()) << self.sign_position() | exponent << (self.precision - 1) | fraction
    }
}

/// Reads 18 decimal digits and a sign. A digit above 9 counts for its value.
pub fn read_decimal(bytes: &[u8]) -> Number {
    let pairs = bytes[..9].iter().rev().map(|pair| u64::from((pair >> 4) * 10 + (pair & 15)));
    Number::integer(bytes[9] >> 7 != 0, pairs.fold(0, |sum, pair| sum * 100 + pair))
}

#[inline(always)]
fn most_negative(length: usize) -> u64 {
    1 << (8 * length - 1)
}

#[inline(always)]
pub fn read_single(operand: &[u8]) -> Number {
    Real::SINGLE.unpack(u32::from_le_bytes(first(operand)).into())
}

#[inline(always)]
pub fn read_double(operand: &[u8]) -> Number {
    Real::DOUBLE.unpack(u64::from_le_bytes(first(operand)))
}

#[inline(always)]
pub fn read_integer(operand: &[u8]) -> Number {
    Number::signed_integer(match operand.len() {
        2 => i16::from_le_bytes(first(operand)).into(),
        4 => i32::from_le_bytes(first(operand)).into(),
        _ => i64::from_le_bytes(first(operand)),
    })
}

/// Fills an operand of up to eight bytes.
#[inline(always)]
pub fn write(operand: &mut [u8], bits: u64) {
    match operand.len() {
        2 => fill(operand, (bits as u16).to_le_bytes()),
        4 => fill(operand, (bits as u32).to_le_bytes()),
        8 => fill(operand, bits.to_le_bytes()),
        _ => {}
    }
}

#[inline(always)]
fn fill<const LENGTH: usize>(operand: &mut [u8], bytes: [u8; LENGTH]) {
    if let Some(operand) = operand.first_chunk_mut() {
        *operand = bytes;
    }
}

impl Context {
    /// As `check`, for a store, which does not report a denormal operand.
    fn check_stored(&mut self, x: Number) -> Option<Extended> {
        let result = self.check(x);
        self.raised &= !DENORMAL;
        result
    }

    /// The bits of a single or double real.
    pub fn pack_real(&mut self, x: Number, real: Real) -> u64 {
        let value = match self.check_stored(x) {
            Some(nan) => nan,
            None if x.is_infinite() => x.pack(),
            None => self.round_to(x.into(), real),
        };
        // Nothing is stored then, so nothing is inexact.
        if self.has_unmasked(OVERFLOW | UNDERFLOW) {
            self.raised &= OVERFLOW | UNDERFLOW;
        }
        real.pack(value)
    }

    /// Rounds a number to an integer of `length` bytes, if it fits.
    #[inline(always)]
    pub fn fit_integer(&mut self, x: Number, length: usize) -> Option<u64> {
        if x.exponent >= 64 {
            return None;
        }
        let magnitude = self.round_to_integer(x);
        let integer = select_unpredictable(x.is_negative, magnitude.wrapping_neg(), magnitude);
        (magnitude < most_negative(length) + u64::from(x.is_negative)).then_some(integer)
    }

    /// The integer indefinite is the most negative one.
    pub fn pack_integer(&mut self, x: Number, length: usize) -> u64 {
        if self.check_stored(x).is_none()
            && let Some(integer) = self.fit_integer(x, length)
        {
            return integer;
        }
        self.invalid();
        most_negative(length)
    }

    /// The decimal indefinite has the bits of the real one.
    pub fn pack_decimal(&mut self, x: Number, bytes: &mut [u8]) {
        let mut rest = (self.pack_integer(x, 8) as i64).unsigned_abs();
        if rest >= DECIMAL_LIMIT {
            return self.invalid().write(bytes);
        }
        for byte in bytes.iter_mut().take(9) {
            let pair = (rest % 100) as u8;
            *byte = (pair / 10) << 4 | (pair % 10);
            rest /= 100;
        }
        bytes[9] = u8::from(x.is_negative) << 7;
    }
}
