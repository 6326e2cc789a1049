//! Changing the past, so that the run takes another course from there.

use super::Ending;
use super::replaying::Visit;
use crate::Error;
use crate::dos::drive_log::DriveLog;
use crate::machine::Machine;
use crate::vfs::RestoreScope;
use std::mem::{replace, take};

fn refusal(reason: &str) -> Error {
    Error::new(format!("the past cannot be changed here, because {reason}; go forward to the present first"))
}

impl Machine {
    /// The index of the next answer of the drives in the span that is being replayed.
    fn next_answer(&self) -> usize {
        if let DriveLog::Replaying(_, next) = self.pc.view().peripherals.drive_log { next } else { 0 }
    }

    /// Makes the files what they were at this point of the past. Returns false if that cannot be done, as in a
    /// host folder. They come back with the present.
    pub(crate) fn rewind_drives(&mut self) -> Result<bool, Error> {
        let (moment, next_answer) = (self.moment(), self.next_answer());
        let Some(timeline) = self.debugging.timeline.as_deref_mut() else { return Ok(true) };
        let Some(visit) = &mut timeline.visit else { return Ok(true) };
        let (index, span) = (visit.span, &timeline.spans[visit.span]);
        let Some(saved) = &span.drives else { return Ok(false) };
        if visit.present.drives.is_none() {
            visit.present.drives = Some(self.pc.drive().save(u64::MAX)?);
        }
        self.pc.drive().restore(saved, RestoreScope::All)?;
        self.enter_span(index);
        let replaying = replace(&mut self.pc.system().peripherals.drive_log, DriveLog::Off);
        self.replay_to_moment(moment);
        if let DriveLog::Replaying(answers, _) = replaying {
            self.pc.system().peripherals.drive_log = DriveLog::Replaying(answers, next_answer);
        }
        Ok(true)
    }

    /// Makes this point of the past the present, and drops what came after it. Call this before any change.
    pub(crate) fn branch(&mut self) -> Result<(), Error> {
        let (Some(visit), Some(timeline)) = (self.visit(), &self.debugging.timeline) else { return Ok(()) };
        if !timeline.may_branch {
            return Err(refusal("the run is being recorded"));
        }
        let later = || timeline.spans.range(visit.span..);
        let has_used_drives =
            later().map(|span| span.answers.borrow().list.len()).sum::<usize>() > self.next_answer();
        let has_rust_run = later().any(|span| matches!(span.end, Some((_, Ending::RustProgram))));
        if has_rust_run && visit.present.running.is_some() && !visit.present.has_failed {
            return Err(refusal("the shell has run since"));
        }
        let are_drives_back = (has_used_drives || has_rust_run) && self.rewind_drives()?;
        if has_used_drives && !are_drives_back {
            return Err(refusal("the program has used files since that cannot be put back"));
        }
        self.drop_future(has_rust_run);
        Ok(())
    }

    fn drop_future(&mut self, has_rust_run: bool) {
        let next_answer = self.next_answer();
        let Some(timeline) = self.timeline() else { return };
        let Some(Visit { span: index, next_input, mut present, .. }) = timeline.visit.take() else { return };
        for span in timeline.spans.split_off(index + 1) {
            timeline.discard(span);
        }
        let span = &mut timeline.spans[index];
        span.inputs.truncate(next_input);
        span.answers.borrow_mut().list.truncate(next_answer);
        span.end = None;
        self.note_outside_change();
        self.running = present.running;
        if has_rust_run {
            self.wait_for_binary(self.running_binary().unwrap_or_default());
        }
        // The release of a key that is down was part of the future.
        if !present.key_queue.has_key_down() {
            self.key_queue.release_all();
        }
        let system = &mut *self.pc.system();
        system.peripherals.log.trace = take(&mut present.log.trace);
        system.peripherals.log.crash_count = present.log.crash_count;
        system.peripherals.log.notices.clear();
        if present.board.bus.devices.tone_logs().next().is_some() {
            system.board.bus.devices.log_tones();
        }
        self.debugging.has_branched = true;
    }

    /// Whether the present has moved to an earlier time since the last call.
    #[inline(always)]
    pub(crate) fn take_branching(&mut self) -> bool {
        self.is_debugged() && take(&mut self.debugging.has_branched)
    }
}
