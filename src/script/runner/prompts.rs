//! Pressing a key when the program is ready for it, and noticing when it is thrown away all the same.

use super::{RunState, Runner};
use crate::hardware::clock::Time;
use crate::hardware::video::Video;
use crate::machine::{KeyUse, Machine};

/// A key that follows a wait is held back at most this long.
const PROMPT_TIMEOUT: Time = Time::from_secs(2);
/// The same if the program polls while it draws, or may take its keys in a handler of its own.
const BUSY_PROMPT_TIMEOUT: Time = Time::from_millis(250);
/// A program that polls in this many frames is not just emptying the buffer.
const WAITING_FRAMES: u64 = 3;
/// The program is looked at this often.
const POLL_INTERVAL: Time = Time::from_millis(2);

/// A command that has sent keys to a binary, with what was so before it.
pub(super) struct SentKeys {
    command: String,
    before: KeyUse,
    video_revision: u64,
}

impl SentKeys {
    /// Says so if the program has thrown the keys away.
    pub fn loss(&self, machine: &Machine) -> Option<String> {
        let (before, now, command) = (&self.before, machine.key_use()?, &self.command);
        let is_taken = now.is_buffer_empty && !now.is_hooked;
        let was_read = now.log.reads != before.log.reads;
        if now.log.flushes != before.log.flushes || (is_taken && !was_read && now.tail != before.tail) {
            return Some(format!(
                "the program threw away the key of {command}: it emptied the keyboard's buffer"
            ));
        }
        let is_screen_same = machine.with_video(Video::revision) == self.video_revision;
        let was_drained = now.log.drains != before.log.drains && now.is_waiting;
        (was_drained || (is_taken && is_screen_same && (!was_read || now.is_waiting))).then(|| {
            format!("the program took the key of {command} and drew nothing before it asked again, as if it threw it away")
        })
    }
}

impl Runner<'_> {
    /// Call this before a command sends keys. Many programs empty the buffer just after they have prompted.
    pub(super) async fn prepare_for_keys(&self, command: String, state: &mut RunState) {
        if std::mem::take(&mut state.has_waited) {
            self.wait_until_asked().await;
        }
        let machine = self.machine();
        let certain =
            |sent: &SentKeys| Some(sent.before.log.flushes) != machine.key_use().map(|now| now.log.flushes);
        state.lost_key = state
            .sent_keys
            .take()
            .filter(certain)
            .and_then(|sent| sent.loss(&machine))
            .or(state.lost_key.take());
        state.sent_keys = machine.key_use().filter(|before| before.is_running).map(|before| SentKeys {
            command,
            before,
            video_revision: machine.with_video(Video::revision),
        });
    }

    /// Call this before a chord. Many programs look at the shift keys when they read a key, and so would apply the
    /// chord's to keys that are still in the buffer.
    pub(super) async fn wait_until_read(&self) {
        let (mut reads, mut deadline) = (None, Time::NEVER);
        loop {
            let Some(now) = self.machine().key_use().filter(|now| now.is_running && !now.is_buffer_empty)
            else {
                return;
            };
            if reads.replace(now.log.reads) != Some(now.log.reads) {
                deadline = self.now() + BUSY_PROMPT_TIMEOUT;
            }
            if self.now() >= deadline {
                return;
            }
            self.sleep(POLL_INTERVAL).await;
        }
    }

    async fn wait_until_asked(&self) {
        let (start, Some(first)) = (self.now(), self.machine().key_use()) else { return };
        // A game with a handler of its own may never ask.
        if first.is_hooked && first.log.last_poll.is_none() {
            return;
        }
        loop {
            let Some(now) = self.machine().key_use().filter(|now| now.is_running) else { return };
            let has_polled = now.log.last_poll.is_some_and(|poll| poll > start);
            let timeout = if has_polled || now.is_hooked { BUSY_PROMPT_TIMEOUT } else { PROMPT_TIMEOUT };
            let polls_in_frames = now.log.frame_polls - first.log.frame_polls >= WAITING_FRAMES;
            if now.is_waiting || polls_in_frames || !now.is_buffer_empty || self.now() >= start + timeout {
                return;
            }
            self.sleep(POLL_INTERVAL).await;
        }
    }
}
