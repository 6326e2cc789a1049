//! Switches of mode that return, and the stacks that the host provides on either side.
//!
//! A switch is recorded at its depth, and the code that it runs returns to the stub for that depth. So a
//! switch that never returns, as after a long jump out of a callback, is dropped when an outer one does.

use super::context::{Context, STRUCTURE_SIZE, SelectorOffset};
use super::rom::{MAX_SWITCHES, Stub};
use super::tables::{CURRENT_CLIENT, SWITCH_DEPTH, SWITCHES, in_protected_mode};
use super::{Dpmi, Fallible, Host};
use crate::dos::program::load_descriptors;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer, Register::Sp, Segment, Segment::Ss, cr0};

/// The real-mode stack, which the client allocates for the host.
pub const REAL_STACK_SIZE: u16 = 0x2800;
/// Each call to real mode gets at least this much of it.
const REAL_STACK_SLICE: u16 = 0x200;
/// A call that is translated gets this much more, for its buffers.
pub const TRANSFER_SIZE: u16 = 0x1000;
/// The stack for handlers in protected mode. The client's [`Stacks`] follow it.
pub const LOCKED_STACK_SIZE: u32 = 0x3FF0;
pub const CLIENT_BLOCK_SIZE: u32 = 0x4000;
const RECORD_SIZE: u32 = 0x80;
const STACKS_SIZE: usize = 10;

/// How much of its two stacks a client has in use.
#[derive(Clone, Copy)]
pub struct Stacks {
    /// SP for the next call to real mode.
    real: u16,
    /// SS:ESP when the client last left protected mode.
    protected: SelectorOffset,
    /// Whether a handler has been entered on the locked stack. Nested ones stay on the stack that they find.
    pub is_locked: bool,
    /// A bit for each software interrupt that is being passed up.
    pub passing_up: u8,
}

impl Stacks {
    pub const UNUSED: Self = Self {
        real: REAL_STACK_SIZE,
        protected: SelectorOffset { selector: 0, offset: 0 },
        is_locked: false,
        passing_up: 0,
    };

    fn to_bytes(self) -> [u8; STACKS_SIZE] {
        let ([a, b], [c, d]) = (self.real.to_le_bytes(), self.protected.selector.to_le_bytes());
        let [e, f, g, h] = self.protected.offset.to_le_bytes();
        [a, b, c, d, e, f, g, h, self.is_locked.into(), self.passing_up]
    }

    fn from_bytes([a, b, c, d, e, f, g, h, is_locked, passing_up]: [u8; STACKS_SIZE]) -> Self {
        let (selector, offset) = (u16::from_le_bytes([c, d]), u32::from_le_bytes([e, f, g, h]));
        let protected = SelectorOffset { selector, offset };
        Self { real: u16::from_le_bytes([a, b]), protected, is_locked: is_locked != 0, passing_up }
    }
}

/// Why the mode was switched, which decides what is passed back.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A device's interrupt, in either direction. Nothing is passed back.
    Device,
    /// A software interrupt, in either direction: the general registers and the status flags.
    Interrupt,
    /// Functions 0300h to 0302h, or a callback: the call structure.
    Call,
    /// Functions 0100h to 0102h.
    DosMemory,
    /// A software interrupt with buffers. A read or a write is passed in pieces, and has come this far.
    Translation { vector: u8, progress: u32 },
}

impl Purpose {
    fn to_bytes(self) -> [u8; 6] {
        let (kind, vector, progress) = match self {
            Self::Device => (0, 0, 0),
            Self::Interrupt => (1, 0, 0),
            Self::Call => (2, 0, 0),
            Self::DosMemory => (3, 0, 0),
            Self::Translation { vector, progress } => (4, vector, progress),
        };
        let [a, b, c, d] = progress.to_le_bytes();
        [kind, vector, a, b, c, d]
    }

    fn from_bytes([kind, vector, progress @ ..]: [u8; 6]) -> Self {
        match kind {
            0 => Self::Device,
            1 => Self::Interrupt,
            2 => Self::Call,
            3 => Self::DosMemory,
            _ => Self::Translation { vector, progress: u32::from_le_bytes(progress) },
        }
    }
}

