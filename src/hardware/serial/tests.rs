//! The expected values are those of the PC16550D's data sheet.

use super::*;

const ENABLE: u16 = COM1 + 1;
const CAUSE: u16 = COM1 + 2;

struct Rig {
    port: SerialPort,
    now: Time,
}

impl Rig {
    fn new(writes: &[(u16, u8)]) -> Self {
        let mut rig = Self { port: SerialPort::new(9_600), now: Time::ZERO };
        rig.write(writes);
        rig
    }

    fn with_caller(writes: &[(u16, u8)]) -> Self {
        let mut rig = Self::new(&[]);
        rig.port.answer(Time::ZERO);
        rig.write(writes);
        rig
    }

    fn write(&mut self, writes: &[(u16, u8)]) {
        for &(port, byte) in writes {
            self.port.write(port, byte, self.now);
        }
    }

    fn read<const COUNT: usize>(&mut self, ports: [u16; COUNT]) -> [u8; COUNT] {
        ports.map(|port| self.port.read(port, self.now).0)
    }

    /// Goes from event to event, as the machine does. Returns what has reached the far end.
    fn wait(&mut self, micros: u64) -> Vec<u8> {
        let (end, mut sent) = (self.now + Time::from_micros(micros), Vec::new());
        while self.now < end {
            self.now = self.port.next_event(self.now).min(end);
            self.port.advance(self.now);
            sent.extend(std::iter::from_fn(|| self.port.take_sent(self.now)).map(|(_, byte)| byte));
        }
        sent
    }

    fn line_change(&mut self) -> Option<bool> {
        self.port.take_interrupt_change(self.now)
    }
}

#[test]
fn it_is_found_to_be_a_16550a() {
    let mut rig = Rig::new(&[(COM1 + 7, 0x5A), (ENABLE, 0xF0), (MODEM_CONTROL, 0xE0)]);
    assert_eq!(rig.read([COM1 + 7, ENABLE, MODEM_CONTROL, CAUSE, LINE_STATUS]), [0x5A, 0, 0, 0x01, 0x60]);
    rig.write(&[(CAUSE, 0x01)]);
    assert_eq!(rig.read([CAUSE]), [0xC1]);
}

#[test]
fn loopback_returns_the_signals_and_the_data() {
    let mut rig = Rig::new(&[(MODEM_CONTROL, 0x1F)]);
    assert_eq!(rig.read([MODEM_STATUS]), [0xF0]);
    rig.write(&[(MODEM_CONTROL, 0x1A), (COM1, b'a')]);
    assert_eq!(rig.read([MODEM_STATUS, MODEM_STATUS]), [0x96, 0x90]);
    // Ten bits at 9600 baud are 1,042 microseconds.
    assert_eq!((rig.wait(1_040), rig.read([LINE_STATUS])), (vec![], [0x20]));
    assert_eq!((rig.wait(3), rig.read([LINE_STATUS, COM1])), (vec![], [0x61, b'a']));
    rig.write(&[(COM1, b'b'), (COM1, b'c')]);
    rig.wait(3_000);
    assert_eq!(rig.read([LINE_STATUS, COM1, LINE_STATUS]), [0x63, b'c', 0x60]);
}

#[test]
fn causes_come_in_order_of_priority_and_each_is_cleared_by_its_own_read() {
    let mut rig = Rig::new(&[(MODEM_CONTROL, 0x10), (COM1, 1), (COM1, 2)]);
    rig.wait(3_000);
    rig.write(&[(ENABLE, 0x0F)]);
    assert_eq!(rig.line_change(), Some(false));
    rig.write(&[(MODEM_CONTROL, 0x18)]);
    assert_eq!([rig.line_change(), rig.line_change()], [Some(true), None]);
    for (cause, cure) in [(0x06, LINE_STATUS), (0x04, COM1), (0x02, COM1 + 7), (0x00, MODEM_STATUS)] {
        assert_eq!(rig.read([CAUSE, cure])[0], cause);
        assert_eq!(rig.line_change(), Some(cause != 0));
    }
}

#[test]
fn the_fifo_interrupts_at_its_level_or_after_four_bytes_of_silence() {
    let mut rig = Rig::new(&[(CAUSE, 0x41), (ENABLE, 0x01)]);
    rig.port.receive(b"abcd", rig.now);
    for (micros, cause) in [(3_200, 0xC1), (1_000, 0xC4)] {
        rig.wait(micros);
        assert_eq!(rig.read([CAUSE]), [cause]);
    }
    assert_eq!(rig.read([COM1, CAUSE]), [b'a', 0xC1]);
    for (micros, cause) in [(4_100, 0xC1), (100, 0xCC)] {
        rig.wait(micros);
        assert_eq!(rig.read([CAUSE]), [cause]);
    }
}

#[test]
fn a_callers_input_survives_initialisation_and_a_slow_reader() {
    let mut rig = Rig::with_caller(&[]);
    let typed: Vec<u8> = (0..=255).collect();
    rig.port.receive(&typed, rig.now);
    rig.wait(5_000);
    rig.read([COM1, LINE_STATUS, COM1]);
    rig.wait(5_000);
    rig.write(&[(CAUSE, 0xC7)]);
    for byte in typed {
        rig.wait(5_000);
        assert_eq!(rig.read([LINE_STATUS, COM1]), [0x61, byte]);
    }
}

#[test]
fn flow_control_works_both_ways() {
    let mut rig = Rig::with_caller(&[(ENABLE, 0x01), (MODEM_CONTROL, 0x0B), (MODEM_CONTROL, 0x09)]);
    rig.port.receive(b"x", rig.now);
    rig.port.stall(true, rig.now);
    rig.write(&[(COM1, b'a'), (COM1, b'b')]);
    assert_eq!((rig.wait(9_000), rig.read([LINE_STATUS, MODEM_STATUS])), (vec![], [0x00, 0xA1]));
    rig.write(&[(MODEM_CONTROL, 0x0B)]);
    rig.port.stall(false, rig.now);
    assert_eq!((rig.wait(100), rig.read([LINE_STATUS, COM1])), (b"ab".to_vec(), [0x61, b'x']));
}

#[test]
fn only_a_lasting_drop_of_dtr_ends_the_call() {
    let mut rig = Rig::with_caller(&[(MODEM_CONTROL, 0x03), (MODEM_CONTROL, 0), (MODEM_CONTROL, 0x03)]);
    rig.wait(1_000_000);
    assert_eq!(rig.read([MODEM_STATUS]), [0xB0]);
    rig.write(&[(MODEM_CONTROL, 0x02)]);
    rig.wait(1_000_000);
    assert_eq!(rig.read([MODEM_STATUS, MODEM_STATUS]), [0x38, 0x30]);
}
