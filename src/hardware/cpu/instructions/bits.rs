//! Testing and finding bits, setting a byte by a condition, and swapping bytes.

use super::control::holds;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::step::operands::{Destination, Reg, Source};
use crate::hardware::cpu::step::{Flow, Next, Step};
use crate::hardware::cpu::width::{Byte, Width};

/// BT, BTS, BTR and BTC, for `KIND` 0 to 3. A bit number in a register may reach beyond an operand in memory.
pub fn bit_test<const KIND: u8, W: Width, Operand: Destination, Number: Source>(step: &mut Step) -> Flow {
    let number = Number::get::<W>(step)?;
    let mut operation = *step.operation;
    if Operand::IS_MEMORY && !Number::IS_IMMEDIATE {
        let distance = W::signed(number).div_euclid(W::BITS.into()) * i64::from(W::BYTES);
        operation.displacement = operation.displacement.wrapping_add(distance as u32);
    }
    let step = &mut Step { core: step.core, operation: &operation, ..*step };
    let (value, bit) = (Operand::get::<W>(step)?, 1 << (number % W::BITS));
    match KIND {
        0 => {}
        1 => Operand::set::<W>(step, value | bit)?,
        2 => Operand::set::<W>(step, value & !bit)?,
        _ => Operand::set::<W>(step, value ^ bit)?,
    }
    step.core.status = step.core.status.with_carry(value & bit != 0);
    Ok(Next::Follow)
}

/// BSF, and BSR. If no bit is set, the register keeps its value.
pub fn bit_scan<const IS_REVERSE: bool, W: Width, Operand: Source>(step: &mut Step) -> Flow {
    let value = Operand::get::<W>(step)?;
    if value != 0 {
        Reg::set::<W>(step, if IS_REVERSE { value.ilog2() } else { value.trailing_zeros() })?;
    }
    step.core.status = LazyFlags::of_logic::<W>(value);
    Ok(Next::Follow)
}

/// SETcc. The immediate is the condition.
#[inline(always)]
pub fn set_if<Target: Destination>(step: &mut Step) -> Flow {
    let is_met = holds(step.operation.immediate as u8, step.core.status);
    Target::set::<Byte>(step, is_met.into())?;
    Ok(Next::Follow)
}

/// A word becomes 0.
pub fn bswap<W: Width>(step: &mut Step) -> Flow {
    let swapped = Reg::get::<W>(step)?.swap_bytes();
    Reg::set::<W>(step, swapped)?;
    Ok(Next::Follow)
}
