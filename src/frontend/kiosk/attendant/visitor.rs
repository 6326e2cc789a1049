//! The visitor's keys and mouse, and the words that lie over the picture for them.

use super::{Attendant, Stage};
use crate::Error;
use crate::frontend::kiosk::exhibit::Remapping;
use crate::frontend::live::mouse;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::Report;
use crate::machine::{Input, Keystroke};
use crate::render::Banner;
use crate::session::Session;

const ESCAPE: Scancode = Scancode::plain(0x01);
const HOME: Scancode = Scancode::grey(0x47);
/// Held this long, Esc is the Home key, for a panel that has no button to spare.
const LONG_PRESS: Time = Time::from_secs(2);
/// The hint covers a corner of the program, so it shows only for a while, and when the visitor pauses.
const HINT_TIME: Time = Time::from_secs(6);
const PAUSE: Time = Time::from_secs(5);
/// A finger is taller than the hint.
const TOUCH_ROWS: usize = 2;

#[derive(Default)]
pub struct Visitor {
    /// None until somebody has come.
    pub last_input: Option<Time>,
    hint_until: Time,
    escape_down_since: Option<Time>,
    /// The mouse's, and whether they went down for the kiosk and not for the program.
    buttons: u8,
    is_click_spent: bool,
}

impl Visitor {
    /// What is held down means nothing to a new machine.
    pub fn let_go(&mut self) {
        (self.escape_down_since, self.is_click_spent) = (None, self.buttons != 0);
    }

    pub fn show_hint(&mut self, now: Time) {
        self.hint_until = now + HINT_TIME;
    }

    pub fn has_held_escape(&self, now: Time) -> bool {
        self.escape_down_since.is_some_and(|since| now >= since + LONG_PRESS)
    }
}

fn remapped(remapping: &Remapping, stroke: Keystroke) -> Option<Vec<Keystroke>> {
    remapping.iter().find(|(from, _)| stroke.key() == Some(*from)).map(|(_, to)| to.clone())
}

fn is_key(strokes: &[Keystroke], key: Scancode) -> bool {
    matches!(strokes, [stroke] if stroke.key() == Some(key))
}

impl Attendant {
    fn is_counting_down(&self, now: Time) -> bool {
        self.visitor.last_input.is_some_and(|last_input| now >= last_input + self.settings.idle_limit)
    }

    fn hint(&self, now: Time) -> Option<&str> {
        let (last_input, words) = (self.visitor.last_input?, &self.settings.words);
        let is_due =
            self.settings.is_hint_steady || now < self.visitor.hint_until || now >= last_input + PAUSE;
        let hint = if self.settings.has_menu { &words.home } else { &words.restart };
        (is_due && matches!(self.stage, Stage::Playing(_)) && !hint.is_empty()).then_some(hint)
    }

    /// What lies over the picture.
    pub fn banner(&self, session: &Session) -> Option<Banner> {
        let (now, words) = (self.cabinet.now(session), &self.settings.words);
        if let Stage::Attract { .. } = self.stage {
            (!words.any_key.is_empty()).then(|| Banner::at_bottom(&words.any_key))
        } else if self.is_counting_down(now) {
            let seconds = (self.deadline() - now).as_millis().div_ceil(1_000).to_string();
            Some(Banner::in_middle(&[&words.still_there, &words.countdown.replace("{seconds}", &seconds)]))
        } else if now < self.apology_until {
            Some(Banner::in_middle(&[&words.failed]))
        } else {
            self.hint(now).map(Banner::at_top_right)
        }
    }

    fn note_input(&mut self, session: &Session) {
        (self.visitor.last_input, self.apology_until) = (Some(self.cabinet.now(session)), Time::ZERO);
        self.begin_play(session);
    }

    /// What the panel's key stands for everywhere.
    fn panel_strokes(&self, stroke: Keystroke) -> Vec<Keystroke> {
        remapped(&self.settings.remapped, stroke).unwrap_or_else(|| vec![stroke])
    }

    /// An entry's own table may name the panel's key, or what that stands for.
    fn program_strokes(&self, stroke: Keystroke) -> Vec<Keystroke> {
        let usual = self.panel_strokes(stroke);
        let Stage::Playing(play) = &self.stage else { return usual };
        let own = &self.settings.exhibits[play.choice.0].remapped;
        let by_meaning = || if let [meaning] = usual[..] { remapped(own, meaning) } else { None };
        remapped(own, stroke).or_else(by_meaning).unwrap_or(usual)
    }

    /// The key that ends the attract loop or a countdown does nothing else.
    pub fn press(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        if let Stage::Attract { .. } = self.stage {
            return self.wait_for_visitor(session);
        }
        let (now, meaning, home) =
            (self.cabinet.now(session), self.panel_strokes(stroke), self.settings.home);
        let was_counting_down = self.is_counting_down(now);
        self.note_input(session);
        let is_home = is_key(&[stroke], home) || is_key(&meaning, home);
        if is_home && self.is_in_program() {
            return self.leave(session);
        }
        // A second push on a Home button that sends a digit must not start that entry.
        if was_counting_down || (is_home && home != HOME) {
            return Ok(());
        }
        if is_key(&meaning, ESCAPE) {
            self.visitor.escape_down_since.get_or_insert(now);
            self.visitor.show_hint(now);
        }
        self.pulse.note_key(&session.machine);
        for stroke in self.program_strokes(stroke) {
            session.input(Input::Press(stroke))?;
        }
        Ok(())
    }

    pub fn release(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        if is_key(&self.panel_strokes(stroke), ESCAPE) {
            self.visitor.escape_down_since = None;
        }
        if let Stage::Attract { .. } = self.stage {
            return Ok(());
        }
        for stroke in self.program_strokes(stroke).into_iter().rev() {
            session.input(Input::Release(stroke))?;
        }
        Ok(())
    }

    fn is_on_hint(&self, session: &Session, report: Report) -> bool {
        let geometry = session.machine.geometry();
        let (column, row) = report.place.cell((geometry.columns, geometry.overlay_rows()));
        let hint = self.hint(self.cabinet.now(session));
        hint.is_some_and(|hint| row < TOUCH_ROWS && column + hint.chars().count() + 2 >= geometry.columns)
    }

    /// A button counts as a key. A mouse that only moves may have been knocked, and begins no visit.
    pub fn point(&mut self, session: &mut Session, report: Report) -> Result<(), Error> {
        let is_click = report.buttons & !std::mem::replace(&mut self.visitor.buttons, report.buttons) != 0;
        let now = self.cabinet.now(session);
        let (is_waking, is_on_hint) = (self.is_counting_down(now), self.is_on_hint(session, report));
        self.visitor.is_click_spent = report.buttons != 0 && (self.visitor.is_click_spent || is_waking);
        if let Stage::Attract { .. } = self.stage {
            return if is_click { self.wait_for_visitor(session) } else { Ok(()) };
        }
        if is_click || self.visitor.last_input.is_some() {
            self.note_input(session);
        }
        if is_click && !is_waking && (is_on_hint || matches!(self.stage, Stage::Ended { .. })) {
            return self.leave(session);
        }
        if is_on_hint || !session.machine.wants_mouse() {
            self.visitor.show_hint(now);
        }
        match mouse::input_for(&session.machine, report, !self.visitor.is_click_spent) {
            Some(input) => session.input(input),
            None => Ok(()),
        }
    }
}
