//! The last minutes of a run, for rewinding.
//!
//! Each checkpoint is a whole state, split into chunks. Equal chunks are shared, so a checkpoint costs only
//! what has changed, and any checkpoint can be dropped without affecting the others.

use super::State;
use super::chunks::{ChunkStore, Stored};
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::vfs::RestoreScope;
use std::collections::VecDeque;

/// When memory runs short, the history still covers this long, with its checkpoints further apart.
const MIN_SPAN: Time = Time::from_secs(60);
const MAX_SPAN: Time = Time::from_secs(300);
const MAX_BYTES: usize = 32 << 20;
/// The limit on the files in one checkpoint. The drive keeps a second copy of them.
const MAX_FILE_BYTES: u64 = 12 << 20;

struct Checkpoint {
    /// How long the run had been played. The machine's own clock jumps when a state is loaded.
    played: Time,
    /// The number that the drives know it by.
    mark: u64,
    state: Stored,
}

#[derive(Default)]
pub struct History {
    checkpoints: VecDeque<Checkpoint>,
    pub(super) store: ChunkStore,
}

impl History {
    /// Adds a checkpoint of the machine, taken `after` the previous one.
    pub fn note(&mut self, machine: &Machine, after: Time) -> Result<(), Error> {
        let played = self.checkpoints.back().map_or(Time::ZERO, |last| last.played + after);
        let state = machine.with_state_within(MAX_FILE_BYTES, |state| self.store.add(&state))?;
        self.checkpoints.push_back(Checkpoint { played, mark: machine.drives().mark_checkpoint(), state });
        while self.span_without_oldest() >= MAX_SPAN {
            self.remove(0);
        }
        while self.store.bytes > MAX_BYTES && self.checkpoints.len() > 1 {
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
        if let Some(checkpoint) = self.checkpoints.remove(index) {
            self.store.remove(checkpoint.state);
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
        State::from_cbor(&self.checkpoints.iter().nth_back(steps)?.state.cbor()?).ok()
    }
}
