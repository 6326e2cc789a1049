//! Rounding, with overflow and underflow.

use super::context::Context;
use super::number::{BIAS, Extended, INTEGER_BIT, Number};
use super::status::{C1, OVERFLOW, PRECISION, UNDERFLOW, flag};
use super::wide::{Wide, shift_right};

// The rounding control field of the control word. Its fourth value chops.
const ROUNDING_CONTROL: u16 = 0x0C00;
const NEAREST: u16 = 0x0000;
const DOWN: u16 = 0x0400;
const UP: u16 = 0x0800;

/// An unmasked overflow or underflow moves the exponent this far towards the middle of its range.
const BIAS_ADJUSTMENT: i32 = 24_576;

/// The precision and range of a real format.
#[derive(Clone, Copy)]
pub struct Real {
    /// The bits of the significand, with the integer bit.
    pub precision: u32,
    pub bias: i32,
}

impl Real {
    pub const SINGLE: Self = Self { precision: 24, bias: 0x7F };
    pub const DOUBLE: Self = Self { precision: 53, bias: 0x3FF };
    pub const EXTENDED: Self = Self { precision: 64, bias: BIAS };

    /// The biased exponent of infinities and NaNs.
    #[inline]
    pub fn special_exponent(self) -> i32 {
        2 * self.bias + 1
    }
}

impl Context {
    pub fn rounds_down(&self) -> bool {
        self.control & ROUNDING_CONTROL == DOWN
    }

    /// Whether to add one to `kept`, which the fraction `lost` follows.
    #[inline(always)]
    fn increments(&self, is_negative: bool, kept: u64, lost: u64) -> bool {
        match self.control & ROUNDING_CONTROL {
            NEAREST => lost | kept & 1 > 1 << 63,
            mode => lost != 0 && mode == if is_negative { DOWN } else { UP },
        }
    }

    /// Rounds to the upper `precision` bits. Also returns whether that carried out of the top bit.
    #[inline(always)]
    fn round_significand(&mut self, is_negative: bool, bits: u128, precision: u32) -> (u64, bool) {
        let (high, low, unused) = ((bits >> 64) as u64, bits as u64, 64 - precision);
        let (kept, lost) =
            if unused == 0 { (high, low) } else { (high >> unused, high << precision | u64::from(low != 0)) };
        let increments = self.increments(is_negative, kept, lost);
        self.raised |= flag(PRECISION, lost != 0) | flag(C1, increments);
        (kept << unused).overflowing_add(u64::from(increments) << unused)
    }

    /// The magnitude of a number below 2^64, rounded to an integer.
    #[inline]
    pub fn round_to_integer(&mut self, x: Number) -> u64 {
        let fixed_point = shift_right(Wide::from(x).significand, (63 - x.exponent) as u32);
        self.round_significand(x.is_negative, fixed_point, 64).0
    }

    /// Rounds to the precision in the control word, which only +, -, *, / and FSQRT obey.
    #[inline(always)]
    pub fn round_to_precision(&mut self, x: Wide) -> Extended {
        // The reserved setting, 1, acts as 3.
        let precision = [24, 64, 53, 64][usize::from(self.control >> 8 & 3)];
        self.round_to(x, Real { precision, ..Real::EXTENDED })
    }

    #[inline(never)]
    pub fn round(&mut self, x: Wide) -> Extended {
        if x.is_zero() { Extended::zero(x.is_negative) } else { self.round_to(x, Real::EXTENDED) }
    }

    /// Rounds a result that is known only approximately.
    pub fn round_inexact(&mut self, x: Wide) -> Extended {
        self.round(Wide { significand: x.significand | 1, ..x })
    }

    /// Rounds a number other than zero. The result's exponent has the bias of `real`.
    #[inline(always)]
    pub fn round_to(&mut self, x: Wide, real: Real) -> Extended {
        let (significand, carry) = self.round_significand(x.is_negative, x.significand, real.precision);
        let exponent = x.exponent + real.bias;
        if !carry && (1..real.special_exponent()).contains(&exponent) {
            return Extended::new(x.is_negative, exponent as u16, significand);
        }
        let rounded = Extended::new(x.is_negative, 0, significand | INTEGER_BIT);
        self.fit_range(rounded, exponent + i32::from(carry), x.significand, exponent, real)
    }

    /// Gives a rounded significand its exponent. A denormal is rounded anew from the exact value.
    #[cold]
    fn fit_range(
        &mut self,
        rounded: Extended,
        exponent: i32,
        exact: u128,
        exact_exponent: i32,
        real: Real,
    ) -> Extended {
        let is_negative = rounded.is_negative();
        let range = 1..real.special_exponent();
        let with_exponent = |exponent| Extended::new(is_negative, exponent as u16, rounded.significand);
        if range.contains(&exponent) {
            return with_exponent(exponent);
        }
        let (exception, adjusted) = if exponent > 0 {
            (OVERFLOW, exponent - BIAS_ADJUSTMENT)
        } else {
            (UNDERFLOW, exponent + BIAS_ADJUSTMENT)
        };
        let is_masked = self.is_masked(exception);
        if !is_masked && range.contains(&adjusted) {
            self.raised |= exception;
            return with_exponent(adjusted);
        }
        self.raised &= !(PRECISION | C1);
        if exception == OVERFLOW {
            self.raised |= OVERFLOW | PRECISION;
            let special = real.special_exponent() as u16;
            if is_masked && !self.increments(is_negative, 0, u64::MAX) {
                return Extended::new(is_negative, special - 1, u64::MAX << (64 - real.precision));
            }
            self.raised |= C1;
            return Extended::new(is_negative, special, INTEGER_BIT);
        }
        if !is_masked {
            self.raised |= UNDERFLOW | PRECISION;
            return Extended::zero(is_negative);
        }
        let denormal = shift_right(exact, (1 - exact_exponent) as u32);
        let (significand, _) = self.round_significand(is_negative, denormal, real.precision);
        // A masked underflow is reported only if it loses bits.
        self.raised |= flag(UNDERFLOW, self.raised & PRECISION != 0);
        Extended::new(is_negative, (significand >> 63) as u16, significand)
    }
}
