//! Rewinding.

use super::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::state::{History, State};
use crate::machine::{Config, Machine};
use crate::vfs::RestoreScope;
use std::time::Duration;

/// Emulated time between two checkpoints.
const INTERVAL: Time = Time::from_millis(250);
/// Checkpoints take at most one part in this many of the host's time, however large the drives are.
const COST_RATIO: u32 = 50;
/// Real time between two steps back, which makes rewinding three times as fast as playing.
const STEP: Duration = Duration::from_millis(80);
/// For each such span that the key has been held, a step goes back one more checkpoint.
const ACCELERATION: Duration = Duration::from_millis(1_500);
/// The machine resumes this long after the key is released, so that the player can get ready.
/// A terminal, which reports no releases, repeats the key within this time.
const RESUME_DELAY: Duration = Duration::from_millis(550);

#[derive(Default)]
pub(super) struct Rewind {
    history: History,
    /// The value of [`Machine::binaries_started`] that the history belongs to.
    binary: u64,
    last_checkpoint: Time,
    /// The host's clock when the next checkpoint is affordable.
    not_before: Duration,
    active: Option<Rewinding>,
}

/// A rewind in progress. Its moments are on the host's clock.
struct Rewinding {
    began: Duration,
    next_step: Duration,
    released: Option<Duration>,
    distance: Time,
    is_at_oldest: bool,
    /// Shows the checkpoint that has been reached. The real machine and its files change only at the end.
    preview: Machine,
}

impl Session {
    /// Puts the saved binary in place of what runs, with no key down. The drives stay mounted.
    pub(super) fn restore(&mut self, mut state: State, scope: RestoreScope) -> Result<(), Error> {
        state.release_keys();
        self.collect_output()?;
        self.machine.restore(state, scope)?;
        self.rewind.last_checkpoint = self.machine.now();
        self.note_clock_jump();
        Ok(())
    }

    pub fn check_can_go_back(&self) -> Result<(), Error> {
        if self.is_recorded {
            return Err(Error::new("a run that is being recorded cannot go back"));
        }
        if self.machine.is_running_built_in() {
            return Err(Error::new("a built-in program cannot be saved; start a DOS program first"));
        }
        Ok(())
    }

    pub(super) fn add_checkpoint(&mut self) -> Result<(), Error> {
        let started = self.host.clock();
        let now = self.machine.now();
        let added = self.rewind.history.note(&self.machine, now - self.rewind.last_checkpoint);
        self.rewind.last_checkpoint = now;
        self.rewind.not_before = started + (self.host.clock() - started) * COST_RATIO;
        added
    }

    /// For a host whose clock stands still while b800 works: the last [`Self::update_rewind`] has taken this long.
    pub fn note_rewind_cost(&mut self, cost: Duration) {
        let has_taken_checkpoint = self.rewind.last_checkpoint == self.machine.now();
        if has_taken_checkpoint {
            let affordable = self.host.clock().saturating_add(cost.saturating_mul(COST_RATIO));
            self.rewind.not_before = self.rewind.not_before.max(affordable);
        }
    }

    pub fn is_rewinding(&self) -> bool {
        self.rewind.active.is_some()
    }

    /// How far the rewind has gone, and whether it can go no further.
    pub fn rewind_progress(&self) -> Option<(Time, bool)> {
        self.rewind.active.as_ref().map(|rewinding| (rewinding.distance, rewinding.is_at_oldest))
    }

    /// The machine whose picture is to be shown.
    pub fn visible_machine(&self) -> &Machine {
        let preview = self.rewind.active.as_ref().map(|rewinding| &rewinding.preview);
        self.cover.as_ref().map(|cover| &cover.machine).or(preview).unwrap_or(&self.machine)
    }

    /// How far back each checkpoint lies, the latest first.
    pub(super) fn checkpoint_distances(&self) -> Vec<Time> {
        let since = self.machine.now() - self.rewind.last_checkpoint;
        self.rewind.history.distances().map(|distance| since + distance).collect()
    }

    pub(super) fn checkpoint(&self, steps: usize) -> Option<State<'static>> {
        self.rewind.history.before_latest(steps)
    }

    /// Goes back to the checkpoint that lies `steps` before the latest, and returns how far that is.
    pub(super) fn rewind_by(&mut self, steps: usize) -> Result<Time, Error> {
        self.check_can_go_back()?;
        let found = self.checkpoint_distances().get(steps).copied().zip(self.checkpoint(steps));
        let (distance, state) = found.ok_or_else(|| Error::new("there is nothing to go back to"))?;
        for _ in 0..steps {
            self.rewind.history.step_back();
        }
        self.restore(state, self.rewind.history.latest_scope()).map(|()| distance)
    }

    /// The rewind key has gone down, or repeats.
    pub fn hold_rewind(&mut self) -> Result<(), Error> {
        if let Some(rewinding) = &mut self.rewind.active {
            rewinding.released = None;
        } else {
            self.check_can_go_back()?;
            if self.machine.is_running() {
                self.add_checkpoint()?;
            }
            if self.rewind.history.latest().is_none() {
                return Err(Error::new("there is nothing to go back to"));
            }
            let now = self.host.clock();
            self.rewind.active = Some(Rewinding {
                began: now,
                next_step: now,
                released: None,
                distance: Time::ZERO,
                is_at_oldest: false,
                preview: Machine::new(&Config::default()),
            });
        }
        self.step_back();
        Ok(())
    }

    pub fn release_rewind(&mut self) {
        if let Some(rewinding) = &mut self.rewind.active {
            rewinding.released.get_or_insert(self.host.clock());
        }
    }

    /// A front end that offers rewinding calls this after each [`Self::catch_up`]. When a rewind ends, it returns
    /// how far back the machine has gone.
    pub fn update_rewind(&mut self) -> Option<Result<Time, Error>> {
        match self.rewind.active.as_ref().map(|rewinding| rewinding.released) {
            None => self.extend_history(),
            Some(None) => self.step_back(),
            Some(Some(released)) if self.host.clock() < released + RESUME_DELAY => {}
            Some(Some(_)) => {
                let distance = self.rewind.active.take()?.distance;
                let state = self.rewind.history.latest()?;
                return Some(self.restore(state, self.rewind.history.latest_scope()).map(|()| distance));
            }
        }
        None
    }

    fn extend_history(&mut self) {
        let binary = self.machine.binaries_started();
        // The batch file or prompt that started an earlier binary is not part of a state, so it could not go back.
        if binary != self.rewind.binary || self.machine.is_running_built_in() {
            self.rewind.history = History::default();
            self.rewind.binary = binary;
        }
        let is_due = self.machine.now() >= self.rewind.last_checkpoint + INTERVAL;
        if is_due && !self.is_paused() && !self.is_recorded && self.host.clock() >= self.rewind.not_before {
            // A failure is reported when the user tries to rewind.
            self.add_checkpoint().ok();
        }
    }

    fn step_back(&mut self) {
        let now = self.host.clock();
        let Rewind { history, active: Some(rewinding), .. } = &mut self.rewind else { return };
        if now < rewinding.next_step {
            return;
        }
        rewinding.next_step = now + STEP;
        for _ in 0..=(now - rewinding.began).as_millis() / ACCELERATION.as_millis() {
            match history.step_back() {
                Some(step) => rewinding.distance += step,
                None => rewinding.is_at_oldest = true,
            }
        }
        if let Some(state) = history.latest() {
            rewinding.preview.restore_without_drives(state);
        }
    }
}
