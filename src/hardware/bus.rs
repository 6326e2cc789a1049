//! The address and port decoding that joins the devices.

use super::clock::Time;
use super::keyboard::Keyboard;
use super::serial::SerialPort;
use super::speaker::Speaker;
use super::timer::Timer;
use super::video::{Adapter, Video};

const RAM_END: u32 = 0xA_0000;
const OPEN_BUS: u8 = 0xFF;
/// Port 61h.
const TIMER_GATE: u8 = 0x01;
const SPEAKER_DATA: u8 = 0x02;

/// The 20-bit address of `segment:offset`.
pub const fn linear(segment: u16, offset: u16) -> u32 {
    (((segment as u32) << 4) + offset as u32) & 0xF_FFFF
}

pub struct Bus {
    now: Time,
    ram: Vec<u8>,
    /// Port 21h of the interrupt controller: a set bit masks that IRQ.
    interrupt_mask: u8,
    port_b: u8,
    pub timer: Timer,
    pub speaker: Speaker,
    pub keyboard: Keyboard,
    pub serial: SerialPort,
    pub video: Video,
}

impl Bus {
    pub fn new(adapter: Adapter, baud: u32) -> Self {
        Self {
            now: Time::ZERO,
            ram: vec![0; RAM_END as usize],
            interrupt_mask: 0,
            port_b: 0,
            timer: Timer::new(),
            speaker: Speaker::default(),
            keyboard: Keyboard::new(),
            serial: SerialPort::new(baud),
            video: Video::new(adapter),
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// Lets time pass, and returns how many timer interrupts fell in it.
    pub fn advance(&mut self, to: Time) -> u64 {
        let from = std::mem::replace(&mut self.now, to);
        let is_speaker_on = self.is_speaker_on();
        self.speaker.play(&self.timer.channels[2], is_speaker_on, from, to);
        self.keyboard.advance(to);
        if self.interrupt_mask & 1 == 0 { self.timer.channels[0].expiries(from, to) } else { 0 }
    }

    pub fn is_speaker_on(&self) -> bool {
        self.port_b & SPEAKER_DATA != 0
    }

    pub fn keyboard_interrupt(&self) -> bool {
        self.interrupt_mask & 2 == 0 && self.keyboard.has_byte()
    }

    pub fn peek(&self, address: u32) -> u8 {
        match self.ram.get(address as usize) {
            Some(&byte) => byte,
            None => self.video.peek(address).unwrap_or(OPEN_BUS),
        }
    }

    pub fn poke(&mut self, address: u32, byte: u8) {
        match self.ram.get_mut(address as usize) {
            Some(cell) => *cell = byte,
            None => self.video.poke(address, byte),
        }
    }

    pub fn peek_word(&self, address: u32) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address + 1)])
    }

    pub fn poke_word(&mut self, address: u32, word: u16) {
        let [low, high] = word.to_le_bytes();
        self.poke(address, low);
        self.poke(address + 1, high);
    }

    /// A block move between ranges that do not overlap.
    pub fn copy(&mut self, from: u32, to: u32, length: usize) {
        if !self.video.copy_text(from, to, length) {
            (0..length as u32).for_each(|offset| self.poke(to + offset, self.peek(from + offset)));
        }
    }

    pub fn read_port(&mut self, port: u16) -> u8 {
        match port {
            0x21 => self.interrupt_mask,
            0x40..=0x43 => self.timer.read(port, self.now),
            0x60 => self.keyboard.read_data(),
            0x61 => {
                // Bit 4 flips on each memory refresh, and bit 5 follows channel 2.
                let refresh = (self.timer.channels[1].expiries(Time::ZERO, self.now) & 1) as u8;
                self.port_b | refresh << 4 | u8::from(self.timer.channels[2].output(self.now)) << 5
            }
            0x64 => self.keyboard.read_status(),
            0x3B0..=0x3DF => self.video.read_port(port, self.now).unwrap_or(OPEN_BUS),
            0x3F8..=0x3FF => self.serial.read(port, self.now),
            _ => OPEN_BUS,
        }
    }

    pub fn write_port(&mut self, port: u16, byte: u8) {
        match port {
            0x21 => self.interrupt_mask = byte,
            0x40..=0x43 => self.timer.write(port, byte, self.now),
            0x60 => self.keyboard.write_data(byte),
            0x61 => {
                self.port_b = byte & 0x0F;
                self.timer.channels[2].set_gate(byte & TIMER_GATE != 0, self.now);
            }
            0x64 => self.keyboard.write_command(byte),
            0x3B0..=0x3DF => self.video.write_port(port, byte),
            0x3F8..=0x3FF => self.serial.write(port, byte, self.now),
            _ => {}
        }
    }

    /// Writes a register of a device that has an index port with its data port after it.
    pub fn write_indexed(&mut self, port: u16, index: u8, byte: u8) {
        self.write_port(port, index);
        self.write_port(port + 1, byte);
    }

    pub fn read_indexed(&mut self, port: u16, index: u8) -> u8 {
        self.write_port(port, index);
        self.read_port(port + 1)
    }
}
