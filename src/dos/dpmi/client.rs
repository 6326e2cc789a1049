//! A client, from its first switch to protected mode to its end.

use super::context::{Context, SelectorOffset};
use super::interrupts::PASSED_UP;
use super::memory::{MemoryBlock, PAGE_SIZE};
use super::rom::Stub;
use super::switches::{CLIENT_BLOCK_SIZE, LOCKED_STACK_SIZE, REAL_STACK_SIZE, Stacks};
use super::tables::{self, CODE, DATA, segment};
use super::{Dpmi, Fallible, Host};
use crate::bios::Registers;
use crate::dos::pool;
use crate::hardware::cpu::descriptor::Rights;
use crate::hardware::cpu::{Cpu, FarPointer, Register::*, Segment::*, flags};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const MAX_CLIENTS: usize = 32;
/// 0.90.
pub const VERSION: u16 = 90;
pub const PROCESSOR: u8 = 4;
/// In the PSP, the segment of the environment. A client finds a selector there.
pub const ENVIRONMENT: u16 = 0x2C;
/// The client allocates a block for the host: its real-mode stack, and then a disk transfer area.
pub const TRANSFER_ADDRESS: u16 = REAL_STACK_SIZE;
const REAL_BLOCK_SIZE: u16 = TRANSFER_ADDRESS + 0x80;
const MAX_ENVIRONMENT: u32 = 0x8000;
/// DPMI 1.0's error code for a client that cannot be started.
const NO_DESCRIPTORS: u16 = 0x8011;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Client {
    pub is_32_bit: bool,
    psp: u16,
    psp_selector: u16,
    /// Where DOS's searches leave their results, as the client sees it.
    pub transfer_address: SelectorOffset,
    /// The segment that was in the PSP, and the selector that has replaced it.
    environment: (u16, u16),
    /// The segment of the host's stack for real mode.
    pub real_stack: u16,
    /// The address and the selector of the locked stack.
    pub block: u32,
    pub locked_stack: u16,
    /// The client that was running when this one began, and the depth of its switches.
    outer: (usize, u8),
    /// The handlers that it has installed.
    pub interrupts: BTreeMap<u8, SelectorOffset>,
    pub exceptions: BTreeMap<u8, SelectorOffset>,
    /// For each of [`PASSED_UP`], the real-mode handler that the host's has replaced.
    pub replaced: [Option<FarPointer>; 3],
    pub mouse_handler: SelectorOffset,
    /// The selectors from function 0002h, by their segment.
    pub segments: BTreeMap<u16, u16>,
    /// By their handle.
    pub memory: BTreeMap<u32, MemoryBlock>,
    /// As function 0E01h takes it: bit 0 for CR0's MP, and bit 1 for EM.
    pub coprocessor: u8,
}

impl Client {
    pub fn is_valid(&self) -> bool {
        pool::ADDRESSES.contains(&self.block) && self.memory.values().all(MemoryBlock::is_valid)
    }
}

/// The answer to INT 2Fh function 1687h.
///
/// Most hosts run DOS in virtual 8086 mode, and some extenders use one only then: in real mode they turn on
/// paging themselves. So a program that has asked finds that mode, until it becomes a client or ends.
pub fn describe_host(registers: &mut Registers, cpu: &mut Cpu) {
    const TAKES_32_BIT_CLIENTS: u16 = 1;
    cpu.system.appears_virtual = true;
    let entry = Stub::Entry.address();
    *registers = Registers {
        ax: 0,
        bx: TAKES_32_BIT_CLIENTS,
        cx: registers.cx & 0xFF00 | u16::from(PROCESSOR),
        dx: VERSION,
        si: REAL_BLOCK_SIZE / 16,
        es: entry.segment,
        di: entry.offset,
        ..*registers
    };
}

