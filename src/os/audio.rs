//! Live sound. The machine is never paced by it: samples go into a ring, and what does not fit is dropped.

use super::sound_device::{self, Message};
use crate::hardware::speaker::SAMPLE_RATE;
use std::sync::mpsc::Receiver;

/// A sound starts this many milliseconds late, which covers the gaps between the main loop's rounds.
const LEAD_MILLIS: usize = 60;
/// Silence this long ends a passage. Shorter gaps are sent, so that rhythm survives.
const PASSAGE_GAP: usize = SAMPLE_RATE as usize;

pub struct Audio {
    messages: Receiver<Message>,
    ring: Option<(rtrb::Producer<f32>, u32)>,
    has_complained: bool,
    /// How many zeros have come in a row.
    silent_for: usize,
    /// Where the next output sample lies after `previous`, in input samples.
    position: f64,
    previous: f32,
}

impl Audio {
    pub fn start() -> Self {
        Self {
            messages: sound_device::start(),
            ring: None,
            has_complained: false,
            silent_for: PASSAGE_GAP,
            position: 0.0,
            previous: 0.0,
        }
    }

    /// Follows the device's coming and going. Returns a notice the first time that there is none.
    pub fn check_device(&mut self) -> Option<String> {
        let mut notice = None;
        for message in self.messages.try_iter() {
            self.ring = match message {
                Message::Ready(ring, rate) => Some((ring, rate)),
                Message::Missing(what) => {
                    notice = notice.or((!std::mem::replace(&mut self.has_complained, true))
                        .then(|| format!("{what}; running without sound")));
                    None
                }
            };
        }
        notice
    }

    pub fn has_device(&self) -> bool {
        self.ring.is_some()
    }

    /// Whether a passage is under way, so that samples must keep coming.
    pub fn is_playing(&self) -> bool {
        self.silent_for < PASSAGE_GAP
    }

    pub fn play(&mut self, samples: &[i16], speed: f64, volume: f32) {
        let Some((ring, rate)) = &mut self.ring else { return };
        let step = f64::from(SAMPLE_RATE) * speed / f64::from(*rate);
        for &sample in samples {
            self.silent_for = if sample == 0 { self.silent_for.saturating_add(1) } else { 0 };
            if self.silent_for >= PASSAGE_GAP {
                continue;
            }
            if ring.slots() == ring.buffer().capacity() {
                (0..*rate as usize * LEAD_MILLIS / 1_000).for_each(|_| ring.push(0.0).unwrap_or(()));
            }
            let sample = f32::from(sample) / 32_768.0 * volume;
            while self.position < 1.0 {
                ring.push(self.previous + (sample - self.previous) * self.position as f32).ok();
                self.position += step;
            }
            (self.position, self.previous) = (self.position - 1.0, sample);
        }
    }
}
