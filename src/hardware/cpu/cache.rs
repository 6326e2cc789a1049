//! The decoded instructions. Each is decoded once, and consecutive instructions are stored consecutively.
//!
//! When a byte of code changes, only the operations that cover it go stale, and they stay where they
//! are. So no branch has to be unlinked, and code that patches itself costs one decoding a patch.

use super::decode::{Decoded, LONGEST_INSTRUCTION, decode};
use super::dispatch::{self, infallible};
use super::instructions::control::trampoline;
use super::registers::Segment::Cs;
use super::starts::{Starts, mode_tag};
use super::state::Cpu;
use super::step::{Exit, Flow, Form, LATEST_START, Next, Operation, Step};
use crate::hardware::devices::Devices;
use crate::hardware::memory::{DRIVER_AREA, Memory, Page};
use std::collections::BTreeMap;
use std::ops::Range;

/// The slot for an instruction that cannot be cached, such as one in video memory. A trampoline follows it.
const TRANSIENT: usize = 1;
const FIRST_CACHED: usize = 3;
/// At most this many instructions are decoded at a time.
const LONGEST_RUN: usize = 128;
/// The cache is emptied when it holds this many operations that have been replaced, and more than others.
const MAX_RETIRED: usize = 1 << 15;
/// And when it holds this many in all, which take 64 MB.
const CAPACITY: usize = 1 << 20;

/// The cache is not emulated state. A copy starts empty, as does a copy of the memory's write watch.
#[derive(Default)]
pub struct Cache {
    /// The last one is never run, so that every other has one after it.
    pub(super) operations: Vec<Operation>,
    pub(super) forms: Vec<Form>,
    entries: Vec<CacheEntry>,
    pub(super) starts: Starts,
    /// Whether any operation may give a register an upper half.
    pub(super) has_32_bit_code: bool,
    retired: usize,
    /// Outside real mode: by a code segment's tag and base, the offset at which its last operation ends.
    extents: BTreeMap<(u32, u32), u32>,
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Copy, Default)]
struct CacheEntry {
    address: u32,
    /// 0 for a trampoline.
    length: u8,
    is_stale: bool,
    /// Whether the next operation is that of the next address.
    has_successor: bool,
}

impl CacheEntry {
    fn bytes(self) -> Range<usize> {
        self.address as usize..self.address as usize + usize::from(self.length)
    }
}

#[inline(always)]
fn decode_again(step: &mut Step) -> Flow {
    step.core.cpu.ip = step.operation.ip;
    Ok(Next::Leave(Exit::Decode))
}

fn address_of(cpu: &Cpu, ip: u32) -> usize {
    cpu.base(Cs).wrapping_add(ip) as usize
}

/// Decodes the instruction at `ip`, unless the watch would miss a change to it, it reaches the limit, or it
/// has a breakpoint.
fn decode_cacheable(memory: &Memory, cpu: &Cpu, ip: u32) -> Option<Decoded> {
    let address = address_of(cpu, ip);
    if memory.watch.is_breakpoint(address) {
        return None;
    }
    let decoded = match memory.ram(address, LONGEST_INSTRUCTION).and_then(<[u8]>::first_chunk) {
        Some(bytes) => decode(bytes, ip, cpu, DRIVER_AREA.contains(&address)),
        None => {
            let mut bytes = [0; LONGEST_INSTRUCTION];
            for (distance, byte) in bytes.iter_mut().enumerate() {
                let address = address.checked_add(distance).filter(|&address| memory.is_direct(address))?;
                *byte = memory.read(address)?;
            }
            decode(&bytes, ip, cpu, is_rom(memory, address))
        }
    };
    let code = cpu.descriptor(Cs);
    ip.checked_add(decoded.length as u32).filter(|&end| end <= code.limit.min(code.rights.offset_mask()))?;
    Some(decoded)
}

fn is_rom(memory: &Memory, address: usize) -> bool {
    matches!(memory.page(address), Some(Page::Rom(_)))
}

impl Cache {
    /// Whether all operations for the present code segment lie within its limit, which may have shrunk.
    #[inline]
    pub(super) fn fits(&self, cpu: &Cpu) -> bool {
        let (tag, code) = (mode_tag(cpu), cpu.descriptor(Cs));
        tag == 0 || self.extents.get(&(tag, code.base)).is_none_or(|&end| end <= code.limit)
    }

