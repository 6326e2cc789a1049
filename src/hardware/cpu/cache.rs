//! The decoded instructions. Each is decoded once, and lies before the one that follows it in memory.
//!
//! When a byte of code changes, only the operations that cover it go stale, and they stay where they
//! are. So no branch has to be unlinked, and code that patches itself costs one decoding a patch.

use super::decode::{Decoded, LONGEST_INSTRUCTION, decode};
use super::dispatch::infallible;
use super::instructions::control::look_up;
use super::state::{FarPointer, Processor};
use super::step::{CAPACITY, Core, Exit, Flow, Next, Operation, Operations, Starts, Step, UNKNOWN};
use crate::hardware::memory::{ADDRESS_SPACE, CONVENTIONAL, Memory, Page};
use std::ops::Range;

/// Here lies an instruction that cannot be kept, such as one in video memory, and after it its exit.
const TRANSIENT: usize = 1;
const FIRST_KEPT: usize = 3;
/// So many instructions are decoded in one go, at most.
const LONGEST_RUN: usize = 128;

/// It is no part of the emulated state, and a copy starts empty, as does the copy of a memory's watch.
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
    origins: Vec<Origin>,
}

#[derive(Clone, Default)]
struct Origin {
    /// Empty for an operation that is no instruction.
    bytes: Range<usize>,
    is_stale: bool,
    /// Whether the next operation stands for the next address.
    has_follower: bool,
}

fn boxed<T: Clone, const LENGTH: usize>(value: T) -> Box<[T; LENGTH]> {
    vec![value; LENGTH].try_into().unwrap_or_else(|_| unreachable!("the length is the array's own"))
}

#[inline(always)]
fn decode_again(step: &mut Step) -> Flow {
    step.core.cpu.ip = step.operation.ip;
    Ok(Next::Leave(Exit::Pause))
}

fn signpost(ip: u16) -> Operation {
    Operation::at(ip, infallible!(look_up))
}

impl Cache {
    /// The tables are made on first use, which a machine that runs only Rust programs never reaches.
    pub(super) fn parts(&mut self) -> (&mut Code, &mut Starts) {
        let (code, starts) = self.0.get_or_insert_with(|| {
            let origins = vec![Origin::default(); FIRST_KEPT];
            (Code { operations: boxed(signpost(0)), origins }, boxed(UNKNOWN))
        });
        (code, starts)
    }
}

/// Decodes the instruction at `at`, unless the watch would miss a change to it.
fn decode_to_keep(memory: &Memory, at: FarPointer, model: Processor) -> Option<Decoded> {
    let address = at.linear() as usize;
    let decoded = match memory.conventional().get(address..).and_then(<[u8]>::first_chunk) {
        Some(bytes) => decode(bytes, at.offset, model, false),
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
        if is_known && (!self.origins[index].is_stale || self.refresh(core, index)) {
            return index;
        }
        self.decode_run(core)
    }

    /// Like [`Self::find`], and makes the branch at `index` lead there directly from now on.
    pub fn find_and_link(&mut self, core: &mut Core, index: usize) -> usize {
        let (branch, used) = (self.operations[index], self.origins.len());
        let target = self.find(core);
        // Finding it may have emptied the cache, or decoded the branch anew.
        let now = &mut self.operations[index];
        let is_same = self.origins.len() >= used && now.immediate == branch.immediate;
        if is_same && index != TRANSIENT && target != TRANSIENT {
            now.link = target as u16;
        }
        target
    }

    fn make_stale(&mut self, core: &mut Core, changed: Range<usize>) {
        for address in changed.start.saturating_sub(LONGEST_INSTRUCTION - 1)..changed.end.min(ADDRESS_SPACE) {
            let index = usize::from(core.starts[address]);
            let origin = &mut self.origins[index];
            if origin.bytes.end > changed.start && !origin.is_stale {
                origin.is_stale = true;
                core.memory.watch.uncover(origin.bytes.clone());
                self.operations[index] = Operation::at(self.operations[index].ip, infallible!(decode_again));
            }
        }
    }

    /// Decodes a stale operation again in its place, if the new instruction fits there.
    fn refresh(&mut self, core: &mut Core, index: usize) -> bool {
        let origin = &mut self.origins[index];
        let fits =
            |new: &Decoded| new.length == origin.bytes.len() && (origin.has_follower || !new.falls_through);
        let Some(decoded) = decode_to_keep(core.memory, core.cpu.position(), core.cpu.model).filter(fits)
        else {
            return false;
        };
        origin.is_stale = false;
        core.memory.watch.cover(origin.bytes.clone());
        self.operations[index] = decoded.operation;
        true
    }

    /// Turns the operation that begins at `address`, if any, into a signpost to its successor.
    fn retire(&mut self, core: &mut Core, address: usize) {
        let index = usize::from(std::mem::replace(&mut core.starts[address], UNKNOWN));
        let origin = std::mem::take(&mut self.origins[index]);
        if !origin.is_stale {
            core.memory.watch.uncover(origin.bytes);
        }
        self.operations[index] = signpost(self.operations[index].ip);
    }

    fn clear(&mut self, core: &mut Core) {
        for origin in self.origins.drain(FIRST_KEPT..).filter(|origin| !origin.bytes.is_empty()) {
            core.starts[origin.bytes.start] = UNKNOWN;
            if !origin.is_stale {
                core.memory.watch.uncover(origin.bytes);
            }
        }
    }

    fn push(&mut self, operation: Operation, origin: Origin) {
        self.operations[self.origins.len()] = operation;
        self.origins.push(origin);
    }

    /// Decodes from CS:IP on, for as long as the code goes straight on or only skips a little.
    #[inline(never)]
    fn decode_run(&mut self, core: &mut Core) -> usize {
        if self.origins.len() + LONGEST_RUN >= CAPACITY {
            self.clear(core);
        }
        let (first, mut at) = (self.origins.len(), core.cpu.position());
        let mut furthest_target = 0;
        while self.origins.len() < first + LONGEST_RUN {
            let address = at.linear() as usize;
            let known = usize::from(core.starts[address]);
            if self.origins.len() > first && known != usize::from(UNKNOWN) && !self.origins[known].is_stale {
                break;
            }
            let Some(decoded) = decode_to_keep(core.memory, at, core.cpu.model) else { break };
            at.offset = decoded.operation.next_ip;
            furthest_target = furthest_target.max(decoded.short_target.unwrap_or(0));
            let has_follower = decoded.falls_through || at.offset <= furthest_target;
            self.retire(core, address);
            core.starts[address] = self.origins.len() as u16;
            let bytes = address..address + decoded.length;
            core.memory.watch.cover(bytes.clone());
            self.push(decoded.operation, Origin { bytes, is_stale: false, has_follower });
            if !has_follower {
                return first;
            }
        }
        if self.origins.len() == first {
            return self.decode_transient(core);
        }
        self.push(signpost(at.offset), Origin::default());
        first
    }

    fn decode_transient(&mut self, core: &mut Core) -> usize {
        let at = core.cpu.position();
        let bytes = std::array::from_fn(|offset| core.read_byte(at.plus(offset as u16).linear()));
        let is_in_rom = is_rom(core.memory, core.memory.physical(at.linear()));
        let operation = decode(&bytes, at.offset, core.cpu.model, is_in_rom).operation;
        self.operations[TRANSIENT] = operation;
        self.operations[TRANSIENT + 1] = signpost(operation.next_ip);
        TRANSIENT
    }
}
