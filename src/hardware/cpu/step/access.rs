//! An instruction's access to memory.

use super::{Core, Fallible, Fault, Step};
use crate::hardware::cpu::exception::{GENERAL_PROTECTION, STACK_FAULT};
use crate::hardware::cpu::registers::Segment;
use crate::hardware::cpu::starts::mode_tag;
use crate::hardware::cpu::timing::Timing;
use crate::hardware::cpu::width::{Width, Word};
use std::hint::cold_path;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

/// Without link-time optimisation `copy_from_slice` is a call, and assigning to an array is not.
#[inline(always)]
pub fn first<const LENGTH: usize>(bytes: &mut [u8]) -> &mut [u8; LENGTH] {
    bytes.first_chunk_mut().expect("the access has that length")
}

/// The number in 1, 2 or 4 bytes.
#[inline(always)]
pub fn load<W: Width>(bytes: &[u8]) -> u32 {
    match W::BYTES {
        1 => bytes[0].into(),
        2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

#[inline(always)]
pub fn store<W: Width>(bytes: &mut [u8], value: u32) {
    match W::BYTES {
        1 => bytes[0] = value as u8,
        2 => *first(bytes) = (value as u16).to_le_bytes(),
        _ => *first(bytes) = value.to_le_bytes(),
    }
}

impl Core<'_> {
    /// Call this when a segment's limit or rights have changed.
    #[inline]
    pub fn update_limits(&mut self, segment: Segment) {
        let descriptor = self.cpu.descriptor(segment);
        let rights = descriptor.rights;
        // A stack pointer of 16 bits wraps only on the slow path.
        let limit = if segment == Segment::Ss {
            descriptor.limit.min(rights.offset_mask())
        } else {
            descriptor.limit
        };
        let limit =
            if rights.expands_down() || self.is_journaling { 0 } else { u64::from(limit.saturating_sub(1)) };
        self.read_limits[segment as usize] = if rights.is_readable() { limit } else { 0 };
        self.write_limits[segment as usize] = if rights.is_writable() { limit } else { 0 };
        match segment {
            Segment::Ss => self.stack_mask = rights.offset_mask(),
            Segment::Cs => {
                self.code_limit = descriptor.limit.min(rights.offset_mask());
                self.mode_tag = mode_tag(&self.cpu);
                self.timing = Timing::of(&self.cpu);
            }
            _ => {}
        }
    }

    pub fn update_all_limits(&mut self) {
        for segment in Segment::ALL {
            self.update_limits(segment);
        }
    }

    /// The linear address of an access, if it lies within the limit for the fast path.
    #[inline(always)]
    pub fn fast_address(&self, segment: Segment, offset: u32, length: u32, access: Access) -> Option<usize> {
        let limits = if access == Access::Write { &self.write_limits } else { &self.read_limits };
        let is_within = u64::from(offset) + u64::from(length.saturating_sub(2)) < limits[segment as usize];
        is_within.then(|| self.cpu.base(segment).wrapping_add(offset) as usize)
    }

    /// The linear address of an access, or the exception that it raises. The 8086 checks nothing.
    #[inline]
    pub fn check_access(&self, segment: Segment, offset: u32, length: u32, access: Access) -> Fallible<u32> {
        let descriptor = self.cpu.descriptor(segment);
        let rights = descriptor.rights;
        let is_allowed = if access == Access::Write { rights.is_writable() } else { rights.is_readable() };
        if (is_allowed && descriptor.contains(offset, length)) || self.cpu.is_8086() {
            return Ok(descriptor.base.wrapping_add(offset));
        }
        let is_stack_fault = segment == Segment::Ss && self.cpu.is_486();
        Err(Fault::Exception(if is_stack_fault { STACK_FAULT } else { GENERAL_PROTECTION }, 0))
    }

    #[inline]
    fn read_byte(&mut self, address: u32) -> u8 {
        let address = self.memory.physical(address);
        self.memory.read(address).unwrap_or_else(|| self.devices.video.read(address as u32))
    }

    #[inline]
    fn write_byte(&mut self, address: u32, byte: u8) {
        let address = self.memory.physical(address);
        if !self.memory.write(address, byte) {
            self.devices.video.poke(address as u32, byte);
        }
    }

    /// Reads at a linear address, with no checks.
    #[inline(never)]
    pub fn read_linear<W: Width>(&mut self, address: u32) -> u32 {
        if let Some(bytes) = self.memory.ram(address as usize, W::BYTES as usize) {
            return load::<W>(bytes);
        }
        let mut value = 0;
        for at in 0..W::BYTES {
            value |= u32::from(self.read_byte(address.wrapping_add(at))) << (8 * at);
        }
        value
    }

    #[inline(never)]
    pub fn write_linear<W: Width>(&mut self, address: u32, value: u32) {
        match self.memory.unwatched(address as usize, W::BYTES as usize) {
            Some(bytes) if !self.is_journaling => store::<W>(bytes, value),
            _ => {
                for at in 0..W::BYTES {
                    self.write_byte(address.wrapping_add(at), (value >> (8 * at)) as u8);
                }
            }
        }
    }

    /// Whether this is the 8086's word at offset FFFFh, whose high byte is at offset 0.
    fn wraps<W: Width>(&self, offset: u32) -> bool {
        W::BYTES == 2 && offset == 0xFFFF && self.cpu.is_8086()
    }

    #[inline(never)]
    pub fn read<W: Width>(&mut self, segment: Segment, offset: u32) -> Fallible<u32> {
        let address = self.check_access(segment, offset, W::BYTES, Access::Read)?;
        if self.wraps::<W>(offset) {
            return Ok(u16::from_le_bytes([self.read_byte(address), self.read_byte(address - offset)]).into());
        }
        Ok(self.read_linear::<W>(address))
    }

    #[inline(never)]
    pub fn write<W: Width>(&mut self, segment: Segment, offset: u32, value: u32) -> Fallible<()> {
        let address = self.check_access(segment, offset, W::BYTES, Access::Write)?;
        if self.wraps::<W>(offset) {
            self.write_byte(address, value as u8);
            self.write_byte(address - offset, (value >> 8) as u8);
        } else {
            self.write_linear::<W>(address, value);
        }
        Ok(())
    }
}

impl Step<'_, '_> {
    /// The offset that the ModR/M byte gives.
    #[inline(always)]
    pub fn offset(&self) -> u32 {
        let (cpu, operation) = (&self.core.cpu, self.operation);
        let indexed = cpu.dword(operation.index).wrapping_mul(operation.scale.into());
        cpu.dword(operation.base).wrapping_add(operation.displacement).wrapping_add(indexed)
            & operation.address_mask
    }

    /// That offset, where the address has no index.
    #[inline(always)]
    pub fn based_offset(&self) -> u32 {
        let operation = self.operation;
        self.core.cpu.dword(operation.base).wrapping_add(operation.displacement) & operation.address_mask
    }

    /// That offset plus `distance`.
    #[inline(always)]
    pub fn offset_plus(&self, distance: u32) -> u32 {
        self.offset().wrapping_add(distance) & self.operation.address_mask
    }

    /// The bytes that a fast read reaches.
    #[inline(always)]
    pub fn readable(&self, segment: Segment, offset: u32, length: u32) -> Fallible<&[u8]> {
        let address =
            self.core.fast_address(segment, offset, length, Access::Read).ok_or(Fault::NeedsSlowPath)?;
        self.core.memory.ram(address, length as usize).ok_or(Fault::NeedsSlowPath)
    }

    #[inline(always)]
    pub fn writable(&mut self, segment: Segment, offset: u32, length: u32) -> Fallible<&mut [u8]> {
        let address =
            self.core.fast_address(segment, offset, length, Access::Write).ok_or(Fault::NeedsSlowPath)?;
        self.core.memory.unwatched(address, length as usize).ok_or(Fault::NeedsSlowPath)
    }

    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub fn read<W: Width>(&mut self, segment: Segment, offset: u32) -> Fallible<u32> {
        if self.is_slow {
            return Ok(self.core.read::<W>(segment, offset)? & W::MASK);
        }
        let (core, length) = (&*self.core, W::BYTES as usize);
        let address =
            core.fast_address(segment, offset, W::BYTES, Access::Read).ok_or(Fault::NeedsSlowPath)?;
        if let Some(bytes) = core.memory.ram(address, length) {
            return Ok(load::<W>(bytes));
        }
        cold_path();
        Ok(load::<W>(core.devices.video.flat(address as u32, length).ok_or(Fault::NeedsSlowPath)?))
    }

    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub fn write<W: Width>(&mut self, segment: Segment, offset: u32, value: u32) -> Fallible<()> {
        if self.is_slow {
            return self.core.write::<W>(segment, offset, value);
        }
        let core = &mut *self.core;
        let address =
            core.fast_address(segment, offset, W::BYTES, Access::Write).ok_or(Fault::NeedsSlowPath)?;
        if let Some(bytes) = core.memory.unwatched(address, W::BYTES as usize) {
            store::<W>(bytes, value);
            return Ok(());
        }
        cold_path();
        let (video, address) = (&mut core.devices.video, address as u32);
        let is_written = match W::BYTES {
            1 => video.write_flat_value(address, [value as u8]),
            2 => video.write_flat_value(address, (value as u16).to_le_bytes()),
            _ => video.write_flat_value(address, value.to_le_bytes()),
        };
        if is_written { Ok(()) } else { Err(Fault::NeedsSlowPath) }
    }

    /// The selector and the offset that are stored at the ModR/M byte's address.
    #[inline(always)]
    pub fn read_pointer<W: Width>(&mut self) -> Fallible<(u16, u32)> {
        let segment = self.operation.segment;
        let offset = self.read::<W>(segment, self.offset())?;
        Ok((self.read::<Word>(segment, self.offset_plus(W::BYTES))? as u16, offset))
    }
}
