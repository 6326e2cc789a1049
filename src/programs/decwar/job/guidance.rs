//! The cockpit's commands and hints, and the guided patrol.

use super::Job;
use crate::hardware::video::COLUMNS;
use crate::programs::decwar::cockpit::{DIALOGUE_WIDTH, Scene, ShipView};
use crate::programs::decwar::patrol::{self, Patrol};
use crate::programs::decwar::rules::ShipId;
use crate::programs::decwar::words::Word;
use crate::text::wrap;

/// These must be spelt out, so that every abbreviation keeps the meaning that the manual gives it.
pub(super) const COCKPIT: &str = "COCKPIT";
pub(super) const PATROL: &str = "PATROL";

/// Help that does not depend on DECWAR.HLP.
pub(super) const TOPICS: [(&str, &str); 2] = [
    (
        COCKPIT,
        "COCKPIT [OFF] puts a fixed scan and status beside the dialogue, or takes them\n\
        away.  It needs an ANSI terminal of 80 by 24.  PgUp scrolls back; ^R redraws.",
    ),
    (PATROL, "PATROL, typed at the first question, starts a short guided patrol in a galaxy\nof your own."),
];

impl Job {
    pub(super) fn switch_cockpit(&mut self, words: &[Word]) {
        if words.first().is_some_and(|word| word.is("OFF") && !word.is("ON")) {
            self.tty.close_cockpit();
        } else if !self.tty.open_cockpit() {
            self.say("The cockpit needs the PC's own screen, or a telnet call.");
        }
    }

    /// Shows a hint for the next question in the cockpit's footer.
    pub(super) fn hint(&mut self, hint: &'static str) {
        self.tty.set_scene(Scene::NoShip(hint));
    }

    pub(super) fn show_ship(&mut self, me: ShipId) {
        let lesson = self.patrol.as_ref().and_then(|patrol| patrol.advice(&self.campaign().war));
        let has_relative_input = self.preferences.has_relative_input;
        let view = ShipView { campaign: self.campaign.clone(), me, lesson, has_relative_input };
        self.tty.set_scene(Scene::InShip(view));
    }

    /// Offers a pager for the buffered output from byte `start` on. A line of several commands gets none, because Esc
    /// must stay free to repeat the line.
    pub(super) fn offer_pager(&mut self, start: usize) {
        if !self.is_line_stacked {
            self.tty.offer_pager(start);
        }
    }

    pub(super) fn begin_patrol(&mut self) {
        self.campaign = self.hub.campaign_for(patrol::war());
        self.board_new_ship(patrol::PLAYER);
        self.patrol = Some(Patrol::default());
    }

    pub(super) fn let_raider_act(&mut self) {
        let now = self.now().as_millis();
        if let Some(patrol) = &mut self.patrol {
            patrol.let_raider_act(&mut self.campaign.borrow_mut().war, now);
        }
    }

    /// Prints the patrol's next step. Returns whether the patrol is complete.
    pub(super) fn print_lesson(&mut self) -> bool {
        let Some(patrol) = &mut self.patrol else { return false };
        let (war, output) = (&self.campaign.borrow().war, &mut self.tty.output);
        if let Some(lesson) = patrol.review(war) {
            output.paragraph(&wrap(&lesson, DIALOGUE_WIDTH - 1).join("\n"));
        }
        let Some(advice) = patrol.advice(war) else { return true };
        let command = advice.command(self.preferences.has_relative_input);
        output.paragraph(&format!("{}  Type {command}", advice.reason));
        false
    }

    pub(super) fn finish_patrol(&mut self) {
        if self.patrol.as_ref().is_some_and(|patrol| patrol.advice(&self.campaign.borrow().war).is_none()) {
            self.tty.output.paragraph(&wrap(patrol::FAREWELL, COLUMNS - 2).join("\n"));
        }
    }
}
