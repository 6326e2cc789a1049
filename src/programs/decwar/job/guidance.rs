//! What a job does for a newcomer: the cockpit's commands and hints, and the first patrol.

use super::{Job, Seat};
use crate::hardware::video::COLUMNS;
use crate::programs::decwar::campaign::Campaign;
use crate::programs::decwar::cockpit::{DIALOGUE_WIDTH, Helm, Scene};
use crate::programs::decwar::patrol::{self, Patrol};
use crate::programs::decwar::rules::ShipId;
use crate::programs::decwar::words::Word;
use crate::text::wrap;
use std::cell::RefCell;
use std::rc::Rc;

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
            self.port.close_cockpit();
        } else if !self.port.open_cockpit() {
            self.say("The cockpit needs the PC's own screen, or a telnet call.");
        }
    }

    /// Has the cockpit say how the next question is answered.
    pub(super) fn hint(&mut self, hint: &'static str) {
        self.port.set_scene(Scene::Ashore(hint));
    }

    pub(super) fn show_helm(&mut self, me: ShipId) {
        let lesson = self.patrol.as_ref().and_then(|patrol| patrol.advice(&self.campaign().war));
        let has_relative_input = self.preferences.has_relative_input;
        self.port.set_scene(Scene::Aboard(Helm {
            campaign: self.campaign.clone(),
            me,
            lesson,
            has_relative_input,
        }));
    }

    /// Offers a pager for what has been printed since the page held `start` bytes.
    /// Not on a line of several commands, where Esc must stay free to repeat them.
    pub(super) fn offer_pager(&mut self, start: usize) {
        if !self.is_line_stacked {
            self.port.offer_pager(start);
        }
    }

    pub(super) fn begin_patrol(&mut self) {
        let mut campaign = Campaign::new(patrol::war(), self.now());
        campaign.board(patrol::pupil(), &self.login, None);
        self.campaign = Rc::new(RefCell::new(campaign));
        self.seat =
            Some(Seat { ship: patrol::pupil(), joined: self.now(), run_time_before: self.port.run_time });
        self.patrol = Some(Patrol::default());
    }

    pub(super) fn let_raider_act(&mut self) {
        let now = self.now().as_millis();
        if let Some(patrol) = &mut self.patrol {
            patrol.let_raider_act(&mut self.campaign.borrow_mut().war, now);
        }
    }

    /// Tells a pupil what comes next. Returns whether his patrol is complete.
    pub(super) fn teach(&mut self) -> bool {
        let Some(patrol) = &mut self.patrol else { return false };
        let (war, page) = (&self.campaign.borrow().war, &mut self.port.page);
        if let Some(lesson) = patrol.review(war) {
            page.paragraph(&wrap(&lesson, DIALOGUE_WIDTH - 1).join("\n"));
        }
        let Some(advice) = patrol.advice(war) else { return true };
        page.paragraph(&format!(
            "{}  Type {}",
            advice.reason,
            advice.command(self.preferences.has_relative_input)
        ));
        false
    }

    pub(super) fn bid_farewell(&mut self) {
        if self.patrol.as_ref().is_some_and(|patrol| patrol.advice(&self.campaign.borrow().war).is_none()) {
            self.port.page.paragraph(&wrap(patrol::FAREWELL, COLUMNS - 2).join("\n"));
        }
    }
}
