//! The calls to DOS that need more than a copy of their buffers.

use super::SLOTS;
use crate::dos::dpmi::client::{ENVIRONMENT, TRANSFER_ADDRESS};
use crate::dos::dpmi::context::{Context, SelectorOffset};
use crate::dos::dpmi::interrupts::DOS;
use crate::dos::dpmi::real_calls::take_results;
use crate::dos::dpmi::switches::{Purpose, TRANSFER_SIZE};
use crate::dos::dpmi::{Fallible, Host};
use crate::hardware::cpu::{FarPointer, Register::*, Segment::*, flags};

const FIND_FIRST_FCB: u8 = 0x11;
const FIND_NEXT_FCB: u8 = 0x12;
const SET_TRANSFER_ADDRESS: u8 = 0x1A;
const SET_VECTOR: u8 = 0x25;
const COPY_PSP: u8 = 0x26;
const GET_TRANSFER_ADDRESS: u8 = 0x2F;
const GET_VECTOR: u8 = 0x35;
const READ: u8 = 0x3F;
const WRITE: u8 = 0x40;
const ALLOCATE: u8 = 0x48;
const RESIZE: u8 = 0x4A;
const EXEC: u8 = 0x4B;
const FIND_FIRST: u8 = 0x4E;
const FIND_NEXT: u8 = 0x4F;
const SET_PSP: u8 = 0x50;
const GET_PSP: [u8; 2] = [0x51, 0x62];
const CREATE_PSP: u8 = 0x55;
const SEARCHES: [u8; 4] = [FIND_FIRST_FCB, FIND_NEXT_FCB, FIND_FIRST, FIND_NEXT];
/// What a search leaves at the disk transfer address.
const FOUND_SIZE: u32 = 43;
const TAIL_SIZE: u32 = 128;

fn function(context: &Context) -> u8 {
    context.word(Ax).to_be_bytes()[0]
}

/// Whether the call reads or writes a file.
pub fn is_transfer(context: &Context) -> bool {
    matches!(function(context), READ | WRITE)
}

/// Those that read and write records through a file control block, which Microsoft's hosts lack too.
fn uses_records(function: u8) -> bool {
    matches!(function, 0x0F | 0x10 | 0x14..=0x16 | 0x21..=0x24 | 0x27 | 0x28)
}

pub fn is_special(context: &Context) -> bool {
    let function = function(context);
    let is_listed = matches!(
        function,
        SET_TRANSFER_ADDRESS | GET_TRANSFER_ADDRESS | SET_VECTOR | GET_VECTOR | READ | WRITE | ALLOCATE
            ..=EXEC | COPY_PSP | SET_PSP | CREATE_PSP
    );
    is_listed || SEARCHES.contains(&function) || GET_PSP.contains(&function) || uses_records(function)
}

