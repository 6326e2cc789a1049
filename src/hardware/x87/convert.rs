//! The formats in memory: single and double reals, integers and packed decimals.

use super::context::Context;
use super::number::{BIAS, Class, Extended, INTEGER_BIT, Number};
use super::rounding::Real;
use super::status::{DENORMAL, OVERFLOW, UNDERFLOW};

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
        let (class, exponent) = match biased {
            _ if (1..self.special_exponent()).contains(&biased) => (Class::Normal, biased - self.bias),
            0 => return Number::denormal(is_negative, 1 - self.bias, fraction),
            _ => (if fraction == 0 { Class::Infinity } else { Class::Nan }, BIAS + 1),
        };
        Number { significand: INTEGER_BIT | fraction, exponent, is_negative, class }
    }
}

/// Reads 18 decimal digits and a sign. A digit above 9 counts for its value.
pub fn unpack_decimal(bytes: &[u8]) -> Number {
    let pairs = bytes[..9].iter().rev().map(|pair| u64::from((pair >> 4) * 10 + (pair & 15)));
    Number::integer(bytes[9] >> 7 != 0, pairs.fold(0, |sum, pair| sum * 100 + pair))
}

impl Context {
    /// As `check`, for a store, which does not report a denormal operand.
    #[inline]
    fn check_stored(&mut self, x: Number) -> Option<Extended> {
        let result = self.check(x);
        self.raised &= !DENORMAL;
        result
    }

    /// The bits of a single or double real.
    #[inline(always)]
    pub fn pack_real(&mut self, x: Number, real: Real) -> u64 {
        let value = match self.check_stored(x) {
            Some(nan) => nan,
            None if x.is_zero() || x.is_infinite() => x.pack(),
            None => self.round_to(x.into(), real),
        };
        // Nothing is stored then, so nothing is inexact.
        if self.has_unmasked(OVERFLOW | UNDERFLOW) {
            self.raised &= OVERFLOW | UNDERFLOW;
        }
        let exponent = u64::from(value.sign_exponent) & real.special_exponent() as u64;
        let fraction = (value.significand & !INTEGER_BIT) >> (64 - real.precision);
        u64::from(value.is_negative()) << real.sign_position() | exponent << (real.precision - 1) | fraction
    }

    /// The rounded magnitude. It is an invalid operation if that is not below `limit`.
    #[inline(always)]
    fn integer_below(&mut self, x: Number, limit: u64) -> Option<u64> {
        if self.check_stored(x).is_none() && x.exponent < 64 {
            let magnitude = self.round_to_integer(x);
            if magnitude < limit {
                return Some(magnitude);
            }
        }
        self.invalid();
        None
    }

    /// An integer of `width` bits. The integer indefinite is the most negative one.
    #[inline(always)]
    pub fn pack_integer(&mut self, x: Number, width: u32) -> u64 {
        let indefinite = 1 << (width - 1);
        let magnitude = self.integer_below(x, indefinite + u64::from(x.is_negative)).unwrap_or(indefinite);
        if x.is_negative { magnitude.wrapping_neg() } else { magnitude }
    }

    /// The decimal indefinite has the bits of the real one.
    pub fn pack_decimal(&mut self, x: Number, bytes: &mut [u8]) {
        let Some(mut rest) = self.integer_below(x, DECIMAL_LIMIT) else {
            return Extended::INDEFINITE.write(bytes);
        };
        for byte in &mut bytes[..9] {
            let pair = (rest % 100) as u8;
            *byte = (pair / 10) << 4 | (pair % 10);
            rest /= 100;
        }
        bytes[9] = u8::from(x.is_negative) << 7;
    }
}
