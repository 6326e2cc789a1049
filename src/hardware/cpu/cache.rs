//! The decoded instructions. Each is decoded once, and consecutive instructions are stored consecutively.
//!
//! When a byte of code changes, only the operations that cover it go stale, and they stay where they
//! are. So no branch has to be unlinked, and code that patches itself costs one decoding a patch.

use super::decode::{Decoded, LONGEST_INSTRUCTION, decode};
use super::dispatch::infallible;
use super::instructions::control::jump_to_own_ip;
use super::state::{FarPointer, Processor};
use super::step::{CAPACITY, Core, Exit, Flow, Next, Operation, Operations, Starts, Step, UNKNOWN};
use crate::hardware::memory::{ADDRESS_SPACE, CONVENTIONAL, DRIVER_AREA, Memory, Page};
use std::ops::Range;

/// The slot for an instruction that cannot be cached, such as one in video memory. A trampoline follows it.
const TRANSIENT: usize = 1;
const FIRST_CACHED: usize = 3;
/// At most this many instructions are decoded at a time.
const LONGEST_RUN: usize = 128;

/// The cache is not emulated state. A copy starts empty, as does a copy of the memory's write watch.
#[derive(Default)]
pub struct Cache(Option<(Code, Box<Starts>)>);

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(super) struct Code {
    pub operations: Box<Operations>,
    /// One for each operation that is in use.
    entries: Vec<CacheEntry>,
}

#[derive(Clone, Default)]
struct CacheEntry {
    /// Empty for a trampoline.
    bytes: Range<usize>,
    is_stale: bool,
    /// Whether the next operation is that of the next address.
    has_successor: bool,
}

fn boxed<T: Clone, const LENGTH: usize>(value: T) -> Box<[T; LENGTH]> {
    vec![value; LENGTH].try_into().unwrap_or_else(|_| unreachable!("the length is the array's own"))
}

#[inline(always)]
fn decode_again(step: &mut Step) -> Flow {
    step.core.cpu.ip = step.operation.ip;
    Ok(Next::Leave(Exit::Pause))
}

/// An operation that jumps to the instruction at `ip`, wherever that is cached.
fn trampoline(ip: u16) -> Operation {
    Operation::at(ip, infallible!(jump_to_own_ip))
}

impl Cache {
    /// The tables are made on first use, which a machine that runs only Rust programs never reaches.
    pub(super) fn parts(&mut self) -> (&mut Code, &mut Starts) {
        let (code, starts) = self.0.get_or_insert_with(|| {
            let entries = vec![CacheEntry::default(); FIRST_CACHED];
            (Code { operations: boxed(trampoline(0)), entries }, boxed(UNKNOWN))
        });
        (code, starts)
    }
}

/// Decodes the instruction at `at`, unless the watch would miss a change to it.
fn decode_cacheable(memory: &Memory, at: FarPointer, model: Processor) -> Option<Decoded> {
    let address = at.linear() as usize;
    let decoded = match memory.conventional().get(address..).and_then(<[u8]>::first_chunk) {
        Some(bytes) => decode(bytes, at.offset, model, DRIVER_AREA.contains(&address)),
        None => {
            let mut bytes = [0; LONGEST_INSTRUCTION];
            for (address, byte) in (address..).zip(&mut bytes) {
                let is_direct = memory.physical(address as u32) == address;
                *byte = memory.read(address).filter(|_| is_direct)?;
            }
            decode(&bytes, at.offset, model, is_rom(memory, address))
        }
    };
    at.offset.checked_add(decoded.length as u16).map(|_| decoded)
}

fn is_rom(memory: &Memory, address: usize) -> bool {
    address >= CONVENTIONAL && matches!(memory.page(address), Some(Page::Rom(_)))
}

impl Code {
    /// The index of the operation at CS:IP.
    #[inline]
    pub fn find(&mut self, core: &mut Core) -> usize {
        while let Some(changed) = core.memory.watch.take_changed_code() {
            self.make_stale(core, changed);
        }
        let at = core.cpu.position();
        let index = usize::from(core.starts[at.linear() as usize]);
        let is_known = index != usize::from(UNKNOWN) && self.operations[index].ip == at.offset;
        if is_known && (!self.entries[index].is_stale || self.refresh(core, index)) {
            return index;
        }
        self.decode_run(core)
    }

