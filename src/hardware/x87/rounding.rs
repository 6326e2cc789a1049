//! Rounding, with overflow and underflow.

use super::context::Context;
use super::number::{BIAS, Extended, INTEGER_BIT, Number};
use super::status::{C1, OVERFLOW, PRECISION, UNDERFLOW, flag};
use super::wide::{Wide, shift_right};
use std::hint::select_unpredictable;

const PRECISION_CONTROL: u32 = 0x0300;
// The rounding control field of the control word. Its fourth value chops.
const ROUNDING_CONTROL: u32 = 0x0C00;
const NEAREST: u32 = 0x0000;
const DOWN: u32 = 0x0400;
const UP: u32 = 0x0800;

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

    #[inline]
    pub fn is_normal(self, biased_exponent: i32) -> bool {
        (1..self.special_exponent()).contains(&biased_exponent)
    }
}

impl Context {
    pub fn rounds_down(&self) -> bool {
        self.control & ROUNDING_CONTROL == DOWN
    }

    /// Whether results are rounded to the nearest 64 bits, as after FNINIT.
    #[inline(always)]
    pub fn has_default_rounding(&self) -> bool {
        self.control & ROUNDING_CONTROL == NEAREST && self.control & PRECISION_CONTROL == PRECISION_CONTROL
    }

    /// The precision in the control word, which only +, -, *, / and FSQRT obey.
    #[inline(always)]
    pub fn precision(&self) -> Real {
        match (self.control & PRECISION_CONTROL) >> 8 {
            0 => Real { precision: Real::SINGLE.precision, ..Real::EXTENDED },
            2 => Real { precision: Real::DOUBLE.precision, ..Real::EXTENDED },
            _ => Real::EXTENDED,
        }
    }

    /// Whether to add one to `kept`, which the fraction `lost` follows.
    #[inline(always)]
    fn increments(&self, is_negative: bool, kept: u64, lost: u64) -> bool {
        let addend = match self.control & ROUNDING_CONTROL {
            NEAREST => u64::MAX / 2 + (kept & 1),
            mode => u64::from(mode == select_unpredictable(is_negative, DOWN, UP)).wrapping_neg(),
        };
        lost.overflowing_add(addend).1
    }

    /// Rounds to the upper `precision` bits. A carry out of the top bit leaves zero.
    #[inline(always)]
    fn round_significand(&mut self, is_negative: bool, bits: u128, precision: u32) -> u64 {
        let (high, low, unused) = ((bits >> 64) as u64, bits as u64, 64 - precision);
        let (kept, lost) =
            if unused == 0 { (high, low) } else { (high >> unused, high << precision | u64::from(low != 0)) };
        let increments = self.increments(is_negative, kept, lost);
        self.raised |= flag(PRECISION, lost != 0) | flag(C1, increments);
        kept.wrapping_add(increments.into()) << unused
    }

    /// The magnitude of a number below 2^64, rounded to an integer.
    #[inline(always)]
    pub fn round_to_integer(&mut self, x: Number) -> u64 {
        let fixed_point = shift_right(Wide::from(x).significand, (63 - x.exponent) as u32);
        self.round_significand(x.is_negative, fixed_point, 64)
    }

    /// Rounds to a normal number with the bias of `real`, if that takes no change of the exponent.
    #[inline(always)]
    pub fn round_in_range(&mut self, x: Wide, real: Real) -> Option<Extended> {
        let significand = self.round_significand(x.is_negative, x.significand, real.precision);
        let exponent = x.exponent + real.bias;
        (significand != 0 && real.is_normal(exponent)).then_some(Extended::new(
            x.is_negative,
            exponent as u16,
            significand,
        ))
    }

    pub fn round(&mut self, x: Wide) -> Extended {
        self.round_to(x, Real::EXTENDED)
    }

    /// Rounds the result of a transcendental function, which counts as inexact even if it is not.
    pub fn round_inexact(&mut self, x: Wide) -> Extended {
        let result = self.round(x);
        self.raised |= PRECISION | flag(UNDERFLOW, result.biased_exponent() == 0);
        result
    }

    /// Rounds any finite number. The result's exponent has the bias of `real`.
    #[inline(never)]
    pub fn round_to(&mut self, x: Wide, real: Real) -> Extended {
        if x.is_zero() {
            return Extended::zero(x.is_negative);
        }
        let significand = self.round_significand(x.is_negative, x.significand, real.precision);
        let exponent = x.exponent + real.bias + i32::from(significand == 0);
        let with_exponent =
            |exponent| Extended::new(x.is_negative, exponent as u16, significand | INTEGER_BIT);
        if real.is_normal(exponent) {
            return with_exponent(exponent);
        }
        let (exception, adjusted) = if exponent > 0 {
            (OVERFLOW, exponent - BIAS_ADJUSTMENT)
        } else {
            (UNDERFLOW, exponent + BIAS_ADJUSTMENT)
        };
        if !self.is_masked(exception) && real.is_normal(adjusted) {
            self.raised |= exception;
            return with_exponent(adjusted);
        }
        self.raised &= !(PRECISION | C1);
        if exception == OVERFLOW { self.overflow(x.is_negative, real) } else { self.underflow(x, real) }
    }

    /// Gives infinity, or the largest number if the exception is masked and rounding is towards zero.
    fn overflow(&mut self, is_negative: bool, real: Real) -> Extended {
        self.raised |= OVERFLOW | PRECISION;
        let special = real.special_exponent() as u16;
        if self.is_masked(OVERFLOW) && !self.increments(is_negative, 0, u64::MAX) {
            return Extended::new(is_negative, special - 1, u64::MAX << (64 - real.precision));
        }
        self.raised |= C1;
        Extended::new(is_negative, special, INTEGER_BIT)
    }

    /// Gives a denormal, or zero if the exception is unmasked.
    fn underflow(&mut self, x: Wide, real: Real) -> Extended {
        if !self.is_masked(UNDERFLOW) {
            self.raised |= UNDERFLOW | PRECISION;
            return Extended::zero(x.is_negative);
        }
        let denormal = shift_right(x.significand, (1 - x.exponent - real.bias) as u32);
        let significand = self.round_significand(x.is_negative, denormal, real.precision);
        // A masked underflow is reported only if it loses bits.
        self.raised |= flag(UNDERFLOW, self.raised & PRECISION != 0);
        Extended::new(x.is_negative, (significand >> 63) as u16, significand)
    }
}
