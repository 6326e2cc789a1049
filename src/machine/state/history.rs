//! The last minutes of a run, for rewinding.
//!
//! Each moment is a whole state, cut into pieces. A piece that has been seen before is shared, so a moment
//! costs only what has changed, and any moment can be dropped without harm to the others.

use super::State;
use super::format::write_cbor;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};
use std::rc::Rc;
use twox_hash::XxHash3_128;

/// However much changes, the moments reach this far back. They only lie further apart.
const SHORTEST_REACH: Time = Time::from_secs(60);
const LONGEST_REACH: Time = Time::from_secs(300);
const MOST_BYTES: usize = 32 << 20;
/// Of the files in one moment, which the drive also keeps a copy of.
const MOST_FILE_BYTES: u64 = 12 << 20;
const PIECE_SIZE: usize = 4_096;
/// For the allocator's and the map's own notes.
const PIECE_OVERHEAD: usize = 112;

struct Piece {
    hash: u128,
    packed: Box<[u8]>,
}

struct Moment {
    /// How long the run had been played. The machine's own clock jumps when a state is loaded.
    played: Time,
    pieces: Box<[Rc<Piece>]>,
}

#[derive(Default)]
pub struct History {
    moments: VecDeque<Moment>,
    pieces: BTreeMap<u128, Rc<Piece>>,
    /// What all of it takes of the host's memory.
    pub(super) bytes: usize,
}

/// Memory and files come in one write each. Their pieces begin with them, and so stay in step from one
/// moment to the next, however the small fields between them change in length.
struct Cutter<'a> {
    history: &'a mut History,
    small_fields: Vec<u8>,
    pieces: Vec<Rc<Piece>>,
}

impl Cutter<'_> {
    fn cut(&mut self, bytes: &[u8]) {
        for bytes in bytes.chunks(PIECE_SIZE) {
            let hash = XxHash3_128::oneshot(bytes);
            let piece = self.history.pieces.entry(hash).or_insert_with(|| {
                // A copy, since the compressor's buffer is as large as its input.
                let packed = Box::from(&lz4_flex::compress(bytes)[..]);
                let piece = Piece { hash, packed };
                self.history.bytes += piece.packed.len() + PIECE_OVERHEAD;
                Rc::new(piece)
            });
            self.pieces.push(piece.clone());
        }
    }

    fn cut_small_fields(&mut self) {
        let bytes = std::mem::take(&mut self.small_fields);
        self.cut(&bytes);
    }
}

impl Write for Cutter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() < PIECE_SIZE {
            self.small_fields.extend(bytes);
        } else {
            self.cut_small_fields();
            self.cut(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl History {
    /// Adds the present moment, which comes `after` the last one.
    pub fn note(&mut self, machine: &Machine, after: Time) -> Result<(), Error> {
        let played = self.moments.back().map_or(Time::ZERO, |last| last.played + after);
        let mut cutter = Cutter { history: self, small_fields: Vec::new(), pieces: Vec::new() };
        machine.with_state_within(MOST_FILE_BYTES, |state| write_cbor(&state, &mut cutter))?;
        cutter.cut_small_fields();
        let pieces = cutter.pieces.into_boxed_slice();
        self.bytes += size_of_val(&*pieces);
        self.moments.push_back(Moment { played, pieces });
        while self.reach_without_oldest() >= LONGEST_REACH {
            self.forget(0);
        }
        while self.bytes > MOST_BYTES && self.moments.len() > 1 {
            self.forget(self.least_needed());
        }
        Ok(())
    }

    fn reach_without_oldest(&self) -> Time {
        self.moments.get(1).zip(self.moments.back()).map_or(Time::ZERO, |(from, to)| to.played - from.played)
    }

    fn least_needed(&self) -> usize {
        if self.reach_without_oldest() >= SHORTEST_REACH {
            return 0;
        }
        let gap_without = |&number: &usize| self.moments[number + 1].played - self.moments[number - 1].played;
        (1..self.moments.len() - 1).min_by_key(gap_without).unwrap_or(0)
    }

    fn forget(&mut self, number: usize) {
        let Some(Moment { pieces, .. }) = self.moments.remove(number) else { return };
        self.bytes -= size_of_val(&*pieces);
        for piece in pieces {
            let is_held_elsewhere = Rc::strong_count(&piece) > 2;
            if !is_held_elsewhere {
                self.bytes -= piece.packed.len() + PIECE_OVERHEAD;
                self.pieces.remove(&piece.hash);
            }
        }
    }

    /// Forgets the latest moment, unless it is the only one. Returns how far back that goes.
    pub fn step_back(&mut self) -> Option<Time> {
        let latest = self.moments.len().checked_sub(1).filter(|&latest| latest > 0)?;
        let step = self.moments[latest].played - self.moments[latest - 1].played;
        self.forget(latest);
        Some(step)
    }

    pub fn latest(&self) -> Option<State<'static>> {
        let mut cbor = Vec::new();
        for piece in &self.moments.back()?.pieces {
            cbor.extend(lz4_flex::decompress(&piece.packed, PIECE_SIZE).ok()?);
        }
        State::from_cbor(&cbor).ok()
    }
}
