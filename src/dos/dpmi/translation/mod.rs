//! Microsoft's extension of DPMI: a client calls DOS with selectors, and the host copies the buffers to and from
//! conventional memory. Borland's extender starts only under a host that has it.

mod dos_calls;
mod mouse;
mod parameters;

use super::context::{Context, SelectorOffset};
use super::interrupts::DOS;
use super::real_calls::take_results;
use super::rom::Stub;
use super::switches::{Purpose, TRANSFER_SIZE};
use super::tables::{DATA, in_protected_mode};
use super::{Fallible, Host};
use crate::hardware::cpu::descriptor::{Descriptor, Rights};
use crate::hardware::cpu::{FarPointer, Register::*, Segment::*, flags};
use parameters::{Buffer, Contents};

const VENDOR: &[u8] = b"MS-DOS\0";
/// Where a call's two buffers lie in the transfer area, and how long each may be.
const SLOTS: [(u16, u16); 2] = [(0, TRANSFER_SIZE - 0x200), (TRANSFER_SIZE - 0x200, 0x200)];

impl Host<'_> {
    /// INT 2Fh function 168Ah: clears AL and gives the extension's entry, if DS:ESI names it.
    pub(super) fn find_vendor(&mut self, context: &mut Context) {
        if self.read_client(self.pointer(context, Ds, Si), VENDOR.len() as u32) == VENDOR {
            let entry = in_protected_mode(Stub::Vendor.address());
            context[Ax] &= !0xFF;
            context[Es] = entry.selector;
            self.set_offset(context, Di, entry.offset);
        }
    }

    /// The extension's own functions give its version, and a selector for the local descriptor table.
    pub(super) fn call_vendor(&mut self, context: &mut Context) -> Fallible {
        let [offset, selector] = self.pop(context, self.word_size())?;
        context.jump(SelectorOffset { selector: selector as u16, offset });
        let result = match context.word(Ax) {
            0x0000 => Some(0x0100),
            0x0100 => self.add_descriptor(Descriptor { rights: Rights(DATA), ..self.local_table() }),
            _ => None,
        };
        context.set_word(Ax, result.unwrap_or(context.word(Ax)));
        context.set_flag(flags::CARRY, result.is_none());
        self.enter_client(context)
    }

    /// How many of `most` bytes lie within the segment, and their linear address.
    fn clip(&self, at: SelectorOffset, most: u32) -> (u32, usize) {
        let segment = self.descriptor(at.selector);
        let last = if segment.rights.expands_down() { segment.rights.offset_mask() } else { segment.limit };
        let length = most.min(last.saturating_sub(at.offset).saturating_add(1)) as usize;
        self.buffer(at, length).map_or((0, 0), |address| (address, length))
    }

    fn read_client(&self, at: SelectorOffset, most: u32) -> Vec<u8> {
        let (address, length) = self.clip(at, most);
        self.bus.peek_bytes(address, length)
    }

    /// Copies up to `most` bytes from conventional memory.
    fn copy_to_client(&mut self, from: FarPointer, to: SelectorOffset, most: u32) {
        let (address, length) = self.clip(to, most);
        let bytes = self.bus.peek_bytes(from.linear(), length);
        self.bus.poke_bytes(address, &bytes);
        self.cpu.cycles += length as u64 / 2;
    }

    /// A buffer's length may be only an upper bound, and an interrupt's handler may have changed what lies beyond
    /// it. So the second half of a slot holds the bytes as they were, and only those that differ go back.
    fn return_changes(&mut self, slot: FarPointer, room: u16, to: SelectorOffset, most: u32) {
        let (address, length) = self.clip(to, most.min(room.into()));
        if length > usize::from(room / 2) {
            return self.copy_to_client(slot, to, length as u32);
        }
        let [after, before] =
            [0, room / 2].map(|start| self.bus.peek_bytes(slot.plus(start).linear(), length));
        for (offset, (new, old)) in (0..).zip(after.into_iter().zip(before)) {
            if new != old {
                self.bus.poke(address.wrapping_add(offset), new);
            }
        }
        self.cpu.cycles += length as u64 / 2;
    }

    fn copy_to_real_mode(&mut self, bytes: &[u8], to: FarPointer) {
        self.bus.poke_bytes(to.linear(), bytes);
        self.cpu.cycles += bytes.len() as u64 / 2;
    }

    /// Reflects a software interrupt to real mode, with whatever translation it needs.
    pub(super) fn translate(&mut self, vector: u8, context: &mut Context) -> Fallible {
        if vector == DOS && dos_calls::is_special(context) {
            return self.translate_dos_call(context);
        }
        if mouse::sets_handler(vector, context) {
            return self.set_mouse_handler(context);
        }
        let mut real = self.real_registers(context);
        if !self.pass_buffers(vector, context, &mut real)?
            && parameters::returned_segment(vector, context).is_none()
        {
            return self.reflect(Purpose::Interrupt, vector, context, real);
        }
        self.reflect(Purpose::Translation { vector, progress: 0 }, vector, context, real)
    }

    /// Copies the call's buffers to the transfer area, and points `real` at them. Returns whether it has any.
    fn pass_buffers(&mut self, vector: u8, context: &Context, real: &mut Context) -> Fallible<bool> {
        let buffers = parameters::buffers(vector, context);
        for (&Buffer { segment, offset, contents }, (start, room)) in buffers.iter().zip(SLOTS) {
            let (from, to) = (self.pointer(context, segment, offset), self.transfer_area()?.plus(start));
            let bytes = match contents {
                Contents::Text(end) => {
                    let mut text = self.read_client(from, u32::from(room) - 1);
                    text.truncate(text.iter().position(|&byte| byte == end).unwrap_or(text.len()));
                    text.push(end);
                    text
                }
                Contents::Input(length) | Contents::Output(length) if length <= u32::from(room) => {
                    self.read_client(from, length)
                }
                _ => return Err(format!("it passed INT {vector:02X}h a buffer too large for the DPMI host")),
            };
            self.copy_to_real_mode(&bytes, to);
            if bytes.len() <= usize::from(room / 2) {
                self.bus.poke_bytes(to.plus(room / 2).linear(), &bytes);
            }
            real[segment] = to.segment;
            real.set_word(offset, to.offset);
        }
        Ok(!buffers.is_empty())
    }

    /// `context` is the client's as it made the call, and `real` has the results.
    pub(super) fn finish_translation(
        &mut self,
        vector: u8,
        progress: u32,
        context: &mut Context,
        real: &Context,
    ) -> Fallible {
        let call = *context;
        if vector == DOS && dos_calls::is_transfer(&call) {
            return self.continue_transfer(progress, context, real);
        }
        take_results(context, real);
        if mouse::sets_handler(vector, &call) {
            context[Dx] = call[Dx];
        }
        for (buffer, (start, room)) in parameters::buffers(vector, &call).into_iter().zip(SLOTS) {
            let at = self.transfer_area()?.plus(start);
            if let Contents::Output(length) = buffer.contents {
                self.return_changes(at, room, self.pointer(&call, buffer.segment, buffer.offset), length);
            }
            // A pointer that the call has advanced is advanced by as much.
            let distance = real.word(buffer.offset).wrapping_sub(at.offset);
            context[buffer.offset] = call[buffer.offset].wrapping_add(distance.into());
        }
        if let Some(segment) = parameters::returned_segment(vector, &call) {
            context[segment] = self.selector_for_segment(real[segment]).unwrap_or(0);
        }
        if vector == DOS {
            self.finish_dos_call(&call, context);
        }
        self.enter_client(context)
    }
}
