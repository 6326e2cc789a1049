//! Interrupts: entering a client's handlers, reflecting to real mode, and passing up from there.

use super::context::{Context, SelectorOffset};
use super::rom::{self, Stub};
use super::switches::{Purpose, REAL_STACK_SIZE};
use super::tables::{STACK_SIZE, in_protected_mode, is_hardware_vector};
use super::{Fallible, Host, SERVICE_CYCLES};
use crate::dos::frame::Served;
use crate::hardware::cpu::{FarPointer, Register::*, flags};

pub const DOS: u8 = 0x21;
const MULTIPLEX: u8 = 0x2F;
const DPMI: u8 = 0x31;
const CRITICAL_ERROR: u8 = 0x24;
/// The software interrupts that go from real mode to a client's handler: the tick, Ctrl+C and critical errors.
pub const PASSED_UP: [u8; 3] = [0x1C, 0x23, CRITICAL_ERROR];
/// Under its own frame, a handler of critical errors finds the registers and the frame of the call to DOS.
const CRITICAL_ERROR_WORDS: u16 = 12;

const EXIT: u8 = 0x4C;
const GET_MODE: u16 = 0x1686;
const FIND_VENDOR: u16 = 0x168A;
/// From level 3, a gate pushes EIP, CS, EFLAGS, ESP and SS.
const GATE_FRAME_SIZE: u32 = 20;

