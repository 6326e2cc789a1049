//! How a binary uses the keyboard's buffer. A script tells from it when to press a key, and what became of one.

use crate::hardware::Bus;
use crate::hardware::clock::Time;

/// A loop that empties the buffer finds it empty once. A program that finds it empty again waits for a key.
const WAITING_POLLS: u8 = 2;
/// A program that polls no more often than this does so once a frame, and not for each character that it prints.
const SHORTEST_FRAME: Time = Time::from_millis(10);
/// A program that looks for another key this soon after it has read one has not acted on it.
const DRAIN_TIME: Time = Time::from_micros(200);

#[derive(Clone, Copy, Default)]
pub struct KeyLog {
    /// The keys that have been read through the BIOS or DOS.
    pub reads: u64,
    /// Those of them that were followed at once by a poll.
    pub drains: u64,
    /// How often DOS has been told to empty a buffer that held keys.
    pub flushes: u64,
    /// The polls that came a frame after the one before, and found nothing.
    pub frame_polls: u64,
    /// The time of the last poll that found nothing.
    pub last_poll: Option<Time>,
    last_read: Option<Time>,
    is_blocked: bool,
    /// The polls that have found nothing since the screen last changed or a key was read.
    quiet_polls: u8,
    video_revision: u64,
}

impl KeyLog {
    pub fn note_read(&mut self, bus: &Bus) {
        self.reads += 1;
        self.last_read = Some(bus.now());
        self.video_revision = bus.devices.video.revision();
        self.is_blocked = false;
        self.quiet_polls = 0;
    }

    /// The program has asked for a key, and there is none. With `is_blocked`, its call waits for one.
    pub fn note_no_key(&mut self, bus: &mut Bus, is_blocked: bool) {
        let (now, revision) = (bus.now(), bus.devices.video.revision());
        let is_screen_same = std::mem::replace(&mut self.video_revision, revision) == revision;
        let follows_read = self.last_read.take().is_some_and(|read| now - read < DRAIN_TIME);
        self.drains += u64::from(follows_read && is_screen_same && !is_blocked);
        self.frame_polls +=
            u64::from(self.last_poll.replace(now).is_none_or(|last| now - last >= SHORTEST_FRAME));
        self.is_blocked = is_blocked;
        if !is_screen_same {
            self.quiet_polls = 0;
        }
        if self.quiet_polls < WAITING_POLLS {
            self.quiet_polls += 1;
            // The count must not depend on whether an idle loop is skipped.
            bus.devices.note_side_effect();
        }
    }

    /// Whether the program has asked for a key since it last drew anything, and not just to empty the buffer.
    pub fn is_waiting(&self, bus: &Bus) -> bool {
        let is_screen_same = self.video_revision == bus.devices.video.revision();
        self.is_blocked || (self.quiet_polls == WAITING_POLLS && is_screen_same)
    }
}
