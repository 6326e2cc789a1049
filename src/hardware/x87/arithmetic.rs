//! The four operations, the square root, comparison and the operations on exponents.

use super::context::Context;
use super::number::{Class, Extended, Number};
use super::status::{C0, C2, C3, flag};
use super::wide::Wide;
use std::hint::select_unpredictable;

/// Square roots of 64 to 255, to eight bits.
static ROOTS: [u8; 192] = {
    let mut table = [0; 192];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((index + 64) * 256 + 128).isqrt() as u8;
        index += 1;
    }
    table
};

/// The quotient of two finite numbers other than zero.
#[inline(always)]
pub fn quotient(a: Number, b: Number) -> Wide {
    let is_less = a.significand < b.significand;
    let half = u128::from(a.significand) << 63;
    let dividend = select_unpredictable(is_less, half << 1, half);
    let quotient = (dividend / u128::from(b.significand)) as u64;
    let remainder = (dividend as u64).wrapping_sub(quotient.wrapping_mul(b.significand));
    Wide {
        significand: with_fraction(quotient, remainder != 0, remainder > b.significand / 2),
        exponent: a.exponent - b.exponent - i32::from(is_less),
        is_negative: a.is_negative != b.is_negative,
    }
}

/// The square root of a positive, finite number. Each of Heron's steps doubles the bits that are right.
#[inline(always)]
pub fn root(x: Number) -> Wide {
    let half = u128::from(x.significand) << 63;
    let square = select_unpredictable(x.exponent & 1 != 0, half << 1, half);
    let guess = u32::from(ROOTS[(square >> 120) as usize - 64]) << 8 | 0x80;
    let mut root = u64::from((guess + (square >> 96) as u32 / guess).min(0x1_FFFF)) << 47;
    for _ in 0..2 {
        root = ((u128::from(root) + square / u128::from(root)) / 2).min(u64::MAX.into()) as u64;
    }
    while u128::from(root).pow(2) > square {
        root -= 1;
    }
    let remainder = square - u128::from(root).pow(2);
    let significand = with_fraction(root, remainder != 0, remainder > root.into());
    Wide { significand, exponent: x.exponent >> 1, is_negative: false }
}

/// Appends what rounding needs to know of a remainder. No quotient or root lies exactly halfway.
#[inline(always)]
fn with_fraction(integer: u64, is_inexact: bool, is_over_half: bool) -> u128 {
    u128::from(integer) << 64 | u128::from(is_over_half) << 63 | u128::from(is_inexact)
}

/// C3 if two numbers are equal, and C0 if the first is less.
#[inline(always)]
pub fn order(a: Number, b: Number) -> u32 {
    let signed = |x: Number| select_unpredictable(x.is_negative, -x.magnitude(), x.magnitude());
    flag(C3, signed(a) == signed(b)) | flag(C0, signed(a) < signed(b))
}

impl Context {
    pub fn add(&mut self, a: Number, b: Number) -> Extended {
        if let Some(result) = self.check_both(a, b) {
            return result;
        }
        if a.is_infinite() && b.is_infinite() && a.is_negative != b.is_negative {
            return self.invalid();
        }
        if a.is_infinite() || b.is_infinite() {
            return if a.is_infinite() { a } else { b }.pack();
        }
        let sum = Wide::from(a) + b.into();
        if sum.is_zero() && a.is_negative != b.is_negative {
            return Extended::zero(self.rounds_down());
        }
        self.round_to(sum, self.precision())
    }

    pub fn multiply(&mut self, a: Number, b: Number) -> Extended {
        if let Some(result) = self.check_both(a, b).or_else(|| self.special_product(a, b)) {
            return result;
        }
        self.round_to(Wide::from(a) * b.into(), self.precision())
    }

    /// The product, if either factor is zero or infinite.
    pub fn special_product(&mut self, a: Number, b: Number) -> Option<Extended> {
        let is_negative = a.is_negative != b.is_negative;
        match (a.is_zero() || b.is_zero(), a.is_infinite() || b.is_infinite()) {
            (true, true) => Some(self.invalid()),
            (true, false) => Some(Extended::zero(is_negative)),
            (false, true) => Some(Extended::infinity(is_negative)),
            (false, false) => None,
        }
    }

    /// The product of two numbers, of which one is known to be zero or infinite.
    pub fn multiply_special(&mut self, a: Number, b: Number) -> Extended {
        self.special_product(a, b).unwrap_or(Extended::INDEFINITE)
    }

    pub fn divide(&mut self, a: Number, b: Number) -> Extended {
        if let Some(result) = self.check_both(a, b) {
            return result;
        }
        let is_negative = a.is_negative != b.is_negative;
        match (a.class, b.class) {
            (Class::Zero, Class::Zero) | (Class::Infinity, Class::Infinity) => self.invalid(),
            (Class::Infinity, _) => Extended::infinity(is_negative),
            (Class::Zero, _) | (_, Class::Infinity) => Extended::zero(is_negative),
            (_, Class::Zero) => self.zero_divide(is_negative),
            _ => self.round_to(quotient(a, b), self.precision()),
        }
    }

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
        self.round_to(root(x), self.precision())
    }

    /// Gives C3, C2 and C0. Only the unordered comparison, FUCOM, accepts a quiet NaN.
    pub fn compare(&mut self, a: Number, b: Number, accepts_nan: bool) -> u32 {
        if self.check_both(a, b).is_none() {
            return order(a, b);
        }
        if !accepts_nan {
            self.invalid();
        }
        C3 | C2 | C0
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
        if x.is_infinite() {
            return x.pack();
        }
        // A power of 2^17 is beyond the reach of even the unmasked responses.
        let count = power.significand.unbounded_shr((63 - power.exponent.min(17)) as u32) as i32;
        self.round(Wide::from(x).scaled(if power.is_negative { -count } else { count }))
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
