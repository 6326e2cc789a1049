//! Handles the visitor's keys and mouse.

use super::{Controller, Mode};
use crate::Error;
use crate::frontend::kiosk::exhibit::Remapping;
use crate::frontend::live::mouse;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::Report;
use crate::machine::{Input, Keystroke};
use crate::session::Session;

const ESCAPE: Scancode = Scancode::plain(0x01);
const HOME: Scancode = Scancode::grey(0x47);
/// F11 inserts the next diskette of a set.
const SWAP: Scancode = Scancode::plain(0x57);
/// Holding Esc for this long acts as the Home key, for a panel with no spare button.
const LONG_PRESS: Time = Time::from_secs(2);
/// The hint covers a corner of the program, so it shows only for a while, and when the visitor pauses.
const HINT_TIME: Time = Time::from_secs(6);
const PAUSE: Time = Time::from_secs(5);
/// A touch counts in this many rows, since a finger is taller than the hint.
const TOUCH_ROWS: usize = 2;

#[derive(Default)]
pub struct InputState {
    /// `None` between visits.
    pub last_input: Option<Time>,
    hint_until: Time,
    /// Until when the number of the inserted diskette shows.
    pub swap_until: Time,
    escape_down_since: Option<Time>,
    /// The mouse buttons that are down.
    buttons: u8,
    /// Whether the kiosk has used the current click, so that the program must not get it.
    is_click_consumed: bool,
}

impl InputState {
    /// Keeps a key or button that is still down from acting on a new machine.
    pub fn ignore_held_input(&mut self) {
        self.escape_down_since = None;
        self.is_click_consumed = self.buttons != 0;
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

impl Controller {
    pub(super) fn is_counting_down(&self, now: Time) -> bool {
        self.input.last_input.is_some_and(|last_input| now >= last_input + self.settings.idle_limit)
    }

    pub(super) fn hint(&self, now: Time) -> Option<&str> {
        let (last_input, words) = (self.input.last_input?, &self.settings.words);
        let is_due = self.settings.is_hint_steady || now < self.input.hint_until || now >= last_input + PAUSE;
        let hint = if self.settings.has_menu { &words.home } else { &words.restart };
        (is_due && matches!(self.mode, Mode::Playing(_)) && !hint.is_empty()).then_some(hint)
    }

    pub(super) fn note_input(&mut self, session: &Session) {
        self.input.last_input = Some(self.machines.now(session));
        self.failure_until = Time::ZERO;
        self.begin_play(session);
    }

    /// Applies the kiosk's `[keys]` table.
    fn panel_strokes(&self, stroke: Keystroke) -> Vec<Keystroke> {
        remapped(&self.settings.remapped, stroke).unwrap_or_else(|| vec![stroke])
    }

    /// Also applies the entry's `keys` table, which may name the key before or after the kiosk's remapping.
    pub(super) fn program_strokes(&self, stroke: Keystroke) -> Vec<Keystroke> {
        let default = self.panel_strokes(stroke);
        let Mode::Playing(play) = &self.mode else { return default };
        let own = &self.settings.exhibits[play.choice.0].remapped;
        let by_mapped_key = || if let [mapped] = default[..] { remapped(own, mapped) } else { None };
        remapped(own, stroke).or_else(by_mapped_key).unwrap_or(default)
    }

    /// The key that ends the attract loop or a countdown does nothing else.
    pub fn press(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        if let Mode::Attract { .. } = self.mode {
            return self.wait_for_visitor(session);
        }
        let (now, home) = (self.machines.now(session), self.settings.home);
        let mapped = self.panel_strokes(stroke);
        let was_counting_down = self.is_counting_down(now);
        self.note_input(session);
        let is_home = is_key(&[stroke], home) || is_key(&mapped, home);
        if is_home && self.is_in_program() {
            return self.on_home_key(session);
        }
        // If the Home button sends a digit, a second press must not start the entry with that number.
        if was_counting_down || (is_home && home != HOME) {
            return Ok(());
        }
        if is_key(&mapped, ESCAPE) {
            self.input.escape_down_since.get_or_insert(now);
            self.input.show_hint(now);
        }
        if is_key(&self.program_strokes(stroke), SWAP) && session.machine.drives().diskette_set().is_some() {
            self.input.swap_until = now + HINT_TIME;
            return session.swap_diskette().map(drop);
        }
        self.hang_detector.note_key(&session.machine);
        for stroke in self.program_strokes(stroke) {
            session.input(Input::Press(stroke))?;
        }
        Ok(())
    }

    pub fn release(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        if is_key(&self.panel_strokes(stroke), ESCAPE) {
            self.input.escape_down_since = None;
        }
        if let Mode::Attract { .. } = self.mode {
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
        let hint = self.hint(self.machines.now(session));
        hint.is_some_and(|hint| row < TOUCH_ROWS && column + hint.chars().count() + 2 >= geometry.columns)
    }

    /// A click counts as a key. Movement alone starts no visit, since the mouse may have been knocked.
    pub fn mouse(&mut self, session: &mut Session, report: Report) -> Result<(), Error> {
        let is_click = report.buttons & !self.input.buttons != 0;
        self.input.buttons = report.buttons;
        let now = self.machines.now(session);
        let (is_waking, is_on_hint) = (self.is_counting_down(now), self.is_on_hint(session, report));
        self.input.is_click_consumed = report.buttons != 0 && (self.input.is_click_consumed || is_waking);
        if let Mode::Attract { .. } = self.mode {
            return if is_click { self.wait_for_visitor(session) } else { Ok(()) };
        }
        if is_click || self.input.last_input.is_some() {
            self.note_input(session);
        }
        if is_click && !is_waking && (is_on_hint || matches!(self.mode, Mode::Ended { .. })) {
            return self.on_home_key(session);
        }
        if is_on_hint || !session.machine.wants_mouse() {
            self.input.show_hint(now);
        }
        match mouse::input_for(&session.machine, report, !self.input.is_click_consumed) {
            Some(input) => session.input(input),
            None => Ok(()),
        }
    }
}
