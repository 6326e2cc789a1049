//! Writes the steps of a tidied script, and plays each one to find the wait that the next needs.

use super::actions::{Action, TimedAction};
use super::player::{Player, ScreenState};
use super::timeline::{Event, ScreenSample, Timeline};
use super::{Pacing, wait_text};
use crate::hardware::clock::Time;
use crate::hardware::video::Video;
use crate::machine::Input;
use crate::script::command::{EXIT_LIMIT, WAIT_LIMIT};
use crate::script::words::in_quotes;

/// A screen may appear this much later than it did in the recording.
const SLACK: Time = Time::from_secs(2);
/// A `sleep` is a multiple of this.
const STEP_MILLIS: u64 = 10;

struct Writer {
    player: Player,
    text: String,
    has_mouse: bool,
}

/// `None` if the machine does not show what it showed in the recording.
pub fn write(timeline: &Timeline, actions: &[TimedAction], pacing: Pacing, player: Player) -> Option<String> {
    let has_mouse = timeline.events.iter().any(|(_, event)| matches!(event, Event::Input(Input::Mouse(_))));
    let mut last =
        ScreenSample { time: player.machine().now(), screen: ScreenState::of(player.machine()).into() };
    let mut writer = Writer { player, text: String::new(), has_mouse };
    let mut is_typing = false;
    for TimedAction { start, action, .. } in actions {
        if let Action::Comment(comment) = action {
            writer.text.extend([comment, "\n"]);
            continue;
        }
        writer.pause(start, &last, is_typing, pacing)?;
        writer.add(&action.line())?;
        last = start.clone();
        is_typing = action.is_unfinished_line();
    }
    let (end, gap) = (&timeline.end, timeline.end.time - last.time);
    if timeline.final_state.outcome.is_some() {
        writer.add_limited("wait-exit", gap + SLACK, EXIT_LIMIT)?;
    } else {
        writer.pause(end, &last, is_typing, pacing)?;
    }
    // The cursor or a file may take longer than the text.
    if writer.player.final_state() != timeline.final_state {
        writer.add(&format!("sleep {}ms", gap.as_millis().next_multiple_of(STEP_MILLIS)))?;
    }
    Some(writer.text)
}

impl Writer {
    fn add(&mut self, line: &str) -> Option<()> {
        self.text.extend([line, "\n"]);
        self.player.play(line).ok()
    }

    /// Adds a wait that must end within `limit`. The line names a limit only if the `usual` one is too short.
    fn add_limited(&mut self, line: &str, limit: Time, usual: Time) -> Option<()> {
        let limited = format!("{line} {}s", limit.as_millis().div_ceil(1_000));
        self.text.extend([if limit > usual { &limited } else { line }, "\n"]);
        self.player.play(&limited).ok()
    }

    fn shows(&self, wanted: &ScreenState) -> bool {
        let screen = ScreenState::of(self.player.machine());
        screen == *wanted || (self.has_mouse && screen.is_same_but_for_pointer(wanted))
    }

    fn keep_time(&mut self, sample: &ScreenSample) -> Option<()> {
        let millis = (sample.time - self.player.machine().now()).as_micros().div_ceil(1_000);
        if millis > 0 {
            self.add(&format!("sleep {millis}ms"))?;
        }
        self.shows(&sample.screen).then_some(())
    }

    /// Waits for the screen of `sample`. `last` is the start of the previous action. A half-typed line gets
    /// no `wait`.
    fn pause(
        &mut self,
        sample: &ScreenSample,
        last: &ScreenSample,
        is_typing: bool,
        pacing: Pacing,
    ) -> Option<()> {
        let limit = sample.time - last.time + SLACK;
        let phrase = wait_text::choose(
            &last.screen.grid.text(),
            &self.player.machine().text(),
            &sample.screen.grid.text(),
        );
        if let Some(phrase) = phrase.filter(|_| !(is_typing && self.shows(&sample.screen))) {
            self.add_limited(&format!("wait {}", in_quotes(&phrase)), limit, WAIT_LIMIT)?;
        }
        if pacing == Pacing::Waits { self.sleep_until_shown(sample, limit) } else { self.keep_time(sample) }
    }

    fn sleep_until_shown(&mut self, sample: &ScreenSample, limit: Time) -> Option<()> {
        let (start, mut seen) = (self.player.machine().now(), None);
        for millis in (0..=limit.as_millis()).step_by(STEP_MILLIS as usize) {
            self.player.play(&format!("at {}clk", (start + Time::from_millis(millis)).clocks())).ok()?;
            let revision = Some(self.player.machine().with_video(Video::revision));
            if std::mem::replace(&mut seen, revision) != revision && self.shows(&sample.screen) {
                if millis > 0 {
                    self.text += &format!("sleep {millis}ms\n");
                }
                return Some(());
            }
        }
        None
    }
}
