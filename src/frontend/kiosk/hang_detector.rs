//! Detects a program that no longer responds to keys.

use crate::hardware::clock::Time;
use crate::hardware::video::Video;
use crate::machine::Machine;

/// A program in an idle loop that has not responded to a key for this long has hung.
const HANG_LIMIT: Time = Time::from_secs(20);
/// A program that is computing gets longer, since it may be working out its move.
const WORK_LIMIT: Time = Time::from_secs(60);

/// How often the program has checked the keyboard, and how often it has changed the picture.
type Activity = (u64, u64);

#[derive(Default)]
pub struct HangDetector {
    /// The time of the first key that has had no response, and the activity at that time.
    unanswered: Option<(Time, Activity)>,
}

fn activity(machine: &Machine) -> Activity {
    (machine.key_checks(), machine.with_video(Video::revision))
}

impl HangDetector {
    /// Call this before the machine gets the key.
    pub fn note_key(&mut self, machine: &Machine) {
        self.unanswered.get_or_insert_with(|| (machine.now(), activity(machine)));
    }

    pub fn is_awaiting_response(&self) -> bool {
        self.unanswered.is_some()
    }

    pub fn has_hung(&mut self, machine: &Machine) -> bool {
        self.unanswered.take_if(|(_, then)| *then != activity(machine) || machine.has_binary_taken_keys());
        let limit = if machine.is_computing() { WORK_LIMIT } else { HANG_LIMIT };
        self.unanswered.is_some_and(|(since, _)| machine.now() >= since + limit)
    }
}
