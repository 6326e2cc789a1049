//! F2XM1, FYL2X and FYL2XP1.

use super::context::Context;
use super::number::{Extended, Number};
use super::status::PRECISION;
use super::wide::{INVERSE_FACTORIALS, INVERSE_ODD_NUMBERS, Wide};

/// The square root of 2, as a significand.
const SQRT_2: u128 = 0xB504_F334 << 96;

/// log2(1 + x), for x between -0.3 and 0.5. It is 2 * atanh(x / (x + 2)) * log2(e).
fn log2_near_one(x: Wide) -> Wide {
    let ratio = x / (x + Wide::ONE.scaled(1));
    ratio * (ratio * ratio).series(&INVERSE_ODD_NUMBERS[..18], 1) * Wide::LOG2_E.scaled(1)
}

/// The logarithm of a positive number.
fn log2(x: Wide) -> Wide {
    let power = x.exponent + i32::from(x.significand > SQRT_2);
    Wide::from(Number::signed_integer(power.into())) + log2_near_one(x.scaled(-power) - Wide::ONE)
}

impl Context {
    /// F2XM1.
    pub fn exp2_minus_one(&mut self, x: Number) -> Extended {
        if let Some(result) = self.check(x) {
            return result;
        }
        if x.is_zero() || x.is_infinite() {
            return if x.is_infinite() && x.is_negative { Extended::ONE.with_sign(true) } else { x.pack() };
        }
        // The result is undefined beyond -1 and 1, where the chip returns the operand.
        if x.exponent >= 0 {
            self.raised |= PRECISION;
            let is_minus_one = x.pack() == Extended::ONE.with_sign(true);
            return Number { exponent: x.exponent - i32::from(is_minus_one), ..x }.pack();
        }
        let power = Wide::from(x) * Wide::LN_2;
        self.round_inexact(power * power.series(&INVERSE_FACTORIALS[1..], 1))
    }

    /// FYL2X: y * log2(x).
    pub fn y_log2(&mut self, x: Number, y: Number) -> Extended {
        if let Some(result) = self.check_both(x, y) {
            return result;
        }
        if x.is_zero() && !y.is_zero() && !y.is_infinite() {
            return self.zero_divide(!y.is_negative);
        }
        if x.is_zero() || x.is_infinite() && !x.is_negative {
            return self.multiply_special(y, Extended::infinity(x.is_zero()).unpack());
        }
        if x.is_negative {
            return self.invalid();
        }
        if x.pack() == Extended::ONE {
            return self.multiply_special(y, Extended::zero(false).unpack());
        }
        self.times_logarithm(y, log2(x.into()))
    }

    /// FYL2XP1: y * log2(x + 1).
    pub fn y_log2_plus_one(&mut self, x: Number, y: Number) -> Extended {
        if let Some(result) = self.check_both(x, y) {
            return result;
        }
        if x.is_infinite() && x.is_negative {
            return self.invalid();
        }
        if let Some(result) = self.special_product(x, y) {
            return result;
        }
        // The result is undefined from -1 down, where the chip returns the operand.
        if x.is_negative && x.exponent >= 0 {
            self.raised |= PRECISION;
            return x.pack();
        }
        let x = Wide::from(x);
        self.times_logarithm(y, if x.exponent < -2 { log2_near_one(x) } else { log2(x + Wide::ONE) })
    }

    /// Multiplies by a logarithm that is neither zero nor infinite.
    fn times_logarithm(&mut self, y: Number, logarithm: Wide) -> Extended {
        if y.is_zero() || y.is_infinite() {
            return y.negated_if(logarithm.is_negative).pack();
        }
        self.round_inexact(Wide::from(y) * logarithm)
    }
}
