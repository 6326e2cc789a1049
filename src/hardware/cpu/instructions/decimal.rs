//! The adjustments for decimal arithmetic.

use super::multiply::divide_error;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::registers::{Reg8::*, Register::Ax};
use crate::hardware::cpu::step::{Flow, Next, Step};
use crate::hardware::cpu::width::Byte;

fn low_digit_overflows(step: &Step) -> bool {
    step.core.cpu.get(Al) & 0x0F > 9 || step.core.status.auxiliary()
}

/// DAA if `DIRECTION` is 1, and DAS if it is -1.
pub fn adjust_packed<const DIRECTION: i16>(step: &mut Step) -> Flow {
    let (before, is_8086) = (i16::from(step.cpu().get(Al)), step.cpu().is_8086());
    let adjusts_low = low_digit_overflows(step);
    let greatest = if is_8086 && step.core.status.auxiliary() { 0x9F } else { 0x99 };
    let adjusts_high = before > greatest || step.core.status.carry();
    let after_low = before + DIRECTION * 0x06 * i16::from(adjusts_low);
    let result = (after_low + DIRECTION * 0x60 * i16::from(adjusts_high)) as u8;
    let carry = adjusts_high || (after_low < 0 && !is_8086);
    step.cpu().set(Al, result);
    step.core.status =
        LazyFlags::of_logic::<Byte>(result.into()).with_carry(carry).with_auxiliary(adjusts_low);
    Ok(Next::Follow)
}

/// AAA if `DIRECTION` is 1, and AAS if it is -1.
pub fn adjust_unpacked<const DIRECTION: i16>(step: &mut Step) -> Flow {
    let adjusts = low_digit_overflows(step);
    let cpu = step.cpu();
    if adjusts && cpu.is_8086() {
        // Nothing carries from AL into AH.
        cpu.set(Al, cpu.get(Al).wrapping_add_signed(6 * DIRECTION as i8));
        cpu.set(Ah, cpu.get(Ah).wrapping_add_signed(DIRECTION as i8));
    } else if adjusts {
        cpu[Ax] = cpu[Ax].wrapping_add_signed(0x106 * DIRECTION);
    }
    let digit = cpu.get(Al) & 0x0F;
    cpu.set(Al, digit);
    step.core.status = LazyFlags::of_logic::<Byte>(digit.into()).with_carry(adjusts).with_auxiliary(adjusts);
    Ok(Next::Follow)
}

pub fn aam(step: &mut Step) -> Flow {
    let (value, base) = (step.cpu().get(Al), step.operation.immediate as u8);
    if base == 0 {
        if step.cpu().is_8086() {
            step.core.status = LazyFlags::of_logic::<Byte>(0);
        }
        return divide_error(step);
    }
    step.core.cpu[Ax] = u16::from_be_bytes([value / base, value % base]);
    step.core.status = LazyFlags::of_logic::<Byte>((value % base).into());
    Ok(Next::Follow)
}

pub fn aad(step: &mut Step) -> Flow {
    let [high, low] = step.cpu()[Ax].to_be_bytes();
    let value = high.wrapping_mul(step.operation.immediate as u8).wrapping_add(low);
    step.core.cpu[Ax] = value.into();
    step.core.status = LazyFlags::of_logic::<Byte>(value.into());
    Ok(Next::Follow)
}
