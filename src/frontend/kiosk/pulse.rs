//! Telling a program that has hung from one that is being played.

use crate::hardware::clock::Time;
use crate::hardware::video::Video;
use crate::machine::Machine;

/// A program that goes round in a circle, and has made nothing of a key for this long, has hung.
const HANG_LIMIT: Time = Time::from_secs(20);
/// One that is at work may be thinking about its move, and gets longer.
const WORK_LIMIT: Time = Time::from_secs(60);

/// Counts that grow while a program lives: its looks at the keyboard, and its changes to the picture.
type Signs = (u64, u64);

#[derive(Default)]
pub struct Pulse {
    /// When a key went unanswered, and the signs then.
    unanswered: Option<(Time, Signs)>,
}

fn signs(machine: &Machine) -> Signs {
    (machine.key_checks(), machine.with_video(Video::revision))
}

impl Pulse {
    /// Call it before the key goes in.
    pub fn note_key(&mut self, machine: &Machine) {
        self.unanswered.get_or_insert_with(|| (machine.now(), signs(machine)));
    }

    pub fn is_awaiting_answer(&self) -> bool {
        self.unanswered.is_some()
    }

    pub fn has_hung(&mut self, machine: &Machine) -> bool {
        self.unanswered.take_if(|(_, then)| *then != signs(machine) || machine.has_binary_taken_keys());
        let limit = if machine.is_computing() { WORK_LIMIT } else { HANG_LIMIT };
        self.unanswered.is_some_and(|(since, _)| machine.now() >= since + limit)
    }
}