    /// The index of the operation at CS:IP. With `branch`, that branch leads there directly from now on.
    pub(super) fn find(
        &mut self,
        cpu: &Cpu,
        memory: &mut Memory,
        devices: &mut Devices,
        branch: Option<usize>,
    ) -> usize {
        while let Some(changed) = memory.watch.take_changed_code() {
            self.make_stale(memory, changed);
        }
        if !self.fits(cpu) {
            self.cut_to_limit(cpu, memory);
        }
        let is_full =
            self.entries.len() >= CAPACITY || self.retired > MAX_RETIRED.max(self.entries.len() / 2);
        let must_clear = self.entries.is_empty() || is_full;
        if must_clear {
            self.clear(memory);
        }
        let branch = branch.filter(|&branch| !must_clear && self.is_live(branch));
        let mut index = (self.starts.get(address_of(cpu, cpu.ip)) ^ mode_tag(cpu)) as usize;
        let is_known =
            index >= FIRST_CACHED && self.operations.get(index).is_some_and(|known| known.ip == cpu.ip);
        if !is_known || (self.entries[index].is_stale && !self.refresh(cpu, memory, index)) {
            index =
                self.decode_run(cpu, memory).unwrap_or_else(|| self.decode_transient(cpu, memory, devices));
        }
        if let Some(branch) = branch.filter(|&branch| index != TRANSIENT && self.is_live(branch)) {
            let start = self.operations[index].start;
            let branch = &mut self.operations[branch];
            branch.displacement = index as u32;
            branch.jump_cycles -= start as i16;
        }
        index
    }

    /// Makes the operations beyond the code segment's limit stale.
    fn cut_to_limit(&mut self, cpu: &Cpu, memory: &mut Memory) {
        let code = cpu.descriptor(Cs);
        let extent = self.extents.insert((mode_tag(cpu), code.base), code.limit).unwrap_or(0);
        let (start, end) = (address_of(cpu, code.limit), address_of(cpu, extent));
        // The addresses may wrap at 4 GB.
        self.make_stale(memory, if start <= end { start..end } else { 0..usize::MAX });
    }

    fn note_extent(&mut self, cpu: &Cpu, end: u32) {
        if mode_tag(cpu) != 0 {
            let extent = self.extents.entry((mode_tag(cpu), cpu.base(Cs))).or_default();
            *extent = end.max(*extent);
        }
    }

    fn is_live(&self, index: usize) -> bool {
        self.entries[index].length > 0 && !self.entries[index].is_stale
    }

    fn make_stale(&mut self, memory: &mut Memory, changed: Range<usize>) {
        let mut addresses = changed.start.saturating_sub(LONGEST_INSTRUCTION - 1)..changed.end;
        while let Some(index) = self.starts.next_in(&mut addresses) {
            if self.entries[index].bytes().end > changed.start && self.is_live(index) {
                self.entries[index].is_stale = true;
                memory.watch.uncover(self.entries[index].bytes());
                self.replace_by(index, infallible!(decode_again));
            }
        }
    }

    /// Decodes a stale operation again in its place, if the new instruction fits there.
    fn refresh(&mut self, cpu: &Cpu, memory: &mut Memory, index: usize) -> bool {
        let (entry, old) = (&mut self.entries[index], self.operations[index]);
        let next_start = self.operations[index + 1].start;
        let fits = |new: &Decoded| {
            new.length == usize::from(entry.length)
                && if entry.has_successor {
                    old.start + new.operation.end == next_start
                } else {
                    !new.falls_through
                }
        };
        let Some(decoded) = decode_cacheable(memory, cpu, cpu.ip).filter(fits) else { return false };
        entry.is_stale = false;
        self.has_32_bit_code |= decoded.has_32_bits;
        memory.watch.cover(entry.bytes());
        self.note_extent(cpu, cpu.ip + decoded.length as u32);
        self.replace(index, decoded.operation.later_by(old.start), decoded.form);
        true
    }

    fn replace(&mut self, index: usize, operation: Operation, form: Form) {
        self.operations[index] = operation;
        self.forms[index] = form;
        self.pair(index - 1..index + 1);
    }

    fn replace_by(&mut self, index: usize, form: Form) {
        let old = self.operations[index];
        self.replace(index, Operation::at(old.ip, form).later_by(old.start), form);
    }

