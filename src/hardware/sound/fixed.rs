//! The sine and the logarithm in integers, so that every host computes the same tables.

/// The numbers here have this many bits after the point.
pub const POINT: u32 = 30;
pub const ONE: i64 = 1 << POINT;
const PI: i64 = 3_373_259_426;

/// The sine of `numerator / denominator` of a half turn, by its Taylor series.
pub fn sine(numerator: i64, denominator: i64) -> i64 {
    let within = numerator.rem_euclid(denominator);
    let angle = PI * within.min(denominator - within) / denominator;
    let square = (angle * angle) >> POINT;
    let (mut sum, mut term) = (0, angle);
    for n in 1..10 {
        sum += term;
        term = -((term * square) >> POINT) / (2 * n * (2 * n + 1));
    }
    if numerator.div_euclid(denominator) % 2 == 0 { sum } else { -sum }
}

/// The logarithm to base 2 of a positive number. Each squaring gives one bit.
pub fn log2(number: i64) -> i64 {
    let whole = number.ilog2();
    let mut mantissa = (number << POINT) >> whole;
    let mut logarithm = i64::from(whole) - i64::from(POINT);
    for _ in 0..POINT {
        mantissa = (mantissa * mantissa) >> POINT;
        let bit = mantissa >> (POINT + 1);
        mantissa >>= bit;
        logarithm = 2 * logarithm + bit;
    }
    logarithm
}
