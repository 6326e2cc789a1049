//! The UART's registers and interrupts.

use super::{OUTPUT_BUFFER, SerialPort};
use crate::hardware::clock::Time;

pub const COM1: u16 = 0x3F8;
const INTERRUPT_ENABLE: u16 = COM1 + 1;
/// Writes go to the FIFO control register.
const INTERRUPT_CAUSE: u16 = COM1 + 2;
pub const LINE_CONTROL: u16 = COM1 + 3;
pub const MODEM_CONTROL: u16 = COM1 + 4;
pub const LINE_STATUS: u16 = COM1 + 5;
pub const MODEM_STATUS: u16 = COM1 + 6;

// The interrupts that can be enabled.
pub(super) const ON_RECEIVED: u8 = 0x01;
const ON_HOLDING_EMPTY: u8 = 0x02;
const ON_LINE_STATUS: u8 = 0x04;
const ON_MODEM_STATUS: u8 = 0x08;

// In the FIFO control register, whose top two bits choose among the trigger levels.
pub(super) const FIFO_ON: u8 = 0x01;
const CLEAR_RECEIVER: u8 = 0x02;
const CLEAR_TRANSMITTER: u8 = 0x04;
const TRIGGER_LEVELS: [usize; 4] = [1, 4, 8, 14];
/// In the interrupt identification register.
const FIFOS_ENABLED: u8 = 0xC0;

// In the line control register.
pub(super) const EIGHT_BITS_NO_PARITY: u8 = 0x03;
pub const SEND_BREAK: u8 = 0x40;
/// With this bit set, the first two ports hold the divisor.
pub const DIVISOR_LATCH: u8 = 0x80;

// In the modem control register.
pub const TERMINAL_READY: u8 = 0x01;
pub const REQUEST_TO_SEND: u8 = 0x02;
const OUT_1: u8 = 0x04;
/// On a PC it connects the interrupt line.
const OUT_2: u8 = 0x08;
pub(super) const LOOPBACK: u8 = 0x10;

// In the line status.
pub const DATA_READY: u8 = 0x01;
const OVERRUN: u8 = 0x02;
pub const HOLDING_EMPTY: u8 = 0x20;
pub const SHIFTER_EMPTY: u8 = 0x40;

// In the modem status. Each has a delta bit four bits lower.
pub(super) const CLEAR_TO_SEND: u8 = 0x10;
pub(super) const DATA_SET_READY: u8 = 0x20;
const RING: u8 = 0x40;
pub const CARRIER: u8 = 0x80;

/// Which output feeds which input in loopback.
const LOOPED_SIGNALS: [(u8, u8); 4] =
    [(TERMINAL_READY, DATA_SET_READY), (REQUEST_TO_SEND, CLEAR_TO_SEND), (OUT_1, RING), (OUT_2, CARRIER)];

/// As the interrupt identification register gives them, the most urgent first.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    LineStatus = 0x06,
    Received = 0x04,
    Timeout = 0x0C,
    HoldingEmpty = 0x02,
    ModemStatus = 0x00,
    None = 0x01,
}

impl SerialPort {
    fn cause(&self, now: Time) -> Cause {
        let trigger = if self.has_fifo() { TRIGGER_LEVELS[usize::from(self.fifo_control >> 6)] } else { 1 };
        let causes = [
            (ON_LINE_STATUS, self.has_overrun, Cause::LineStatus),
            (ON_RECEIVED, self.receiver.level() >= trigger, Cause::Received),
            (ON_RECEIVED, self.timeout_at() <= now, Cause::Timeout),
            (ON_HOLDING_EMPTY, self.is_empty_irq_pending, Cause::HoldingEmpty),
            (ON_MODEM_STATUS, self.modem_changes != 0, Cause::ModemStatus),
        ];
        let pending = causes.iter().find(|&&(bit, holds, _)| holds && self.enabled_interrupts & bit != 0);
        pending.map_or(Cause::None, |&(.., cause)| cause)
    }

    /// What the interrupt line has done since the last call: risen, fallen, or neither.
    ///
    /// The line rises again whenever one cause is cleared and another remains, so that a handler which serves
    /// only one at a time loses none.
    pub fn take_interrupt_change(&mut self, now: Time) -> Option<bool> {
        let is_connected = self.enabled_interrupts != 0 && self.modem_control & OUT_2 != 0;
        let is_high = is_connected && self.cause(now) != Cause::None;
        let was_high = std::mem::replace(&mut self.has_interrupted, is_high);
        (!is_high || !was_high).then_some(is_high)
    }

    /// Makes the line rise again if a cause is pending.
    pub fn retrigger_interrupt(&mut self) {
        self.has_interrupted = false;
    }

    /// The high half of the modem status.
    pub fn signals(&self) -> u8 {
        if !self.is_looped() {
            return self.modem.signals();
        }
        let raised = LOOPED_SIGNALS.iter().filter(|(output, _)| self.modem_control & output != 0);
        raised.map(|(_, input)| input).sum()
    }