const NO_REAL_STACK: &str = "it has used up the DPMI host's real-mode stack";

// Offsets in the record of a switch. It begins with the context as a call structure, which lacks these two.
const IP: u32 = 0x34;
const STACK_POINTER: u32 = 0x38;
/// The client that was running, and the one that the switch is for.
const CLIENTS: u32 = 0x3C;
/// The AC flag, which an interrupt in real mode clears.
const ALIGNMENT_CHECK: u32 = 0x3E;
const SAVED_STACKS: u32 = 0x40;
const PURPOSE: u32 = 0x50;

fn saved_context(bus: &Bus, record: u32) -> Context {
    let mut context = Context::from_structure(&bus.peek_array::<STRUCTURE_SIZE>(record));
    context.ip = bus.peek_long(record + IP);
    context[Sp] = bus.peek_long(record + STACK_POINTER);
    context
}

impl Dpmi {
    fn record(&self, depth: u8) -> u32 {
        self.tables + SWITCHES + u32::from(depth) * RECORD_SIZE
    }

    /// The registers of the client for which `cpu` works in real mode, if there is one.
    pub fn waiting_client(&self, cpu: &Cpu, bus: &Bus) -> Option<Cpu> {
        self.clients.last()?;
        let (depth, mut client) = (bus.peek(self.tables + SWITCH_DEPTH).checked_sub(1)?, *cpu);
        saved_context(bus, self.record(depth)).store(&mut client);
        client.system.cr0 |= cr0::PROTECTION_ENABLE;
        load_descriptors(&mut client, bus);
        Some(client)
    }
}

