//! The AT's two 8237A DMA controllers, at ports 00h and C0h, and their page registers at 80h.
//!
//! Only the sound card requests transfers. A program's own request runs a channel to its end, and moves no data.

use super::memory::OPEN_BUS;
use serde::{Deserialize, Serialize};

// The registers after each channel's address and count. Some mean one thing when read and another when written.
const STATUS: u16 = 8;
const COMMAND: u16 = 8;
const REQUEST: u16 = 9;
const SINGLE_MASK: u16 = 10;
const MODE: u16 = 11;
const CLEAR_FLIP_FLOP: u16 = 12;
const TEMPORARY: u16 = 13;
const MASTER_CLEAR: u16 = 13;
const CLEAR_MASKS: u16 = 14;
/// In the command register.
const DISABLED: u8 = 0x04;
/// In a request or a single mask, above the channel's number.
const SET: u8 = 0x04;
// In a channel's mode.
const TRANSFER_TYPE: u8 = 0x0C;
const WRITE_TRANSFER: u8 = 0x04;
const AUTOINITIALISE: u8 = 0x10;
const DECREMENT: u8 = 0x20;
const TRANSFER_MODE: u8 = 0xC0;
const BLOCK_MODE: u8 = 0x80;
/// The page register of each channel of the first controller.
const PAGES: [usize; 4] = [7, 3, 1, 2];

#[derive(Clone, Default, Serialize, Deserialize)]
struct DmaChannel {
    /// The address and the count, as they were written and as they are now.
    base: [u16; 2],
    current: [u16; 2],
    mode: u8,
}

impl DmaChannel {
    fn bytes_left(&self) -> u64 {
        u64::from(self.current[1]) + 1
    }

