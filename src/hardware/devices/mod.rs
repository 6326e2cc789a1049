//! The devices, the decoding of their ports, and their interrupt lines.

mod processor;
mod sound;

use super::clock::{CpuClock, LARGEST_COUNT, Time};
use super::cmos::{self, Cmos};
use super::dma::Dma;
use super::game_port::{GAME_PORT, GamePort};
use super::interrupts::{
    CASCADE_LINE, CLOCK_LINE, InterruptController, KEYBOARD_LINE, SERIAL_LINE, TIMER_LINE,
};
use super::keyboard::Keyboard;
use super::memory::{Memory, OPEN_BUS};
use super::mouse::Mouse;
use super::parallel::{LPT1, PARALLEL_LINE, ParallelPort};
use super::serial::{COM1, SerialPort};
use super::sound::{Card, SOUND_LINE};
use super::speaker::Speaker;
use super::timer::Timer;
use super::video::{Adapter, Video};
use serde::{Deserialize, Serialize};

pub const TIMER_CONTROL: u16 = 0x43;
pub const TICK_COUNTER: u16 = 0x40;
pub const REFRESH_COUNTER: u16 = 0x41;
pub const SPEAKER_COUNTER: u16 = 0x42;
pub const KEYBOARD_DATA: u16 = 0x60;
pub const PORT_B: u16 = 0x61;
const KEYBOARD_CONTROL: u16 = 0x64;
/// The PS/2's short cut to the A20 gate, in bit 1.
pub const PORT_A: u16 = 0x92;
pub const PORT_A_A20: u8 = 0x02;
/// A write here acknowledges the x87's error.
pub const X87_ACKNOWLEDGE: u16 = 0xF0;
const FIRST_VECTOR: u8 = 0x08;
const SECOND_CONTROLLER_VECTOR: u8 = 0x70;

// In port B.
pub const TIMER_GATE: u8 = 0x01;
pub const SPEAKER_DATA: u8 = 0x02;
/// The XT's keyboard handlers pulse this bit, and write the others back as they were.
const KEYBOARD_ACKNOWLEDGE: u8 = 0x80;

/// The latch between the x87's error pin and IRQ 13.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum X87Error {
    #[default]
    None,
    Reported,
    /// The handler has acknowledged it, and the x87 runs on until the error is cleared.
    Ignored,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Devices {
    now: Time,
    /// The timer and the speaker lag behind while the processor runs, and have come this far.
    caught_up: Time,
    /// The processor's clock.
    pub pace: CpuClock,
    pub interrupts: InterruptController,
    /// The AT's second controller. The clock and the x87 are wired to it.
    second_interrupts: InterruptController,
    pub timer: Timer,
    pub speaker: Speaker,
    #[serde(default)]
    sound_card: Option<Card>,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    #[serde(default)]
    pub game_port: GamePort,
    pub serial: SerialPort,
    #[serde(default)]
    pub parallel: ParallelPort,
    pub video: Video,
    pub cmos: Cmos,
    #[serde(default)]
    dma: Dma,
    #[serde(default)]
    x87_error: X87Error,
    port_b: u8,
    /// An 8086 has no 21st address line.
    has_a20: bool,
    /// When the BIOS's beep ends, unless a program takes the speaker over before.
    pub beep_ends: Time,
    /// When a wait in the BIOS ends.
    pub alarm: Time,
    /// Whether a port access may have moved the next event or raised an interrupt.
    #[serde(skip)]
    pub needs_attention: bool,
    /// The cycles by which the last port access has held the processor up. It also asks for attention.
    #[serde(skip)]
    pub wait_states: u64,
    /// Whether no port answers the processor, as its captured cases assume.
    #[serde(skip)]
    pub is_disconnected: bool,
    /// See [`Self::note_side_effect`].
    #[serde(skip)]
    side_effects: u64,
}

