//! The last minutes of a run, for rewinding.
//!
//! Each checkpoint is a whole state, split into chunks. Equal chunks are shared, so a checkpoint costs only
//! what has changed, and any checkpoint can be dropped without affecting the others.

use super::State;
use super::format::write_cbor;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::vfs::RestoreScope;
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};
use std::rc::Rc;
use twox_hash::XxHash3_128;

/// When memory runs short, the history still covers this long, with its checkpoints further apart.
const MIN_SPAN: Time = Time::from_secs(60);
const MAX_SPAN: Time = Time::from_secs(300);
const MAX_BYTES: usize = 32 << 20;
/// The limit on the files in one checkpoint. The drive keeps a second copy of them.
const MAX_FILE_BYTES: u64 = 12 << 20;
const CHUNK_SIZE: usize = 4_096;
/// The bookkeeping of the allocator and the map, for each chunk.
const CHUNK_OVERHEAD: usize = 112;

struct Chunk {
    hash: u128,
    compressed: Box<[u8]>,
}

struct Checkpoint {
    /// How long the run had been played. The machine's own clock jumps when a state is loaded.
    played: Time,
    /// The number that the drives know it by.
    mark: u64,
    chunks: Box<[Rc<Chunk>]>,
}

#[derive(Default)]
pub struct History {
    checkpoints: VecDeque<Checkpoint>,
    chunks: BTreeMap<u128, Rc<Chunk>>,
    /// The host memory in use.
    pub(super) bytes: usize,
}

/// Splits serialised bytes into chunks. Memory and each file arrive in one large write, which starts a new
/// chunk. Their chunks therefore stay aligned, even if the small fields between them change in length.
struct Chunker<'a> {
    history: &'a mut History,
    small_fields: Vec<u8>,
    chunks: Vec<Rc<Chunk>>,
}

impl Chunker<'_> {
    fn add(&mut self, bytes: &[u8]) {
        for bytes in bytes.chunks(CHUNK_SIZE) {
            let hash = XxHash3_128::oneshot(bytes);
            let chunk = self.history.chunks.entry(hash).or_insert_with(|| {
                // A copy, since the compressor's buffer is as large as its input.
                let compressed = Box::from(&lz4_flex::compress(bytes)[..]);
                let chunk = Chunk { hash, compressed };
                self.history.bytes += chunk.compressed.len() + CHUNK_OVERHEAD;
                Rc::new(chunk)
            });
            self.chunks.push(chunk.clone());
        }
    }

    fn add_small_fields(&mut self) {
        let bytes = std::mem::take(&mut self.small_fields);
        self.add(&bytes);
    }
}

impl Write for Chunker<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() < CHUNK_SIZE {
            self.small_fields.extend(bytes);
        } else {
            self.add_small_fields();
            self.add(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl History {
    /// Adds a checkpoint of the machine, taken `after` the previous one.
    pub fn note(&mut self, machine: &Machine, after: Time) -> Result<(), Error> {
        let played = self.checkpoints.back().map_or(Time::ZERO, |last| last.played + after);
        let mut chunker = Chunker { history: self, small_fields: Vec::new(), chunks: Vec::new() };
        machine.with_state_within(MAX_FILE_BYTES, |state| write_cbor(&state, &mut chunker))?;
        chunker.add_small_fields();
        let chunks = chunker.chunks.into_boxed_slice();
        self.bytes += size_of_val(&*chunks);
        self.checkpoints.push_back(Checkpoint { played, mark: machine.drives().mark_checkpoint(), chunks });
        while self.span_without_oldest() >= MAX_SPAN {
            self.remove(0);
        }
        while self.bytes > MAX_BYTES && self.checkpoints.len() > 1 {
            self.remove(self.next_to_evict());
        }
        Ok(())
    }

    fn span_without_oldest(&self) -> Time {
        self.checkpoints
            .get(1)
            .zip(self.checkpoints.back())
            .map_or(Time::ZERO, |(from, to)| to.played - from.played)
    }

    fn next_to_evict(&self) -> usize {
        if self.span_without_oldest() >= MIN_SPAN {
            return 0;
        }
        let gap_without =
            |&index: &usize| self.checkpoints[index + 1].played - self.checkpoints[index - 1].played;
        (1..self.checkpoints.len() - 1).min_by_key(gap_without).unwrap_or(0)
    }

    fn remove(&mut self, index: usize) {
        let Some(Checkpoint { chunks, .. }) = self.checkpoints.remove(index) else { return };
        self.bytes -= size_of_val(&*chunks);
        for chunk in chunks {
            let is_held_elsewhere = Rc::strong_count(&chunk) > 2;
            if !is_held_elsewhere {
                self.bytes -= chunk.compressed.len() + CHUNK_OVERHEAD;
                self.chunks.remove(&chunk.hash);
            }
        }
    }

    /// Drops the latest checkpoint, unless it is the only one. Returns how far back that goes.
    pub fn step_back(&mut self) -> Option<Time> {
        let latest = self.checkpoints.len().checked_sub(1).filter(|&latest| latest > 0)?;
        let step = self.checkpoints[latest].played - self.checkpoints[latest - 1].played;
        self.remove(latest);
        Some(step)
    }

    /// Which files to restore with the latest checkpoint.
    pub fn latest_scope(&self) -> RestoreScope {
        RestoreScope::ChangedSince(self.checkpoints.back().map_or(0, |latest| latest.mark))
    }

    /// How long before the latest checkpoint each one was taken, the latest first.
    pub fn distances(&self) -> impl Iterator<Item = Time> {
        let end = self.checkpoints.back().map_or(Time::ZERO, |latest| latest.played);
        self.checkpoints.iter().rev().map(move |checkpoint| end - checkpoint.played)
    }

    pub fn latest(&self) -> Option<State<'static>> {
        self.before_latest(0)
    }

    pub fn before_latest(&self, steps: usize) -> Option<State<'static>> {
        let mut cbor = Vec::new();
        for chunk in &self.checkpoints.iter().nth_back(steps)?.chunks {
            cbor.extend(lz4_flex::decompress(&chunk.compressed, CHUNK_SIZE).ok()?);
        }
        State::from_cbor(&cbor).ok()
    }
}