    /// The address wraps within its page.
    fn step(&mut self, length: u16) {
        let [address, count] = self.current;
        let step = if self.mode & DECREMENT != 0 { length.wrapping_neg() } else { length };
        self.current = [address.wrapping_add(step), count.wrapping_sub(length)];
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct DmaController {
    channels: [DmaChannel; 4],
    is_high_byte_next: bool,
    command: u8,
    /// These three have a bit for each channel.
    requests: u8,
    terminal_counts: u8,
    unmasked: u8,
}

impl DmaController {
    /// Which byte of an address or a count this access reaches.
    fn next_byte(&mut self) -> usize {
        self.is_high_byte_next = !self.is_high_byte_next;
        usize::from(!self.is_high_byte_next)
    }

    fn read(&mut self, register: u16) -> u8 {
        match register {
            ..STATUS => {
                let word = self.channels[usize::from(register / 2)].current[usize::from(register % 2)];
                word.to_le_bytes()[self.next_byte()]
            }
            STATUS => self.requests << 4 | std::mem::take(&mut self.terminal_counts),
            TEMPORARY => 0,
            _ => OPEN_BUS,
        }
    }

    fn write(&mut self, register: u16, byte: u8) {
        let bit = 1 << (byte & 3);
        match register {
            ..COMMAND => {
                let (half, index) = (self.next_byte(), usize::from(register % 2));
                let channel = &mut self.channels[usize::from(register / 2)];
                for word in [&mut channel.base[index], &mut channel.current[index]] {
                    let mut bytes = word.to_le_bytes();
                    bytes[half] = byte;
                    *word = u16::from_le_bytes(bytes);
                }
            }
            COMMAND => self.command = byte,
            REQUEST if byte & SET != 0 => self.requests |= bit,
            REQUEST => self.requests &= !bit,
            SINGLE_MASK if byte & SET != 0 => self.unmasked &= !bit,
            SINGLE_MASK => self.unmasked |= bit,
            MODE => self.channels[usize::from(byte & 3)].mode = byte,
            CLEAR_FLIP_FLOP => self.is_high_byte_next = false,
            MASTER_CLEAR => *self = Self { channels: self.channels.clone(), ..Self::default() },
            CLEAR_MASKS => self.unmasked = 0x0F,
            _ => self.unmasked = !byte & 0x0F,
        }
        if self.command & DISABLED == 0 {
            self.serve_requests();
        }
    }

    /// A program's request ignores the mask, and needs block mode.
    fn serve_requests(&mut self) {
        for number in 0..self.channels.len() {
            let channel = &self.channels[number];
            if self.requests >> number & 1 != 0 && channel.mode & TRANSFER_MODE == BLOCK_MODE {
                self.count(number, channel.bytes_left());
                self.requests &= !(1 << number);
            }
        }
    }

    /// At its terminal count a channel starts again, or masks itself.
    fn count(&mut self, number: usize, length: u64) {
        let channel = &mut self.channels[number];
        let Some(beyond) = length.checked_sub(channel.bytes_left()) else {
            return channel.step(length as u16);
        };
        self.terminal_counts |= 1 << number;
        if channel.mode & AUTOINITIALISE == 0 {
            channel.step(length as u16);
            self.unmasked &= !(1 << number);
        } else {
            channel.current = channel.base;
            channel.step((beyond % channel.bytes_left()) as u16);
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Dma {
    controllers: [DmaController; 2],
    pages: [u8; 16],
}

impl Dma {
    /// The second controller has its registers at even ports.
    pub fn read(&mut self, port: u16) -> u8 {
        match port {
            ..0x80 => self.controllers[0].read(port & 15),
            0x80..0xC0 => self.pages[usize::from(port & 15)],
            _ => self.controllers[1].read(port >> 1 & 15),
        }
    }

    pub fn write(&mut self, port: u16, byte: u8) {
        match port {
            ..0x80 => self.controllers[0].write(port & 15, byte),
            0x80..0xC0 => self.pages[usize::from(port & 15)] = byte,
            _ => self.controllers[1].write(port >> 1 & 15, byte),
        }
    }
}

/// What a device on a channel of the first controller calls.
impl Dma {
    /// How many more bytes the channel will move.
    pub fn available(&self, number: usize) -> u64 {
        let controller = &self.controllers[0];
        let channel = &controller.channels[number];
        if controller.command & DISABLED != 0 || controller.unmasked >> number & 1 == 0 {
            0
        } else if channel.mode & AUTOINITIALISE != 0 {
            u64::MAX
        } else {
            channel.bytes_left()
        }
    }

    /// The physical address of the next byte. It has 24 bits, whatever the A20 gate says.
    pub fn address(&self, number: usize) -> usize {
        usize::from(self.pages[PAGES[number]]) << 16
            | usize::from(self.controllers[0].channels[number].current[0])
    }

    pub fn writes_memory(&self, number: usize) -> bool {
        self.controllers[0].channels[number].mode & TRANSFER_TYPE == WRITE_TRANSFER
    }

    /// Counts off bytes that are available.
    pub fn count(&mut self, number: usize, length: u64) {
        self.controllers[0].count(number, length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(writes: &[(u16, u8)]) -> Dma {
        let mut dma = Dma::default();
        for &(port, byte) in writes {
            dma.write(port, byte);
        }
        dma
    }

    #[test]
    fn registers_read_back_a_byte_at_a_time() {
        let mut dma =
            written(&[(0x02, 0x99), (0x0C, 0), (0x02, 0x34), (0x02, 0x12), (0xC6, 7), (0xD8, 0), (0x83, 5)]);
        assert_eq!([0x02, 0x02, 0xC6, 0xC6, 0x83, 0x06].map(|port| dma.read(port)), [0x34, 0x12, 7, 0, 5, 0]);
    }

    #[test]
    fn a_request_in_block_mode_counts_to_the_end() {
        let mut dma = written(&[(0x02, 0x10), (0x02, 0), (0x03, 4), (0x03, 0), (0x0B, 0x81), (0x09, 0x05)]);
        assert_eq!([8, 8, 2, 2, 3, 3].map(|port| dma.read(port)), [0x02, 0, 0x15, 0, 0xFF, 0xFF]);
    }
}
