//! Logs which bytes of RAM are written, so that a debugger's search can skip the spans that leave an address alone.
//!
//! A byte is covered like code until it is first written. So only that write takes the slow path, and a run
//! without a log pays nothing.

use super::{WriteWatch, split};
use crate::hardware::memory::{ADDRESS_SPACE, CONVENTIONAL};
use std::ops::Range;

/// Set in a byte's count until it is written. Instructions and watchpoints never count this high.
const UNWRITTEN: u8 = 0x80;

/// The bytes that have been written, even with the value that they had.
pub struct WriteLog {
    /// In order and apart, once the log has been taken.
    written: Vec<Range<usize>>,
    /// The log covers conventional memory, and extended memory up to this address.
    extended_end: usize,
}

impl WriteLog {
    pub fn rules_out(&self, addresses: &Range<usize>) -> bool {
        let is_covered = addresses.end <= CONVENTIONAL
            || ADDRESS_SPACE <= addresses.start && addresses.end <= self.extended_end;
        let next = self.written.partition_point(|written| written.end <= addresses.start);
        is_covered && self.written.get(next).is_none_or(|written| addresses.end <= written.start)
    }

    pub fn host_bytes(&self) -> usize {
        size_of_val(&self.written[..])
    }
}

impl WriteWatch {
    fn mark_unwritten(&mut self, addresses: Range<usize>) {
        self.counts_mut(addresses).for_each(|count| *count |= UNWRITTEN);
    }

    /// Starts the log if there is none, and makes it cover this much extended memory.
    pub(in crate::hardware::memory) fn log_writes(&mut self, extended_length: usize) {
        let mut log = self.log.take().unwrap_or_else(|| {
            self.has_seen_code = true;
            self.mark_unwritten(0..CONVENTIONAL);
            WriteLog { written: Vec::new(), extended_end: ADDRESS_SPACE }
        });
        let end = log.extended_end.max(ADDRESS_SPACE + extended_length);
        self.mark_unwritten(std::mem::replace(&mut log.extended_end, end)..end);
        self.log = Some(log);
    }

    /// What has been written since the log began or was last taken. The log goes on.
    pub fn take_log(&mut self) -> Option<WriteLog> {
        let log = self.log.as_mut()?;
        let (mut written, extended_end) = (std::mem::take(&mut log.written), log.extended_end);
        written.sort_unstable_by_key(|range| range.start);
        written.dedup_by(|next, previous| {
            let touches = next.start <= previous.end;
            if touches {
                previous.end = previous.end.max(next.end);
            }
            touches
        });
        written.shrink_to_fit();
        for range in &written {
            self.mark_unwritten(range.clone());
        }
        Some(WriteLog { written, extended_end })
    }

    #[inline(always)]
    pub(in crate::hardware::memory) fn is_logging(&self) -> bool {
        !cfg!(target_family = "wasm") && self.log.is_some()
    }

    #[cold]
    pub(in crate::hardware::memory) fn log_write(&mut self, addresses: Range<usize>) {
        let Some(log) = &mut self.log else { return };
        let (low, high) = split(addresses.clone());
        let length = self.extended_coverage.len();
        let high = &mut self.extended_coverage[high.start.min(length)..high.end.min(length)];
        let mut marks = 0;
        self.coverage[low].iter_mut().chain(high).for_each(|count| {
            marks |= *count;
            *count &= !UNWRITTEN;
        });
        if marks & UNWRITTEN != 0 {
            match log.written.last_mut() {
                Some(last) if last.end == addresses.start => last.end = addresses.end,
                _ => log.written.push(addresses),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::hardware::memory::{ADDRESS_SPACE, CONVENTIONAL, Memory};

    #[test]
    fn the_log_rules_out_just_the_bytes_that_no_kind_of_write_has_reached() {
        for start in [0, CONVENTIONAL - 32, ADDRESS_SPACE] {
            let mut memory = Memory::new();
            memory.allocate_extended(ADDRESS_SPACE + 32);
            memory.log_writes();
            // The second round writes some of the first one's bytes again.
            for shift in [0, 3] {
                let at = start + shift;
                memory.for_block_write(at + 10, 8).unwrap();
                memory.move_block(at, at + 12, 8).unwrap();
                assert!(memory.unwatched(at + 1, 1).is_none());
                memory.write(at + 1, 0);
                assert!(memory.unwatched(at + 1, 1).is_some());
                let log = memory.watch.take_log().unwrap();
                let written = (0..29).filter(|offset| !log.rules_out(&(at + offset..at + offset + 1)));
                assert_eq!(Vec::from_iter(written), [1, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]);
                assert!(log.rules_out(&(at + 2..at + 10)) && !log.rules_out(&(at..at + 3)));
                // Neither the video adapter nor memory that is allocated later is covered.
                assert!(!log.rules_out(&(0xB_8000..0xB_8001)) && !log.rules_out(&(0x80_0000..0x80_0001)));
            }
        }
    }
}
