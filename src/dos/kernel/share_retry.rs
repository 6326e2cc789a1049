//! DOS tries an open, a lock, a read or a write again for a while before it reports that a file is in use.

use super::layout::{RETRY_COUNT, RETRY_LOOPS};
use super::{CallError, CallResult, Dos, rom};
use crate::vfs::error::DosError::{InvalidFunction, LockViolation, SharingViolation};
use serde::{Deserialize, Serialize};

/// A pause is some loops of 65,536 LOOP instructions. It is spent in steps, with interrupts enabled between them.
const STEPS_PER_LOOP: u32 = 16;
const CYCLES_PER_STEP: u64 = 9 * 65_536 / STEPS_PER_LOOP as u64;
/// Function 5Ch's unlock fails only for a range that is not locked, which waiting cannot change.
const UNLOCK: u16 = 0x5C01;

/// The progress of the call that is being tried again.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ShareRetry {
    tries: u16,
    steps_left: u32,
}

impl Dos<'_> {
    /// Function 440Bh.
    pub(super) fn set_share_retries(&mut self, count: u16, loops: u16) -> CallResult {
        self.set_word(RETRY_LOOPS, loops);
        if count == 0 {
            return Err(InvalidFunction.into());
        }
        self.set_word(RETRY_COUNT, count);
        Ok(())
    }

    /// Runs the function `ax`, or one step of the pause before its next try.
    pub(super) fn with_share_retries(
        &mut self,
        ax: u16,
        run: impl FnOnce(&mut Self) -> CallResult,
    ) -> CallResult {
        // This stub enables interrupts, and has nothing to send.
        let again = Err(CallError::RunStub(rom::SEND_AND_RETRY));
        let is_retry = self.kernel.is_retry;
        if is_retry && self.kernel.share_retry.steps_left > 0 {
            self.kernel.share_retry.steps_left -= 1;
            self.spend(CYCLES_PER_STEP);
            return again;
        }
        let result = run(self);
        let is_in_use = matches!(
            result,
            Err(CallError::Error(SharingViolation | LockViolation)
                | CallError::Critical(SharingViolation | LockViolation, ..))
        );
        let tries = if is_retry { self.kernel.share_retry.tries.saturating_add(1) } else { 1 };
        if is_in_use && ax != UNLOCK && !self.kernel.must_fail && tries < self.word(RETRY_COUNT) {
            let steps_left = STEPS_PER_LOOP * u32::from(self.word(RETRY_LOOPS));
            self.kernel.share_retry = ShareRetry { tries, steps_left };
            return again;
        }
        // A call by an interrupt handler during the pause leaves the count alone.
        if is_retry {
            self.kernel.share_retry = ShareRetry::default();
        }
        result
    }
}