    /// Like [`Self::find`], and makes the branch at `index` lead there directly from now on.
    pub fn find_and_link(&mut self, core: &mut Core, index: usize) -> usize {
        let (branch, used) = (self.operations[index], self.entries.len());
        let target = self.find(core);
        // Finding it may have emptied the cache, or decoded the branch anew.
        let now = &mut self.operations[index];
        let is_same = self.entries.len() >= used && now.immediate == branch.immediate;
        if is_same && index != TRANSIENT && target != TRANSIENT {
            now.link = target as u16;
        }
        target
    }

    fn make_stale(&mut self, core: &mut Core, changed: Range<usize>) {
        for address in changed.start.saturating_sub(LONGEST_INSTRUCTION - 1)..changed.end.min(ADDRESS_SPACE) {
            let index = usize::from(core.starts[address]);
            let entry = &mut self.entries[index];
            if entry.bytes.end > changed.start && !entry.is_stale {
                entry.is_stale = true;
                core.memory.watch.uncover(entry.bytes.clone());
                self.operations[index] = Operation::at(self.operations[index].ip, infallible!(decode_again));
            }
        }
    }

    /// Decodes a stale operation again in its place, if the new instruction fits there.
    fn refresh(&mut self, core: &mut Core, index: usize) -> bool {
        let entry = &mut self.entries[index];
        let fits =
            |new: &Decoded| new.length == entry.bytes.len() && (entry.has_successor || !new.falls_through);
        let Some(decoded) = decode_cacheable(core.memory, core.cpu.position(), core.cpu.model).filter(fits)
        else {
            return false;
        };
        entry.is_stale = false;
        core.memory.watch.cover(entry.bytes.clone());
        self.operations[index] = decoded.operation;
        true
    }

    /// Turns the operation that begins at `address`, if any, into a trampoline to its successor.
    fn retire(&mut self, core: &mut Core, address: usize) {
        let index = usize::from(std::mem::replace(&mut core.starts[address], UNKNOWN));
        let entry = std::mem::take(&mut self.entries[index]);
        if !entry.is_stale {
            core.memory.watch.uncover(entry.bytes);
        }
        self.operations[index] = trampoline(self.operations[index].ip);
    }

    fn clear(&mut self, core: &mut Core) {
        for entry in self.entries.drain(FIRST_CACHED..).filter(|entry| !entry.bytes.is_empty()) {
            core.starts[entry.bytes.start] = UNKNOWN;
            if !entry.is_stale {
                core.memory.watch.uncover(entry.bytes);
            }
        }
    }

    fn push(&mut self, operation: Operation, entry: CacheEntry) {
        self.operations[self.entries.len()] = operation;
        self.entries.push(entry);
    }

    /// Decodes from CS:IP on, for as long as the code falls through or jumps a short way forward.
    #[inline(never)]
    fn decode_run(&mut self, core: &mut Core) -> usize {
        if self.entries.len() + LONGEST_RUN >= CAPACITY {
            self.clear(core);
        }
        let (first, mut at) = (self.entries.len(), core.cpu.position());
        let mut furthest_target = 0;
        while self.entries.len() < first + LONGEST_RUN {
            let address = at.linear() as usize;
            let known = usize::from(core.starts[address]);
            if self.entries.len() > first && known != usize::from(UNKNOWN) && !self.entries[known].is_stale {
                break;
            }
            let Some(decoded) = decode_cacheable(core.memory, at, core.cpu.model) else { break };
            at.offset = decoded.operation.next_ip;
            furthest_target = furthest_target.max(decoded.short_target.unwrap_or(0));
            let has_successor = decoded.falls_through || at.offset <= furthest_target;
            self.retire(core, address);
            core.starts[address] = self.entries.len() as u16;
            let bytes = address..address + decoded.length;
            core.memory.watch.cover(bytes.clone());
            self.push(decoded.operation, CacheEntry { bytes, is_stale: false, has_successor });
            if !has_successor {
                return first;
            }
        }
        if self.entries.len() == first {
            return self.decode_transient(core);
        }
        self.push(trampoline(at.offset), CacheEntry::default());
        first
    }

    fn decode_transient(&mut self, core: &mut Core) -> usize {
        let at = core.cpu.position();
        let bytes = std::array::from_fn(|offset| core.read_byte(at.plus(offset as u16).linear()));
        let is_in_rom = is_rom(core.memory, core.memory.physical(at.linear()));
        let operation = decode(&bytes, at.offset, core.cpu.model, is_in_rom).operation;
        self.operations[TRANSIENT] = operation;
        self.operations[TRANSIENT + 1] = trampoline(operation.next_ip);
        TRANSIENT
    }
}
