//! `expect-tone` and `wait-tone`: a tone of about this pitch and length.

use crate::hardware::clock::{CLOCK_HZ, Time};
use crate::hardware::tones::{FEWEST_CYCLES, HIGHEST_HZ, LOWEST_HZ, Tone};
use crate::script::arguments::Arguments;
use std::fmt;

/// Half a semitone.
const PITCH_TOLERANCE: f64 = 0.03;
/// A length may be off by one part in this many, or by [`MIN_TOLERANCE`].
const LENGTH_PARTS: u64 = 5;
const MIN_TOLERANCE: Time = Time::from_millis(10);
const MAX_LISTED_TONES: usize = 12;

pub struct ToneCheck {
    hertz: f64,
    length: Option<Time>,
}

impl ToneCheck {
    pub fn parse(arguments: &mut Arguments) -> Result<Self, String> {
        let word = arguments.text("a pitch such as 440Hz")?;
        let hertz = word.to_lowercase().trim_end_matches("hz").parse().ok();
        let hertz = hertz.filter(|hertz| (LOWEST_HZ as f64..=HIGHEST_HZ as f64).contains(hertz));
        let hertz =
            hertz.ok_or(format!("expected a pitch from {LOWEST_HZ}Hz to {HIGHEST_HZ}Hz, not {word:?}"))?;
        arguments.take("hz");
        let length = arguments.peek().is_some().then(|| arguments.time(None)).transpose()?;
        Ok(Self { hertz, length })
    }

    /// How long such a tone must have sounded before its pitch is known.
    pub fn detection_time(&self) -> Time {
        Time::from_clocks((FEWEST_CYCLES + 2) * CLOCK_HZ / self.hertz as u64)
    }

    fn has_pitch(&self, tone: &Tone) -> bool {
        (tone.hertz() / self.hertz - 1.0).abs() <= PITCH_TOLERANCE
    }

    /// The minimum and maximum length that match.
    fn lengths(&self) -> Option<(Time, Time)> {
        let length = self.length?;
        let slack = Time::from_clocks(length.clocks() / LENGTH_PARTS).max(MIN_TOLERANCE);
        Some((length - slack, length + slack))
    }

    /// The length of a tone is known only when it is over.
    pub fn matches(&self, tone: &Tone, now: Time) -> bool {
        let has_length = |(least, most)| !tone.is_sounding(now) && (least..=most).contains(&tone.length());
        self.has_pitch(tone) && self.lengths().is_none_or(has_length)
    }

    pub fn may_match_later(&self, tone: &Tone, now: Time) -> bool {
        self.has_pitch(tone)
            && tone.is_sounding(now)
            && self.lengths().is_some_and(|(_, most)| tone.length() <= most)
    }
}

impl fmt::Display for ToneCheck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a tone of {} Hz", self.hertz)?;
        self.length.map_or(Ok(()), |length| write!(f, " and {} ms", length.as_millis()))
    }
}

/// Describes the tones that were played, for a failure message.
pub fn list_tones(tones: &[Tone], now: Time) -> String {
    let describe = |tone: &Tone| {
        let so_far = if tone.is_sounding(now) { " so far" } else { "" };
        format!("{:.0} Hz for {} ms{so_far}", tone.hertz(), tone.length().as_millis())
    };
    let mut tones = tones.to_vec();
    tones.sort_by_key(|tone| tone.start);
    let named: Vec<String> = tones.iter().take(MAX_LISTED_TONES).map(describe).collect();
    match tones.len() - named.len() {
        _ if tones.is_empty() => "there was no tone".into(),
        0 => format!("the machine played {}", named.join(", ")),
        more => format!("the machine played {} and {more} more", named.join(", ")),
    }
}
