//! Keys, the mouse and the gamepad.

use super::{INPUT_TIMEOUT, Runner};
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::mouse::{Button, MousePosition, Report, SHORTEST_CLICK};
use crate::hardware::video::Geometry;
use crate::machine::{Input, Keystroke, Machine};
use crate::script::pad::PadCommand;
use crate::script::target::Target;

/// `key` holds the key this long, and `key` and `type` pause as long afterwards.
const KEY_TIME: Time = Time::from_millis(10);
/// After `key`, a binary gets up to this long to ask for the next one.
const NEXT_KEY_TIMEOUT: Time = Time::from_millis(250);

impl Runner<'_> {
    /// Taps the chord `count` times, taking at least `interval` for each.
    pub(super) async fn tap_repeatedly(
        &mut self,
        strokes: &[Keystroke],
        count: usize,
        interval: Time,
    ) -> Result<(), Error> {
        for _ in 0..count {
            let next = self.now() + interval;
            self.tap(strokes).await?;
            self.sleep_until(next).await;
        }
        Ok(())
    }

    /// Each character takes at least `interval`.
    pub(super) async fn type_paced(&mut self, text: &[u8], interval: Time) -> Result<(), Error> {
        if interval == Time::ZERO {
            return self.type_text(text).await;
        }
        for &character in text {
            let next = self.now() + interval;
            self.type_text(&[character]).await?;
            self.sleep_until(next).await;
        }
        Ok(())
    }

    async fn tap(&mut self, strokes: &[Keystroke]) -> Result<(), Error> {
        let before = self.machine().key_checks();
        for &stroke in strokes {
            self.input(Input::Press(stroke))?;
        }
        self.sleep(KEY_TIME).await;
        let held = self.machine().key_checks();
        for &stroke in strokes.iter().rev() {
            self.input(Input::Release(stroke))?;
        }
        self.sleep(KEY_TIME).await;
        // Many binaries empty the buffer once they have acted on a key, which would lose the next one.
        if held != before {
            let is_ready =
                |machine: &Machine| machine.pc().view().board.is_parked() || machine.key_checks() != held;
            self.run_until(NEXT_KEY_TIMEOUT, is_ready).await;
        }
        Ok(())
    }

    async fn type_text(&mut self, text: &[u8]) -> Result<(), Error> {
        self.input(Input::Text(text.into()))?;
        let typing_backlog = || self.machine().typing_backlog();
        while let backlog @ 1.. = typing_backlog() {
            // With no program to read it, what does not fit the buffer waits for `int 16`.
            let is_stuck =
                |machine: &Machine| !machine.is_running() && machine.pc().board().bios().is_key_buffer_full();
            let has_moved = self
                .run_until(INPUT_TIMEOUT, |machine| machine.typing_backlog() < backlog || is_stuck(machine))
                .await;
            self.check(has_moved, || {
                format!("the program stopped reading keys, with {backlog} still to type")
            })?;
            if is_stuck(&self.machine()) {
                break;
            }
        }
        self.sleep(KEY_TIME).await;
        Ok(())
    }

    /// A tap lasts as long as a click, and for the same reason.
    pub(super) async fn use_pad(&mut self, command: PadCommand) -> Result<(), Error> {
        let mut pad = self.machine().pad().unwrap_or_default();
        match command {
            PadCommand::Set(button, is_down) => self.input(Input::Pad(Some(pad.with(button, is_down)))),
            PadCommand::Stick(stick) => {
                pad.stick = stick;
                self.input(Input::Pad(Some(pad)))
            }
            PadCommand::Tap(button, count) => {
                for is_down in [true, false].repeat(count) {
                    self.input(Input::Pad(Some(pad.with(button, is_down))))?;
                    self.sleep(SHORTEST_CLICK).await;
                }
                Ok(())
            }
        }
    }

    pub(super) async fn use_mouse(&mut self, target: &Target, button: Option<Button>) -> Result<(), Error> {
        let cells = target.find(&self.machine().text()).map_err(|message| self.failure(&message))?;
        let Geometry { columns, rows, .. } = self.machine().geometry();
        let middle = cells.start + cells.len() / 2;
        let place = MousePosition::of_cell(middle % columns, middle / columns, (columns, rows));
        let report = Report { place, ..self.machine().mouse() };
        self.input(Input::Mouse(report))?;
        self.sleep(SHORTEST_CLICK).await;
        if let Some(button) = button {
            for is_down in [true, false] {
                self.input(Input::Mouse(report.with(button, is_down)))?;
                self.sleep(SHORTEST_CLICK).await;
            }
        }
        Ok(())
    }
}
