//! A gamepad is the joystick. While no program reads that, its buttons also press keys.

use super::{Keystroke, Machine};
use crate::hardware::game_port::{Pad, PadButton};
use crate::hardware::keyboard::Scancode;

pub fn usual_key(button: PadButton) -> Scancode {
    match button {
        PadButton::A | PadButton::Start => Scancode::plain(0x1C),
        PadButton::B => Scancode::plain(0x01),
        PadButton::X => Scancode::plain(0x39),
        PadButton::Y => Scancode::CTRL,
        PadButton::L => Scancode::ALT,
        PadButton::R => Scancode::SHIFT,
        PadButton::Select => Scancode::plain(0x0F),
        PadButton::Up => Scancode::grey(0x48),
        PadButton::Down => Scancode::grey(0x50),
        PadButton::Left => Scancode::grey(0x4B),
        PadButton::Right => Scancode::grey(0x4D),
    }
}

impl Machine {
    /// The gamepad after the last input, if one is plugged in.
    pub(crate) fn pad(&self) -> Option<Pad> {
        self.pc.view().board.bus.devices.game_port.pad
    }

    pub(super) fn set_pad(&mut self, pad: Option<Pad>) {
        let (before, mut board) = (self.pad(), self.pc.board());
        let is_joystick = !board.is_parked() && board.bus.devices.game_port.is_polled(board.now());
        board.bus.devices.game_port.pad = pad;
        board.bios().announce_game_port(pad.is_some());
        for (button, is_down) in pad.unwrap_or_default().changes_from(before.unwrap_or_default()) {
            let stroke = Keystroke::Key(usual_key(button));
            if is_down && !is_joystick {
                self.key_queue.press(stroke);
            } else if !is_down && self.key_queue.is_down(stroke) {
                self.key_queue.release(stroke);
            }
        }
    }
}