impl Devices {
    pub fn new(adapter: Adapter, baud: u32, pace: CpuClock, cmos: Cmos, has_a20: bool) -> Self {
        Self {
            now: Time::ZERO,
            caught_up: Time::ZERO,
            pace,
            interrupts: InterruptController::new(FIRST_VECTOR),
            second_interrupts: InterruptController::new(SECOND_CONTROLLER_VECTOR),
            timer: Timer::new(),
            speaker: Speaker::default(),
            sound_card: None,
            keyboard: Keyboard::new(),
            mouse: Mouse::default(),
            game_port: GamePort::default(),
            serial: SerialPort::new(baud),
            parallel: ParallelPort::default(),
            video: Video::new(adapter),
            cmos,
            dma: Dma::default(),
            x87_error: X87Error::None,
            port_b: 0,
            has_a20,
            beep_ends: Time::NEVER,
            alarm: Time::ZERO,
            needs_attention: false,
            wait_states: 0,
            is_disconnected: false,
            side_effects: 0,
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// Whether `time` is so recent that catching up from it cannot stall the host.
    pub fn is_recent(&self, time: Time) -> bool {
        self.now - time <= Time::from_secs(1)
    }

    pub fn is_valid(&self) -> bool {
        let now = self.now;
        now.clocks() < LARGEST_COUNT
            && self.caught_up <= now
            && self.is_recent(self.caught_up)
            && self.beep_ends >= now
            && self.pace.is_valid(now)
            && self.timer.channels.iter().all(|channel| channel.is_valid(now))
            && self.speaker.is_valid(now)
            && self.sound_card.as_ref().is_none_or(|card| card.is_valid(now))
            && self.video.is_valid()
            && self.cmos.is_valid()
    }

    /// Moves the clock to a cycle of the processor that lies before the next event.
    #[inline]
    pub fn advance_to_cycle(&mut self, cycles: u64) {
        self.now = self.now.max(self.pace.time_of(cycles));
    }

    /// The next event of any device other than the timer.
    pub fn next_event(&self) -> Time {
        let alarm = if self.alarm > self.now { self.alarm } else { Time::NEVER };
        let input = self.keyboard.next_event().min(self.mouse.next_event());
        self.beep_ends
            .min(alarm)
            .min(input)
            .min(self.serial.next_event(self.now))
            .min(self.cmos.next_event(self.now))
            .min(self.sound_card.as_ref().map_or(Time::NEVER, |card| card.next_event(&self.dma)))
    }

    /// When the timer next raises its line. While the last request is still pending, that is no event.
    pub fn next_tick(&self) -> Time {
        if self.interrupts.is_raised(TIMER_LINE) {
            Time::NEVER
        } else {
            self.timer.channels[0].next_expiry(self.now)
        }
    }

    /// Lets time pass, no further than the next event. Returns how many ticks fell in it.
    pub fn advance(&mut self, to: Time, memory: &mut Memory) -> u64 {
        self.now = self.now.max(to);
        let ticks = self.catch_up();
        if self.beep_ends <= self.now {
            self.silence();
        }
        self.advance_card(memory);
        self.keyboard.advance(self.now);
        self.update_keyboard_irq();
        self.serial.advance(self.now);
        self.update_serial_irq();
        if self.cmos.may_interrupt() {
            self.change_cmos(Cmos::catch_up);
        }
        ticks
    }

    pub fn catch_up(&mut self) -> u64 {
        let from = std::mem::replace(&mut self.caught_up, self.now);
        if from == self.now {
            return 0;
        }
        let is_speaker_on = self.is_speaker_on();
        self.speaker.play(&self.timer.channels[2], is_speaker_on, from, self.now);
        let ticks = self.timer.channels[0].expiries(from, self.now);
        if ticks > 0 {
            self.interrupts.raise(TIMER_LINE);
        }
        ticks
    }

    /// Moves the keyboard's next byte to port 60h if it is due, and raises IRQ 1.
    pub fn update_keyboard_irq(&mut self) {
        if self.keyboard.deliver(self.now) {
            self.interrupts.raise(KEYBOARD_LINE);
        }
    }

    /// Acts on the clock, and passes an edge of its pin on to IRQ 8.
    pub fn change_cmos<T>(&mut self, change: impl FnOnce(&mut Cmos, Time) -> T) -> T {
        let had_request = self.cmos.has_request();
        let result = change(&mut self.cmos, self.now);
        match (had_request, self.cmos.has_request()) {
            (false, true) => self.second_interrupts.raise(CLOCK_LINE),
            (true, false) => self.second_interrupts.lower(CLOCK_LINE),
            _ => return result,
        }
        self.update_cascade();
        self.needs_attention = true;
        result
    }

    fn update_cascade(&mut self) {
        if self.second_interrupts.has_request() {
            self.interrupts.raise(CASCADE_LINE);
        } else {
            self.interrupts.lower(CASCADE_LINE);
        }
    }

    /// Puts the request of highest priority in service, and returns its vector.
    pub fn acknowledge_interrupt(&mut self) -> Option<u8> {
        let vector = self.interrupts.acknowledge()?;
        if vector % 8 == CASCADE_LINE { self.second_interrupts.acknowledge() } else { Some(vector) }
    }

    fn update_serial_irq(&mut self) {
        match self.serial.take_interrupt_change(self.now) {
            Some(true) => self.interrupts.raise(SERIAL_LINE),
            Some(false) => self.interrupts.lower(SERIAL_LINE),
            None => {}
        }
    }

    /// Changes COM1 other than through its ports: as its far end, or as a driver.
    pub fn change_serial<T>(&mut self, change: impl FnOnce(&mut SerialPort, Time) -> T) -> T {
        let due = self.serial.next_event(self.now);
        let result = change(&mut self.serial, self.now);
        self.update_serial_irq();
        self.note_side_effect();
        self.needs_attention |=
            self.serial.next_event(self.now) < due || self.interrupts.is_raised(SERIAL_LINE);
        result
    }

    pub fn is_speaker_on(&self) -> bool {
        self.port_b & SPEAKER_DATA != 0
    }

    pub fn silence(&mut self) {
        self.write_board_port(PORT_B, self.port_b & !(TIMER_GATE | SPEAKER_DATA));
        self.beep_ends = Time::NEVER;
    }

    pub fn is_a20_open(&self) -> bool {
        self.has_a20 && self.keyboard.is_a20_open
    }

    /// Puts the interrupt controllers back as the BIOS left them.
    pub fn reset_interrupts(&mut self) {
        // A resident driver may have unmasked the Sound Blaster's line.
        let is_card_masked = self.has_sound_blaster() && self.interrupts.is_masked(SOUND_LINE);
        self.interrupts = InterruptController::new(FIRST_VECTOR);
        if is_card_masked {
            self.interrupts.mask(SOUND_LINE);
        }
        self.second_interrupts = InterruptController::new(SECOND_CONTROLLER_VECTOR);
        self.x87_error = X87Error::None;
        if self.cmos.has_request() {
            self.second_interrupts.raise(CLOCK_LINE);
            self.update_cascade();
        }
        if self.keyboard.has_byte() {
            self.interrupts.raise(KEYBOARD_LINE);
        }
        // The program that held the transmitter may be gone.
        self.serial.hold_output(false, self.now);
        self.serial.retrigger_interrupt();
        self.update_serial_irq();
    }

    /// Counts an action that changes something outside the registers and memory, or that depends on the time.
    /// A loop that has a side effect is never skipped as idle.
    ///
    /// Every port access and every service counts, unless it is declared to be a query. So only a query that
    /// sometimes does more has to call this.
    #[inline]
    pub fn note_side_effect(&mut self) {
        self.side_effects += 1;
    }

    /// A number that grows with each side effect and each change to the video adapter.
    pub fn revision(&self) -> u64 {
        self.side_effects + self.video.revision()
    }

    /// An arm that returns early is a query: until the next event, repeating it gives the same byte and
    /// changes nothing. Every other read counts as a side effect.
    fn read_board_port(&mut self, port: u16) -> u8 {
        let byte = match port {
            0x20 | 0x21 => {
                self.catch_up();
                self.interrupts.read(port)
            }
            0xA0 | 0xA1 => {
                let byte = self.second_interrupts.read(port);
                self.update_cascade();
                byte
            }
            0x00..=0x1F | 0xC0..=0xDF => self.dma.read(port),
            0x80..=0x8F => return self.dma.read(port),
            TICK_COUNTER..=TIMER_CONTROL => self.timer.read(port, self.now),
            KEYBOARD_DATA if self.keyboard.has_byte() => {
                self.needs_attention = true;
                self.interrupts.lower(KEYBOARD_LINE);
                self.read_keyboard()
            }
            KEYBOARD_DATA => return self.read_keyboard(),
            PORT_B => {
                // Bit 4 flips on each memory refresh, and bit 5 follows channel 2.
                let refresh = (self.timer.channels[1].expiries(Time::ZERO, self.now) & 1) as u8;
                self.port_b & 0x0F | refresh << 4 | u8::from(self.timer.channels[2].output(self.now)) << 5
            }
            KEYBOARD_CONTROL => return self.keyboard.read_status(),
            cmos::DATA_PORT => self.change_cmos(Cmos::read),
            PORT_A if self.has_a20 => return u8::from(self.is_a20_open()) * PORT_A_A20,
            GAME_PORT => match self.game_port.read(self.now) {
                Some(byte) => byte,
                None => return OPEN_BUS,
            },
            LPT1..=0x37A => return self.parallel.read(port),
            0x3B0..=0x3DF => {
                let byte = self.video.read_port(port, self.now).unwrap_or(OPEN_BUS);
                if self.video.is_crtc_port(port) {
                    return byte;
                }
                byte
            }
            COM1..=0x3FF => {
                let (byte, has_changed) = self.serial.read(port, self.now);
                if !has_changed {
                    return byte;
                }
                self.needs_attention = true;
                self.update_serial_irq();
                byte
            }
            _ => return OPEN_BUS,
        };
        self.note_side_effect();
        byte
    }

    fn read_keyboard(&mut self) -> u8 {
        let byte = self.keyboard.read_data(self.now);
        self.update_keyboard_irq();
        byte
    }

    fn write_board_port(&mut self, port: u16, byte: u8) {
        if let 0x3B0..=0x3DF = port {
            // The adapter counts its own changes, but for the start address, whose effect depends on the time.
            self.side_effects += u64::from(self.video.is_start_address_port(port));
            return self.video.write_port_at(port, byte, self.now);
        }
        self.catch_up();
        self.note_side_effect();
        match port {
            0x20 | 0x21 => self.interrupts.write(port, byte),
            0xA0 | 0xA1 => {
                self.second_interrupts.write(port, byte);
                self.update_cascade();
            }
            0x00..=0x1F | 0x80..=0x8F | 0xC0..=0xDF => return self.dma.write(port, byte),
            TICK_COUNTER..=TIMER_CONTROL => {
                if port == SPEAKER_COUNTER {
                    self.beep_ends = Time::NEVER;
                }
                self.timer.write(port, byte, self.now);
            }
            KEYBOARD_DATA => self.keyboard.write_data(byte),
            PORT_B => {
                if (std::mem::replace(&mut self.port_b, byte) | byte) & KEYBOARD_ACKNOWLEDGE == 0 {
                    self.beep_ends = Time::NEVER;
                }
                self.timer.channels[2].set_gate(byte & TIMER_GATE != 0, self.now);
            }
            KEYBOARD_CONTROL => self.keyboard.write_command(byte),
            cmos::INDEX_PORT => self.cmos.select(byte),
            cmos::DATA_PORT => self.change_cmos(|cmos, now| cmos.write(byte, now)),
            X87_ACKNOWLEDGE if self.x87_error == X87Error::Reported => self.x87_error = X87Error::Ignored,
            PORT_A => self.keyboard.is_a20_open = byte & PORT_A_A20 != 0,
            GAME_PORT => return self.game_port.write(self.now),
            LPT1..=0x37A => {
                if !self.parallel.write(port, byte) {
                    return;
                }
                self.interrupts.raise(PARALLEL_LINE);
            }
            COM1..=0x3FF => self.change_serial(|serial, now| serial.write(port, byte, now)),
            _ => return,
        }
        self.needs_attention = true;
        self.update_keyboard_irq();
    }
}
