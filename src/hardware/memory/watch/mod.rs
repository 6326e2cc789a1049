//! Tracks writes to memory, for the cache of decoded instructions, the idle detector and a debugger.
//!
//! None of this is emulated state. A copy of the memory starts with nothing watched.

mod write_log;

pub use write_log::WriteLog;

use super::{ADDRESS_SPACE, MAX_RAM};
use crate::hardware::block::Block;
use std::ops::Range;

/// A loop that changes more bytes than this is not idle.
const LONGEST_JOURNAL: usize = 4096;
/// Beyond this many ranges of changed code, further changes widen the last one.
const MAX_RANGES: usize = 64;
/// The longest access that [`WriteWatch::is_data`] checks.
const LONGEST_ACCESS: usize = 128;

#[derive(Default)]
pub struct WriteWatch {
    /// How many decoded instructions cover each byte. Programs keep variables among their code, so
    /// anything coarser than a byte would slow them down.
    coverage: Block<ADDRESS_SPACE>,
    /// The same for extended memory. It ends [`LONGEST_ACCESS`] bytes after the last instruction there.
    extended_coverage: Vec<u8>,
    /// While this is false, `coverage` need not be read, and the host need not provide its pages.
    has_seen_code: bool,
    changed_code: Vec<Range<usize>>,
    /// Each byte that has changed since the journal began, as its address and the value that it had then.
    journal: Vec<(usize, u8)>,
    /// A bit for each address, set for those in the journal.
    is_in_journal: Block<{ MAX_RAM / 8 }>,
    is_journal_active: bool,
    is_journal_incomplete: bool,
    /// A debugger's breakpoints. Their instructions are never cached, so the processor finds them while it decodes.
    breakpoints: Vec<usize>,
    /// Its watchpoints. They are covered like code, so that only writes to them take the slow path.
    watchpoints: Vec<Range<usize>>,
    /// The first of their addresses that has been written, even with the value that it had.
    hit: Option<usize>,
    log: Option<WriteLog>,
}

impl Clone for WriteWatch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The addresses of a range that lie below extended memory, and the offsets of those in it.
#[inline]
fn split(range: Range<usize>) -> (Range<usize>, Range<usize>) {
    let low = range.start.min(ADDRESS_SPACE)..range.end.min(ADDRESS_SPACE);
    (low, range.start.saturating_sub(ADDRESS_SPACE)..range.end.saturating_sub(ADDRESS_SPACE))
}

/// The usual sizes are spelled out, since the browser's build would call `memcmp` for them.
#[inline(always)]
fn are_zeros(counts: Option<&[u8]>) -> bool {
    match counts {
        None => true,
        Some(&[count]) => count == 0,
        Some(&[a, b]) => u16::from_ne_bytes([a, b]) == 0,
        Some(&[a, b, c, d]) => u32::from_ne_bytes([a, b, c, d]) == 0,
        Some(counts) => *counts == [0; LONGEST_ACCESS][..counts.len()],
    }
}

/// Comparing memory is quicker than a loop, except in WebAssembly, whose `memcmp` takes a byte at a time.
#[inline(always)]
fn has_any(mut counts: &[u8]) -> bool {
    static ZEROS: [u8; 1_024] = [0; _];
    if cfg!(target_family = "wasm") {
        let mut any = 0;
        while let [a, b, c, d, e, f, g, h, ref rest @ ..] = *counts {
            any |= u64::from_ne_bytes([a, b, c, d, e, f, g, h]);
            counts = rest;
        }
        while let [count, ref rest @ ..] = *counts {
            any |= u64::from(count);
            counts = rest;
        }
        return any != 0;
    }
    while let Some((first, rest)) = counts.split_first_chunk() {
        if *first != ZEROS {
            return true;
        }
        counts = rest;
    }
    *counts != ZEROS[..counts.len()]
}

impl WriteWatch {
    fn counts_mut(&mut self, instruction: Range<usize>) -> impl Iterator<Item = &mut u8> {
        let (low, high) = split(instruction);
        if !high.is_empty() && self.extended_coverage.len() < high.end + LONGEST_ACCESS {
            self.extended_coverage.resize(high.end + LONGEST_ACCESS, 0);
        }
        self.coverage[low].iter_mut().chain(&mut self.extended_coverage[high])
    }

    pub fn cover(&mut self, instruction: Range<usize>) {
        self.has_seen_code = true;
        for count in self.counts_mut(instruction) {
            *count += 1;
        }
    }

    pub fn uncover(&mut self, instruction: Range<usize>) {
        for count in self.counts_mut(instruction) {
            *count -= 1;
        }
    }

    /// Whether no instruction covers these few addresses below extended memory.
    #[inline(always)]
    pub(super) fn is_data(&self, addresses: Range<usize>) -> bool {
        are_zeros(self.coverage.get(addresses))
    }

