//! Functions 00xxh: the entries of the local descriptor table.

use super::Host;
use super::context::Context;
use super::error::{CallResult, DpmiError};
use super::tables::{DATA, LOCAL_ENTRIES, segment};
use crate::hardware::cpu::descriptor::{Descriptor, Entry, LOCAL, RPL, Rights};
use crate::hardware::cpu::{Register::*, Segment::Es};

/// From one selector to the next.
pub const INCREMENT: u16 = 8;
/// Only function 000Dh gives out the entries before this one.
const FIRST_GENERAL: usize = 16;
/// A larger limit counts pages.
const MAX_BYTE_LIMIT: u32 = 0xF_FFFF;

fn index_of(selector: u16) -> usize {
    usize::from(selector / INCREMENT)
}

fn selector_of(index: usize) -> u16 {
    (index as u16 * INCREMENT) | LOCAL | RPL
}

/// A client may only describe code and data of its own level. The type of an absent segment is its own affair.
fn check_rights(rights: Rights) -> CallResult {
    let is_segment = rights.has(Rights::SEGMENT) || !rights.has(Rights::PRESENT);
    if is_segment && rights.privilege() == 3 { Ok(()) } else { Err(DpmiError::InvalidValue) }
}

impl Host<'_> {
    fn is_free(&self, index: usize) -> bool {
        index < LOCAL_ENTRIES && self.dpmi.owners.get(index).is_none_or(|&owner| owner == 0)
    }

    /// Gives the client an entry, as empty data.
    fn claim(&mut self, index: usize) {
        self.bus.devices.note_side_effect();
        self.dpmi.owners.resize(self.dpmi.owners.len().max(index + 1), 0);
        self.dpmi.owners[index] = self.current() as u8 + 1;
        self.set_descriptor(selector_of(index), segment(0, 0, DATA & !Rights::ACCESSED));
        self.cpu.cycles += 10;
    }

    /// The first selector of the lowest run of `count` free entries.
    pub(super) fn find_descriptors(&mut self, count: u16) -> Option<u16> {
        let mut first = FIRST_GENERAL;
        for index in FIRST_GENERAL..LOCAL_ENTRIES {
            self.cpu.cycles += 1;
            if !self.is_free(index) {
                first = index + 1;
            } else if index + 1 - first == usize::from(count) {
                return Some(selector_of(first));
            }
        }
        None
    }

    pub(super) fn allocate_descriptors(&mut self, count: u16) -> Option<u16> {
        let first = self.find_descriptors(count)?;
        for index in index_of(first)..index_of(first) + usize::from(count) {
            self.claim(index);
        }
        Some(first)
    }

    pub(super) fn add_descriptor(&mut self, descriptor: Descriptor) -> Option<u16> {
        let selector = self.allocate_descriptors(1)?;
        self.set_descriptor(selector, descriptor);
        Some(selector)
    }

    pub(super) fn is_selector_free(&self, selector: u16) -> bool {
        selector & LOCAL != 0 && self.is_free(index_of(selector))
    }

    pub(super) fn allocate_specific(&mut self, selector: u16) -> CallResult {
        if !self.is_selector_free(selector) {
            return Err(if selector & LOCAL == 0 {
                DpmiError::InvalidSelector
            } else {
                DpmiError::NoDescriptors
            });
        }
        self.claim(index_of(selector));
        Ok(())
    }

    pub(super) fn free_descriptor(&mut self, selector: u16) {
        self.bus.devices.note_side_effect();
        if let Some(owner) = self.dpmi.owners.get_mut(index_of(selector)) {
            *owner = 0;
        }
        self.set_entry(selector | LOCAL, Entry(0));
    }

    pub(super) fn free_descriptors_of(&mut self, client: usize) {
        for index in 0..self.dpmi.owners.len() {
            if usize::from(self.dpmi.owners[index]) == client + 1 {
                self.free_descriptor(selector_of(index));
            }
        }
    }

    /// The descriptor of a selector that has been allocated.
    pub(super) fn allocated(&self, selector: u16) -> CallResult<Descriptor> {
        if selector & LOCAL == 0 || self.is_free(index_of(selector)) {
            return Err(DpmiError::InvalidSelector);
        }
        Ok(self.descriptor(selector))
    }

    /// That of a selector that has been allocated, or of one that the host gives all clients.
    pub(super) fn visible(&self, selector: u16) -> CallResult<Descriptor> {
        let descriptor = self.descriptor(selector);
        if descriptor.rights.privilege() == 3 { Ok(descriptor) } else { self.allocated(selector) }
    }

    /// The same segment always gets the same selector.
    pub(super) fn selector_for_segment(&mut self, paragraph: u16) -> CallResult<u16> {
        let base = u32::from(paragraph) << 4;
        if let Some(&selector) = self.client().segments.get(&paragraph)
            && self.allocated(selector).is_ok_and(|descriptor| descriptor.base == base)
        {
            return Ok(selector);
        }
        let selector = self.add_descriptor(segment(base, 0xFFFF, DATA)).ok_or(DpmiError::NoDescriptors)?;
        self.client_mut().segments.insert(paragraph, selector);
        Ok(selector)
    }

    pub(super) fn set_base(&mut self, selector: u16, base: u32) -> CallResult {
        self.set_descriptor(selector, Descriptor { base, ..self.allocated(selector)? });
        Ok(())
    }

    pub(super) fn set_limit(&mut self, selector: u16, limit: u32) -> CallResult {
        let Descriptor { base, rights, .. } = self.allocated(selector)?;
        let granularity = match limit {
            ..=MAX_BYTE_LIMIT => 0,
            _ if limit & 0xFFF == 0xFFF => Rights::GRANULAR,
            _ => return Err(DpmiError::InvalidValue),
        };
        self.set_descriptor(selector, segment(base, limit, rights.0 & !Rights::GRANULAR | granularity));
        Ok(())
    }

    /// `bits` are bytes 5 and 6 of the descriptor. Those of the limit are ignored.
    pub(super) fn set_rights(&mut self, selector: u16, bits: u16) -> CallResult {
        const RIGHTS: u64 = 0xF0FF << 40;
        self.allocated(selector)?;
        check_rights(Rights(bits))?;
        self.set_entry(selector, Entry(self.entry(selector).0 & !RIGHTS | u64::from(bits) << 40 & RIGHTS));
        Ok(())
    }

    pub(super) fn create_alias(&mut self, selector: u16) -> CallResult<u16> {
        let Descriptor { base, limit, rights } = self.visible(selector)?;
        let kept = Rights::GRANULAR | Rights::BIG | if rights.is_code() { 0 } else { Rights::DIRECTION };
        self.add_descriptor(segment(base, limit, rights.0 & kept | DATA)).ok_or(DpmiError::NoDescriptors)
    }

    pub(super) fn copy_descriptor_out(&mut self, context: &Context) -> CallResult {
        self.visible(context.word(Bx))?;
        let buffer = self.buffer(self.pointer(context, Es, Di), 8).ok_or(DpmiError::InvalidValue)?;
        self.bus.poke_bytes(buffer, &self.entry(context.word(Bx)).0.to_le_bytes());
        Ok(())
    }

    pub(super) fn copy_descriptor_in(&mut self, context: &Context) -> CallResult {
        self.allocated(context.word(Bx))?;
        let buffer = self.buffer(self.pointer(context, Es, Di), 8).ok_or(DpmiError::InvalidValue)?;
        let entry = Entry(u64::from_le_bytes(self.bus.peek_array(buffer)));
        check_rights(entry.rights())?;
        self.set_entry(context.word(Bx), entry);
        Ok(())
    }
}