impl Host<'_> {
    /// The real-mode segment of a selector, if it has one.
    fn paragraph_of(&self, selector: u16) -> Fallible<u16> {
        let base = self.visible(selector).ok().map(|segment| segment.base).filter(|base| base % 16 == 0);
        let paragraph = base.and_then(|base| u16::try_from(base >> 4).ok());
        paragraph
            .ok_or_else(|| format!("it passed DOS the selector {selector:04X}, which real mode cannot reach"))
    }

    pub(super) fn translate_dos_call(&mut self, context: &mut Context) -> Fallible {
        let (mut real, vector) = (self.real_registers(context), context[Ax] as u8);
        self.pass_buffers(DOS, context, &mut real)?;
        match function(context) {
            READ | WRITE => return self.transfer_from(0, context),
            ALLOCATE..=RESIZE => return self.call_dos_memory(context),
            SET_VECTOR => {
                self.set_interrupt_handler(vector, self.pointer(context, Ds, Dx));
                return self.enter_client(context);
            }
            GET_VECTOR => return self.return_pointer(self.interrupt_handler(vector), context),
            GET_TRANSFER_ADDRESS => return self.return_pointer(self.client().transfer_address, context),
            SET_TRANSFER_ADDRESS => {
                self.client_mut().transfer_address = self.pointer(context, Ds, Dx);
                real.set_word(Dx, TRANSFER_ADDRESS);
            }
            SET_PSP => real.set_word(Bx, self.paragraph_of(context.word(Bx))?),
            COPY_PSP | CREATE_PSP => real.set_word(Dx, self.paragraph_of(context.word(Dx))?),
            EXEC => self.pass_exec_block(context, &mut real)?,
            function if SEARCHES.contains(&function) => {
                let found = self.read_client(self.client().transfer_address, FOUND_SIZE);
                self.copy_to_real_mode(&found, self.process.transfer_address);
            }
            function if uses_records(function) => {
                return Err(format!("it called DOS function {function:02X}h, which the DPMI host lacks"));
            }
            _ => {}
        }
        self.reflect(Purpose::Translation { vector: DOS, progress: 0 }, DOS, context, real)
    }

    fn return_pointer(&mut self, pointer: SelectorOffset, context: &mut Context) -> Fallible {
        context[Es] = pointer.selector;
        self.set_offset(context, Bx, pointer.offset);
        self.enter_client(context)
    }

    /// A 16-bit client's block begins with the environment's selector, and a 32-bit client's with the tail's address.
    fn pass_exec_block(&mut self, context: &Context, real: &mut Context) -> Fallible {
        if context[Ax] as u8 != 0 {
            return Err("it asked DOS to load a program without running it, which the DPMI host lacks".into());
        }
        let mut block = self.read_client(self.pointer(context, Es, Bx), 6);
        block.resize(6, 0);
        let [first, second, selector] = [0, 2, 4].map(|at| u16::from_le_bytes([block[at], block[at + 1]]));
        let (environment, offset) = if self.client().is_32_bit {
            (0, u32::from(second) << 16 | u32::from(first))
        } else {
            (first, second.into())
        };
        let own = self.bus.peek_word(FarPointer::new(self.process.psp, ENVIRONMENT).linear());
        let environment = if environment == 0 {
            self.paragraph_of(own).unwrap_or(own)
        } else {
            self.paragraph_of(environment)?
        };

        let at = self.transfer_area()?.plus(SLOTS[1].0);
        let (fcb, tail) = (at.plus(0x10), at.plus(0x20));
        let words = [environment, tail.offset, at.segment, fcb.offset, at.segment, fcb.offset, at.segment];
        self.copy_to_real_mode(&words.map(u16::to_le_bytes).concat(), at);
        self.copy_to_real_mode(b"\0           \0\0\0\0", fcb);
        self.copy_to_real_mode(&self.read_client(SelectorOffset { selector, offset }, TAIL_SIZE), tail);
        real[Es] = at.segment;
        real.set_word(Bx, at.offset);
        Ok(())
    }

    /// Puts back the registers that were translated, and translates the results.
    pub(super) fn finish_dos_call(&mut self, call: &Context, context: &mut Context) {
        match function(call) {
            SET_TRANSFER_ADDRESS | COPY_PSP | CREATE_PSP => context[Dx] = call[Dx],
            SET_PSP | EXEC => context[Bx] = call[Bx],
            function if GET_PSP.contains(&function) => {
                context.set_word(Bx, self.selector_for_psp(context.word(Bx)));
            }
            function if SEARCHES.contains(&function) => {
                self.copy_to_client(
                    self.process.transfer_address,
                    self.client().transfer_address,
                    FOUND_SIZE,
                );
            }
            _ => {}
        }
    }

    /// The place and the length of the piece that follows the first `progress` bytes of a read or a write.
    fn piece(&self, progress: u32, context: &Context) -> (SelectorOffset, u32) {
        let (start, rest) =
            (self.pointer(context, Ds, Dx), self.offset_in(context, Cx).saturating_sub(progress));
        (
            SelectorOffset { offset: start.offset.wrapping_add(progress), ..start },
            rest.min(TRANSFER_SIZE.into()),
        )
    }

    fn transfer_from(&mut self, progress: u32, context: &Context) -> Fallible {
        let ((piece, length), area) = (self.piece(progress, context), self.transfer_area()?);
        let length = if length == 0 { 0 } else { self.clip(piece, length).1 };
        if length == 0 && progress == 0 && self.offset_in(context, Cx) > 0 {
            return Err("it passed DOS a buffer that lies outside its segment".into());
        }
        if function(context) == WRITE {
            self.copy_to_real_mode(&self.read_client(piece, length as u32), area);
        }
        let mut real = self.real_registers(context);
        real.set_word(Cx, length as u16);
        real.set_word(Dx, area.offset);
        self.reflect(Purpose::Translation { vector: DOS, progress }, DOS, context, real)
    }

    /// A short piece ends the transfer, and so does the end of the segment.
    pub(super) fn continue_transfer(
        &mut self,
        progress: u32,
        context: &mut Context,
        real: &Context,
    ) -> Fallible {
        let mut results = Context { general: context.general, ..*real };
        if real.flags & flags::CARRY == 0 {
            let (piece, length) = self.piece(progress, context);
            let moved = length.min(real.word(Ax).into());
            if function(context) == READ {
                self.copy_to_client(self.transfer_area()?, piece, moved);
            }
            let (next, length) = self.piece(progress + moved, context);
            if moved == u32::from(TRANSFER_SIZE) && self.clip(next, length).1 > 0 {
                return self.transfer_from(progress + moved, context);
            }
            self.set_offset(&mut results, Ax, progress + moved);
        } else {
            self.set_offset(&mut results, Ax, real.word(Ax).into());
        }
        take_results(context, &results);
        self.enter_client(context)
    }
}
