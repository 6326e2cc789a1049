//! The descriptor tables, the task state segment, and loading data and stack segments.

use super::{requested_privilege, require};
use crate::hardware::cpu::descriptor::{Descriptor, Entry, LOCAL, Rights, is_null};
use crate::hardware::cpu::exception::{GENERAL_PROTECTION, INVALID_TASK, NOT_PRESENT, STACK_FAULT};
use crate::hardware::cpu::registers::{Register::Sp, Segment};
use crate::hardware::cpu::step::{Core, Fallible, Fault};
use crate::hardware::cpu::width::{Byte, Dword, Word};

const ACCESS_BYTE: u32 = 5;
/// In a 386's task state segment, the word that gives the offset of the ports' bitmap.
const IO_MAP_BASE: u32 = 0x66;

impl Core<'_> {
    fn entry_address(&self, selector: u16) -> Option<u32> {
        let (local, global) = (self.cpu.system.local_table.descriptor, self.cpu.system.global_table);
        let (base, limit) = if selector & LOCAL != 0 {
            (local.base, local.limit)
        } else {
            (global.base, global.limit.into())
        };
        let offset = u32::from(selector & !7);
        (!is_null(selector) && offset + 7 <= limit).then(|| base.wrapping_add(offset))
    }

    pub(super) fn read_entry(&mut self, address: u32) -> Entry {
        let low = self.read_linear::<Dword>(address);
        Entry(u64::from(self.read_linear::<Dword>(address.wrapping_add(4))) << 32 | u64::from(low))
    }

    /// The descriptor that a selector names. A null selector, or one beyond its table, raises `exception`.
    pub fn entry(&mut self, selector: u16, exception: u8) -> Fallible<Entry> {
        let address = self.entry_address(selector).ok_or(Fault::Exception(exception, selector & !3))?;
        Ok(self.read_entry(address))
    }

    /// Sets bits in a descriptor's access byte.
    pub fn mark_entry(&mut self, selector: u16, rights: Rights, bits: u16) {
        if let Some(address) = self.entry_address(selector).filter(|_| !rights.has(bits)) {
            self.write_linear::<Byte>(address.wrapping_add(ACCESS_BYTE), (rights.0 | bits).into());
        }
    }

    pub(super) fn commit_segment(&mut self, segment: Segment, selector: u16, entry: Entry) {
        self.mark_entry(selector, entry.rights(), Rights::ACCESSED);
        self.cpu.set_descriptor(segment, selector, entry.descriptor());
        self.update_limits(segment);
    }

    /// Whether the present level and the selector's may see a descriptor.
    pub fn is_visible(&self, selector: u16, rights: Rights) -> bool {
        rights.is_conforming() || rights.privilege() >= self.cpu.privilege.max(requested_privilege(selector))
    }

    pub(super) fn load_null(&mut self, segment: Segment, selector: u16) {
        let descriptor = Descriptor { rights: Rights(0), ..self.cpu.descriptor(segment) };
        self.cpu.set_descriptor(segment, selector, descriptor);
        self.update_limits(segment);
    }

    /// Loads any segment register but CS.
    #[inline(never)]
    pub fn load_protected_segment(&mut self, segment: Segment, selector: u16) -> Fallible<()> {
        if segment == Segment::Ss {
            return self.load_stack_segment(selector, self.cpu.privilege, GENERAL_PROTECTION);
        }
        if is_null(selector) {
            self.load_null(segment, selector);
            return Ok(());
        }
        let entry = self.entry(selector, GENERAL_PROTECTION)?;
        let rights = entry.rights();
        require(rights.is_readable() && self.is_visible(selector, rights), GENERAL_PROTECTION, selector)?;
        require(rights.has(Rights::PRESENT), NOT_PRESENT, selector)?;
        self.commit_segment(segment, selector, entry);
        Ok(())
    }

    pub(super) fn load_stack_segment(&mut self, selector: u16, privilege: u8, exception: u8) -> Fallible<()> {
        let entry = self.entry(selector, exception)?;
        let rights = entry.rights();
        let has_level = requested_privilege(selector) == privilege && rights.privilege() == privilege;
        require(has_level && rights.is_writable(), exception, selector)?;
        require(rights.has(Rights::PRESENT), STACK_FAULT, selector)?;
        self.commit_segment(Segment::Ss, selector, entry);
        Ok(())
    }

    /// Changes to the stack that the task state segment gives for an inner level, and pushes the old one.
    pub(super) fn switch_to_inner_stack(&mut self, privilege: u8, is_32_bit: bool) -> Fallible<()> {
        let outer = [self.cpu[Segment::Ss].into(), self.cpu.dword(Sp)];
        let task = self.cpu.system.task;
        let size = if task.descriptor.rights.is_386_system() { 4 } else { 2 };
        let offset = size + 2 * size * u32::from(privilege);
        require(task.descriptor.contains(offset, size + 2), INVALID_TASK, task.selector)?;
        let address = task.descriptor.base.wrapping_add(offset);
        let pointer =
            if size == 4 { self.read_linear::<Dword>(address) } else { self.read_linear::<Word>(address) };
        let selector = self.read_linear::<Word>(address.wrapping_add(size)) as u16;
        self.load_stack_segment(selector, privilege, INVALID_TASK)?;
        self.set_stack_pointer(pointer);
        self.push_sized(is_32_bit, &outer).map_err(|_| Fault::Exception(STACK_FAULT, selector & !3))
    }

    /// Without the I/O privilege, a port needs a clear bit in the task's bitmap.
    pub fn check_ports(&mut self, port: u16, count: u32) -> Fallible<()> {
        if self.cpu.has_io_privilege() {
            return Ok(());
        }
        let task = self.cpu.system.task.descriptor;
        require(task.rights.is_386_system() && task.contains(IO_MAP_BASE, 2), GENERAL_PROTECTION, 0)?;
        let offset = self.read_linear::<Word>(task.base.wrapping_add(IO_MAP_BASE)) + u32::from(port / 8);
        require(task.contains(offset, 2), GENERAL_PROTECTION, 0)?;
        let bits = self.read_linear::<Word>(task.base.wrapping_add(offset)) >> (port % 8);
        require(bits & ((1 << count) - 1) == 0, GENERAL_PROTECTION, 0)
    }
}