impl Host<'_> {
    pub(super) fn client(&self) -> &Client {
        &self.dpmi.clients[self.current()]
    }

    pub(super) fn client_mut(&mut self) -> &mut Client {
        self.bus.devices.note_side_effect();
        let index = self.current();
        &mut self.dpmi.clients[index]
    }

    /// Real-mode code has called the entry, with bit 0 of AX set if it has 32 bits.
    pub(super) fn start_client(&mut self, context: &mut Context) -> Fallible {
        let psp = self.process.psp;
        self.cpu.system.appears_virtual = false;
        self.bus.devices.note_side_effect();
        context.jump_real(self.bus.peek_pointer(context.real_stack().linear()));
        context.set_word(Sp, context.word(Sp).wrapping_add(4));
        let index = self.dpmi.clients.len();
        let started = self.add_client(context, psp).and_then(|()| self.first_context(context, psp));
        if let Some(first) = started {
            return self.enter_client(&first);
        }
        self.end_clients_from(index);
        context.set_word(Ax, NO_DESCRIPTORS);
        context.set_flag(flags::CARRY, true);
        self.enter_real_mode(context);
        Ok(())
    }

    fn add_client(&mut self, real: &Context, psp: u16) -> Option<()> {
        let mut outer = (0, 0);
        match self.dpmi.clients.len() {
            MAX_CLIENTS => return None,
            0 => {
                self.dpmi.tables = self.pool.allocate(tables::SIZE, PAGE_SIZE)?;
                self.build_tables();
            }
            _ => outer = (self.current(), self.depth()),
        }
        let block = self.pool.allocate(CLIENT_BLOCK_SIZE, PAGE_SIZE)?;
        let is_32_bit = real[Ax] & 1 != 0;
        let client = Client { is_32_bit, psp, real_stack: real[Es], block, outer, ..Client::default() };
        self.dpmi.clients.push(Client { coprocessor: 1, ..client });
        self.set_current(self.dpmi.clients.len() - 1);
        self.change_stacks(|stacks| *stacks = Stacks::UNUSED);
        let stack = self.add_descriptor(segment(block, LOCKED_STACK_SIZE - 1, self.data_rights()))?;
        self.client_mut().locked_stack = stack;
        Some(())
    }

    fn data_rights(&self) -> u16 {
        if self.client().is_32_bit { DATA | Rights::BIG } else { DATA }
    }

    /// The client goes on with selectors for its real-mode segments, and for its PSP in ES.
    fn first_context(&mut self, real: &Context, psp: u16) -> Option<Context> {
        let (mut context, data) = (*real, self.data_rights());
        let mut add = |paragraph: u16, limit, rights| {
            self.add_descriptor(segment(u32::from(paragraph) << 4, limit, rights))
        };
        context[Cs] = add(real[Cs], 0xFFFF, CODE)?;
        context[Ds] = add(real[Ds], 0xFFFF, data)?;
        context[Ss] = if real[Ss] == real[Ds] { context[Ds] } else { add(real[Ss], 0xFFFF, data)? };
        context[Es] = add(psp, 0xFF, DATA)?;
        let client = self.client_mut();
        client.psp_selector = context[Es];
        client.transfer_address = SelectorOffset { selector: context[Es], offset: 0x80 };
        context[Fs] = 0;
        context[Gs] = 0;
        context[Sp] &= 0xFFFF;
        context.set_flag(flags::CARRY, false);
        let field = FarPointer::new(psp, ENVIRONMENT).linear();
        let environment = self.bus.peek_word(field);
        if environment != 0 {
            let selector =
                self.add_descriptor(segment(u32::from(environment) << 4, MAX_ENVIRONMENT - 1, DATA))?;
            self.bus.poke_word(field, selector);
            self.client_mut().environment = (environment, selector);
        }
        Some(context)
    }

    pub(super) fn selector_for_psp(&mut self, psp: u16) -> u16 {
        if psp == self.client().psp {
            self.client().psp_selector
        } else {
            self.selector_for_segment(psp).unwrap_or(0)
        }
    }

    /// Ends the client of a process that has ended, however it did.
    pub fn end_clients_of(&mut self, psp: u16) {
        if let Some(index) = self.dpmi.clients.iter().position(|client| client.psp == psp) {
            self.end_clients_from(index);
        }
    }

    /// Frees all that the clients from this index on hold. The last one takes the tables with it.
    pub fn end_clients_from(&mut self, index: usize) {
        self.bus.devices.note_side_effect();
        while self.dpmi.clients.len() > index
            && let Some(client) = self.dpmi.clients.pop()
        {
            self.release(&client);
        }
        if self.dpmi.clients.is_empty() {
            self.pool.free(self.dpmi.tables);
            *self.dpmi = Dpmi::default();
        }
    }

    fn release(&mut self, client: &Client) {
        let index = self.dpmi.clients.len();
        for address in client.memory.values().map(|block| block.address).chain([client.block]) {
            self.pool.free(address);
        }
        self.free_descriptors_of(index);
        for callback in &mut self.dpmi.callbacks {
            callback.take_if(|callback| callback.client == index);
        }
        for (number, (vector, replaced)) in (0..).zip(PASSED_UP.into_iter().zip(client.replaced)) {
            // DOS may have put back the parent's handler already.
            if let Some(handler) = replaced
                && self.bus.vector(vector) == Stub::PassUp(number).address()
            {
                self.bus.set_vector(vector, handler);
            }
        }
        let (field, (environment, selector)) = (FarPointer::new(client.psp, ENVIRONMENT), client.environment);
        if self.bus.peek_word(field.linear()) == selector {
            self.bus.poke_word(field.linear(), environment);
        }
        self.set_current(client.outer.0);
        self.set_depth(client.outer.1);
    }
}