impl Host<'_> {
    /// Every interrupt and exception in protected mode comes here first.
    pub(super) fn pass_gate(&mut self, vector: u8, context: &mut Context) -> Fallible {
        let has_error_code = context[Sp] < STACK_SIZE - GATE_FRAME_SIZE;
        let [code] = if has_error_code { self.pop(context, 4)? } else { [0] };
        let [ip, selector, flags, offset, stack] = self.pop(context, 4)?;
        context.return_through([ip, selector, flags]);
        context.set_stack(SelectorOffset { selector: stack as u16, offset });
        if has_error_code || vector < 8 {
            self.take_exception(vector, code, context)
        } else if is_hardware_vector(vector) {
            self.take_device_interrupt(vector, context)
        } else {
            self.take_software_interrupt(vector, context)
        }
    }

    /// The handler runs on the client's stack, and only vectors 0 to 7 turn interrupts off.
    pub(super) fn take_software_interrupt(&mut self, vector: u8, context: &mut Context) -> Fallible {
        let Some(&handler) = self.client().interrupts.get(&vector) else {
            return self.serve_interrupt(vector, context);
        };
        let frame = context.interrupt_frame();
        self.push(context, self.word_size(), &frame)?;
        context.set_flag(flags::TRAP | if vector < 8 { flags::INTERRUPT } else { 0 }, false);
        context.jump(handler);
        self.enter_client(context)
    }

    fn take_device_interrupt(&mut self, vector: u8, context: &mut Context) -> Fallible {
        let Some(&handler) = self.client().interrupts.get(&vector) else {
            return self.serve_interrupt(vector, context);
        };
        let ([ip, selector, flags], stack) = (context.interrupt_frame(), context.stack());
        if self.enter_locked_stack(context) {
            self.push(context, 4, &[ip, selector, flags, stack.offset, stack.selector.into()])?;
            context.mask_interrupts();
            context.jump(in_protected_mode(Stub::AfterInterrupt.address()));
        }
        let frame = context.interrupt_frame();
        self.push(context, self.word_size(), &frame)?;
        context.mask_interrupts();
        context.jump(handler);
        self.enter_client(context)
    }

    pub(super) fn leave_locked_stack(&mut self, context: &mut Context) -> Fallible {
        let [ip, selector, flags, offset, stack] = self.pop(context, 4)?;
        context.return_through([ip, selector, flags]);
        context.set_stack(SelectorOffset { selector: stack as u16, offset });
        self.change_stacks(|stacks| stacks.is_locked = false);
        self.enter_client(context)
    }

    /// A client's handler has passed the interrupt on to the one that it had found.
    pub(super) fn end_of_interrupt_chain(&mut self, vector: u8, context: &mut Context) -> Fallible {
        let frame = self.pop(context, self.word_size())?;
        context.return_through(frame);
        self.serve_interrupt(vector, context)
    }

    /// What the host does with an interrupt. `context` is the one to return to.
    fn serve_interrupt(&mut self, vector: u8, context: &mut Context) -> Fallible {
        match (vector, context.word(Ax)) {
            (DPMI, _) => self.call_function(context),
            (MULTIPLEX, GET_MODE) => {
                context.set_word(Ax, 0);
                self.enter_client(context)
            }
            (MULTIPLEX, FIND_VENDOR) => {
                self.find_vendor(context);
                self.enter_client(context)
            }
            (DOS, ax) if ax.to_be_bytes()[0] == EXIT => {
                self.exit(context);
                Ok(())
            }
            _ if is_hardware_vector(vector) => {
                self.reflect(Purpose::Device, vector, context, self.real_registers(context))
            }
            _ => self.translate(vector, context),
        }
    }

    /// Ends the client, and then lets DOS end its process.
    fn exit(&mut self, context: &mut Context) {
        context.selectors.fill(self.client().real_stack);
        context[Sp] = REAL_STACK_SIZE.into();
        context.mask_interrupts();
        context.jump_real(self.bus.vector(DOS));
        self.end_clients_from(self.current());
        self.push_real(context, &[0; 3]);
        self.enter_real_mode(context);
    }

    /// The client's general registers. Its selectors would mean nothing in real mode.
    pub(super) fn real_registers(&self, client: &Context) -> Context {
        Context { selectors: [self.client().real_stack; 6], ..*client }
    }

    /// Runs the real-mode handler with the registers of `real`.
    pub(super) fn reflect(
        &mut self,
        purpose: Purpose,
        vector: u8,
        client: &Context,
        mut real: Context,
    ) -> Fallible {
        real.set_stack(SelectorOffset::default());
        real.jump_real(self.real_handler(vector)?);
        let flags = real.flags & !flags::TRAP | 2;
        real.mask_interrupts();
        self.call_real_mode(purpose, client, real, &[flags])
    }

    pub(super) fn real_handler(&self, vector: u8) -> Fallible<FarPointer> {
        let handler = self.real_vector(vector);
        if handler == FarPointer::default() {
            return Err(format!("it called INT {vector:02X}h, for which no handler is installed"));
        }
        Ok(handler)
    }

    /// A real-mode vector as the client sees it, which is never the host's own handler.
    pub(super) fn real_vector(&self, vector: u8) -> FarPointer {
        let index = PASSED_UP.iter().position(|&passed| passed == vector);
        index.and_then(|index| self.client().replaced[index]).unwrap_or_else(|| self.bus.vector(vector))
    }

    pub(super) fn set_real_vector(&mut self, vector: u8, handler: FarPointer) {
        let index = PASSED_UP.iter().position(|&passed| passed == vector);
        match index.filter(|&index| self.client().replaced[index].is_some()) {
            Some(index) => self.client_mut().replaced[index] = Some(handler),
            None => self.bus.set_vector(vector, handler),
        }
    }

    pub(super) fn interrupt_handler(&self, vector: u8) -> SelectorOffset {
        let default = in_protected_mode(Stub::DefaultInterrupt(vector).address());
        self.client().interrupts.get(&vector).copied().unwrap_or(default)
    }

    pub(super) fn set_interrupt_handler(&mut self, vector: u8, handler: SelectorOffset) {
        let is_default = handler == in_protected_mode(Stub::DefaultInterrupt(vector).address());
        if is_default {
            self.client_mut().interrupts.remove(&vector);
        } else {
            self.client_mut().interrupts.insert(vector, handler);
        }
        let Some(index) = PASSED_UP.iter().position(|&passed| passed == vector) else { return };
        let real = self.real_vector(vector);
        self.client_mut().replaced[index] = (!is_default).then_some(real);
        self.bus.set_vector(vector, if is_default { real } else { Stub::PassUp(index as u8).address() });
    }

    /// Gives the client a device's interrupt that has come in real mode. `None` if it has no handler.
    pub fn pass_up_device_interrupt(&mut self, vector: u8) -> Option<Served> {
        let handler = *self.client().interrupts.get(&vector).filter(|_| is_hardware_vector(vector))?;
        self.cpu.is_halted = false;
        self.cpu.cycles += SERVICE_CYCLES;
        let real = Context::of(self.cpu);
        let result =
            self.prepare_handler(Purpose::Device, &real, self.current(), &[]).and_then(|mut context| {
                context.jump(handler);
                self.enter_client(&context)
            });
        Some(self.conclude(result, &real))
    }

    /// The innermost client that has a handler gets the interrupt. If that calls the real-mode handler in
    /// turn, the one that the host has replaced runs.
    pub(super) fn pass_up_software_interrupt(&mut self, index: usize, real: &mut Context) -> Fallible {
        let vector = PASSED_UP[index];
        real.jump_real(rom::RETURN_FROM_INTERRUPT);
        let mut clients = self.dpmi.clients.iter().enumerate().rev();
        let found = clients.find_map(|(number, client)| {
            Some((number, *client.interrupts.get(&vector)?, client.replaced[index]?))
        });
        let is_nested = self.stacks().passing_up & 1 << index != 0;
        let Some((client, handler, _)) = found.filter(|_| !is_nested) else {
            let mut replaced = self.dpmi.clients.iter().filter_map(|client| client.replaced[index]);
            real.jump_real(replaced.next().unwrap_or(rom::RETURN_FROM_INTERRUPT));
            self.enter_real_mode(real);
            return Ok(());
        };
        let words = if vector == CRITICAL_ERROR { CRITICAL_ERROR_WORDS } else { 0 };
        let addresses = (0..words).map(|word| real.real_stack().plus(6 + 2 * word).linear());
        let arguments = Vec::from_iter(addresses.map(|address| self.bus.peek_word(address).into()));
        let mut context = self.prepare_handler(Purpose::Interrupt, real, client, &arguments)?;
        self.change_stacks(|stacks| stacks.passing_up |= 1 << index);
        if vector == CRITICAL_ERROR {
            // BP:SI points at the device's header.
            context.set_word(Bp, self.selector_for_segment(real.word(Bp)).unwrap_or(0));
        }
        context.jump(handler);
        self.enter_client(&context)
    }
}
