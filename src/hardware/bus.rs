//! Memory and devices together, as the BIOS, DOS and Rust programs access them.

use super::clock::Time;
use super::cpu::FarPointer;
use super::devices::Devices;
use super::memory::Memory;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Bus {
    pub memory: Memory,
    pub devices: Devices,
}

impl Bus {
    pub fn now(&self) -> Time {
        self.devices.now()
    }

    #[inline]
    pub fn peek(&self, address: u32) -> u8 {
        let address = self.memory.physical(address);
        self.memory.read(address).unwrap_or_else(|| self.devices.video.peek(address as u32))
    }

    /// Reads as the processor does, which loads the VGA's latches.
    pub fn read(&mut self, address: u32) -> u8 {
        let address = self.memory.physical(address);
        self.memory.read(address).unwrap_or_else(|| self.devices.video.read(address as u32))
    }

    #[inline]
    pub fn poke(&mut self, address: u32, byte: u8) {
        let address = self.memory.physical(address);
        if !self.memory.write(address, byte) {
            self.devices.video.poke(address as u32, byte);
        }
    }

    pub fn peek_word(&self, address: u32) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    pub fn poke_word(&mut self, address: u32, word: u16) {
        let [low, high] = word.to_le_bytes();
        self.poke(address, low);
        self.poke(address.wrapping_add(1), high);
    }

    pub fn peek_long(&self, address: u32) -> u32 {
        u32::from_le_bytes(self.peek_array(address))
    }

    pub fn poke_long(&mut self, address: u32, long: u32) {
        self.poke_bytes(address, &long.to_le_bytes());
    }

    pub fn peek_array<const LENGTH: usize>(&self, address: u32) -> [u8; LENGTH] {
        match self.memory.ram(address as usize, LENGTH).and_then(<[u8]>::first_chunk) {
            Some(bytes) => *bytes,
            None => std::array::from_fn(|distance| self.peek(address.wrapping_add(distance as u32))),
        }
    }

    pub fn peek_pointer(&self, address: u32) -> FarPointer {
        FarPointer::new(self.peek_word(address + 2), self.peek_word(address))
    }

    pub fn poke_pointer(&mut self, address: u32, pointer: FarPointer) {
        self.poke_word(address, pointer.offset);
        self.poke_word(address + 2, pointer.segment);
    }

    pub fn peek_bytes(&self, address: u32, length: usize) -> Vec<u8> {
        match self.memory.ram(address as usize, length) {
            Some(bytes) => bytes.to_vec(),
            None => (0..length as u32).map(|distance| self.peek(address.wrapping_add(distance))).collect(),
        }
    }

    pub fn poke_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.memory.allocate_extended((address as usize).saturating_add(bytes.len()));
        if let Some(memory) = self.memory.for_block_write(address as usize, bytes.len()) {
            return memory.copy_from_slice(bytes);
        }
        for (distance, &byte) in (0..).zip(bytes) {
            self.poke(address.wrapping_add(distance), byte);
        }
    }

    pub fn vector(&self, number: u8) -> FarPointer {
        self.peek_pointer(4 * u32::from(number))
    }

    pub fn set_vector(&mut self, number: u8, handler: FarPointer) {
        self.poke_pointer(4 * u32::from(number), handler);
    }

    pub fn read_port(&mut self, port: u16) -> u8 {
        self.devices.read_port(port, &mut self.memory)
    }

    pub fn write_port(&mut self, port: u16, byte: u8) {
        self.devices.write_port(port, byte, &mut self.memory);
        self.update_a20_gate();
    }

    /// See [`Devices::advance`].
    pub fn advance(&mut self, to: Time) -> u64 {
        self.devices.advance(to, &mut self.memory)
    }

    pub fn silence_card(&mut self) {
        self.devices.silence_card(&mut self.memory);
    }

    pub fn update_a20_gate(&mut self) {
        self.memory.set_a20(self.devices.is_a20_open());
    }

    /// Reads a register of a device that has an index port with its data port after it.
    pub fn read_indexed(&mut self, port: u16, index: u8) -> u8 {
        self.devices.write_port(port, index, &mut self.memory);
        self.read_port(port + 1)
    }
}
