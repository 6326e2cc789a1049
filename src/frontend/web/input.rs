//! Passes the page's keys, pointer and buttons to the player.

use super::keys;
use super::page_session::PageSession;
use super::request::Button;
use crate::Error;
use crate::hardware::mouse::{MousePosition, Report};
use crate::machine::key_names::parse_key;
use crate::machine::pointer::input_for;
use crate::machine::{Input, Keystroke};
use crate::session::player::Hotkey;

/// On the screen's keyboard these go to the program, which has no other way to get them.
const NEVER_HOTKEYS: [&str; 3] = ["F11", "F12", "Ins"];

impl PageSession {
    fn pass_keys(&mut self, inputs: Vec<Input>) -> Result<(), Error> {
        for input in inputs {
            self.play(|player, session| match input {
                Input::Press(stroke) => player.press(session, stroke),
                Input::Release(stroke) => player.release(session, stroke),
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    pub fn press(&mut self, code: &str, key: &str, is_mac: bool) -> Result<(), Error> {
        self.keys.is_mac = is_mac;
        let inputs = self.keys.inputs(keys::pressed(code, key));
        self.pass_keys(inputs)
    }

    pub fn release(&mut self, code: &str) -> Result<(), Error> {
        let inputs = self.keys.inputs(keys::released(code));
        self.pass_keys(inputs)
    }

    pub fn let_go(&mut self) -> Result<(), Error> {
        let inputs = self.keys.release_all().collect();
        self.pass_keys(inputs)
    }

    pub fn touch(&mut self, name: &str, is_down: bool) -> Result<(), Error> {
        let stroke = Keystroke::Key(parse_key(name).map_err(Error::new)?);
        if NEVER_HOTKEYS.contains(&name) && is_down {
            return self.play(|player, session| player.press_for_program(session, stroke));
        }
        self.pass_keys(vec![if is_down { Input::Press(stroke) } else { Input::Release(stroke) }])
    }

    pub fn paste(&mut self, text: &str) -> Result<(), Error> {
        // The keys that asked for the paste are still down, and would turn its letters into commands.
        self.let_go()?;
        self.play(|player, session| player.paste(session, text))
    }

    pub fn point(&mut self, x: f64, y: f64, buttons: u8) -> Result<(), Error> {
        // The cast saturates, so a position outside the picture becomes the nearest edge.
        let along = |share: f64| (share * (f64::from(u16::MAX) + 1.0)) as u16;
        let place = MousePosition { x: along(x), y: along(y) };
        let report = Report { place, buttons: buttons & keys::ALL_BUTTONS };
        self.play(|player, session| {
            if player.take_mouse(session, report)? || !player.accepts_input(session) {
                return Ok(());
            }
            input_for(&session.machine, report, true).map_or(Ok(()), |input| session.input(input))
        })
    }

    pub fn use_button(&mut self, button: Button) -> Result<(), Error> {
        let hotkey = match button {
            Button::Menu => Hotkey::Menu,
            Button::Save => Hotkey::Save,
            Button::Load => Hotkey::Load,
            Button::Swap => Hotkey::Swap,
            Button::Mute => Hotkey::Mute,
        };
        self.play(|player, session| player.use_hotkey(session, hotkey))
    }
}
