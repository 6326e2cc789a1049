//! Rewrites a recording as a script that is easy to edit.
//!
//! Several forms are tried, the tidiest first. One counts only if its replay shows the recording's screen
//! before each action, and ends with the same picture, files and exit status.

mod actions;
mod player;
mod timeline;
mod wait_text;
mod writer;

pub use player::{Boot, Booted};

use crate::Error;
use player::Player;
use timeline::Timeline;

/// How the script waits between two actions.
#[derive(Clone, Copy, PartialEq)]
pub enum Pacing {
    /// `wait` for the screen, and `sleep` where that is not enough.
    Waits,
    /// `wait`, and then `sleep` until the recorded time.
    Times,
    /// The recording's own lines.
    Exact,
}

/// The second value says whether keys are merged into text, and mouse reports into clicks.
const FORMS: [(Pacing, bool); 4] =
    [(Pacing::Waits, true), (Pacing::Times, true), (Pacing::Waits, false), (Pacing::Times, false)];

/// `name` is the recording's name in error messages.
pub fn tidy(recording: &str, name: &str, boot: Boot) -> Result<(String, Pacing), Error> {
    let timeline = Timeline::of(recording, name, boot)?;
    let replays = |text: &str| -> Result<bool, Error> {
        Ok(Player::replay(text, boot)? == Some(timeline.final_state.clone()))
    };
    for (pacing, merges) in FORMS {
        let player = Player::boot(&timeline.script_with(""), timeline.listens, boot)?;
        let Some(steps) = writer::write(&timeline, &actions::of(&timeline, merges), pacing, player) else {
            continue;
        };
        let text = timeline.script_with(&steps);
        if replays(&text)? {
            return Ok((text, pacing));
        }
    }
    let text = timeline.script_with(&timeline.steps);
    if !replays(&text)? {
        return Err(Error::new(format!("{name} does not replay the same way twice")));
    }
    Ok((text, Pacing::Exact))
}
