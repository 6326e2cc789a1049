//! Multiplication and division. A double-width number lies in AH:AL, DX:AX or EDX:EAX.

use super::arithmetic::difference;
use super::control::software_interrupt;
use crate::hardware::cpu::exception::DIVIDE_ERROR;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::registers::Register::*;
use crate::hardware::cpu::step::operands::{Destination, Reg, Source};
use crate::hardware::cpu::step::{Core, Fault, Flow, Next, Step};
use crate::hardware::cpu::width::{Width, Word};

#[inline(always)]
fn double<W: Width>(core: &Core) -> u64 {
    match W::BYTES {
        1 => core.register::<Word>(Ax).into(),
        _ => u64::from(core.register::<W>(Dx)) << W::BITS | u64::from(core.register::<W>(Ax)),
    }
}

#[inline(always)]
fn set_halves<W: Width>(core: &mut Core, high: u32, low: u32) {
    if W::BYTES == 1 {
        core.load_register::<Word>(Ax, high << 8 | low & 0xFF);
    } else {
        core.load_register::<W>(Dx, high);
        core.load_register::<W>(Ax, low);
    }
}

/// Carry and overflow say that the upper half is needed. Intel leaves the other flags undefined, but
/// programs conclude that the processor is an NEC V20 if a set zero flag survives MUL.
#[inline(always)]
fn product_status<W: Width>(product: u64, is_double: bool) -> LazyFlags {
    LazyFlags::of_logic::<W>((product >> W::BITS) as u32).with_carry(is_double).with_overflow(is_double)
}

#[inline(always)]
pub fn mul<W: Width, Factor: Source>(step: &mut Step) -> Flow {
    let product = u64::from(step.core.register::<W>(Ax)) * u64::from(Factor::get::<W>(step)?);
    set_halves::<W>(step.core, (product >> W::BITS) as u32, product as u32);
    step.core.status = product_status::<W>(product, product > W::MASK.into());
    Ok(Next::Follow)
}

#[inline(always)]
fn signed_product<W: Width>(step: &mut Step, left: u32, right: u32) -> u64 {
    let product = W::signed(left) * W::signed(right);
    step.core.status = product_status::<W>(product as u64, product != W::signed(product as u32));
    product as u64
}

#[inline(always)]
pub fn imul<W: Width, Factor: Source>(step: &mut Step) -> Flow {
    let factor = Factor::get::<W>(step)?;
    let product = signed_product::<W>(step, step.core.register::<W>(Ax), factor);
    set_halves::<W>(step.core, (product >> W::BITS) as u32, product as u32);
    Ok(Next::Follow)
}

/// IMUL with two or three operands, which keeps the lower half.
#[inline(always)]
pub fn imul_into_register<W: Width, Left: Source, Right: Source>(step: &mut Step) -> Flow {
    let (left, right) = (Left::get::<W>(step)?, Right::get::<W>(step)?);
    let product = signed_product::<W>(step, left, right);
    Reg::set::<W>(step, product as u32)?;
    Ok(Next::Follow)
}

/// The 8086's handler returns to the next instruction, and that of its successors to the same one.
#[inline(always)]
pub fn divide_error(step: &mut Step) -> Flow {
    if step.is_slow && step.cpu().is_8086() {
        return software_interrupt(step, DIVIDE_ERROR);
    }
    Err(Fault::Exception(DIVIDE_ERROR, 0))
}

#[inline(always)]
pub fn div<W: Width, Divisor: Source>(step: &mut Step) -> Flow {
    let (dividend, divisor) = (double::<W>(step.core), Divisor::get::<W>(step)?);
    if (dividend >> W::BITS) as u32 >= divisor {
        return divide_error(step);
    }
    let (quotient, remainder) = (dividend / u64::from(divisor), dividend % u64::from(divisor));
    set_halves::<W>(step.core, remainder as u32, quotient as u32);
    // Programs conclude that a 486 is Cyrix's if the flags survive. These are of the divider's last trial.
    if step.cpu().is_486() {
        step.core.status = difference::<W>(remainder as u32, divisor, false).1;
    }
    Ok(Next::Follow)
}

/// The immediate is 1, or -1 where a REP prefix makes the 8086 negate the quotient.
#[inline(always)]
pub fn idiv<W: Width, Divisor: Source>(step: &mut Step) -> Flow {
    let unused_bits = 64 - 2 * W::BITS;
    let dividend = (double::<W>(step.core) << unused_bits) as i64 >> unused_bits;
    let divisor = W::signed(Divisor::get::<W>(step)?);
    // The 8086 cannot give the most negative quotient.
    let greatest = i64::from(W::MASK / 2);
    let least = if step.cpu().is_8086() { -greatest } else { -greatest - 1 };
    let Some(quotient) =
        dividend.checked_div(divisor).filter(|quotient| (least..=greatest).contains(quotient))
    else {
        return divide_error(step);
    };
    let signed_quotient = (quotient as u32).wrapping_mul(step.operation.immediate);
    set_halves::<W>(step.core, (dividend - quotient * divisor) as u32, signed_quotient);
    Ok(Next::Follow)
}
