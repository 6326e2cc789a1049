//! The four operations, the square root, comparison and the operations on exponents.

use super::context::Context;
use super::number::{Class, Extended, Number};
use super::status::{C0, C2, C3, flag};
use super::wide::Wide;

impl Context {
    #[inline(always)]
    pub fn add(&mut self, a: Number, b: Number) -> Extended {
        if !(a.is_normal() && b.is_normal()) {
            if let Some(result) = self.check_both(a, b) {
                return result;
            }
            match (a.is_infinite(), b.is_infinite()) {
                (true, true) if a.is_negative != b.is_negative => return self.invalid(),
                (true, _) => return Extended::infinity(a.is_negative),
                (_, true) => return Extended::infinity(b.is_negative),
                _ => {}
            }
        }
        let sum = Wide::from(a).sum(b.into());
        if sum.is_zero() {
            return Extended::zero(if a.is_negative == b.is_negative {
                a.is_negative
            } else {
                self.rounds_down()
            });
        }
        self.round_to_precision(sum)
    }

    #[inline(always)]
    pub fn multiply(&mut self, a: Number, b: Number) -> Extended {
        if !(a.is_normal() && b.is_normal())
            && let Some(result) = self.check_both(a, b).or_else(|| self.special_product(a, b))
        {
            return result;
        }
        self.round_to_precision(Wide::from(a).product(b.into()))
    }

    /// The product, if either factor is zero or infinite.
    #[inline]
    pub fn special_product(&mut self, a: Number, b: Number) -> Option<Extended> {
        let is_negative = a.is_negative != b.is_negative;
        match (a.is_zero() || b.is_zero(), a.is_infinite() || b.is_infinite()) {
            (true, true) => Some(self.invalid()),
            (true, false) => Some(Extended::zero(is_negative)),
            (false, true) => Some(Extended::infinity(is_negative)),
            (false, false) => None,
        }
    }

    #[inline(always)]
    pub fn divide(&mut self, a: Number, b: Number) -> Extended {
        let is_negative = a.is_negative != b.is_negative;
        if !(a.is_normal() && b.is_normal()) {
            if let Some(result) = self.check_both(a, b) {
                return result;
            }
            match (a.class, b.class) {
                (Class::Zero, Class::Zero) | (Class::Infinity, Class::Infinity) => return self.invalid(),
                (Class::Infinity, _) => return Extended::infinity(is_negative),
                (Class::Zero, _) | (_, Class::Infinity) => return Extended::zero(is_negative),
                (_, Class::Zero) => return self.zero_divide(is_negative),
                _ => {}
            }
        }
        let is_less = a.significand < b.significand;
        let dividend = u128::from(a.significand) << (63 + u32::from(is_less));
        let quotient = (dividend / u128::from(b.significand)) as u64;
        let remainder = (dividend as u64).wrapping_sub(quotient.wrapping_mul(b.significand));
        let significand = with_fraction(quotient, remainder != 0, remainder > b.significand / 2);
        let exponent = a.exponent - b.exponent - i32::from(is_less);
        self.round_to_precision(Wide { significand, exponent, is_negative })
    }

    #[inline(always)]
    pub fn square_root(&mut self, x: Number) -> Extended {
        if let Some(result) = self.check(x) {
            return result;
        }
        if x.is_negative && !x.is_zero() {
            return self.invalid();
        }
        if x.is_zero() || x.is_infinite() {
            return x.pack();
        }
        let square = u128::from(x.significand) << (63 + (x.exponent & 1));
        let root = square.isqrt();
        let remainder = square - root * root;
        let significand = with_fraction(root as u64, remainder != 0, remainder > root);
        self.round_to_precision(Wide { significand, exponent: x.exponent >> 1, is_negative: false })
    }

    /// Gives C3, C2 and C0. Only the unordered comparison, FUCOM, accepts a quiet NaN.
    #[inline(always)]
    pub fn compare(&mut self, a: Number, b: Number, accepts_nan: bool) -> u16 {
        if !(a.is_normal() && b.is_normal()) && self.check_both(a, b).is_some() {
            if !accepts_nan {
                self.invalid();
            }
            return C3 | C2 | C0;
        }
        let [a, b] = [a, b].map(|x| if x.is_negative { -x.magnitude() } else { x.magnitude() });
        flag(C3, a == b) | flag(C0, a < b)
    }

    /// FRNDINT.
    pub fn nearby_integer(&mut self, x: Number) -> Extended {
        if let Some(result) = self.check(x) {
            return result;
        }
        if x.exponent >= 63 { x } else { Number::integer(x.is_negative, self.round_to_integer(x)) }.pack()
    }

    /// FSCALE, which chops `power` to an integer.
    pub fn scale(&mut self, x: Number, power: Number) -> Extended {
        if let Some(result) = self.check_both(x, power) {
            return result;
        }
        if power.is_infinite() {
            let factor = if power.is_negative { Extended::zero(false) } else { Extended::infinity(false) };
            return self.multiply_special(x, factor.unpack());
        }
        if x.is_infinite() || power.is_zero() {
            return x.pack();
        }
        // A power of 2^17 is beyond the reach of even the unmasked responses.
        let count = power.significand.unbounded_shr((63 - power.exponent.min(17)) as u32) as i32;
        self.round(Wide::from(x).scaled(if power.is_negative { -count } else { count }))
    }

    /// The product of two numbers, of which one is known to be zero or infinite.
    pub fn multiply_special(&mut self, a: Number, b: Number) -> Extended {
        self.special_product(a, b).unwrap_or(Extended::INDEFINITE)
    }

    /// FXTRACT: the exponent and the significand.
    pub fn extract(&mut self, x: Number) -> [Extended; 2] {
        if let Some(result) = self.check(x) {
            return [result; 2];
        }
        match x.class {
            Class::Zero => [self.zero_divide(true), x.pack()],
            Class::Infinity => [Extended::infinity(false), x.pack()],
            _ => [Number::signed_integer(x.exponent.into()).pack(), Number { exponent: 0, ..x }.pack()],
        }
    }
}

/// Appends what rounding needs to know of a remainder. No quotient or root lies exactly halfway.
#[inline]
fn with_fraction(integer: u64, is_inexact: bool, is_over_half: bool) -> u128 {
    u128::from(integer) << 64 | u128::from(is_over_half) << 63 | u128::from(is_inexact)
}
