//! The hotkeys of `b800 run`. None uses Alt, and F1 to F10 with at most one modifier go to the program.

use super::live::Live;
use super::live::chord::HeldKeys;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::{Input, Keystroke, Machine};
use crate::os::capture::save;
use crate::render::{Banner, png};
use crate::session::Session;
use std::path::PathBuf;

pub const WINDOW_HELP: &str =
    "F11 Fullscreen  F12 Screenshot  Shift+Ins Paste  Ctrl+F11 Mute  Ctrl+F12 Pause";
pub const ALL_HELP: &str = "\
Keys:
  F11             Fullscreen      Shift+F11       Slower processor
  F12             Screenshot      Shift+F12       Faster processor
  Shift+Ins       Paste           Ctrl+Shift+F10  Rewind a DOS program, while held
  Ctrl+F11        Mute            Ctrl+Shift+F11  Load its state
  Ctrl+F12        Pause           Ctrl+Shift+F12  Save its state
  Ctrl+Shift+F8   Next diskette";
pub const TTY_HELP: &str = "Ctrl+] Quit   F12 Screenshot   Ctrl+F11 Mute   Ctrl+F12 Pause";

/// Processor speeds in kHz, mostly those that PCs were sold with.
const SPEEDS: [u32; 14] = [
    1_000, 2_000, 3_000, 4_770, 6_000, 8_000, 12_000, 16_000, 25_000, 33_000, 50_000, 100_000, 200_000,
    400_000,
];

pub const REWIND_KEY: Scancode = Scancode::plain(0x44);
pub const CARRY_OVER_KEY: Scancode = Scancode::plain(0x43);
const SWAP_KEY: Scancode = Scancode::plain(0x42);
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
    Swap,
}

impl Hotkey {
    pub fn of(stroke: Keystroke, held: &HeldKeys) -> Option<Self> {
        let (ctrl, shift) = (held.includes(&[Scancode::CTRL]), held.includes(&[Scancode::SHIFT]));
        let Keystroke::Key(key) = stroke else { return None };
        match (key, ctrl, shift) {
            (REWIND_KEY, true, true) => Some(Self::Rewind),
            (SWAP_KEY, true, true) => Some(Self::Swap),
            (F11, true, true) => Some(Self::Load),
            (F12, true, true) => Some(Self::Save),
            (F11, false, true) => Some(Self::Slower),
            (F12, false, true) => Some(Self::Faster),
            (F11, false, false) => Some(Self::Fullscreen),
            (F12, false, false) => Some(Self::Screenshot),
            (F11, true, false) => Some(Self::Mute),
            (F12, true, false) => Some(Self::Pause),
            (INSERT, _, true) => Some(Self::Paste),
            _ => None,
        }
    }

    /// Whether it would disturb a script.
    pub fn changes_run(self) -> bool {
        matches!(self, Self::Slower | Self::Faster | Self::Load | Self::Rewind | Self::Swap)
    }

    pub fn execute(self, live: &mut Live, session: &mut Session) -> Result<(), Error> {
        let machine = &session.machine;
        match self {
            Self::Rewind => {
                if let Err(cause) = session.hold_rewind() {
                    live.flash(&format!("No rewinding: {cause}"));
                }
            }
            _ if session.is_rewinding() => {}
            Self::Save => match session.save_in_library() {
                Ok(place) => {
                    live.flash("Saved. Ctrl+Shift+F11 loads it.");
                    live.log(&format!("saved {place}"));
                }
                Err(cause) => live.flash(&format!("Not saved: {cause}")),
            },
            Self::Load => {
                if let Err(cause) = load_state(live, session) {
                    live.flash(&format!("Not loaded: {cause}"));
                }
            }
            Self::Slower | Self::Faster => {
                let current = machine.x86_khz();
                let next = match self {
                    Self::Faster => SPEEDS.into_iter().find(|&speed| speed > current),
                    _ => SPEEDS.into_iter().rfind(|&speed| speed < current),
                };
                let khz = next.unwrap_or(current);
                live.flash(&format!("DOS programs run at {} MHz", f64::from(khz) / 1_000.0));
                session.input(Input::Speed(khz))?;
            }
            Self::Swap => live.flash(&session.swap_diskette()?),
            Self::Fullscreen => live.ui.toggle_fullscreen(),
            Self::Screenshot => live.flash(&screenshot(machine)),
            Self::Paste => live.ask_for_paste(),
            Self::Mute => {
                live.volume = 1.0 - live.volume;
                live.flash(if live.volume == 0.0 { "Sound off" } else { "Sound on" });
            }
            Self::Pause => {
                session.is_paused = !session.is_paused;
                show_status(live, session);
            }
        }
        Ok(())
    }
}

/// The newest state of another program of the package is loaded only if the key is pressed again at once.
fn load_state(live: &mut Live, session: &mut Session) -> Result<(), Error> {
    session.check_can_go_back()?;
    let none_yet = || Error::new("there is no state yet; Ctrl+Shift+F12 saves one");
    let (state, is_own) = session.newest_state()?.ok_or_else(none_yet)?;
    let question = format!("No state yet. Ctrl+Shift+F11 again loads that of {}", state.title());
    if !is_own && !live.is_flashing(&question) {
        live.flash(&question);
        return Ok(());
    }
    session.load_from_library(&state)?;
    report_restored(live, session, "Loaded");
    Ok(())
}

/// Logs all notices about files. The screen has room only for the first, which is the most serious.
fn report_restored(live: &mut Live, session: &mut Session, what: &str) {
    let notices = session.machine.take_notices();
    live.flash(format!("{what}. {}", notices.first().map_or("", String::as_str)).trim_end());
    for notice in notices {
        live.log(&notice);
    }
}

fn back_by(distance: Time) -> String {
    format!("Back {:.1} s", distance.as_millis() as f64 / 1_000.0)
}

fn show_status(live: &mut Live, session: &Session) {
    let status = match session.rewind_progress() {
        Some((distance, false)) => Some(format!("«« {}", back_by(distance))),
        Some((distance, true)) => Some(format!("«« {}, as far as it goes", back_by(distance))),
        None => session.is_paused.then(|| "Paused. Ctrl+F12 resumes.".into()),
    };
    live.show_banner(status.as_deref().map(Banner::at_top));
}

/// Call this after each [`Live::update`].
pub fn update_rewind(live: &mut Live, session: &mut Session) {
    let ended = session.update_rewind();
    if ended.is_some() || session.is_rewinding() {
        show_status(live, session);
    }
    match ended {
        Some(Ok(distance)) => report_restored(live, session, &back_by(distance)),
        Some(Err(cause)) => live.flash(&format!("Not rewound: {cause}")),
        None => {}
    }
}

fn screenshot(machine: &Machine) -> String {
    let mut names = (1..).map(|number| PathBuf::from(format!("b800-{number:04}.png")));
    let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    save(&path, &png::screenshot(machine))
        .map_or_else(|error| error.to_string(), |()| format!("Saved {}", path.display()))
}
