//! The few keys that `b800 run` keeps for itself. None needs Alt, and F1 to F10 are left as programs know them.

use super::live::Live;
use super::live::chord::Held;
use super::rewind::Rewind;
use super::session::Session;
use crate::Error;
use crate::hardware::keyboard::Scancode;
use crate::machine::{Input, Machine, Stroke};
use crate::os::capture::save;
use crate::render::png;
use std::path::PathBuf;

pub const WINDOW_HELP: &str =
    "F11 Fullscreen  F12 Screenshot  Shift+Ins Paste  Ctrl+F11 Mute  Ctrl+F12 Pause";
pub const ALL_HELP: &str = "\
Keys:
  F11             Fullscreen      Shift+F11       Slower processor
  F12             Screenshot      Shift+F12       Faster processor
  Shift+Ins       Paste           Ctrl+Shift+F10  Rewind a DOS program, while held
  Ctrl+F11        Mute            Ctrl+Shift+F11  Load its state
  Ctrl+F12        Pause           Ctrl+Shift+F12  Save its state";
pub const TTY_HELP: &str = "Ctrl+] Quit   F12 Screenshot   Ctrl+F11 Mute   Ctrl+F12 Pause";

/// In kHz: mostly those that PCs were sold with.
const SPEEDS: [u32; 14] = [
    1_000, 2_000, 3_000, 4_770, 6_000, 8_000, 12_000, 16_000, 25_000, 33_000, 50_000, 100_000, 200_000,
    400_000,
];

pub const REWIND_KEY: Scancode = Scancode::plain(0x44);
const F11: Scancode = Scancode::plain(0x57);
const F12: Scancode = Scancode::plain(0x58);
const INSERT: Scancode = Scancode::grey(0x52);

#[derive(Clone, Copy)]
pub enum Hotkey {
    Fullscreen,
    Screenshot,
    Paste,
    Mute,
    Pause,
    Slower,
    Faster,
    Save,
    Load,
    Rewind,
}

impl Hotkey {
    pub fn of(stroke: Stroke, held: &Held) -> Option<Self> {
        let has_both = held.includes(&[Scancode::CTRL, Scancode::SHIFT]);
        match (stroke, held.includes(&[Scancode::CTRL])) {
            (Stroke::Key(REWIND_KEY), _) if has_both => Some(Self::Rewind),
            (Stroke::Key(F11), _) if has_both => Some(Self::Load),
            (Stroke::Key(F12), _) if has_both => Some(Self::Save),
            (Stroke::Key(F11), false) if held.includes(&[Scancode::SHIFT]) => Some(Self::Slower),
            (Stroke::Key(F12), false) if held.includes(&[Scancode::SHIFT]) => Some(Self::Faster),
            (Stroke::Key(F11), false) => Some(Self::Fullscreen),
            (Stroke::Key(F12), false) => Some(Self::Screenshot),
            (Stroke::Key(F11), true) => Some(Self::Mute),
            (Stroke::Key(F12), true) => Some(Self::Pause),
            (Stroke::Key(INSERT), _) if held.includes(&[Scancode::SHIFT]) => Some(Self::Paste),
            _ => None,
        }
    }

    /// Whether it would disturb a script.
    pub fn changes_run(self) -> bool {
        matches!(self, Self::Slower | Self::Faster | Self::Load | Self::Rewind)
    }

    pub fn act(self, live: &mut Live, session: &mut Session, rewind: &mut Rewind) -> Result<(), Error> {
        let machine = &session.machine;
        match self {
            Self::Rewind => rewind.press(session, live),
            _ if rewind.is_active() => {}
            Self::Save => Rewind::save(session, live),
            Self::Load => rewind.load(session, live),
            Self::Slower | Self::Faster => {
                let khz = next_speed(machine.x86_khz(), matches!(self, Self::Faster));
                live.flash(&format!("DOS programs run at {} MHz", f64::from(khz) / 1_000.0));
                session.input(Input::Speed(khz))?;
            }
            Self::Fullscreen => live.frontend.toggle_fullscreen(),
            Self::Screenshot => live.flash(&screenshot(machine)),
            Self::Paste => live.ask_for_paste(),
            Self::Mute => {
                live.volume = 1.0 - live.volume;
                live.flash(if live.volume == 0.0 { "Sound off" } else { "Sound on" });
            }
            Self::Pause => live.set_paused(!live.is_paused),
        }
        Ok(())
    }
}

fn next_speed(khz: u32, is_faster: bool) -> u32 {
    let next = match is_faster {
        true => SPEEDS.into_iter().find(|&speed| speed > khz),
        false => SPEEDS.into_iter().rfind(|&speed| speed < khz),
    };
    next.unwrap_or(khz)
}

fn screenshot(machine: &Machine) -> String {
    let names = (1..).map(|number| PathBuf::from(format!("b800-{number:04}.png")));
    let path = names.into_iter().find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    save(&path, &png::screenshot(machine))
        .map_or_else(|error| error.to_string(), |()| format!("Saved {}", path.display()))
}