    /// The same for offsets in extended memory.
    #[inline(always)]
    pub(super) fn is_extended_data(&self, offsets: Range<usize>) -> bool {
        are_zeros(self.extended_coverage.get(offsets))
    }

    #[inline(always)]
    fn has_code(&self, range: Range<usize>) -> bool {
        if range.end <= ADDRESS_SPACE {
            return self.has_seen_code && has_any(&self.coverage[range]);
        }
        let (low, high) = split(range);
        let high = self.extended_coverage.get(high.start..high.end.min(self.extended_coverage.len()));
        has_any(&self.coverage[low]) || high.is_some_and(has_any)
    }

    #[inline(always)]
    pub(super) fn ignores(&self, range: Range<usize>) -> bool {
        !self.is_journal_active && !self.has_code(range)
    }

    #[inline]
    pub(super) fn note_change(&mut self, address: usize, old: u8) {
        if self.has_code(address..address + 1) {
            self.note_changed_code(address..address + 1);
        }
        if self.is_journal_active && self.is_in_journal[address / 8] >> (address % 8) & 1 == 0 {
            if self.journal.len() < LONGEST_JOURNAL {
                self.is_in_journal[address / 8] |= 1 << (address % 8);
                self.journal.push((address, old));
            } else {
                self.is_journal_incomplete = true;
            }
        }
    }

    pub(super) fn note_remapping(&mut self, range: Range<usize>) {
        self.is_journal_incomplete = true;
        if self.has_code(range.clone()) {
            self.note_changed_code(range);
        }
    }

    fn note_changed_code(&mut self, range: Range<usize>) {
        let is_full = self.changed_code.len() == MAX_RANGES;
        match self.changed_code.last_mut() {
            Some(last) if is_full || last.end == range.start => {
                *last = last.start.min(range.start)..last.end.max(range.end);
            }
            _ => self.changed_code.push(range),
        }
    }

    #[inline(always)]
    pub fn has_changed_code(&self) -> bool {
        !self.changed_code.is_empty()
    }

    pub fn take_changed_code(&mut self) -> Option<Range<usize>> {
        self.changed_code.pop()
    }

    pub fn set_breakpoints(&mut self, breakpoints: &[usize]) {
        if self.breakpoints != breakpoints {
            self.breakpoints = breakpoints.to_vec();
            for &address in breakpoints {
                self.note_changed_code(address..address.saturating_add(1));
            }
        }
    }

    #[inline(always)]
    pub fn is_breakpoint(&self, address: usize) -> bool {
        !cfg!(target_family = "wasm") && !self.breakpoints.is_empty() && self.breakpoints.contains(&address)
    }

    #[inline(always)]
    pub fn has_hit(&self) -> bool {
        !cfg!(target_family = "wasm") && self.hit.is_some()
    }

    pub fn set_watchpoints(&mut self, watchpoints: &[Range<usize>]) {
        self.hit = None;
        if self.watchpoints == watchpoints {
            return;
        }
        let in_ram = |range: &Range<usize>| {
            if range.start < MAX_RAM { range.start..range.end.min(MAX_RAM) } else { 0..0 }
        };
        for old in std::mem::replace(&mut self.watchpoints, watchpoints.to_vec()) {
            self.uncover(in_ram(&old));
        }
        for new in watchpoints {
            self.cover(in_ram(new));
        }
    }

    #[inline(always)]
    pub(super) fn note_write(&mut self, address: usize) {
        if !cfg!(target_family = "wasm") && !self.watchpoints.is_empty() {
            self.check_watchpoints(address);
        }
        if self.is_logging() {
            self.log_write(address..address.saturating_add(1));
        }
    }

    #[cold]
    fn check_watchpoints(&mut self, address: usize) {
        if self.watchpoints.iter().any(|range| range.contains(&address)) {
            self.hit.get_or_insert(address);
            // As after a change to code, the processor leaves its chain of operations.
            self.note_changed_code(address..address.saturating_add(1));
        }
    }

    pub fn take_hit(&mut self) -> Option<usize> {
        self.hit.take()
    }

    pub fn begin_journal(&mut self) {
        for (address, _) in self.journal.drain(..) {
            self.is_in_journal[address / 8] = 0;
        }
        self.is_journal_active = true;
        self.is_journal_incomplete = false;
    }

    pub fn end_journal(&mut self) {
        self.is_journal_active = false;
    }

    /// Each byte that has changed, with the value that it had first. `None` if the journal is incomplete.
    pub(super) fn first_values(&self) -> Option<&[(usize, u8)]> {
        (self.is_journal_active && !self.is_journal_incomplete).then_some(&self.journal)
    }
}