    /// Applies `change`, and sets the delta bits of the signals that it changed. A ring counts only when it ends.
    pub(super) fn change_signals(&mut self, now: Time, change: impl FnOnce(&mut Self)) {
        let before = self.signals();
        change(self);
        let after = self.signals();
        self.modem_changes |= ((before ^ after) & !(after & RING)) >> 4;
        self.advance(now);
    }

    fn is_divisor_latched(&self) -> bool {
        self.line_control & DIVISOR_LATCH != 0
    }

    pub fn write(&mut self, port: u16, byte: u8, now: Time) {
        self.is_used = true;
        match port {
            COM1 if self.is_divisor_latched() => self.divisor = self.divisor & 0xFF00 | u16::from(byte),
            INTERRUPT_ENABLE if self.is_divisor_latched() => {
                self.divisor = self.divisor & 0x00FF | u16::from(byte) << 8;
            }
            COM1 => self.transmit(byte, now),
            INTERRUPT_ENABLE => {
                self.enabled_interrupts = byte & 0x0F;
                self.is_empty_irq_pending =
                    byte & ON_HOLDING_EMPTY != 0 && self.transmitter.is_holding_empty();
                self.receiver.is_polled |= byte & ON_RECEIVED != 0;
            }
            INTERRUPT_CAUSE => self.control_fifo(byte),
            LINE_CONTROL => self.line_control = byte,
            MODEM_CONTROL => self.change_signals(now, |port| {
                port.modem_control = byte & 0x1F;
                if !port.is_looped() {
                    port.modem.set_control(byte, now);
                }
            }),
            LINE_STATUS | MODEM_STATUS => {}
            _ => self.scratch = byte,
        }
        self.advance(now);
    }

    fn transmit(&mut self, byte: u8, now: Time) {
        self.last_traffic = now;
        // The shift register holds one more. A modem buffers the bytes of a program that does not wait.
        let room = if self.reaches_modem() { OUTPUT_BUFFER } else { self.fifo_size() + 1 };
        if self.unsent() < room {
            self.transmitter.push(byte, self.is_looped(), now, self.time_of(1));
        } else if !self.has_fifo() {
            self.transmitter.overwrite(byte);
        }
        self.is_empty_irq_pending = self.transmitter.is_holding_empty();
        self.retrigger_interrupt();
    }

    fn control_fifo(&mut self, byte: u8) {
        let is_switched = (std::mem::replace(&mut self.fifo_control, byte) ^ byte) & FIFO_ON != 0;
        let clears = |bit: u8| is_switched || (byte & FIFO_ON != 0 && byte & bit != 0);
        // A caller's bytes are not lost when a program clears the FIFOs while it sets the port up.
        if clears(CLEAR_RECEIVER) {
            self.receiver.clear(self.reaches_modem());
        }
        if clears(CLEAR_TRANSMITTER) && !self.reaches_modem() {
            self.is_empty_irq_pending |= !self.transmitter.is_holding_empty();
            self.transmitter.empty_holding();
        }
    }

    /// Returns the byte, and whether reading it has changed anything.
    pub fn read(&mut self, port: u16, now: Time) -> (u8, bool) {
        self.is_used = true;
        let (byte, has_changed) = match port {
            COM1 | INTERRUPT_ENABLE if self.is_divisor_latched() => {
                (self.divisor.to_le_bytes()[usize::from(port - COM1)], false)
            }
            COM1 => self.receiver.take(now).map_or((0, false), |byte| (byte, true)),
            INTERRUPT_ENABLE => (self.enabled_interrupts, false),
            INTERRUPT_CAUSE => {
                let cause = self.cause(now);
                self.is_empty_irq_pending &= cause != Cause::HoldingEmpty;
                (cause as u8 | if self.has_fifo() { FIFOS_ENABLED } else { 0 }, cause == Cause::HoldingEmpty)
            }
            LINE_CONTROL => (self.line_control, false),
            MODEM_CONTROL => (self.modem_control, false),
            LINE_STATUS => {
                let status = self.line_status();
                let was_watched = std::mem::replace(&mut self.receiver.is_polled, true);
                (status, std::mem::take(&mut self.has_overrun) || !was_watched)
            }
            MODEM_STATUS => {
                let changes = std::mem::take(&mut self.modem_changes);
                (self.signals() | changes, changes != 0)
            }
            _ => (self.scratch, false),
        };
        if has_changed {
            self.retrigger_interrupt();
            self.advance(now);
        }
        (byte, has_changed)
    }

    fn line_status(&self) -> u8 {
        let bits = [
            (DATA_READY, self.receiver.level() > 0),
            (OVERRUN, self.has_overrun),
            (HOLDING_EMPTY, self.transmitter.is_holding_empty()),
            (SHIFTER_EMPTY, self.unsent() == 0),
        ];
        bits.iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum()
    }
}
