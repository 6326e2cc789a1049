//! The host's code in ROM: rows of stubs that all request one service, which tells them apart by their address.

use crate::bios::rom::code::{IRET, RETF, service};
use crate::bios::rom::{Image, at};
use crate::hardware::cpu::{Cpu, FarPointer, Segment::Cs};

pub const SERVICE: u8 = 0xDC;
pub const CALLBACKS: u8 = 128;
pub const EXCEPTIONS: u8 = 32;
/// This many switches of mode can wait for their return.
pub const MAX_SWITCHES: u8 = 64;

const START: FarPointer = at(0xA000);
const STUB_SIZE: u16 = 4;
pub const SEGMENT: u16 = START.segment;

// The number of each row's first stub.
const GATES: u16 = 0;
const DEFAULT_INTERRUPTS: u16 = GATES + 256;
const DEFAULT_EXCEPTIONS: u16 = DEFAULT_INTERRUPTS + 256;
const FIRST_CALLBACK: u16 = DEFAULT_EXCEPTIONS + EXCEPTIONS as u16;
const AFTER_REAL_MODE: u16 = FIRST_CALLBACK + CALLBACKS as u16;
const AFTER_PROTECTED_MODE: u16 = AFTER_REAL_MODE + MAX_SWITCHES as u16;
const PASS_UP: u16 = AFTER_PROTECTED_MODE + MAX_SWITCHES as u16;
const ENTRY: u16 = PASS_UP + 3;
const RAW_TO_PROTECTED: u16 = ENTRY + 1;
const RAW_TO_REAL: u16 = ENTRY + 2;
const AFTER_INTERRUPT: u16 = ENTRY + 3;
const AFTER_NESTED_EXCEPTION: u16 = ENTRY + 4;
const AFTER_EXCEPTION: u16 = ENTRY + 5;
const VENDOR: u16 = ENTRY + 6;
const MOUSE_EVENT: u16 = ENTRY + 7;
const STUBS: u16 = ENTRY + 8;

/// Plain code after the stubs: RETF and IRET, each after the prefix for 32-bit operands.
pub const RETURN_FAR_32: FarPointer = START.plus(STUBS * STUB_SIZE);
pub const RETURN_FAR: FarPointer = RETURN_FAR_32.plus(1);
pub const RETURN_FROM_INTERRUPT_32: FarPointer = RETURN_FAR.plus(1);
pub const RETURN_FROM_INTERRUPT: FarPointer = RETURN_FAR.plus(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Stub {
    /// The first switch to protected mode.
    Entry,
    /// Where the interrupt descriptor table leads, at level 0.
    Gate(u8),
    /// The handlers that a client finds installed.
    DefaultInterrupt(u8),
    DefaultException(u8),
    /// Where a handler on the locked stack returns to.
    AfterInterrupt,
    AfterException {
        is_outermost: bool,
    },
    /// The real-mode handlers of the software interrupts that a client can take.
    PassUp(u8),
    Callback(u8),
    /// Where code returns to after the switch of modes at this depth.
    AfterRealMode(u8),
    AfterProtectedMode(u8),
    RawToProtected,
    RawToReal,
    /// The entry of Microsoft's extension.
    Vendor,
    MouseEvent,
}

impl Stub {
    pub fn address(self) -> FarPointer {
        let (row, index) = match self {
            Self::Entry => (ENTRY, 0),
            Self::Gate(vector) => (GATES, vector),
            Self::DefaultInterrupt(vector) => (DEFAULT_INTERRUPTS, vector),
            Self::DefaultException(vector) => (DEFAULT_EXCEPTIONS, vector),
            Self::AfterInterrupt => (AFTER_INTERRUPT, 0),
            Self::AfterException { is_outermost } => (AFTER_NESTED_EXCEPTION, is_outermost.into()),
            Self::PassUp(index) => (PASS_UP, index),
            Self::Callback(index) => (FIRST_CALLBACK, index),
            Self::AfterRealMode(depth) => (AFTER_REAL_MODE, depth),
            Self::AfterProtectedMode(depth) => (AFTER_PROTECTED_MODE, depth),
            Self::RawToProtected => (RAW_TO_PROTECTED, 0),
            Self::RawToReal => (RAW_TO_REAL, 0),
            Self::Vendor => (VENDOR, 0),
            Self::MouseEvent => (MOUSE_EVENT, 0),
        };
        START.plus((row + u16::from(index)) * STUB_SIZE)
    }

    fn numbered(number: u16) -> Option<Self> {
        let index = |row: u16| (number - row) as u8;
        Some(match number {
            GATES..DEFAULT_INTERRUPTS => Self::Gate(index(GATES)),
            DEFAULT_INTERRUPTS..DEFAULT_EXCEPTIONS => Self::DefaultInterrupt(index(DEFAULT_INTERRUPTS)),
            DEFAULT_EXCEPTIONS..FIRST_CALLBACK => Self::DefaultException(index(DEFAULT_EXCEPTIONS)),
            FIRST_CALLBACK..AFTER_REAL_MODE => Self::Callback(index(FIRST_CALLBACK)),
            AFTER_REAL_MODE..AFTER_PROTECTED_MODE => Self::AfterRealMode(index(AFTER_REAL_MODE)),
            AFTER_PROTECTED_MODE..PASS_UP => Self::AfterProtectedMode(index(AFTER_PROTECTED_MODE)),
            PASS_UP..ENTRY => Self::PassUp(index(PASS_UP)),
            ENTRY => Self::Entry,
            RAW_TO_PROTECTED => Self::RawToProtected,
            RAW_TO_REAL => Self::RawToReal,
            AFTER_INTERRUPT => Self::AfterInterrupt,
            AFTER_NESTED_EXCEPTION => Self::AfterException { is_outermost: false },
            AFTER_EXCEPTION => Self::AfterException { is_outermost: true },
            VENDOR => Self::Vendor,
            MOUSE_EVENT => Self::MouseEvent,
            _ => return None,
        })
    }

    fn is_for_real_mode(self) -> bool {
        use Stub::{AfterRealMode, Callback, Entry, MouseEvent, PassUp, RawToProtected};
        matches!(self, Entry | PassUp(_) | Callback(_) | AfterRealMode(_) | RawToProtected | MouseEvent)
    }

    /// The stub whose request the processor has just run, if that is meant for the present mode.
    pub fn before(cpu: &Cpu) -> Option<Self> {
        let offset = cpu.base(Cs).wrapping_add(cpu.ip).checked_sub(START.linear())?;
        let stub = Self::numbered(u16::try_from(offset).ok()? / STUB_SIZE)?;
        (cpu.is_486() && stub.is_for_real_mode() != cpu.is_protected()).then_some(stub)
    }
}

pub fn install(rom: &mut Image) {
    // A NOP fills each stub.
    let [first, second, third] = service(SERVICE);
    rom.place(START, &[&[first, second, third, 0x90].repeat(STUBS.into()), &[0x66], RETF, &[0x66], IRET]);
}
