//! Writes the steps of one form, and plays each as it goes to see what must come before the next.

use super::actions::{Action, Deed};
use super::player::{Player, Sight};
use super::timeline::{Event, Moment, Timeline};
use super::{Pacing, cue};
use crate::hardware::clock::Time;
use crate::hardware::video::Video;
use crate::machine::Input;
use crate::script::command::{EXIT_LIMIT, WAIT_LIMIT};
use crate::script::words::in_quotes;

/// A screen may come this much later than it did for the person.
const SLACK: Time = Time::from_secs(2);
/// A `sleep` is a multiple of this.
const STEP_MILLIS: u64 = 10;

struct Writer {
    player: Player,
    text: String,
    has_mouse: bool,
}

/// `None` if the machine does not show what it showed in the recording.
pub fn write(timeline: &Timeline, actions: &[Action], pacing: Pacing, player: Player) -> Option<String> {
    let has_mouse = timeline.events.iter().any(|(_, event)| matches!(event, Event::Input(Input::Mouse(_))));
    let mut last = Moment { time: player.machine().now(), sight: Sight::of(player.machine()).into() };
    let (mut writer, mut is_typing) = (Writer { player, text: String::new(), has_mouse }, false);
    for Action { start, deed, .. } in actions {
        if let Deed::Comment(comment) = deed {
            writer.text.extend([comment, "\n"]);
            continue;
        }
        writer.pause(start, &last, is_typing, pacing)?;
        writer.add(&deed.line())?;
        (last, is_typing) = (start.clone(), deed.is_open_text());
    }
    let (end, gap) = (&timeline.end, timeline.end.time - last.time);
    if timeline.ending.outcome.is_some() {
        writer.add_limited("wait-exit", gap + SLACK, EXIT_LIMIT)?;
    } else {
        writer.pause(end, &last, is_typing, pacing)?;
    }
    // The cursor or a file may take longer than the text.
    if writer.player.ending() != timeline.ending {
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

    fn shows(&self, wanted: &Sight) -> bool {
        let sight = Sight::of(self.player.machine());
        sight == *wanted || (self.has_mouse && sight.is_same_but_for_pointer(wanted))
    }

    fn keep_time(&mut self, moment: &Moment) -> Option<()> {
        let millis = (moment.time - self.player.machine().now()).as_micros().div_ceil(1_000);
        if millis > 0 {
            self.add(&format!("sleep {millis}ms"))?;
        }
        self.shows(&moment.sight).then_some(())
    }

    /// `last` is when the action before began. The echo of half a line is not worth a `wait`.
    fn pause(&mut self, moment: &Moment, last: &Moment, is_typing: bool, pacing: Pacing) -> Option<()> {
        let limit = moment.time - last.time + SLACK;
        let cue =
            cue::choose(&last.sight.grid.text(), &self.player.machine().text(), &moment.sight.grid.text());
        if let Some(cue) = cue.filter(|_| !(is_typing && self.shows(&moment.sight))) {
            self.add_limited(&format!("wait {}", in_quotes(&cue)), limit, WAIT_LIMIT)?;
        }
        if pacing == Pacing::Waits { self.sleep_until_shown(moment, limit) } else { self.keep_time(moment) }
    }

    fn sleep_until_shown(&mut self, moment: &Moment, limit: Time) -> Option<()> {
        let (start, mut seen) = (self.player.machine().now(), None);
        for millis in (0..=limit.as_millis()).step_by(STEP_MILLIS as usize) {
            self.player.play(&format!("at {}clk", (start + Time::from_millis(millis)).clocks())).ok()?;
            let revision = Some(self.player.machine().with_video(Video::revision));
            if std::mem::replace(&mut seen, revision) != revision && self.shows(&moment.sight) {
                if millis > 0 {
                    self.text += &format!("sleep {millis}ms\n");
                }
                return Some(());
            }
        }
        None
    }
}
