//! Who must hear of a write: the cache of decoded instructions, and the search for an idle loop.
//!
//! None of this is emulated state. A copy of the memory starts with nothing watched.

use super::ADDRESS_SPACE;
use crate::hardware::block::Block;
use std::ops::Range;

/// A loop that changes more bytes than this is at work.
const LONGEST_JOURNAL: usize = 4096;
/// Further changes widen the last range.
const MOST_RANGES: usize = 64;

#[derive(Default)]
pub struct Watch {
    /// How many decoded instructions cover each byte. Programs keep variables among their code, so
    /// anything coarser than a byte would slow them down.
    coverage: Block<ADDRESS_SPACE>,
    changed_code: Vec<Range<usize>>,
    /// Each change, as the address and its old value, while a journal is kept.
    journal: Option<Vec<(usize, u8)>>,
    is_journal_spoilt: bool,
}

impl Clone for Watch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Watch {
    pub fn cover(&mut self, instruction: Range<usize>) {
        for count in &mut self.coverage[instruction] {
            *count += 1;
        }
    }

    pub fn uncover(&mut self, instruction: Range<usize>) {
        for count in &mut self.coverage[instruction] {
            *count -= 1;
        }
    }

    #[inline(always)]
    pub(super) fn is_data<const LENGTH: usize>(&self, address: usize) -> bool {
        self.coverage[address..address + LENGTH] == [0; LENGTH]
    }

    #[inline]
    pub(super) fn ignores(&self, range: Range<usize>) -> bool {
        self.journal.is_none() && self.coverage[range].iter().fold(0, |any, count| any | count) == 0
    }

    #[inline]
    pub(super) fn note_change(&mut self, address: usize, old: u8) {
        if self.coverage[address] != 0 {
            self.note_changed_code(address..address + 1);
        }
        match &mut self.journal {
            Some(journal) if journal.len() < LONGEST_JOURNAL => journal.push((address, old)),
            Some(_) => self.is_journal_spoilt = true,
            None => {}
        }
    }

    pub(super) fn note_remapping(&mut self, range: Range<usize>) {
        self.is_journal_spoilt = true;
        if self.coverage[range.clone()].iter().fold(0, |any, count| any | count) != 0 {
            self.note_changed_code(range);
        }
    }

    fn note_changed_code(&mut self, range: Range<usize>) {
        let is_full = self.changed_code.len() == MOST_RANGES;
        match self.changed_code.last_mut() {
            Some(last) if is_full || last.end == range.start => {
                *last = last.start.min(range.start)..last.end.max(range.end);
            }
            _ => self.changed_code.push(range),
        }
    }

    #[inline]
    pub fn has_changed_code(&self) -> bool {
        !self.changed_code.is_empty()
    }

    pub fn take_changed_code(&mut self) -> Option<Range<usize>> {
        self.changed_code.pop()
    }

    pub fn begin_journal(&mut self) {
        self.journal.get_or_insert_default().clear();
        self.is_journal_spoilt = false;
    }

    pub fn end_journal(&mut self) {
        self.journal = None;
    }

    /// Each byte that has changed, with the value that it had first. `None` if the journal is not whole.
    pub(super) fn first_values(&mut self) -> Option<Vec<(usize, u8)>> {
        let journal = self.journal.as_mut().filter(|_| !self.is_journal_spoilt)?;
        journal.sort_by_key(|&(address, _)| address);
        journal.dedup_by_key(|&mut (address, _)| address);
        Some(journal.clone())
    }
}