impl Host<'_> {
    /// The index of the running client. There must be one.
    pub(super) fn current(&self) -> usize {
        usize::from(self.bus.peek(self.dpmi.tables + CURRENT_CLIENT)).min(self.dpmi.clients.len() - 1)
    }

    pub(super) fn set_current(&mut self, client: usize) {
        self.bus.poke(self.dpmi.tables + CURRENT_CLIENT, client as u8);
    }

    pub(super) fn depth(&self) -> u8 {
        self.bus.peek(self.dpmi.tables + SWITCH_DEPTH)
    }

    pub(super) fn set_depth(&mut self, depth: u8) {
        self.bus.poke(self.dpmi.tables + SWITCH_DEPTH, depth);
    }

    pub(super) fn stacks(&self) -> Stacks {
        Stacks::from_bytes(self.bus.peek_array(self.client().block + LOCKED_STACK_SIZE))
    }

    pub(super) fn change_stacks(&mut self, change: impl FnOnce(&mut Stacks)) {
        let mut stacks = self.stacks();
        change(&mut stacks);
        self.bus.poke_bytes(self.client().block + LOCKED_STACK_SIZE, &stacks.to_bytes());
    }

    /// Saves the context that is left, and makes `client` the running one. Returns the switch's depth.
    fn begin_switch(&mut self, purpose: Purpose, context: &Context, client: usize) -> Fallible<u8> {
        let (depth, previous) = (self.depth(), self.current());
        if depth >= MAX_SWITCHES {
            return Err("its calls between real and protected mode are nested too deeply".into());
        }
        self.set_depth(depth + 1);
        self.set_current(client);
        let record = self.dpmi.record(depth);
        self.bus.poke_bytes(record, &context.to_structure());
        self.bus.poke_long(record + IP, context.ip);
        self.bus.poke_long(record + STACK_POINTER, context[Sp]);
        self.bus.poke_bytes(record + CLIENTS, &[previous as u8, client as u8]);
        self.bus.poke(record + ALIGNMENT_CHECK, self.cpu.checks_alignment.into());
        self.bus.poke_bytes(record + PURPOSE, &purpose.to_bytes());
        self.bus.poke_bytes(record + SAVED_STACKS, &self.stacks().to_bytes());
        Ok(depth)
    }

    /// Returns the switch's purpose, and the context that it left.
    pub(super) fn end_switch(&mut self, depth: u8) -> Fallible<(Purpose, Context)> {
        if depth >= self.depth() {
            return Err("it returned to the DPMI host, which had not called it".into());
        }
        let record = self.dpmi.record(depth);
        let [previous, client] = self.bus.peek_array(record + CLIENTS);
        let saved = Stacks::from_bytes(self.bus.peek_array(record + SAVED_STACKS));
        self.set_current(client.into());
        self.change_stacks(|stacks| *stacks = saved);
        self.set_current(previous.into());
        self.set_depth(depth);
        self.cpu.checks_alignment = self.bus.peek(record + ALIGNMENT_CHECK) != 0;
        Ok((Purpose::from_bytes(self.bus.peek_array(record + PURPOSE)), saved_context(self.bus, record)))
    }

    /// Call this whenever the client leaves protected mode.
    pub(super) fn note_protected_stack(&mut self, client: &Context) {
        self.change_stacks(|stacks| stacks.protected = client.stack());
    }

    /// Call this whenever real mode is left. Its code may have used more than its slice of the host's stack.
    pub(super) fn note_real_stack(&mut self, real: &Context) {
        if real[Ss] == self.client().real_stack {
            self.change_stacks(|stacks| stacks.real = stacks.real.min(real.word(Sp)));
        }
    }

    /// The buffers of the translated call that is about to be made, or has just returned.
    pub(super) fn transfer_area(&self) -> Fallible<FarPointer> {
        let offset = self.stacks().real.checked_sub(TRANSFER_SIZE).ok_or(NO_REAL_STACK)?;
        Ok(FarPointer::new(self.client().real_stack, offset))
    }

    /// Runs real-mode code, which finds `arguments` under its return address. The flags are the first of them if
    /// it ends in an IRET. With 0 in SS:SP it gets the host's stack.
    pub(super) fn call_real_mode(
        &mut self,
        purpose: Purpose,
        client: &Context,
        mut real: Context,
        arguments: &[u16],
    ) -> Fallible {
        let back = Stub::AfterRealMode(self.begin_switch(purpose, client, self.current())?).address();
        self.note_protected_stack(client);
        if real.stack() == SelectorOffset::default() {
            let has_buffers = matches!(purpose, Purpose::Translation { .. });
            let top = if has_buffers { self.transfer_area()?.offset } else { self.stacks().real };
            let rest = usize::from(top).checked_sub(2 * arguments.len() + usize::from(REAL_STACK_SLICE));
            let rest = rest.ok_or(NO_REAL_STACK)?;
            self.change_stacks(|stacks| stacks.real = rest as u16);
            real.set_stack(SelectorOffset { selector: self.client().real_stack, offset: top.into() });
        }
        self.push_real(&mut real, arguments);
        self.push_real(&mut real, &[back.offset, back.segment]);
        self.enter_real_mode(&real);
        Ok(())
    }

    /// Moves to the locked stack, unless a handler is on it already. Returns whether it has moved.
    pub(super) fn enter_locked_stack(&mut self, context: &mut Context) -> bool {
        if self.stacks().is_locked {
            return false;
        }
        self.change_stacks(|stacks| stacks.is_locked = true);
        context.set_stack(SelectorOffset { selector: self.client().locked_stack, offset: LOCKED_STACK_SIZE });
        true
    }

    /// The context in which a handler of `client` runs when real mode calls it. It finds `arguments` under the
    /// frame for its IRET.
    pub(super) fn prepare_handler(
        &mut self,
        purpose: Purpose,
        real: &Context,
        client: usize,
        arguments: &[u32],
    ) -> Fallible<Context> {
        let depth = self.begin_switch(purpose, real, client)?;
        self.note_real_stack(real);
        let mut context = *real;
        for segment in Segment::DATA {
            context[segment] = 0;
        }
        context.set_stack(self.stacks().protected);
        self.enter_locked_stack(&mut context);
        context.mask_interrupts();
        context.jump(in_protected_mode(Stub::AfterProtectedMode(depth).address()));
        let frame = context.interrupt_frame();
        self.push(&mut context, 2, arguments)?;
        self.push(&mut context, self.word_size(), &frame)?;
        Ok(context)
    }
}
