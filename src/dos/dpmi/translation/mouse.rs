//! A mouse handler in protected mode. The driver gets a stub of the host's in its place.

use crate::dos::dpmi::context::Context;
use crate::dos::dpmi::rom::{self, Stub};
use crate::dos::dpmi::switches::Purpose;
use crate::dos::dpmi::tables::in_protected_mode;
use crate::dos::dpmi::{Fallible, Host};
use crate::hardware::cpu::descriptor::is_null;
use crate::hardware::cpu::{FarPointer, Register::*, Segment::Es};

pub const VECTOR: u8 = 0x33;
const SET_HANDLER: u16 = 0x0C;
const SWAP_HANDLER: u16 = 0x14;

pub fn sets_handler(vector: u8, context: &Context) -> bool {
    vector == VECTOR && matches!(context.word(Ax), SET_HANDLER | SWAP_HANDLER)
}

impl Host<'_> {
    pub(super) fn set_mouse_handler(&mut self, context: &mut Context) -> Fallible {
        let (handler, mut real) = (self.pointer(context, Es, Dx), self.real_registers(context));
        let stub = if is_null(handler.selector) { FarPointer::default() } else { Stub::MouseEvent.address() };
        real[Es] = stub.segment;
        real.set_word(Dx, stub.offset);
        let old = std::mem::replace(&mut self.client_mut().mouse_handler, handler);
        if context.word(Ax) == SWAP_HANDLER {
            context[Es] = old.selector;
            self.set_offset(context, Dx, old.offset);
        }
        self.reflect(Purpose::Translation { vector: VECTOR, progress: 0 }, VECTOR, context, real)
    }

    /// The handler is a far routine, so it returns to an IRET.
    pub(in crate::dos::dpmi) fn pass_up_mouse_event(&mut self, real: &mut Context) -> Fallible {
        real.jump_real(rom::RETURN_FAR);
        let Some(client) =
            self.dpmi.clients.iter().rposition(|client| !is_null(client.mouse_handler.selector))
        else {
            self.enter_real_mode(real);
            return Ok(());
        };
        let mut context = self.prepare_handler(Purpose::Device, real, client, &[])?;
        let back =
            if self.client().is_32_bit { rom::RETURN_FROM_INTERRUPT_32 } else { rom::RETURN_FROM_INTERRUPT };
        let back = in_protected_mode(back);
        self.push(&mut context, self.word_size(), &[back.offset, back.selector.into()])?;
        context.jump(self.client().mouse_handler);
        self.enter_client(&context)
    }
}
