//! The lines that lie over the program's picture: the menu's hint, a rewind's progress, and an offer.

use super::{Player, Session};
use crate::hardware::clock::Time;
use crate::hardware::mouse::MousePosition;
use crate::render::Banner;
use std::time::Duration;

const HINT: &str = "Ctrl+F12 Menu";
const HINT_WITH_PAD: &str = "Select or Ctrl+F12 Menu";
const HINT_TO_CONTINUE: &str = "Ctrl+F12 Menu, with Continue";
pub const HINT_TIME: Duration = Duration::from_secs(5);
/// After the pointer has moved.
const POINTER_HINT_TIME: Duration = Duration::from_secs(2);
/// While a program uses the mouse, the hint shows only for a pointer within this much of the top right corner.
const CORNER: u16 = 0x300;

pub fn back_by(distance: Time) -> String {
    format!("Back {:.1} s", distance.as_millis() as f64 / 1_000.0)
}

impl Player {
    fn hint(&self) -> Option<&'static str> {
        let hint = match self.pad.last {
            _ if self.title_to_continue().is_some() => HINT_TO_CONTINUE,
            Some(_) => HINT_WITH_PAD,
            None => HINT,
        };
        (self.host.clock() < self.hint_until).then_some(hint)
    }

    pub(super) fn hide_hint(&mut self) {
        self.hint_until = Duration::ZERO;
    }

    pub(super) fn is_on_hint(&self, session: &Session, place: MousePosition) -> bool {
        let geometry = session.machine.geometry();
        let (column, row) = place.cell((geometry.columns, geometry.overlay_rows()));
        self.hint().is_some_and(|hint| row == 0 && column + hint.len() + 2 >= geometry.columns)
    }

    /// Shows the hint to a user who reaches for the mouse, since it can be clicked.
    pub(super) fn note_pointer(&mut self, session: &Session, place: MousePosition, is_used: bool) {
        let is_in_corner = place.y < CORNER && place.x > u16::MAX - CORNER;
        if !is_used || is_in_corner || self.is_on_hint(session, place) {
            self.hint_until = self.hint_until.max(self.host.clock() + POINTER_HINT_TIME);
        }
    }

    /// What to draw over the picture.
    pub fn banner(&self, session: &Session) -> Option<Banner> {
        let is_offering = self.offer.as_ref().is_some_and(|&(.., until)| self.host.clock() < until);
        match session.rewind_progress() {
            Some((distance, false)) => Some(Banner::at_top(&format!("«« {}", back_by(distance)))),
            Some((distance, true)) => {
                Some(Banner::at_top(&format!("«« {}, as far as it goes", back_by(distance))))
            }
            None if self.menu.is_some() => None,
            None if is_offering => {
                Some(Banner::at_top("An earlier edition has saved games. Ctrl+Shift+F9 carries them over."))
            }
            None => {
                self.hint().filter(|_| session.machine.program_notice().is_none()).map(Banner::at_top_right)
            }
        }
    }
}
