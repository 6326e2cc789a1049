//! Live sound. It never paces the machine: samples go into a ring buffer, and are dropped if it is full.

use super::sound_device::{self, DeviceEvent};
use crate::hardware::speaker::SAMPLE_RATE;
use std::sync::mpsc::Receiver;

/// A sound starts this many milliseconds late, to cover the gaps between iterations of the main loop.
const LEAD_MILLIS: usize = 60;
/// Output stops after this many silent samples. Shorter gaps are played, to keep the rhythm.
const IDLE_SAMPLES: usize = SAMPLE_RATE as usize;

pub struct Audio {
    messages: Receiver<DeviceEvent>,
    ring: Option<(rtrb::Producer<f32>, u32)>,
    has_warned: bool,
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
            has_warned: false,
            silent_for: IDLE_SAMPLES,
            position: 0.0,
            previous: 0.0,
        }
    }

    /// Handles the device being opened or lost. Returns a notice the first time that there is none.
    pub fn check_device(&mut self) -> Option<String> {
        let mut notice = None;
        for message in self.messages.try_iter() {
            self.ring = match message {
                DeviceEvent::Ready(ring, rate) => Some((ring, rate)),
                DeviceEvent::Missing(what) => {
                    if !self.has_warned {
                        notice = Some(format!("{what}; running without sound"));
                    }
                    self.has_warned = true;
                    None
                }
            };
        }
        notice
    }

    pub fn has_device(&self) -> bool {
        self.ring.is_some()
    }

    /// Whether output is active, so that samples must keep coming.
    pub fn is_playing(&self) -> bool {
        self.silent_for < IDLE_SAMPLES
    }

    pub fn play(&mut self, samples: &[i16], speed: f64, volume: f32) {
        let Some((ring, rate)) = &mut self.ring else { return };
        let step = f64::from(SAMPLE_RATE) * speed / f64::from(*rate);
        for &sample in samples {
            self.silent_for = if sample == 0 { self.silent_for.saturating_add(1) } else { 0 };
            if self.silent_for >= IDLE_SAMPLES {
                continue;
            }
            if ring.slots() == ring.buffer().capacity() {
                for _ in 0..*rate as usize * LEAD_MILLIS / 1_000 {
                    ring.push(0.0).ok();
                }
            }
            let sample = f32::from(sample) / 32_768.0 * volume;
            while self.position < 1.0 {
                ring.push(self.previous + (sample - self.previous) * self.position as f32).ok();
                self.position += step;
            }
            self.position -= 1.0;
            self.previous = sample;
        }
    }
}