    /// Chooses the handlers of these operations, which depend on the operation after each.
    fn pair(&mut self, indices: Range<usize>) {
        for index in indices {
            self.operations[index].handler =
                dispatch::handler_for(self.forms[index], &self.operations[index + 1..]);
        }
    }

    /// Turns the operation that begins at `address`, if any, into a trampoline to its successor.
    fn retire(&mut self, memory: &mut Memory, address: usize) {
        let index = self.starts.index(address);
        if index == 0 {
            return;
        }
        if self.is_live(index) {
            memory.watch.uncover(self.entries[index].bytes());
        }
        self.entries[index] = CacheEntry::default();
        self.retired += 1;
        self.replace_by(index, infallible!(trampoline));
    }

    fn clear(&mut self, memory: &mut Memory) {
        for entry in self.entries.iter().filter(|entry| entry.length > 0 && !entry.is_stale) {
            memory.watch.uncover(entry.bytes());
        }
        // A lookup that finds no operation for IP 0 comes to the first of these.
        let form = infallible!(decode_again);
        *self = Self {
            operations: vec![Operation::at(0, form); FIRST_CACHED + 1],
            forms: vec![form; FIRST_CACHED],
            entries: vec![CacheEntry::default(); FIRST_CACHED],
            ..Self::default()
        };
    }

    fn push(&mut self, operation: Operation, form: Form, entry: CacheEntry) {
        self.operations.insert(self.entries.len(), operation);
        self.forms.push(form);
        self.entries.push(entry);
    }

    /// Decodes from CS:IP on, for as long as the code falls through or jumps a short way forward.
    #[inline(never)]
    fn decode_run(&mut self, cpu: &Cpu, memory: &mut Memory) -> Option<usize> {
        let (first, tag) = (self.entries.len(), mode_tag(cpu));
        let (mut ip, mut furthest_target, mut has_successor) = (cpu.ip, 0, true);
        let mut start = 0;
        while has_successor && i64::from(start) <= LATEST_START && self.entries.len() < first + LONGEST_RUN {
            let address = address_of(cpu, ip);
            if self.entries.len() > first && self.is_live(self.starts.index(address)) {
                break;
            }
            let Some(decoded) = decode_cacheable(memory, cpu, ip) else { break };
            ip += decoded.length as u32;
            self.has_32_bit_code |= decoded.has_32_bits;
            furthest_target = furthest_target.max(decoded.short_target.unwrap_or(0));
            has_successor = decoded.falls_through || ip <= furthest_target;
            self.retire(memory, address);
            self.starts.set(address, self.entries.len() as u32 | tag);
            let entry = CacheEntry {
                address: address as u32,
                length: decoded.length as u8,
                is_stale: false,
                has_successor,
            };
            memory.watch.cover(entry.bytes());
            self.push(decoded.operation.later_by(start), decoded.form, entry);
            start += decoded.operation.end;
        }
        if self.entries.len() == first {
            return None;
        }
        if has_successor {
            let form = infallible!(trampoline);
            self.push(Operation::at(ip, form).later_by(start), form, CacheEntry::default());
        }
        self.note_extent(cpu, ip);
        self.pair(first..self.entries.len());
        Some(first)
    }

    fn decode_transient(&mut self, cpu: &Cpu, memory: &Memory, devices: &mut Devices) -> usize {
        let ip_plus =
            |distance: usize| cpu.ip.wrapping_add(distance as u32) & cpu.descriptor(Cs).rights.offset_mask();
        let physical = |distance: usize| memory.physical(address_of(cpu, ip_plus(distance)) as u32);
        let bytes = std::array::from_fn(|distance| {
            memory.read(physical(distance)).unwrap_or_else(|| devices.video.read(physical(distance) as u32))
        });
        let decoded = decode(&bytes, cpu.ip, cpu, is_rom(memory, physical(0)));
        self.has_32_bit_code |= decoded.has_32_bits;
        let form = infallible!(trampoline);
        self.replace(
            TRANSIENT + 1,
            Operation::at(ip_plus(decoded.length), form).later_by(decoded.operation.end),
            form,
        );
        self.replace(TRANSIENT, decoded.operation, decoded.form);
        TRANSIENT
    }
}
