//! FPREM and FPREM1.

use super::context::Context;
use super::number::{Extended, Number};
use super::status::{C0, C1, C2, C3, flag};
use super::wide::Wide;

impl Context {
    /// Gives the remainder, and the condition codes if there is a quotient: its last three bits, or
    /// C2 if the reduction is incomplete. FPREM chops the quotient, and FPREM1 takes the nearest.
    pub fn remainder(&mut self, a: Number, b: Number, is_nearest: bool) -> (Extended, Option<u32>) {
        if let Some(result) = self.check_both(a, b) {
            return (result, None);
        }
        if a.is_infinite() || b.is_zero() {
            return (self.invalid(), None);
        }
        let distance = a.exponent - b.exponent;
        if distance < -1 || b.is_infinite() {
            return (self.round(a.into()), Some(0));
        }
        // One step takes 32 to 63 bits off a distance of 64 or more, and leaves a multiple of 32.
        let is_partial = distance >= 64;
        let step = if is_partial { 32 + distance % 32 } else { distance };
        let dividend = u128::from(a.significand) << (step + 1);
        let divisor = u128::from(b.significand) << 1;
        let (quotient, remainder, is_past) = divide(dividend, divisor, is_nearest && !is_partial);
        let remainder = Wide::normalized(a.is_negative != is_past, a.exponent - step + 63, remainder);
        let bits = flag(C0, quotient & 4 != 0) | flag(C3, quotient & 2 != 0) | flag(C1, quotient & 1 != 0);
        (self.round(remainder), Some(if is_partial { C2 } else { bits }))
    }
}

/// The chopped or nearest quotient, the remainder's magnitude, and whether the remainder is negative.
pub fn divide(dividend: u128, divisor: u128, is_nearest: bool) -> (u128, u128, bool) {
    let (quotient, remainder) = (dividend / divisor, dividend % divisor);
    if is_nearest && 2 * remainder + (quotient & 1) > divisor {
        return (quotient + 1, divisor - remainder, true);
    }
    (quotient, remainder, false)
}
