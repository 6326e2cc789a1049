//! A DPMI 0.9 host, for 16-bit and 32-bit clients.
//!
//! Clients run at level 3 with I/O privilege, on descriptor tables in extended memory. Every gate, and every
//! address that the host hands out, leads to a stub in ROM that requests [`SERVICE`]. The service takes the
//! registers as a [`Context`], and ends by loading the processor with another, in either mode.
//!
//! What changes with each switch of modes is kept in emulated memory, so that the idle detector sees it.
//!
//! Authorities: the DPMI Committee's specifications 0.9 and 1.0.

mod calls;
mod client;
mod context;
mod descriptors;
mod dos_memory;
mod error;
mod exceptions;
mod interrupts;
mod memory;
mod modes;
mod real_calls;
mod rom;
mod switches;
mod tables;
mod translation;

pub use client::describe_host;
pub use rom::{SERVICE, install};

use super::Log;
use super::frame::{FatalError, Served};
use super::pool::{self, Pool};
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer};
use client::Client;
use context::Context;
use real_calls::Callback;
use rom::Stub;
use serde::{Deserialize, Serialize};

/// Roughly what a host takes to pass an interrupt on, or to switch modes.
const SERVICE_CYCLES: u64 = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Dpmi {
    /// The address of the descriptor tables, while there is a client.
    tables: u32,
    /// The innermost is last.
    clients: Vec<Client>,
    /// For each entry of the local descriptor table, which all clients share: its client's index plus 1, or 0.
    #[serde(with = "serde_bytes")]
    owners: Vec<u8>,
    callbacks: Vec<Option<Callback>>,
    last_handle: u32,
}

/// The host's state, with the parts of the board that it works on.
pub struct Host<'a> {
    pub cpu: &'a mut Cpu,
    pub bus: &'a mut Bus,
    pub dpmi: &'a mut Dpmi,
    pub pool: &'a mut Pool,
    pub log: &'a mut Log,
    pub process: Process,
}

/// DOS's current process.
#[derive(Clone, Copy)]
pub struct Process {
    pub psp: u16,
    pub transfer_address: FarPointer,
}

/// An error is the reason why the program cannot go on.
type Fallible<T = ()> = Result<T, String>;

impl Dpmi {
    pub fn is_valid(&self) -> bool {
        (self.clients.is_empty() || pool::ADDRESSES.contains(&self.tables))
            && self.clients.len() <= client::MAX_CLIENTS
            && self.clients.iter().all(Client::is_valid)
            && self.owners.len() <= tables::LOCAL_ENTRIES
            && self.callbacks.len() <= usize::from(rom::CALLBACKS)
            && self.callbacks.iter().flatten().all(|callback| callback.client < self.clients.len())
    }

    pub fn has_handler(&self, vector: u8) -> bool {
        self.clients.iter().any(|client| client.interrupts.contains_key(&vector))
    }

    pub fn client_count(&self) -> usize {
        self.clients.len()
    }
}

impl Host<'_> {
    /// Serves the stub that the processor has just passed.
    ///
    /// This counts as a query, so whatever changes [`Dpmi`] or the pool must call `note_side_effect`.
    pub fn serve(&mut self) -> Served {
        self.cpu.cycles += SERVICE_CYCLES;
        let mut context = Context::of(self.cpu);
        let result = match Stub::before(self.cpu) {
            Some(Stub::Entry) => self.start_client(&mut context),
            Some(stub) if !self.dpmi.clients.is_empty() => self.serve_stub(stub, &mut context),
            _ => Err("it entered the DPMI host at an address that is not in use".into()),
        };
        self.conclude(result, &context)
    }

    fn serve_stub(&mut self, stub: Stub, context: &mut Context) -> Fallible {
        match stub {
            Stub::Entry => unreachable!("it needs no client"),
            Stub::Gate(vector) => self.pass_gate(vector, context),
            Stub::DefaultInterrupt(vector) => self.end_of_interrupt_chain(vector, context),
            Stub::DefaultException(vector) => self.end_of_exception_chain(vector, context),
            Stub::AfterInterrupt => self.leave_locked_stack(context),
            Stub::AfterException { is_outermost } => self.return_from_exception(is_outermost, context),
            Stub::PassUp(index) => self.pass_up_software_interrupt(index.into(), context),
            Stub::Callback(index) => self.enter_callback(index.into(), context),
            Stub::AfterRealMode(depth) => self.return_from_real_mode(depth, context),
            Stub::AfterProtectedMode(depth) => self.return_from_protected_mode(depth, context),
            Stub::MouseEvent => self.pass_up_mouse_event(context),
            Stub::Vendor => self.call_vendor(context),
            Stub::RawToProtected | Stub::RawToReal => self.switch_raw(context),
        }
    }

    /// After an error the processor gets the registers of the code at fault, for the failure report.
    fn conclude(&mut self, result: Fallible, context: &Context) -> Served {
        let Err(cause) = result else { return Served::Query };
        context.store(self.cpu);
        Served::Fatal(FatalError::Instruction(context.location(), cause))
    }
}
