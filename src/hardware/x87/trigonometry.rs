//! FSIN, FCOS, FSINCOS, FPTAN and FPATAN.

use super::context::Context;
use super::number::{Extended, Number};
use super::remainder::divide;
use super::wide::{INVERSE_FACTORIALS, INVERSE_ODD_NUMBERS, Wide};

/// Pi/2 in units of 2^-65. The chip reduces angles by these 66 bits, not by the true value.
const QUARTER_TURN: u128 = 0x3_243F_6A88_85A3_08D3;
/// tan(pi/8), in units of 2^-129.
const TAN_PI_8: u128 = 0xD413_CCD0 << 96;

/// A function of an angle.
#[derive(Clone, Copy, PartialEq)]
pub enum Circular {
    Sine,
    Cosine,
    Tangent,
}

/// Whether an angle is too large to be reduced: 2^63 or more.
pub fn is_out_of_range(angle: Number) -> bool {
    angle.is_normal() && angle.exponent >= 63
}

/// The sine of an angle that is in range, plus some quarter turns.
fn sine(angle: Number, mut quarters: u8) -> Wide {
    let mut rest = Wide::from(angle);
    if angle.exponent >= -1 {
        let units = u128::from(angle.significand) << (angle.exponent + 2);
        let (quotient, remainder, is_past) = divide(units, QUARTER_TURN, true);
        rest = Wide::normalized(angle.is_negative != is_past, 127 - 65, remainder);
        let turned = quotient as u8 & 3;
        quarters += if angle.is_negative { 4 - turned } else { turned };
    }
    let square = -(rest * rest);
    let value = if quarters & 1 == 0 {
        rest * square.series(&INVERSE_FACTORIALS[1..], 2)
    } else {
        square.series(&INVERSE_FACTORIALS, 2)
    };
    if quarters & 2 == 0 { value } else { -value }
}

/// The arctangent of `y / x`, where `0 < y <= x`.
fn first_octant(y: Wide, x: Wide) -> Wide {
    let arctangent = |ratio: Wide| ratio * (-(ratio * ratio)).series(&INVERSE_ODD_NUMBERS, 1);
    let ratio = y / x;
    if (ratio.exponent, ratio.significand) < (-2, TAN_PI_8) {
        return arctangent(ratio);
    }
    Wide::PI.scaled(-2) + arctangent((y - x) / (y + x))
}

impl Context {
    /// A function of an angle that is in range.
    pub fn circular(&mut self, function: Circular, angle: Number) -> Extended {
        if let Some(result) = self.check(angle) {
            return result;
        }
        if angle.is_infinite() {
            return self.invalid();
        }
        if angle.is_zero() {
            return if function == Circular::Cosine { Extended::ONE } else { angle.pack() };
        }
        self.round_inexact(match function {
            Circular::Sine => sine(angle, 0),
            Circular::Cosine => sine(angle, 1),
            // The tangent of a tiny angle exceeds it by less than the division can resolve.
            Circular::Tangent if angle.exponent < -40 => Wide::from(angle).with_sticky_bit(),
            Circular::Tangent => sine(angle, 0) / sine(angle, 1),
        })
    }

    /// FPATAN: the angle of the point (x, y), from -pi to pi.
    pub fn arctangent(&mut self, x: Number, y: Number) -> Extended {
        if let Some(result) = self.check_both(x, y) {
            return result;
        }
        let [width, height] = [x, y].map(|side| Wide::from(side).with_sign(false));
        let right_angle = Wide::PI.scaled(-1);
        let acute = if x.is_infinite() && y.is_infinite() {
            right_angle.scaled(-1)
        } else if y.is_zero() || x.is_infinite() {
            if !x.is_negative {
                return Extended::zero(y.is_negative);
            }
            Wide::normalized(false, 0, 0)
        } else if x.is_zero() || y.is_infinite() {
            right_angle
        } else if y.magnitude() <= x.magnitude() {
            first_octant(height, width)
        } else {
            right_angle - first_octant(width, height)
        };
        let angle = if x.is_negative { Wide::PI - acute } else { acute };
        self.round_inexact(angle.with_sign(y.is_negative))
    }
}
