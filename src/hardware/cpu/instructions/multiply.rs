//! Multiplication and division. A double-width number lies in AH:AL or in DX:AX.

use super::exception::DIVIDE_ERROR;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::state::{Cpu, Register::*};
use crate::hardware::cpu::step::operands::{Destination, Imm, Reg, Source};
use crate::hardware::cpu::step::{Exit, Fault, Flow, Next, Step};
use crate::hardware::cpu::width::{Width, Word};

#[inline(always)]
fn double<W: Width>(cpu: &Cpu) -> u32 {
    match W::BYTES {
        1 => cpu[Ax].into(),
        _ => u32::from(cpu[Dx]) << W::BITS | u32::from(cpu[Ax]),
    }
}

#[inline(always)]
fn set_halves<W: Width>(cpu: &mut Cpu, high: u32, low: u32) {
    if W::BYTES == 1 {
        cpu.set_word(Ax, u16::from_be_bytes([high as u8, low as u8]));
    } else {
        cpu.set_word(Dx, high as u16);
        cpu.set_word(Ax, low as u16);
    }
}

/// Carry and overflow say that the upper half is needed. Intel leaves the other flags undefined, but
/// programs conclude that the processor is an NEC V20 if a set zero flag survives MUL.
#[inline(always)]
fn product_status<W: Width>(product: u32, is_double: bool) -> LazyFlags {
    LazyFlags::of_logic::<W>(product >> W::BITS).with_carry_and_overflow(is_double, is_double)
}

#[inline(always)]
pub fn mul<W: Width, Factor: Source>(step: &mut Step) -> Flow {
    let product = step.cpu().sized::<W>(Ax) * Factor::get::<W>(step)?;
    set_halves::<W>(step.cpu(), product >> W::BITS, product);
    step.status = product_status::<W>(product, product > W::MASK);
    Ok(Next::Follow)
}

#[inline(always)]
fn signed_product<W: Width>(step: &mut Step, left: u32, right: u32) -> u32 {
    let product = W::signed(left) * W::signed(right);
    step.status = product_status::<W>(product as u32, product != W::signed(product as u32));
    product as u32
}

#[inline(always)]
pub fn imul<W: Width, Factor: Source>(step: &mut Step) -> Flow {
    let factor = Factor::get::<W>(step)?;
    let product = signed_product::<W>(step, step.core.cpu.sized::<W>(Ax), factor);
    set_halves::<W>(step.cpu(), product >> W::BITS, product);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn imul_immediate<Factor: Source>(step: &mut Step) -> Flow {
    let (left, right) = (Factor::get::<Word>(step)?, Imm::get::<Word>(step)?);
    let product = signed_product::<Word>(step, left, right);
    Reg::set::<Word>(step, product)?;
    Ok(Next::Follow)
}

/// The 8086's handler returns to the next instruction, and the 286's to the same one.
#[inline(always)]
pub fn divide_error(step: &mut Step) -> Flow {
    if step.is_slow && step.cpu().is_8086() {
        return step.leave(Exit::Interrupt(DIVIDE_ERROR));
    }
    Err(Fault::Exception(DIVIDE_ERROR))
}

#[inline(always)]
pub fn div<W: Width, Divisor: Source>(step: &mut Step) -> Flow {
    let (dividend, divisor) = (double::<W>(step.cpu()), Divisor::get::<W>(step)?);
    if divisor == 0 || dividend >> W::BITS >= divisor {
        return divide_error(step);
    }
    set_halves::<W>(step.cpu(), dividend % divisor, dividend / divisor);
    Ok(Next::Follow)
}

/// The immediate is 1, or -1 where a REP prefix makes the 8086 negate the quotient.
#[inline(always)]
pub fn idiv<W: Width, Divisor: Source>(step: &mut Step) -> Flow {
    let dividend = double::<W>(step.cpu());
    let dividend = if W::BYTES == 1 { Word::signed(dividend) } else { dividend as i32 };
    let divisor = W::signed(Divisor::get::<W>(step)?);
    // The 8086 cannot give the most negative quotient.
    let greatest = W::SIGN as i32 - 1;
    let least = if step.cpu().is_8086() { -greatest } else { -greatest - 1 };
    let Some(quotient) =
        dividend.checked_div(divisor).filter(|quotient| (least..=greatest).contains(quotient))
    else {
        return divide_error(step);
    };
    let sign = Word::signed(step.operation.immediate.into());
    set_halves::<W>(step.cpu(), (dividend - quotient * divisor) as u32, (quotient * sign) as u32);
    Ok(Next::Follow)
}
